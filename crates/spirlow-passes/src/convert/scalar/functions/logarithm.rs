//! The logarithms, and the inverse hyperbolic functions.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, LOG2_E, LOG10_2, LOG10_E};

use super::super::term::Term;
use super::tables;

/// A positive number as `2ⁿ (1 + f)`, with `f` near zero. Then `ln(1 + f)` is `2 atanh(s)`, which is `s (2 + tail)`.
struct Parts<'t> {
    n: Term<'t>,
    f: Term<'t>,
    s: Term<'t>,
    tail: Term<'t>,
}

impl<'t> Parts<'t> {
    fn of(x: Term<'t>) -> Self {
        let (significand, exponent) = x.decomposed(FRAC_1_SQRT_2);
        let f = significand - 1.0;
        let s = f / (f + 2.0);
        let square = s * s;
        Self { n: x.of_int(exponent), f, s, tail: tables::LOG.at(square) * square }
    }

    /// `ln(1 + f)`. As `2s` is `f - sf`, the error of the division reaches only the smaller term.
    fn of_significand(&self) -> Term<'t> {
        self.s.mul_add(self.tail - self.f, self.f)
    }

    fn natural(&self) -> Term<'t> {
        let ln_2 = tables::LN_2.entries(self.n);
        self.n.mul_add(ln_2[0], self.n.mul_add(ln_2[1], self.of_significand()))
    }
}

/// What every logarithm gives outside the positive finite numbers.
fn with_edges<'t>(result: Term<'t>, x: Term<'t>) -> Term<'t> {
    result.but(!x.is_finite(), x).but(x.lt(0.0), f64::NAN).but(x.eq(0.0), f64::NEG_INFINITY)
}

pub(super) fn log(x: Term<'_>) -> Term<'_> {
    with_edges(Parts::of(x).natural(), x)
}

pub(super) fn log2(x: Term<'_>) -> Term<'_> {
    let parts = Parts::of(x);
    with_edges(parts.of_significand().mul_add(LOG2_E, parts.n), x)
}

pub(super) fn log10(x: Term<'_>) -> Term<'_> {
    // The product with the short part of log10(2) is exact, so that powers of ten come out whole.
    const SHORT: f64 = 1233.0 / 4096.0;
    const REST: f64 = 4.605_038_981_195_214e-6;
    const _: () = assert!(SHORT + REST == LOG10_2);
    let parts = Parts::of(x);
    with_edges(parts.n.mul_add(SHORT, parts.of_significand().mul_add(LOG10_E, parts.n * REST)), x)
}

pub(super) fn log1p(x: Term<'_>) -> Term<'_> {
    let sum = x + 1.0;
    let lost = (x - (sum - 1.0)) / sum.min(1e30);
    with_edges(Parts::of(sum).natural() + lost, sum).or_tiny(x)
}

/// The logarithm of a positive finite number as a short part and the rest, which together have some 10 bits more than
/// one number has.
pub(super) fn log_in_two(x: Term<'_>) -> [Term<'_>; 2] {
    let Parts { n, f, s, tail } = Parts::of(x);
    let (ln_2, short_s, short_f) = (tables::LN_2.entries(x), s.shortened(), f.shortened());
    let rest_of_s = (f - short_s * 2.0 - short_s * short_f - short_s * (f - short_f)) / (f + 2.0);
    let small = (short_s + rest_of_s).mul_add(tail, rest_of_s.mul_add(2.0, n * ln_2[1]));
    let (large, middle) = (n * ln_2[0], short_s * 2.0);
    let short = (large + middle + small).shortened();
    [short, large - short + middle + small]
}

/// `ln(1 + near)`, or `ln(2 size)` where the square of `size` has swallowed the 1 beside it.
fn inverse_hyperbolic<'t>(size: Term<'t>, near: Term<'t>) -> Term<'t> {
    let is_far = size.gt(1e9);
    let log = log1p(near.but(is_far, size - 1.0));
    log.but(is_far, log + LN_2)
}

pub(super) fn asinh(x: Term<'_>) -> Term<'_> {
    let (size, square) = (x.abs(), x * x);
    inverse_hyperbolic(size, size + square / ((square + 1.0).sqrt() + 1.0)).with_sign_of(x).or_tiny(x)
}

pub(super) fn acosh(x: Term<'_>) -> Term<'_> {
    let t = x - 1.0;
    inverse_hyperbolic(x, t + (t * (t + 2.0)).sqrt()).but(x.lt(1.0), f64::NAN).unless_nan(x)
}

pub(super) fn atanh(x: Term<'_>) -> Term<'_> {
    let size = x.abs();
    let inside = log1p(size * 2.0 / (1.0 - size)) * 0.5;
    inside.but(size.eq(1.0), f64::INFINITY).but(size.gt(1.0), f64::NAN).with_sign_of(x).or_tiny(x)
}
