//! Ops on floating-point numbers of every format.

use spirlow_dialects::arith::{self, FastMath, FloatPredicate, RoundingMode};
use spirlow_dialects::math;
use spirlow_dialects::spv::{self, cl, gl};
use spirlow_ir::{FloatKind, Name, Op, OpKind, Result, Type, Value};

use super::super::Converter;
use super::formats::{Format, number};
use super::integers::Spare;
use super::term::{Term, Terms, as_written, only};
use super::{compute, functions, int_width};
use crate::fold::whole_number_mode;

pub(super) fn convert(c: &mut Converter<'_>, op: Op, lane: Type, source: FloatKind) -> Result<()> {
    let (kind, held) = (c.b.ir.kind(op), c.ty(lane)?);
    let predicate = FloatPredicate::of(c.cx, c.b.ir, op, Name::PREDICATE).filter(|_| kind == arith::CMPF);
    let instruction = predicate.map_or_else(|| instruction(kind, c.is_opencl(), held), comparison);
    match instruction {
        Some(plain @ (spv::FAdd | spv::FSub)) if held == lane => return sum(c, op, plain),
        // A driver multiplies by the reciprocal, which overflows in `f16` for divisors below 2⁻¹⁶.
        Some(spv::FDiv) if held == Type::F16 && !c.is_opencl() => {}
        Some(plain) if held == lane => return c.direct(op, plain),
        _ => {}
    }
    let flags = FastMath::of(c.cx, c.b.ir, op);
    let power_width = c.b.ir.operands(op).last().map_or(0, |&last| int_width(c, c.cx.lane_type(c.b.type_of(last))));
    compute(c, op, |operands| {
        let floats = if kind == math::FPOWI { &operands[..1] } else { operands };
        let x = floats.iter().map(|&operand| number(operand, source)).collect::<Result<Terms<'_>>>()?;
        if let Some(predicate) = predicate {
            return only(compare(predicate, x[0], x[1]));
        }
        let format = Format::of(source)?;
        if let Some(holds) = classify(kind, x[0], format) {
            return only(holds);
        }
        if let Some(result) = exact(kind, &x, flags) {
            return only(if held == lane { result } else { format.hold(result, held) });
        }
        let x: Terms<'_> = x.iter().map(|x| x.widened()).collect();
        let results = match (kind, instruction) {
            (math::FMA, _) => only(fused_to_odd(x[0], x[1], x[2]))?,
            (math::FPOWI, _) => only(functions::integer_power(x[0], operands[1].cleaned(power_width, Spare::Sign)))?,
            (_, Some(plain)) => only(x[0].op(plain, &x[1..]))?,
            _ => functions::evaluate(kind, &x, flags.contains(FastMath::AFN))?,
        };
        Ok(results.iter().map(|&result| format.narrow(result, RoundingMode::ToNearestEven, held)).collect())
    })
}

/// The one instruction that an op on lanes of type `held` is.
fn instruction(kind: OpKind, opencl: bool, held: Type) -> Option<OpKind> {
    let either = |on_vulkan, on_opencl| if opencl { on_opencl } else { on_vulkan };
    Some(match kind {
        arith::ADDF => spv::FAdd,
        arith::SUBF => spv::FSub,
        arith::MULF => spv::FMul,
        arith::DIVF => spv::FDiv,
        arith::NEGF => spv::FNegate,
        math::FMA => either(gl::Fma, cl::Fma),
        math::SQRT => either(gl::Sqrt, cl::Sqrt),
        math::RSQRT => either(gl::InverseSqrt, cl::Rsqrt),
        math::EXP if held == Type::F32 => either(gl::Exp, cl::Exp),
        _ => return None,
    })
}

/// Vulkan lets a driver regroup sums, which would undo a compensated one. So a sum of sums is pinned, unless it may
/// fuse with a product, which is worth too much.
fn sum(c: &mut Converter<'_>, op: Op, plain: OpKind) -> Result<()> {
    let (ty, operands) = (c.result_type(op)?, [c.operand(op, 0)?, c.operand(op, 1)?]);
    let makers = operands.map(|operand: Value| c.b.ir.defining_op(operand).map(|maker| c.b.ir.kind(maker)));
    let is_pinned = !makers.contains(&Some(spv::FMul))
        && makers.iter().any(|maker| matches!(*maker, Some(spv::FAdd | spv::FSub)))
        && !FastMath::of(c.cx, c.b.ir, op).contains(FastMath::REASSOC);
    let sum = if is_pinned { as_written(c, plain, ty, &operands) } else { c.b.value(plain, ty, &operands) };
    c.done(op, sum)
}

