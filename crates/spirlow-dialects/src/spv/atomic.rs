//! Atomic accesses and barriers.

use spirv::Op;

use super::classes::*;
use super::shapes::*;
use super::{attrs, instructions};
use crate::row::{AttrSlot, Row};

macro_rules! update {
    ($pointer:expr, $value:expr) => {
        Row {
            operands: &[slot("pointer", $pointer), slot("value", $value).of(POINTEE, FIRST)],
            results: &[result($value).of(POINTEE, FIRST)],
            attrs: &[MEMORY_SCOPE, choice("semantics", attrs::MEMORY_SEMANTICS)],
            syntax: "@<memory_scope> @<semantics> %* {} : type(pointer)",
            ..Row::EMPTY
        }
    };
}

const INT_UPDATE: Row = update!(INT_POINTER, INT);
const FLOAT_UPDATE: Row = update!(FLOAT_POINTER, FLOAT);
const EXCHANGE: Row = update!(POINTER, NUMBER);
const STEP: Row = Row { operands: &[slot("pointer", INT_POINTER)], ..INT_UPDATE };

const COMPARE_EXCHANGE: Row = Row {
    operands: &[
        slot("pointer", INT_POINTER),
        slot("value", INT).of(POINTEE, FIRST),
        slot("comparator", INT).of(POINTEE, FIRST),
    ],
    attrs: &[
        MEMORY_SCOPE,
        choice("equal_semantics", attrs::MEMORY_SEMANTICS),
        choice("unequal_semantics", attrs::MEMORY_SEMANTICS),
    ],
    syntax: "@<memory_scope> @<equal_semantics> @<unequal_semantics> %* {} : type(pointer)",
    ..INT_UPDATE
};

const BARRIER_SEMANTICS: AttrSlot = choice("memory_semantics", attrs::MEMORY_SEMANTICS);

const SPLIT_BARRIER: Row = Row {
    attrs: &[EXECUTION_SCOPE, MEMORY_SCOPE, BARRIER_SEMANTICS],
    syntax: "@<execution_scope> @<memory_scope> @<memory_semantics> {}",
    ..Row::EMPTY
};

instructions! { SpirvAtomic {
    AtomicLoad = Row { operands: &[slot("pointer", POINTER)], ..EXCHANGE }.own();
    AtomicStore = Row { results: &[], ..EXCHANGE }.own();
    AtomicExchange = EXCHANGE;
    AtomicCompareExchange = COMPARE_EXCHANGE;
    AtomicCompareExchangeWeak = COMPARE_EXCHANGE;
    AtomicIIncrement = STEP;
    AtomicIDecrement = STEP;
    AtomicIAdd = INT_UPDATE;
    AtomicISub = INT_UPDATE;
    AtomicSMin = INT_UPDATE;
    AtomicUMin = INT_UPDATE;
    AtomicSMax = INT_UPDATE;
    AtomicUMax = INT_UPDATE;
    AtomicAnd = INT_UPDATE;
    AtomicOr = INT_UPDATE;
    AtomicXor = INT_UPDATE;
    ControlBarrier = Row { syntax: "@<execution_scope> , @<memory_scope> , @<memory_semantics> {}", ..SPLIT_BARRIER };
    MemoryBarrier = Row {
        attrs: &[MEMORY_SCOPE, BARRIER_SEMANTICS],
        syntax: "@<memory_scope> , @<memory_semantics> {}",
        ..Row::EMPTY
    };
} {
    EXTAtomicFAdd = FLOAT_UPDATE.instruction("spirv.EXT.AtomicFAdd", Op::AtomicFAddEXT);
    EXTAtomicFMin = FLOAT_UPDATE.instruction("spirv.EXT.AtomicFMin", Op::AtomicFMinEXT).own();
    EXTAtomicFMax = FLOAT_UPDATE.instruction("spirv.EXT.AtomicFMax", Op::AtomicFMaxEXT).own();
    INTELControlBarrierArrive =
        SPLIT_BARRIER.instruction("spirv.INTEL.ControlBarrierArrive", Op::ControlBarrierArriveINTEL);
    INTELControlBarrierWait = SPLIT_BARRIER.instruction("spirv.INTEL.ControlBarrierWait", Op::ControlBarrierWaitINTEL);
} }
