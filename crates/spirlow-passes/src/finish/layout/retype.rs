//! Puts laid-out types on a module's variables and values.
//!
//! A value has the usual type for what was written, except for a part of something else: a pointer from an access
//! chain, a loaded aggregate or an extracted one. Such a value is converted where its user needs another layout.

use rustc_hash::FxHashSet;
use spirlow_dialects::{spell_type, spv};
use spirlow_ir::{Builder, Context, EntityMap, Ir, Name, Op, Result, Type, TypeKind, Value, Values, bail, limits};
use spirv::Op as Code;

use super::Layouts;
use crate::finish::inventory::{Function, Inventory, Step, code_of, constant_int};
use crate::rewrite::{Outcome, Rewriter};

/// The constituents that fit one `OpCompositeConstruct`.
const MOST_CONSTITUENTS: usize = u16::MAX as usize - 3;

/// Retypes the module, and keeps `inventory` true.
pub(in crate::finish) fn apply(
    cx: &Context,
    ir: &mut Ir,
    inventory: &mut Inventory,
    layouts: &mut Layouts<'_>,
) -> Result<()> {
    let mut declared = FxHashSet::default();
    for global in inventory.globals.iter().filter(|global| declared.insert((global.pointee, global.class))) {
        let within = |error: spirlow_ir::Diagnostic| error.within(format_args!("@{}", cx.text(global.name)));
        layouts
            .declare_resource(global.pointee, global.class)
            .map_err(|error| within(error).or_at(ir.loc(global.op)))?;
    }
    let mut retyper = Retyper { cx, layouts, unusual: EntityMap::default() };
    for global in &mut inventory.globals {
        let ty = retyper.type_attr(ir, global.op, Name::TYPE)?;
        global.pointee = ty.and_then(|ty| cx.as_pointer(ty)).map_or(global.pointee, |pointer| pointer.0);
    }
    for &constant in &inventory.constants {
        retyper.type_attr(ir, constant, Name::TYPE)?;
    }
    let mut mismatched = Vec::new();
    for function in &inventory.functions {
        if retyper.function(ir, inventory, function)? {
            mismatched.push(function.op);
        }
    }
    if !mismatched.is_empty() {
        let mut rewriter = Rewriter::new(cx, ir);
        for function in mismatched {
            rewriter.inside(function, &mut |rewriter: &mut Rewriter<'_>, op| {
                retyper.convert_operands(&mut rewriter.b, op)
            })?;
        }
        *inventory = Inventory::of(cx, ir, inventory.module)?;
    }
    Ok(())
}

struct Retyper<'a, 'cx> {
    cx: &'a Context,
    layouts: &'a mut Layouts<'cx>,
    /// The usual type of each value that has another.
    unusual: EntityMap<Value, Type>,
}

impl Retyper<'_, '_> {
    fn type_attr(&mut self, ir: &mut Ir, op: Op, name: Name) -> Result<Option<Type>> {
        let Some(written) = ir.attr(op, name).and_then(|ty| self.cx.type_value(ty)) else { return Ok(None) };
        let ty = self.layouts.usual(written).map_err(|error| error.or_at(ir.loc(op)))?;
        if ty != written {
            ir.set_attr(op, name, self.cx.type_attr(ty));
        }
        Ok(Some(ty))
    }

    /// Returns whether some op may now have an operand in the wrong layout.
    fn function(&mut self, ir: &mut Ir, inventory: &Inventory, function: &Function) -> Result<bool> {
        self.type_attr(ir, function.op, Name::FUNCTION_TYPE)?;
        for &block in &inventory.blocks[function.blocks.clone()] {
            for position in 0..ir.args(block).len() {
                let arg = ir.args(block)[position];
                let ty = self.layouts.usual(ir.type_of(arg)).map_err(|error| error.or_at(ir.loc(function.op)))?;
                ir.set_type(arg, ty);
            }
        }
        let (mut any_unusual, mut mismatched) = (false, false);
        for &step in inventory.steps_of(function) {
            for result in ir.results(step.op) {
                let usual = self.layouts.usual(ir.type_of(result)).map_err(|error| error.or_at(ir.loc(step.op)))?;
                let ty = self.derived_type(ir, step, usual).unwrap_or(usual);
                if ty != usual {
                    self.unusual.insert(result, usual);
                    any_unusual = true;
                }
                ir.set_type(result, ty);
            }
            if any_unusual || matches!(step.code, Code::Store | Code::CopyMemory) {
                mismatched |= (0..ir.operands(step.op).len()).any(|index| self.wanted_type(ir, step, index).is_some());
            }
        }
        Ok(mismatched)
    }

    /// The type of a result that is, or points to, an aggregate inside an operand.
    #[inline]
    fn derived_type(&self, ir: &Ir, Step { op, code }: Step, usual: Type) -> Option<Type> {
        let cx = self.cx;
        let base = || ir.operands(op).first().map(|&base| ir.type_of(base));
        match code {
            Code::Load if is_aggregate(cx, usual) => Some(cx.as_pointer(base()?)?.0),
            Code::CompositeExtract if is_aggregate(cx, usual) => {
                let indices = cx.int_list(ir.attr(op, Name::INDICES)?)?;
                indices.iter().try_fold(base()?, |ty, &index| cx.member_type(ty, index as usize))
            }
            Code::AccessChain | Code::InBoundsAccessChain | Code::PtrAccessChain | Code::InBoundsPtrAccessChain => {
                cx.as_pointer(usual).filter(|pointer| is_aggregate(cx, pointer.0))?;
                let (pointee, class) = cx.as_pointer(base()?)?;
                let skipped = if matches!(code, Code::AccessChain | Code::InBoundsAccessChain) { 1 } else { 2 };
                Some(cx.pointer_type(part_type(cx, ir, pointee, ir.operands(op).get(skipped..)?)?, class))
            }
            _ => None,
        }
    }

