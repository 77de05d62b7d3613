//! The reachable blocks of a region, numbered in reverse post-order, and the loops among them.

use spirlow_dialects::{cf, ub};
use spirlow_ir::cfg::Dominators;
use spirlow_ir::{Block, Diagnostic, Ir, Op, OpKind, Region, Result};

/// A block's number.
pub(super) type Node = u32;

/// Where a return jumps to. It comes after every block.
pub(super) const EXIT: Node = i32::MAX as Node;

pub(super) struct Graph {
    tree: Dominators,
    /// For each block, how many edges come from earlier blocks.
    forward_edges: Vec<u32>,
    is_header: Vec<bool>,
    /// For each block, the header of the innermost loop around it. A header is not in its own loop here.
    loops: Vec<Option<Node>>,
    /// A branch back to a block that does not dominate it, if the graph is irreducible.
    pub(super) second_entry: Option<Op>,
}

pub(super) fn unknown_terminator(ir: &Ir, op: Op) -> Diagnostic {
    Diagnostic::error(ir.loc(op), "this op cannot end a block here: expected a 'cf' branch, or the region's own return")
}

impl Graph {
    /// `exit` is the terminator that leaves the region.
    pub(super) fn of(ir: &Ir, region: Region, exit: OpKind) -> Result<Self> {
        let tree = Dominators::of(ir, region);
        let is_known = |kind| kind == exit || matches!(kind, cf::BR | cf::COND_BR | cf::SWITCH | ub::UNREACHABLE);
        if let Some(end) =
            tree.order.iter().filter_map(|&block| ir.terminator(block)).find(|&end| !is_known(ir.kind(end)))
        {
            return Err(unknown_terminator(ir, end));
        }
        let count = tree.order.len();
        let (mut forward_edges, mut is_header, mut second_entry) = (vec![0; count], vec![false; count], None);
        for (node, sources) in tree.predecessors.iter().enumerate() {
            for source in sources.iter().map(|&source| source as usize) {
                if source < node {
                    forward_edges[node] += 1;
                } else if tree.dominates(tree.order[node], tree.order[source]) {
                    is_header[node] = true;
                } else {
                    second_entry = second_entry.or(ir.terminator(tree.order[source]));
                }
            }
        }
        let loops = if second_entry.is_none() { innermost_loops(&tree) } else { vec![None; count] };
        Ok(Self { tree, forward_edges, is_header, loops, second_entry })
    }

    pub(super) fn blocks(&self) -> &[Block] {
        &self.tree.order
    }

    pub(super) fn node(&self, block: Block) -> Option<Node> {
        self.tree.number(block)
    }

    pub(super) fn is_header(&self, node: Node) -> bool {
        self.is_header[node as usize]
    }

    /// Whether a block can be placed directly in the loop `within`, once this many of its forward edges are there.
    pub(super) fn is_ready(&self, node: Node, edges: u32, within: Option<Node>) -> bool {
        node != EXIT && self.forward_edges[node as usize] == edges && self.loops[node as usize] == within
    }
}

/// Walks back from the latches of each loop, inner loops first. A finished loop is then skipped as one block.
fn innermost_loops(tree: &Dominators) -> Vec<Option<Node>> {
    let mut loops = vec![None; tree.order.len()];
    let mut outermost: Vec<Node> = (0..tree.order.len() as Node).collect();
    for header in (0..tree.order.len() as Node).rev() {
        let mut pending: Vec<Node> =
            tree.predecessors[header as usize].iter().copied().filter(|&from| from >= header).collect();
        while let Some(mut node) = pending.pop() {
            while outermost[node as usize] != node {
                outermost[node as usize] = outermost[outermost[node as usize] as usize];
                node = outermost[node as usize];
            }
            if node != header {
                (loops[node as usize], outermost[node as usize]) = (Some(header), header);
                pending.extend(&tree.predecessors[node as usize]);
            }
        }
    }
    loops
}
