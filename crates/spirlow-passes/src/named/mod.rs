//! The passes by the names that `mlir-opt` gives them, and pipelines of them.

mod attach_target;
mod pipeline;
mod settings;

use spirlow_dialects::target::{Api, TargetEnv};
use spirlow_dialects::{builtin, spv};
use spirlow_ir::{Context, Ir, Op, Result};
use spirlow_memory_space::BuiltinMap;

pub use pipeline::Pipeline;
use settings::Settings;

use crate::convert::{Dialects, convert_dialects, convert_gpu_modules};
use crate::environment::{env_or_default, written_env};
use crate::{cleanup, finish, legalize, map_spaces};

pub struct Pass {
    pub name: &'static str,
    pub summary: &'static str,
    pub options: &'static [&'static str],
    action: Action,
}

enum Action {
    Convert(Dialects),
    /// Runs on each `spirv.module`, with the environment around it.
    OnSpirvModules(fn(&Context, &mut Ir, Op, &TargetEnv) -> Result<()>),
    Plain(fn(&Context, &mut Ir, Op) -> Result<()>),
    WithSettings(fn(&Context, &mut Ir, Op, &Settings) -> Result<()>),
}

const EMULATION: &[&str] = &["emulate-lt-32-bit-scalar-types", "emulate-unsupported-float-types"];
const INDEX_WIDTH: &[&str] = &["use-64bit-index"];

const fn pass(name: &'static str, summary: &'static str, action: Action) -> Pass {
    Pass { name, summary, options: &[], action }
}

const fn conversion(name: &'static str, dialects: Dialects, options: &'static [&'static str]) -> Pass {
    Pass { options, ..pass(name, "Convert that dialect's ops where possible", Action::Convert(dialects)) }
}

pub static PASSES: &[Pass] = &[
    Pass {
        options: &["max-iterations", "region-simplify", "test-convergence", "top-down"],
        ..pass("canonicalize", "Fold constants and remove dead code", Action::Plain(cleanup::canonicalize))
    },
    conversion("convert-arith-to-spirv", Dialects::ARITH, EMULATION),
    conversion("convert-cf-to-spirv", Dialects::CF, EMULATION),
    conversion("convert-complex-to-spirv", Dialects::COMPLEX, &[]),
    conversion("convert-func-to-spirv", Dialects::FUNC, EMULATION),
    Pass {
        options: INDEX_WIDTH,
        ..pass(
            "convert-gpu-to-spirv",
            "Make a spirv.module of each gpu.module",
            Action::WithSettings(|cx, ir, op, settings| convert_gpu_modules(cx, ir, op, settings.conversion)),
        )
    },
    conversion("convert-index-to-spirv", Dialects::INDEX, INDEX_WIDTH),
    conversion("convert-math-to-spirv", Dialects::MATH, &[]),
    conversion("convert-memref-to-spirv", Dialects::MEMREF, &["bool-num-bits", "use-64bit-index"]),
    Pass {
        summary: "Convert scf, with the arith, func, index and memref ops around it",
        ..conversion(
            "convert-scf-to-spirv",
            Dialects::SCF.union(Dialects::ARITH).union(Dialects::FUNC).union(Dialects::INDEX).union(Dialects::MEMREF),
            &[],
        )
    },
    conversion("convert-tensor-to-spirv", Dialects::TENSOR.union(Dialects::ARITH).union(Dialects::FUNC), EMULATION),
    Pass { summary: "Convert the ops of all these dialects", ..conversion("convert-to-spirv", Dialects::all(), &[]) },
    conversion("convert-ub-to-spirv", Dialects::UB, &[]),
    conversion("convert-vector-to-spirv", Dialects::VECTOR, &[]),
    pass("cse", "Merge equal ops and remove dead code", Action::Plain(cleanup::merge_equal_ops)),
    pass(
        "decorate-spirv-composite-type-layout",
        "Give types the offsets and strides that their storage classes need",
        Action::OnSpirvModules(|cx, ir, module, _| finish::decorate_layouts(cx, ir, module)),
    ),
    pass(
        "lower-affine",
        "Turn affine ops into arith, memref and scf",
        Action::Plain(legalize::affine::lower_affine_ops),
    ),
    Pass {
        options: &["client-api"],
        ..pass(
            "map-memref-spirv-storage-class",
            "Turn memory spaces into storage classes",
            Action::WithSettings(map_storage_classes),
        )
    },
    pass("reconcile-unrealized-casts", "Remove casts that undo each other", Action::Plain(cleanup::reconcile_casts)),
    Pass {
        options: attach_target::OPTIONS,
        ..pass(
            "spirv-attach-target",
            "Add a target environment to each gpu.module",
            Action::WithSettings(|cx, ir, op, settings| {
                settings.target.attach(cx, ir, op);
                Ok(())
            }),
        )
    },
    pass(
        "spirv-lower-abi-attrs",
        "Turn kernel arguments into variables, and declare entry points",
        Action::OnSpirvModules(finish::lower_abi),
    ),
    pass(
        "spirv-update-vce",
        "Deduce the version, capabilities and extensions",
        Action::OnSpirvModules(finish::update_requirements),
    ),
];

impl Pass {
    pub fn named(name: &str) -> Option<&'static Self> {
        PASSES.iter().find(|pass| pass.name == name)
    }

    fn run(&self, cx: &Context, ir: &mut Ir, op: Op, settings: &Settings) -> Result<()> {
        match self.action {
            Action::Convert(dialects) => convert_dialects(cx, ir, op, dialects, settings.conversion),
            Action::Plain(run) => run(cx, ir, op),
            Action::WithSettings(run) => run(cx, ir, op, settings),
            Action::OnSpirvModules(run) => {
                let modules: Vec<Op> = ir.walk(op).filter(|&op| ir.kind(op) == spv::Module).collect();
                modules.into_iter().try_for_each(|module| run(cx, ir, module, &env_or_default(cx, ir, module)))
            }
        }
    }
}

/// A target environment on the op, or around it, outranks the option, but for the extended map on Vulkan.
fn map_storage_classes(cx: &Context, ir: &mut Ir, op: Op, settings: &Settings) -> Result<()> {
    let map = match written_env(cx, ir, op, None).map(|(_, env)| env.api()) {
        Some(Api::Vulkan) if settings.map == BuiltinMap::Extended => settings.map,
        api => api.map_or(settings.map, BuiltinMap::of),
    };
    map_spaces(cx, ir, op, &map)
}

/// Whether a pipeline that is written for ops named `anchor` runs on `op`.
fn is_anchor(cx: &Context, ir: &Ir, op: Op, anchor: &str) -> bool {
    match anchor {
        "any" => spirlow_dialects::traits(ir.kind(op)).contains(spirlow_dialects::row::Traits::ISOLATED),
        "module" => ir.kind(op) == builtin::MODULE,
        _ => spirlow_dialects::op_name(cx, ir.kind(op)) == anchor,
    }
}
