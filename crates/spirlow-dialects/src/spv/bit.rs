//! Bitwise logic, shifts and bit fields.

use super::classes::*;
use super::instructions;
use super::shapes::*;
use crate::row::Row;

const BITWISE: Row = binary!(INTS).commutative();

const SHIFT: Row = Row {
    operands: &[slot("base", INTS), slot("shift", INTS)],
    syntax: "%base , %shift {} : type(base) , type(shift)",
    ..binary!(INTS)
};

const EXTRACT: Row = Row {
    operands: &[slot("base", INTS), slot("offset", INT), slot("count", INT)],
    syntax: "%* {} : type(base) , type(offset) , type(count)",
    ..binary!(INTS)
};

instructions! { SpirvBit {
    BitwiseAnd = BITWISE;
    BitwiseOr = BITWISE;
    BitwiseXor = BITWISE;
    Not = unary!(INTS);
    BitCount = unary!(INTS);
    BitReverse = unary!(INTS);
    ShiftLeftLogical = SHIFT;
    ShiftRightArithmetic = SHIFT;
    ShiftRightLogical = SHIFT;
    BitFieldSExtract = EXTRACT;
    BitFieldUExtract = EXTRACT;
    BitFieldInsert = Row {
        operands: &[slot("base", INTS), slot("insert", INTS).like(FIRST), slot("offset", INT), slot("count", INT)],
        ..EXTRACT
    };
} {} }
