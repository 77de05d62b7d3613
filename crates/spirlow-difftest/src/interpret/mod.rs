//! The reference: runs source ops as MLIR defines them. It shares the parser with the compiler, and nothing after it.
//!
//! Each invocation is a thread, so that barriers need no more than a real barrier. It knows the ops that the generator
//! writes, and panics on others.

mod memory;
mod numbers;
mod vectors;

use std::collections::HashMap;
use std::sync::{Barrier, Mutex};

use spirlow_dialects::{Family, arith, cf, family, func, gpu, memref, scf, vector};
use spirlow_ir::{Block, Context, Entity, Ir, Name, Op, Shape, Value};

use self::memory::View;
use crate::generate::{THREADS, WORKGROUP};
use crate::lane::Lane;

/// A kernel argument: the bits of its elements, and its shape if it is a memref.
#[derive(Clone, PartialEq, Debug)]
pub struct Data {
    pub lane: Lane,
    pub shape: Option<Vec<usize>>,
    pub bits: Vec<u64>,
}

#[derive(Clone)]
enum Datum {
    Lanes(Vec<u64>),
    View(View),
}

struct Machine {
    buffers: Mutex<Vec<Vec<u64>>>,
    /// The buffer that an op has in a workgroup.
    shared: Mutex<HashMap<(Op, usize), usize>>,
    barriers: [Barrier; THREADS / WORKGROUP],
    functions: HashMap<Name, Op>,
}

struct Invocation<'a> {
    machine: &'a Machine,
    cx: &'a Context,
    ir: &'a Ir,
    id: usize,
    values: Vec<Datum>,
}

/// The arguments of `@main` after it has run.
pub fn run(text: &str, arguments: &[Data]) -> Result<Vec<Data>, String> {
    let (cx, mut ir) = (Context::new(), Ir::default());
    let root =
        spirlow_text::parse(&cx, &mut ir, text, &Default::default()).map_err(|error| error.message().to_owned())?;
    let functions = ir.walk(root).filter_map(|op| Some((ir.symbol_name(&cx, op)?, op))).collect();
    let buffers = Mutex::new(arguments.iter().map(|argument| argument.bits.clone()).collect());
    let barriers = std::array::from_fn(|_| Barrier::new(WORKGROUP));
    let machine = Machine { buffers, shared: Mutex::default(), barriers, functions };
    let datum = |(buffer, argument): (usize, &Data)| match &argument.shape {
        Some(shape) => Datum::View(View::dense(buffer, shape.iter().map(|&size| size as i64).collect())),
        None => Datum::Lanes(argument.bits.clone()),
    };
    std::thread::scope(|scope| {
        for id in 0..THREADS {
            let values = vec![Datum::Lanes(Vec::new()); ir.value_count()];
            let mut invocation = Invocation { machine: &machine, cx: &cx, ir: &ir, id, values };
            let (main, data) = (machine.functions[&cx.name("main")], arguments.iter().enumerate().map(datum).collect());
            scope.spawn(move || invocation.region(main, 0, data));
        }
    });
    let buffers = machine.buffers.into_inner().expect("no invocation panicked");
    Ok(arguments.iter().zip(buffers).map(|(argument, bits)| Data { bits, ..argument.clone() }).collect())
}

