//! The exponential, and the functions that are made of it.

use std::f64::consts::{LN_2, LOG2_E};

use spirlow_dialects::spv::{cl, gl};
use spirlow_ir::Type;

use super::super::term::Term;
use super::tables;

/// Beyond this, the exponential has overflowed or vanished.
fn range(x: Term<'_>) -> f64 {
    x.by_precision(110.0, 760.0)
}

/// `exp(r) - 1`, for `|r|` up to half of ln 2.
fn near_zero(r: Term<'_>) -> Term<'_> {
    (tables::EXPM1.at(r) * r).mul_add(r, r)
}

/// `p` and the integer `n` for which `exp(high + low)` is `2ⁿ (1 + p)`.
fn reduced<'t>(high: Term<'t>, low: Option<Term<'t>>) -> (Term<'t>, Term<'t>) {
    let ln_2 = tables::LN_2.entries(high);
    let n = (low.map_or(high, |low| high + low) * LOG2_E).nearest();
    let (exact, rest) = (high - n * ln_2[0], n * -ln_2[1]);
    (near_zero(exact + low.map_or(rest, |low| low + rest)), n.to_int())
}

pub(super) fn exp(x: Term<'_>) -> Term<'_> {
    let (p, n) = reduced(x.clamped(range(x)), None);
    (p + 1.0).scaled(n).unless_nan(x)
}

/// `exp(high + low)`, with no loss from rounding the sum.
pub(super) fn exp_of_sum<'t>(high: Term<'t>, low: Term<'t>) -> Term<'t> {
    let (p, n) = reduced(high.clamped(range(high)), Some(low.but(high.abs().gt(range(high)), 0.0)));
    (p + 1.0).scaled(n)
}

/// For where the result is small beside what it is added to, so that the driver's error does not show.
fn quick_exp(x: Term<'_>) -> Term<'_> {
    if x.lane == Type::F32 { x.either(gl::Exp, cl::Exp, &[]) } else { exp(x) }
}

pub(super) fn exp2(x: Term<'_>) -> Term<'_> {
    let bounded = x.clamped(range(x) * LOG2_E);
    let n = bounded.nearest();
    (near_zero((bounded - n) * LN_2) + 1.0).scaled(n.to_int()).unless_nan(x)
}

pub(super) fn expm1(x: Term<'_>) -> Term<'_> {
    // The upper bound just overflows. Half of its power of two is still finite.
    let (p, n) = reduced(x.max(-40.0).min((x.bias() + 1) as f64 * LN_2 + 0.1), None);
    let half = x.two_to(n - 1);
    (half.mul_add(p, half - 0.5) * 2.0).or_tiny(x)
}

/// `exp(size) / 2`, which is finite for a little longer than `exp(size)` is.
fn half_exp(size: Term<'_>) -> Term<'_> {
    let (p, n) = reduced(size.min(range(size)), None);
    (p + 1.0).scaled(n - 1)
}

pub(super) fn sinh(x: Term<'_>) -> Term<'_> {
    let size = x.abs();
    let t = expm1(size.min(20.0));
    ((t + t / (t + 1.0)) * 0.5).but(size.gt(20.0), half_exp(size)).with_sign_of(x).or_tiny(x)
}

pub(super) fn cosh(x: Term<'_>) -> Term<'_> {
    let half = half_exp(x.abs());
    (half + 0.25 / half.min(1e30)).unless_nan(x)
}

pub(super) fn tanh(x: Term<'_>) -> Term<'_> {
    let size = x.abs();
    let far = 1.0 - 2.0 / (quick_exp(size.min(20.0) * 2.0) + 1.0);
    tables::TANH.odd(size).but(size.gt(0.625), far).with_sign_of(x)
}

pub(super) fn erf(x: Term<'_>) -> Term<'_> {
    let size = x.abs();
    let bounded = size.min(x.by_precision(4.0, 6.0));
    let far = 1.0 - quick_exp(tables::ERF_TAIL.at(bounded - 3.0) * bounded);
    (tables::ERF.at(x * x) * x).but(size.gt(1.0), far.with_sign_of(x))
}

pub(super) fn erfc(x: Term<'_>) -> Term<'_> {
    let size = x.abs().min(x.by_precision(11.0, 28.0));
    let short = size.shortened();
    let bell = exp_of_sum(-(short * short), (short - size) * (short + size));
    let tail = tables::ERFC.at((size - 3.0) / (size + 3.0)) / size.mul_add(2.0, 1.0) * bell;
    tail.but(x.lt(0.0), 2.0 - tail).unless_nan(x)
}
