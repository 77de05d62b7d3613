//! The types under test, and values to try them on. A value is its bits.

use std::fmt;

#[derive(Clone, Copy, PartialEq)]
pub enum Ty {
    Int(u32),
    /// Its low 32 bits.
    Index,
    Float(Float),
}

impl Ty {
    pub fn width(self) -> u32 {
        match self {
            Self::Int(width) | Self::Float(Float { width, .. }) => width,
            Self::Index => 32,
        }
    }

    pub fn unsigned(self, bits: u64) -> i128 {
        (bits << (64 - self.width()) >> (64 - self.width())).into()
    }

    pub fn signed(self, bits: u64) -> i128 {
        ((bits << (64 - self.width())) as i64 >> (64 - self.width())).into()
    }

    pub fn corners(self) -> Vec<u64> {
        let Self::Float(float) = self else {
            let least = 1u64 << (self.width() - 1);
            let small = [0, 1, 2, 3, 6, 7, -1, -2, -3, -6, -7].map(|small: i64| small as u64);
            return [&small[..], &[least, least + 1, least - 1, least >> 1, u64::from(self.width()) - 1]].concat();
        };
        let limits = [1, float.least_normal_bits() - 1, float.least_normal_bits(), float.most_bits()];
        let near_one = [float.bits(1.0) - 1, float.bits(1.0) + 1, float.bits(0.5) - 1];
        let plain = [0.0, 1e-10, 0.5, 1.0, 1.5, 2.0, 2.5, 3.0, 101.0, 1000.0, 8_388_609.0, f64::INFINITY];
        let positive = [&limits[..], &near_one, &plain.map(|plain| float.bits(plain))].concat();
        let signed = positive.into_iter().flat_map(|bits| [bits, bits | 1 << (float.width - 1)]);
        signed.chain([float.bits(f64::NAN)]).collect()
    }

    /// Any bits, and as often a value of everyday size.
    pub fn sample(self, random: &mut Random) -> u64 {
        match (self, random.bits() % 4) {
            (_, 0) => random.bits(),
            (Self::Float(float), 1) => float.bits(random.between(-1.0, 1.0) * random.between(-16.0, 14.0).exp2()),
            (Self::Float(float), 2) => float.bits(random.between(-12.0, 12.0)),
            (Self::Float(float), _) => float.bits(random.between(-1.5, 1.5)),
            _ => (self.signed(random.bits()) >> (random.bits() % u64::from(self.width()))) as u64,
        }
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(width) => write!(f, "i{width}"),
            Self::Index => f.write_str("index"),
            Self::Float(float) => f.write_str(float.name),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Float {
    pub name: &'static str,
    pub width: u32,
    fraction: u32,
    bias: i32,
}

pub const F16: Float = Float { name: "f16", width: 16, fraction: 10, bias: 15 };
pub const BF16: Float = Float { name: "bf16", width: 16, fraction: 7, bias: 127 };
pub const F32: Float = Float { name: "f32", width: 32, fraction: 23, bias: 127 };
pub const F64: Float = Float { name: "f64", width: 64, fraction: 52, bias: 1023 };
pub const F8: [Float; 7] = [
    Float { name: "f8E5M2", width: 8, fraction: 2, bias: 15 },
    Float { name: "f8E4M3", width: 8, fraction: 3, bias: 7 },
    Float { name: "f8E3M4", width: 8, fraction: 4, bias: 3 },
    Float { name: "f8E4M3FN", width: 8, fraction: 3, bias: 7 },
    Float { name: "f8E5M2FNUZ", width: 8, fraction: 2, bias: 16 },
    Float { name: "f8E4M3FNUZ", width: 8, fraction: 3, bias: 8 },
    Float { name: "f8E4M3B11FNUZ", width: 8, fraction: 3, bias: 11 },
];
/// Only its name and its width mean anything.
pub const SCALE: Float = Float { name: "f8E8M0FNU", ..F8[0] };

pub const ROUNDING_MODES: [&str; 5] = ["to_nearest_even", "downward", "upward", "toward_zero", "to_nearest_away"];

impl Float {
    fn sign_bit(self) -> u64 {
        1 << (self.width - 1)
    }

    fn least_normal_bits(self) -> u64 {
        1 << self.fraction
    }

    fn most_bits(self) -> u64 {
        let specials = match self.name {
            name if name.ends_with("FNUZ") => 0,
            name if name.ends_with("FN") => 1,
            _ => self.least_normal_bits(),
        };
        self.sign_bit() - 1 - specials
    }

    pub fn least_normal(self) -> f64 {
        self.magnitude(self.least_normal_bits())
    }

    /// As if no pattern were special.
    fn magnitude(self, bits: u64) -> f64 {
        let (exponent, fraction) = (bits >> self.fraction, bits % self.least_normal_bits());
        let significand = fraction + if exponent == 0 { 0 } else { self.least_normal_bits() };
        libm::ldexp(significand as f64, exponent.max(1) as i32 - self.bias - self.fraction as i32)
    }

    pub fn value(self, bits: u64) -> f64 {
        let (size, is_negative) = (bits & (self.sign_bit() - 1), bits & self.sign_bit() != 0);
        let magnitude = match size {
            0 if is_negative && self.name.ends_with("UZ") => f64::NAN,
            _ if size <= self.most_bits() => self.magnitude(size),
            _ if size % self.least_normal_bits() == 0 => f64::INFINITY,
            _ => f64::NAN,
        };
        if is_negative { -magnitude } else { magnitude }
    }

    /// The bits of the greatest finite magnitude that is at most `size`.
    fn floor(self, size: f64) -> u64 {
        let (fraction, size) = (self.fraction as i32, size.min(f64::MAX));
        let exponent = libm::ilogb(size).clamp(1 - self.bias, 1023);
        let bits = (((exponent + self.bias - 1) as u64) << fraction) + libm::ldexp(size, fraction - exponent) as u64;
        bits.min(self.most_bits())
    }

    /// The distance between the values on both sides of `value`.
    pub fn ulp(self, value: f64) -> f64 {
        let below = self.floor(value.abs()).min(self.most_bits() - 1);
        self.magnitude(below + 1) - self.magnitude(below)
    }

    pub fn bits(self, value: f64) -> u64 {
        self.rounded(value, ROUNDING_MODES[0])
    }

    pub fn rounded(self, value: f64, mode: &str) -> u64 {
        if self == F64 {
            return value.to_bits();
        }
        let (size, below) = (value.abs(), self.floor(value.abs()));
        let (over, under) = (size - self.magnitude(below), self.magnitude(below + 1) - size);
        let is_up = match mode {
            "to_nearest_even" => over > under || over == under && below % 2 == 1,
            "to_nearest_away" => over >= under,
            "toward_zero" => false,
            _ => over > 0.0 && (mode == "upward") == (value > 0.0),
        };
        let bits = if value.is_finite() { below + u64::from(is_up) } else { self.most_bits() + 1 };
        match bits {
            0 if self.name.ends_with("UZ") => 0,
            _ if value.is_nan() => (self.most_bits() + 1).max(self.sign_bit() - 1),
            _ => bits | if value.is_sign_negative() { self.sign_bit() } else { 0 },
        }
    }

    /// Halfway from a value to the next one.
    pub fn tie_above(self, bits: u64) -> f64 {
        let value = self.value(bits);
        value + (self.ulp(value) / 2.0).copysign(value)
    }
}

/// SplitMix64.
#[derive(Default)]
pub struct Random(u64);

impl Random {
    pub fn bits(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ mixed >> 31
    }

    pub fn between(&mut self, low: f64, high: f64) -> f64 {
        low + (high - low) * (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }
}
