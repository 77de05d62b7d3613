//! Visiting and copying whole trees of ops.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::{Block, Context, EntityMap, Ir, Name, NamedAttr, NewOp, Op, Region, Value, Values};

impl Ir {
    /// `root` and every op inside it, in the order of the text.
    pub fn walk(&self, root: Op) -> impl Iterator<Item = Op> {
        let mut pending: SmallVec<[&[Op]; 16]> = SmallVec::new();
        let (mut first, mut current): (_, &[Op]) = (Some(root), &[]);
        std::iter::from_fn(move || {
            let op = match first.take() {
                Some(root) => root,
                None => {
                    while current.is_empty() {
                        current = pending.pop()?;
                    }
                    *current.split_off_first()?
                }
            };
            if !self.regions(op).is_empty() {
                pending.push(std::mem::take(&mut current));
                let blocks = self.regions(op).iter().flat_map(|&region| self.blocks(region));
                blocks.rev().for_each(|&block| pending.push(self.ops(block)));
            }
            Some(op)
        })
    }

    /// The ops in the body of a module or a function's entry block.
    pub fn children(&self, op: Op) -> &[Op] {
        self.body(op).map_or(&[], |body| self.ops(body))
    }

    /// The symbols that a module defines directly.
    pub fn symbols(&self, cx: &Context, module: Op) -> FxHashMap<Name, Op> {
        self.children(module).iter().filter_map(|&op| Some((self.symbol_name(cx, op)?, op))).collect()
    }
}

/// Makes deep copies. Values and blocks that are not in the maps are shared with the original.
#[derive(Default)]
pub struct Copier {
    pub values: EntityMap<Value, Value>,
    pub blocks: EntityMap<Block, Block>,
}

impl Copier {
    /// A copy of `op` that is in no block yet.
    pub fn op(&mut self, ir: &mut Ir, op: Op) -> Op {
        let regions: SmallVec<[Region; 2]> = ir.regions(op).into();
        let regions: SmallVec<[Region; 2]> = regions.iter().map(|&region| self.region(ir, region)).collect();
        let operands: Values = ir.operands(op).iter().map(|&operand| self.values.resolve(operand)).collect();
        let successors: SmallVec<[Block; 2]> = ir.successors(op).iter().map(|&to| self.blocks.resolve(to)).collect();
        let attrs: SmallVec<[NamedAttr; 4]> = ir.attrs(op).into();
        let (kind, results) = (ir.kind(op), &ir.result_types(op));
        let new =
            NewOp { kind, operands: &operands, results, attrs: &attrs, regions: &regions, successors: &successors };
        let copy = ir.create(new, ir.loc(op));
        ir.results(op).zip(ir.results(copy)).for_each(|(old, new)| self.values.insert(old, new));
        copy
    }

    /// A copy of the blocks of `region` that can be reached from its entry.
    pub fn region(&mut self, ir: &mut Ir, region: Region) -> Region {
        let order = crate::cfg::reverse_post_order(ir, region);
        let copy = ir.new_region(&[]);
        for &block in &order {
            let new = ir.new_block(&ir.types_of(ir.args(block)));
            ir.args(block).iter().zip(ir.args(new)).for_each(|(&old, &new)| self.values.insert(old, new));
            self.blocks.insert(block, new);
            ir.push_block(copy, new);
        }
        for &block in &order {
            for position in 0..ir.ops(block).len() {
                let op = ir.ops(block)[position];
                let op = self.op(ir, op);
                ir.push_op(self.blocks.resolve(block), op);
            }
        }
        copy
    }
}
