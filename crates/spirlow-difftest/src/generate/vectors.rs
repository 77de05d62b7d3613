//! Ops that move values between lanes.

use super::{Generator, I32, INDEX, SHAPES, Ty, Val, list};
use crate::lane::Lane;

impl Ty {
    pub(super) fn row(lane: Lane, lanes: usize) -> Option<Self> {
        SHAPES.into_iter().find(|shape| *shape == [lanes]).map(|shape| Self { lane, shape })
    }
}

impl Generator<'_> {
    pub(super) fn weighted_sum(&mut self, lanes: Val) -> Val {
        let weights: Vec<u64> = (0..lanes.ty.lanes() as u64).map(|lane| 2 * lane + 1).collect();
        let weights = self.constant(lanes.ty, &weights);
        let weighted = self.binary("arith.muli", lanes, weights);
        let row = self.flattened(weighted);
        self.op(I32, format_args!("vector.reduction <add>, {row} : {} into i32", row.ty))
    }

    fn flattened(&mut self, value: Val) -> Val {
        match Ty::row(value.ty.lane, value.ty.lanes()).filter(|&row| row != value.ty) {
            Some(row) => self.op(row, format_args!("vector.shape_cast {value} : {} to {row}", value.ty)),
            None => value,
        }
    }

    /// A position in each axis, written out or computed.
    fn position(&mut self, ty: Ty) -> String {
        let mut axis = |&size: &usize| match self.random.one_in(3) {
            true => {
                let any = self.pick(INDEX);
                self.with_number("arith.remui", any, size as f64).to_string()
            }
            false => self.random.below(size).to_string(),
        };
        list(ty.shape.iter().map(&mut axis))
    }

    pub(super) fn vector(&mut self) {
        let ty = Ty { lane: self.any_lane(), shape: self.random.choose(&self.shapes) };
        let (x, lane) = (self.pick(ty), Ty::scalar(ty.lane));
        let value = match self.random.below(9) {
            0 => {
                let at = self.position(ty);
                self.op(lane, format_args!("vector.extract {x}[{at}] : {lane} from {ty}"))
            }
            1 => {
                let (at, new) = (self.position(ty), self.pick(lane));
                self.op(ty, format_args!("vector.insert {new}, {x}[{at}] : {lane} into {ty}"))
            }
            2 => {
                let from =
                    Ty::row(ty.lane, ty.shape[ty.shape.len() - 1]).filter(|_| self.random.one_in(2)).unwrap_or(lane);
                let source = self.pick(from);
                self.op(ty, format_args!("vector.broadcast {source} : {from} to {ty}"))
            }
            3 if ty.shape.len() == 2 => {
                let to = Ty { shape: if ty.shape == [2, 3] { &[3, 2] } else { &[2, 3] }, ..ty };
                self.op(to, format_args!("vector.transpose {x}, [1, 0] : {ty} to {to}"))
            }
            4 | 5 => self.reduction(x),
            6 => self.reinterpreted(x),
            7 => {
                let row = self.flattened(x);
                let start = self.random.below(ty.lanes());
                let to = Ty::row(ty.lane, 1 + self.random.below((ty.lanes() - start).min(6))).unwrap_or(ty);
                let slice = format!("{{offsets = [{start}], sizes = [{}], strides = [1]}}", to.lanes());
                self.op(to, format_args!("vector.extract_strided_slice {row} {slice} : {} to {to}", row.ty))
            }
            _ => {
                let first = self.flattened(x);
                let (second, count) = (self.pick(first.ty), self.random.choose(&[1, 2, 3, 4, 5, 8]));
                let (mask, to) = (
                    list((0..count).map(|_| self.random.below(2 * ty.lanes()))),
                    Ty::row(ty.lane, count).unwrap_or(ty),
                );
                self.op(to, format_args!("vector.shuffle {first}, {second} [{mask}] : {0}, {0}", first.ty))
            }
        };
        self.result(value);
    }

    fn reduction(&mut self, value: Val) -> Val {
        let kinds: &[&str] = match value.ty.lane {
            Lane::Bf16 => &["minimumf", "maxnumf"],
            Lane::Index => &["add", "minui", "maxsi", "xor"],
            lane if lane.is_float() => &["add", "maximumf", "minnumf"],
            _ => &["add", "mul", "minui", "minsi", "maxui", "maxsi", "and", "or", "xor"],
        };
        let (kind, row, lane) = (self.random.choose(kinds), self.flattened(value), Ty::scalar(value.ty.lane));
        let start = if self.random.one_in(2) { format!(", {}", self.pick(lane)) } else { String::new() };
        self.op(lane, format_args!("vector.reduction <{kind}>, {row}{start} : {} into {lane}", row.ty))
    }

    /// The same bits as integers of another width, if some vector has them.
    fn reinterpreted(&mut self, value: Val) -> Val {
        let (row, lane) = (self.flattened(value), self.random.choose(&[Lane::I8, Lane::I16, Lane::I32, Lane::I64]));
        let (bits, width) = (row.ty.lanes() * row.ty.lane.width() as usize, lane.width() as usize);
        match Ty::row(lane, bits / width).filter(|_| bits % width == 0 && row.ty.lane != Lane::Index) {
            Some(to) => self.op(to, format_args!("vector.bitcast {row} : {} to {to}", row.ty)),
            None => row,
        }
    }
}
