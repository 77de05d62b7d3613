//! Which selections and loops can be regions.
//!
//! A construct is raised when its blocks lie side by side and every edge fits: nothing enters but through its header,
//! and nothing leaves but through its merge block. Any other keeps its blocks and its merge declaration as they are.

use spirlow_dialects::grammar::Category;
use spirv::Op;

use super::Decoder;
use super::function::{Node, Passed};

/// Regions nest at most this deep; the constructs around them stay flat.
const DEEPEST: u8 = 64;

/// The lowest and the highest of some blocks.
#[derive(Clone, Copy)]
struct Hull(u32, u32);

impl Hull {
    const EMPTY: Self = Self(u32::MAX, 0);

    fn add(&mut self, other: Self) {
        *self = Self(self.0.min(other.0), self.1.max(other.1));
    }

    fn within(self, first: u32, last: u32) -> bool {
        first <= self.0 && self.1 <= last
    }
}

/// The edges of some blocks. A merge declaration counts as an edge.
#[derive(Clone, Copy)]
struct Reach {
    sources: Hull,
    targets: Hull,
    /// Of the regions among them.
    depth: u8,
}

#[derive(Clone, Copy)]
pub(super) struct Facts {
    pub reachable: bool,
    /// The block is the header of a construct that becomes a region.
    pub raised: bool,
    /// A merge declaration that stays as it is names the block.
    pub named: bool,
    own: Reach,
    incoming: u32,
    /// Of the construct that the block heads, less the edges into the block; nothing if it overlaps another.
    construct: Option<Reach>,
}

impl Decoder<'_> {
    pub(super) fn structure(&self, nodes: &[Node], passed: &[Passed]) -> Vec<Facts> {
        let own = Reach { sources: Hull::EMPTY, targets: Hull::EMPTY, depth: 0 };
        let mut facts = vec![
            Facts { reachable: false, raised: false, named: false, own, incoming: 0, construct: None };
            nodes.len()
        ];
        let mut pending = vec![0];
        while let Some(node) = pending.pop() {
            if !std::mem::replace(&mut facts[node as usize].reachable, true) {
                pending.extend_from_slice(&nodes[node as usize].successors);
            }
        }
        if nodes.iter().any(|node| node.merge.is_some()) && self.uses_follow_dominance(nodes, passed, &facts) {
            for (node, from) in nodes.iter().zip(0..) {
                for &to in node.successors.iter().chain(&node.declared) {
                    facts[from as usize].own.targets.add(Hull(to, to));
                    facts[to as usize].own.sources.add(Hull(from, from));
                    facts[to as usize].incoming += 1;
                }
            }
            // Inner constructs come later, and each is looked into once.
            for header in (0..nodes.len()).rev().filter(|&header| nodes[header].merge.is_some()) {
                let Some(mut reach) = reach_of_construct(nodes, &facts, header) else { continue };
                facts[header].raised = reach.depth < DEEPEST && self.fits_region(nodes, &facts, header, reach);
                reach.depth += u8::from(facts[header].raised);
                facts[header].construct = Some(reach);
            }
        }
        for header in 0..nodes.len() {
            if !facts[header].raised {
                nodes[header].declared.iter().for_each(|&node| facts[node as usize].named = true);
            }
        }
        facts
    }

    /// Code that cannot be reached may use values that regions would hide from it.
    fn uses_follow_dominance(&self, nodes: &[Node], passed: &[Passed], facts: &[Facts]) -> bool {
        let is_at_hand = |node: &Node, id: u32| {
            let place = self.binary.place(id);
            !self.function.holds(place)
                || place <= nodes[0].terminator
                || (node.body.start..node.end).contains(&place)
                || self.binary.opcode(place) == Op::Label
        };
        let mut unreachable = nodes.iter().zip(facts).filter(|(_, facts)| !facts.reachable);
        unreachable.all(|(node, _)| {
            self.binary.range(node.body.start..node.end).filter(|next| !next.is(Op::Phi)).all(|next| {
                next.inputs
                    .iter()
                    .zip(next.kinds)
                    .all(|(&id, kind)| kind.category() != Category::Id || is_at_hand(node, id))
            })
        }) && passed.iter().all(|&Passed { from, value, .. }| match facts[from as usize].reachable {
            true => self.binary.place(value) < nodes[from as usize].terminator,
            false => is_at_hand(&nodes[from as usize], value),
        })
    }

    fn fits_region(&self, nodes: &[Node], facts: &[Facts], header: usize, reach: Reach) -> bool {
        let (first, merge) = (header as u32, nodes[header].declared[0]);
        let end = &facts[merge as usize];
        // What follows a region can be reached whenever the region can.
        let closed = reach.sources.within(first, merge - 1)
            && end.own.sources.within(first, merge - 1)
            && (end.reachable || nodes[merge as usize].successors.is_empty());
        let Some(&next) = nodes[header].declared.get(1) else {
            return closed && reach.targets.within(first + 1, merge);
        };

        // LLVM's loop is entered from one block, and only the block before its merge block goes back to its header.
        let is_plain = nodes[header].merge.is_some_and(|merge| self.binary.at(merge).inputs.len() == 3);
        let Some(before) = header.checked_sub(1).map(|before| &nodes[before]) else { return false };
        closed
            && is_plain
            && reach.targets.within(first, merge)
            && before.merge.is_none()
            && before.end == before.terminator + 1
            && self.binary.opcode(before.terminator) == Op::Branch
            && before.successors[..] == [first]
            && facts[header].incoming == 2
            && (first + 1..merge).contains(&next)
            && last_of_chain(nodes, facts, next as usize) == merge as usize - 1
            && nodes[merge as usize - 1].successors.contains(&first)
    }
}

fn reach_of_construct(nodes: &[Node], facts: &[Facts], header: usize) -> Option<Reach> {
    let merge = Some(nodes[header].declared[0] as usize).filter(|&merge| merge > header)?;
    let mut reach = Reach { sources: Hull::EMPTY, ..facts[header].own };
    let mut add = |part: Reach| {
        reach.sources.add(part.sources);
        reach.targets.add(part.targets);
        reach.depth = reach.depth.max(part.depth);
    };
    let mut node = header + 1;
    while node < merge {
        add(facts[node].own);
        node = match nodes[node].declared.first() {
            Some(&inner_merge) => {
                add(facts[node].construct?);
                inner_merge as usize
            }
            None => node + 1,
        };
    }
    (node == merge).then_some(reach)
}

/// The last of the blocks that join `node` in one block of the IR, because regions lie between them.
fn last_of_chain(nodes: &[Node], facts: &[Facts], mut node: usize) -> usize {
    while let Some(header) = raised_after(nodes, facts, node) {
        node = nodes[header].declared[0] as usize;
    }
    node
}

/// The header of the region that the terminator of `node` starts: its own selection, or the loop that follows it.
pub(super) fn raised_after(nodes: &[Node], facts: &[Facts], node: usize) -> Option<usize> {
    let is_raised = |header: usize, labels| {
        facts.get(header).is_some_and(|facts| facts.raised) && nodes[header].declared.len() == labels
    };
    if is_raised(node, 1) { Some(node) } else { is_raised(node + 1, 2).then_some(node + 1) }
}
