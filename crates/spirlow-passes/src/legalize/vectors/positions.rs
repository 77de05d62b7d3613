//! `vector.extract` and `vector.insert`. A position that is only known at run time selects among all that it can be.

use spirlow_dialects::arith::IntPredicate;
use spirlow_dialects::{arith, vector};
use spirlow_ir::{Builder, Name, Op, Result, Type, Value, Values};

use super::Splitter;
use super::pieces::{cuts, place};
use crate::emit::{Emit, Mixed};
use crate::lanes;
use crate::rewrite::Outcome;

/// Each lane of `whole` at which the op's part may start, with the condition for that unless it is the only one.
fn starts(b: &mut Builder<'_>, op: Op, whole: Type) -> Vec<(usize, Option<Value>)> {
    let shape = lanes::shape(b.cx, whole);
    let mut starts = vec![(0, None)];
    for ((entry, &size), step) in lanes::position(b, op).into_iter().zip(shape).zip(lanes::strides(shape)) {
        let index = match entry {
            Mixed::Open(index) => index,
            Mixed::Known(at) => {
                starts.iter_mut().for_each(|start| start.0 += (at * step) as usize);
                continue;
            }
        };
        let outer = std::mem::take(&mut starts);
        for at in 0..size {
            let coordinate = b.index(at);
            let matches = b.cmpi(IntPredicate::Eq, index, coordinate);
            for &(start, condition) in &outer {
                let condition = condition.map_or(matches, |condition| b.binary(arith::ANDI, condition, matches));
                starts.push((start + (at * step) as usize, Some(condition)));
            }
        }
    }
    starts
}

fn choose(b: &mut Builder<'_>, condition: Option<Value>, new: Value, old: Value) -> Value {
    condition.map_or(new, |condition| b.select(condition, new, old))
}

impl Splitter<'_> {
    pub(super) fn extract(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let (source, mut pieces) = (b.ir.operand(op, 0), Values::new());
        for (start, condition) in starts(b, op, b.type_of(source)) {
            for (position, cut) in cuts(b.cx, b.ir.result_type(op)).enumerate() {
                let piece = self.pieces.gather(b, source, cut.map(|lane| start + lane));
                match pieces.get_mut(position) {
                    Some(chosen) => *chosen = choose(b, condition, piece, *chosen),
                    None => pieces.push(piece),
                }
            }
        }
        self.done(b, op, &pieces)
    }

    pub(super) fn insert(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let (cx, ty) = (b.cx, b.ir.result_type(op));
        let (part, mut pieces) = (self.pieces.all(b, b.ir.operand(op, 0)), self.pieces.all(b, b.ir.operand(op, 1)));
        for (start, condition) in starts(b, op, ty) {
            let (first, lane) = place(cx, ty, start);
            for (old, &new) in pieces[first..].iter_mut().zip(&part) {
                let new = if b.type_of(new) == b.type_of(*old) {
                    new
                } else {
                    let attrs = [(Name::STATIC_POSITION, cx.dense_array_attr(Type::I64, &[lane as i64]))];
                    b.value_with(vector::INSERT, b.type_of(*old), &[new, *old], &attrs)
                };
                *old = choose(b, condition, new, *old);
            }
        }
        self.done(b, op, &pieces)
    }
}
