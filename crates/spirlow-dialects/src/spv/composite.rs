//! Building composites and taking them apart.

use spirlow_ir::Type;

use super::classes::*;
use super::instructions;
use super::shapes::*;
use crate::row::{AttrForm, AttrSlot, Place, Row};

const INDICES: &[AttrSlot] = &[AttrSlot::required("indices", AttrForm::IntArray(Type::I32))];

instructions! { SpirvComposite {
    CompositeConstruct = Row {
        operands: &[slot("constituents", VALUE).variadic()],
        results: &[result(COMPOSITE)],
        syntax: "%constituents {} : signature",
        ..PURE
    };
    CompositeExtract =
        Row { operands: &[slot("composite", COMPOSITE)], results: &[result(VALUE)], attrs: INDICES, ..PURE };
    CompositeInsert = Row {
        operands: &[slot("object", VALUE), slot("composite", COMPOSITE)],
        results: &[result(COMPOSITE).like(Place::Operand(1))],
        attrs: INDICES,
        ..PURE
    };
    CopyObject = Row { operands: &[slot("operand", VALUE)], results: &[result(VALUE).like(FIRST)], ..PURE }.own();
    CopyLogical = mapping!(COMPOSITE => COMPOSITE; "").own();
    VectorExtractDynamic = Row {
        operands: &[slot("vector", VECTOR), slot("index", INT)],
        results: &[result(SCALAR).of(COMPONENT, FIRST)],
        syntax: "%vector [ %index ] {} : type(vector) , type(index)",
        ..PURE
    };
    VectorInsertDynamic = Row {
        operands: &[slot("vector", VECTOR), slot("component", SCALAR).of(COMPONENT, FIRST), slot("index", INT)],
        results: &[result(VECTOR).like(FIRST)],
        syntax: "%component , %vector [ %index ] {} : type(vector) , type(index)",
        ..PURE
    };
    VectorShuffle = Row {
        operands: &[slot("first", VECTOR), slot("second", VECTOR)],
        results: &[result(VECTOR)],
        attrs: &[AttrSlot::required("components", AttrForm::IntArray(Type::I32))],
        syntax: "{} @#components %first , %second : type(first) , type(second) -> type(result)",
        ..PURE
    };
} {} }
