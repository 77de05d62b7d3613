//! Powers, roots and the remainder.

use spirlow_dialects::spv::{self, gl};
use spirlow_ir::Type;

use super::super::term::Term;
use super::exponential::exp_of_sum;
use super::logarithm::log_in_two;
use super::tables;

fn one(like: Term<'_>) -> Term<'_> {
    if like.is_float() { like.constant(1.0) } else { like.constant(1) }
}

/// `base` to the magnitude of a signed integer, by repeated squaring.
pub(in super::super) fn whole_power<'t>(base: Term<'t>, exponent: Term<'t>) -> Term<'t> {
    let unused = 64 - exponent.width();
    if let Some(bits) = exponent.known_bits() {
        return unrolled(base, (((bits << unused) as i64) >> unused).unsigned_abs());
    }
    let on_scalars = |[base, count]: [Term<'t>; 2]| {
        let step = |[product, square, count]: [Term<'t>; 3]| {
            [product.but(count.has(1), product * square), square * square, count >> 1]
        };
        [Term::repeat([one(base), base, count], |[.., count]| count.ne(0), step)[0]]
    };
    Term::per_lane([base, exponent.abs()], on_scalars)[0]
}

fn unrolled(base: Term<'_>, count: u64) -> Term<'_> {
    let Some(top) = count.checked_ilog2() else { return one(base) };
    (0..top).rev().fold(base, |power, bit| if count >> bit & 1 == 0 { power * power } else { power * power * base })
}

/// A float to the power of a signed integer.
pub(in super::super) fn integer_power<'t>(base: Term<'t>, exponent: Term<'t>) -> Term<'t> {
    let power = whole_power(base, exponent);
    match exponent.known_bits() {
        Some(bits) if bits >> (exponent.width() - 1) & 1 == 0 => power,
        _ => power.but(exponent.lt(0), 1.0 / power),
    }
}

/// The powers that a few products give as accurately.
pub(super) fn by_constant<'t>(x: Term<'t>, y: Term<'t>) -> Option<Term<'t>> {
    let exponent = y.known_float().filter(|exponent| [0.0, 1.0, 2.0, 3.0, 4.0].contains(exponent))?;
    Some(unrolled(x, exponent as u64))
}

pub(super) fn power<'t>(x: Term<'t>, y: Term<'t>, approximate: bool) -> Term<'t> {
    // Past this bound every exponent is even, and takes any base but 1 out of range.
    let (size, bounded) = (x.abs(), y.clamped(2f64.powi(64)));
    let ordinary = if approximate && x.lane == Type::F32 && !x.is_opencl() {
        size.op(gl::Pow, &[bounded])
    } else {
        let ([high, low], short) = (log_in_two(size), bounded.shortened());
        exp_of_sum(short * high, (bounded - short).mul_add(high, bounded * low))
    };
    let is_zero = size.eq(0.0);
    let extreme = x.constant(f64::INFINITY).but(is_zero ^ y.lt(0.0), 0.0);
    let (is_whole, half) = (bounded.floor().eq(bounded), bounded * 0.5);
    let is_odd = is_whole & half.floor().ne(half);
    let signed = ordinary.but(is_zero | size.is_infinite(), extreme).negated_if(is_odd & x.is_negative());
    let has_no_value = x.lt(0.0) & x.is_finite() & !is_whole | x.is_nan() | y.is_nan();
    signed.but(has_no_value, f64::NAN).but(y.eq(0.0) | x.eq(1.0), 1.0)
}

pub(super) fn cbrt(x: Term<'_>) -> Term<'_> {
    let (significand, exponent) = x.abs().decomposed(1.0);
    // The offset keeps the division to positive numbers, where it rounds down.
    let third = (exponent + 1200) / 3 - 400;
    let cube = significand * x.two_to(exponent - third * 3);
    let root = (0..x.by_precision(2, 3))
        .fold(tables::CBRT.at(cube), |root, _| (cube / (root * root) - root).mul_add(1.0 / 3.0, root));
    (root * x.two_to(third)).with_sign_of(x).but(x.eq(0.0) | !x.is_finite(), x)
}

/// Long division, a bit at a time, in which every step is exact.
pub(super) fn remainder<'t>(x: Term<'t>, y: Term<'t>) -> Term<'t> {
    let (size, divisor) = (x.abs(), y.abs());
    let has_no_value = !x.is_finite() | divisor.test(spv::FUnordEqual, &[y.constant(0.0)]);
    let (top, (significand, bottom)) = (size.decomposed(1.0).1, divisor.decomposed(1.0));
    let steps = (top - bottom).but(has_no_value | size.lt(divisor), -1);
    let on_scalars = |initial: [Term<'t>; 3]| {
        let step = |[rest, part, steps]: [Term<'t>; 3]| [rest.but(rest.ge(part), rest - part), part * 0.5, steps - 1];
        [Term::repeat(initial, |[.., steps]| steps.ge(0), step)[0]]
    };
    Term::per_lane([size, significand.scaled(top), steps], on_scalars)[0].with_sign_of(x).but(has_no_value, f64::NAN)
}
