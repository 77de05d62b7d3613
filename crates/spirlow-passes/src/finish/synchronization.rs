//! Reading the scopes and the memory semantics of atomics, barriers and group ops.

use spirlow_ir::{Context, Ir, Name, Op};
use spirv::{MemorySemantics as Semantics, Op as Code, Scope};

use super::inventory::enum_attr;

pub(super) const ORDERS: Semantics = Semantics::ACQUIRE
    .union(Semantics::RELEASE)
    .union(Semantics::ACQUIRE_RELEASE)
    .union(Semantics::SEQUENTIALLY_CONSISTENT);
pub(super) const ACQUIRES: Semantics = ORDERS.difference(Semantics::RELEASE);
pub(super) const RELEASES: Semantics = ORDERS.difference(Semantics::ACQUIRE);
/// The kinds of memory that Vulkan can order.
pub(super) const VULKAN_MEMORY: Semantics = Semantics::UNIFORM_MEMORY
    .union(Semantics::WORKGROUP_MEMORY)
    .union(Semantics::IMAGE_MEMORY)
    .union(Semantics::OUTPUT_MEMORY);

#[inline]
pub(super) fn is_atomic(code: Code) -> bool {
    (Code::AtomicLoad as u32..=Code::AtomicXor as u32).contains(&(code as u32))
        || matches!(code, Code::AtomicFAddEXT | Code::AtomicFMinEXT | Code::AtomicFMaxEXT)
}

#[inline]
pub(super) fn is_barrier(code: Code) -> bool {
    use Code::{ControlBarrier, ControlBarrierArriveINTEL, ControlBarrierWaitINTEL, MemoryBarrier};
    matches!(code, ControlBarrier | MemoryBarrier | ControlBarrierArriveINTEL | ControlBarrierWaitINTEL)
}

#[inline]
pub(super) fn is_non_uniform(code: Code) -> bool {
    (Code::GroupNonUniformElect as u32..=Code::GroupNonUniformQuadSwap as u32).contains(&(code as u32))
        || code == Code::GroupNonUniformRotateKHR
}

pub(super) fn scope(cx: &Context, ir: &Ir, op: Op, name: Name) -> Option<Scope> {
    Scope::from_u32(enum_attr(cx, ir, op, name)?)
}

/// Each set of semantics with the name of its attribute. A compare-exchange has two: when equal, then when not.
pub(super) fn semantics(cx: &Context, ir: &Ir, op: Op) -> smallvec::SmallVec<[(Name, Semantics); 2]> {
    let read = |name| Some((name, Semantics::from_bits_retain(enum_attr(cx, ir, op, name)?)));
    match read(Name::SEMANTICS).or_else(|| read(Name::MEMORY_SEMANTICS)) {
        Some(only) => smallvec::smallvec![only],
        None => ["equal_semantics", "unequal_semantics"].into_iter().filter_map(|name| read(cx.name(name))).collect(),
    }
}
