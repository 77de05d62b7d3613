//! Turns graphs of blocks into `scf` ops, and dissolves the regions that only group ops.
//!
//! No block is copied. Each is placed once, where all the jumps to it have come together, and runs under a test of a
//! *label* when other blocks are waiting too. So invocations meet again as early as they can, and a barrier that they
//! all reach is reached by all at once. `graph` finds the loops, `variables` keeps values in scope across the new
//! regions, and `layout` builds them.

mod graph;
mod layout;
mod variables;

use spirlow_dialects::target::Api;
use spirlow_dialects::{cf, func, gpu, memref, scf, ub};
use spirlow_ir::{Context, Diagnostic, Ir, Op, OpKind, Region, Result, Types};

use self::graph::Graph;
use super::{depth, inline};
use crate::convert::TypeConverter;
use crate::emit::known_int;
use crate::rewrite::{Outcome, Rewriter};
use crate::signature;

pub(crate) fn run(cx: &Context, ir: &mut Ir, module: Op, types: &TypeConverter<'_>) -> Result<()> {
    let is_lowered = |kind| {
        matches!(
            kind,
            cf::BR
                | cf::COND_BR
                | cf::SWITCH
                | cf::ASSERT
                | ub::UNREACHABLE
                | scf::EXECUTE_REGION
                | memref::ALLOCA_SCOPE
        )
    };
    let may_have_work = ir.has_graphs() || ir.has_made(is_lowered);
    let mut functions = if may_have_work { signature::functions(ir, module) } else { Vec::new() };
    functions.retain(|&function| ir.walk(function).any(|op| is_lowered(ir.kind(op)) || has_several_blocks(ir, op)));
    if functions.is_empty() {
        return Ok(());
    }
    let has_collectives = ir.holds(module, inline::is_collective);
    let (mut rewriter, mut room) = (Rewriter::new(cx, ir), spirlow_ir::limits::ADDED_OPS);
    for function in functions {
        let ir = &mut *rewriter.b.ir;
        // Inner regions come first, so that the blocks of an outer one hold nothing but structured ops.
        let owners: Vec<Op> = ir.walk(function).filter(|&op| exit_kind(ir.kind(op)).is_some()).collect();
        for owner in owners.into_iter().rev() {
            let region = ir.regions(owner)[0];
            let ends_nowhere =
                ir.body(owner).and_then(|body| ir.terminator(body)).map(|end| ir.kind(end)) == Some(ub::UNREACHABLE);
            if let Some(exit) = exit_kind(ir.kind(owner)).filter(|_| has_several_blocks(ir, owner) || ends_nowhere) {
                let graph = Graph::of(ir, region, exit)?;
                check_reducible(ir, region, &graph, types.env.api(), has_collectives)?;
                let results: Types =
                    signature::of(cx, ir, owner).map_or_else(|| ir.result_types(owner), |ty| ty.results.clone());
                layout::rebuild(cx, ir, region, &graph, (exit, &results), &mut room)?;
            }
        }
        depth::check(ir, function)?;
        rewriter.inside(function, &mut dissolve)?;
    }
    Ok(())
}

fn has_several_blocks(ir: &Ir, op: Op) -> bool {
    ir.regions(op).first().is_some_and(|&region| ir.blocks(region).len() > 1)
}

/// The terminator that leaves the region of an op which may hold a graph.
fn exit_kind(owner: OpKind) -> Option<OpKind> {
    match owner {
        func::FUNC => Some(func::RETURN),
        gpu::FUNC => Some(gpu::RETURN),
        gpu::ALL_REDUCE => Some(gpu::YIELD),
        scf::EXECUTE_REGION => Some(scf::YIELD),
        _ => None,
    }
}

/// A dispatch loop can run any graph, but invocations may be at one block in different trips of it.
fn check_reducible(ir: &Ir, region: Region, graph: &Graph, api: Api, has_collectives: bool) -> Result<()> {
    let Some(branch) = graph.second_entry else { return Ok(()) };
    let mut ops = ir.blocks(region).iter().flat_map(|&block| ir.ops(block)).flat_map(|&op| ir.walk(op));
    let may_wait = |op| inline::is_collective(ir.kind(op)) || has_collectives && ir.kind(op) == func::CALL;
    let reason = match api {
        Api::Vulkan => "Vulkan needs structured control flow",
        _ if ops.any(may_wait) => "invocations could not be kept together for a barrier or a reduction",
        _ => return Ok(()),
    };
    let message = format!("irreducible control flow: this branch closes a loop that has several entries, and {reason}");
    Err(Diagnostic::error(ir.loc(branch), message)
        .with_help("give the loop one entry, by copying a block or with a flag"))
}

fn dissolve(r: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
    match (r.b.ir.kind(op), r.b.ir.body(op)) {
        (scf::EXECUTE_REGION | memref::ALLOCA_SCOPE, Some(body)) => {
            let (end, results) = r.inline(body, &mut dissolve)?;
            if !matches!(r.b.ir.kind(end), scf::YIELD | memref::ALLOCA_SCOPE_RETURN) {
                return Err(graph::unknown_terminator(r.b.ir, end));
            }
            Ok(Outcome::Replace(results))
        }
        (cf::ASSERT, _) if known_int(r.b.cx, r.b.ir, r.b.ir.operand(op, 0)) == Some(1) => Ok(Outcome::erase()),
        (cf::ASSERT, _) => {
            let error = Diagnostic::error(r.b.loc, "'cf.assert' cannot be lowered: a kernel has no way to abort");
            Err(error.with_help("remove it, or report the failure with 'gpu.printf' or in a buffer"))
        }
        _ => Ok(Outcome::Keep),
    }
}
