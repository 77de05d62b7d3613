//! Exact operations on floating-point terms: their fields, their signs, and rounding to whole numbers.
//!
//! The bits of an `f64` are reached as two 32-bit words, since a target may have Float64 without Int64.

use spirlow_dialects::arith::RoundingMode;
use spirlow_dialects::spv::{self, cl, gl};
use spirlow_ir::Type;

use super::term::{Operand, Term};

const SIGN: i64 = 1 << 31;

/// Fields, of `f32` and `f64`.
impl<'t> Term<'t> {
    /// The first on `f32`, the second on `f64`.
    pub(super) fn by_precision<T>(self, single: T, double: T) -> T {
        if self.lane == Type::F64 { double } else { single }
    }

    pub(super) fn fraction_bits(self) -> i64 {
        self.by_precision(23, 52)
    }

    /// Also the highest exponent.
    pub(super) fn bias(self) -> i64 {
        self.by_precision(127, 1023)
    }

    /// Where the exponent starts in the top word.
    pub(super) fn exponent_shift(self) -> i64 {
        self.by_precision(23, 20)
    }

    /// The low and the high word of an `f64`.
    pub(super) fn words(self) -> [Self; 2] {
        let pair = self.with(|c| c.cx.vector_type(&[2], Type::I32));
        Self::per_lane([self], |[x]| {
            let words = x.op_to(spv::Bitcast, pair, &[]);
            [0, 1].map(|index| words.part(index, Type::I32))
        })
    }

    /// The word with the sign and the exponent.
    pub(super) fn top_word(self) -> Self {
        if self.lane == Type::F64 { self.words()[1] } else { self.cast(spv::Bitcast, Type::I32) }
    }

    fn join_words(low: Self, high: Self) -> Self {
        let pair = low.with(|c| c.cx.vector_type(&[2], Type::I32));
        let joined = |[low, high]: [Self; 2]| low.op_to(spv::CompositeConstruct, pair, &[high]);
        Self::per_lane([low, high], |words| [joined(words).op_to(spv::Bitcast, Type::F64, &[])])[0]
    }

    /// The number of this type that has this top word and no other bits.
    fn of_top_word(self, top: Self) -> Self {
        if self.lane == Type::F64 { Self::join_words(top.constant(0), top) } else { top.cast(spv::Bitcast, self.lane) }
    }

    pub(super) fn map_top_word(self, map: impl FnOnce(Self) -> Self) -> Self {
        if self.lane != Type::F64 {
            return self.of_top_word(map(self.top_word()));
        }
        let [low, high] = self.words();
        Self::join_words(low, map(high))
    }

    /// The exponent as its field gives it: that of zeros and subnormals is `-bias`.
    pub(super) fn exponent(self) -> Self {
        (self.top_word() >> self.exponent_shift() & (2 * self.bias() + 1)) - self.bias()
    }

    /// A power of two of this type, which must be normal.
    pub(super) fn two_to(self, exponent: Self) -> Self {
        self.of_top_word((exponent + self.bias()) << self.exponent_shift())
    }

    /// Times two to an exponent of up to twice the normal range.
    pub(super) fn scaled(self, exponent: Self) -> Self {
        let half = exponent.shift_signed(1);
        self * self.two_to(half) * self.two_to(exponent - half)
    }

    /// A positive finite number as a significand from `least` to twice that, and an exponent. `least` is at most 1.
    pub(super) fn decomposed(self, least: f64) -> (Self, Self) {
        let subnormal = self.lt(2f64.powi(1 - self.bias() as i32));
        let normal = self.but(subnormal, self * 2f64.powi(64));
        let least = self.by_precision(i64::from((least as f32).to_bits()), (least.to_bits() >> 32) as i64);
        let mut exponent = self;
        let significand = normal.map_top_word(|top| {
            exponent = (top - least).shift_signed(self.exponent_shift());
            top - (exponent << self.exponent_shift())
        });
        (significand, exponent.but(subnormal, exponent - 64))
    }

