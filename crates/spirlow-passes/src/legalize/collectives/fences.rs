//! Whether a kernel's barriers must order its buffers, or only its workgroup memory.
//!
//! Most kernels read buffers up to their last barrier and write others after it. A fence on buffers would only slow
//! those down.

use rustc_hash::FxHashSet;
use spirlow_dialects::row::Traits;
use spirlow_dialects::{func, gpu, memref, traits};
use spirlow_ir::{Context, Ir, Name, Op, StorageClass, TypeKind, Value, ValueDef};

use super::class_of;
use crate::kernels;

pub(super) fn may_hand_over_buffers(cx: &Context, ir: &Ir, function: Op) -> bool {
    if !kernels::is_kernel(ir, function) || ir.blocks(ir.regions(function)[0]).len() > 1 {
        return true;
    }
    let ops = ir.children(function);
    let last = ops.iter().rposition(|&op| ir.walk(op).any(|op| ir.kind(op) == gpu::BARRIER)).unwrap_or(0);
    let mut read_before = FxHashSet::default();
    for (position, op) in ops.iter().enumerate().flat_map(|(position, &op)| ir.walk(op).map(move |op| (position, op))) {
        let (kind, effects) = (ir.kind(op), traits(ir.kind(op)));
        if effects.contains(Traits::PURE) {
            continue;
        }
        // A callee may touch any global.
        if kind == func::CALL {
            return true;
        }
        for (slot, &buffer) in ir.operands(op).iter().enumerate().filter(|&(_, &operand)| is_buffer(cx, ir, operand)) {
            let reads = effects.contains(Traits::READS_ONLY) || (kind == memref::COPY && slot == 0);
            match (distinct_root(cx, ir, function, buffer), reads) {
                (root, true) => read_before.extend((position <= last).then_some(root)),
                _ if position <= last => return true,
                (None, _) if !read_before.is_empty() => return true,
                (root, _) if read_before.contains(&root) || read_before.contains(&None) => return true,
                _ => {}
            }
        }
    }
    false
}

/// Whether a value may point to memory that outlives the workgroup.
fn is_buffer(cx: &Context, ir: &Ir, value: Value) -> bool {
    use StorageClass::{Function, Private, Workgroup};
    match cx.ty(ir.type_of(value)) {
        TypeKind::MemRef(_) => !matches!(class_of(cx, ir, value), Some(Workgroup | Private | Function)),
        kind => matches!(kind, TypeKind::UnrankedMemRef { .. } | TypeKind::Pointer { .. }),
    }
}

/// The argument that a view is of, if no other can be the same memory. That holds for Vulkan's storage buffers at
/// their default bindings; pointers may overlap.
fn distinct_root(cx: &Context, ir: &Ir, function: Op, mut buffer: Value) -> Option<Value> {
    /// Views of views are followed no deeper, so that a long chain costs nothing.
    const DEPTH: usize = 8;
    for _ in 0..DEPTH {
        match ir.def(buffer) {
            ValueDef::Result(view) if traits(ir.kind(view)).contains(Traits::PURE) => {
                buffer = *ir.operands(view).first()?
            }
            ValueDef::Argument(block) if Some(block) == ir.body(function) => {
                let is_bound = class_of(cx, ir, buffer) == Some(StorageClass::StorageBuffer);
                return (is_bound && ir.attr(function, Name::ARG_ATTRS).is_none()).then_some(buffer);
            }
            _ => break,
        }
    }
    None
}
