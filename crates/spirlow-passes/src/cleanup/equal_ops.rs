//! Common subexpressions: an op gives way to an equal one that dominates it.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirlow_dialects::row::Traits;
use spirlow_dialects::traits;
use spirlow_ir::cfg::{self, Dominators};
use spirlow_ir::{Block, Context, Entity, EntityMap, Ir, NamedAttr, Op, OpKind, Region, Result, Types, Value, Values};

use super::{dead_code, is_sealed};

#[derive(PartialEq, Eq, Hash)]
struct Key {
    kind: OpKind,
    operands: Values,
    attrs: SmallVec<[NamedAttr; 2]>,
    results: Types,
    /// The state of memory that the op reads; 0 if it reads none.
    memory: u64,
}

#[derive(Default)]
struct Merger {
    seen: FxHashMap<Key, Op>,
    replaced: EntityMap<Value, Value>,
    /// For each region around the current op, the block that holds that op.
    open: FxHashMap<Region, (Block, Dominators)>,
    /// Counts the points at which memory may have changed.
    memory: u64,
}

pub(crate) fn merge_equal_ops(_: &Context, ir: &mut Ir, root: Op) -> Result<()> {
    let mut merger = Merger::default();
    merger.inside(ir, root);
    // In a module, a use may come before its definition.
    for op in ir.walk(root).collect::<Vec<_>>() {
        merger.update_operands(ir, op);
    }
    dead_code::remove(ir, root, dead_code::is_harmless);
    Ok(())
}

impl Merger {
    fn inside(&mut self, ir: &mut Ir, parent: Op) {
        let outer = is_sealed(ir, parent).then(|| std::mem::take(&mut self.seen));
        for region in ir.regions(parent).to_vec() {
            let Some(entry) = ir.entry(region) else { continue };
            self.open.insert(region, (entry, Dominators::of(ir, region)));
            for block in cfg::definitions_first(ir, region) {
                self.open.entry(region).and_modify(|open| open.0 = block);
                self.memory += 1;
                ir.take_ops(block).into_iter().for_each(|op| self.visit(ir, block, op));
            }
            self.open.remove(&region);
        }
        if let Some(outer) = outer {
            self.seen = outer;
        }
    }

    fn update_operands(&self, ir: &mut Ir, op: Op) {
        ir.operands_mut(op).iter_mut().for_each(|operand| *operand = self.replaced.resolve(*operand));
    }

    fn visit(&mut self, ir: &mut Ir, block: Block, op: Op) {
        self.update_operands(ir, op);
        let Some(key) = self.key(ir, op) else {
            ir.push_op(block, op);
            self.inside(ir, op);
            self.memory += 1;
            return;
        };
        match self.seen.get(&key).copied().filter(|&earlier| self.is_visible(ir, earlier)) {
            Some(earlier) => {
                ir.results(op).zip(ir.results(earlier)).for_each(|(old, new)| self.replaced.insert(old, new))
            }
            None => {
                ir.push_op(block, op);
                self.seen.insert(key, op);
            }
        }
    }

    /// Nothing for an op that cannot be merged.
    fn key(&self, ir: &Ir, op: Op) -> Option<Key> {
        let (kind, traits) = (ir.kind(op), traits(ir.kind(op)));
        let plain = !traits.contains(Traits::TERMINATOR) && ir.regions(op).is_empty();
        if !plain || !traits.intersects(Traits::PURE | Traits::READS_ONLY) {
            return None;
        }
        let (mut operands, mut attrs) = (Values::from_slice(ir.operands(op)), SmallVec::from_slice(ir.attrs(op)));
        if traits.contains(Traits::COMMUTATIVE) {
            operands.sort_unstable();
        }
        attrs.sort_unstable_by_key(|entry: &NamedAttr| entry.0.index());
        let memory = if traits.contains(Traits::PURE) { 0 } else { self.memory };
        Some(Key { kind, operands, attrs, results: ir.result_types(op), memory })
    }

    fn is_visible(&self, ir: &Ir, earlier: Op) -> bool {
        let Some(home) = ir.parent_block(earlier) else { return false };
        let open = ir.parent_region(home).and_then(|region| self.open.get(&region));
        open.is_some_and(|(current, dominators)| home == *current || dominators.dominates(home, *current))
    }
}
