//! Memrefs. Every access checks its bounds, which keeps the generator honest.

use std::sync::MutexGuard;

use spirlow_dialects::arith::AtomicKind;
use spirlow_dialects::gpu::ReduceKind;
use spirlow_dialects::{memref, op_name, vector};
use spirlow_ir::{DYNAMIC, Entity, Name, Op, Shape, Value};

use super::numbers::combine;
use super::{Datum, Invocation};
use crate::generate::WORKGROUP;

/// A memref as the list of the places of its elements, so that no stride is ever computed.
#[derive(Clone)]
pub(super) struct View {
    buffer: usize,
    sizes: Shape,
    places: std::sync::Arc<[usize]>,
}

impl View {
    pub(super) fn dense(buffer: usize, sizes: Shape) -> Self {
        Self { buffer, places: (0..sizes.iter().product::<i64>() as usize).collect(), sizes }
    }

    fn place(&self, indices: &[i64]) -> usize {
        assert!(indices.iter().zip(&self.sizes).all(|(index, &size)| (0..size).contains(index)), "out of bounds");
        self.places[indices.iter().zip(&self.sizes).fold(0, |place, (index, size)| place * size + index) as usize]
    }
}

impl Invocation<'_> {
    fn view(&self, value: Value) -> &View {
        match &self.values[value.index()] {
            Datum::View(view) => view,
            Datum::Lanes(_) => panic!("a number stands where a memref belongs"),
        }
    }

    fn buffers(&self) -> MutexGuard<'_, Vec<Vec<u64>>> {
        self.machine.buffers.lock().expect("no invocation panicked")
    }

    fn allocate(&self, count: usize) -> usize {
        let mut buffers = self.buffers();
        buffers.push(vec![0; count]);
        buffers.len() - 1
    }

    /// The buffer that this op has in this workgroup.
    fn shared(&self, op: Op) -> usize {
        let mut shared = self.machine.shared.lock().expect("no invocation panicked");
        *shared.entry((op, self.id / WORKGROUP)).or_insert_with(|| self.allocate(WORKGROUP))
    }

    /// The buffer and the place that a memref and its indices name.
    fn element(&self, operands: &[Value]) -> (usize, usize) {
        let indices: Vec<i64> = operands[1..].iter().map(|&index| self.scalar(index) as i64).collect();
        (self.view(operands[0]).buffer, self.view(operands[0]).place(&indices))
    }

    fn update(&self, (buffer, place): (usize, usize), change: impl FnOnce(u64) -> u64) -> Datum {
        let cell = &mut self.buffers()[buffer][place];
        Datum::Lanes(vec![std::mem::replace(cell, change(*cell))])
    }

    pub(super) fn memory(&mut self, op: Op) -> Option<Datum> {
        let (cx, ir, operands) = (self.cx, self.ir, self.ir.operands(op));
        let result_shape = || Shape::from_slice(cx.shape(ir.result_type(op)).unwrap_or_default());
        Some(match ir.kind(op) {
            memref::ALLOC => Datum::View(View::dense(self.shared(op), result_shape())),
            memref::ALLOCA => Datum::View(View::dense(self.allocate(result_shape()[0] as usize), result_shape())),
            memref::CAST => Datum::View(self.view(operands[0]).clone()),
            memref::EXPAND_SHAPE | memref::COLLAPSE_SHAPE => {
                Datum::View(View { sizes: result_shape(), ..self.view(operands[0]).clone() })
            }
            memref::SUBVIEW => Datum::View(self.subview(op)),
            memref::DIM => Datum::Lanes(vec![self.view(operands[0]).sizes[self.scalar(operands[1]) as usize] as u64]),
            memref::LOAD => self.update(self.element(operands), |old| old),
            memref::STORE => self.update(self.element(&operands[1..]), |_| self.scalar(operands[0])),
            memref::ATOMIC_RMW => {
                let kind = AtomicKind::of(cx, ir, op, Name::KIND).expect("an atomic has a kind").name();
                self.update(self.element(&operands[1..]), |old| {
                    combine(kind, self.lane(operands[0]), old, self.scalar(operands[0]))
                })
            }
            // The generator uses this op on an invocation's own memory only.
            memref::GENERIC_ATOMIC_RMW => {
                let element = self.element(operands);
                let old = self.update(element, |old| old);
                let Datum::Lanes(new) = self.region(op, 0, vec![old]).remove(0) else { return None };
                self.update(element, |_| new[0])
            }
            memref::COPY => {
                let (source, target, mut buffers) = (self.view(operands[0]), self.view(operands[1]), self.buffers());
                for (&from, &to) in source.places.iter().zip(target.places.iter()) {
                    buffers[target.buffer][to] = buffers[source.buffer][from];
                }
                return None;
            }
            vector::TRANSFER_READ => {
                let (view, padding) = (self.view(operands[0]), self.scalar(operands[2]));
                let places = self.transferred(operands, operands.get(3), result_shape()[0] as usize);
                Datum::Lanes(
                    places
                        .iter()
                        .map(|place| place.map_or(padding, |place| self.buffers()[view.buffer][place]))
                        .collect(),
                )
            }
            vector::TRANSFER_WRITE => {
                let (lanes, view) = (self.lanes(operands[0]), self.view(operands[1]));
                for (place, &lane) in
                    self.transferred(&operands[1..], operands.get(3), lanes.len()).into_iter().zip(lanes)
                {
                    place.into_iter().for_each(|place| self.buffers()[view.buffer][place] = lane);
                }
                return None;
            }
            kind => panic!("the interpreter has no '{}'", op_name(cx, kind)),
        })
    }

    /// For each lane of a transfer from a memref and an index, its place unless it is masked or out of bounds.
    fn transferred(&self, operands: &[Value], mask: Option<&Value>, count: usize) -> Vec<Option<usize>> {
        let (view, start) = (self.view(operands[0]), self.scalar(operands[1]) as usize);
        let is_on = |lane: usize| mask.is_none_or(|&mask| self.lanes(mask)[lane] != 0);
        (0..count).map(|lane| view.places.get(start + lane).copied().filter(|_| is_on(lane))).collect()
    }

    /// The generator's subviews all have one axis left.
    fn subview(&self, op: Op) -> View {
        let mut computed = self.ir.operands(op)[1..].iter().map(|&value| self.scalar(value) as i64);
        let [offsets, sizes, steps] = ["static_offsets", "static_sizes", "static_strides"].map(|name| -> Shape {
            self.list(op, name)
                .into_iter()
                .filter_map(|entry| if entry == DYNAMIC { computed.next() } else { Some(entry) })
                .collect()
        });
        let (source, axis) = (self.view(self.ir.operand(op, 0)), sizes.iter().position(|&size| size != 1).unwrap_or(0));
        let place = |position: i64| {
            let mut indices = offsets.clone();
            indices[axis] += position * steps[axis];
            source.place(&indices)
        };
        View {
            buffer: source.buffer,
            sizes: Shape::from_slice(&[sizes[axis]]),
            places: (0..sizes[axis]).map(place).collect(),
        }
    }

    pub(super) fn all_reduce(&self, op: Op) -> u64 {
        let (buffer, value) = (self.shared(op), self.ir.operand(op, 0));
        let kind =
            ReduceKind::of(self.cx, self.ir, op, self.cx.name("op")).expect("the generator names the kind").name();
        self.buffers()[buffer][self.id % WORKGROUP] = self.scalar(value);
        self.barrier();
        let reduced = self.buffers()[buffer].iter().copied().reduce(|x, y| combine(kind, self.lane(value), x, y));
        self.barrier();
        reduced.unwrap_or(0)
    }
}