fn comparison(predicate: FloatPredicate) -> Option<OpKind> {
    Some(match predicate {
        FloatPredicate::Oeq => spv::FOrdEqual,
        FloatPredicate::Ogt => spv::FOrdGreaterThan,
        FloatPredicate::Oge => spv::FOrdGreaterThanEqual,
        FloatPredicate::Olt => spv::FOrdLessThan,
        FloatPredicate::Ole => spv::FOrdLessThanEqual,
        FloatPredicate::One => spv::FOrdNotEqual,
        FloatPredicate::Ueq => spv::FUnordEqual,
        FloatPredicate::Ugt => spv::FUnordGreaterThan,
        FloatPredicate::Uge => spv::FUnordGreaterThanEqual,
        FloatPredicate::Ult => spv::FUnordLessThan,
        FloatPredicate::Ule => spv::FUnordLessThanEqual,
        FloatPredicate::Une => spv::FUnordNotEqual,
        FloatPredicate::Ord | FloatPredicate::Uno | FloatPredicate::False | FloatPredicate::True => return None,
    })
}

fn compare<'t>(predicate: FloatPredicate, x: Term<'t>, y: Term<'t>) -> Term<'t> {
    match (comparison(predicate), predicate) {
        (Some(plain), _) => x.test(plain, &[y]),
        (_, FloatPredicate::Uno) => x.is_nan() | y.is_nan(),
        (_, FloatPredicate::Ord) => !(x.is_nan() | y.is_nan()),
        _ => x.constant_of(Type::I1, (predicate == FloatPredicate::True).into()),
    }
}

fn classify(kind: OpKind, x: Term<'_>, format: Format) -> Option<Term<'_>> {
    Some(match kind {
        math::ISNAN => x.is_nan(),
        math::ISINF => x.is_infinite(),
        math::ISFINITE => x.is_finite(),
        math::ISNORMAL => x.is_finite() & x.abs().ge(format.least_normal()),
        _ => return None,
    })
}

/// The ops whose result is a value of the format of their operands with no rounding.
fn exact<'t>(kind: OpKind, operands: &[Term<'t>], flags: FastMath) -> Option<Term<'t>> {
    let x = operands[0];
    Some(match kind {
        arith::NEGF => -x,
        math::ABSF => x.abs(),
        math::COPYSIGN => x.with_sign_of(operands[1]),
        arith::MAXIMUMF | arith::MINIMUMF => extreme(x, operands[1], kind == arith::MAXIMUMF, flags),
        arith::MAXNUMF | arith::MINNUMF => extreme_number(x, operands[1], kind == arith::MAXNUMF, flags),
        math::CLAMPF => extreme(extreme(x, operands[2], false, flags), operands[1], true, flags),
        _ => x.whole(whole_number_mode(kind)?),
    })
}

/// The greater or the lesser operand, or NaN if either is. -0 is less than 0.
fn extreme<'t>(x: Term<'t>, y: Term<'t>, greater: bool, flags: FastMath) -> Term<'t> {
    if flags.contains(FastMath::NNAN | FastMath::NSZ) {
        return if greater { x.max(y) } else { x.min(y) };
    }
    let (x, y) = if x.known_float().is_some() { (y, x) } else { (x, y) };
    let (ahead, behind) = if greater { (y, x) } else { (x, y) };
    // Against a constant, as in a rectifier, it is known which of two equal operands wins.
    match y.known_float() {
        Some(bound) if bound.is_nan() => y,
        Some(bound) => {
            let chosen =
                x.but(if bound.is_sign_positive() == greater { ahead.ge(behind) } else { ahead.gt(behind) }, y);
            // NVIDIA makes one instruction of that choice, which drops a NaN.
            if x.is_opencl() { chosen } else { chosen.but(x.is_nan(), f64::NAN) }
        }
        None if flags.contains(FastMath::NSZ) => x.but(ahead.gt(behind) | y.is_nan(), y),
        None => x.but(ahead.gt(behind) | y.is_nan() | x.eq(y) & behind.is_negative(), y),
    }
}

/// The greater or the lesser operand, or the other if one is NaN.
fn extreme_number<'t>(x: Term<'t>, y: Term<'t>, greater: bool, flags: FastMath) -> Term<'t> {
    if x.is_opencl() || flags.contains(FastMath::NNAN) {
        return if greater { x.max(y) } else { x.min(y) };
    }
    let by_comparison = || x.but((if greater { y.gt(x) } else { y.lt(x) }) | x.is_nan(), y);
    x.try_op(if greater { gl::NMax } else { gl::NMin }, &[y]).unwrap_or_else(by_comparison)
}

/// `x * y + z` in `f32` for narrow formats, whose products are exact there. An inexact sum is made odd, so that
/// rounding it again gives what a single rounding would.
fn fused_to_odd<'t>(x: Term<'t>, y: Term<'t>, z: Term<'t>) -> Term<'t> {
    let product = x * y;
    let sum = product + z;
    let z_part = sum - product;
    let error = (product - (sum - z_part)) + (z - z_part);
    let odd = sum.map_top_word(|bits| (bits + (bits ^ error.top_word()).shift_signed(31)) | 1);
    sum.but(error.ne(0.0), odd)
}
