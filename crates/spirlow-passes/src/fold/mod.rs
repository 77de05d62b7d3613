//! What an `arith`, `index` or `math` op is known to give without running it.
//!
//! An op whose result is undefined, such as a division by zero, is left alone. So is one on `index` whose result
//! depends on whether that has 32 or 64 bits.

mod floats;
mod integers;

use smallvec::SmallVec;
use spirlow_dialects::arith::{IntPredicate, RoundingMode};
use spirlow_dialects::{Family, arith, family, index, math};
use spirlow_ir::{Attr, AttrKind, Context, Ir, Name, Op, OpKind, Type, Value};

use crate::emit::known;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Folded {
    /// It has the type of the result.
    Constant(Attr),
    Value(Value),
}

pub(crate) fn fold(cx: &Context, ir: &Ir, op: Op) -> Option<Folded> {
    let kind = as_arith(ir.kind(op));
    if !matches!(family(kind), Some(Family::Arith | Family::Math)) || ir.results(op).len() != 1 {
        return None;
    }
    evaluate(cx, ir, op, kind).map(Folded::Constant).or_else(|| simplify(cx, ir, op, kind))
}

/// Folds an op whose operands are all constant, lane by lane.
fn evaluate(cx: &Context, ir: &Ir, op: Op, kind: OpKind) -> Option<Attr> {
    let lanes_of = |&operand: &Value| match cx.attr(known(ir, operand)?) {
        AttrKind::Dense { bits, .. } => Some(SmallVec::<[u64; 4]>::from_slice(bits)),
        _ => splat_bits(cx, known(ir, operand)?).map(|bits| SmallVec::from_elem(bits, 1)),
    };
    let operands = ir.operands(op).iter().map(lanes_of).collect::<Option<SmallVec<[_; 3]>>>()?;
    let count = operands.iter().map(SmallVec::len).max().filter(|_| operands.iter().all(|lanes| !lanes.is_empty()))?;
    let ty = ir.result_type(op);
    let (from, to) = (cx.lane_type(ir.operand_type(op, 0)), cx.lane_type(ty));
    let lane = |lane: usize| {
        let bits: SmallVec<[u64; 3]> = operands.iter().map(|lanes| lanes[lane % lanes.len()]).collect();
        match (cx.as_float(from), cx.as_float(to)) {
            _ if kind == arith::SELECT => None,
            (None, None) => integers::evaluate(cx, kind, int_predicate(cx, ir, op), &bits, [from, to]),
            _ => floats::evaluate(cx, ir, op, &bits),
        }
    };
    if ty == to {
        lane(0).map(|bits| cx.scalar_attr(ty, bits))
    } else {
        Some(cx.dense_attr(ty, (0..count).map(lane).collect::<Option<_>>()?))
    }
}

/// Folds an op that has a neutral, an absorbing or a repeated operand.
fn simplify(cx: &Context, ir: &Ir, op: Op, kind: OpKind) -> Option<Folded> {
    let bits = |value| splat_bits(cx, known(ir, value)?);
    let ty = ir.result_type(op);
    match *ir.operands(op) {
        [_, x, y] if kind == arith::SELECT && x == y => Some(Folded::Value(x)),
        [condition, x, y] if kind == arith::SELECT => Some(Folded::Value(if bits(condition)? == 0 { y } else { x })),
        [x, y] if x == y => match kind {
            arith::ANDI | arith::ORI | arith::MAXSI | arith::MAXUI | arith::MINSI | arith::MINUI => {
                Some(Folded::Value(x))
            }
            arith::SUBI | arith::XORI => constant(cx, ty, 0),
            arith::CMPI => constant(cx, ty, integers::compare(int_predicate(cx, ir, op)?, 0, 0, 1).into()),
            _ => None,
        },
        [x, y] => {
            let commutes = matches!(kind, arith::ADDI | arith::MULI | arith::ANDI | arith::ORI | arith::XORI);
            let (x, y) = if (commutes || matches!(kind, arith::ADDF | arith::MULF)) && bits(x).is_some() {
                (y, x)
            } else {
                (x, y)
            };
            with_constant(cx, kind, ty, x, bits(y)?)
        }
        _ => None,
    }
}

