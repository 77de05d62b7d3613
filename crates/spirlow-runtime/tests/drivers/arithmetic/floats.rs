//! The ops on floats, computed in `f64`.

use std::cmp::{Ordering, max_by, min_by};

use super::kernel::{Case, Expect};
use super::numbers::{F32, F64, Float, Ty};

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;
type Order = fn(Ordering) -> bool;

fn maximum(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { max_by(a, b, f64::total_cmp) }
}

fn minimum(a: f64, b: f64) -> f64 {
    if a.is_nan() || b.is_nan() { f64::NAN } else { min_by(a, b, f64::total_cmp) }
}

const EXACT_UNARY: &[(&str, Unary)] = &[
    ("arith.negf", |x| -x),
    ("math.absf", f64::abs),
    ("math.floor", f64::floor),
    ("math.ceil", f64::ceil),
    ("math.trunc", f64::trunc),
    ("math.round", f64::round),
    ("math.roundeven", f64::round_ties_even),
];
const EXACT_BINARY: &[(&str, Binary)] = &[
    ("arith.addf", |a, b| a + b),
    ("arith.subf", |a, b| a - b),
    ("arith.mulf", |a, b| a * b),
    ("arith.remf", |a, b| a % b),
    ("arith.maximumf", maximum),
    ("arith.minimumf", minimum),
];
/// With the units in the last place that each may be off, and an interval to try it on.
const FUNCTIONS: &[(&str, Unary, f64, [f64; 2])] = &[
    ("sqrt", f64::sqrt, 3.0, [0.0, 4.0]),
    ("rsqrt", |x| 1.0 / x.sqrt(), 2.0, [0.0, 4.0]),
    ("cbrt", libm::cbrt, 2.0, [1.0, 8.0]),
    ("exp", libm::exp, 3.0, [-750.0, 750.0]),
    ("exp2", libm::exp2, 3.0, [-1100.0, 1100.0]),
    ("expm1", libm::expm1, 3.0, [-40.0, 90.0]),
    ("log", libm::log, 3.0, [0.5, 2.0]),
    ("log2", libm::log2, 3.0, [0.5, 2.0]),
    ("log10", libm::log10, 3.0, [0.5, 2.0]),
    ("log1p", libm::log1p, 3.0, [-0.5, 1.0]),
    ("sin", libm::sin, 4.0, [0.0, 8192.0]),
    ("cos", libm::cos, 4.0, [0.0, 2e6]),
    ("tan", libm::tan, 6.0, [0.0, 8192.0]),
    ("asin", libm::asin, 5.0, [-1.0, 1.0]),
    ("acos", libm::acos, 5.0, [-1.0, 1.0]),
    ("atan", libm::atan, 5.0, [0.0, 3.0]),
    ("sinh", libm::sinh, 4.0, [0.0, 92.0]),
    ("cosh", libm::cosh, 4.0, [0.0, 712.0]),
    ("tanh", libm::tanh, 5.0, [0.5, 1.0]),
    ("asinh", libm::asinh, 5.0, [0.0, 1.0]),
    ("acosh", |x| if x < 1.0 { f64::NAN } else { libm::acosh(x) }, 5.0, [1.0, 2.0]),
    ("atanh", libm::atanh, 5.0, [-1.0, 1.0]),
    ("erf", libm::erf, 4.0, [0.0, 6.5]),
    ("erfc", libm::erfc, 8.0, [0.0, 28.0]),
];
const ORDERS: &[(&str, Order)] = &[
    ("eq", Ordering::is_eq),
    ("ne", Ordering::is_ne),
    ("lt", Ordering::is_lt),
    ("le", Ordering::is_le),
    ("gt", Ordering::is_gt),
    ("ge", Ordering::is_ge),
];

/// A case on `count` operands of one type.
fn case(float: Float, body: &str, count: usize, result: Ty, expect: impl Fn([f64; 4]) -> Expect + 'static) -> Case {
    Case::new(body, &[Ty::Float(float); 3][..count], result, move |bits| expect(bits.map(|bits| float.value(bits))))
}

