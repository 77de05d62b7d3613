//! Variables: the storage classes that they may be in, their types, their initializers, and built-ins.

use spirlow_dialects::grammar::Kind;
use spirlow_dialects::spell_type;
use spirlow_dialects::spv::attrs::Linkage;
use spirlow_dialects::spv::{self, raw};
use spirlow_dialects::target::{Api, Target};
use spirlow_ir::{Attr, Context, Diagnostic, Loc, Name, Op, Result, StorageClass, Type, TypeKind, bail};
use spirv::{BuiltIn, LinkageType};

use super::limit;
use crate::finish::bindings::resource_type;
use crate::finish::inventory::Global;
use crate::finish::survey::Holds;
use crate::finish::{Facts, pointer_bytes};

const HERE: Loc = Loc::UNKNOWN;

/// The built-in that a `built_in` attribute names.
pub(in crate::finish) fn built_in(cx: &Context, attr: Attr) -> Option<BuiltIn> {
    let named = || Some(Kind::BuiltIn.enumerant_named(cx.text(cx.name_value(attr)?))?.value);
    BuiltIn::from_u32(cx.enum_value(attr).or_else(named)?)
}

pub(super) fn globals(facts: Facts<'_>) -> Result<()> {
    let Facts { cx, ir, inventory, .. } = facts;
    limit(ir.loc(inventory.module), "variables in one module", inventory.globals.len(), 65_535)?;
    for global in &inventory.globals {
        let checked = placement(facts, global)
            .and_then(|()| contents(facts, global.pointee, global.class))
            .and_then(|()| initializer(facts, global));
        checked.map_err(|error| error.within(format_args!("@{}", cx.text(global.name))).or_at(ir.loc(global.op)))?;
    }
    Ok(())
}

pub(super) fn local(facts: Facts<'_>, variable: Op) -> Result<()> {
    let Facts { cx, ir, .. } = facts;
    let pointee = cx.as_pointer(ir.result_type(variable)).map_or(Type::NONE, |pointer| pointer.0);
    contents(facts, pointee, StorageClass::Function).map_err(|error| error.or_at(ir.loc(variable)))
}

fn placement(facts: Facts<'_>, global: &Global) -> Result<()> {
    let Facts { cx, ir, env, .. } = facts;
    let (class, spelled) = (global.class, spell_type(cx, global.pointee));
    if let Some(attr) = ir.attr(global.op, Name::BUILT_IN) {
        let Some(built_in) = built_in(cx, attr) else { bail!(HERE, "this is not the name of a built-in") };
        return check_built_in(facts, global, built_in);
    }
    let resource = resource_type(cx, global);
    match class {
        StorageClass::PhysicalStorageBuffer | StorageClass::Image => {
            bail!(HERE, "no variable can be in the storage class {class:?}; only a pointer can point there");
        }
        StorageClass::Input => {
            bail!(HERE, "a compute kernel's only variables in the storage class Input are built-ins")
        }
        StorageClass::Output => bail!(HERE, "a compute kernel has no variables in the storage class Output"),
        StorageClass::StorageBuffer | StorageClass::Uniform if cx.struct_body(resource).is_none() => {
            let cause = format!("a buffer in {class:?} must be a struct or an array of structs, not '{spelled}'");
            Err(Diagnostic::error(HERE, cause).with_help("wrap it in '!spirv.struct<(...)>'"))
        }
        StorageClass::PushConstant if cx.struct_body(global.pointee).is_none() => {
            bail!(HERE, "push constants must be a struct, not '{spelled}'");
        }
        StorageClass::UniformConstant
            if facts.is_vulkan() && !matches!(cx.ty(resource), TypeKind::Image(_) | TypeKind::SampledImage(_)) =>
        {
            let cause =
                format!("Vulkan's storage class UniformConstant holds only images and samplers, not '{spelled}'");
            Err(Diagnostic::error(HERE, cause).with_help("put data in Uniform or StorageBuffer"))
        }
        StorageClass::CrossWorkgroup if env.target() == Some(Target::OpenCl1_2) => {
            bail!(HERE, "a module's variable in the storage class CrossWorkgroup needs opencl2.0 or later");
        }
        _ => Ok(()),
    }
}

