//! Vectors as flat lists of lanes in row-major order: where an op takes each lane from, and how lanes combine.
//!
//! A scalar counts as one lane. Splitting and conversion both build on this.

use smallvec::SmallVec;
use spirlow_dialects::vector::CombiningKind;
use spirlow_dialects::{arith, spell_type, vector};
use spirlow_ir::{
    Attr, Builder, Context, DYNAMIC, Ir, Loc, Name, NewOp, Op, Result, Shape, Type, Value, Values, bail, limits,
};

use crate::emit::{Emit, Mixed};

/// The shape of a vector. Any other type has none.
#[inline]
pub(crate) fn shape(cx: &Context, ty: Type) -> &[i64] {
    cx.as_vector(ty).map_or(&[], |vector| &vector.shape)
}

#[inline]
pub(crate) fn count(cx: &Context, ty: Type) -> usize {
    cx.as_vector(ty).map_or(1, |vector| vector.lanes())
}

/// Refuses a vector whose lanes cannot be listed.
pub(crate) fn check(cx: &Context, ty: Type) -> Result<()> {
    match cx.as_vector(ty) {
        Some(vector) if vector.scalable != 0 => {
            bail!(Loc::UNKNOWN, "'{}' is scalable, and SPIR-V has only vectors of a fixed length", spell_type(cx, ty))
        }
        Some(vector) if vector.lanes() > limits::VECTOR_LANES => {
            bail!(Loc::UNKNOWN, "'{}' has more than the limit of {} lanes", spell_type(cx, ty), limits::VECTOR_LANES)
        }
        _ => Ok(()),
    }
}

/// How many lanes lie between neighbours along each dimension.
pub(crate) fn strides(shape: &[i64]) -> Shape {
    let mut strides = Shape::from_elem(1, shape.len());
    (1..shape.len()).rev().for_each(|axis| strides[axis - 1] = strides[axis] * shape[axis]);
    strides
}

pub(crate) type Offsets = SmallVec<[usize; 16]>;

/// For each point of a box, in row-major order, `start` plus its coordinates times the steps. An axis is a size and a
/// step.
pub(crate) fn offsets(start: i64, axes: impl Iterator<Item = (i64, i64)>) -> Offsets {
    axes.filter(|&(size, _)| size != 1).fold(Offsets::from_slice(&[start as usize]), |outer, (size, step)| {
        outer.iter().flat_map(|&base| (0..size).map(move |at| base + (at * step) as usize)).collect()
    })
}

/// The list of integers in an attribute that the op's row requires.
pub(crate) fn int_list(cx: &Context, ir: &Ir, op: Op, name: &str) -> Shape {
    ir.attr(op, cx.name(name)).and_then(|list| cx.int_list(list)).unwrap_or_default()
}

/// One lane of one operand.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Pick {
    pub(crate) operand: usize,
    pub(crate) lane: usize,
}

