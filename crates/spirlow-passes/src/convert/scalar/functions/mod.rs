//! The elementary functions, on `f32` and `f64` terms.
//!
//! OpenCL has them all. Those of Vulkan have no `f64` form, are undefined at the edges of their domains, and may be
//! wrong in every digit near a zero. So they serve only where the source allows an approximation, and for `exp`.

mod exponential;
mod logarithm;
mod powers;
mod tables;
mod trigonometric;

use spirlow_dialects::spv::{self, cl, gl};
use spirlow_dialects::{arith, math};
use spirlow_ir::{OpKind, Result, Type};

pub(super) use powers::{integer_power, whole_power};

use super::term::{Term, Terms, no_formula, only};

/// Numbers for `f32` and for `f64`.
struct Table {
    single: &'static [f64],
    double: &'static [f64],
}

impl Table {
    fn entries(&self, like: Term<'_>) -> &'static [f64] {
        like.by_precision(self.single, self.double)
    }

    /// The polynomial with these coefficients.
    fn at<'t>(&self, x: Term<'t>) -> Term<'t> {
        let coefficients = self.entries(x);
        coefficients[1..].iter().fold(x.constant(coefficients[0]), |sum, &coefficient| sum.mul_add(x, coefficient))
    }

    /// `x + x³ p(x²)`
    fn odd<'t>(&self, x: Term<'t>) -> Term<'t> {
        let square = x * x;
        (self.at(square) * square).mul_add(x, x)
    }
}

/// The results of the op `kind`.
pub(super) fn evaluate<'t>(kind: OpKind, operands: &[Term<'t>], approximate: bool) -> Result<Terms<'t>> {
    let (x, y) = (operands[0], operands[operands.len() - 1]);
    let native = |kind| match if x.is_opencl() { in_opencl(kind) } else { in_vulkan(kind, x.lane, approximate) }? {
        // In PoCL's vector forms of these, one huge lane spoils the others.
        circular @ (cl::Sin | cl::Cos | cl::Tan) => Some(Term::per_lane([x], |[x]| [x.op(circular, &[])])[0]),
        instruction => x.try_op(instruction, &operands[1..]),
    };
    if let Some(result) = (kind == math::POWF).then(|| powers::by_constant(x, y)).flatten().or_else(|| native(kind)) {
        return only(result);
    }
    only(match kind {
        math::SINCOS => {
            let both = native(math::SIN).zip(native(math::COS)).map(<[_; 2]>::from);
            return Ok(Terms::from_slice(&both.unwrap_or_else(|| trigonometric::sin_cos(x))));
        }
        arith::REMF => powers::remainder(x, y),
        math::EXP => exponential::exp(x),
        math::EXP2 => exponential::exp2(x),
        math::EXPM1 => exponential::expm1(x),
        math::SINH => exponential::sinh(x),
        math::COSH => exponential::cosh(x),
        math::TANH => exponential::tanh(x),
        math::ERF => exponential::erf(x),
        math::ERFC => exponential::erfc(x),
        math::LOG => logarithm::log(x),
        math::LOG2 => logarithm::log2(x),
        math::LOG10 => logarithm::log10(x),
        math::LOG1P => logarithm::log1p(x),
        math::ASINH => logarithm::asinh(x),
        math::ACOSH => logarithm::acosh(x),
        math::ATANH => logarithm::atanh(x),
        math::POWF => powers::power(x, y, approximate),
        math::CBRT => powers::cbrt(x),
        math::SIN => trigonometric::sin_cos(x)[0],
        math::COS => trigonometric::sin_cos(x)[1],
        math::TAN => trigonometric::tan(x),
        math::ASIN => trigonometric::asin(x),
        math::ACOS => trigonometric::acos(x),
        math::ATAN => trigonometric::atan(x),
        math::ATAN2 => trigonometric::atan2(x, y),
        _ => return no_formula(),
    })
}

fn in_vulkan(kind: OpKind, lane: Type, approximate: bool) -> Option<OpKind> {
    Some(match kind {
        arith::REMF if approximate => spv::FRem,
        _ if lane != Type::F32 => return None,
        math::EXP => gl::Exp,
        math::EXP2 => gl::Exp2,
        _ if !approximate => return None,
        math::LOG => gl::Log,
        math::LOG2 => gl::Log2,
        math::SIN => gl::Sin,
        math::COS => gl::Cos,
        math::TAN => gl::Tan,
        math::ASIN => gl::Asin,
        math::ACOS => gl::Acos,
        math::ATAN => gl::Atan,
        _ => return None,
    })
}

fn in_opencl(kind: OpKind) -> Option<OpKind> {
    Some(match kind {
        arith::REMF => spv::FRem,
        math::EXP => cl::Exp,
        math::EXP2 => cl::Exp2,
        math::EXPM1 => cl::Expm1,
        math::SINH => cl::Sinh,
        math::COSH => cl::Cosh,
        math::TANH => cl::Tanh,
        math::ERF => cl::Erf,
        math::ERFC => cl::Erfc,
        math::LOG => cl::Log,
        math::LOG2 => cl::Log2,
        math::LOG10 => cl::Log10,
        math::LOG1P => cl::Log1p,
        math::ASINH => cl::Asinh,
        math::ACOSH => cl::Acosh,
        math::ATANH => cl::Atanh,
        math::POWF => cl::Pow,
        math::CBRT => cl::Cbrt,
        math::SIN => cl::Sin,
        math::COS => cl::Cos,
        math::TAN => cl::Tan,
        math::ASIN => cl::Asin,
        math::ACOS => cl::Acos,
        math::ATAN => cl::Atan,
        math::ATAN2 => cl::Atan2,
        _ => return None,
    })
}

impl Term<'_> {
    fn clamped(self, limit: f64) -> Self {
        self.max(-limit).min(limit)
    }

    /// This result, but `x` where that is NaN, or so near zero that the function is the identity. There a formula may
    /// lose the sign, or underflow.
    fn or_tiny(self, x: Self) -> Self {
        self.but(x.abs().test(spv::FUnordLessThan, &[x.constant(1e-18)]), x)
    }
}
