//! Inlines the calls that cannot stay calls, and drops the functions that nothing reaches.
//!
//! A callee is inlined if a memref or a matrix crosses its boundary, if it is a kernel, or if it does something that
//! only makes sense for a known workgroup. Only the functions that stay are expanded, from the top down, so the work is
//! linear in what comes out. That size is counted first.

use petgraph::algo::toposort;
use petgraph::graph::NodeIndex;
use rustc_hash::FxHashMap;
use spirlow_dialects::{func, gpu};
use spirlow_ir::{
    Block, Context, Copier, Diagnostic, EntityMap, Ir, Name, Op, OpKind, Result, TypeKind, Value, limits,
};

use super::depth;
use crate::convert::TypeConverter;
use crate::finish::call_graph::{CallGraph, recursion};
use crate::{kernels, signature};

/// Whether all invocations of a workgroup, or of a subgroup, take part in this op together.
pub(super) fn is_collective(kind: OpKind) -> bool {
    matches!(
        kind,
        gpu::BARRIER | gpu::ALL_REDUCE | gpu::SUBGROUP_REDUCE | gpu::SUBGROUP_BROADCAST | gpu::SHUFFLE | gpu::ROTATE
    )
}

#[derive(Clone, Copy)]
struct Function {
    op: Op,
    name: Name,
    /// It is there in the end, whether or not its callers also inline it.
    stays: bool,
    is_inlined: bool,
    /// It holds an op that depends on the size of the workgroup, or calls a function that does.
    needs_kernel: bool,
    /// Its own ops, and then also those that inlining adds to it.
    size: usize,
}

pub(crate) fn run(cx: &Context, ir: &mut Ir, module: Op, _: &TypeConverter<'_>) -> Result<()> {
    let declared = signature::functions(ir, module);
    let (mut functions, graph) = reachable(cx, ir, &declared);
    let callers_first = toposort(&graph, None).map_err(|_| recursion(cx, ir, &graph, |node| functions[node].name))?;

    let (mut added, mut expanded) = (0usize, Vec::new());
    for &node in callers_first.iter().rev() {
        let (mut extra, mut needs_kernel) = (0usize, false);
        for callee in graph.neighbors(node).map(NodeIndex::index) {
            let callee = &mut functions[callee];
            callee.stays |= !callee.is_inlined;
            extra = extra.saturating_add(if callee.is_inlined { callee.size } else { 0 });
            needs_kernel |= callee.needs_kernel;
        }
        let function = &mut functions[node.index()];
        function.size = function.size.saturating_add(extra);
        function.needs_kernel |= needs_kernel;
        function.is_inlined |= needs_kernel;
        expanded.extend((extra > 0).then_some((node.index(), extra)));
    }
    expanded.retain(|&(node, _)| functions[node].stays);
    for &(node, extra) in &expanded {
        added = added.saturating_add(extra);
        if added > limits::ADDED_OPS {
            let message = format!("inlining the calls here would add more than the limit of {} ops", limits::ADDED_OPS);
            let help = "a function that takes or returns a memref is copied to each call; pass it values instead";
            return Err(Diagnostic::error(ir.loc(functions[node].op), message).with_help(help));
        }
    }

    let bodies = functions.iter().filter(|function| function.is_inlined);
    let bodies = bodies.filter_map(|function| Some((function.name, ir.body(function.op)?))).collect();
    let mut inliner = Inliner { cx, bodies, copier: Copier::default(), replaced: EntityMap::default() };
    for (node, _) in expanded {
        inliner.expand(ir, functions[node].op)?;
        depth::check(ir, functions[node].op)?;
    }

    let mut dropped: rustc_hash::FxHashSet<Op> = declared.into_iter().collect();
    functions.iter().filter(|function| function.stays).for_each(|function| _ = dropped.remove(&function.op));
    if let Some(body) = ir.body(module).filter(|_| !dropped.is_empty()) {
        ir.take_ops(body).into_iter().filter(|op| !dropped.contains(op)).for_each(|op| ir.push_op(body, op));
    }
    Ok(())
}

