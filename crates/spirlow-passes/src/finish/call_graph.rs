//! Who calls whom, and the variables that each entry point reaches.

use petgraph::Direction::{Incoming, Outgoing};
use petgraph::algo::{kosaraju_scc, toposort};
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::EdgeRef;
use spirlow_ir::{Context, Diagnostic, Ir, Loc, Name, Op, Result};

use super::inventory::Inventory;

/// A node's index is its function's. An edge carries its call.
pub(crate) type CallGraph = DiGraph<(), Op>;

/// For each entry point, the variables that its call tree uses, in the module's order. Recursion is refused.
pub(super) fn reached_variables(cx: &Context, ir: &Ir, inventory: &Inventory) -> Result<Vec<Vec<usize>>> {
    let mut graph = CallGraph::with_capacity(inventory.functions.len(), 0);
    for _ in &inventory.functions {
        graph.add_node(());
    }
    for (caller, function) in inventory.functions.iter().enumerate() {
        for &(callee, call) in &function.calls {
            graph.add_edge(NodeIndex::new(caller), NodeIndex::new(callee), call);
        }
    }
    let callers_first =
        toposort(&graph, None).map_err(|_| recursion(cx, ir, &graph, |node| inventory.functions[node].name))?;

    // A function that is only reached through one other is counted with it. So a set is kept only where call trees
    // meet, and neither a long chain of calls nor a tree that many entry points share is walked twice.
    let mut owners = vec![None; graph.node_count()];
    inventory.entry_points.iter().for_each(|entry| owners[entry.function] = Some(entry.function));
    for &node in &callers_first {
        let mut callers = graph.neighbors_directed(node, Incoming).filter_map(|caller| owners[caller.index()]);
        let Some(first) = callers.next() else { continue };
        let owner = if callers.all(|other| other == first) { first } else { node.index() };
        owners[node.index()].get_or_insert(owner);
    }

    let mut sets: Vec<Vec<usize>> = vec![Vec::new(); graph.node_count()];
    let mut shared_callees: Vec<Vec<usize>> = vec![Vec::new(); graph.node_count()];
    for &node in callers_first.iter().rev() {
        let Some(owner) = owners[node.index()] else { continue };
        for &global in &inventory.functions[node.index()].globals {
            sets[owner].push(global);
            sets[owner].extend(inventory.global_at(cx, ir, inventory.globals[global].op, Name::INITIALIZER));
        }
        let callees = graph.neighbors_directed(node, Outgoing).map(NodeIndex::index);
        shared_callees[owner].extend(callees.filter(|&callee| owners[callee] != Some(owner)));
        if owner == node.index() {
            let mut set = std::mem::take(&mut sets[owner]);
            sorted_once(&mut shared_callees[owner]).iter().for_each(|&callee| set.extend(&sets[callee]));
            sorted_once(&mut set);
            sets[owner] = set;
        }
    }
    Ok(inventory.entry_points.iter().map(|entry| sets[entry.function].clone()).collect())
}

fn sorted_once(items: &mut Vec<usize>) -> &[usize] {
    items.sort_unstable();
    items.dedup();
    items
}

/// Shows one cycle of a graph that has some.
pub(crate) fn recursion(cx: &Context, ir: &Ir, graph: &CallGraph, name: impl Fn(usize) -> Name) -> Diagnostic {
    const SHOWN: usize = 12;
    let mut component = vec![0; graph.node_count()];
    for (number, members) in kosaraju_scc(graph).iter().enumerate() {
        members.iter().for_each(|member| component[member.index()] = number);
    }
    let onward = |from: NodeIndex| {
        let inside = graph.edges(from).filter(|call| component[call.target().index()] == component[from.index()]);
        inside.last().map(|call| (from, *call.weight(), call.target()))
    };
    let (mut path, mut positions) = (Vec::new(), vec![None; graph.node_count()]);
    let mut next = graph.node_indices().find_map(onward);
    while let Some((from, call, to)) = next {
        if let Some(start) = positions[from.index()].replace(path.len()) {
            path.drain(..start);
            break;
        }
        path.push((cx.text(name(from.index())), ir.loc(call)));
        next = onward(to);
    }
    let (first, loc) = path.first().copied().unwrap_or(("", Loc::UNKNOWN));
    let mut cycle: String = path.iter().take(SHOWN).map(|(name, _)| format!("@{name} -> ")).collect();
    if path.len() > SHOWN {
        cycle += "... -> ";
    }
    let error =
        Diagnostic::error(loc, format!("recursion is not allowed, and these calls form a cycle: {cycle}@{first}"));
    let notes = path.iter().take(SHOWN).skip(1);
    let error = notes.fold(error, |error, (name, loc)| error.with_note(*loc, format!("@{name} continues it here")));
    error.with_help("rewrite the recursion as a loop")
}
