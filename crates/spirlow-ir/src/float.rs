//! Floating-point formats, and their values as bits.

use half::{bf16, f16};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum FloatKind {
    F16,
    BF16,
    F32,
    F64,
    /// Constants of this format are held as `f32`.
    TF32,
    /// Constants of this format and the next are held as `f64`.
    F80,
    F128,
    F8E5M2,
    F8E4M3,
    F8E3M4,
    F8E4M3FN,
    F8E5M2FNUZ,
    F8E4M3FNUZ,
    F8E4M3B11FNUZ,
    F8E8M0FNU,
    F6E2M3FN,
    F6E3M2FN,
    F4E2M1FN,
}

/// Which bit patterns of a format of at most 8 bits are not numbers.
#[derive(Clone, Copy, PartialEq)]
enum Specials {
    Ieee,
    NanIsAllOnes,
    NanIsNegativeZero,
    None,
}

impl FloatKind {
    /// Each format with its spelling and its width.
    const TABLE: [(Self, &str, u32); 18] = [
        (Self::F16, "f16", 16),
        (Self::BF16, "bf16", 16),
        (Self::F32, "f32", 32),
        (Self::F64, "f64", 64),
        (Self::TF32, "tf32", 19),
        (Self::F80, "f80", 80),
        (Self::F128, "f128", 128),
        (Self::F8E5M2, "f8E5M2", 8),
        (Self::F8E4M3, "f8E4M3", 8),
        (Self::F8E3M4, "f8E3M4", 8),
        (Self::F8E4M3FN, "f8E4M3FN", 8),
        (Self::F8E5M2FNUZ, "f8E5M2FNUZ", 8),
        (Self::F8E4M3FNUZ, "f8E4M3FNUZ", 8),
        (Self::F8E4M3B11FNUZ, "f8E4M3B11FNUZ", 8),
        (Self::F8E8M0FNU, "f8E8M0FNU", 8),
        (Self::F6E2M3FN, "f6E2M3FN", 6),
        (Self::F6E3M2FN, "f6E3M2FN", 6),
        (Self::F4E2M1FN, "f4E2M1FN", 4),
    ];

    pub fn from_name(name: &str) -> Option<Self> {
        Self::TABLE.iter().find(|row| row.1 == name).map(|row| row.0)
    }

    pub fn name(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    pub fn width(self) -> u32 {
        Self::TABLE[self as usize].2
    }

    /// The value that `bits` stands for.
    pub fn to_f64(self, bits: u64) -> f64 {
        let small = |fraction, bias, specials| small_to_f64(bits, self.width(), fraction, bias, specials);
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f64(),
            Self::BF16 => bf16::from_bits(bits as u16).to_f64(),
            Self::F32 | Self::TF32 => f64::from(f32::from_bits(bits as u32)),
            Self::F64 | Self::F80 | Self::F128 => f64::from_bits(bits),
            Self::F8E5M2 => small(2, 15, Specials::Ieee),
            Self::F8E4M3 => small(3, 7, Specials::Ieee),
            Self::F8E3M4 => small(4, 3, Specials::Ieee),
            Self::F8E4M3FN => small(3, 7, Specials::NanIsAllOnes),
            Self::F8E5M2FNUZ => small(2, 16, Specials::NanIsNegativeZero),
            Self::F8E4M3FNUZ => small(3, 8, Specials::NanIsNegativeZero),
            Self::F8E4M3B11FNUZ => small(3, 11, Specials::NanIsNegativeZero),
            Self::F8E8M0FNU if bits == 0xff => f64::NAN,
            Self::F8E8M0FNU => 2f64.powi(bits as i32 - 127),
            Self::F6E2M3FN => small(3, 1, Specials::None),
            Self::F6E3M2FN => small(2, 3, Specials::None),
            Self::F4E2M1FN => small(1, 1, Specials::None),
        }
    }

    /// The bits of the value nearest to `value`, ties to even. Formats of at most 8 bits saturate.
    pub fn to_bits(self, value: f64) -> u64 {
        match self {
            Self::F16 => f16::from_f32(round_to_odd(value)).to_bits().into(),
            Self::BF16 => bf16::from_f32(round_to_odd(value)).to_bits().into(),
            Self::F32 | Self::TF32 => (value as f32).to_bits().into(),
            Self::F64 | Self::F80 | Self::F128 => value.to_bits(),
            _ => {
                let rank = |&bits: &u64| {
                    let candidate = self.to_f64(bits);
                    let same = candidate == value || (candidate.is_nan() && value.is_nan());
                    let distance = if same { 0.0 } else { (candidate - value).abs() };
                    (distance.to_bits(), candidate.is_sign_negative() != value.is_sign_negative(), bits & 1)
                };
                (0..1 << self.width()).min_by_key(rank).unwrap_or(0)
            }
        }
    }
}

/// Narrows so that a second rounding gives what a single one would have.
fn round_to_odd(value: f64) -> f32 {
    let nearest = value as f32;
    if f64::from(nearest) == value || !nearest.is_finite() {
        return nearest;
    }
    let toward_zero = nearest.to_bits() - u32::from(f64::from(nearest).abs() > value.abs());
    f32::from_bits(toward_zero | 1)
}

fn small_to_f64(bits: u64, width: u32, fraction_bits: u32, bias: i32, specials: Specials) -> f64 {
    let sign_bit = 1 << (width - 1);
    let magnitude = bits & (sign_bit - 1);
    let (exponent, fraction) = (magnitude >> fraction_bits, magnitude & ((1 << fraction_bits) - 1));
    let top_exponent = exponent == (sign_bit - 1) >> fraction_bits;
    let value = match specials {
        Specials::Ieee if top_exponent && fraction == 0 => f64::INFINITY,
        Specials::Ieee if top_exponent => f64::NAN,
        Specials::NanIsAllOnes if magnitude == sign_bit - 1 => f64::NAN,
        Specials::NanIsNegativeZero if bits == sign_bit => f64::NAN,
        _ => {
            let significand = fraction | u64::from(exponent != 0) << fraction_bits;
            significand as f64 * 2f64.powi(exponent.max(1) as i32 - bias - fraction_bits as i32)
        }
    };
    if bits & sign_bit == 0 { value } else { -value }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_table_is_in_the_order_of_the_enum() {
        assert!(FloatKind::TABLE.iter().enumerate().all(|(index, row)| row.0 as usize == index));
    }

    #[test]
    fn small_formats_have_their_published_extremes() {
        assert_eq!(FloatKind::F8E4M3FN.to_f64(0x7e), 448.0);
        assert_eq!(FloatKind::F8E5M2.to_f64(0x7b), 57344.0);
        assert_eq!(FloatKind::F4E2M1FN.to_bits(-6.0), 0xf);
    }

    #[test]
    fn halves_are_rounded_once() {
        let just_above_a_tie = 1.0 + 2f64.powi(-11) + 2f64.powi(-40);
        assert_eq!(FloatKind::F16.to_bits(just_above_a_tie), 0x3c01);
    }
}
