//! Variables of functions, pointers into them, loads and stores.

use spirlow_ir::Type;

use super::classes::*;
use super::shapes::*;
use super::{attrs, instructions};
use crate::row::{ANY, AttrForm, AttrSlot, Row, Traits};

const MEMORY_ACCESS: AttrSlot = optional_choice("memory_access", attrs::MEMORY_ACCESS);

const POINTER_CHAIN: Row = Row {
    operands: &[slot("base", POINTER), slot("element", INT), slot("indices", INT).variadic()],
    results: &[result(POINTER)],
    ..PURE
};

const CHAIN: Row = Row { operands: &[slot("base", POINTER), slot("indices", INT).variadic()], ..POINTER_CHAIN };

instructions! { SpirvMemory {
    Variable = Row {
        operands: &[slot("initializer", ANY).optional()],
        results: &[result(POINTER)],
        attrs: &[choice("storage_class", attrs::STORAGE_CLASS)],
        ..Row::EMPTY
    };
    Load = Row {
        operands: &[slot("pointer", POINTER)],
        results: &[result(VALUE).of(POINTEE, FIRST)],
        attrs: &[MEMORY_ACCESS, ALIGNMENT],
        traits: Traits::READS_ONLY,
        ..Row::EMPTY
    };
    Store = Row {
        operands: &[slot("pointer", POINTER), slot("value", VALUE).of(POINTEE, FIRST)],
        attrs: &[MEMORY_ACCESS, ALIGNMENT],
        ..Row::EMPTY
    };
    CopyMemory = Row {
        operands: &[slot("target", POINTER), slot("source", POINTER)],
        attrs: &[
            MEMORY_ACCESS,
            ALIGNMENT,
            optional_choice("source_memory_access", attrs::MEMORY_ACCESS),
            AttrSlot::optional("source_alignment", AttrForm::Int(Type::I32)),
        ],
        ..Row::EMPTY
    };
    AccessChain = CHAIN;
    InBoundsAccessChain = CHAIN.own();
    PtrAccessChain = POINTER_CHAIN;
    InBoundsPtrAccessChain = POINTER_CHAIN;
    /// The length of the runtime array that is member `member` of the struct.
    ArrayLength = Row {
        operands: &[slot("structure", POINTER)],
        results: &[result(UNSIGNED)],
        attrs: &[AttrSlot::required("member", AttrForm::Int(Type::I32))],
        ..PURE
    }
    .own();
} {} }
