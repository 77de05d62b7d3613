//! The extended instructions of `OpenCL.std`.

use super::classes::*;
use super::shapes::*;
use crate::registry::rows;
use crate::row::{Encoding, Row};

const INT_UNARY: Row = unary!(INTS);
const INT_BINARY: Row = binary!(INTS);
const INT_TERNARY: Row = ternary!(INTS);
const FLOAT_UNARY: Row = unary!(FLOATS);
const FLOAT_BINARY: Row = binary!(FLOATS);
const FLOAT_TERNARY: Row = ternary!(FLOATS);
const SINGLE_UNARY: Row = unary!(FLOAT32S);
const SINGLE_BINARY: Row = binary!(FLOAT32S);
const SCALED: Row = Row { operands: &[slot("x", FLOATS), slot("n", INT32S)], ..FLOAT_BINARY };
const EXPONENT: Row = Row { results: &[result(INT32S)], ..FLOAT_UNARY };

const PRINTF: Row = Row {
    operands: &[slot("format", POINTER), slot("arguments", VALUE).variadic()],
    results: &[result(INT)],
    syntax: "%format [[ %arguments ]] {} : type(format) [[ , type(arguments) ]] -> type(result)",
    ..Row::EMPTY
};

macro_rules! extended {
    ($($constant:ident, $name:ident = $row:expr;)*) => {
        rows! { SpirvCl; $(
            $constant = $row
                .named(concat!("spirv.CL.", stringify!($name)))
                .encoded(Encoding::Cl(spirv::OpenclStd100Op::$name as u32));
        )* }
    };
}

