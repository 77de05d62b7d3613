//! Comparisons, tests, boolean logic and selection.

use spirlow_ir::Type;

use super::classes::*;
use super::instructions;
use super::shapes::*;
use crate::row::{Place, Row};

const TEST: Row =
    Row { operands: &[slot("operand", FLOATS)], results: &[result(BOOLS).of(BOOL_LANES, FIRST)], ..unary!(FLOATS) };

macro_rules! comparison {
    ($class:expr) => {
        Row { results: TEST.results, syntax: "%lhs , %rhs : type(lhs) {}", ..binary!($class) }
    };
}

const INT_COMPARISON: Row = comparison!(INTS);
const FLOAT_COMPARISON: Row = comparison!(FLOATS);
const LOGIC: Row = comparison!(BOOLS).commutative();

const REDUCTION: Row =
    Row { operands: &[slot("vector", BOOL_VECTOR)], results: &[result(BOOL).fixed(Type::I1)], ..PURE }.own();

instructions! { SpirvLogical {
    IEqual = INT_COMPARISON.commutative();
    INotEqual = INT_COMPARISON.commutative();
    SGreaterThan = INT_COMPARISON;
    SGreaterThanEqual = INT_COMPARISON;
    SLessThan = INT_COMPARISON;
    SLessThanEqual = INT_COMPARISON;
    UGreaterThan = INT_COMPARISON;
    UGreaterThanEqual = INT_COMPARISON;
    ULessThan = INT_COMPARISON;
    ULessThanEqual = INT_COMPARISON;
    FOrdEqual = FLOAT_COMPARISON.commutative();
    FOrdNotEqual = FLOAT_COMPARISON.commutative();
    FOrdGreaterThan = FLOAT_COMPARISON;
    FOrdGreaterThanEqual = FLOAT_COMPARISON;
    FOrdLessThan = FLOAT_COMPARISON;
    FOrdLessThanEqual = FLOAT_COMPARISON;
    FUnordEqual = FLOAT_COMPARISON.commutative();
    FUnordNotEqual = FLOAT_COMPARISON.commutative();
    FUnordGreaterThan = FLOAT_COMPARISON;
    FUnordGreaterThanEqual = FLOAT_COMPARISON;
    FUnordLessThan = FLOAT_COMPARISON;
    FUnordLessThanEqual = FLOAT_COMPARISON;
    Ordered = FLOAT_COMPARISON.commutative();
    Unordered = FLOAT_COMPARISON.commutative();
    IsFinite = TEST;
    IsInf = TEST;
    IsNan = TEST;
    IsNormal = TEST.own();
    SignBitSet = TEST.own();
    LogicalAnd = LOGIC;
    LogicalOr = LOGIC;
    LogicalEqual = LOGIC;
    LogicalNotEqual = LOGIC;
    LogicalNot = unary!(BOOLS);
    All = REDUCTION;
    Any = REDUCTION;
    Select = Row {
        operands: &[
            slot("condition", BOOLS),
            slot("true_value", VALUE),
            slot("false_value", VALUE).like(Place::Operand(1)),
        ],
        results: &[result(VALUE).like(Place::Operand(1))],
        traits: LANEWISE,
        syntax: "%* {} : type(condition) , type(true_value)",
        ..Row::EMPTY
    };
} {} }
