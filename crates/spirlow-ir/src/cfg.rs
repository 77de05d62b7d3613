//! The graph of blocks in a region: order and dominance.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::dominance::immediate_dominators;
use crate::{Block, Ir, Region};

/// The blocks that `block` branches to.
pub fn successors(ir: &Ir, block: Block) -> &[Block] {
    ir.terminator(block).map_or(&[], |terminator| ir.successors(terminator))
}

/// The blocks that can be reached from the entry, each after all that dominate it.
pub fn reverse_post_order(ir: &Ir, region: Region) -> SmallVec<[Block; 4]> {
    let blocks = ir.blocks(region);
    if blocks.len() <= 1 {
        return SmallVec::from_slice(blocks);
    }
    let mut order = SmallVec::new();
    let mut seen = FxHashSet::from_iter([blocks[0]]);
    let mut path = vec![(blocks[0], successors(ir, blocks[0]))];
    while let Some((block, rest)) = path.last_mut() {
        // The last successor is visited first, so that the first one comes first in the result.
        match rest.split_off_last() {
            Some(&next) if seen.insert(next) => path.push((next, successors(ir, next))),
            Some(_) => {}
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

/// [`reverse_post_order`], then the blocks that cannot be reached, as they were written.
pub fn definitions_first(ir: &Ir, region: Region) -> SmallVec<[Block; 4]> {
    let mut order = reverse_post_order(ir, region);
    if order.len() < ir.blocks(region).len() {
        let reached: FxHashSet<Block> = order.iter().copied().collect();
        order.extend(ir.blocks(region).iter().copied().filter(|block| !reached.contains(block)));
    }
    order
}

/// The dominator tree of a region. Blocks are numbered by their place in `order`.
pub struct Dominators {
    pub order: SmallVec<[Block; 4]>,
    pub predecessors: Vec<SmallVec<[u32; 2]>>,
    /// The entry is its own parent.
    pub parents: Vec<u32>,
    numbers: FxHashMap<Block, u32>,
    /// Each subtree as a range of preorder numbers, so that a query takes constant time.
    subtrees: Vec<std::ops::Range<u32>>,
}

impl Dominators {
    pub fn of(ir: &Ir, region: Region) -> Self {
        let order = reverse_post_order(ir, region);
        let numbers: FxHashMap<Block, u32> = order.iter().copied().zip(0..).collect();
        let mut predecessors = vec![SmallVec::new(); order.len()];
        let targets = |block: u32| successors(ir, order[block as usize]).iter().map(|next| numbers[next]);
        for block in 0..order.len() as u32 {
            targets(block).for_each(|next| predecessors[next as usize].push(block));
        }
        let parents = immediate_dominators(&predecessors, targets);

        // A parent comes before its children in `order`, so sizes add up backwards and ranges are dealt forwards.
        let mut sizes = vec![1; order.len()];
        (1..order.len()).rev().for_each(|block| sizes[parents[block] as usize] += sizes[block]);
        let mut subtrees = vec![0..order.len() as u32; order.len()];
        let mut free = vec![1; order.len()];
        for block in 1..order.len() {
            let start = free[parents[block] as usize];
            free[parents[block] as usize] += sizes[block];
            (subtrees[block], free[block]) = (start..start + sizes[block], start + 1);
        }
        Self { order, predecessors, parents, numbers, subtrees }
    }

    /// The place of a block in `order`; nothing if it cannot be reached.
    pub fn number(&self, block: Block) -> Option<u32> {
        self.numbers.get(&block).copied()
    }

    /// Whether every path to `block` passes `dominator`. That holds for any block that cannot be reached.
    pub fn dominates(&self, dominator: Block, block: Block) -> bool {
        let Some(block) = self.number(block) else { return true };
        let place = self.subtrees[block as usize].start;
        self.number(dominator).is_some_and(|dominator| self.subtrees[dominator as usize].contains(&place))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Loc, NewOp, OpKind};

    #[test]
    fn the_arms_of_a_diamond_in_a_loop_do_not_dominate_its_join() {
        let mut ir = Ir::default();
        let blocks: Vec<Block> = (0..7).map(|_| ir.new_block(&[])).collect();
        for (from, to) in [&[1][..], &[2, 3], &[4], &[4], &[1, 5], &[], &[5]].into_iter().enumerate() {
            let successors: Vec<Block> = to.iter().map(|&to| blocks[to]).collect();
            let branch =
                ir.create(NewOp { successors: &successors, ..NewOp::of(OpKind::registered(0, 0)) }, Loc::UNKNOWN);
            ir.push_op(blocks[from], branch);
        }
        let region = ir.new_region(&blocks);
        let tree = Dominators::of(&ir, region);
        assert_eq!(tree.order.as_slice(), &blocks[..6]);
        assert_eq!(tree.parents, [0, 0, 1, 1, 1, 4]);
        assert!(tree.dominates(blocks[1], blocks[5]) && !tree.dominates(blocks[2], blocks[4]));
        assert!(tree.dominates(blocks[2], blocks[6]) && !tree.dominates(blocks[6], blocks[5]));
    }
}
