//! Matrices and cooperative matrices.

use spirlow_ir::Type;
use spirv::Op;

use super::classes::*;
use super::shapes::*;
use super::{attrs, instructions};
use crate::row::{AttrForm, AttrSlot, Place, Row, Traits};

macro_rules! product {
    ($lhs:expr, $rhs:expr => $result:expr) => {
        Row {
            operands: &[slot("lhs", $lhs), slot("rhs", $rhs)],
            results: &[result($result)],
            syntax: "%lhs , %rhs {} : type(lhs) , type(rhs) -> type(result)",
            ..PURE
        }
    };
}

const ACCESS: &[AttrSlot] = &[
    choice("matrix_layout", attrs::COOP_MATRIX_LAYOUT),
    optional_choice("memory_operand", attrs::MEMORY_ACCESS),
    ALIGNMENT,
];

instructions! { SpirvMatrix {
    MatrixTimesScalar = Row {
        operands: &[slot("matrix", ANY_MATRIX), slot("scalar", NUMBER).of(COMPONENT, FIRST)],
        results: &[result(ANY_MATRIX).like(FIRST)],
        syntax: "%matrix , %scalar {} : type(matrix) , type(scalar)",
        ..PURE
    };
    MatrixTimesVector = product!(MATRIX, FLOAT_VECTOR => FLOAT_VECTOR);
    VectorTimesMatrix = product!(FLOAT_VECTOR, MATRIX => FLOAT_VECTOR);
    MatrixTimesMatrix = product!(MATRIX, MATRIX => MATRIX);
    Transpose = mapping!(MATRIX => MATRIX; "%operand {} : type(operand) -> type(result)");
} {
    KHRCooperativeMatrixLength = Row {
        results: &[result(INT32).fixed(Type::I32)],
        attrs: &[AttrSlot::required("cooperative_matrix_type", AttrForm::Type)],
        syntax: "{} : @cooperative_matrix_type",
        ..PURE
    }
    .instruction("spirv.KHR.CooperativeMatrixLength", Op::CooperativeMatrixLengthKHR);
    /// The instruction takes `matrix_layout` as a constant, before the stride.
    KHRCooperativeMatrixLoad = Row {
        operands: &[slot("pointer", POINTER), slot("stride", INT)],
        results: &[result(COOPERATIVE_MATRIX)],
        attrs: ACCESS,
        traits: Traits::READS_ONLY,
        syntax: "%pointer , %stride , @<matrix_layout> [[ , @<memory_operand> ]] [[ , @alignment ]] {} \
                 : type(pointer) , type(stride) -> type(result)",
        ..Row::EMPTY
    }
    .instruction("spirv.KHR.CooperativeMatrixLoad", Op::CooperativeMatrixLoadKHR);
    KHRCooperativeMatrixStore = Row {
        operands: &[slot("pointer", POINTER), slot("object", COOPERATIVE_MATRIX), slot("stride", INT)],
        attrs: ACCESS,
        syntax: "%pointer , %object , %stride , @<matrix_layout> [[ , @<memory_operand> ]] [[ , @alignment ]] {} \
                 : type(pointer) , type(object) , type(stride)",
        ..Row::EMPTY
    }
    .instruction("spirv.KHR.CooperativeMatrixStore", Op::CooperativeMatrixStoreKHR);
    KHRCooperativeMatrixMulAdd = Row {
        operands: &[slot("a", COOPERATIVE_MATRIX), slot("b", COOPERATIVE_MATRIX), slot("c", COOPERATIVE_MATRIX)],
        results: &[result(COOPERATIVE_MATRIX).like(Place::Operand(2))],
        attrs: &[optional_choice("matrix_operands", attrs::COOP_MATRIX_OPERANDS)],
        syntax: "%a , %b , %c [[ , @<matrix_operands> ]] {} : type(a) , type(b) -> type(c)",
        ..PURE
    }
    .instruction("spirv.KHR.CooperativeMatrixMulAdd", Op::CooperativeMatrixMulAddKHR);
} }
