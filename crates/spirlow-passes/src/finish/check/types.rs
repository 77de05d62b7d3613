//! Which types a target has.

use spirlow_dialects::spell_type;
use spirlow_dialects::target::Api;
use spirlow_ir::{Diagnostic, FloatKind, ImageType, Loc, Result, StorageClass, StructType, Type, TypeKind, bail};
use spirv::{Decoration, Dim, Scope};

use super::{limit, unchecked};
use crate::finish::Facts;
use crate::finish::inventory::Step;
use crate::finish::survey::Holds;

const HERE: Loc = Loc::UNKNOWN;

/// Checks one type, but not its parts.
pub(super) fn check(facts: Facts<'_>, ty: Type) -> Result<()> {
    let Facts { cx, env, survey, .. } = facts;
    let spelled = spell_type(cx, ty);
    if facts.is_vulkan() && survey.holds(ty).contains(Holds::POINTER) && cx.as_pointer(ty).is_none() {
        bail!(
            HERE,
            "'{spelled}' holds a logical pointer; only a PhysicalStorageBuffer pointer can be part of a composite"
        );
    }
    match *cx.ty(ty) {
        TypeKind::Int { width: 1 | 8 | 16 | 32 | 64, .. } | TypeKind::Matrix { .. } => {}
        TypeKind::Float(FloatKind::F16 | FloatKind::BF16 | FloatKind::F32 | FloatKind::F64) => {}
        TypeKind::Vector(ref vector) => match (&vector.shape[..], vector.scalable) {
            ([2..=4], 0) => {}
            ([8 | 16], 0) if env.api() == Api::OpenCl => {}
            ([8 | 16], 0) => {
                bail!(HERE, "'{spelled}' needs the capability Vector16; a Vulkan vector has 2, 3 or 4 lanes")
            }
            _ => bail!(HERE, "'{spelled}' is not a vector of SPIR-V, which has 2, 3, 4, 8 or 16 lanes"),
        },
        TypeKind::Pointer { class, .. } => storage_class(env.api(), class)?,
        TypeKind::RuntimeArray { .. } if env.api() == Api::OpenCl => {
            let cause = "a runtime array needs the capability Shader, which OpenCL does not have";
            return Err(Diagnostic::error(HERE, cause).with_help("use a pointer to the first element"));
        }
        TypeKind::Array { element, .. } | TypeKind::RuntimeArray { element, .. } => {
            let is_buffer = cx.struct_body(element).is_some_and(is_block);
            if survey.holds(element).contains(Holds::RUNTIME_ARRAY) && !is_buffer {
                bail!(HERE, "the elements of '{spelled}' have no size, as they end in a runtime array");
            }
        }
        TypeKind::CooperativeMatrix(matrix) if !matches!(matrix.scope, Scope::Subgroup | Scope::Workgroup) => {
            bail!(HERE, "the scope of '{spelled}' must be Subgroup or Workgroup");
        }
        // The wider scope needs a workgroup size in the binary, which an OpenCL kernel may leave to the host.
        TypeKind::CooperativeMatrix(matrix) if matrix.scope != Scope::Subgroup && !facts.is_vulkan() => {
            bail!(HERE, "for OpenCL, the scope of '{spelled}' must be Subgroup");
        }
        TypeKind::CooperativeMatrix(matrix) if matrix.element == Type::I1 => {
            bail!(HERE, "the elements of '{spelled}' must be numbers");
        }
        TypeKind::CooperativeMatrix(_) => {}
        TypeKind::Image(image) if facts.is_vulkan() => self::image(facts, image)?,
        TypeKind::SampledImage(image) if facts.is_vulkan() => match cx.ty(image) {
            TypeKind::Image(image) if image.sampled == 1 && image.dim != Dim::DimBuffer => {}
            _ => bail!(HERE, "the image of '{spelled}' must be 'NeedSampler', and not a 'Buffer'"),
        },
        TypeKind::Image(_) | TypeKind::SampledImage(_) => {
            bail!(HERE, "an OpenCL image needs an access qualifier, which '{spelled}' cannot have");
        }
        TypeKind::Parametric { .. } => return Err(unchecked(HERE, format_args!("the type '{spelled}'"))),
        _ => match cx.struct_body(ty) {
            Some(body) => structure(facts, ty, body)?,
            None => bail!(HERE, "'{spelled}' is not a type that SPIR-V has"),
        },
    }
    Ok(())
}

