//! Removes ops whose results nothing uses, in one backward walk.

use spirlow_dialects::row::Traits;
use spirlow_dialects::{memref, traits};
use spirlow_ir::{Entity, Ir, Op, cfg};

/// Whether an op, and all inside it, changes nothing but its results.
pub(super) fn is_harmless(ir: &Ir, op: Op) -> bool {
    ir.walk(op).all(|inner| {
        let traits = traits(ir.kind(inner));
        traits.intersects(Traits::PURE | Traits::READS_ONLY | Traits::RECURSIVE_EFFECTS)
            || matches!(ir.kind(inner), memref::ALLOC | memref::ALLOCA)
    })
}

/// Removes the unused ops inside `root` that `removable` accepts.
pub(super) fn remove(ir: &mut Ir, root: Op, removable: fn(&Ir, Op) -> bool) {
    let mut uses = vec![0; ir.value_count()];
    ir.walk(root).flat_map(|op| ir.operands(op)).for_each(|operand| uses[operand.index()] += 1);
    sweep(ir, root, removable, &mut uses);
}

fn sweep(ir: &mut Ir, parent: Op, removable: fn(&Ir, Op) -> bool, uses: &mut [u32]) {
    for region in ir.regions(parent).to_vec() {
        for block in cfg::definitions_first(ir, region).into_iter().rev() {
            let mut kept = Vec::new();
            for op in ir.take_ops(block).into_iter().rev() {
                let needed = traits(ir.kind(op)).intersects(Traits::TERMINATOR | Traits::SYMBOL);
                if !needed && ir.results(op).all(|result| uses[result.index()] == 0) && removable(ir, op) {
                    ir.walk(op).flat_map(|inner| ir.operands(inner)).for_each(|operand| uses[operand.index()] -= 1);
                } else {
                    sweep(ir, op, removable, uses);
                    kept.push(op);
                }
            }
            kept.into_iter().rev().for_each(|op| ir.push_op(block, op));
        }
    }
}
