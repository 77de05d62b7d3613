//! The values that cross between blocks, treated as variables while the blocks move into nested regions.
//!
//! A variable is a block's argument, or a result that another block uses. It is named by its old value. What a region
//! assigns is undone when the region ends, and comes out as a result of the op around it if a later block needs it.

use rustc_hash::FxHashMap;
use spirlow_ir::{Block, Ir, Op, Value, ValueDef};

use super::graph::Graph;

struct Variable {
    /// The block that computes it, where it needs no translation. An argument has none.
    home: Option<Block>,
    /// How many uses in blocks that are not placed yet, and how many open loops, still need it.
    needs: u32,
    current: Option<Value>,
}

#[derive(Default)]
pub(super) struct Variables {
    all: FxHashMap<Value, Variable>,
    /// Each assignment, with what the variable held before.
    journal: Vec<(Value, Option<Value>)>,
}

fn ops_in(ir: &Ir, block: Block) -> impl Iterator<Item = Op> {
    ir.ops(block).iter().flat_map(|&op| ir.walk(op))
}

impl Variables {
    /// The entry block stays where it is and dominates all, so nothing in it is a variable.
    pub(super) fn of(ir: &Ir, graph: &Graph) -> Self {
        let mut variables = Self::default();
        for &block in graph.blocks() {
            for &value in ops_in(ir, block).flat_map(|op| ir.operands(op)) {
                let (owner, home) = match ir.def(value) {
                    ValueDef::Result(op) => (ir.parent_block(op), ir.parent_block(op)),
                    ValueDef::Argument(owner) => (Some(owner), None),
                    ValueDef::Placeholder => continue,
                };
                if home != Some(block) && owner.and_then(|owner| graph.node(owner)).is_some_and(|node| node != 0) {
                    variables.all.entry(value).or_insert(Variable { home, needs: 0, current: None }).needs += 1;
                }
            }
        }
        variables
    }

    /// Every variable, in a fixed order.
    pub(super) fn names(&self) -> Vec<Value> {
        let mut names: Vec<Value> = self.all.keys().copied().collect();
        names.sort_unstable();
        names
    }

    pub(super) fn is_needed(&self, name: Value) -> bool {
        self.all.get(&name).is_some_and(|variable| variable.needs > 0)
    }

    /// Keeps a variable alive, which is made if there is none of this name, until it is released.
    pub(super) fn hold(&mut self, name: Value) {
        self.all.entry(name).or_insert(Variable { home: None, needs: 0, current: None }).needs += 1;
    }

    pub(super) fn release(&mut self, name: Value) {
        self.all.entry(name).and_modify(|variable| variable.needs -= 1);
    }

    /// Nothing if no path to here has assigned it.
    pub(super) fn get(&self, name: Value) -> Option<Value> {
        self.all.get(&name)?.current
    }

    /// Does nothing for a value that nothing needs.
    pub(super) fn set(&mut self, name: Value, value: Value) {
        if let Some(variable) = self.all.get_mut(&name).filter(|variable| variable.needs > 0) {
            self.journal.push((name, variable.current.replace(value)));
        }
    }

    /// Points the uses in a block at the current values, and then assigns what it computes.
    pub(super) fn translate(&mut self, ir: &mut Ir, block: Block) {
        for op in ops_in(ir, block).collect::<Vec<_>>() {
            for operand in ir.operands_mut(op) {
                if let Some(variable) = self.all.get_mut(operand).filter(|variable| variable.home != Some(block)) {
                    variable.needs -= 1;
                    *operand = variable.current.unwrap_or(*operand);
                }
            }
        }
        ir.ops(block).iter().flat_map(|&op| ir.results(op)).for_each(|result| self.set(result, result));
    }

    pub(super) fn mark(&self) -> usize {
        self.journal.len()
    }

    /// Undoes the assignments since `mark`. Gives the last value of each variable among them that is still needed.
    pub(super) fn leave(&mut self, mark: usize) -> FxHashMap<Value, Value> {
        let mut assigned = FxHashMap::default();
        for (name, before) in self.journal.drain(mark..).rev() {
            let Some(variable) = self.all.get_mut(&name) else { continue };
            if let Some(last) = std::mem::replace(&mut variable.current, before).filter(|_| variable.needs > 0) {
                assigned.entry(name).or_insert(last);
            }
        }
        assigned
    }
}
