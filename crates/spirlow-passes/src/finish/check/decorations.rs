//! What each decoration may be put on.

use rustc_hash::FxHashMap;
use spirlow_dialects::spv;
use spirlow_ir::{Attr, Loc, Member, Name, Op, Result, StorageClass, StructType, Type, Value, bail};
use spirv::{Decoration as D, FPFastMathMode, FPRoundingMode, MemoryModel, Op as Code};

use crate::finish::Facts;
use crate::finish::inventory::{code_of, enum_attr, instruction_name};
use crate::finish::survey::{Decorated, Target, declared_type};

/// From here on, decorations are vendors'. Their capabilities are all that the specification's own rules ask of them.
const FIRST_OF_INTEL: u32 = D::SIMTCallINTEL as u32;

/// What is decorated.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Subject {
    Global,
    Local,
    Parameter,
    Function,
    SpecConstant,
    Constant,
    Result(Code),
    Nothing,
}

pub(super) fn check(facts: Facts<'_>) -> Result<()> {
    let mut rounded = FxHashMap::default();
    for decorated in &facts.survey.decorations {
        one(facts, decorated)?;
        if facts.is_vulkan() && decorated.decoration.value == D::FPRoundingMode as u32 {
            rounded.insert(facts.ir.result(decorated.op), decorated.op);
        }
    }
    if rounded.is_empty() { Ok(()) } else { rounded_values_are_stored(facts, &rounded) }
}

fn one(facts: Facts<'_>, &Decorated { op, target, decoration, value }: &Decorated) -> Result<()> {
    use Subject::{Function, Global, Local, Parameter, Result, SpecConstant};
    let Facts { cx, ir, .. } = facts;
    let (loc, name) = (ir.loc(op), decoration.name());
    let (subject, ty) = subject(facts, op, target);
    let class = ty.and_then(|ty| cx.as_pointer(ty)).map(|pointer| pointer.1);
    let is_memory = matches!(subject, Global | Local | Parameter) && class.is_some();
    let has = |other| target == Target::Op && ir.attr(op, cx.name(other)).is_some();
    let kind = D::from_u32(decoration.value).unwrap_or(D::UserSemantic);
    let fits = match kind {
        D::Binding | D::DescriptorSet | D::BuiltIn => subject == Global,
        D::LinkageAttributes => matches!(subject, Global | Function),
        D::SpecId => subject == SpecConstant,
        D::RelaxedPrecision | D::UserSemantic | D::UserTypeGOOGLE => subject != Subject::Nothing,
        D::Restrict if has("aliased") => bail!(loc, "memory cannot be both Aliased and Restrict"),
        D::Volatile | D::Coherent => is_memory && coherence(facts, kind, loc).map(|()| true)?,
        D::Aliased | D::Restrict | D::AliasedPointer | D::RestrictPointer => is_memory,
        D::Constant => matches!(subject, Global | Local),
        D::NonReadable => is_memory && is_resource(facts, ty),
        D::NonWritable => {
            let is_own = subject != Parameter && matches!(class, Some(StorageClass::Private | StorageClass::Function));
            is_memory && (is_own || is_resource(facts, ty))
        }
        D::Alignment if !cx.enum_value(value).is_some_and(u32::is_power_of_two) => {
            bail!(loc, "an alignment must be a power of two")
        }
        D::Alignment | D::MaxByteOffset => class.is_some(),
        D::NonUniform | D::Uniform => matches!(subject, Result(_)),
        D::NoContraction if has("fp_fast_math_mode") => {
            bail!(loc, "an op cannot have both NoContraction and FPFastMathMode")
        }
        D::NoContraction => matches!(subject, Result(_)),
        D::FPFastMathMode => {
            let (flags, implied) =
                (cx.enum_value(value).unwrap_or(0), FPFastMathMode::ALLOW_CONTRACT | FPFastMathMode::ALLOW_REASSOC);
            let flags = FPFastMathMode::from_bits_retain(flags);
            if flags.contains(FPFastMathMode::ALLOW_TRANSFORM) && !flags.contains(implied) {
                bail!(loc, "AllowTransform needs AllowContract and AllowReassoc as well");
            }
            matches!(subject, Result(_))
        }
        D::NoSignedWrap | D::NoUnsignedWrap => matches!(
            subject,
            Result(Code::IAdd | Code::ISub | Code::IMul | Code::ShiftLeftLogical | Code::SNegate | Code::ExtInst)
        ),
        D::FPRoundingMode if facts.is_vulkan() => {
            let is_known = matches!(
                cx.enum_value(value).and_then(FPRoundingMode::from_u32),
                Some(FPRoundingMode::RTE | FPRoundingMode::RTZ)
            );
            if !is_known {
                bail!(loc, "Vulkan has the rounding modes RTE and RTZ only");
            }
            subject == Result(Code::FConvert)
        }
        D::FPRoundingMode | D::SaturatedConversion => {
            matches!(subject, Result(code) if (Code::ConvertFToU as u32..=Code::FConvert as u32).contains(&(code as u32)))
        }
        _ => decoration.value >= FIRST_OF_INTEL && subject != Subject::Nothing,
    };
    if !fits {
        let on = match target {
            Target::Op => format!("this '{}'", instruction_name(cx, ir, op)),
            Target::Parameter(index) => format!("parameter {index} of this function"),
        };
        bail!(loc, "in a compute kernel for {}, the decoration {name} cannot be on {on}", facts.env.api());
    }
    if decoration.parameters().is_empty() != (value == Attr::UNIT) && value != Attr::TRUE {
        bail!(loc, "the decoration {name} takes {} values", decoration.parameters().len());
    }
    Ok(())
}