/// The narrow formats are computed in `f32`, whose error can only tip their rounding.
fn near(float: Float, exact: f64, ulps: f64) -> Expect {
    Expect::Near(exact, if float.width < 32 { 0.51 } else { ulps })
}

pub fn cases(float: Float) -> Vec<Case> {
    [exact(float), tests(float), inexact(float)].into_iter().flatten().collect()
}

fn exact(float: Float) -> Vec<Case> {
    let ty = Ty::Float(float);
    let binary = |name: &str, expect: Box<dyn Fn(f64, f64) -> Expect>| {
        case(float, &format!("%r = {name} %a, %b : $A"), 2, ty, move |[a, b, ..]| expect(a, b))
    };
    let mut cases = vec![
        binary(
            "math.copysign",
            Box::new(|a, b| if b.is_nan() { Expect::Undefined } else { Expect::Rounded(a.copysign(b)) }),
        ),
        // Either of two zeros may be the result.
        binary("arith.maxnumf", Box::new(|a, b| Expect::Within(a.max(b), 0.0))),
        binary("arith.minnumf", Box::new(|a, b| Expect::Within(a.min(b), 0.0))),
        case(float, "%r = math.clampf %a to [%b, %c] : $A", 3, ty, |[x, low, high, _]| {
            if low < high { Expect::Rounded(maximum(minimum(x, high), low)) } else { Expect::Undefined }
        }),
        // What a compensated sum recovers is lost if the driver regroups it.
        case(float, "%s = arith.addf %a, %b : $A\n%r = arith.subf %s, %a : $A", 2, ty, move |[a, b, ..]| {
            Expect::Rounded(float.value(float.bits(a + b)) - a)
        }),
    ];
    for &(name, rule) in EXACT_UNARY {
        let whole = case(float, &format!("%r = {name} %a : $A"), 1, ty, move |[x, ..]| Expect::Rounded(rule(x)));
        cases.push(whole.sampling(move |random| [float.bits(random.between(-99.0, 99.0).round() / 4.0); 4]));
    }
    for &(name, rule) in EXACT_BINARY {
        let rounded = || binary(name, Box::new(move |a, b| Expect::Rounded(rule(a, b))));
        cases.push(rounded());
        if name.ends_with("imumf") {
            cases.extend([0.0, -0.0, 1.5, f64::NAN].map(|bound| rounded().with_constant(float.bits(bound))));
        }
    }
    cases
}

fn tests(float: Float) -> Vec<Case> {
    let test = |body: &str, count, holds: Box<dyn Fn(f64, f64) -> bool>| {
        case(float, body, count, Ty::Int(1), move |[a, b, ..]| Expect::Bits(holds(a, b).into()))
    };
    let compare = |predicate: &str, unordered: bool, ordered: Order| {
        let holds = move |a: f64, b: f64| a.partial_cmp(&b).map_or(unordered, ordered);
        test(&format!("%r = arith.cmpf {predicate}, %a, %b : $A"), 2, Box::new(holds))
    };
    let mut cases = vec![
        test("%r = math.isnan %a : $A", 1, Box::new(|x, _| x.is_nan())),
        test("%r = math.isinf %a : $A", 1, Box::new(|x, _| x.is_infinite())),
        test("%r = math.isfinite %a : $A", 1, Box::new(|x, _| x.is_finite())),
        test("%r = math.isnormal %a : $A", 1, Box::new(move |x, _| x.is_finite() && x.abs() >= float.least_normal())),
        compare("false", false, |_| false),
        compare("true", true, |_| true),
        compare("ord", false, |_| true),
        compare("uno", true, |_| false),
    ];
    for &(order, holds) in ORDERS {
        cases.extend([compare(&format!("o{order}"), false, holds), compare(&format!("u{order}"), true, holds)]);
    }
    cases
}