/// What a variable of a storage class may hold.
fn contents(facts: Facts<'_>, pointee: Type, class: StorageClass) -> Result<()> {
    use StorageClass::{Function, Private, StorageBuffer, Uniform, UniformConstant, Workgroup};
    let Facts { cx, survey, .. } = facts;
    let holds = survey.holds(pointee);
    let is_own = matches!(class, Function | Private);
    if holds.contains(Holds::RUNTIME_ARRAY) {
        let buffer = cx.element_type(pointee).unwrap_or(pointee);
        let is_storage =
            class == StorageBuffer || cx.struct_body(buffer).is_some_and(|it| it.has(spirv::Decoration::BufferBlock));
        let is_descriptor_array =
            matches!(class, Uniform | UniformConstant) && !survey.holds(buffer).contains(Holds::RUNTIME_ARRAY);
        if !(is_storage || is_descriptor_array) {
            bail!(HERE, "only a storage buffer can end in a runtime array; memory in {class:?} needs a static size");
        }
    }
    if holds.contains(Holds::COOPERATIVE_MATRIX) && !is_own {
        bail!(HERE, "a cooperative matrix can only be kept in Function or Private, not in {class:?}");
    }
    if holds.contains(Holds::BOOL) && class == UniformConstant {
        bail!(HERE, "a boolean (i1) has no size, so it cannot be in UniformConstant");
    }
    if holds.contains(Holds::IMAGE) && class != UniformConstant {
        bail!(HERE, "an image can only be in UniformConstant, not in {class:?}");
    }
    if facts.is_vulkan() && holds.contains(Holds::POINTER) {
        if !is_own {
            bail!(HERE, "a logical pointer can only be kept in Function or Private, not in {class:?}");
        }
        if !matches!(cx.as_pointer(pointee), Some((_, StorageBuffer | Workgroup))) {
            bail!(
                HERE,
                "a variable can hold one logical pointer, into StorageBuffer or Workgroup; not '{}'",
                spell_type(cx, pointee)
            );
        }
    }
    Ok(())
}

fn initializer(facts: Facts<'_>, global: &Global) -> Result<()> {
    let Facts { cx, ir, .. } = facts;
    let (class, symbol) = (global.class, ir.attr(global.op, Name::INITIALIZER));
    let is_imported = ir.attr(global.op, Name::LINKAGE_ATTRIBUTES).and_then(|linkage| Linkage::read(cx, linkage));
    let is_imported = is_imported.is_some_and(|linkage| linkage.kind == LinkageType::Import);
    if symbol.or(ir.attr(global.op, cx.name(raw::INITIALIZER))).is_none() {
        if !facts.is_vulkan() && class == StorageClass::UniformConstant && !is_imported {
            bail!(HERE, "a variable in UniformConstant needs an initializer, unless it is imported");
        }
        return Ok(());
    }
    if is_imported {
        bail!(HERE, "an imported variable cannot have an initializer");
    }
    let is_allowed = match facts.env.api() {
        Api::Vulkan => class == StorageClass::Private,
        Api::OpenCl => matches!(class, StorageClass::UniformConstant | StorageClass::CrossWorkgroup),
    };
    if !is_allowed {
        bail!(HERE, "a variable in the storage class {class:?} cannot have an initializer");
    }
    Ok(())
}

fn check_built_in(facts: Facts<'_>, global: &Global, built_in: BuiltIn) -> Result<()> {
    use BuiltIn::*;
    let Facts { cx, ir, env, inventory, .. } = facts;
    let (api, is_vulkan) = (env.api(), facts.is_vulkan());
    let size = if is_vulkan { 32 } else { 8 * pointer_bytes(cx, ir, inventory.module) };
    let (lanes, width) = match built_in {
        NumWorkgroups | WorkgroupId | LocalInvocationId | GlobalInvocationId => (3, size),
        LocalInvocationIndex => (1, size),
        SubgroupSize | SubgroupLocalInvocationId | NumSubgroups | SubgroupId => (1, 32),
        SubgroupEqMask | SubgroupGeMask | SubgroupGtMask | SubgroupLeMask | SubgroupLtMask => (4, 32),
        WorkgroupSize if is_vulkan => {
            bail!(HERE, "for Vulkan, the built-in WorkgroupSize is a constant and not a variable")
        }
        WorkgroupSize | GlobalSize | EnqueuedWorkgroupSize | GlobalOffset if !is_vulkan => (3, size),
        GlobalLinearId if !is_vulkan => (1, size),
        WorkDim | SubgroupMaxSize | NumEnqueuedSubgroups if !is_vulkan => (1, 32),
        DeviceIndex | WarpsPerSMNV | SMCountNV | WarpIDNV | SMIDNV if is_vulkan => (1, 32),
        CoreIDARM | CoreCountARM | CoreMaxIDARM | WarpIDARM | WarpMaxIDARM if is_vulkan => (1, 32),
        _ => bail!(HERE, "a compute kernel for {api} does not have the built-in {built_in:?}"),
    };
    if global.class != StorageClass::Input {
        bail!(HERE, "the built-in {built_in:?} must be in the storage class Input, not {:?}", global.class);
    }
    let (lane, found) = spv::classes::vector_parts(cx, global.pointee).unwrap_or((global.pointee, 1));
    if (found, cx.int_width(lane)) != (lanes, Some(width)) {
        let wanted = if lanes == 1 { format!("i{width}") } else { format!("vector<{lanes}xi{width}>") };
        bail!(HERE, "the built-in {built_in:?} has the type '{wanted}' here, not '{}'", spell_type(cx, global.pointee));
    }
    Ok(())
}