fn subject(Facts { cx, ir, .. }: Facts<'_>, op: Op, target: Target) -> (Subject, Option<Type>) {
    use spirlow_dialects::spv;
    if let Target::Parameter(index) = target {
        let signature = crate::signature::of(cx, ir, op);
        return (Subject::Parameter, signature.and_then(|signature| signature.inputs.get(index).copied()));
    }
    let subject = match (ir.kind(op), code_of(cx, ir, op)) {
        (spv::GlobalVariable, _) => Subject::Global,
        (spv::Variable, _) => Subject::Local,
        (spv::Func, _) => Subject::Function,
        (spv::SpecConstant, _) => Subject::SpecConstant,
        (spv::Constant | spv::ConstantNull | spv::Undef | spv::SpecConstantComposite, _) => Subject::Constant,
        (_, code) if code != Code::Nop && ir.results(op).len() == 1 => Subject::Result(code),
        _ => Subject::Nothing,
    };
    (subject, declared_type(cx, ir, op).or_else(|| ir.result_types(op).first().copied()))
}

/// Whether `ty` points to a whole buffer or to a storage image.
fn is_resource(Facts { cx, .. }: Facts<'_>, ty: Option<Type>) -> bool {
    let Some((pointee, class)) = ty.and_then(|ty| cx.as_pointer(ty)) else { return false };
    let resource = cx.element_type(pointee).unwrap_or(pointee);
    match class {
        StorageClass::StorageBuffer | StorageClass::Uniform => {
            cx.struct_body(resource).is_some_and(super::types::is_block)
        }
        _ => matches!(cx.ty(resource), spirlow_ir::TypeKind::Image(image) if image.sampled == 2),
    }
}

fn coherence(Facts { cx, ir, inventory, .. }: Facts<'_>, kind: D, loc: Loc) -> Result<()> {
    if enum_attr(cx, ir, inventory.module, Name::MEMORY_MODEL) == Some(MemoryModel::Vulkan as u32) {
        bail!(loc, "the decoration {kind:?} is banned under the Vulkan memory model, where each access says so itself");
    }
    Ok(())
}

/// In a shader, a rounding mode is only for a conversion to 16 bits on the way into a buffer.
fn rounded_values_are_stored(Facts { cx, ir, inventory, .. }: Facts<'_>, rounded: &FxHashMap<Value, Op>) -> Result<()> {
    for op in inventory.blocks.iter().filter(|_| !rounded.is_empty()).flat_map(|&block| ir.ops(block)).copied() {
        for (value, &conversion) in ir.operands(op).iter().filter_map(|value| rounded.get_key_value(value)) {
            let into_buffer = matches!(
                cx.as_pointer(ir.operand_type(op, 0)),
                Some((_, StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer | StorageClass::Uniform))
            );
            if !(ir.kind(op) == spv::Store && into_buffer && cx.bit_width(cx.lane_type(ir.type_of(*value))) == Some(16))
            {
                bail!(
                    ir.loc(conversion),
                    "Vulkan has FPRoundingMode only for a 16-bit result that is stored straight into a buffer"
                );
            }
        }
    }
    Ok(())
}

pub(super) fn structure(body: &StructType) -> Result<()> {
    let fits = |kind| matches!(kind, D::Block | D::BufferBlock | D::CPacked);
    match body.decorations.iter().find(|decoration| !fits(decoration.kind)) {
        Some(wrong) => bail!(Loc::UNKNOWN, "the decoration {:?} cannot be on a struct", wrong.kind),
        None => Ok(()),
    }
}

pub(super) fn member(facts: Facts<'_>, member: &Member) -> Result<()> {
    for (position, decoration) in member.decorations.iter().enumerate() {
        match decoration.kind {
            kind if member.decorations[..position].iter().any(|earlier| earlier.kind == kind) => {
                bail!(Loc::UNKNOWN, "a member has the decoration {kind:?} twice");
            }
            kind @ (D::Volatile | D::Coherent) => coherence(facts, kind, Loc::UNKNOWN)?,
            D::RowMajor | D::ColMajor | D::MatrixStride | D::NonWritable | D::NonReadable | D::Restrict => {}
            D::RelaxedPrecision | D::UserSemantic => {}
            kind => {
                bail!(Loc::UNKNOWN, "in a compute kernel, the decoration {kind:?} cannot be on a member of a struct")
            }
        }
    }
    Ok(())
}
