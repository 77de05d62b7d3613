//! Turns each function with a `spirv.entry_point_abi` into an entry point with its execution modes.

mod arguments;

use rustc_hash::{FxHashMap, FxHashSet};
use spirlow_dialects::grammar::Kind;
use spirlow_dialects::spv;
use spirlow_dialects::spv::attrs::{self, EntryPointAbi};
use spirlow_dialects::target::{Api, TargetEnv};
use spirlow_ir::{Builder, Context, Ir, Name, NewOp, Op, Result, Shape, Type, bail};
use spirv::{ExecutionMode, ExecutionModel};

use self::arguments::Variables;
use super::inventory::{Inventory, enum_attr};
use super::layout::Layouts;
use super::survey::Survey;
use crate::interface::Place;

/// Where an argument travels, and the variable that it became if it has one of its own.
pub(super) struct Argument {
    pub place: Place,
    pub variable: Option<Name>,
}

/// Gives the arguments of each function that it lowered.
pub(super) fn lower(
    cx: &Context,
    ir: &mut Ir,
    module: Op,
    env: &TargetEnv,
    layouts: &mut Layouts<'_>,
) -> Result<FxHashMap<Name, Vec<Argument>>> {
    let abi_of = |ir: &Ir, op| EntryPointAbi::read(cx, ir.attr(op, Name::SPIRV_ENTRY_POINT_ABI)?);
    let mut lowered = FxHashMap::default();
    let Some(body) = ir.body(module).filter(|&body| ir.ops(body).iter().any(|&op| abi_of(ir, op).is_some())) else {
        return Ok(lowered);
    };
    let mut variables = Variables::new(ir.ops(body).iter().filter_map(|&op| ir.symbol_name(cx, op)).collect());
    let written = Written::of(cx, ir, module);
    let declarations = ir.new_block(&[]);
    for op in ir.take_ops(body) {
        if let (spv::Func, Some(abi), Some(name)) = (ir.kind(op), abi_of(ir, op), ir.symbol_name(cx, op)) {
            let loc = ir.loc(op);
            if ir.body(op).is_none() {
                bail!(loc, "the entry point @{} has no body", cx.text(name));
            }
            let mut b = Builder::new(cx, ir, body, loc);
            let arguments = match env.api() {
                Api::Vulkan => variables.lower(&mut b, op, name, layouts),
                Api::OpenCl => arguments::parameters(cx, b.ir, op, layouts),
            };
            lowered.insert(name, arguments.map_err(|error| error.or_at(loc))?);
            let left = b.within(declarations, |b| written.declare(b, name, abi, env))?;
            if left == EntryPointAbi::default() {
                ir.remove_attr(op, Name::SPIRV_ENTRY_POINT_ABI);
            } else {
                ir.set_attr(op, Name::SPIRV_ENTRY_POINT_ABI, left.attr(cx));
            }
        }
        ir.push_op(body, op);
    }
    ir.take_ops(declarations).into_iter().for_each(|op| ir.push_op(body, op));
    Ok(lowered)
}

/// The entry points and the execution modes that a module has already.
#[derive(Default)]
struct Written {
    entry_points: FxHashSet<Name>,
    modes: FxHashMap<(Name, u32), Op>,
}

impl Written {
    fn of(cx: &Context, ir: &Ir, module: Op) -> Self {
        let mut written = Self::default();
        for &op in ir.children(module) {
            let Some(function) = ir.attr(op, Name::FN).and_then(|function| cx.name_value(function)) else { continue };
            match enum_attr(cx, ir, op, Name::EXECUTION_MODE) {
                Some(mode) => _ = written.modes.insert((function, mode), op),
                None => _ = written.entry_points.insert(function),
            }
        }
        written
    }

