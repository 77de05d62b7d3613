//! Which ops all invocations of a group reach together.
//!
//! Differences between invocations start at ids, atomics and private memory, and spread along a graph of values and of
//! the choices that region ops make. What they cannot reach is uniform.

use rustc_hash::FxHashSet;
use spirlow_dialects::row::Traits;
use spirlow_dialects::{gpu, memref, scf, traits};
use spirlow_ir::{Block, Context, Ir, Op, StorageClass, Value};
use spirv::Scope;

use super::class_of;
use crate::kernels;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Node {
    /// Where all differences start.
    Invocation,
    Value(Value),
    /// For a region op, which of its regions run and how often. For any other, its operands together.
    Op(Op),
    /// Who runs the regions of an op.
    Inside(Op),
}

pub(super) struct Divergence(FxHashSet<Node>);

impl Divergence {
    pub(super) fn of(cx: &Context, ir: &Ir, function: Op, scope: Scope) -> Self {
        let mut graph = Graph { cx, ir, scope, edges: Vec::new() };
        if !kernels::is_kernel(ir, function) {
            graph.edges.push((Node::Invocation, Node::Inside(function)));
        }
        ir.walk(function).for_each(|op| graph.add(function, op));
        let mut edges = graph.edges;
        edges.sort_unstable();
        let (mut reached, mut pending) = (FxHashSet::default(), vec![Node::Invocation]);
        while let Some(node) = pending.pop() {
            let onward = edges[edges.partition_point(|edge| edge.0 < node)..].iter().take_while(|edge| edge.0 == node);
            pending.extend(onward.map(|edge| edge.1).filter(|&next| reached.insert(next)));
        }
        Self(reached)
    }

    pub(super) fn all_reach(&self, ir: &Ir, op: Op) -> bool {
        ir.parent_op(op).is_some_and(|parent| !self.0.contains(&Node::Inside(parent)))
    }
}

struct Graph<'a> {
    cx: &'a Context,
    ir: &'a Ir,
    scope: Scope,
    edges: Vec<(Node, Node)>,
}

impl Graph<'_> {
    fn add(&mut self, function: Op, op: Op) {
        let (ir, this) = (self.ir, Node::Op(op));
        let blocks = || ir.regions(op).iter().flat_map(|&region| ir.blocks(region));
        if ir.regions(op).iter().any(|&region| ir.blocks(region).len() > 1) {
            self.edges.extend([(Node::Invocation, this), (Node::Invocation, Node::Inside(op))]);
        }
        let Some(parent) = ir.parent_op(op).filter(|_| op != function) else { return };
        if !ir.regions(op).is_empty() {
            self.edges.extend([(Node::Inside(parent), Node::Inside(op)), (this, Node::Inside(op))]);
            let args = blocks().flat_map(|&block| ir.args(block));
            self.edges.extend(args.map(|&arg| (this, Node::Value(arg))));
        }
        self.edges.extend(ir.results(op).map(|result| (this, Node::Value(result))));

        let operands = ir.operands(op);
        let entry = |op, region: usize| ir.entry(ir.regions(op)[region]);
        match (ir.kind(op), ir.kind(parent)) {
            (scf::FOR, _) => {
                self.feed(&operands[..3], this);
                self.carry(&operands[3..], entry(op, 0), Some(op));
            }
            (scf::WHILE, _) => self.carry(operands, entry(op, 0), None),
            (scf::CONDITION, _) => {
                self.feed(&operands[..1], Node::Op(parent));
                self.carry(&operands[1..], entry(parent, 1), Some(parent));
            }
            (scf::YIELD, scf::WHILE) => self.carry(operands, entry(parent, 0), None),
            (scf::YIELD, scf::FOR) => self.carry(operands, entry(parent, 0), Some(parent)),
            (scf::YIELD | memref::ALLOCA_SCOPE_RETURN, _) => self.carry(operands, None, Some(parent)),
            _ if self.agrees(op) => {}
            _ if self.differs(op) => self.edges.push((Node::Invocation, this)),
            _ => self.feed(operands, this),
        }
    }

    fn feed(&mut self, values: &[Value], node: Node) {
        self.edges.extend(values.iter().map(|&value| (Node::Value(value), node)));
    }

    /// Passes values on to the last arguments of a block, and to the results of an op.
    fn carry(&mut self, values: &[Value], block: Option<Block>, op: Option<Op>) {
        let args = block.map_or(&[][..], |block| self.ir.args(block));
        let to_args = values.iter().rev().zip(args.iter().rev().copied());
        let to_results = values.iter().zip(op.into_iter().flat_map(|op| self.ir.results(op)));
        self.edges.extend(to_args.chain(to_results).map(|(&from, to)| (Node::Value(from), Node::Value(to))));
    }

    /// Whether an op gives the whole group one value, whatever its operands are.
    fn agrees(&self, op: Op) -> bool {
        match self.ir.kind(op) {
            gpu::ALL_REDUCE => true,
            gpu::SUBGROUP_ID | gpu::SUBGROUP_BROADCAST => self.scope == Scope::Subgroup,
            gpu::SUBGROUP_REDUCE => {
                self.scope == Scope::Subgroup && self.ir.attr(op, self.cx.name("cluster_size")).is_none()
            }
            _ => false,
        }
    }

    /// Whether an op may give invocations different values for the same operands.
    fn differs(&self, op: Op) -> bool {
        use StorageClass::{Function, Generic, Input, Private};
        let (kind, effects) = (self.ir.kind(op), traits(self.ir.kind(op)));
        match kind {
            gpu::THREAD_ID
            | gpu::GLOBAL_ID
            | gpu::LANE_ID
            | gpu::SUBGROUP_ID
            | gpu::SUBGROUP_MMA_EXTRACT_THREAD_LOCAL => true,
            // OpenCL's last subgroup may be shorter than the others.
            gpu::SUBGROUP_SIZE => self.scope == Scope::Workgroup,
            memref::ALLOC | memref::ALLOCA => false,
            _ if effects.contains(Traits::READS_ONLY) => {
                let class = self.ir.operands(op).first().and_then(|&buffer| class_of(self.cx, self.ir, buffer));
                matches!(class, None | Some(Function | Private | Generic | Input))
            }
            _ => !effects.intersects(Traits::PURE | Traits::RECURSIVE_EFFECTS),
        }
    }
}
