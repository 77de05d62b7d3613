//! Complex numbers, held as vectors of two lanes.
//!
//! The functions are the textbook formulas. They do not recover infinities from NaNs, as those of C do.

use std::ops;

use spirlow_dialects::arith::RoundingMode;
use spirlow_dialects::{complex, math, spv};
use spirlow_ir::{AttrKind, Name, Op, OpKind, Result, Type};

use super::super::Converter;
use super::formats::Format;
use super::integers::Spare;
use super::term::{Term, no_formula, only};
use super::{compute, functions};

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (kind, ty) = (c.b.ir.kind(op), c.result_type(op)?);
    let part = c.cx.lane_type(ty);
    match kind {
        complex::CONSTANT => {
            let parts = c.b.ir.attr(op, Name::VALUE).and_then(|value| c.cx.as_array(value)).unwrap_or_default();
            let bits = |&part| if let AttrKind::Float { bits, .. } = *c.cx.attr(part) { bits } else { 0 };
            let constant = c.constant(ty, c.cx.dense_attr(ty, parts.iter().map(bits).collect()));
            c.done(op, constant)
        }
        complex::CREATE => c.direct(op, spv::CompositeConstruct),
        complex::ADD => c.direct(op, spv::FAdd),
        complex::SUB => c.direct(op, spv::FSub),
        complex::NEG => c.direct(op, spv::FNegate),
        complex::BITCAST => {
            compute(c, op, |z| only(if z[0].ty == ty { z[0] } else { z[0].op_to(spv::Bitcast, ty, &[]) }))
        }
        complex::RE | complex::IM => compute(c, op, |z| only(z[0].part((kind == complex::IM).into(), ty))),
        complex::EQ | complex::NEQ => compute(c, op, |z| {
            let same = z[0].eq(z[1]);
            let same = same.part(0, Type::I1) & same.part(1, Type::I1);
            only(if kind == complex::EQ { same } else { !same })
        }),
        _ => {
            let Some(format) = c.cx.as_float(part) else { return c.no_rule() };
            let format = Format::of(format)?;
            let power_width = c.b.ir.operands(op).last().and_then(|&last| c.cx.int_width(c.b.type_of(last)));
            compute(c, op, |operands| {
                let narrow = |x| format.narrow(x, RoundingMode::ToNearestEven, part);
                let z = Complex::of(operands[0]);
                let Complex { re, im } = match (kind, power_width) {
                    (complex::ABS, _) => return only(narrow(z.abs())),
                    (complex::ANGLE, _) => return only(narrow(z.angle()?)),
                    (_, Some(width)) => z.pow(z.real(z.re.of_int(operands[1].cleaned(width, Spare::Sign))))?,
                    _ => evaluate(kind, z, operands.get(1).map_or(z, |&other| Complex::of(other)))?,
                };
                only(narrow(re).op_to(spv::CompositeConstruct, ty, &[narrow(im)]))
            })
        }
    }
}

fn evaluate<'t>(kind: OpKind, z: Complex<'t>, w: Complex<'t>) -> Result<Complex<'t>> {
    let Complex { re, im } = z;
    Ok(match kind {
        complex::CONJ => Complex { re, im: -im },
        complex::MUL => z * w,
        complex::DIV => z / w,
        complex::SIGN => {
            let size = z.abs();
            let size = size.but(size.eq(0.0), 1.0);
            Complex { re: re / size, im: im / size }
        }
        complex::SQRT => z.sqrt(),
        complex::RSQRT => z.real(re.constant(1.0)) / z.sqrt(),
        complex::EXP => z.exp()?,
        complex::LOG => z.log()?,
        complex::POW => z.pow(w)?,
        complex::EXPM1 => {
            let ([sin, cos], grown) = (sin_cos(im * 0.5)?, real(math::EXPM1, re)?);
            let sag = sin * sin * 2.0;
            Complex { re: grown * (1.0 - sag) - sag, im: (grown + 1.0) * (sin * cos * 2.0) }
        }
        complex::LOG1P => {
            let far = Complex { re: re + 1.0, im }.log()?;
            let near = real(math::LOG1P, re * (re + 2.0) + im * im)? * 0.5;
            Complex { re: far.re.but(z.abs().lt(0.5), near), ..far }
        }
        complex::SIN | complex::COS => {
            let ([sin, cos], sinh, cosh) = (sin_cos(re)?, real(math::SINH, im)?, real(math::COSH, im)?);
            match kind {
                complex::SIN => Complex { re: sin * cosh, im: cos * sinh },
                _ => Complex { re: cos * cosh, im: -(sin * sinh) },
            }
        }
        complex::TANH => z.tanh()?,
        complex::TAN => z.swapped().tanh()?.swapped(),
        complex::ATAN2 => {
            let (zz, ww) = (z * z, w * w);
            let length = Complex { re: zz.re + ww.re, im: zz.im + ww.im }.sqrt();
            let turn = (Complex { re: w.re - im, im: w.im + re } / length).log()?;
            Complex { re: turn.im, im: -turn.re }
        }
        _ => return no_formula(),
    })
}

