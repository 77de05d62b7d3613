//! Prepares the ops that several invocations run together.
//!
//! It marks those that all of a group are known to reach, notes which barriers need not order buffers, and turns
//! `gpu.all_reduce` into barriers and workgroup memory.

mod all_reduce;
mod fences;
mod uniformity;

use spirlow_dialects::gpu;
use spirlow_ir::{Attr, Context, Ir, Op, Result, StorageClass, Value};
use spirv::Scope;

use self::all_reduce::AllReduce;
use self::uniformity::Divergence;
use crate::convert::TypeConverter;
use crate::rewrite::Rewriter;
use crate::signature;

/// On a group op: all invocations of the group reach it, or none does.
pub(crate) const UNIFORM: &str = "uniform";
/// On a `gpu.barrier`: no other memory is handed over across it.
pub(crate) const WORKGROUP_MEMORY_ONLY: &str = "spirlow.workgroup_memory_only";

pub(crate) fn run(cx: &Context, ir: &mut Ir, module: Op, _: &TypeConverter<'_>) -> Result<()> {
    let mut reducing = Vec::new();
    let is_marked =
        |kind| matches!(kind, gpu::BARRIER | gpu::ALL_REDUCE | gpu::SUBGROUP_REDUCE | gpu::SUBGROUP_BROADCAST);
    for function in signature::functions_with(ir, module, is_marked) {
        let (mut barriers, mut of_workgroup, mut of_subgroup) = (Vec::new(), Vec::new(), Vec::new());
        for op in ir.walk(function) {
            match ir.kind(op) {
                gpu::BARRIER => barriers.push(op),
                gpu::ALL_REDUCE => of_workgroup.push(op),
                gpu::SUBGROUP_REDUCE | gpu::SUBGROUP_BROADCAST => of_subgroup.push(op),
                _ => {}
            }
        }
        if !barriers.is_empty() && !fences::may_hand_over_buffers(cx, ir, function) {
            barriers.into_iter().for_each(|op| ir.set_attr(op, cx.name(WORKGROUP_MEMORY_ONLY), Attr::UNIT));
        }
        reducing.extend((!of_workgroup.is_empty()).then_some(function));
        mark_uniform(cx, ir, function, Scope::Workgroup, of_workgroup);
        mark_uniform(cx, ir, function, Scope::Subgroup, of_subgroup);
    }
    let (mut rewriter, mut rule) = (Rewriter::new(cx, ir), AllReduce::default());
    reducing.into_iter().try_for_each(|function| rule.expand_all(&mut rewriter, function))
}

fn mark_uniform(cx: &Context, ir: &mut Ir, function: Op, scope: Scope, mut ops: Vec<Op>) {
    ops.retain(|&op| ir.attr(op, cx.name(UNIFORM)).is_none());
    if !ops.is_empty() {
        let divergence = Divergence::of(cx, ir, function, scope);
        ops.retain(|&op| divergence.all_reach(ir, op));
        ops.into_iter().for_each(|op| ir.set_attr(op, cx.name(UNIFORM), Attr::UNIT));
    }
}

/// The storage class of a memref whose space has been mapped.
fn class_of(cx: &Context, ir: &Ir, value: Value) -> Option<StorageClass> {
    cx.as_storage_class(cx.as_memref(ir.type_of(value))?.space?)
}
