//! The rules of SPIR-V and of the target's API that depend on more than one instruction's types.
//!
//! - `types`: widths, storage classes, and what an aggregate may hold.
//! - `variables`: where each storage class may be declared, with what type and initializer; built-ins.
//! - `entry_points`: signatures, execution modes, what one entry point may reach, and linkage.
//! - `decorations`: what each may be put on.
//! - `memory`: read-only memory, memory operands, and what logical pointers may do.
//! - `synchronization`: scopes and memory semantics.
//! - `control_flow`: that a shader's branches are structured.
//!
//! The universal limits of the specification are checked where their subject is.

mod control_flow;
mod decorations;
mod entry_points;
mod memory;
mod synchronization;
mod types;
mod variables;

use std::fmt::Display;

use spirlow_dialects::row::Encoding;
use spirlow_dialects::spv::{self, raw};
use spirlow_dialects::target::{Api, TargetEnv};
use spirlow_dialects::{family, op_name, row};
use spirlow_ir::{Context, Diagnostic, Ir, Loc, Name, Op, Result, TypeKind, bail};
use spirv::{AddressingModel, MemoryModel, Op as Code};

pub(super) use self::variables::built_in;
use super::Facts;
use super::inventory::{Step, enum_attr};
use super::layout::Layouts;
use super::synchronization::{is_atomic, is_barrier};

/// The module's addressing and memory models are its target's.
pub(super) fn models(cx: &Context, ir: &Ir, module: Op, env: &TargetEnv) -> Result<()> {
    let (loc, api) = (ir.loc(module), env.api());
    let addressing = enum_attr(cx, ir, module, Name::ADDRESSING_MODEL).and_then(AddressingModel::from_u32);
    let memory = enum_attr(cx, ir, module, Name::MEMORY_MODEL).and_then(MemoryModel::from_u32);
    let (Some(addressing), Some(memory)) = (addressing, memory) else { bail!(loc, "the module's models are unknown") };
    if (memory == MemoryModel::OpenCL) != (api == Api::OpenCl) {
        bail!(loc, "{api} does not have the memory model {memory:?}");
    }
    if matches!(addressing, AddressingModel::Physical32 | AddressingModel::Physical64) != (api == Api::OpenCl) {
        let choices =
            if api == Api::OpenCl { "Physical32 or Physical64" } else { "Logical or PhysicalStorageBuffer64" };
        let cause = format!("{api} does not have the addressing model {addressing:?}");
        return Err(Diagnostic::error(loc, cause).with_help(format!("use {choices}")));
    }
    Ok(())
}

/// `interfaces` has the variables of each entry point.
pub(super) fn module(facts: Facts<'_>, interfaces: &[Vec<usize>], layouts: &mut Layouts<'_>) -> Result<()> {
    let Facts { cx, ir, inventory, survey, .. } = facts;
    survey.kinds.iter().try_for_each(|&step| kind(facts, step))?;
    if let Some(&(name, op)) = survey.decoded.iter().find(|entry| !is_ours(cx.text(entry.0))) {
        return Err(unchecked(ir.loc(op), format_args!("the attribute '{}'", cx.text(name))));
    }
    survey.types.iter().try_for_each(|&(ty, op)| types::check(facts, ty).map_err(|error| error.or_at(ir.loc(op))))?;
    survey.enums.iter().try_for_each(|&(kind, word, op)| control_flow::controls(kind, word, ir.loc(op)))?;
    variables::globals(facts)?;
    entry_points::check(facts, interfaces, layouts)?;
    decorations::check(facts)?;
    memory::pointers(facts)?;
    for function in &inventory.functions {
        let mut locals = 0;
        for &step in inventory.steps_of(function) {
            locals += usize::from(step.code == Code::Variable);
            op(facts, step)?;
        }
        limit(ir.loc(function.op), "variables in one function", locals, 524_287)?;
        if facts.is_vulkan() {
            control_flow::function(ir, function.op)?;
        }
    }
    Ok(())
}

fn is_ours(attr: &str) -> bool {
    [raw::INITIALIZER, raw::EXPLICIT_BLOCKS].contains(&attr)
}