    /// Declares what `abi` asks for. Returns the hints for which the target has no execution mode.
    fn declare(
        &self,
        b: &mut Builder<'_>,
        kernel: Name,
        mut abi: EntryPointAbi,
        env: &TargetEnv,
    ) -> Result<EntryPointAbi> {
        let cx = b.cx;
        if !self.entry_points.contains(&kernel) {
            let model = if env.api() == Api::Vulkan { ExecutionModel::GLCompute } else { ExecutionModel::Kernel };
            let attrs = [
                (Name::EXECUTION_MODEL, cx.enum_attr(attrs::EXECUTION_MODEL, model as u32)),
                (Name::FN, cx.symbol_attr(kernel)),
                (Name::INTERFACE, cx.array_attr([])),
            ];
            b.op(NewOp { attrs: &attrs, ..NewOp::of(spv::EntryPoint) });
        }
        if let Some(mut size) = abi.workgroup_size.take().filter(|size| !size.is_empty()) {
            size.resize(size.len().max(3), 1);
            self.mode(b, kernel, ExecutionMode::LocalSize, &size)?;
        }
        let hints = [
            (&mut abi.subgroup_size, ExecutionMode::SubgroupSize),
            (&mut abi.target_width, ExecutionMode::SignedZeroInfNanPreserve),
        ];
        for (hint, mode) in hints {
            let known = Kind::ExecutionMode.enumerant(mode as u32);
            if let Some(value) = hint.take_if(|_| known.is_some_and(|mode| env.provides(mode.availability()))) {
                self.mode(b, kernel, mode, &[value.into()])?;
            }
        }
        Ok(abi)
    }

    fn mode(&self, b: &mut Builder<'_>, kernel: Name, mode: ExecutionMode, values: &[i64]) -> Result<()> {
        let cx = b.cx;
        if let Some(&written) = self.modes.get(&(kernel, mode as u32)) {
            if b.ir.attr(written, Name::VALUES).and_then(|values| cx.int_list(values)) != Some(Shape::from(values)) {
                bail!(
                    b.ir.loc(written),
                    "this {mode:?} conflicts with the {values:?} of the kernel's 'spirv.entry_point_abi'"
                );
            }
            return Ok(());
        }
        execution_mode(b, kernel, mode, values);
        Ok(())
    }
}

fn execution_mode(b: &mut Builder<'_>, kernel: Name, mode: ExecutionMode, values: &[i64]) -> Op {
    let cx = b.cx;
    let attrs = [
        (Name::FN, cx.symbol_attr(kernel)),
        (Name::EXECUTION_MODE, cx.enum_attr(attrs::EXECUTION_MODE, mode as u32)),
        (Name::VALUES, cx.int_array_attr(Type::I32, values)),
    ];
    b.op(NewOp { attrs: &attrs, ..NewOp::of(spv::ExecutionMode) })
}

/// A Vulkan driver may ignore signed zeros, infinities and NaNs unless a kernel asks otherwise. The lowered kernels
/// ask for each width of floats in the module. Returns whether a mode was added.
pub(super) fn preserve_special_floats(
    cx: &Context,
    ir: &mut Ir,
    inventory: &mut Inventory,
    survey: &Survey,
    lowered: &FxHashMap<Name, Vec<Argument>>,
) -> bool {
    let mode = ExecutionMode::SignedZeroInfNanPreserve;
    let (written, count) = (Written::of(cx, ir, inventory.module), inventory.modes.len());
    let Some(body) = ir.body(inventory.module) else { return false };
    let floats = survey.types.iter().filter(|entry| matches!(entry.0, Type::F16 | Type::F32 | Type::F64));
    let widths: Vec<u32> = floats.filter_map(|entry| cx.bit_width(entry.0)).collect();
    for function in inventory.functions.iter().filter(|function| lowered.contains_key(&function.name)) {
        let mut b = Builder::new(cx, ir, body, ir.loc(function.op));
        for &width in widths.iter().filter(|_| !written.modes.contains_key(&(function.name, mode as u32))) {
            inventory.modes.push(execution_mode(&mut b, function.name, mode, &[width.into()]));
        }
    }
    inventory.modes.len() > count
}