extended! {
    Acos, acos = FLOAT_UNARY;
    Acosh, acosh = FLOAT_UNARY;
    Acospi, acospi = FLOAT_UNARY.own();
    Asin, asin = FLOAT_UNARY;
    Asinh, asinh = FLOAT_UNARY;
    Asinpi, asinpi = FLOAT_UNARY.own();
    Atan, atan = FLOAT_UNARY;
    Atanh, atanh = FLOAT_UNARY;
    Atanpi, atanpi = FLOAT_UNARY.own();
    Cbrt, cbrt = FLOAT_UNARY.own();
    Ceil, ceil = FLOAT_UNARY;
    Cos, cos = FLOAT_UNARY;
    Cosh, cosh = FLOAT_UNARY;
    Cospi, cospi = FLOAT_UNARY.own();
    Erf, erf = FLOAT_UNARY;
    Erfc, erfc = FLOAT_UNARY.own();
    Exp, exp = FLOAT_UNARY;
    Exp2, exp2 = FLOAT_UNARY.own();
    Exp10, exp10 = FLOAT_UNARY.own();
    Expm1, expm1 = FLOAT_UNARY.own();
    Fabs, fabs = FLOAT_UNARY;
    Floor, floor = FLOAT_UNARY;
    Lgamma, lgamma = FLOAT_UNARY.own();
    Log, log = FLOAT_UNARY;
    Log2, log2 = FLOAT_UNARY.own();
    Log10, log10 = FLOAT_UNARY.own();
    Log1p, log1p = FLOAT_UNARY.own();
    Logb, logb = FLOAT_UNARY.own();
    Rint, rint = FLOAT_UNARY;
    Round, round = FLOAT_UNARY;
    Rsqrt, rsqrt = FLOAT_UNARY;
    Sin, sin = FLOAT_UNARY;
    Sinh, sinh = FLOAT_UNARY;
    Sinpi, sinpi = FLOAT_UNARY.own();
    Sqrt, sqrt = FLOAT_UNARY;
    Tan, tan = FLOAT_UNARY;
    Tanh, tanh = FLOAT_UNARY;
    Tanpi, tanpi = FLOAT_UNARY.own();
    Tgamma, tgamma = FLOAT_UNARY.own();
    Trunc, trunc = FLOAT_UNARY.own();
    Degrees, degrees = FLOAT_UNARY.own();
    Radians, radians = FLOAT_UNARY.own();
    Sign, sign = FLOAT_UNARY.own();
    Atan2, atan2 = FLOAT_BINARY;
    Atan2pi, atan2pi = FLOAT_BINARY.own();
    Copysign, copysign = FLOAT_BINARY.own();
    Fdim, fdim = FLOAT_BINARY.own();
    Fmax, fmax = FLOAT_BINARY;
    Fmin, fmin = FLOAT_BINARY;
    FmaxCommon, fmax_common = FLOAT_BINARY.own();
    FminCommon, fmin_common = FLOAT_BINARY.own();
    Fmod, fmod = FLOAT_BINARY.own();
    Hypot, hypot = FLOAT_BINARY.own();
    Maxmag, maxmag = FLOAT_BINARY.own();
    Minmag, minmag = FLOAT_BINARY.own();
    Nextafter, nextafter = FLOAT_BINARY.own();
    Pow, pow = FLOAT_BINARY;
    Powr, powr = FLOAT_BINARY.own();
    Remainder, remainder = FLOAT_BINARY.own();
    Step, step = FLOAT_BINARY.own();
    Fma, fma = FLOAT_TERNARY;
    Mad, mad = FLOAT_TERNARY.own();
    Fclamp, fclamp = FLOAT_TERNARY.own();
    Mix, mix = FLOAT_TERNARY;
    Smoothstep, smoothstep = FLOAT_TERNARY.own();
    Ldexp, ldexp = SCALED.own();
    Pown, pown = SCALED.own();
    Rootn, rootn = SCALED.own();
    Ilogb, ilogb = EXPONENT.own();
    HalfCos, half_cos = SINGLE_UNARY.own();
    HalfExp, half_exp = SINGLE_UNARY.own();
    HalfExp2, half_exp2 = SINGLE_UNARY.own();
    HalfExp10, half_exp10 = SINGLE_UNARY.own();
    HalfLog, half_log = SINGLE_UNARY.own();
    HalfLog2, half_log2 = SINGLE_UNARY.own();
    HalfLog10, half_log10 = SINGLE_UNARY.own();
    HalfRecip, half_recip = SINGLE_UNARY.own();
    HalfRsqrt, half_rsqrt = SINGLE_UNARY.own();
    HalfSin, half_sin = SINGLE_UNARY.own();
    HalfSqrt, half_sqrt = SINGLE_UNARY.own();
    HalfTan, half_tan = SINGLE_UNARY.own();
    NativeCos, native_cos = SINGLE_UNARY.own();
    NativeExp, native_exp = SINGLE_UNARY.own();
    NativeExp2, native_exp2 = SINGLE_UNARY.own();
    NativeExp10, native_exp10 = SINGLE_UNARY.own();
    NativeLog, native_log = SINGLE_UNARY.own();
    NativeLog2, native_log2 = SINGLE_UNARY.own();
    NativeLog10, native_log10 = SINGLE_UNARY.own();
    NativeRecip, native_recip = SINGLE_UNARY.own();
    NativeRsqrt, native_rsqrt = SINGLE_UNARY.own();
    NativeSin, native_sin = SINGLE_UNARY.own();
    NativeSqrt, native_sqrt = SINGLE_UNARY.own();
    NativeTan, native_tan = SINGLE_UNARY.own();
    HalfDivide, half_divide = SINGLE_BINARY.own();
    HalfPowr, half_powr = SINGLE_BINARY.own();
    NativeDivide, native_divide = SINGLE_BINARY.own();
    NativePowr, native_powr = SINGLE_BINARY.own();
    SAbs, s_abs = INT_UNARY;
    UAbs, u_abs = INT_UNARY.own();
    Clz, clz = INT_UNARY.own();
    Ctz, ctz = INT_UNARY.own();
    Popcount, popcount = INT_UNARY.own();
    SMax, s_max = INT_BINARY;
    UMax, u_max = INT_BINARY;
    SMin, s_min = INT_BINARY;
    UMin, u_min = INT_BINARY;
    SAbsDiff, s_abs_diff = INT_BINARY.own();
    UAbsDiff, u_abs_diff = INT_BINARY.own();
    SAddSat, s_add_sat = INT_BINARY.own();
    UAddSat, u_add_sat = INT_BINARY.own();
    SSubSat, s_sub_sat = INT_BINARY.own();
    USubSat, u_sub_sat = INT_BINARY.own();
    SHadd, s_hadd = INT_BINARY.own();
    UHadd, u_hadd = INT_BINARY.own();
    SRhadd, s_rhadd = INT_BINARY.own();
    URhadd, u_rhadd = INT_BINARY.own();
    SMulHi, s_mul_hi = INT_BINARY.own();
    UMulHi, u_mul_hi = INT_BINARY.own();
    Rotate, rotate = INT_BINARY.own();
    SClamp, s_clamp = INT_TERNARY.own();
    UClamp, u_clamp = INT_TERNARY.own();
    SMadHi, s_mad_hi = INT_TERNARY.own();
    UMadHi, u_mad_hi = INT_TERNARY.own();
    SMadSat, s_mad_sat = INT_TERNARY.own();
    UMadSat, u_mad_sat = INT_TERNARY.own();
    SMul24, s_mul24 = binary!(INT32S).own();
    UMul24, u_mul24 = binary!(INT32S).own();
    SMad24, s_mad24 = ternary!(INT32S).own();
    UMad24, u_mad24 = ternary!(INT32S).own();
    Bitselect, bitselect = ternary!(NUMBERS).own();
    Printf, printf = PRINTF;
}
