//! The `complex` dialect.

use spirlow_ir::{Type, TypeKind};

use super::arith::{FLOAT_BINARY, FLOAT_UNARY, OPTIONAL_FASTMATH};
use super::classes::*;
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Class, Row, Slot, Traits};

const COMPLEX: &Class = &Class {
    what: "a complex type with floating-point elements",
    contains: |cx, ty| matches!(cx.ty(ty), TypeKind::Complex(part) if cx.as_float(*part).is_some()),
};

const EXPONENT: &Class =
    &Class { what: "a signless integer", contains: |cx, ty| is_number(cx, ty) && cx.int_width(ty).is_some() };

const PLAIN: Row = Row { results: &[Slot::new("result", COMPLEX)], traits: Traits::PURE, ..Row::EMPTY };
const UNARY: Row = Row { results: PLAIN.results, ..FLOAT_UNARY };
const BINARY: Row = Row { results: PLAIN.results, ..FLOAT_BINARY };
const TO_REAL: Row = Row {
    operands: &[Slot::new("complex", COMPLEX)],
    results: &[element_of("result", FIRST)],
    syntax: "%complex [[ fastmath @<fastmath> ]] {} : type(complex)",
    ..UNARY
};
const COMPARISON: Row = Row {
    operands: &[Slot::new("lhs", COMPLEX), like("rhs", FIRST)],
    results: &[fixed("result", Type::I1)],
    syntax: "%lhs , %rhs {} : type(lhs)",
    ..PLAIN
};

rows! { Complex;
    /// Its `value` is an array of the real and the imaginary part.
    CONSTANT = Row {
        name: "complex.constant",
        attrs: &[AttrSlot::required("value", AttrForm::Array)],
        syntax: "@#value {} : type(result)",
        ..PLAIN
    };
    CREATE = Row {
        name: "complex.create",
        operands: &[element_of("real", RESULT), element_of("imaginary", RESULT)],
        syntax: "%real , %imaginary {} : type(result)",
        ..PLAIN
    };
    BITCAST = Row {
        name: "complex.bitcast",
        operands: &[any("operand")],
        results: &[any("result")],
        syntax: "%operand {} : type(operand) to type(result)",
        ..PLAIN
    };
    POWI = Row {
        name: "complex.powi",
        operands: &[like("lhs", RESULT), Slot::new("rhs", EXPONENT)],
        attrs: &[OPTIONAL_FASTMATH],
        syntax: "%lhs , %rhs [[ fastmath @<fastmath> ]] {} : type(result) , type(rhs)",
        ..PLAIN
    };
    RE = TO_REAL.named("complex.re");
    IM = TO_REAL.named("complex.im");
    ABS = TO_REAL.named("complex.abs");
    ANGLE = TO_REAL.named("complex.angle");
    EQ = COMPARISON.named("complex.eq");
    NEQ = COMPARISON.named("complex.neq");
    ADD = BINARY.named("complex.add");
    SUB = BINARY.named("complex.sub");
    MUL = BINARY.named("complex.mul");
    DIV = BINARY.named("complex.div");
    POW = BINARY.named("complex.pow");
    ATAN2 = BINARY.named("complex.atan2");
    CONJ = UNARY.named("complex.conj");
    COS = UNARY.named("complex.cos");
    EXP = UNARY.named("complex.exp");
    EXPM1 = UNARY.named("complex.expm1");
    LOG = UNARY.named("complex.log");
    LOG1P = UNARY.named("complex.log1p");
    NEG = UNARY.named("complex.neg");
    RSQRT = UNARY.named("complex.rsqrt");
    SIGN = UNARY.named("complex.sign");
    SIN = UNARY.named("complex.sin");
    SQRT = UNARY.named("complex.sqrt");
    TAN = UNARY.named("complex.tan");
    TANH = UNARY.named("complex.tanh");
}
