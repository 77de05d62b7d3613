//! The three ways in which conversion is started.

use spirlow_dialects::spv::attrs;
use spirlow_dialects::target::{Api, TargetEnv};
use spirlow_dialects::{func, gpu, spv};
use spirlow_ir::{AttrKind, Builder, Context, Copier, Ir, Name, NewOp, Op, Result, Values, bail};
use spirv::{AddressingModel, MemoryModel};

use super::{ConvertOptions, Converter, Dialects};
use crate::emit::Emit;
use crate::environment::{env_or_default, written_env};
use crate::signature;
use spirlow_memory_space::BuiltinMap;

/// Converts the ops of `dialects` inside `root` where it can, and joins them to the rest with casts.
pub fn convert_dialects(
    cx: &Context,
    ir: &mut Ir,
    root: Op,
    dialects: Dialects,
    options: ConvertOptions,
) -> Result<()> {
    let env = env_or_default(cx, ir, root);
    let mut c = Converter::new(cx, ir, &env, options, Some(dialects));
    c.convert_inside(root)
}

/// Adds a `spirv.module` for each `gpu.module` in `root`. The original stays, since launches refer to it.
pub fn convert_gpu_modules(cx: &Context, ir: &mut Ir, root: Op, options: ConvertOptions) -> Result<()> {
    let options = ConvertOptions { address_width: options.index_width, ..options };
    let sources: Vec<Op> = ir.walk(root).filter(|&op| ir.kind(op) == gpu::MODULE).collect();
    let mut parents: Vec<_> = sources.iter().filter_map(|&source| ir.parent_block(source)).collect();
    parents.sort_unstable();
    parents.dedup();
    let mut copier = Copier::default();
    for parent in parents {
        for op in ir.take_ops(parent) {
            if ir.kind(op) == gpu::MODULE {
                let (env, copy) = (env_or_default(cx, ir, op), copier.op(ir, op));
                crate::map_spaces(cx, ir, copy, &BuiltinMap::of(env.api()))?;
                let converted = convert_module(cx, ir, copy, &env, options)?;
                if let Some((written, _)) = written_env(cx, ir, op, None) {
                    ir.set_attr(converted, Name::SPIRV_TARGET_ENV, written);
                }
                if env.api() == Api::OpenCl {
                    nest(cx, ir, converted, op);
                } else {
                    ir.push_op(parent, converted);
                }
            }
            ir.push_op(parent, op);
        }
    }
    Ok(())
}

/// LLVM's shape for OpenCL: the conversion comes first inside `source`, whose GPU functions become empty stand-ins.
fn nest(cx: &Context, ir: &mut Ir, converted: Op, source: Op) {
    let Some(body) = ir.body(source) else { return };
    let written = ir.take_ops(body);
    ir.push_op(body, converted);
    for op in written {
        let Some(source) = signature::of(cx, ir, op).filter(|_| ir.kind(op) == gpu::FUNC) else {
            ir.push_op(body, op);
            continue;
        };
        let mut attrs = ir.attrs(op).to_vec();
        attrs.retain(|entry| matches!(entry.0, Name::SYM_NAME | Name::GPU_KERNEL));
        attrs.push((Name::FUNCTION_TYPE, cx.type_attr(cx.function_type(&source.inputs, &[]))));
        let loc = ir.loc(op);
        let mut b = Builder::new(cx, ir, body, loc);
        let regions = &[b.region(&source.inputs, func::RETURN, |_, _| Values::new())];
        b.op(NewOp { attrs: &attrs, regions, ..NewOp::of(func::FUNC) });
    }
}

/// Makes a `spirv.module`, in no block yet, of all that `source` holds. An op that does not convert is an error.
pub(crate) fn convert_module(
    cx: &Context,
    ir: &mut Ir,
    source: Op,
    env: &TargetEnv,
    options: ConvertOptions,
) -> Result<Op> {
    let Some(&body) = ir.regions(source).first() else { bail!(ir.loc(source), "the module has no body") };
    // Cooperative matrices cannot be had without the Vulkan memory model.
    let has_matrices =
        ir.holds(source, |kind| matches!(kind, gpu::SUBGROUP_MMA_LOAD_MATRIX | gpu::SUBGROUP_MMA_CONSTANT_MATRIX));
    let (addressing, memory) = match (env.api(), options.address_width) {
        (Api::OpenCl, 32) => (AddressingModel::Physical32, MemoryModel::OpenCL),
        (Api::OpenCl, _) => (AddressingModel::Physical64, MemoryModel::OpenCL),
        (Api::Vulkan, _) if has_matrices => (AddressingModel::Logical, MemoryModel::Vulkan),
        (Api::Vulkan, _) => (AddressingModel::Logical, MemoryModel::GLSL450),
    };
    let mut attrs = vec![
        (Name::ADDRESSING_MODEL, cx.enum_attr(attrs::ADDRESSING_MODEL, addressing as u32)),
        (Name::MEMORY_MODEL, cx.enum_attr(attrs::MEMORY_MODEL, memory as u32)),
    ];
    if let Some(name) = ir.symbol_name(cx, source) {
        let name = cx.name(&format!("__spv__{}", cx.text(name)));
        attrs.push((Name::SYM_NAME, cx.intern_attr(AttrKind::String(name))));
    }
    let module = ir.create(NewOp { attrs: &attrs, regions: &[body], ..NewOp::of(spv::Module) }, ir.loc(source));
    let mut c = Converter::new(cx, ir, env, options, None);
    c.vulkan_memory_model = memory == MemoryModel::Vulkan;
    c.convert_inside(module)?;
    Ok(module)
}
