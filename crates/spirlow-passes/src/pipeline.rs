//! All passes in their order: from a verified device module to a `spirv.module` that is ready to encode.

use rustc_hash::FxHashMap;
use spirlow_dialects::target::{Api, Target, TargetEnv};
use spirlow_dialects::{gpu, spv};
use spirlow_ir::{Context, Diagnostic, Ir, Name, Op, Result, StorageClass, Type, Types, bail};
use spirlow_memory_space::{BuiltinMap, MemorySpaceMap};
use spirv::Capability;

use crate::convert::{ConvertOptions, TypeConverter, convert_module};
use crate::interface::{Argument, Kernel, OpenValue, Place};
use crate::legalize::storage::Storage;
use crate::legalize::{arguments, flatten};
use crate::rewrite::Rewriter;
use crate::{environment, finish, kernels, legalize, map_spaces, signature};

/// What is left out takes its default from the input and the target.
#[derive(Clone, Copy, Default)]
pub struct Options<'a> {
    pub target: Option<Target>,
    /// The features of a device, which narrow the target.
    pub device: Option<&'a TargetEnv>,
    pub workgroup_size: Option<[u32; 3]>,
    pub map: Option<&'a dyn MemorySpaceMap>,
    pub scalars_in_push_constants: bool,
    /// 32 or 64.
    pub index_width: Option<u32>,
}

pub struct Compiled {
    pub module: Op,
    pub kernels: Vec<Kernel>,
    pub target: Target,
    pub env: TargetEnv,
    pub index_width: u32,
}

/// The device module in `root` that has this name, or the only one.
pub fn select_module(cx: &Context, ir: &Ir, root: Op, name: Option<&str>) -> Result<Op> {
    let (mut found, mut pending) = (Vec::new(), vec![root]);
    while let Some(op) = pending.pop() {
        match ir.kind(op) {
            gpu::MODULE | spv::Module => {
                // LLVM leaves the conversion of an OpenCL module inside the original, whose functions it empties.
                let inner = ir.children(op).iter().find(|&&inner| ir.kind(inner) == spv::Module);
                found.push((inner.copied().unwrap_or(op), ir.symbol_name(cx, op)));
            }
            _ => pending.extend(ir.children(op).iter().rev()),
        }
    }
    let names = || found.iter().filter_map(|module| module.1).map(|name| cx.text(name)).collect::<Vec<_>>().join(", ");
    let error = |op: Op, message: String, help: String| Err(Diagnostic::error(ir.loc(op), message).with_help(help));
    match (name.map(|name| name.strip_prefix('@').unwrap_or(name)), &found[..]) {
        (_, []) => error(
            root,
            "there is no 'gpu.module' or 'spirv.module' here".into(),
            "put the kernels in 'gpu.module @name { ... }'".into(),
        ),
        (None, [only]) => Ok(only.0),
        (None, [_, second, ..]) => error(
            second.0,
            format!("there are {} device modules", found.len()),
            format!("choose one with --module: {}", names()),
        ),
        (Some(name), _) => {
            let wanted = Some(cx.name(name));
            match found.iter().find(|(op, outer)| *outer == wanted || ir.symbol_name(cx, *op) == wanted) {
                Some(module) => Ok(module.0),
                None => error(
                    root,
                    format!("there is no device module named '{name}'"),
                    format!("choose one of: {}", names()),
                ),
            }
        }
    }
}

/// Lowers a verified device module, which is used up.
pub fn compile(cx: &Context, ir: &mut Ir, module: Op, options: &Options<'_>) -> Result<Compiled> {
    let target = options.target.unwrap_or_else(|| environment::implied_target(cx, ir, module));
    let env = environment::settle(cx, ir, module, target, options.device)?;
    let address_width = if env.allows(Capability::Int64) { 64 } else { 32 };
    let index_width = options.index_width.unwrap_or(if env.api() == Api::OpenCl { address_width } else { 32 });
    if index_width > address_width {
        bail!(ir.loc(module), "an index of 64 bits needs the Int64 capability, which the target lacks");
    }
    let conversion =
        ConvertOptions { index_width, address_width, pad_uniform_arrays: true, ..ConvertOptions::default() };
    let types = TypeConverter::new(cx, &env, conversion);

    kernels::settle_sizes(cx, ir, module, options.workgroup_size, env.api())?;
    map_spaces(cx, ir, module, options.map.unwrap_or(&BuiltinMap::of(env.api())))?;
    let kernels: Vec<(Op, Types)> = (signature::functions(ir, module).into_iter())
        .filter(|&function| kernels::is_kernel(ir, function))
        .filter_map(|kernel| Some((kernel, signature::of(cx, ir, kernel)?.inputs.clone())))
        .collect();
    let written: FxHashMap<Name, &Types> =
        kernels.iter().filter_map(|(kernel, inputs)| Some((ir.symbol_name(cx, *kernel)?, inputs))).collect();

    let mut lowered = module;
    if ir.kind(module) == gpu::MODULE {
        legalize::run_all(cx, ir, module, &types)?;
        let scalars =
            if options.scalars_in_push_constants { StorageClass::PushConstant } else { StorageClass::StorageBuffer };
        let mut rewriter = Rewriter::new(cx, ir);
        for (kernel, inputs) in &kernels {
            let prepared = arguments::prepare(&mut rewriter, *kernel, inputs.len(), scalars, &types);
            prepared.map_err(|error| error.or_at(rewriter.b.ir.loc(*kernel)))?;
        }
        legalize::vectors::run(cx, ir, module, &types)?;
        lowered = convert_module(cx, ir, module, &env, conversion)?;
    }

    // No version of Vulkan loads a library, so one is only refused when the user asks for Vulkan by name.
    let is_library = kernels.is_empty() && ir.children(lowered).iter().all(|&op| ir.kind(op) != spv::EntryPoint);
    let library_env = (is_library && options.target.is_none()).then(|| env.clone().for_library());
    let entry_points = finish::finish(cx, ir, lowered, library_env.as_ref().unwrap_or(&env))?;
    let describe = |(name, places): (Name, Vec<Place>)| {
        describe(&types, name, written.get(&name).map_or(&[], |inputs| inputs), &places)
    };
    let kernels =
        entry_points.into_iter().map(describe).collect::<Result<_>>().map_err(|error| error.or_at(ir.loc(module)))?;
    Ok(Compiled { module: lowered, kernels, target, env, index_width })
}

/// Pairs a kernel's arguments, and then what they leave open, with the places that the ABI gave them.
fn describe(types: &TypeConverter<'_>, name: Name, inputs: &[Type], places: &[Place]) -> Result<Kernel> {
    let argument = |(&ty, &place): (&Type, &Place)| {
        let element_stride_bits = match types.cx.as_memref(ty) {
            Some(memref) => Storage::choose(types, memref.element, types.class_of(ty)?, false)?.stride_bits(types)?,
            None => 0,
        };
        Ok(Argument { ty, place, element_stride_bits })
    };
    let open = inputs
        .iter()
        .enumerate()
        .flat_map(|(argument, &ty)| flatten::open_parts(types.cx, ty).into_iter().map(move |part| (argument, part)));
    let open_values = open.zip(places.iter().skip(inputs.len())).map(|((argument, part), &place)| OpenValue {
        argument,
        part,
        place,
    });
    Ok(Kernel {
        name,
        arguments: inputs.iter().zip(places).map(argument).collect::<Result<_>>()?,
        open_values: open_values.collect(),
    })
}
