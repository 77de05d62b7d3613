//! The ops on complex numbers, at ordinary values.

use num_complex::Complex64;

use super::kernel::{Case, Expect};
use super::numbers::{F32, Ty};

type Rule = fn(Complex64, Complex64) -> Complex64;

const OPS: &[(&str, Rule)] = &[
    ("add %z, %w", |z, w| z + w),
    ("sub %z, %w", |z, w| z - w),
    ("mul %z, %w", |z, w| z * w),
    ("div %z, %w", |z, w| z / w),
    ("pow %z, %w", Complex64::powc),
    ("atan2 %z, %w", |z, w| -Complex64::I * ((w + Complex64::I * z) / (z * z + w * w).sqrt()).ln()),
    ("neg %z", |z, _| -z),
    ("conj %z", |z, _| z.conj()),
    ("sign %z", |z, _| z / z.norm()),
    ("sqrt %z", |z, _| z.sqrt()),
    ("rsqrt %z", |z, _| z.sqrt().inv()),
    ("exp %z", |z, _| z.exp()),
    ("expm1 %z", |z, _| z.exp() - 1.0),
    ("log %z", |z, _| z.ln()),
    ("log1p %z", |z, _| (z + 1.0).ln()),
    ("sin %z", |z, _| z.sin()),
    ("cos %z", |z, _| z.cos()),
    ("tan %z", |z, _| z.tan()),
    ("tanh %z", |z, _| z.tanh()),
    ("constant [1.5 : f32, -2.0 : f32]", |_, _| Complex64::new(1.5, -2.0)),
];

/// `body` defines `%r` from `%z` and `%w`.
fn case(body: &str, rule: impl Fn(Complex64, Complex64) -> (f64, f64) + 'static) -> Case {
    let text = format!("%z = complex.create %a, %b : complex<f32>\n%w = complex.create %c, %d : complex<f32>\n{body}");
    let expect = move |bits: [u64; 4]| {
        let parts = bits.map(|bits| F32.value(bits));
        let (exact, size) = rule(Complex64::new(parts[0], parts[1]), Complex64::new(parts[2], parts[3]));
        // The corners of the parts would meet the poles, where no digit is reliable.
        let is_ordinary = parts.iter().all(|part| (0.01..3.0).contains(&part.abs()) && part % 0.5 != 0.0);
        if is_ordinary { Expect::Within(exact, 1e-4 * size.max(0.1)) } else { Expect::Undefined }
    };
    let ty = Ty::Float(F32);
    Case::new(text, &[ty; 4], ty, expect).sampling(|random| [(); 4].map(|()| F32.bits(random.between(-3.0, 3.0))))
}

pub fn cases() -> Vec<Case> {
    let weighted = |op: &str, rule: Rule| {
        let body = format!(
            "{op}\n%re = complex.re %y : complex<f32>\n%im = complex.im %y : complex<f32>
             %three = arith.constant 3.0 : f32\n%r = math.fma %im, %three, %re : f32"
        );
        case(&body, move |z, w| (rule(z, w).re + 3.0 * rule(z, w).im, rule(z, w).norm()))
    };
    let equal = "%x = complex.create %a, %d : complex<f32>\n%same = complex.eq %z, %z : complex<f32>
                 %other = complex.neq %z, %x : complex<f32>\n%both = arith.andi %same, %other : i1
                 %r = arith.uitofp %both : i1 to f32";
    let mut cases = vec![
        case("%r = complex.abs %z : complex<f32>", |z, _| (z.norm(), z.norm())),
        case("%r = complex.angle %z : complex<f32>", |z, _| (z.arg(), 1.0)),
        case(equal, |z, w| (f64::from(z.im != w.im), 1.0)),
        weighted("%n = arith.constant -3 : i32\n%y = complex.powi %z, %n : complex<f32>, i32", |z, _| z.powi(-3)),
        weighted(
            "%n = complex.bitcast %z : complex<f32> to i64\n%y = complex.bitcast %n : i64 to complex<f32>",
            |z, _| z,
        ),
    ];
    cases.extend(OPS.iter().map(|&(op, rule)| weighted(&format!("%y = complex.{op} : complex<f32>"), rule)));
    cases
}
