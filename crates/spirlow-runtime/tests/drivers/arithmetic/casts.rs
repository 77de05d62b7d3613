//! The conversions between all types.

use super::kernel::{Case, Expect};
use super::numbers::{BF16, F8, F16, F32, F64, Float, ROUNDING_MODES, SCALE, Ty};

const INTEGERS: [Ty; 7] = [Ty::Int(1), Ty::Int(4), Ty::Int(8), Ty::Int(16), Ty::Int(32), Ty::Int(48), Ty::Int(64)];
const FLOATS: [Float; 4] = [F16, BF16, F32, F64];

fn cast(op: &str, from: Ty, to: Ty, expect: impl Fn(u64) -> Expect + 'static) -> Case {
    Case::new(format!("%r = {op} : $A to $R"), &[from], to, move |[bits, ..]| expect(bits))
}

pub fn between_integers() -> Vec<Case> {
    let mut cases = Vec::new();
    let mut add = |name: &str, from: Ty, to: Ty, read: fn(Ty, u64) -> i128| {
        cases.push(cast(&format!("{name} %a"), from, to, move |bits| Expect::Bits(read(from, bits))));
    };
    for (position, &narrow) in INTEGERS.iter().enumerate() {
        for &wide in &INTEGERS[position + 1..] {
            add("arith.extsi", narrow, wide, Ty::signed);
            add("arith.extui", narrow, wide, Ty::unsigned);
            add("arith.trunci", wide, narrow, Ty::unsigned);
        }
        add("arith.index_cast", Ty::Index, narrow, Ty::signed);
        add("arith.index_cast", narrow, Ty::Index, Ty::signed);
        add("arith.index_castui", narrow, Ty::Index, Ty::unsigned);
    }
    add("index.casts", Ty::Int(8), Ty::Index, Ty::signed);
    add("index.castu", Ty::Int(8), Ty::Index, Ty::unsigned);
    cases
}

/// An inexact result is odd, so that rounding it again to a narrower format is like rounding once.
fn to_f64(int: i128, float: Float) -> f64 {
    let lost = (128 - int.unsigned_abs().leading_zeros()).saturating_sub(53);
    if float == F64 { int as f64 } else { ((int >> lost | i128::from(int % (1 << lost) != 0)) << lost) as f64 }
}

pub fn between_integers_and_floats() -> Vec<Case> {
    let mut cases = Vec::new();
    for (int, float) in INTEGERS.into_iter().flat_map(|int| FLOATS.map(|float| (int, float))) {
        for (sign, read) in [('s', Ty::signed as fn(Ty, u64) -> i128), ('u', Ty::unsigned)] {
            let to_float = cast(&format!("arith.{sign}itofp %a"), int, Ty::Float(float), move |bits| {
                Expect::Rounded(to_f64(read(int, bits), float))
            });
            cases.push(to_float.sampling(move |random| {
                let tie = float.tie_above(float.bits(read(int, int.sample(random)) as f64)) as i128;
                [(tie as u64).wrapping_add(random.bits() % 3).wrapping_sub(1); 4]
            }));
            cases.push(cast(&format!("arith.fpto{sign}i %a"), Ty::Float(float), int, move |bits| {
                let whole = float.value(bits) as i128;
                let fits = float.value(bits).is_finite() && read(int, whole as u64) == whole;
                if fits { Expect::Bits(whole) } else { Expect::Undefined }
            }));
        }
    }
    cases
}

/// Both ways, and down in each of `modes`.
fn between(narrow: Float, wide: Float, modes: &[&'static str]) -> Vec<Case> {
    let (from, to) = (Ty::Float(wide), Ty::Float(narrow));
    let down = |&mode: &&'static str| {
        let rounded = move |bits| Expect::Rounded(narrow.value(narrow.rounded(wide.value(bits), mode)));
        cast(&format!("arith.truncf %a {mode}"), from, to, rounded).sampling(move |random| {
            [wide.bits(narrow.tie_above(random.bits())).wrapping_add(random.bits() % 3).wrapping_sub(1); 4]
        })
    };
    let up = cast("arith.extf %a", to, from, move |bits| Expect::Rounded(narrow.value(bits)));
    modes.iter().map(down).chain([up]).collect()
}

pub fn between_floats() -> Vec<Case> {
    let pairs = [(F16, F32), (BF16, F32), (F16, F64), (BF16, F64), (F32, F64)];
    let mut cases: Vec<_> =
        pairs.into_iter().flat_map(|(narrow, wide)| between(narrow, wide, &ROUNDING_MODES)).collect();
    for (from, to) in [(F16, BF16), (BF16, F16)] {
        cases.push(cast("arith.bitcast %a", Ty::Float(from), Ty::Float(to), |bits| Expect::Bits(bits.into())));
    }
    cases
}

pub fn of_small_floats() -> Vec<Case> {
    let mut cases = Vec::new();
    for (position, small) in F8.into_iter().enumerate() {
        cases.extend(between(small, F32, &[ROUNDING_MODES[0], ROUNDING_MODES[1 + position % 4]]));
        cases.extend(between(small, [F16, BF16][position % 2], &ROUNDING_MODES[..1]));
    }
    let scale = |bits: u64| if bits as u8 == 0xff { f64::NAN } else { libm::ldexp(1.0, i32::from(bits as u8) - 127) };
    let (small, single, exponent) = (Ty::Float(F8[3]), Ty::Float(F32), Ty::Float(SCALE));
    cases.extend([
        cast("arith.extf %a", exponent, single, move |bits| Expect::Rounded(scale(bits))),
        Case::new("%r = arith.scaling_extf %a, %b : $A, $B to $R", &[small, exponent], single, move |[x, by, ..]| {
            Expect::Rounded(F8[3].value(x) * scale(by))
        }),
        Case::new("%r = arith.scaling_truncf %a, %b : $A, $B to $R", &[single, exponent], small, move |[x, by, ..]| {
            Expect::Rounded(F32.value(x) / scale(by))
        })
        .sampling(|random| [F32.bits(random.between(-999.0, 999.0)), 120 + random.bits() % 16, 0, 0]),
    ]);
    cases
}