    /// The type that an operand must have and does not.
    fn wanted_type(&self, ir: &Ir, Step { op, code }: Step, index: usize) -> Option<Type> {
        let pointer = |index| self.cx.as_pointer(ir.operand_type(op, index));
        let wanted = match (code, index) {
            (Code::Store, 1) => pointer(0)?.0,
            (Code::CopyMemory, 1) => self.cx.pointer_type(pointer(0)?.0, pointer(1)?.1),
            (Code::Store | Code::CopyMemory | Code::Load | Code::CompositeExtract | Code::ConvertPtrToU, _)
            | (
                Code::AccessChain | Code::InBoundsAccessChain | Code::PtrAccessChain | Code::InBoundsPtrAccessChain,
                _,
            )
            | (Code::Bitcast | Code::ArrayLength, _) => return None,
            _ => self.unusual.get(ir.operand(op, index))?,
        };
        (wanted != ir.operand_type(op, index)).then_some(wanted)
    }

    fn convert_operands(&self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let step = Step { op, code: code_of(b.cx, b.ir, op) };
        for index in 0..b.ir.operands(op).len() {
            let Some(wanted) = self.wanted_type(b.ir, step, index) else { continue };
            if step.code == Code::CopyMemory {
                return copy_through_value(b, op);
            }
            let converted = convert(b, b.ir.operand(op, index), wanted)?;
            b.ir.operands_mut(op)[index] = converted;
        }
        Ok(Outcome::Keep)
    }
}

fn is_aggregate(cx: &Context, ty: Type) -> bool {
    use TypeKind::{Array, IdentifiedStruct, RuntimeArray, Struct};
    matches!(cx.ty(ty), Array { .. } | RuntimeArray { .. } | Struct(_) | IdentifiedStruct(_))
}

/// The type that the indices of an access chain lead to.
fn part_type(cx: &Context, ir: &Ir, whole: Type, indices: &[Value]) -> Option<Type> {
    indices.iter().try_fold(whole, |ty, &index| cx.member_type(ty, constant_int(cx, ir, index).unwrap_or(0) as usize))
}

/// `spirv.CopyMemory` between two layouts, as a load, a conversion and a store.
fn copy_through_value(b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
    let (cx, target, source) = (b.cx, b.ir.operand(op, 0), b.ir.operand(op, 1));
    let pointee = |pointer| cx.as_pointer(b.type_of(pointer)).map_or(Type::NONE, |pointer| pointer.0);
    let (from, to) = (pointee(source), pointee(target));
    let access = |names: [Name; 2]| -> Vec<_> {
        let own = [Name::MEMORY_ACCESS, Name::ALIGNMENT].into_iter().zip(names);
        own.filter_map(|(name, written)| Some((name, b.ir.attr(op, written)?))).collect()
    };
    let store = access([Name::MEMORY_ACCESS, Name::ALIGNMENT]);
    let load = access([cx.name("source_memory_access"), cx.name("source_alignment")]);
    // A single memory operand applies to both sides.
    let value = b.value_with(spv::Load, from, &[source], if load.is_empty() { &store } else { &load });
    let value = convert(b, value, to)?;
    b.op(spirlow_ir::NewOp { operands: &[target, value], attrs: &store, ..spirlow_ir::NewOp::of(spv::Store) });
    Ok(Outcome::erase())
}

/// Rebuilds `value`, part by part, as the same aggregate in another layout.
fn convert(b: &mut Builder<'_>, value: Value, to: Type) -> Result<Value> {
    let (cx, from) = (b.cx, b.type_of(value));
    if from == to {
        return Ok(value);
    }
    let count = match (cx.ty(to), cx.struct_body(to)) {
        (_, Some(body)) => body.members.len(),
        (&TypeKind::Array { length, .. }, _) => length as usize,
        (TypeKind::Pointer { class: spirv::StorageClass::PhysicalStorageBuffer, .. }, _) => {
            return Ok(b.value(spv::Bitcast, to, &[value]));
        }
        _ => bail!(
            b.loc,
            "a value of type '{}' is used as '{}', which has another layout",
            spell_type(cx, from),
            spell_type(cx, to)
        ),
    };
    if count > MOST_CONSTITUENTS || b.ir.op_count() > limits::OPS {
        bail!(
            b.loc,
            "'{}' is too large to be copied between two layouts at once; copy it in a loop",
            spell_type(cx, from)
        );
    }
    let mut parts = Values::with_capacity(count);
    for index in 0..count {
        let (Some(from), Some(to)) = (cx.member_type(from, index), cx.member_type(to, index)) else { break };
        let indices = (Name::INDICES, cx.int_array_attr(Type::I32, &[index as i64]));
        let part = b.value_with(spv::CompositeExtract, from, &[value], &[indices]);
        parts.push(convert(b, part, to)?);
    }
    Ok(b.value(spv::CompositeConstruct, to, &parts))
}