pub(super) fn is_block(body: &StructType) -> bool {
    body.has(Decoration::Block) || body.has(Decoration::BufferBlock)
}

fn storage_class(api: Api, class: StorageClass) -> Result<()> {
    use StorageClass::*;
    let exists = match class {
        UniformConstant | Input | Workgroup | Function | Image => true,
        CrossWorkgroup | Generic | DeviceOnlyALTERA | HostOnlyALTERA => api == Api::OpenCl,
        Uniform | Output | Private | PushConstant | StorageBuffer | PhysicalStorageBuffer => api == Api::Vulkan,
        _ => bail!(HERE, "the storage class {class:?} cannot be used in a compute kernel for {api}"),
    };
    if !exists {
        let buffers = if api == Api::Vulkan { "StorageBuffer" } else { "CrossWorkgroup" };
        let error = Diagnostic::error(HERE, format!("{api} does not have the storage class {class:?}"));
        return Err(
            error.with_help(format!("its buffers are in {buffers}, and a function's own memory is in Function"))
        );
    }
    Ok(())
}

fn structure(facts: Facts<'_>, ty: Type, body: &StructType) -> Result<()> {
    let Facts { cx, survey, .. } = facts;
    let spelled = spell_type(cx, ty);
    limit(HERE, "members in one struct", body.members.len(), 16_383)?;
    if facts.is_vulkan() && survey.holds(ty).contains(Holds::IMAGE) {
        bail!(HERE, "Vulkan does not allow an image in a struct, as in '{spelled}'");
    }
    for (index, member) in body.members.iter().enumerate() {
        let is_open = matches!(cx.ty(member.ty), TypeKind::RuntimeArray { .. });
        if is_open && !is_block(body) {
            bail!(
                HERE,
                "'{spelled}' needs a static size here, as only a buffer's outermost struct can end in a runtime array"
            );
        }
        if !is_open && survey.holds(member.ty).contains(Holds::RUNTIME_ARRAY) {
            bail!(
                HERE,
                "a runtime array can only be the last member of a buffer's outermost struct, not member {index} of '{spelled}'"
            );
        }
        super::decorations::member(facts, member)?;
    }
    super::decorations::structure(body)
}

fn image(Facts { cx, .. }: Facts<'_>, image: ImageType) -> Result<()> {
    let is_float = image.element == Type::F32;
    let width = cx.int_width(image.element);
    if !(is_float || matches!(width, Some(32 | 64))) {
        bail!(HERE, "the texels of a Vulkan image are f32, or integers of 32 or 64 bits");
    }
    if !matches!(image.sampled, 1 | 2) {
        bail!(HERE, "a Vulkan image must say whether it is sampled: 'NeedSampler' or 'NoSampler'");
    }
    if !matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimCube | Dim::DimBuffer) {
        bail!(HERE, "an image of {:?} cannot be used in a compute kernel for Vulkan", image.dim);
    }
    let format = format!("{:?}", image.format);
    let is_signed = spirlow_dialects::spv::classes::is_signed(cx, image.element);
    let matches = match format.strip_suffix('i') {
        _ if image.format == spirv::ImageFormat::Unknown => true,
        Some(stem) => width == Some(if stem.starts_with("R64") { 64 } else { 32 }) && is_signed != stem.ends_with('u'),
        None => is_float,
    };
    if !matches {
        bail!(HERE, "the image format {format} does not hold texels of type '{}'", spell_type(cx, image.element));
    }
    Ok(())
}

/// Vulkan counts, reverses and cuts the bits of 32-bit integers only.
pub(super) fn bit_operation(facts: Facts<'_>, step: Step) -> Result<()> {
    let Facts { cx, ir, .. } = facts;
    let base = ir.operand_type(step.op, 0);
    if facts.is_vulkan() && cx.int_width(cx.lane_type(base)) != Some(32) {
        bail!(
            ir.loc(step.op),
            "Vulkan has '{}' for 32-bit integers only, not '{}'",
            step.name(cx, ir),
            spell_type(cx, base)
        );
    }
    Ok(())
}