/// The source of each lane of a result, for the ops that only rearrange lanes. A poison lane gets any source.
pub(crate) fn picks(cx: &Context, ir: &Ir, op: Op, result: usize) -> Option<SmallVec<[Pick; 16]>> {
    let (from, to) = (ir.type_of(*ir.operands(op).first()?), ir.type_of(ir.results(op).nth(result)?));
    let (source, target, lanes) = (shape(cx, from), shape(cx, to), 0..count(cx, to));
    let of_first = |lane| Pick { operand: 0, lane };
    let along = |start, steps: &[i64]| offsets(start, target.iter().copied().zip(steps.iter().copied()));
    let corner = |steps: &[i64]| int_list(cx, ir, op, "offsets").iter().zip(steps).map(|(at, step)| at * step).sum();
    Some(match ir.kind(op) {
        vector::SHAPE_CAST => lanes.map(of_first).collect(),
        vector::TO_ELEMENTS => SmallVec::from_slice(&[of_first(result)]),
        vector::FROM_ELEMENTS => lanes.map(|operand| Pick { operand, lane: 0 }).collect(),
        vector::INTERLEAVE => lanes.map(|lane| Pick { operand: lane % 2, lane: lane / 2 }).collect(),
        vector::DEINTERLEAVE => lanes.map(|lane| of_first(2 * lane + result)).collect(),
        vector::BROADCAST => {
            let mut steps = Shape::from_elem(0, target.len() - source.len());
            steps.extend(source.iter().zip(strides(source)).map(|(&size, step)| if size == 1 { 0 } else { step }));
            along(0, &steps).into_iter().map(of_first).collect()
        }
        vector::TRANSPOSE => {
            let (steps, order) = (strides(source), int_list(cx, ir, op, "permutation"));
            let steps: Shape = order.iter().map(|&axis| steps[axis as usize]).collect();
            along(0, &steps).into_iter().map(of_first).collect()
        }
        vector::EXTRACT_STRIDED_SLICE => {
            let steps = strides(source);
            along(corner(&steps), &steps).into_iter().map(of_first).collect()
        }
        vector::INSERT_STRIDED_SLICE => {
            let steps = strides(target);
            let inner = source.iter().copied().zip(steps[target.len() - source.len()..].iter().copied());
            let mut picks: SmallVec<[Pick; 16]> = lanes.map(|lane| Pick { operand: 1, lane }).collect();
            for (lane, place) in offsets(corner(&steps), inner).into_iter().enumerate() {
                *picks.get_mut(place)? = of_first(lane);
            }
            picks
        }
        vector::SHUFFLE => {
            let rows = source.first().map_or(1, |&rows| rows as usize);
            let width = count(cx, from) / rows;
            let row = |entry: i64| {
                let entry = entry.max(0) as usize;
                let (operand, row) = if entry < rows { (0, entry) } else { (1, entry - rows) };
                (0..width).map(move |lane| Pick { operand, lane: row * width + lane })
            };
            int_list(cx, ir, op, "mask").into_iter().flat_map(row).collect()
        }
        _ => return None,
    })
}

/// The position of a `vector.extract` or `vector.insert`. One that is known to be outside gives poison, so it may be
/// any other, and is 0.
pub(crate) fn position(b: &Builder<'_>, op: Op) -> SmallVec<[Mixed; 4]> {
    let whole = usize::from(b.ir.kind(op) == vector::INSERT);
    let (sizes, mut open) = (shape(b.cx, b.ir.operand_type(op, whole)), b.ir.operands(op)[whole + 1..].iter());
    let written = b.ir.attr(op, Name::STATIC_POSITION).and_then(|list| b.cx.int_list(list)).unwrap_or_default();
    let entry = |(&entry, &size): (&i64, &i64)| {
        let value = if entry == DYNAMIC { open.next() } else { None };
        match value.map_or(Mixed::Known(entry), |&value| Mixed::of(b, value)) {
            Mixed::Open(value) if size > 1 => Mixed::Open(value),
            Mixed::Known(at) if (0..size).contains(&at) => Mixed::Known(at),
            _ => Mixed::Known(0),
        }
    };
    written.iter().zip(sizes).map(entry).collect()
}

/// The constant that a `vector.step` of type `ty` is.
pub(crate) fn steps(cx: &Context, ty: Type) -> Attr {
    cx.dense_attr(ty, (0..count(cx, ty) as u64).collect())
}

/// Every lane of a value.
pub(crate) fn unpack(b: &mut Builder<'_>, value: Value) -> Values {
    let Some(vector) = b.cx.as_vector(b.type_of(value)) else { return Values::from_slice(&[value]) };
    let results = &vec![vector.element; vector.lanes()];
    let op = b.op(NewOp { operands: &[value], results, ..NewOp::of(vector::TO_ELEMENTS) });
    b.ir.results(op).collect()
}

/// The value of type `ty` that has these lanes.
pub(crate) fn pack(b: &mut Builder<'_>, ty: Type, lanes: &[Value]) -> Value {
    if b.cx.as_vector(ty).is_some() { b.value(vector::FROM_ELEMENTS, ty, lanes) } else { lanes[0] }
}

