//! Random graphs of blocks, run on a driver and stepped through in Rust.

use std::fmt::Write;

use crate::harness::{Driver, NATIVE, OPENCL, Suite, row};

const INVOCATIONS: usize = 64;
/// How many times an invocation may branch backwards.
const FUEL: i32 = 9;

pub fn add(suite: &mut Suite) {
    suite.add("graphs::reducible", NATIVE, |driver| check(driver, Shape::Reducible, 12, 14));
    suite.add("graphs::deeper_than_branches_nest", NATIVE, |driver| check(driver, Shape::Chain, 1, 70));
    suite.add("graphs::irreducible", &[OPENCL], |driver| check(driver, Shape::Irreducible, 6, 10));
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    Reducible,
    /// Most blocks go on to the next, or leave for the last.
    Chain,
    Irreducible,
}

/// How a block ends. Its choice depends on the value that it has computed.
#[derive(Clone)]
enum End {
    Return,
    Jump(usize),
    Branch([usize; 2]),
    Switch([usize; 4]),
    /// Back to the first while there is fuel, or on to the second.
    Repeat([usize; 2]),
}

impl End {
    fn targets(&self) -> &[usize] {
        match self {
            Self::Return => &[],
            Self::Jump(target) => std::slice::from_ref(target),
            Self::Branch(targets) | Self::Repeat(targets) => targets,
            Self::Switch(targets) => targets,
        }
    }
}

struct Graph {
    ends: Vec<End>,
    /// For each block, a dominator whose value it mixes into its own.
    uses: Vec<Option<usize>>,
}

struct Random(u64);

impl Random {
    fn below(&mut self, limit: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % limit
    }

    /// One of the set bits.
    fn among(&mut self, set: u128) -> Option<usize> {
        let members: Vec<usize> = (0..128).filter(|bit| set >> bit & 1 != 0).collect();
        (!members.is_empty()).then(|| members[self.below(members.len())])
    }
}

/// The dominators of each block, itself included, among the blocks up to it.
fn dominators(ends: &[End]) -> Vec<u128> {
    let mut sets: Vec<u128> = (0..ends.len()).map(|block| if block == 0 { 1 } else { u128::MAX }).collect();
    for _ in 0..ends.len() {
        for (from, end) in ends.iter().enumerate() {
            end.targets().iter().for_each(|&to| sets[to] &= sets[from] | 1 << to);
        }
    }
    sets.iter().enumerate().map(|(block, set)| set & ((2 << block) - 1)).collect()
}

impl Graph {
    fn random(random: &mut Random, shape: Shape, count: usize) -> Self {
        let mut ends = Vec::new();
        for block in 0..count - 1 {
            let mut ahead = || block + 1 + random.below((count - 1 - block).min(4));
            let targets = [block + 1, ahead(), ahead(), ahead()];
            ends.push(match random.below(10) {
                _ if shape == Shape::Chain && block % 10 != 9 => End::Branch([block + 1, count - 1]),
                0..=2 => End::Repeat([targets[1], targets[1]]),
                3 if block > 3 && shape != Shape::Chain => End::Return,
                4 => End::Jump(targets[1]),
                5 => End::Switch(targets),
                _ => End::Branch([targets[1], targets[0]]),
            });
        }
        ends.push(End::Return);
        let forward = dominators(&ends);
        for (block, end) in ends.iter_mut().enumerate() {
            if let End::Repeat([back, _]) = end {
                *back = if shape == Shape::Irreducible {
                    random.below(block + 1)
                } else {
                    random.among(forward[block]).unwrap()
                };
            }
        }
        let uses = dominators(&ends).iter().enumerate().map(|(block, set)| random.among(set & !(1 << block))).collect();
        Self { ends, uses }
    }

    /// A branch goes the first way unless `value & mask` is 0.
    fn run(&self, seed: i32, mask: i32) -> i32 {
        let (mut values, mut block, mut carried, mut fuel) = (vec![0; self.ends.len()], 0, seed, FUEL);
        loop {
            let mixed = carried.wrapping_add(self.uses[block].map_or(1, |other| values[other]));
            let product = mixed.wrapping_mul(1_000_003);
            let value = product ^ (product >> 9);
            values[block] = value;
            (block, carried) = match self.ends[block] {
                End::Return => return value,
                End::Jump(target) => (target, value),
                End::Branch([first, _]) if value & mask != 0 => (first, value),
                End::Branch([_, second]) => (second, mixed),
                End::Switch(targets) => (targets[value as usize & 3], if value & 1 == 0 { value } else { mixed }),
                End::Repeat([back, _]) if value & mask != 0 && fuel > 0 => {
                    fuel -= 1;
                    (back, value)
                }
                End::Repeat([_, onward]) => (onward, carried),
            };
        }
    }