/// The functions that the module offers and all that they call, in the order of the graph's nodes.
fn reachable(cx: &Context, ir: &Ir, declared: &[Op]) -> (Vec<Function>, CallGraph) {
    let is_library = !declared.iter().any(|&op| kernels::is_kernel(ir, op));
    let is_offered = |op| {
        let is_exported =
            ir.attr(op, Name::LINKAGE_ATTRIBUTES).is_some() || is_library && signature::is_public(cx, ir, op);
        // A function that is already in the `spirv` dialect may be called in ways that this pass does not follow.
        kernels::is_kernel(ir, op) || is_exported || !matches!(ir.kind(op), func::FUNC | gpu::FUNC)
    };
    let (mut functions, mut graph) = (Vec::new(), CallGraph::default());
    let mut by_name: FxHashMap<Name, (Op, Option<NodeIndex>)> =
        declared.iter().filter_map(|&op| Some((ir.symbol_name(cx, op)?, (op, None)))).collect();
    let mut node_of = |functions: &mut Vec<Function>, graph: &mut CallGraph, name| {
        let (op, node) = by_name.get_mut(&name)?;
        Some(*node.get_or_insert_with(|| {
            let (op, stays) = (*op, is_offered(*op));
            functions.push(Function { op, name, stays, is_inlined: false, needs_kernel: false, size: 0 });
            graph.add_node(())
        }))
    };
    for name in declared.iter().filter(|&&op| is_offered(op)).filter_map(|&op| ir.symbol_name(cx, op)) {
        node_of(&mut functions, &mut graph, name);
    }

    let (mut next, has_calls) = (0, ir.has_made(|kind| kind == func::CALL));
    while let Some(&Function { op: function, .. }) = functions.get(next).filter(|_| has_calls) {
        let (mut size, mut needs_kernel) = (0, false);
        for op in ir.walk(function) {
            size += 1;
            needs_kernel |= is_collective(ir.kind(op)) || ir.kind(op) == gpu::BLOCK_DIM;
            if let Some(callee) = callee(cx, ir, op).and_then(|name| node_of(&mut functions, &mut graph, name)) {
                graph.add_edge(NodeIndex::new(next), callee, op);
            }
        }
        let is_inlined = ir.body(function).is_some()
            && (needs_kernel || kernels::is_kernel(ir, function) || has_opaque_values(cx, ir, function));
        functions[next] = Function { size, needs_kernel, is_inlined, ..functions[next] };
        next += 1;
    }
    (functions, graph)
}

/// Whether its signature has a type that cannot be passed to or from a function.
fn has_opaque_values(cx: &Context, ir: &Ir, function: Op) -> bool {
    let mut types = signature::of(cx, ir, function).into_iter().flat_map(|ty| ty.inputs.iter().chain(&ty.results));
    types.any(|&ty| match cx.ty(ty) {
        // Its pieces would soon be more than the 255 parameters that a function may have.
        TypeKind::Vector(vector) => vector.lanes() > 32,
        kind => matches!(kind, TypeKind::MemRef(_) | TypeKind::UnrankedMemRef { .. } | TypeKind::MmaMatrix(_)),
    })
}

fn callee(cx: &Context, ir: &Ir, op: Op) -> Option<Name> {
    if ir.kind(op) == func::CALL { cx.name_value(ir.attr(op, Name::CALLEE)?) } else { None }
}

struct Inliner<'a> {
    cx: &'a Context,
    bodies: FxHashMap<Name, Block>,
    copier: Copier,
    replaced: EntityMap<Value, Value>,
}

impl Inliner<'_> {
    /// Uses no recursion, since a chain of calls may be as long as the input.
    fn expand(&mut self, ir: &mut Ir, function: Op) -> Result<()> {
        let mut blocks: Vec<Block> = ir.body(function).into_iter().collect();
        while let Some(block) = blocks.pop() {
            // The ops still to place, last first. The end of a callee's copy comes with the call that it answers.
            let mut pending: Vec<(Op, Option<Op>)> =
                ir.take_ops(block).into_iter().rev().map(|op| (op, None)).collect();
            while let Some((op, call)) = pending.pop() {
                ir.operands_mut(op).iter_mut().for_each(|operand| *operand = self.replaced.resolve(*operand));
                if let Some(call) = call {
                    if ir.kind(op) != func::RETURN {
                        spirlow_ir::bail!(ir.loc(op), "a function that is inlined must end with 'func.return'");
                    }
                    ir.results(call).zip(ir.operands(op)).for_each(|(old, &new)| self.replaced.insert(old, new));
                } else if let Some(&body) = callee(self.cx, ir, op).and_then(|name| self.bodies.get(&name)) {
                    ir.args(body)
                        .iter()
                        .zip(ir.operands(op))
                        .for_each(|(&arg, &value)| self.copier.values.insert(arg, value));
                    let copies: Vec<Op> = ir.ops(body).to_vec().into_iter().map(|op| self.copier.op(ir, op)).collect();
                    let mut call = Some(op);
                    pending.extend(copies.into_iter().rev().map(|copy| (copy, call.take())));
                } else {
                    ir.push_op(block, op);
                    blocks.extend(ir.regions(op).iter().flat_map(|&region| ir.blocks(region)));
                }
            }
        }
        Ok(())
    }
}
