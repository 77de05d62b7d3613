//! Floating-point ops on known bits, in the formats of 16 to 64 bits.
//!
//! They are computed in `f64`, which is so much wider than the others that rounding twice changes no sum, product,
//! quotient or root.

use spirlow_dialects::arith::{self, FloatPredicate, RoundingMode};
use spirlow_dialects::math;
use spirlow_ir::{Context, FloatKind, Ir, Name, Op, OpKind, Type};

use super::integers::{signed, unsigned, width};
use super::rounding_mode;

pub(super) fn evaluate(cx: &Context, ir: &Ir, op: Op, bits: &[u64]) -> Option<u64> {
    let (kind, from, to) = (ir.kind(op), cx.lane_type(ir.operand_type(op, 0)), cx.lane_type(ir.result_type(op)));
    let format = |ty| cx.as_float(ty).filter(|_| matches!(ty, Type::F16 | Type::BF16 | Type::F32 | Type::F64));
    let operand = |index: usize| Some(format(from)?.to_f64(*bits.get(index)?));
    // A conversion must not round on its way to `f64`.
    let exactly = |int: i128| (int as f64 as i128 == int).then_some(int as f64);
    let number = match kind {
        arith::BITCAST => return format(from).or(format(to)).map(|format| unsigned(bits[0], format.width())),
        arith::SITOFP => exactly(signed(bits[0], width(cx, from)?).into())?,
        arith::UITOFP => exactly(unsigned(bits[0], width(cx, from)?).into())?,
        arith::FPTOSI | arith::FPTOUI => {
            let (int, width) = (operand(0).filter(|x| x.is_finite())? as i128, width(cx, to)?);
            let kept = if kind == arith::FPTOSI {
                signed(int as u64, width).into()
            } else {
                i128::from(unsigned(int as u64, width))
            };
            return (kept == int).then_some(int as u64);
        }
        arith::CMPF => {
            return Some(compare(FloatPredicate::of(cx, ir, op, Name::PREDICATE)?, operand(0)?, operand(1)?).into());
        }
        math::ISNAN => return Some(operand(0)?.is_nan().into()),
        math::ISINF => return Some(operand(0)?.is_infinite().into()),
        math::ISFINITE => return Some(operand(0)?.is_finite().into()),
        arith::EXTF => operand(0)?,
        arith::TRUNCF if rounding_mode(cx, ir, op) == RoundingMode::ToNearestEven => operand(0)?,
        math::FMA => match format(from)? {
            FloatKind::F64 => operand(0)?.mul_add(operand(1)?, operand(2)?),
            FloatKind::F32 => (operand(0)? as f32).mul_add(operand(1)? as f32, operand(2)? as f32).into(),
            _ => return None,
        },
        _ if bits.len() == 1 => unary(kind)?(operand(0)?),
        _ => binary(kind, operand(0)?, operand(1)?)?,
    };
    // The sign of a new NaN depends on the host.
    let is_new_nan = number.is_nan() && !(0..bits.len()).filter_map(operand).any(f64::is_nan);
    Some(format(to)?.to_bits(if is_new_nan { f64::NAN } else { number }))
}

fn compare(predicate: FloatPredicate, x: f64, y: f64) -> bool {
    use FloatPredicate::*;
    let Some(order) = x.partial_cmp(&y) else {
        return matches!(predicate, Ueq | Ugt | Uge | Ult | Ule | Une | Uno | True);
    };
    match predicate {
        Oeq | Ueq => order.is_eq(),
        Ogt | Ugt => order.is_gt(),
        Oge | Uge => order.is_ge(),
        Olt | Ult => order.is_lt(),
        Ole | Ule => order.is_le(),
        One | Une => order.is_ne(),
        Ord | True => true,
        Uno | False => false,
    }
}

/// The `libm` crate gives the same bits on every host, which the system's library does not.
fn unary(kind: OpKind) -> Option<fn(f64) -> f64> {
    Some(match kind {
        arith::NEGF => |x| -x,
        math::ABSF => f64::abs,
        math::FLOOR => f64::floor,
        math::CEIL => f64::ceil,
        math::TRUNC => f64::trunc,
        math::ROUND => f64::round,
        math::ROUNDEVEN => f64::round_ties_even,
        math::SQRT => f64::sqrt,
        math::RSQRT => |x| x.sqrt().recip(),
        math::CBRT => libm::cbrt,
        math::EXP => libm::exp,
        math::EXP2 => libm::exp2,
        math::EXPM1 => libm::expm1,
        math::LOG => libm::log,
        math::LOG2 => libm::log2,
        math::LOG10 => libm::log10,
        math::LOG1P => libm::log1p,
        math::SIN => libm::sin,
        math::COS => libm::cos,
        math::TAN => libm::tan,
        math::ASIN => libm::asin,
        math::ACOS => libm::acos,
        math::ATAN => libm::atan,
        math::SINH => libm::sinh,
        math::COSH => libm::cosh,
        math::TANH => libm::tanh,
        _ => return None,
    })
}

fn binary(kind: OpKind, x: f64, y: f64) -> Option<f64> {
    Some(match kind {
        arith::ADDF => x + y,
        arith::SUBF => x - y,
        arith::MULF => x * y,
        arith::DIVF => x / y,
        arith::REMF => x % y,
        arith::MAXIMUMF | arith::MINIMUMF if x.is_nan() || y.is_nan() => f64::NAN,
        arith::MAXNUMF | arith::MINNUMF if x.is_nan() || y.is_nan() => x.max(y),
        arith::MAXIMUMF | arith::MAXNUMF => std::cmp::max_by(x, y, f64::total_cmp),
        arith::MINIMUMF | arith::MINNUMF => std::cmp::min_by(x, y, f64::total_cmp),
        math::COPYSIGN => x.copysign(y),
        math::POWF => libm::pow(x, y),
        math::ATAN2 => libm::atan2(x, y),
        _ => return None,
    })
}
