//! Immediate dominators by the method of Lengauer and Tarjan, which no shape of graph makes quadratic.

use smallvec::SmallVec;

const NONE: u32 = u32::MAX;

/// A block, named by its place in a depth-first walk, as are those that it points to.
#[derive(Clone, Copy)]
struct Node {
    block: u32,
    parent: u32,
    /// The earliest node from which a path comes here through later nodes only.
    semi: u32,
    /// A node above this one in the forest of the nodes that are done, and the one of least `semi` on the way there.
    ancestor: u32,
    least: u32,
    /// The list of the nodes whose `semi` this is.
    first_waiting: u32,
    next_waiting: u32,
    dominator: u32,
}

struct Forest {
    nodes: Vec<Node>,
    path: Vec<u32>,
}

impl Forest {
    fn at(&mut self, node: u32) -> &mut Node {
        &mut self.nodes[node as usize]
    }

    /// The node of least `semi` between `node` and the root of its tree. It shortens the path for the next time.
    fn least_above(&mut self, node: u32) -> u32 {
        let mut top = node;
        while self.at(top).ancestor != NONE {
            self.path.push(top);
            top = self.at(top).ancestor;
        }
        let mut least = NONE;
        while let Some(step) = self.path.pop() {
            let own = self.at(step).least;
            if least == NONE || self.at(own).semi <= self.at(least).semi {
                least = own;
            }
            (self.at(step).least, self.at(step).ancestor) = (least, top);
        }
        self.at(node).least
    }
}

/// Every block can be reached from block 0, which is its own dominator.
pub(crate) fn immediate_dominators<Targets: Iterator<Item = u32>>(
    predecessors: &[SmallVec<[u32; 2]>],
    targets: impl Fn(u32) -> Targets,
) -> Vec<u32> {
    let mut forest = Forest { nodes: Vec::with_capacity(predecessors.len()), path: Vec::new() };
    let mut node_of = vec![NONE; predecessors.len()];
    let mut pending = Vec::from_iter(predecessors.first().map(|_| (0, 0)));
    while let Some((block, parent)) = pending.pop() {
        if node_of[block as usize] == NONE {
            let node = forest.nodes.len() as u32;
            node_of[block as usize] = node;
            let (ancestor, first_waiting, next_waiting) = (NONE, NONE, NONE);
            let (semi, least, dominator) = (node, node, 0);
            forest.nodes.push(Node { block, parent, semi, ancestor, least, first_waiting, next_waiting, dominator });
            pending.extend(targets(block).map(|target| (target, node)));
        }
    }

    for node in (1..forest.nodes.len() as u32).rev() {
        let Node { block, parent, mut semi, .. } = *forest.at(node);
        for &from in &predecessors[block as usize] {
            let least = forest.least_above(node_of[from as usize]);
            semi = semi.min(forest.at(least).semi);
        }
        let next_waiting = std::mem::replace(&mut forest.at(semi).first_waiting, node);
        *forest.at(node) = Node { semi, next_waiting, ancestor: parent, ..*forest.at(node) };

        let mut waiting = std::mem::replace(&mut forest.at(parent).first_waiting, NONE);
        while waiting != NONE {
            let least = forest.least_above(waiting);
            forest.at(waiting).dominator = if forest.at(least).semi < parent { least } else { parent };
            waiting = forest.at(waiting).next_waiting;
        }
    }

    // Where `dominator` is not `semi`, it names an earlier node that has the same dominator.
    let mut dominators = vec![0; predecessors.len()];
    for node in 1..forest.nodes.len() as u32 {
        let Node { block, semi, dominator, .. } = *forest.at(node);
        let dominator = if dominator == semi { semi } else { forest.at(dominator).dominator };
        forest.at(node).dominator = dominator;
        dominators[block as usize] = forest.at(dominator).block;
    }
    dominators
}

#[cfg(test)]
mod tests {
    use super::*;

    const BLOCKS: u32 = 5;

    fn reached(edges: &[(u32, u32)], without: u32) -> Vec<u32> {
        let mut seen = Vec::from_iter(Some(0).filter(|_| without != 0));
        while let Some(&(_, to)) =
            edges.iter().find(|(from, to)| seen.contains(from) && !seen.contains(to) && *to != without)
        {
            seen.push(to);
        }
        seen
    }

    #[test]
    fn every_graph_of_five_blocks_agrees_with_the_definition() {
        let pairs = (0..BLOCKS).flat_map(|from| (1..BLOCKS).map(move |to| (from, to)));
        let pairs: Vec<_> = pairs.filter(|(from, to)| from != to).collect();
        for chosen in 0..1u32 << pairs.len() {
            let edges: Vec<_> = (0..pairs.len()).filter(|at| chosen >> at & 1 == 1).map(|at| pairs[at]).collect();
            if reached(&edges, NONE).len() < BLOCKS as usize {
                continue;
            }
            let into = |block| edges.iter().filter(|edge| edge.1 == block).map(|edge| edge.0).collect();
            let predecessors: Vec<_> = (0..BLOCKS).map(into).collect();
            let targets = |block| edges.iter().filter(move |edge| edge.0 == block).map(|edge| edge.1);
            let closest = |block| {
                let cut_off = (0..BLOCKS).filter(|&other| other != block && !reached(&edges, other).contains(&block));
                cut_off.max_by_key(|&other| reached(&edges, other).len()).unwrap_or(0)
            };
            let expected: Vec<_> = (0..BLOCKS).map(closest).collect();
            assert_eq!(immediate_dominators(&predecessors, targets), expected, "{edges:?}");
        }
    }
}
