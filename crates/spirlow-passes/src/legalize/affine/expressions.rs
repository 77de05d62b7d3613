//! Affine expressions as `arith` ops. Their divisors are positive, and their dividends may not be.

use smallvec::SmallVec;
use spirlow_dialects::arith::{self, IntPredicate};
use spirlow_ir::{AffineExpr, AffineMap, AffineOp, Builder, OpKind, Value};

use crate::emit::{Emit, Mixed};

pub(super) fn evaluate(b: &mut Builder<'_>, map: &AffineMap, inputs: &[Value]) -> SmallVec<[Mixed; 4]> {
    let (dims, symbols) = inputs.split_at(map.dims as usize);
    map.results.iter().map(|result| expression(b, result, dims, symbols)).collect()
}

fn expression(b: &mut Builder<'_>, expr: &AffineExpr, dims: &[Value], symbols: &[Value]) -> Mixed {
    let (op, [lhs, rhs]) = match expr {
        AffineExpr::Dim(index) => return Mixed::of(b, dims[*index as usize]),
        AffineExpr::Symbol(index) => return Mixed::of(b, symbols[*index as usize]),
        AffineExpr::Constant(value) => return Mixed::Known(*value),
        AffineExpr::Binary(op, sides) => (*op, &**sides),
    };
    let lhs = expression(b, lhs, dims, symbols);
    if let (AffineOp::Add, AffineExpr::Binary(AffineOp::Mul, factors)) = (op, rhs)
        && let [subtrahend, AffineExpr::Constant(-1)] = &**factors
    {
        let subtrahend = expression(b, subtrahend, dims, symbols);
        return apply(b, arith::SUBI, lhs, subtrahend);
    }
    let rhs = expression(b, rhs, dims, symbols);
    match op {
        AffineOp::Add => lhs.add(b, rhs),
        AffineOp::Mul => lhs.mul(b, rhs),
        AffineOp::Mod => modulo(b, lhs, rhs),
        AffineOp::FloorDiv => floor_div(b, lhs, rhs),
        AffineOp::CeilDiv => folded(op, lhs, rhs).unwrap_or_else(|| apply(b, arith::CEILDIVSI, lhs, rhs)),
    }
}

fn folded(op: AffineOp, lhs: Mixed, rhs: Mixed) -> Option<Mixed> {
    let (Mixed::Known(lhs), Mixed::Known(rhs)) = (lhs, rhs) else { return None };
    op.apply(lhs, rhs).map(Mixed::Known)
}

fn apply(b: &mut Builder<'_>, kind: OpKind, lhs: Mixed, rhs: Mixed) -> Mixed {
    let (lhs, rhs) = (lhs.value(b), rhs.value(b));
    let result = b.binary(kind, lhs, rhs);
    Mixed::of(b, result)
}

/// The exponent of a power of two that fits an index of any width.
fn exponent(divisor: Mixed) -> Option<i64> {
    let Mixed::Known(divisor @ 1..=0x4000_0000) = divisor else { return None };
    (divisor.count_ones() == 1).then(|| divisor.trailing_zeros().into())
}

pub(super) fn floor_div(b: &mut Builder<'_>, lhs: Mixed, rhs: Mixed) -> Mixed {
    folded(AffineOp::FloorDiv, lhs, rhs).unwrap_or_else(|| match exponent(rhs) {
        Some(bits) => apply(b, arith::SHRSI, lhs, Mixed::Known(bits)),
        None => apply(b, arith::FLOORDIVSI, lhs, rhs),
    })
}

/// The remainder that is never negative.
pub(super) fn modulo(b: &mut Builder<'_>, lhs: Mixed, rhs: Mixed) -> Mixed {
    if let Some(known) = folded(AffineOp::Mod, lhs, rhs) {
        return known;
    }
    if let Some(bits) = exponent(rhs) {
        return apply(b, arith::ANDI, lhs, Mixed::Known((1 << bits) - 1));
    }
    let (lhs, rhs, zero) = (lhs.value(b), rhs.value(b), b.index(0));
    let remainder = b.binary(arith::REMSI, lhs, rhs);
    let (is_negative, raised) = (b.cmpi(IntPredicate::Slt, remainder, zero), b.binary(arith::ADDI, remainder, rhs));
    Mixed::Open(b.select(is_negative, raised, remainder))
}

/// The least or the greatest of some indices, as `pick` is `arith.minsi` or `arith.maxsi`.
pub(super) fn extreme(b: &mut Builder<'_>, pick: OpKind, candidates: &[Mixed]) -> Value {
    let better = |best, next| match (best, next) {
        (Mixed::Known(x), Mixed::Known(y)) => Mixed::Known(if pick == arith::MINSI { x.min(y) } else { x.max(y) }),
        _ => apply(b, pick, best, next),
    };
    candidates.iter().copied().reduce(better).unwrap_or(Mixed::Known(0)).value(b)
}
