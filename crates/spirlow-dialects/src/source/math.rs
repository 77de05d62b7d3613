//! The `math` dialect.

use super::arith::{FLOAT_BINARY, FLOAT_UNARY, INT_BINARY};
use super::classes::*;
use crate::registry::rows;
use crate::row::{Row, Slot};

const INT_UNARY: Row = Row { operands: FLOAT_UNARY.operands, syntax: "%operand {} : type(result)", ..INT_BINARY };
const CLASSIFICATION: Row = Row {
    operands: &[Slot::new("operand", FLOAT_LIKE)],
    results: &[bools_like("result", FIRST)],
    syntax: "%operand {} : type(operand)",
    ..FLOAT_UNARY
};

rows! { Math;
    ABSI = INT_UNARY.named("math.absi");
    CTLZ = INT_UNARY.named("math.ctlz");
    CTPOP = INT_UNARY.named("math.ctpop");
    CTTZ = INT_UNARY.named("math.cttz");
    IPOWI = INT_BINARY.named("math.ipowi");

    ABSF = FLOAT_UNARY.named("math.absf");
    ACOS = FLOAT_UNARY.named("math.acos");
    ACOSH = FLOAT_UNARY.named("math.acosh");
    ASIN = FLOAT_UNARY.named("math.asin");
    ASINH = FLOAT_UNARY.named("math.asinh");
    ATAN = FLOAT_UNARY.named("math.atan");
    ATANH = FLOAT_UNARY.named("math.atanh");
    CBRT = FLOAT_UNARY.named("math.cbrt");
    CEIL = FLOAT_UNARY.named("math.ceil");
    COS = FLOAT_UNARY.named("math.cos");
    COSH = FLOAT_UNARY.named("math.cosh");
    ERF = FLOAT_UNARY.named("math.erf");
    ERFC = FLOAT_UNARY.named("math.erfc");
    EXP = FLOAT_UNARY.named("math.exp");
    EXP2 = FLOAT_UNARY.named("math.exp2");
    EXPM1 = FLOAT_UNARY.named("math.expm1");
    FLOOR = FLOAT_UNARY.named("math.floor");
    LOG = FLOAT_UNARY.named("math.log");
    LOG10 = FLOAT_UNARY.named("math.log10");
    LOG1P = FLOAT_UNARY.named("math.log1p");
    LOG2 = FLOAT_UNARY.named("math.log2");
    ROUND = FLOAT_UNARY.named("math.round");
    ROUNDEVEN = FLOAT_UNARY.named("math.roundeven");
    RSQRT = FLOAT_UNARY.named("math.rsqrt");
    SIN = FLOAT_UNARY.named("math.sin");
    SINH = FLOAT_UNARY.named("math.sinh");
    SQRT = FLOAT_UNARY.named("math.sqrt");
    TAN = FLOAT_UNARY.named("math.tan");
    TANH = FLOAT_UNARY.named("math.tanh");
    TRUNC = FLOAT_UNARY.named("math.trunc");
    ATAN2 = FLOAT_BINARY.named("math.atan2");
    COPYSIGN = FLOAT_BINARY.named("math.copysign");
    POWF = FLOAT_BINARY.named("math.powf");
    ISFINITE = CLASSIFICATION.named("math.isfinite");
    ISINF = CLASSIFICATION.named("math.isinf");
    ISNAN = CLASSIFICATION.named("math.isnan");
    ISNORMAL = CLASSIFICATION.named("math.isnormal");

    SINCOS = Row {
        name: "math.sincos",
        results: &[Slot::new("result", FLOAT_LIKE), like("cos", RESULT)],
        ..FLOAT_UNARY
    };
    FMA = Row {
        name: "math.fma",
        operands: &[like("a", RESULT), like("b", RESULT), like("c", RESULT)],
        syntax: "%a , %b , %c [[ fastmath @<fastmath> ]] {} : type(result)",
        ..FLOAT_UNARY
    };
    CLAMPF = Row {
        name: "math.clampf",
        operands: &[like("value", RESULT), like("min", RESULT), like("max", RESULT)],
        syntax: "%value to _ [ %min , %max ] [[ fastmath @<fastmath> ]] {} : type(result)",
        ..FLOAT_UNARY
    };
    FPOWI = Row {
        name: "math.fpowi",
        operands: &[like("lhs", RESULT), Slot::new("rhs", INT_OR_INDEX_LIKE)],
        syntax: "%lhs , %rhs [[ fastmath @<fastmath> ]] {} : type(result) , type(rhs)",
        ..FLOAT_UNARY
    };
}
