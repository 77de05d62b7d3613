//! The `affine` dialect, but for its DMA ops. The operands of a map are its dimensions, then its symbols.

use spirlow_ir::Type;

use super::classes::*;
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Count, Row, Slot, Traits};

const fn map(name: &'static str) -> AttrSlot {
    AttrSlot::required(name, AttrForm::AffineMap)
}

const BUFFER: Slot = Slot::new("memref", MEMREF);
const INPUTS: Slot = indices("inputs");

const MAPPED: Row = Row { attrs: &[map("map")], ..Row::EMPTY };
const EVALUATION: Row = Row { operands: &[INPUTS], results: &[index("result")], traits: Traits::PURE, ..MAPPED };
const READ: Row = Row { operands: &[BUFFER, INPUTS], traits: Traits::READS_ONLY, ..MAPPED };
const NESTING: Row = Row {
    operands: &[INPUTS],
    results: &[values("outputs")],
    regions: Count::Exactly(1),
    traits: STRUCTURED,
    ..Row::EMPTY
};

rows! { Affine;
    APPLY = EVALUATION.named("affine.apply");
    MIN = EVALUATION.named("affine.min");
    MAX = EVALUATION.named("affine.max");
    /// The basis has a size for each result, or for each but the first.
    DELINEARIZE_INDEX = Row {
        name: "affine.delinearize_index",
        operands: &[index("linear_index"), indices("dynamic_basis")],
        results: &[indices("multi_index")],
        attrs: &[i64_list("static_basis")],
        ..EVALUATION
    };
    LINEARIZE_INDEX = Row {
        name: "affine.linearize_index",
        operands: &[indices("multi_index"), indices("dynamic_basis")],
        attrs: &[i64_list("static_basis"), unit("disjoint"), SEGMENTS],
        ..EVALUATION.with_traits(Traits::SEGMENTED)
    };

    LOAD = Row { name: "affine.load", results: &[element_of("result", FIRST)], ..READ };
    VECTOR_LOAD = Row { name: "affine.vector_load", results: &[Slot::new("result", RANKED_VECTOR)], ..READ };
    STORE = Row { name: "affine.store", operands: &[element_of("value", SECOND), BUFFER, INPUTS], ..MAPPED };
    VECTOR_STORE =
        Row { name: "affine.vector_store", operands: &[Slot::new("value", RANKED_VECTOR), BUFFER, INPUTS], ..MAPPED };
    PREFETCH = Row {
        name: "affine.prefetch",
        operands: READ.operands,
        attrs: &[super::memref::IS_WRITE, super::memref::LOCALITY, super::memref::IS_DATA_CACHE, map("map")],
        ..Row::EMPTY
    };

    /// It runs from the greatest result of its lower map up to the least of its upper map.
    FOR = Row {
        name: "affine.for",
        operands: &[indices("lower_inputs"), indices("upper_inputs"), values("inits")],
        attrs: &[
            map("lowerBoundMap"),
            map("upperBoundMap"),
            AttrSlot::required("step", AttrForm::Int(Type::INDEX)),
            SEGMENTS,
        ],
        ..NESTING.with_traits(Traits::SEGMENTED)
    };
    IF = Row {
        name: "affine.if",
        attrs: &[AttrSlot::required("condition", AttrForm::IntegerSet)],
        regions: Count::Exactly(2),
        ..NESTING
    };
    /// Each list of groups says how many results of its map bound each loop. The lower map's operands come first.
    PARALLEL = Row {
        name: "affine.parallel",
        attrs: &[
            AttrSlot::required("reductions", AttrForm::IntArray(Type::I64)),
            map("lowerBoundsMap"),
            AttrSlot::required("lowerBoundsGroups", AttrForm::Typed),
            map("upperBoundsMap"),
            AttrSlot::required("upperBoundsGroups", AttrForm::Typed),
            AttrSlot::required("steps", AttrForm::IntArray(Type::I64)),
        ],
        ..NESTING
    };
    YIELD = super::classes::YIELD.named("affine.yield");
}
