//! The target environment that the input asks for.

use spirlow_dialects::spv;
use spirlow_dialects::spv::attrs::{ClientApi, TargetEnvAttr, Vce};
use spirlow_dialects::target::{Api, CapabilitySet, ResourceLimits, Target, TargetEnv, Version};
use spirlow_ir::{Attr, Context, Ir, Name, Op, Result, bail};
use spirv::{Capability, MemoryModel};

fn read(cx: &Context, attr: Attr) -> Option<TargetEnv> {
    let TargetEnvAttr { triple, client_api, limits } = TargetEnvAttr::read(cx, attr)?;
    let mut capabilities = CapabilitySet::default();
    triple.capabilities.iter().for_each(|&number| capabilities.insert_number(number));
    let has = |capability| capabilities.with_implied().contains(capability);
    let is_opencl = match (has(Capability::Kernel), has(Capability::Shader)) {
        (kernel, shader) if kernel != shader => kernel,
        (kernel, _) => client_api.map_or(kernel, |api| api == ClientApi::OpenCl),
    };
    let size =
        |sizes: &[i64]| Some(<[i64; 3]>::try_from(sizes).ok()?.map(|size| size.clamp(0, u32::MAX.into()) as u32));
    let limits = ResourceLimits {
        subgroup_size: limits.subgroup_size,
        max_workgroup_invocations: limits.max_compute_workgroup_invocations,
        max_workgroup_size: limits.max_compute_workgroup_size.and_then(|sizes| size(&sizes)),
        max_shared_memory: limits.max_compute_shared_memory_size,
    };
    let extensions = triple.extensions.iter().map(|&name| cx.text(name).to_owned()).collect();
    let api = if is_opencl { Api::OpenCl } else { Api::Vulkan };
    Some(TargetEnv::new(api, triple.version, capabilities, extensions).with_limits(limits))
}

/// The nearest `#spirv.target_env` on or around `op`. Of a module's several `targets`, the first for `api` counts.
pub(crate) fn written_env(cx: &Context, ir: &Ir, op: Op, api: Option<Api>) -> Option<(Attr, TargetEnv)> {
    ir.ancestors(op).find_map(|op| {
        let targets = ir.attr(op, Name::TARGETS).and_then(|targets| cx.as_array(targets)).unwrap_or_default();
        let all = targets.iter().copied().chain(ir.attr(op, Name::SPIRV_TARGET_ENV));
        all.filter_map(|attr| Some((attr, read(cx, attr)?)))
            .min_by_key(|(_, env)| api.is_some_and(|api| api != env.api()))
    })
}

/// What `opt` converts for. With nothing written that is, as for `mlir-opt`, the least that Vulkan has.
pub(crate) fn env_or_default(cx: &Context, ir: &Ir, op: Op) -> TargetEnv {
    let least = || {
        let mut shader = CapabilitySet::default();
        shader.insert(Capability::Shader);
        TargetEnv::new(Api::Vulkan, Version::V1_0, shader, Vec::new())
    };
    written_env(cx, ir, op, None).map_or_else(least, |(_, env)| env)
}

/// The API of a `spirv.module`'s memory model.
fn declared_api(cx: &Context, ir: &Ir, module: Op) -> Option<Api> {
    let model = ir.attr(module, Name::MEMORY_MODEL).filter(|_| ir.kind(module) == spv::Module)?;
    Some(if cx.enum_value(model)? == MemoryModel::OpenCL as u32 { Api::OpenCl } else { Api::Vulkan })
}

/// The target for a device module when the user names none.
pub fn implied_target(cx: &Context, ir: &Ir, module: Op) -> Target {
    let declared = declared_api(cx, ir, module);
    let written = written_env(cx, ir, module, declared).map(|(_, env)| env);
    let api = declared.or(written.as_ref().map(TargetEnv::api)).unwrap_or(Api::Vulkan);
    let usual = if api == Api::OpenCl { Target::OpenCl2_2 } else { Target::Vulkan1_3 };
    // The written version bounds the binary in any case, so only a higher one changes the target.
    let required = ir.attr(module, Name::VCE_TRIPLE).and_then(|vce| Vce::read(cx, vce)).map(|vce| vce.version);
    match required.max(written.map(|env| env.version())) {
        Some(version) if version > usual.version() => Target::first_with(api, version).unwrap_or(usual),
        _ => usual,
    }
}

/// What `target` allows of what the input and the device allow.
pub(crate) fn settle(
    cx: &Context,
    ir: &Ir,
    module: Op,
    target: Target,
    device: Option<&TargetEnv>,
) -> Result<TargetEnv> {
    let mut env = TargetEnv::of(target);
    if declared_api(cx, ir, module).is_some_and(|api| api != target.api()) {
        bail!(ir.loc(module), "the memory model of this module is not one that the target {target} has");
    }
    if let Some((_, written)) = written_env(cx, ir, module, Some(target.api())) {
        if written.api() != target.api() {
            bail!(ir.loc(module), "the 'spirv.target_env' of this module is for another API than the target {target}");
        }
        env = env.narrow(&written);
    }
    Ok(device.map_or_else(|| env.clone(), |device| env.narrow(device)))
}
