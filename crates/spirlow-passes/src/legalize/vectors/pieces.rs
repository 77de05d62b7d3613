//! Which pieces stand for each split vector, and how to make a piece out of any lanes.
//!
//! A vector that has no pieces here is *whole*: a piece itself, or the result of an op that was not split.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirlow_dialects::vector;
use spirlow_ir::{
    AttrKind, Block, Builder, Context, EntityMap, Name, Result, Shape, Type, Value, Values, bail, limits,
};

use crate::emit::{Emit, known};
use crate::lanes;

const WIDEST: usize = 4;

/// Whether a type is a vector, and not one that can be a piece.
#[inline]
pub(super) fn is_split(cx: &Context, ty: Type) -> bool {
    cx.as_vector(ty).is_some_and(|vector| vector.scalable != 0 || !matches!(vector.shape[..], [2..=4]))
}

fn row_length(cx: &Context, ty: Type) -> usize {
    lanes::shape(cx, ty).last().map_or(1, |&length| length as usize)
}

/// The lanes of piece number `piece` of a type.
fn cut(cx: &Context, ty: Type, piece: usize) -> Range<usize> {
    let length = row_length(cx, ty);
    let (row, column) = (piece / length.div_ceil(WIDEST), piece % length.div_ceil(WIDEST) * WIDEST);
    row * length + column..row * length + length.min(column + WIDEST)
}

/// The lanes of each piece of a type.
pub(super) fn cuts(cx: &Context, ty: Type) -> impl ExactSizeIterator<Item = Range<usize>> {
    let length = row_length(cx, ty);
    (0..lanes::count(cx, ty) / length * length.div_ceil(WIDEST)).map(move |piece| cut(cx, ty, piece))
}

/// Which piece of a type holds a lane, and where.
pub(super) fn place(cx: &Context, ty: Type, lane: usize) -> (usize, usize) {
    let length = row_length(cx, ty);
    (lane / length * length.div_ceil(WIDEST) + lane % length / WIDEST, lane % length % WIDEST)
}

/// The type of a piece of `ty` that has this many lanes.
pub(super) fn piece_type(cx: &Context, ty: Type, lanes: usize) -> Type {
    if lanes == 1 { cx.lane_type(ty) } else { cx.vector_type(&[lanes as i64], cx.lane_type(ty)) }
}

/// A scalar, or a lane of a whole vector.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Lane {
    holder: Value,
    index: u32,
}

#[derive(Default)]
pub(super) struct Pieces {
    /// Where the pieces of each split vector start in `pool`.
    starts: EntityMap<Value, u32>,
    pool: Vec<Value>,
    /// What was assembled in each block, since a contraction asks for the same lanes many times.
    assembled: FxHashMap<(Block, SmallVec<[Lane; WIDEST]>), Value>,
}

impl Pieces {
    /// Gives `old` its pieces, and returns the value that later ops should name.
    pub(super) fn define(&mut self, b: &Builder<'_>, old: Value, pieces: &[Value]) -> Result<Value> {
        if !is_split(b.cx, b.type_of(old)) {
            return Ok(pieces[0]);
        }
        if self.pool.len() > WIDEST * limits::ADDED_OPS {
            bail!(b.loc, "the module's vectors split into more than {} pieces here", WIDEST * limits::ADDED_OPS);
        }
        self.starts.insert(old, self.pool.len() as u32);
        self.pool.extend_from_slice(pieces);
        Ok(old)
    }

    pub(super) fn lane(&self, b: &Builder<'_>, value: Value, lane: usize) -> Lane {
        let Some(start) = self.starts.get(value) else { return Lane { holder: value, index: lane as u32 } };
        let (piece, index) = place(b.cx, b.type_of(value), lane);
        Lane { holder: self.pool[start as usize + piece], index: index as u32 }
    }

    /// One piece of these lanes of a value.
    pub(super) fn gather(&mut self, b: &mut Builder<'_>, value: Value, lanes: impl Iterator<Item = usize>) -> Value {
        let lanes: SmallVec<[Lane; WIDEST]> = lanes.map(|lane| self.lane(b, value, lane)).collect();
        self.assemble(b, &lanes)
    }

    pub(super) fn piece(&mut self, b: &mut Builder<'_>, value: Value, piece: usize) -> Value {
        match self.starts.get(value) {
            Some(start) => self.pool[start as usize + piece],
            None => self.gather(b, value, cut(b.cx, b.type_of(value), piece)),
        }
    }

    pub(super) fn all(&mut self, b: &mut Builder<'_>, value: Value) -> Values {
        (0..cuts(b.cx, b.type_of(value)).len()).map(|piece| self.piece(b, value, piece)).collect()
    }