/// One step of a reduction, on scalars or lane by lane. The verifier has matched the kind to the type.
pub(crate) fn combine(b: &mut Builder<'_>, kind: CombiningKind, lhs: Value, rhs: Value) -> Value {
    let (lane, lhs, rhs) = (b.cx.lane_type(b.type_of(lhs)), as_signless(b, lhs), as_signless(b, rhs));
    let combined = b.binary(kind.op(b.cx.as_float(lane).is_some()).unwrap_or(arith::ADDI), lhs, rhs);
    b.cast(arith::BITCAST, combined, lane)
}

/// The type that `arith` computes on, where `vector` also takes signed and unsigned integers.
fn signless(cx: &Context, lane: Type) -> Type {
    cx.int_width(lane).map_or(lane, |width| cx.int_type(width))
}

fn as_signless(b: &mut Builder<'_>, value: Value) -> Value {
    b.cast(arith::BITCAST, value, signless(b.cx, b.cx.lane_type(b.type_of(value))))
}

/// An integer of any width as one of type `to`.
pub(crate) fn resize_int(b: &mut Builder<'_>, value: Value, to: Type, signed: bool) -> Value {
    let kind = match (b.cx.int_width(b.cx.lane_type(b.type_of(value))), b.cx.int_width(to)) {
        (None, _) | (_, None) if signed => arith::INDEX_CAST,
        (None, _) | (_, None) => arith::INDEX_CASTUI,
        (from, to) if from > to => arith::TRUNCI,
        _ if signed => arith::EXTSI,
        _ => arith::EXTUI,
    };
    let value = as_signless(b, value);
    let resized = b.cast(kind, value, signless(b.cx, to));
    b.cast(arith::BITCAST, resized, to)
}

/// Refuses a `vector.bitcast` between two types of lane, unless both have a fixed number of bits.
pub(crate) fn check_bitcast(cx: &Context, from: Type, to: Type) -> Result<()> {
    if from != to && [from, to].contains(&Type::INDEX) {
        bail!(Loc::UNKNOWN, "the bits of an 'index' depend on the target; use 'arith.index_cast' first");
    }
    if [from, to].iter().any(|&lane| cx.bit_width(lane) == Some(0)) {
        bail!(Loc::UNKNOWN, "an integer of no bits has no SPIR-V type");
    }
    Ok(())
}

/// The same bits as lanes of type `to`, the first lane lowest. It needs only integer ops, so it holds for emulated
/// types too.
pub(crate) fn recut(b: &mut Builder<'_>, lanes: &[Value], to: Type) -> Values {
    let [from_bits, to_bits] = [b.type_of(lanes[0]), to].map(|ty| b.cx.bit_width(ty).unwrap_or(1) as usize);
    let [from_int, to_int] = [from_bits, to_bits].map(|bits| b.cx.int_type(bits as u32));
    let sources: Values = lanes.iter().map(|&lane| b.cast(arith::BITCAST, lane, from_int)).collect();
    let lane = |position: usize| {
        let low = position * to_bits;
        let part = |source: usize| {
            let start = source * from_bits;
            let part = b.binary_int(arith::SHRUI, sources[source], low.saturating_sub(start) as i64);
            let part = resize_int(b, part, to_int, false);
            b.binary_int(arith::SHLI, part, start.saturating_sub(low) as i64)
        };
        let parts: Values = (low / from_bits..(low + to_bits).div_ceil(from_bits)).map(part).collect();
        let joined = parts[1..].iter().fold(parts[0], |joined, &part| b.binary(arith::ORI, joined, part));
        b.cast(arith::BITCAST, joined, to)
    };
    (0..lanes.len() * from_bits / to_bits).map(lane).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_run_through_a_box_with_the_last_axis_fastest() {
        assert_eq!(offsets(5, [(2, 10), (1, 7), (3, 1)].into_iter())[..], [5, 6, 7, 15, 16, 17]);
        assert_eq!(offsets(0, [(2, 0), (2, 1)].into_iter())[..], [0, 1, 0, 1]);
        assert_eq!(offsets(3, [].into_iter())[..], [3]);
    }
}