impl Invocation<'_> {
    fn lanes(&self, value: Value) -> &[u64] {
        match &self.values[value.index()] {
            Datum::Lanes(lanes) => lanes,
            Datum::View(_) => panic!("a memref stands where a number belongs"),
        }
    }

    fn scalar(&self, value: Value) -> u64 {
        self.lanes(value)[0]
    }

    fn lane(&self, value: Value) -> Lane {
        Lane::of(self.cx.lane_type(self.ir.type_of(value)))
    }

    fn data(&self, values: &[Value]) -> Vec<Datum> {
        values.iter().map(|value| self.values[value.index()].clone()).collect()
    }

    fn list(&self, op: Op, name: &str) -> Shape {
        self.ir.attr(op, self.cx.name(name)).and_then(|list| self.cx.int_list(list)).unwrap_or_default()
    }

    fn bind(&mut self, values: impl Iterator<Item = Value>, data: Vec<Datum>) {
        values.zip(data).for_each(|(value, datum)| self.values[value.index()] = datum);
    }

    /// Runs a region of `op` to its end, and returns the operands of the terminator that leaves it.
    fn region(&mut self, op: Op, position: usize, mut data: Vec<Datum>) -> Vec<Datum> {
        let ir = self.ir;
        let mut block: Option<Block> = ir.entry(ir.regions(op)[position]);
        while let Some(current) = block {
            self.bind(ir.args(current).iter().copied(), data);
            let (&end, ops) = ir.ops(current).split_last().expect("a block has a terminator");
            for &op in ops {
                let results = self.op(op);
                self.bind(ir.results(op), results);
            }
            let edge = ir.edges(end).nth(self.taken_edge(end));
            (block, data) = (edge.map(|edge| edge.0), self.data(edge.map_or(ir.operands(end), |edge| edge.1)));
        }
        data
    }

    fn taken_edge(&self, end: Op) -> usize {
        match self.ir.kind(end) {
            cf::COND_BR => usize::from(self.scalar(self.ir.operand(end, 0)) == 0),
            cf::SWITCH => self.matching_case(end, "case_values"),
            _ => 0,
        }
    }

    /// Zero for the default, else one more than the position of the case.
    fn matching_case(&self, op: Op, cases: &str) -> usize {
        let flag = self.ir.operand(op, 0);
        let flag = self.lane(flag).signed(self.scalar(flag));
        self.list(op, cases).iter().position(|&case| case == flag).map_or(0, |position| position + 1)
    }

    fn op(&mut self, op: Op) -> Vec<Datum> {
        let (kind, operands) = (self.ir.kind(op), self.ir.operands(op));
        let number = |number: usize| vec![Datum::Lanes(vec![number as u64])];
        match kind {
            gpu::GLOBAL_ID => number(self.id),
            gpu::THREAD_ID => number(self.id % WORKGROUP),
            gpu::BARRIER => {
                self.barrier();
                Vec::new()
            }
            gpu::ALL_REDUCE => vec![Datum::Lanes(vec![self.all_reduce(op)])],
            func::CALL => {
                let callee = self.ir.attr(op, Name::CALLEE).and_then(|callee| self.cx.name_value(callee));
                self.region(self.machine.functions[&callee.expect("a call names its callee")], 0, self.data(operands))
            }
            scf::EXECUTE_REGION => self.region(op, 0, Vec::new()),
            scf::IF => self.region(op, usize::from(self.scalar(operands[0]) == 0), Vec::new()),
            scf::INDEX_SWITCH => self.region(op, self.matching_case(op, "cases"), Vec::new()),
            scf::FOR => {
                let lane = self.lane(operands[0]);
                let [lower, upper, step] = [0, 1, 2].map(|position| lane.signed(self.scalar(operands[position])));
                (lower..upper).step_by(step as usize).fold(self.data(&operands[3..]), |mut carried, counter| {
                    carried.insert(0, Datum::Lanes(vec![lane.wrap(counter as u64)]));
                    self.region(op, 0, carried)
                })
            }
            scf::WHILE => {
                let mut carried = self.data(operands);
                loop {
                    carried = self.region(op, 0, carried);
                    if matches!(carried.remove(0), Datum::Lanes(condition) if condition[0] == 0) {
                        return carried;
                    }
                    carried = self.region(op, 1, carried);
                }
            }
            arith::SELECT if self.lanes(operands[0]).len() == 1 => {
                self.data(&[operands[2 - self.scalar(operands[0]) as usize]])
            }
            vector::TRANSFER_READ | vector::TRANSFER_WRITE | memref::LOAD => self.memory(op).into_iter().collect(),
            _ => match family(kind) {
                Some(Family::MemRef) => self.memory(op).into_iter().collect(),
                Some(Family::Vector) => vec![Datum::Lanes(self.vector(op))],
                _ => self.numbers(op).into_iter().map(Datum::Lanes).collect(),
            },
        }
    }

    fn barrier(&self) {
        self.machine.barriers[self.id / WORKGROUP].wait();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn invocations_see_each_other_across_a_barrier() {
        let text = "gpu.module @m { gpu.func @main(%io: memref<8xi8>) kernel {
            %one = arith.constant 1 : index
            %g = gpu.global_id x
            %t = gpu.thread_id x
            %shared = memref.alloc() : memref<4xi8, 3>
            %v = memref.load %io[%g] : memref<8xi8>
            %doubled = arith.addi %v, %v : i8
            memref.store %doubled, %shared[%t] : memref<4xi8, 3>
            gpu.barrier
            %other = arith.xori %t, %one : index
            %w = memref.load %shared[%other] : memref<4xi8, 3>
            memref.store %w, %io[%g] : memref<8xi8>
            gpu.return } }";
        let io = Data { lane: Lane::I8, shape: Some(vec![8]), bits: vec![1, 2, 3, 4, 5, 6, 7, 200] };
        assert_eq!(run(text, &[io]).unwrap()[0].bits, [4, 2, 8, 6, 12, 10, 144, 14]);
    }
}