#[inline]
fn op(facts: Facts<'_>, step: Step) -> Result<()> {
    let (ir, op) = (facts.ir, step.op);
    match step.code {
        Code::Load
        | Code::Store
        | Code::CopyMemory
        | Code::CooperativeMatrixLoadKHR
        | Code::CooperativeMatrixStoreKHR => memory::access(facts, step),
        Code::AccessChain | Code::InBoundsAccessChain | Code::PtrAccessChain | Code::InBoundsPtrAccessChain => {
            memory::chain(facts, step)
        }
        Code::ConvertUToPtr | Code::ConvertPtrToU => memory::address_cast(facts, op),
        Code::Select if matches!(facts.cx.ty(ir.result_type(op)), TypeKind::CooperativeMatrix(_)) => {
            bail!(ir.loc(op), "a cooperative matrix cannot be selected; choose it with a branch");
        }
        Code::Variable => variables::local(facts, op),
        Code::Switch => limit(ir.loc(op), "cases in one switch", ir.successors(op).len() - 1, 16_383),
        Code::BitCount | Code::BitReverse | Code::BitFieldInsert | Code::BitFieldSExtract | Code::BitFieldUExtract => {
            types::bit_operation(facts, step)
        }
        Code::Nop if matches!(ir.kind(op), spv::Selection | spv::Loop) => {
            control_flow::construct(ir, op, facts.env.api())
        }
        Code::Nop | Code::Constant | Code::IAdd | Code::IMul => Ok(()),
        code if is_atomic(code) || is_barrier(code) => synchronization::ordering(facts, step),
        _ => synchronization::execution_scope(facts, step),
    }
}

/// Whether ops of this kind can be in a compute kernel at all.
fn kind(facts: Facts<'_>, step @ Step { op, code }: Step) -> Result<()> {
    let Facts { cx, ir, .. } = facts;
    let (loc, name) = (ir.loc(op), step.name(cx, ir));
    let is_checked = match ir.kind(op) {
        raw::Inst => is_checked_raw(cx, ir, step),
        raw::Global => facts.is_vulkan() && super::complete::is_pointer_stride(cx, ir, op),
        raw::Ref | raw::Terminator => false,
        kind if family(kind).is_some_and(|family| family.is_spirv()) => !name.starts_with("spirv.ARM."),
        kind => bail!(loc, "'{}' cannot be in a 'spirv.module', as it is not an op of SPIR-V", op_name(cx, kind)),
    };
    if !is_checked {
        return Err(unchecked(loc, format_args!("'{name}'")));
    }
    match row(ir.kind(op)).map(|row| row.encoding) {
        Some(Encoding::Gl(_)) if !facts.is_vulkan() => {
            bail!(loc, "'{name}' is of the set GLSL.std.450, which OpenCL does not have")
        }
        Some(Encoding::Cl(_)) if facts.is_vulkan() => {
            bail!(loc, "'{name}' is of the set OpenCL.std, which Vulkan does not have")
        }
        _ => {}
    }
    let stage = match code {
        Code::Kill | Code::ImageSampleImplicitLod | Code::ImageSampleProjDrefImplicitLod => "Fragment",
        Code::EmitVertex | Code::EndPrimitive => "Geometry",
        Code::EmitMeshTasksEXT => "TaskEXT",
        Code::SetMeshOutputsEXT => "MeshEXT",
        _ => return Ok(()),
    };
    bail!(loc, "'{name}' belongs to the {stage} execution model, and cannot be in a compute kernel")
}

/// The raw instructions that conversion makes.
fn is_checked_raw(cx: &Context, ir: &Ir, Step { op, code }: Step) -> bool {
    match (code, ir.operands(op), ir.results(op).next()) {
        (Code::ExtInst, ..) => {
            let set = raw::arguments(cx, ir, op).first().and_then(|&set| cx.name_value(set));
            set.is_some_and(|set| cx.text(set) == "NonSemantic.DebugPrintf")
        }
        (Code::SubgroupShuffleINTEL, &[value, lane], Some(result)) => {
            ir.type_of(value) == ir.type_of(result) && cx.int_width(ir.type_of(lane)) == Some(32)
        }
        _ => false,
    }
}

/// Refuses what a binary can hold, but whose rules are not known here.
pub(super) fn unchecked(loc: Loc, what: impl Display) -> Diagnostic {
    Diagnostic::error(loc, format!("{what} cannot be checked for a target, so it is not compiled"))
        .with_help("'spirlow translate --serialize-spirv' encodes a module as it is")
}

/// One of the universal limits of SPIR-V.
fn limit(loc: Loc, what: &str, count: usize, most: usize) -> Result<()> {
    if count > most {
        bail!(loc, "{count} {what} exceed SPIR-V's limit of {most}");
    }
    Ok(())
}
