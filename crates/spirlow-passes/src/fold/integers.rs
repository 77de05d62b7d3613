//! Integer ops on known bits.

use spirlow_dialects::arith::IntPredicate;
use spirlow_dialects::{arith, math};
use spirlow_ir::{Context, OpKind, Type};

/// `types` are the lanes of the first operand and of the result.
pub(super) fn evaluate(
    cx: &Context,
    kind: OpKind,
    predicate: Option<IntPredicate>,
    bits: &[u64],
    types: [Type; 2],
) -> Option<u64> {
    let at = |index_width| {
        let [from, to] = types.map(|ty| if ty == Type::INDEX { Some(index_width) } else { width(cx, ty) });
        let (x, y) = (bits[0], bits[bits.len() - 1]);
        let result =
            if kind == arith::CMPI { compare(predicate?, x, y, from?).into() } else { compute(kind, x, y, from?)? };
        Some(unsigned(result, to?))
    };
    let (wide, shared_bits) = (at(64)?, width(cx, types[1]).unwrap_or(32));
    (at(32)? == unsigned(wide, shared_bits)).then_some(wide)
}

/// The width of an integer type whose values fit an attribute.
pub(super) fn width(cx: &Context, ty: Type) -> Option<u32> {
    cx.int_width(ty).filter(|width| (1..=64).contains(width))
}

pub(super) fn unsigned(bits: u64, width: u32) -> u64 {
    bits << (64 - width) >> (64 - width)
}

pub(super) fn signed(bits: u64, width: u32) -> i64 {
    (bits << (64 - width)) as i64 >> (64 - width)
}

pub(super) fn compare(predicate: IntPredicate, x: u64, y: u64, width: u32) -> bool {
    let (by_sign, by_size) = (signed(x, width).cmp(&signed(y, width)), unsigned(x, width).cmp(&unsigned(y, width)));
    match predicate {
        IntPredicate::Eq => by_size.is_eq(),
        IntPredicate::Ne => by_size.is_ne(),
        IntPredicate::Slt => by_sign.is_lt(),
        IntPredicate::Sle => by_sign.is_le(),
        IntPredicate::Sgt => by_sign.is_gt(),
        IntPredicate::Sge => by_sign.is_ge(),
        IntPredicate::Ult => by_size.is_lt(),
        IntPredicate::Ule => by_size.is_le(),
        IntPredicate::Ugt => by_size.is_gt(),
        IntPredicate::Uge => by_size.is_ge(),
    }
}

fn compute(kind: OpKind, x: u64, y: u64, width: u32) -> Option<u64> {
    let (a, b) = (signed(x, width), signed(y, width));
    let (x, y) = (unsigned(x, width), unsigned(y, width));
    let shift = (y < width.into()).then_some(y);
    let quotient = a.checked_div(b).filter(|&quotient| signed(quotient as u64, width) == quotient);
    let is_inexact = |quotient: i64| quotient * b != a;
    Some(match kind {
        arith::ADDI => x.wrapping_add(y),
        arith::SUBI => x.wrapping_sub(y),
        arith::MULI => x.wrapping_mul(y),
        arith::ANDI => x & y,
        arith::ORI => x | y,
        arith::XORI => x ^ y,
        arith::SHLI => x << shift?,
        arith::SHRUI => x >> shift?,
        arith::SHRSI => (a >> shift?) as u64,
        arith::DIVUI => x.checked_div(y)?,
        arith::REMUI => x.checked_rem(y)?,
        arith::CEILDIVUI => (y != 0).then(|| x.div_ceil(y))?,
        arith::DIVSI => quotient? as u64,
        arith::REMSI => (b != 0).then(|| a.wrapping_rem(b))? as u64,
        arith::FLOORDIVSI => (quotient? - i64::from(is_inexact(quotient?) && (a ^ b) < 0)) as u64,
        arith::CEILDIVSI => (quotient? + i64::from(is_inexact(quotient?) && (a ^ b) >= 0)) as u64,
        arith::MAXUI => x.max(y),
        arith::MINUI => x.min(y),
        arith::MAXSI => a.max(b) as u64,
        arith::MINSI => a.min(b) as u64,
        arith::EXTSI | arith::INDEX_CAST => a as u64,
        arith::EXTUI | arith::INDEX_CASTUI | arith::TRUNCI | arith::BITCAST => x,
        math::ABSI => a.unsigned_abs(),
        math::CTPOP => x.count_ones().into(),
        math::CTLZ => (x.leading_zeros() - (64 - width)).into(),
        math::CTTZ => x.trailing_zeros().min(width).into(),
        math::IPOWI => x.wrapping_pow(b.try_into().ok()?),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn on(ty: Type, kind: OpKind, x: i64, y: i64) -> Option<i64> {
        let cx = Context::new();
        evaluate(&cx, kind, None, &[x as u64, y as u64], [ty; 2]).map(|bits| cx.wrap_int(ty, bits as i64))
    }

    #[test]
    fn divisions_round_each_its_own_way() {
        let quotients = [arith::DIVSI, arith::FLOORDIVSI, arith::CEILDIVSI, arith::REMSI, arith::DIVUI];
        assert_eq!(quotients.map(|kind| on(Type::I8, kind, -7, 2)), [-3, -4, -3, -1, 124].map(Some));
    }

    #[test]
    fn undefined_results_are_left_alone() {
        assert_eq!(on(Type::I32, arith::DIVSI, i32::MIN.into(), -1), None);
        assert_eq!(on(Type::I64, arith::REMUI, 1, 0), None);
        assert_eq!(on(Type::I8, arith::SHLI, 1, 8), None);
    }

    #[test]
    fn an_index_folds_only_where_both_widths_agree() {
        assert_eq!(on(Type::INDEX, arith::SUBI, 1, 2), Some(-1));
        assert_eq!(on(Type::INDEX, arith::SHRUI, -1, 4), None);
    }
}
