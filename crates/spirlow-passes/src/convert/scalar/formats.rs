//! Floating-point formats that are computed in a wider one: rounding to them, and their bits.
//!
//! All of it is exact on any driver. It relies on no conversion that rounds, since Vulkan leaves the direction open.

use spirlow_dialects::arith::RoundingMode;
use spirlow_dialects::spv;
use spirlow_ir::{Diagnostic, FloatKind, Loc, Result, Type};

use super::integers::Spare;
use super::term::Term;

/// Which bit patterns are not finite numbers.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Specials {
    Ieee,
    /// No infinity, and only the greatest magnitude is NaN.
    NanIsAllOnes,
    /// No infinity and no -0, whose bits are NaN.
    NanIsNegativeZero,
}

#[derive(Clone, Copy)]
pub(super) struct Format {
    kind: FloatKind,
    fraction_bits: i64,
    bias: i64,
    specials: Specials,
}

impl Format {
    pub(super) fn of(kind: FloatKind) -> Result<Self> {
        let (fraction_bits, bias, specials) = match kind {
            FloatKind::F64 => (52, 1023, Specials::Ieee),
            FloatKind::F32 => (23, 127, Specials::Ieee),
            FloatKind::BF16 => (7, 127, Specials::Ieee),
            FloatKind::F16 => (10, 15, Specials::Ieee),
            FloatKind::F8E5M2 => (2, 15, Specials::Ieee),
            FloatKind::F8E4M3 => (3, 7, Specials::Ieee),
            FloatKind::F8E3M4 => (4, 3, Specials::Ieee),
            FloatKind::F8E4M3FN => (3, 7, Specials::NanIsAllOnes),
            FloatKind::F8E5M2FNUZ => (2, 16, Specials::NanIsNegativeZero),
            FloatKind::F8E4M3FNUZ => (3, 8, Specials::NanIsNegativeZero),
            FloatKind::F8E4M3B11FNUZ => (3, 11, Specials::NanIsNegativeZero),
            _ => return Err(Diagnostic::error(Loc::UNKNOWN, format!("nothing can be rounded to '{}'", kind.name()))),
        };
        Ok(Self { kind, fraction_bits, bias, specials })
    }

    pub(super) fn precision(self) -> u32 {
        self.fraction_bits as u32 + 1
    }

    pub(super) fn least_normal(self) -> f64 {
        2f64.powi(1 - self.bias as i32)
    }

    fn sign_bit(self) -> i64 {
        1 << (self.kind.width() - 1)
    }

    /// The bits of the greatest finite number.
    fn most_bits(self) -> i64 {
        self.sign_bit()
            - match self.specials {
                Specials::Ieee => (1 << self.fraction_bits) + 1,
                Specials::NanIsAllOnes => 2,
                Specials::NanIsNegativeZero => 1,
            }
    }

    /// What turns the exponent field of this format, at the place of that of an `f32`, into it.
    fn rebias(self) -> i64 {
        (127 - self.bias) << 23
    }

    fn subnormal_unit(self) -> f64 {
        self.least_normal() / 2f64.powi(self.fraction_bits as i32)
    }

