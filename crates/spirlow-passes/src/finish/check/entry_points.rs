//! Functions as a host or a linker sees them: entry points, their execution modes and interfaces, and linkage.

use rustc_hash::{FxHashMap, FxHashSet};
use spirlow_dialects::grammar::Kind;
use spirlow_dialects::spell_type;
use spirlow_dialects::spv::attrs::Linkage;
use spirlow_ir::{Diagnostic, Loc, Name, Op, Result, StorageClass, bail};
use spirv::{ExecutionMode, ExecutionModel, LinkageType};

use super::{built_in, limit};
use crate::finish::Facts;
use crate::finish::inventory::{EntryPoint, Function, enum_attr};
use crate::finish::layout::Layouts;
use crate::finish::survey::Holds;

pub(super) fn check(facts: Facts<'_>, interfaces: &[Vec<usize>], layouts: &mut Layouts<'_>) -> Result<()> {
    let Facts { cx, ir, inventory, .. } = facts;
    let mut is_entry = vec![false; inventory.functions.len()];
    for (entry, variables) in inventory.entry_points.iter().zip(interfaces) {
        is_entry[entry.function] = true;
        signature(facts, entry)?;
        interface(facts, entry, variables, layouts)?;
    }
    let mut exported = FxHashSet::default();
    for (function, &is_entry_point) in inventory.functions.iter().zip(&is_entry) {
        linkage(facts, function, is_entry_point)?;
        if let Some(&(callee, call)) = function.calls.iter().find(|call| is_entry[call.0]) {
            let cause =
                format!("@{} is an entry point, so it cannot be called", cx.text(inventory.functions[callee].name));
            return Err(
                Diagnostic::error(ir.loc(call), cause).with_help("move its body into a function that both call")
            );
        }
    }
    for op in
        inventory.functions.iter().map(|function| function.op).chain(inventory.globals.iter().map(|global| global.op))
    {
        match linkage_of(facts, op) {
            Some(Linkage { name, kind: LinkageType::Export }) if !exported.insert(name) => {
                bail!(ir.loc(op), "the name \"{}\" is exported twice", cx.text(name));
            }
            _ => {}
        }
    }
    modes(facts, &is_entry)
}

fn linkage_of(Facts { cx, ir, .. }: Facts<'_>, op: Op) -> Option<Linkage> {
    Linkage::read(cx, ir.attr(op, Name::LINKAGE_ATTRIBUTES)?)
}

fn linkage(facts: Facts<'_>, function: &Function, is_entry_point: bool) -> Result<()> {
    let Facts { cx, ir, .. } = facts;
    let (loc, name, linkage) = (ir.loc(function.op), cx.text(function.name), linkage_of(facts, function.op));
    limit(loc, "parameters of one function", function.signature(cx, ir).0.len(), 255)?;
    match (ir.body(function.op), linkage.map(|linkage| linkage.kind)) {
        (_, Some(_)) if is_entry_point => bail!(loc, "the entry point @{name} cannot have linkage attributes"),
        (Some(_), Some(LinkageType::Import)) => bail!(loc, "@{name} has a body, so its linkage cannot be Import"),
        _ => Ok(()),
    }
}

fn signature(facts: Facts<'_>, entry: &EntryPoint) -> Result<()> {
    let Facts { cx, ir, env, inventory, survey, .. } = facts;
    let function = &inventory.functions[entry.function];
    let (loc, name, api) = (ir.loc(function.op), cx.text(function.name), env.api());
    let compute = if facts.is_vulkan() { ExecutionModel::GLCompute } else { ExecutionModel::Kernel };
    if entry.model != compute {
        let cause =
            format!("the execution model of an entry point for {api} must be {compute:?}, not {:?}", entry.model);
        return Err(
            Diagnostic::error(ir.loc(entry.op), cause).with_help("'spirlow translate' encodes any execution model")
        );
    }
    let (inputs, results) = function.signature(cx, ir);
    if !results.is_empty() {
        bail!(loc, "the entry point @{name} cannot return a value");
    }
    if facts.is_vulkan() && !inputs.is_empty() {
        let error =
            Diagnostic::error(loc, format!("the entry point @{name} has arguments, which Vulkan does not allow"));
        return Err(error.with_help("give the function a 'spirv.entry_point_abi', which turns them into variables"));
    }
    for (index, &ty) in inputs.iter().enumerate() {
        let spelled = spell_type(cx, ty);
        match cx.as_pointer(ty).map(|pointer| pointer.1) {
            Some(
                class @ (StorageClass::Function | StorageClass::Generic | StorageClass::Input | StorageClass::Image),
            ) => {
                let cause = format!(
                    "argument {index} of the kernel @{name} points into the storage class {class:?}, which a host cannot pass"
                );
                return Err(Diagnostic::error(loc, cause).with_help("use CrossWorkgroup, Workgroup or UniformConstant"));
            }
            None if survey.holds(ty).contains(Holds::BOOL) => {
                bail!(
                    loc,
                    "argument {index} of the kernel @{name} is '{spelled}', but a host cannot pass a boolean (i1)"
                );
            }
            _ => {}
        }
    }
    Ok(())
}

