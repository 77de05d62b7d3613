//! The extended instructions of `GLSL.std.450`.

use super::classes::*;
use super::shapes::*;
use crate::registry::rows;
use crate::row::{Encoding, Row, Traits};

const INT_UNARY: Row = unary!(INTS);
const INT_BINARY: Row = binary!(INTS);
const INT_TERNARY: Row = ternary!(INTS);
const FLOAT_UNARY: Row = unary!(FLOATS);
const FLOAT_BINARY: Row = binary!(FLOATS);
const FLOAT_TERNARY: Row = ternary!(FLOATS);
/// The transcendental functions have no 64-bit form.
const NARROW_UNARY: Row = unary!(NARROW_FLOATS);
const NARROW_BINARY: Row = binary!(NARROW_FLOATS);

const fn across_lanes(row: Row) -> Row {
    Row { traits: Traits::PURE, ..row }
}

macro_rules! repacking {
    ($from:expr => $to:expr) => {
        mapping!($from => $to; "{} %operand : type(operand) -> type(result)")
    };
}

const LENGTH: Row = Row {
    results: &[result(FLOAT).of(COMPONENT, FIRST)],
    ..mapping!(FLOATS => FLOAT; "%operand {} : type(operand) -> type(result)")
};

macro_rules! extended {
    ($($constant:ident = $row:expr;)*) => {
        rows! { SpirvGl; $(
            $constant = $row
                .named(concat!("spirv.GL.", stringify!($constant)))
                .encoded(Encoding::Gl(spirv::GlslStd450Op::$constant as u32));
        )* }
    };
}

extended! {
    Round = FLOAT_UNARY;
    RoundEven = FLOAT_UNARY;
    Trunc = FLOAT_UNARY.own();
    Floor = FLOAT_UNARY;
    Ceil = FLOAT_UNARY;
    Fract = FLOAT_UNARY;
    FAbs = FLOAT_UNARY;
    SAbs = INT_UNARY;
    FSign = FLOAT_UNARY;
    SSign = INT_UNARY;
    Radians = NARROW_UNARY.own();
    Degrees = NARROW_UNARY.own();
    Sin = NARROW_UNARY;
    Cos = NARROW_UNARY;
    Tan = NARROW_UNARY;
    Asin = NARROW_UNARY;
    Acos = NARROW_UNARY;
    Atan = NARROW_UNARY;
    Sinh = NARROW_UNARY;
    Cosh = NARROW_UNARY;
    Tanh = NARROW_UNARY;
    Asinh = NARROW_UNARY;
    Acosh = NARROW_UNARY;
    Atanh = NARROW_UNARY;
    Atan2 = NARROW_BINARY.own();
    Pow = NARROW_BINARY;
    Exp = NARROW_UNARY;
    Log = NARROW_UNARY;
    Exp2 = NARROW_UNARY;
    Log2 = NARROW_UNARY;
    Sqrt = FLOAT_UNARY;
    InverseSqrt = FLOAT_UNARY;
    Determinant = Row { operands: &[slot("operand", MATRIX)], ..LENGTH }.own();
    MatrixInverse = across_lanes(unary!(MATRIX)).own();
    FMin = FLOAT_BINARY;
    UMin = INT_BINARY;
    SMin = INT_BINARY;
    NMin = FLOAT_BINARY.own();
    FMax = FLOAT_BINARY;
    UMax = INT_BINARY;
    SMax = INT_BINARY;
    NMax = FLOAT_BINARY.own();
    FClamp = FLOAT_TERNARY;
    UClamp = INT_TERNARY;
    SClamp = INT_TERNARY;
    NClamp = FLOAT_TERNARY.own();
    FMix = Row { syntax: "{} %x : type(x) , %y : type(y) , %z : type(z) -> type(result)", ..FLOAT_TERNARY };
    Step = FLOAT_BINARY.own();
    SmoothStep = FLOAT_TERNARY.own();
    Fma = FLOAT_TERNARY;
    ModfStruct = repacking!(FLOATS => STRUCT).own();
    FrexpStruct = repacking!(FLOATS => STRUCT);
    Ldexp = Row {
        operands: &[slot("x", FLOATS), slot("exponent", INTS)],
        syntax: "{} %x : type(x) , %exponent : type(exponent) -> type(result)",
        ..FLOAT_BINARY
    };
    PackSnorm4x8 = repacking!(FLOAT32_X4 => INT32);
    PackUnorm4x8 = repacking!(FLOAT32_X4 => INT32).own();
    PackSnorm2x16 = repacking!(FLOAT32_X2 => INT32).own();
    PackUnorm2x16 = repacking!(FLOAT32_X2 => INT32).own();
    PackHalf2x16 = repacking!(FLOAT32_X2 => INT32);
    PackDouble2x32 = repacking!(INT32_X2 => FLOAT64).own();
    UnpackSnorm4x8 = repacking!(INT32 => FLOAT32_X4);
    UnpackUnorm4x8 = repacking!(INT32 => FLOAT32_X4).own();
    UnpackSnorm2x16 = repacking!(INT32 => FLOAT32_X2).own();
    UnpackUnorm2x16 = repacking!(INT32 => FLOAT32_X2).own();
    UnpackHalf2x16 = repacking!(INT32 => FLOAT32_X2);
    UnpackDouble2x32 = repacking!(FLOAT64 => INT32_X2).own();
    Length = LENGTH;
    Distance = Row {
        operands: FLOAT_BINARY.operands,
        syntax: "%lhs , %rhs {} : type(lhs) , type(rhs) -> type(result)",
        ..LENGTH
    };
    Cross = across_lanes(FLOAT_BINARY);
    Normalize = across_lanes(FLOAT_UNARY);
    FaceForward = across_lanes(FLOAT_TERNARY).own();
    Reflect = across_lanes(FLOAT_BINARY);
    Refract = Row {
        operands: &[slot("incident", FLOATS), slot("normal", FLOATS).like(FIRST), slot("eta", FLOAT)],
        ..across_lanes(FLOAT_BINARY).own()
    };
    FindILsb = INT_UNARY;
    FindSMsb = unary!(INT32S);
    FindUMsb = unary!(INT32S);
}