    /// With at most half of its precision kept, so that the product of two such numbers is exact.
    pub(super) fn shortened(self) -> Self {
        self.of_top_word(if self.lane == Type::F64 { self.top_word() } else { self.top_word() & !0xfff })
    }

    /// An integer as a number of this type.
    pub(super) fn of_int(self, int: Self) -> Self {
        int.cast(spv::ConvertSToF, self.lane)
    }

    pub(super) fn to_int(self) -> Self {
        self.cast(spv::ConvertFToS, Type::I32)
    }
}

/// Signs and classes.
impl<'t> Term<'t> {
    /// An `f16` as an `f32`, which has its fields in reach.
    pub(super) fn widened(self) -> Self {
        if self.lane == Type::F16 { self.cast(spv::FConvert, Type::F32) } else { self }
    }

    /// Whether the sign bit is set, as it is in -0.
    pub(super) fn is_negative(self) -> Self {
        self.widened().top_word().lt(0)
    }

    pub(super) fn with_sign_of(self, other: Self) -> Self {
        let sign = other.widened().top_word() & SIGN;
        self.widened().map_top_word(|top| top & !SIGN | sign).cast(spv::FConvert, self.lane)
    }

    pub(super) fn negated_if(self, condition: Self) -> Self {
        self.but(condition, -self)
    }

    pub(super) fn is_nan(self) -> Self {
        self.test(spv::IsNan, &[])
    }

    pub(super) fn is_infinite(self) -> Self {
        self.test(spv::IsInf, &[])
    }

    pub(super) fn is_finite(self) -> Self {
        let wide = self.widened();
        wide.exponent().le(wide.bias())
    }

    /// This result, but NaN where `input` is.
    pub(super) fn unless_nan(self, input: Self) -> Self {
        self.but(input.is_nan(), input)
    }
}

/// Single instructions, and rounding.
impl<'t> Term<'t> {
    /// Vulkan may round twice.
    pub(super) fn mul_add(self, factor: impl Operand<'t>, addend: impl Operand<'t>) -> Self {
        self.either(gl::Fma, cl::Fma, &[factor.beside(self), addend.beside(self)])
    }

    pub(super) fn sqrt(self) -> Self {
        self.either(gl::Sqrt, cl::Sqrt, &[])
    }

    pub(super) fn floor(self) -> Self {
        self.either(gl::Floor, cl::Floor, &[])
    }

    /// The nearest whole number, of a number below 2²⁴. A tie may go either way.
    pub(super) fn nearest(self) -> Self {
        self.either(gl::RoundEven, cl::Rint, &[])
    }

    /// Rounded to a whole number.
    pub(super) fn whole(self, mode: RoundingMode) -> Self {
        // Without AVX-512, lavapipe's Trunc and RoundEven on `f64` fail on ties, on -0 and beyond 2²⁴.
        let is_trusted = self.is_opencl() || self.lane != Type::F64;
        match mode {
            RoundingMode::Downward => self.floor(),
            RoundingMode::Upward => self.either(gl::Ceil, cl::Ceil, &[]),
            RoundingMode::TowardZero => {
                let trunc = if self.is_opencl() { cl::Trunc } else { gl::Trunc };
                let direct = if is_trusted { self.try_op(trunc, &[]) } else { None };
                direct.unwrap_or_else(|| self.abs().floor().with_sign_of(self))
            }
            RoundingMode::ToNearestEven if is_trusted => self.nearest(),
            RoundingMode::ToNearestAway if self.is_opencl() => self.op(cl::Round, &[]),
            // The driver chooses where GLSL's Round takes a tie, and adding a half first would round twice.
            RoundingMode::ToNearestAway | RoundingMode::ToNearestEven => {
                let size = self.abs();
                let below = size.floor();
                let rest = size - below;
                let mut goes_up = rest.ge(0.5);
                if mode == RoundingMode::ToNearestEven {
                    let half = below * 0.5;
                    goes_up = goes_up & (rest.gt(0.5) | half.floor().ne(half));
                }
                below.but(goes_up, below + 1.0).with_sign_of(self)
            }
        }
    }
}
