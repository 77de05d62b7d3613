//! The ops on integers, computed in 128 bits.

use super::kernel::{Case, Expect};
use super::numbers::Ty;

/// Takes the two operands and the width.
type Rule = fn(i128, i128, u32) -> Option<i128>;

fn floor_div(a: i128, b: i128, width: u32) -> Option<i128> {
    let quotient = (a * b.signum()).checked_div_euclid(b.abs())?;
    (quotient < 1 << (width - 1)).then_some(quotient)
}

fn shift(b: i128, width: u32) -> Option<i128> {
    (0..width.into()).contains(&b).then_some(b)
}

fn power(base: i128, exponent: i128, _: u32) -> Option<i128> {
    match (base, exponent) {
        (0, ..0) => None,
        (-1 | 1, ..0) => Some(if exponent % 2 == 0 { 1 } else { base }),
        (_, ..0) => Some(0),
        (_, 0) => Some(1),
        _ => {
            power(base.wrapping_mul(base), exponent / 2, 0).map(|even| even.wrapping_mul(base.pow(exponent as u32 % 2)))
        }
    }
}

/// With the name of its twin in the `index` dialect.
const SIGNED: &[(&str, &str, Rule)] = &[
    ("arith.addi", "add", |a, b, _| Some(a + b)),
    ("arith.subi", "sub", |a, b, _| Some(a - b)),
    ("arith.muli", "mul", |a, b, _| Some(a * b)),
    ("arith.andi", "and", |a, b, _| Some(a & b)),
    ("arith.ori", "or", |a, b, _| Some(a | b)),
    ("arith.xori", "xor", |a, b, _| Some(a ^ b)),
    ("arith.divsi", "divs", |a, b, width| floor_div(a, b, width).map(|_| a / b)),
    ("arith.remsi", "rems", |a, b, width| floor_div(a, b, width).map(|_| a % b)),
    ("arith.floordivsi", "floordivs", floor_div),
    ("arith.ceildivsi", "ceildivs", |a, b, width| floor_div(a, b, width).and(floor_div(-a, b, 100)).map(|q| -q)),
    ("arith.maxsi", "maxs", |a, b, _| Some(a.max(b))),
    ("arith.minsi", "mins", |a, b, _| Some(a.min(b))),
    ("arith.shrsi", "shrs", |a, b, width| Some(a >> shift(b, width)?)),
    ("math.ipowi", "", power),
];
const UNSIGNED: &[(&str, &str, Rule)] = &[
    ("arith.divui", "divu", |a, b, _| a.checked_div(b)),
    ("arith.remui", "remu", |a, b, _| a.checked_rem(b)),
    ("arith.ceildivui", "ceildivu", |a, b, _| (a + b - 1).checked_div(b)),
    ("arith.maxui", "maxu", |a, b, _| Some(a.max(b))),
    ("arith.minui", "minu", |a, b, _| Some(a.min(b))),
    ("arith.shli", "shl", |a, b, width| Some(a << shift(b, width)?)),
    ("arith.shrui", "shru", |a, b, width| Some(a >> shift(b, width)?)),
];
const BIT_COUNTS: &[(&str, Rule)] = &[
    ("ctpop", |a, _, _| Some(a.count_ones().into())),
    ("ctlz", |a, _, width| Some((a.leading_zeros() + width - 128).into())),
    ("cttz", |a, _, width| Some(a.trailing_zeros().min(width).into())),
];
const ORDERS: &[(&str, Rule)] = &[
    ("lt", |a, b, _| Some((a < b).into())),
    ("le", |a, b, _| Some((a <= b).into())),
    ("gt", |a, b, _| Some((a > b).into())),
    ("ge", |a, b, _| Some((a >= b).into())),
];

pub fn cases(ty: Ty) -> Vec<Case> {
    let (signed, unsigned, boolean) =
        (Ty::signed as fn(Ty, u64) -> i128, Ty::unsigned as fn(Ty, u64) -> i128, Ty::Int(1));
    let case = |body: &str, read: fn(Ty, u64) -> i128, result: Ty, rule: Rule| {
        let expect = move |[a, b, ..]: [u64; 4]| {
            rule(read(ty, a), read(ty, b), ty.width()).map_or(Expect::Undefined, Expect::Bits)
        };
        Case::new(body, &[ty; 2], result, expect)
            .sampling(move |random| [ty.sample(random), random.bits() % u64::from(ty.width()), 0, 0])
    };
    let mut cases = vec![
        case("%r = math.absi %a : $A", signed, ty, |a, _, _| Some(a.abs())),
        case("%r, %h = arith.mulsi_extended %a, %b : $A", signed, ty, |a, b, _| Some(a * b)),
        case("%l, %r = arith.mulsi_extended %a, %b : $A", signed, ty, |a, b, width| Some((a * b) >> width)),
        case("%l, %r = arith.mului_extended %a, %b : $A", unsigned, ty, |a, b, width| Some(a.wrapping_mul(b) >> width)),
        case("%r, %o = arith.addui_extended %a, %b : $A, $I1", unsigned, ty, |a, b, _| Some(a + b)),
        case("%s, %r = arith.addui_extended %a, %b : $A, $I1", unsigned, boolean, |a, b, width| Some((a + b) >> width)),
        Case::new("%r = arith.select %b, %a, %c : $B, $A", &[ty, boolean, ty], ty, |[a, b, c, _]| {
            Expect::Bits(if b & 1 == 1 { a } else { c }.into())
        }),
    ];
    cases.extend(BIT_COUNTS.iter().map(|&(name, rule)| case(&format!("%r = math.{name} %a : $A"), unsigned, ty, rule)));
    let mut predicates: Vec<(String, _, Rule)> = vec![
        ("eq".into(), signed, |a, b, _| Some((a == b).into())),
        ("ne".into(), signed, |a, b, _| Some((a != b).into())),
    ];
    for (sign, read, ops) in [('s', signed, SIGNED), ('u', unsigned, UNSIGNED)] {
        predicates.extend(ORDERS.iter().map(|&(order, rule)| (format!("{sign}{order}"), read, rule)));
        for &(name, twin, rule) in ops {
            let body = format!("%r = {name} %a, %b : $A");
            cases.push(case(&body, read, ty, rule));
            if ty == Ty::Index && !twin.is_empty() {
                cases.push(case(&format!("%r = index.{twin} %a, %b"), read, ty, rule));
            }
            if ty.width() > 1 && ["remsi", "divui", "ipowi"].iter().any(|known| name.ends_with(known)) {
                cases.extend([5, -3i64 as u64].map(|bits| case(&body, read, ty, rule).with_constant(bits)));
            }
        }
    }
    for (predicate, read, rule) in predicates {
        cases.push(case(&format!("%r = arith.cmpi {predicate}, %a, %b : $A"), read, boolean, rule));
        if ty == Ty::Index {
            cases.push(case(&format!("%r = index.cmp {predicate}(%a, %b)"), read, boolean, rule));
        }
    }
    if ty == Ty::Index {
        cases.push(case("%r = index.sizeof", signed, ty, |_, _, width| Some(width.into())));
        let lookup = "%t = arith.constant dense<[[3, 1, 4], [1, 5, 9]]> : tensor<2x3xindex>
                      %r = tensor.extract %t[%a, %b] : tensor<2x3xindex>";
        let element: Rule = |a, b, _| [[3, 1, 4], [1, 5, 9]].get(a as usize)?.get(b as usize).copied();
        cases.push(case(lookup, unsigned, ty, element).sampling(|random| [random.bits() % 2, random.bits() % 3, 0, 0]));
    }
    cases
}