fn with_constant(cx: &Context, kind: OpKind, ty: Type, x: Value, bits: u64) -> Option<Folded> {
    use arith::*;
    let lane = cx.lane_type(ty);
    if let Some(format) = cx.as_float(lane) {
        let neutral = match kind {
            MULF | DIVF => 1.0,
            ADDF => -0.0,
            SUBF => 0.0,
            _ => return None,
        };
        return (format.to_f64(bits).to_bits() == f64::to_bits(neutral)).then_some(Folded::Value(x));
    }
    let value = cx.wrap_int(lane, bits as i64);
    let is_ones = value == cx.wrap_int(lane, -1) && cx.int_width(lane).is_none_or(|width| width <= 64);
    match (kind, value) {
        (ADDI | SUBI | ORI | XORI | SHLI | SHRUI | SHRSI | MAXUI, 0) => Some(Folded::Value(x)),
        (MULI | DIVUI | DIVSI | CEILDIVUI | CEILDIVSI | FLOORDIVSI, 1) => Some(Folded::Value(x)),
        (MULI | ANDI | MINUI, 0) | (REMUI | REMSI, 1) => constant(cx, ty, 0),
        (ANDI | MINUI, _) if is_ones => Some(Folded::Value(x)),
        (ORI | MAXUI, _) if is_ones => constant(cx, ty, bits),
        _ => None,
    }
}

/// Only a type of known size has constants.
fn constant(cx: &Context, ty: Type, bits: u64) -> Option<Folded> {
    let is_sized = ty == cx.lane_type(ty) || cx.shape(ty).is_some_and(|shape| shape.iter().all(|&size| size > 0));
    is_sized.then(|| Folded::Constant(cx.splat_attr(ty, bits)))
}

/// The bits of a scalar, or of the elements of a constant if they are all equal.
pub(crate) fn splat_bits(cx: &Context, attr: Attr) -> Option<u64> {
    match cx.attr(attr) {
        &AttrKind::Int { value, .. } => Some(value as u64),
        &AttrKind::Float { bits, .. } => Some(bits),
        AttrKind::Dense { bits, .. } if bits.len() == 1 => Some(bits[0]),
        _ => None,
    }
}

/// The `arith` op that an `index` op means. Any other op stands for itself.
#[inline]
pub(crate) fn as_arith(kind: OpKind) -> OpKind {
    match kind {
        index::CONSTANT | index::BOOL_CONSTANT => arith::CONSTANT,
        index::ADD => arith::ADDI,
        index::SUB => arith::SUBI,
        index::MUL => arith::MULI,
        index::DIVS => arith::DIVSI,
        index::DIVU => arith::DIVUI,
        index::CEILDIVS => arith::CEILDIVSI,
        index::CEILDIVU => arith::CEILDIVUI,
        index::FLOORDIVS => arith::FLOORDIVSI,
        index::REMS => arith::REMSI,
        index::REMU => arith::REMUI,
        index::MAXS => arith::MAXSI,
        index::MAXU => arith::MAXUI,
        index::MINS => arith::MINSI,
        index::MINU => arith::MINUI,
        index::AND => arith::ANDI,
        index::OR => arith::ORI,
        index::XOR => arith::XORI,
        index::SHL => arith::SHLI,
        index::SHRS => arith::SHRSI,
        index::SHRU => arith::SHRUI,
        index::CASTS => arith::INDEX_CAST,
        index::CASTU => arith::INDEX_CASTUI,
        index::CMP => arith::CMPI,
        _ => kind,
    }
}

/// The predicate of an `arith.cmpi` or an `index.cmp`.
pub(crate) fn int_predicate(cx: &Context, ir: &Ir, op: Op) -> Option<IntPredicate> {
    IntPredicate::of(cx, ir, op, if ir.kind(op) == index::CMP { cx.name("pred") } else { Name::PREDICATE })
}

/// How a conversion between floating-point formats rounds.
pub(crate) fn rounding_mode(cx: &Context, ir: &Ir, op: Op) -> RoundingMode {
    RoundingMode::of(cx, ir, op, cx.name("roundingmode")).unwrap_or(RoundingMode::ToNearestEven)
}

/// How an op rounds to a whole number, if that is what it does.
pub(crate) fn whole_number_mode(kind: OpKind) -> Option<RoundingMode> {
    Some(match kind {
        math::FLOOR => RoundingMode::Downward,
        math::CEIL => RoundingMode::Upward,
        math::TRUNC => RoundingMode::TowardZero,
        math::ROUND => RoundingMode::ToNearestAway,
        math::ROUNDEVEN => RoundingMode::ToNearestEven,
        _ => return None,
    })
}
