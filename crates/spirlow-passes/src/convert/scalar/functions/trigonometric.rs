//! The circular functions and their inverses.

use std::f64::consts::{FRAC_2_PI, FRAC_PI_2, PI};

use spirlow_dialects::spv;
use spirlow_ir::{Type, TypeKind};

use super::super::integers::Spare;
use super::super::term::Term;
use super::super::{aggregates, constants};
use super::tables;

pub(super) fn sin_cos(x: Term<'_>) -> [Term<'_>; 2] {
    let ([sin, cos], quarters) = within_quarter(x);
    let is_swapped = quarters.has(1);
    [
        sin.but(is_swapped, cos).negated_if(quarters.has(2) ^ x.lt(0.0)).or_tiny(x),
        cos.but(is_swapped, sin).negated_if((quarters + 1).has(2)),
    ]
}

pub(super) fn tan(x: Term<'_>) -> Term<'_> {
    let ([sin, cos], quarters) = within_quarter(x);
    let is_swapped = quarters.has(1);
    (sin.but(is_swapped, -cos) / cos.but(is_swapped, sin)).negated_if(x.lt(0.0)).or_tiny(x)
}

/// The sine and the cosine of what is left of `|x|` after the nearest number of quarter turns, and that number.
fn within_quarter(x: Term<'_>) -> ([Term<'_>; 2], Term<'_>) {
    let [rest, quarters] = Term::per_lane([x.abs()], |[size]| {
        // Up to here, the products with the terms of π/2 are exact.
        let limit = size.by_precision(4096.0, 1048576.0);
        let quarters = (size.min(limit) * FRAC_2_PI).nearest();
        let rest = tables::HALF_PI.entries(size).iter().fold(size, |rest, &term| rest - quarters * term);
        size.gt(limit).branch(|| reduce_large(size), [rest, quarters.to_int()])
    });
    let square = rest * rest;
    ([tables::SIN.odd(rest), tables::COS.at(square).mul_add(square, 1.0)], quarters)
}

/// Multiplies a scalar by just those digits of 2/π that reach its last two whole bits and its fraction, in fixed point.
/// Lists of words start with the least significant.
fn reduce_large(size: Term<'_>) -> [Term<'_>; 2] {
    let (top, lead) = (size.top_word(), 1 << size.exponent_shift());
    let mut significand = vec![top & (lead - 1) | lead];
    if size.lane == Type::F64 {
        significand.insert(0, size.words()[0]);
    }
    let digits = digits_from(size.exponent() + (62 - size.fraction_bits()), size.by_precision((3, 9), (6, 39)));
    let mut product = vec![top.constant(0); digits.len()];
    for (place, &factor) in significand.iter().enumerate() {
        let mut carry = top.constant(0);
        for (word, &digit) in product[place..].iter_mut().zip(&digits) {
            let [low, high] = factor.wide_product(digit, Spare::Zeros);
            let partial = low + carry;
            *word = *word + partial;
            let overflows = [partial.below(low), word.below(partial)];
            carry = overflows.into_iter().fold(high, |carry, overflow| carry.but(overflow, carry + 1));
        }
    }
    let last = product.len() - 1;
    let quarters = (product[last] + (1 << 29)) >> 30;
    product[last] = product[last] - (quarters << 30);
    let sign = product[last].shift_signed(31);
    let fraction = product.iter().fold(size.constant(0.0), |lower, &word| {
        lower.mul_add(2f64.powi(-32), (word ^ sign).cast(spv::ConvertUToF, size.lane))
    });
    let rest = (fraction * (FRAC_PI_2 * 2f64.powi(-30))).negated_if(sign.ne(0));
    [rest.but(size.is_infinite(), f64::NAN), quarters]
}

/// `count` words of 2/π from the bit `start` on, which all lie in the first `length` words of the table.
fn digits_from(start: Term<'_>, (count, length): (i64, u32)) -> Vec<Term<'_>> {
    let table = start.with(|c| {
        let bits = tables::TWO_OVER_PI[..length as usize].iter().map(|&word| word.into()).collect();
        let ty = c.cx.intern_type(TypeKind::Array { element: Type::I32, length, stride: 0 });
        let array = c.constant(ty, constants::array_attr(c.cx, Type::I32, length, bits));
        aggregates::addressable(c, array)
    });
    let (first, shift) = (start >> 5, start & 31);
    let indices = (0..=count).rev().map(|offset| (first + offset).value);
    let words: Vec<_> =
        indices.map(|index| start.made(|c| aggregates::element_at(c, table, index, Type::I32))).collect();
    let back = 31 - shift;
    words.windows(2).map(|pair| pair[1] << shift | pair[0] >> 1 >> back).collect()
}

/// The angle of a point in the first quadrant. The greater coordinate must be fit to divide by.
fn angle<'t>(y: Term<'t>, x: Term<'t>) -> Term<'t> {
    let is_steep = y.gt(x);
    let shallow = tables::ATAN.odd(y.but(is_steep, x) / x.but(is_steep, y));
    shallow.but(is_steep, FRAC_PI_2 - shallow)
}

pub(super) fn atan(x: Term<'_>) -> Term<'_> {
    angle(x.abs().min(1e30), x.constant(1.0)).with_sign_of(x).or_tiny(x)
}

pub(super) fn atan2<'t>(y: Term<'t>, x: Term<'t>) -> Term<'t> {
    let (rise, run) = (y.abs(), x.abs());
    let greater = rise.max(run);
    let scale = x.constant(1.0).but(greater.gt(1e30), 0.125).but(greater.lt(1e-30), 2f64.powi(40));
    let is_unbounded = greater.is_infinite();
    let [rise, run] =
        [rise, run].map(|side| (side * scale).but(is_unbounded, side.constant(0.0).but(side.is_infinite(), 1.0)));
    let acute = angle(rise, run.but(greater.eq(0.0), 1.0));
    acute.but(x.is_negative(), PI - acute).with_sign_of(y).unless_nan(x).unless_nan(y)
}

/// The other side of a right triangle whose hypotenuse is 1.
fn other_side(x: Term<'_>) -> Term<'_> {
    ((1.0 - x) * (x + 1.0)).sqrt()
}

pub(super) fn asin(x: Term<'_>) -> Term<'_> {
    let size = x.abs();
    angle(size, other_side(size)).with_sign_of(x).but(size.gt(1.0), f64::NAN).or_tiny(x)
}

pub(super) fn acos(x: Term<'_>) -> Term<'_> {
    let size = x.abs();
    let acute = angle(other_side(size), size);
    acute.but(x.lt(0.0), PI - acute).but(size.gt(1.0), f64::NAN).unless_nan(x)
}