fn real(function: OpKind, x: Term<'_>) -> Result<Term<'_>> {
    Ok(functions::evaluate(function, &[x], false)?[0])
}

fn sin_cos(x: Term<'_>) -> Result<[Term<'_>; 2]> {
    functions::evaluate(math::SINCOS, &[x], false).map(|both| [both[0], both[1]])
}

/// Its parts are `f32` or `f64`.
#[derive(Clone, Copy)]
struct Complex<'t> {
    re: Term<'t>,
    im: Term<'t>,
}

impl<'t> Complex<'t> {
    fn of(pair: Term<'t>) -> Self {
        let [re, im] = [0, 1].map(|index| pair.part(index, pair.lane).widened());
        Self { re, im }
    }

    fn real(self, re: Term<'t>) -> Self {
        Self { re, im: self.im.constant(0.0) }
    }

    fn swapped(self) -> Self {
        Self { re: self.im, im: self.re }
    }

    /// It squares only a ratio, so that nothing overflows before the result does.
    fn abs(self) -> Term<'t> {
        let (x, y) = (self.re.abs(), self.im.abs());
        let (greater, ratio) = (x.max(y), x.min(y) / x.max(y));
        let size = (greater * ratio.mul_add(ratio, 1.0).sqrt()).but(greater.eq(0.0), 0.0);
        size.unless_nan(x).unless_nan(y).but(x.is_infinite() | y.is_infinite(), f64::INFINITY)
    }

    fn angle(self) -> Result<Term<'t>> {
        Ok(functions::evaluate(math::ATAN2, &[self.im, self.re], false)?[0])
    }

    fn sqrt(self) -> Self {
        let greater = (self.re.abs() * 0.5 + self.abs() * 0.5).sqrt();
        let (lesser, is_left) = ((self.im.abs() * 0.5 / greater).but(greater.eq(0.0), 0.0), self.re.lt(0.0));
        Self { re: greater.but(is_left, lesser), im: lesser.but(is_left, greater).with_sign_of(self.im) }
    }

    fn exp(self) -> Result<Self> {
        let (size, [sin, cos]) = (real(math::EXP, self.re)?, sin_cos(self.im)?);
        Ok(Self { re: size * cos, im: (size * sin).but(self.im.eq(0.0), self.im) })
    }

    fn log(self) -> Result<Self> {
        Ok(Self { re: real(math::LOG, self.abs())?, im: self.angle()? })
    }

    fn pow(self, exponent: Self) -> Result<Self> {
        let is_zero = |z: Self| z.re.eq(0.0) & z.im.eq(0.0);
        let (power, vanishes) = ((exponent * self.log()?).exp()?, is_zero(self) & exponent.re.gt(0.0));
        let is_one = is_zero(exponent);
        Ok(Self { re: power.re.but(vanishes, 0.0).but(is_one, 1.0), im: power.im.but(vanishes | is_one, 0.0) })
    }

    fn tanh(self) -> Result<Self> {
        // Past this bound the result is 1 or -1 to the last bit, and the squares would overflow.
        let bounded = self.re.but(self.re.abs().gt(40.0), self.re.constant(40.0).with_sign_of(self.re));
        let ([sin, cos], sinh, cosh) = (sin_cos(self.im)?, real(math::SINH, bounded)?, real(math::COSH, bounded)?);
        let norm = sinh * sinh + cos * cos;
        Ok(Self { re: sinh * cosh / norm, im: sin * cos / norm })
    }
}

impl ops::Mul for Complex<'_> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        let re = self.re.mul_add(other.re, -(self.im * other.im));
        Self { re, im: self.re.mul_add(other.im, self.im * other.re) }
    }
}

impl ops::Div for Complex<'_> {
    type Output = Self;

    /// The divisor is scaled to about 1 first, so that its square neither overflows nor vanishes.
    fn div(self, other: Self) -> Self {
        let scale = other.re.abs().max(other.im.abs());
        let mirrored = Self { re: other.re / scale, im: -other.im / scale };
        let (product, norm) = (self * mirrored, other.re * mirrored.re - other.im * mirrored.im);
        Self { re: product.re / norm, im: product.im / norm }
    }
}