fn inexact(float: Float) -> Vec<Case> {
    let ty = Ty::Float(float);
    let most = 1.0 / float.least_normal();
    let mut cases = vec![
        case(float, "%r = arith.divf %a, %b : $A", 2, ty, move |[a, b, ..]| {
            let is_huge = b.abs() > most && b.is_finite();
            if is_huge { Expect::Undefined } else { Expect::Near(a / b, 2.5) }
        }),
        // Vulkan may round the product.
        case(float, "%r = math.fma %a, %b, %c : $A", 3, ty, move |[a, b, c, _]| match a * b {
            product if !product.is_finite() && a.is_finite() && b.is_finite() => Expect::Undefined,
            product if product.abs() > most && product.is_finite() => Expect::Undefined,
            product if product != 0.0 && product.abs() < float.least_normal() => Expect::Undefined,
            product => Expect::Within(a.mul_add(b, c), float.ulp(product) + float.ulp(product + c)),
        }),
        case(float, "%r = math.atan2 %a, %b : $A", 2, ty, move |[y, x, ..]| near(float, libm::atan2(y, x), 6.0)),
        case(float, "%r, %c = math.sincos %a : $A", 1, ty, move |[x, ..]| near(float, libm::sin(x), 4.0)),
        case(float, "%s, %r = math.sincos %a : $A", 1, ty, move |[x, ..]| near(float, libm::cos(x), 4.0)),
    ];
    let power =
        || case(float, "%r = math.powf %a, %b : $A", 2, ty, move |[x, y, ..]| near(float, libm::pow(x, y), 16.0));
    cases.extend([0.0, 3.0, -0.5].map(|exponent| power().with_constant(float.bits(exponent))));
    cases.push(power().sampling(move |random| {
        let (base, exponent) = (random.between(-3.0, 3.0), most.ln() * random.between(-1.0, 1.0));
        [float.bits(base), float.bits((exponent / base.abs().ln()).round()), 0, 0]
    }));
    let whole_power = || {
        Case::new("%r = math.fpowi %a, %b : $A, $B", &[ty, Ty::Int(8)], ty, move |[x, n, ..]| {
            let (x, n) = (float.value(x), f64::from(n as i8));
            let is_in_range = !x.is_normal() || (x.abs().ln() * n).abs() < most.ln();
            if is_in_range { near(float, libm::pow(x, n), n.abs() + 3.0) } else { Expect::Undefined }
        })
    };
    cases.extend([whole_power(), whole_power().with_constant(5), whole_power().with_constant(-2i64 as u64)]);
    for &(name, rule, ulps, [low, high]) in FUNCTIONS {
        // These are the driver's own.
        let growth = if float == F32 && matches!(name, "exp" | "exp2") { 2.0 } else { 0.0 };
        let expect = move |[x, ..]: [f64; 4]| match name {
            "sqrt" | "rsqrt" if float != F64 => Expect::Near(rule(x), ulps),
            _ => near(float, rule(x), ulps + growth * x.abs().min(200.0)),
        };
        let function = case(float, &format!("%r = math.{name} %a : $A"), 1, ty, expect);
        cases.push(function.sampling(move |random| [float.bits(random.between(low, high)); 4]));
    }
    cases
}

/// What fast-math flags select, where Vulkan defines it.
pub fn approximations() -> Vec<Case> {
    let ty = Ty::Float(F32);
    let is_tame = |x: f64| (0.1..0.9).contains(&x);
    let loose = move |x: f64, exact: f64| if is_tame(x) { Expect::Within(exact, 2e-3) } else { Expect::Undefined };
    let mut cases = Vec::new();
    for &(name, rule, ..) in FUNCTIONS.iter().filter(|function| function.0 != "acosh") {
        cases.push(case(F32, &format!("%r = math.{name} %a fastmath<afn> : $A"), 1, ty, move |[x, ..]| {
            loose(x, rule(x))
        }));
    }
    for &(name, rule) in
        &[("arith.maximumf", f64::max as Binary), ("arith.minnumf", f64::min), ("math.powf", f64::powf)]
    {
        let expect =
            move |[a, b, ..]: [f64; 4]| if (0.0..9.0).contains(&b) { loose(a, rule(a, b)) } else { Expect::Undefined };
        cases.push(case(F32, &format!("%r = {name} %a, %b fastmath<fast> : $A"), 2, ty, expect));
    }
    cases
}
