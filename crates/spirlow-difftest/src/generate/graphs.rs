//! Reducible graphs of blocks: any forward edges, early exits, and back edges to dominators while fuel lasts.

use super::control::{Carried, declarations, names, types};
use super::{BOOL, Generator, I32, Val};

/// Where a block may go. A target past the last block is the exit.
struct Node {
    forward: Vec<usize>,
    /// The blocks that dominate this one, itself included, as bits.
    dominators: u32,
}

impl Generator<'_> {
    pub(super) fn graph(&mut self) {
        let results = self.signature();
        if self.random.one_in(2) {
            self.call(&results, |g, results| g.blocks(results, "return"));
        } else {
            self.line(format_args!("{} = scf.execute_region -> ({}) {{", names(&results), types(&results)));
            self.nested(false, |g| g.blocks(&results, "scf.yield"));
            self.line(format_args!("}}"));
        }
        self.results(&results);
    }

    fn shape(&mut self) -> Vec<Node> {
        let count = 2 + self.random.below(5);
        let mut nodes: Vec<Node> = Vec::new();
        for block in 0..count {
            let from = nodes.iter().filter(|node| node.forward.contains(&block));
            let dominators = from.map(|node| node.dominators).reduce(|a, b| a & b).unwrap_or(0) | 1 << block;
            let is_reached = |next| nodes.iter().any(|node| node.forward.contains(&next));
            let mut forward: Vec<usize> =
                (0..1 + self.random.below(3)).map(|_| block + 1 + self.random.below(count - block)).collect();
            if !is_reached(block + 1) {
                forward[0] = block + 1;
            }
            nodes.push(Node { forward, dominators });
        }
        nodes
    }

    /// The blocks of a region. Every block takes the fuel that is left, and things like `results`.
    fn blocks(&mut self, results: &[Carried], exit: &str) {
        let (nodes, label) = (self.shape(), self.name(I32).number);
        let fuel = self.number(I32, 8.0);
        let first = self.edge(label, 0, fuel, results);
        self.line(format_args!("cf.br {first}"));
        let mut scopes = vec![self.scope.clone()];
        for (block, node) in nodes.iter().enumerate() {
            // What the nearest dominator ended with is in scope.
            self.scope = scopes
                [(node.dominators & !(1 << block)).checked_ilog2().map_or(0, |parent| parent as usize + 1)]
            .clone();
            let (fuel, args) = (self.name(I32), self.renamed(results));
            self.line(format_args!("^b{label}_{block}({fuel}: i32, {}):", declarations(&args)));
            self.offer_all(&args);
            self.block(2);
            self.terminator(label, node, fuel, results);
            scopes.push(self.scope.clone());
        }
        let (fuel, args) = (self.name(I32), self.renamed(results));
        self.line(format_args!("^b{label}_{}({fuel}: i32, {}):", nodes.len(), declarations(&args)));
        self.line(format_args!("{exit} {} : {}", names(&args), types(&args)));
    }

    fn edge(&mut self, label: usize, to: usize, fuel: Val, like: &[Carried]) -> String {
        let passed = self.picked(like);
        format!("^b{label}_{to}({fuel}, {} : i32, {})", names(&passed), types(&passed))
    }

    fn terminator(&mut self, label: usize, node: &Node, fuel: Val, like: &[Carried]) {
        let fuel = self.with_number("arith.subi", fuel, 1.0);
        let edges: Vec<String> = node.forward.iter().map(|&to| self.edge(label, to, fuel, like)).collect();
        match &edges[..] {
            [forward] if self.random.one_in(3) => self.line(format_args!("cf.br {forward}")),
            [forward] => {
                let headers: Vec<usize> = (0..32).filter(|block| node.dominators >> block & 1 == 1).collect();
                let (header, wanted, zero) = (self.random.choose(&headers), self.condition(), self.number(I32, 0.0));
                let has_fuel = self.op(BOOL, format_args!("arith.cmpi sgt, {fuel}, {zero} : i32"));
                let (again, back) = (self.binary("arith.andi", wanted, has_fuel), self.edge(label, header, fuel, like));
                self.line(format_args!("cf.cond_br {again}, {back}, {forward}"));
            }
            [first, second] => {
                let condition = self.condition();
                self.line(format_args!("cf.cond_br {condition}, {first}, {second}"));
            }
            _ => {
                let any = self.pick(I32);
                let flag = self.with_number("arith.remsi", any, 3.0);
                self.line(format_args!(
                    "cf.switch {flag} : i32, [default: {}, -1: {}, 1: {}]",
                    edges[0], edges[1], edges[2]
                ));
            }
        }
    }
}