fn interface(facts: Facts<'_>, entry: &EntryPoint, variables: &[usize], layouts: &mut Layouts<'_>) -> Result<()> {
    let Facts { cx, ir, env, inventory, .. } = facts;
    let kernel = cx.text(inventory.functions[entry.function].name);
    let (mut push_constants, mut built_ins, mut shared_bytes) = (None, Vec::new(), 0u64);
    for global in variables.iter().map(|&index| &inventory.globals[index]) {
        let (loc, name) = (ir.loc(global.op), cx.text(global.name));
        match global.class {
            StorageClass::PushConstant => {
                if let Some(first) = push_constants.replace(name) {
                    let cause =
                        format!("@{kernel} uses @{first} and @{name}, but an entry point has one push constant block");
                    return Err(Diagnostic::error(loc, cause).with_help("make them members of one struct"));
                }
            }
            StorageClass::Input if facts.is_vulkan() => {
                let Some(built_in) = ir.attr(global.op, Name::BUILT_IN).and_then(|attr| built_in(cx, attr)) else {
                    continue;
                };
                if built_ins.contains(&built_in) {
                    bail!(loc, "@{kernel} uses two variables for the built-in {built_in:?}");
                }
                built_ins.push(built_in);
            }
            StorageClass::Workgroup => {
                let extent = layouts.ruler.measure(global.pointee, layouts.rules(global.class));
                shared_bytes = shared_bytes.saturating_add(extent.map_err(|error| error.or_at(loc))?.size);
                let most = env.limits().max_shared_memory.unwrap_or(u32::MAX);
                if shared_bytes > most.into() {
                    bail!(
                        loc,
                        "with @{name}, @{kernel} needs {shared_bytes} bytes of workgroup memory, which exceeds the limit of {most}"
                    );
                }
            }
            _ => {}
        }
    }
    Ok(())
}

fn modes(facts: Facts<'_>, is_entry: &[bool]) -> Result<()> {
    use ExecutionMode::*;
    let Facts { cx, ir, env, inventory, .. } = facts;
    let mut seen = FxHashMap::default();
    for &op in &inventory.modes {
        let loc = ir.loc(op);
        let Some(function) = inventory.function_at(cx, ir, op, Name::FN).filter(|&function| is_entry[function]) else {
            bail!(loc, "an execution mode must name a function that is an entry point");
        };
        let number = enum_attr(cx, ir, op, Name::EXECUTION_MODE).unwrap_or(u32::MAX);
        let (Some(mode), Some(known)) = (ExecutionMode::from_u32(number), Kind::ExecutionMode.enumerant(number)) else {
            bail!(loc, "{number} is not a known execution mode");
        };
        let values = ir.attr(op, Name::VALUES).and_then(|values| cx.int_list(values)).unwrap_or_default();
        let width = values.first().copied().unwrap_or(0);
        // Modes that exclude each other share a key. Those for a width of floats may come once for each width.
        let key = match mode {
            DenormPreserve | DenormFlushToZero => (DenormPreserve, width),
            RoundingModeRTE | RoundingModeRTZ => (RoundingModeRTE, width),
            SignedZeroInfNanPreserve => (mode, width),
            LocalSize => (mode, workgroup_size(facts, &values, loc).map(|()| 0)?),
            SubgroupUniformControlFlowKHR | MaximallyReconvergesKHR => (mode, 0),
            // All other modes of OpenCL are for kernels, and their capabilities keep them from Vulkan.
            _ if !facts.is_vulkan() && !known.availability().capabilities().is_empty() => (mode, 0),
            _ => bail!(loc, "a compute kernel for {} cannot have the execution mode {mode:?}", env.api()),
        };
        if let Some(first) = seen.insert((function, key), op) {
            let error = Diagnostic::error(loc, format!("the execution mode {mode:?} repeats or contradicts another"));
            return Err(error.with_note(ir.loc(first), "the other is here"));
        }
    }
    let mut entries = inventory.entry_points.iter();
    if let Some(entry) =
        entries.find(|entry| facts.is_vulkan() && !seen.contains_key(&(entry.function, (LocalSize, 0))))
    {
        let cause =
            format!("the entry point @{} has no workgroup size", cx.text(inventory.functions[entry.function].name));
        let fix = "give it a 'LocalSize' execution mode, or a 'workgroup_size' in its 'spirv.entry_point_abi'";
        return Err(Diagnostic::error(ir.loc(entry.op), cause).with_help(fix));
    }
    Ok(())
}

fn workgroup_size(facts: Facts<'_>, size: &[i64], loc: Loc) -> Result<()> {
    let limits = facts.env.limits();
    if size.iter().any(|&length| length < 1) {
        bail!(loc, "the workgroup size (LocalSize) {size:?} must be at least 1 in each dimension");
    }
    if let Some(most) =
        limits.max_workgroup_size.filter(|most| size.iter().zip(most).any(|(&length, &most)| length > most.into()))
    {
        bail!(loc, "the workgroup size {size:?} exceeds the limit of {most:?}");
    }
    let most = limits.max_workgroup_invocations.unwrap_or(u32::MAX);
    if size.iter().fold(1i64, |product, &length| product.saturating_mul(length)) > most.into() {
        bail!(loc, "the workgroup size {size:?} exceeds the limit of {most} invocations");
    }
    Ok(())
}