    /// The nearest value of this format in the direction of `mode`, in the type of `x`: an `f32` or an `f64`.
    pub(super) fn round<'t>(self, x: Term<'t>, mode: RoundingMode) -> Term<'t> {
        if self.kind == FloatKind::BF16 && x.lane == Type::F32 {
            return round_to_top_half(x, mode);
        }
        let last_place = x.exponent().max(1 - self.bias) - self.fraction_bits;
        let rounded = (x * x.two_to(-last_place)).whole(mode) * x.two_to(last_place);
        let most = self.kind.to_f64(self.most_bits() as u64);
        let beyond = |sign: f64, saturates: bool| match saturates {
            true => x.constant(sign * most).but(x.is_infinite(), x),
            false => x.constant(sign * f64::INFINITY),
        };
        let above = beyond(1.0, matches!(mode, RoundingMode::Downward | RoundingMode::TowardZero));
        let below = beyond(-1.0, matches!(mode, RoundingMode::Upward | RoundingMode::TowardZero));
        rounded.but(rounded.gt(most), above).but(rounded.lt(-most), below)
    }

    /// The bits, in an `i32`, of an `f32` that is a value of this format or infinite.
    pub(super) fn encode(self, x: Term<'_>) -> Term<'_> {
        let bits = x.top_word();
        if self.kind == FloatKind::BF16 {
            return bits >> 16;
        }
        let (size, shift, ones) = (bits & 0x7fff_ffff, 23 - self.fraction_bits, self.sign_bit() - 1);
        let subnormal = size.lt(self.rebias() + (1 << 23));
        let units = (x.abs().min(self.least_normal()) * self.subnormal_unit().recip()).to_int();
        let finite = ((size - self.rebias()) >> shift).but(subnormal, units);
        let (special, sign) = (size.ge(0x7f80_0000), bits >> i64::from(32 - self.kind.width()) & self.sign_bit());
        match self.specials {
            Specials::Ieee => finite.but(special, size >> shift & ones) | sign,
            Specials::NanIsAllOnes => finite.but(special, ones) | sign,
            Specials::NanIsNegativeZero => finite.but(finite.ne(0), finite | sign).but(special, self.sign_bit()),
        }
    }

    /// The `f32` that the low bits of an integer stand for.
    pub(super) fn decode(self, bits: Term<'_>) -> Term<'_> {
        let bits = bits.in_word(Spare::Anything);
        if self.kind == FloatKind::BF16 {
            return (bits << 16).cast(spv::Bitcast, Type::F32);
        }
        let size = bits & (self.sign_bit() - 1);
        let placed = size << (23 - self.fraction_bits);
        let subnormal = (size.cast(spv::ConvertUToF, Type::F32) * self.subnormal_unit()).top_word();
        let finite = (placed + self.rebias()).but(size.lt(1 << self.fraction_bits), subnormal);
        let magnitude = match self.specials {
            Specials::NanIsNegativeZero => finite.but((bits & 0xff).eq(self.sign_bit()), 0x7fc0_0000),
            _ => finite.but(size.gt(self.most_bits()), placed | 0x7f80_0000),
        };
        (magnitude | (bits & self.sign_bit()) << i64::from(32 - self.kind.width())).cast(spv::Bitcast, Type::F32)
    }

    /// Rounds an `f32` or an `f64` to this format, which lanes of type `held` hold.
    pub(super) fn narrow<'t>(self, x: Term<'t>, mode: RoundingMode, held: Type) -> Term<'t> {
        let is_native = x.with(|c| c.cx.as_float(held)) == Some(self.kind);
        // Only to `f32` does every driver convert to the nearest; some Vulkan drivers truncate to `f16`.
        let converts =
            mode == RoundingMode::ToNearestEven && (held == Type::F32 || x.is_opencl() && x.lane == Type::F32);
        if is_native && (x.lane == held || converts) {
            return x.cast(spv::FConvert, held);
        }
        self.hold(self.round(x, mode).cast(spv::FConvert, Type::F32), held)
    }

    /// An `f32` that is a value of this format, in lanes of type `held`.
    pub(super) fn hold(self, x: Term<'_>, held: Type) -> Term<'_> {
        if self.kind.width() == 8 { self.encode(x).truncated(held) } else { x.cast(spv::FConvert, held) }
    }
}

/// The number that a converted value of the format `kind` stands for: an 8-bit float is decoded.
pub(super) fn number(held: Term<'_>, kind: FloatKind) -> Result<Term<'_>> {
    if kind == FloatKind::F8E8M0FNU {
        // It is a bare exponent, whose lowest value is a subnormal `f32`.
        let exponent = held.cleaned(8, Spare::Zeros).in_word(Spare::Zeros);
        let bits = (exponent << 23).max(1 << 22).but(exponent.eq(0xff), 0x7fc0_0000);
        return Ok(bits.cast(spv::Bitcast, Type::F32));
    }
    Ok(if held.is_float() { held } else { Format::of(kind)?.decode(held) })
}

/// `bf16` has the subnormals of `f32`, which arithmetic may flush. A carry does all its rounding, overflow included.
fn round_to_top_half(x: Term<'_>, mode: RoundingMode) -> Term<'_> {
    let bits = x.top_word();
    let carried = match mode {
        RoundingMode::ToNearestEven => bits + 0x7fff + (bits >> 16 & 1),
        RoundingMode::ToNearestAway => bits + 0x8000,
        RoundingMode::TowardZero => bits,
        RoundingMode::Downward => bits.but(bits.lt(0), bits + 0xffff),
        RoundingMode::Upward => bits.but(bits.ge(0), bits + 0xffff),
    };
    let is_nan = (bits & 0x7fff_ffff).gt(0x7f80_0000);
    (carried.but(is_nan, bits | 1 << 22) & !0xffff).cast(spv::Bitcast, Type::F32)
}
