//! The scopes and memory semantics of atomics, barriers and group ops.

use spirlow_dialects::spell_type;
use spirlow_dialects::target::Api;
use spirlow_ir::{Diagnostic, Loc, Name, Op, Result, StorageClass, Type, bail};
use spirv::{GroupOperation, MemorySemantics as Semantics, Op as Code, Scope};

use crate::finish::Facts;
use crate::finish::inventory::{Step, enum_attr};
use crate::finish::synchronization::{
    ACQUIRES, ORDERS, RELEASES, VULKAN_MEMORY, is_atomic, is_non_uniform, scope, semantics,
};

#[inline]
pub(super) fn execution_scope(facts: Facts<'_>, step: Step) -> Result<()> {
    let Facts { cx, ir, env, .. } = facts;
    let Some(scope) = scope(cx, ir, step.op, Name::EXECUTION_SCOPE) else { return Ok(()) };
    let (loc, name) = (ir.loc(step.op), step.name(cx, ir));
    if !matches!(scope, Scope::Workgroup | Scope::Subgroup) {
        bail!(loc, "the execution scope of '{name}' must be Workgroup or Subgroup, not {scope:?}");
    }
    if is_non_uniform(step.code) && scope != Scope::Subgroup {
        bail!(loc, "for {}, the scope of '{name}' must be Subgroup, not {scope:?}", env.api());
    }
    if ir.operands(step.op).iter().any(|&value| cx.lane_type(ir.type_of(value)) == Type::BF16) {
        bail!(loc, "'{name}' cannot take bf16; pass its bits as an i16");
    }
    let operation = enum_attr(cx, ir, step.op, Name::GROUP_OPERATION).and_then(GroupOperation::from_u32);
    match operation {
        None | Some(GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan) => Ok(()),
        Some(GroupOperation::ClusteredReduce) if ir.operands(step.op).len() == 2 => Ok(()),
        Some(operation) => bail!(loc, "'{name}' lacks the operand that the group operation {operation:?} needs"),
    }
}

/// Checks an atomic or a barrier.
pub(super) fn ordering(facts: Facts<'_>, step @ Step { op, code }: Step) -> Result<()> {
    let Facts { cx, ir, .. } = facts;
    execution_scope(facts, step)?;
    if is_atomic(code) {
        atomic(facts, op, code)?;
    }
    let (loc, scope) = (ir.loc(op), scope(cx, ir, op, Name::MEMORY_SCOPE));
    if let Some(scope) =
        scope.filter(|&scope| scope == Scope::ShaderCallKHR || scope == Scope::CrossDevice && facts.is_vulkan())
    {
        bail!(loc, "a compute kernel for {} does not have the memory scope {scope:?}", facts.env.api());
    }
    let all = semantics(cx, ir, op);
    for &(_, semantics) in &all {
        order(semantics, code, loc)?;
        if facts.is_vulkan() {
            vulkan_order(semantics, code, scope, loc)?;
        }
    }
    if let [(_, equal), (_, unequal)] = all[..] {
        let is_stronger = unequal.intersects(ACQUIRES) && !equal.intersects(ACQUIRES)
            || unequal.contains(Semantics::SEQUENTIALLY_CONSISTENT)
                && !equal.contains(Semantics::SEQUENTIALLY_CONSISTENT)
            || !equal.contains(unequal & (VULKAN_MEMORY | Semantics::MAKE_VISIBLE));
        if unequal.intersects(Semantics::RELEASE | Semantics::ACQUIRE_RELEASE) || is_stronger {
            bail!(
                loc,
                "the memory semantics of a failed comparison cannot release, nor be stronger than those of a successful one"
            );
        }
        if (equal ^ unequal).contains(Semantics::VOLATILE) {
            bail!(loc, "both memory semantics of a comparison must be Volatile, or neither");
        }
    }
    Ok(())
}

fn atomic(facts: Facts<'_>, op: Op, code: Code) -> Result<()> {
    use StorageClass::{
        CrossWorkgroup, Function, Generic, Image, PhysicalStorageBuffer, StorageBuffer, Uniform, Workgroup,
    };
    let Facts { cx, ir, env, .. } = facts;
    let Some((ty, class)) = cx.as_pointer(ir.operand_type(op, 0)) else { return Ok(()) };
    let (loc, api) = (ir.loc(op), env.api());
    let is_allowed = match api {
        Api::Vulkan => matches!(class, Uniform | Workgroup | Image | StorageBuffer | PhysicalStorageBuffer),
        Api::OpenCl => matches!(class, Function | Workgroup | CrossWorkgroup | Generic),
    };
    if !is_allowed {
        bail!(loc, "{api} has no atomics on the storage class {class:?}");
    }
    let is_arithmetic = matches!(code, Code::AtomicFAddEXT | Code::AtomicFMinEXT | Code::AtomicFMaxEXT);
    if !(matches!(cx.bit_width(ty), Some(32 | 64)) || ty == Type::F16 && is_arithmetic) {
        bail!(loc, "{api} has no such atomic on '{}'; atomics are 32 or 64 bits wide", spell_type(cx, ty));
    }
    Ok(())
}

fn order(semantics: Semantics, code: Code, loc: Loc) -> Result<()> {
    let order = semantics & ORDERS;
    let fault = match code {
        _ if order.bits().count_ones() > 1 => {
            "have more than one of Acquire, Release, AcquireRelease and SequentiallyConsistent"
        }
        Code::AtomicLoad if order.intersects(Semantics::RELEASE | Semantics::ACQUIRE_RELEASE) => "release in a load",
        Code::AtomicStore if order.intersects(Semantics::ACQUIRE | Semantics::ACQUIRE_RELEASE) => "acquire in a store",
        Code::ControlBarrierArriveINTEL if order.intersects(ACQUIRES) => "acquire on arriving at a barrier",
        Code::ControlBarrierWaitINTEL if order.intersects(RELEASES) => "release on waiting at a barrier",
        _ if semantics.contains(Semantics::MAKE_AVAILABLE) && !order.intersects(RELEASES) => {
            "have MakeAvailable unless they release"
        }
        _ if semantics.contains(Semantics::MAKE_VISIBLE) && !order.intersects(ACQUIRES) => {
            "have MakeVisible unless they acquire"
        }
        _ if semantics.contains(Semantics::VOLATILE) && !is_atomic(code) => "be Volatile in a barrier",
        _ => return Ok(()),
    };
    bail!(loc, "memory semantics cannot {fault}")
}

fn vulkan_order(semantics: Semantics, code: Code, scope: Option<Scope>, loc: Loc) -> Result<()> {
    let (orders, names_memory) = (semantics.intersects(ORDERS), semantics.intersects(VULKAN_MEMORY));
    let (fault, fix) = match code {
        _ if semantics.contains(Semantics::SEQUENTIALLY_CONSISTENT) => {
            ("be SequentiallyConsistent", "use AcquireRelease")
        }
        _ if orders && scope == Some(Scope::Invocation) => {
            ("have an order at the scope Invocation", "use None, or a wider scope")
        }
        _ if orders && !names_memory => {
            ("have an order and no storage class", "add WorkgroupMemory, UniformMemory or ImageMemory")
        }
        _ if !orders && names_memory => ("have a storage class and no order", "add Acquire, Release or AcquireRelease"),
        Code::MemoryBarrier if !orders => ("be relaxed in a memory barrier", "give an order and a storage class"),
        _ => return Ok(()),
    };
    Err(Diagnostic::error(loc, format!("for Vulkan, memory semantics cannot {fault}")).with_help(fix))
}
