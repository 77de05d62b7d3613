//! Arithmetic on integers and floats, and dot products.

use super::classes::*;
use super::shapes::*;
use super::{attrs, instructions};
use crate::row::{AttrSlot, Row};

const INT_BINARY: Row = binary!(INTS);
const FLOAT_BINARY: Row = binary!(FLOATS);
const INT_CELL_BINARY: Row = binary!(INT_CELLS);
const FLOAT_CELL_BINARY: Row = binary!(FLOAT_CELLS);

/// The result is a struct of the low and the high half.
const EXTENDED: Row = Row {
    operands: &[slot("lhs", INTS).of(FIRST_MEMBER, RESULT), slot("rhs", INTS).of(FIRST_MEMBER, RESULT)],
    results: &[result(STRUCT)],
    syntax: "{} %lhs , %rhs : type(result)",
    ..PURE
};

const FORMAT: &[AttrSlot] = &[optional_choice("format", attrs::PACKED_VECTOR_FORMAT)];

const INT_DOT: Row = Row {
    operands: &[slot("lhs", INTS), slot("rhs", INTS).like(FIRST)],
    results: &[result(INT)],
    attrs: FORMAT,
    syntax: "%lhs , %rhs [[ , @<format> ]] {} : type(lhs) -> type(result)",
    ..PURE
};

const INT_DOT_ACCUMULATE: Row = Row {
    operands: &[slot("lhs", INTS), slot("rhs", INTS).like(FIRST), slot("accumulator", INT).like(RESULT)],
    syntax: "%lhs , %rhs , %accumulator [[ , @<format> ]] {} : type(lhs) -> type(result)",
    ..INT_DOT
};

instructions! { SpirvArithmetic {
    IAdd = INT_CELL_BINARY.commutative();
    ISub = INT_CELL_BINARY;
    IMul = INT_CELL_BINARY.commutative();
    SDiv = INT_CELL_BINARY;
    UDiv = INT_CELL_BINARY;
    SMod = INT_BINARY;
    SRem = INT_BINARY;
    UMod = INT_BINARY;
    SNegate = uniform!(INT_CELLS; "%operand {} : type(operand)"; "operand");
    FAdd = FLOAT_CELL_BINARY.commutative();
    FSub = FLOAT_CELL_BINARY;
    FMul = FLOAT_CELL_BINARY.commutative();
    FDiv = FLOAT_CELL_BINARY;
    FMod = FLOAT_BINARY;
    FRem = FLOAT_BINARY;
    FNegate = uniform!(FLOAT_CELLS; "%operand {} : type(operand)"; "operand");
    IAddCarry = EXTENDED.commutative();
    ISubBorrow = EXTENDED;
    SMulExtended = EXTENDED.commutative();
    UMulExtended = EXTENDED.commutative();
    VectorTimesScalar = Row {
        operands: &[slot("vector", FLOAT_VECTOR), slot("scalar", FLOAT).of(COMPONENT, FIRST)],
        results: &[result(FLOAT_VECTOR).like(FIRST)],
        syntax: "%vector , %scalar {} : signature",
        ..PURE
    };
    Dot = Row {
        operands: &[slot("lhs", ANY_FLOAT_VECTOR), slot("rhs", ANY_FLOAT_VECTOR).like(FIRST)],
        results: &[result(ANY_FLOAT).of(COMPONENT, FIRST)],
        syntax: "%lhs , %rhs {} : type(lhs) -> type(result)",
        ..PURE
    };
    SDot = INT_DOT.commutative();
    UDot = INT_DOT.commutative();
    SUDot = INT_DOT;
    SDotAccSat = INT_DOT_ACCUMULATE;
    UDotAccSat = INT_DOT_ACCUMULATE;
    SUDotAccSat = INT_DOT_ACCUMULATE;
} {} }