    pub(super) fn scalars(&mut self, b: &mut Builder<'_>, value: Value) -> Values {
        (0..lanes::count(b.cx, b.type_of(value))).map(|lane| self.gather(b, value, lane..lane + 1)).collect()
    }

    /// The pieces of a value of type `ty` that has these lanes.
    pub(super) fn of_scalars(&mut self, b: &mut Builder<'_>, ty: Type, scalars: &[Value]) -> Values {
        let lanes: Vec<Lane> = scalars.iter().map(|&holder| Lane { holder, index: 0 }).collect();
        cuts(b.cx, ty).map(|cut| self.assemble(b, &lanes[cut])).collect()
    }

    /// A value that an op which is not split can take.
    pub(super) fn whole(&mut self, b: &mut Builder<'_>, value: Value) -> Value {
        if self.starts.get(value).is_none() {
            return value;
        }
        let scalars = self.scalars(b, value);
        lanes::pack(b, b.type_of(value), &scalars)
    }

    /// The piece that has these lanes, with as few ops as there can be.
    pub(super) fn assemble(&mut self, b: &mut Builder<'_>, lanes: &[Lane]) -> Value {
        let (cx, first) = (b.cx, lanes[0].holder);
        let holder = b.type_of(first);
        let in_place = lanes.iter().zip(0..).all(|(&lane, index)| lane == Lane { holder: first, index });
        if in_place && lanes::count(cx, holder) == lanes.len() && !is_split(cx, holder) {
            return first;
        }
        let key = (b.block, SmallVec::from_slice(lanes));
        if let Some(&piece) = self.assembled.get(&key) {
            return piece;
        }
        let ty = piece_type(cx, holder, lanes.len());
        let piece = match *lanes {
            [lane] => scalar(b, lane),
            _ => shuffle(b, ty, lanes).unwrap_or_else(|| {
                let scalars: Values = lanes.iter().map(|&lane| self.assemble(b, &[lane])).collect();
                lanes::pack(b, ty, &scalars)
            }),
        };
        self.assembled.insert(key, piece);
        piece
    }
}

/// One `vector.shuffle`, if the lanes lie in no more than two pieces that are vectors.
fn shuffle(b: &mut Builder<'_>, ty: Type, lanes: &[Lane]) -> Option<Value> {
    let (cx, first) = (b.cx, lanes[0].holder);
    let second = lanes.iter().map(|lane| lane.holder).find(|&holder| holder != first).unwrap_or(first);
    let length =
        |holder| cx.as_vector(b.type_of(holder)).filter(|_| !is_split(cx, b.type_of(holder))).map(|it| it.shape[0]);
    let (skipped, _) = (length(first)?, length(second)?);
    let entry = |lane: &Lane| match lane.holder {
        holder if holder == first => Some(i64::from(lane.index)),
        holder if holder == second => Some(i64::from(lane.index) + skipped),
        _ => None,
    };
    let mask = cx.dense_array_attr(Type::I64, &lanes.iter().map(entry).collect::<Option<Shape>>()?);
    Some(b.value_with(vector::SHUFFLE, ty, &[first, second], &[(cx.name("mask"), mask)]))
}

/// A lane of a vector, taken from what the vector was made of if that is known.
fn scalar(b: &mut Builder<'_>, Lane { holder, index }: Lane) -> Value {
    let (cx, ty, index) = (b.cx, b.type_of(holder), index as usize);
    if let Some(op) = b.ir.defining_op(holder).filter(|&op| b.ir.kind(op) == vector::FROM_ELEMENTS) {
        return b.ir.operand(op, index);
    }
    if let Some(AttrKind::Dense { bits, .. }) = known(b.ir, holder).map(|constant| cx.attr(constant)) {
        return b.constant(cx.scalar_attr(cx.lane_type(ty), bits[index % bits.len()]));
    }
    let shape = lanes::shape(cx, ty);
    let position: Shape =
        shape.iter().zip(lanes::strides(shape)).map(|(size, step)| index as i64 / step % size).collect();
    let attrs = [(Name::STATIC_POSITION, cx.dense_array_attr(Type::I64, &position))];
    b.value_with(vector::EXTRACT, cx.lane_type(ty), &[holder], &attrs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_row_is_cut_into_fours_and_a_rest() {
        let cx = Context::new();
        let ty = cx.vector_type(&[2, 5], Type::F32);
        assert_eq!(cuts(&cx, ty).collect::<Vec<_>>(), [0..4, 4..5, 5..9, 9..10]);
        assert_eq!([4, 5, 8].map(|lane| place(&cx, ty, lane)), [(1, 0), (2, 0), (2, 3)]);
    }
}