    fn function(&self, name: usize, mask: i32) -> String {
        let mut text = format!("func.func @f{name}(%seed: i32) -> i32 {{\n");
        for (constant, value) in
            [("zero", 0), ("one", 1), ("three", 3), ("nine", 9), ("prime", 1_000_003), ("mask", mask), ("fuel", FUEL)]
        {
            writeln!(text, "%{constant} = arith.constant {value} : i32").unwrap();
        }
        text += "cf.br ^b0(%seed, %fuel : i32, i32)\n";
        for (n, end) in self.ends.iter().enumerate() {
            let other = self.uses[n].map_or("%one".into(), |other| format!("%value{other}"));
            let edge = |to: usize, value: &str, fuel: &str| format!("^b{to}(%{value}{n}, %{fuel}{n} : i32, i32)");
            let end = match *end {
                End::Return => format!("return %value{n} : i32"),
                End::Jump(to) => format!("cf.br {}", edge(to, "value", "fuel")),
                End::Branch([a, b]) => {
                    format!("cf.cond_br %set{n}, {}, {}", edge(a, "value", "fuel"), edge(b, "mixed", "fuel"))
                }
                End::Switch(targets) => {
                    let [a, b, c, d] =
                        [0, 1, 2, 3].map(|case| edge(targets[case], ["value", "mixed"][case % 2], "fuel"));
                    format!(
                        "%low{n} = arith.andi %value{n}, %three : i32
                             cf.switch %low{n} : i32, [default: {a}, 1: {b}, 2: {c}, 3: {d}]"
                    )
                }
                End::Repeat([back, onward]) => format!(
                    "%left{n} = arith.cmpi sgt, %fuel{n}, %zero : i32
                     %again{n} = arith.andi %set{n}, %left{n} : i1
                     %less{n} = arith.subi %fuel{n}, %one : i32
                     cf.cond_br %again{n}, {}, {}",
                    edge(back, "value", "less"),
                    edge(onward, "carried", "fuel")
                ),
            };
            writeln!(
                text,
                "^b{n}(%carried{n}: i32, %fuel{n}: i32):
                   %mixed{n} = arith.addi %carried{n}, {other} : i32
                   %product{n} = arith.muli %mixed{n}, %prime : i32
                   %high{n} = arith.shrsi %product{n}, %nine : i32
                   %value{n} = arith.xori %product{n}, %high{n} : i32
                   %bits{n} = arith.andi %value{n}, %mask : i32
                   %set{n} = arith.cmpi ne, %bits{n}, %zero : i32
                   {end}"
            )
            .unwrap();
        }
        text + "}\n"
    }
}

/// One kernel calls all the graphs, each invocation with its own number as the seed.
fn check(driver: &Driver, shape: Shape, graphs: usize, blocks: usize) {
    let (mut random, mask) = (Random(7), if shape == Shape::Chain { 0x3f0 } else { 0x10 });
    let graphs: Vec<Graph> = (0..graphs).map(|_| Graph::random(&mut random, shape, blocks)).collect();
    let functions: String = graphs.iter().enumerate().map(|(name, graph)| graph.function(name, mask)).collect();
    let call = |name: usize| {
        format!(
            "%r{name} = func.call @f{name}(%seed) : (i32) -> i32
             affine.store %r{name}, %out[%x + {}] : memref<?xi32>\n",
            name * INVOCATIONS
        )
    };
    let calls: String = (0..graphs.len()).map(call).collect();
    let text = format!(
        "gpu.module @m {{
           {functions}
           gpu.func @k(%out: memref<?xi32>) kernel attributes {{known_block_size = array<i32: {INVOCATIONS}, 1, 1>}} {{
             %x = gpu.thread_id x
             %seed = arith.index_cast %x : index to i32
             {calls}
             gpu.return
           }}
         }}"
    );
    let results = driver.run(&text, [1; 3], &[row(&vec![0i32; graphs.len() * INVOCATIONS])]).get::<i32>(0);
    for (name, (graph, found)) in graphs.iter().zip(results.chunks(INVOCATIONS)).enumerate() {
        let expected: Vec<i32> = (0..INVOCATIONS as i32).map(|seed| graph.run(seed, mask)).collect();
        assert_eq!(found, expected, "{}", graph.function(name, mask));
    }
}
