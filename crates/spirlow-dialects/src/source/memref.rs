//! The `memref` dialect, but for its DMA ops.

use spirlow_ir::Type;

use super::arith::AtomicKind;
use super::classes::*;
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Count, Row, Slot, Traits};

pub(super) const IS_WRITE: AttrSlot = AttrSlot::required("isWrite", AttrForm::Bool);
pub(super) const LOCALITY: AttrSlot = AttrSlot::required("localityHint", AttrForm::Int(Type::I32));
pub(super) const IS_DATA_CACHE: AttrSlot = AttrSlot::required("isDataCache", AttrForm::Bool);
const REASSOCIATION: AttrSlot = AttrSlot::required("reassociation", AttrForm::Array);

const BUFFER: Slot = Slot::new("memref", MEMREF);
const SOURCE: Slot = Slot::new("source", MEMREF);
const ANY_SOURCE: Slot = Slot::new("source", ANY_MEMREF);
const INDICES: Slot = indices("indices");

const VIEW_LIKE: Row =
    Row { operands: &[SOURCE], results: &[Slot::new("result", MEMREF)], traits: Traits::PURE, ..Row::EMPTY };
const ALLOCATION: Row = Row {
    operands: &[indices("dynamic_sizes"), indices("symbol_operands")],
    attrs: &[ALIGNMENT, SEGMENTS],
    traits: Traits::SEGMENTED,
    syntax: "( %dynamic_sizes ) [[ [ %symbol_operands ] ]] {} : type(result)",
    ..VIEW_LIKE
};
const CONVERSION: Row = Row {
    operands: &[ANY_SOURCE],
    results: &[Slot::new("result", ANY_MEMREF)],
    syntax: "%source {} : type(source) to type(result)",
    ..VIEW_LIKE
};
/// Each `DYNAMIC` in a static list takes the next operand of its slot.
const STRIDED: Row = Row {
    operands: &[SOURCE, indices("offsets"), indices("sizes"), indices("strides")],
    attrs: &[i64_list("static_offsets"), i64_list("static_sizes"), i64_list("static_strides"), SEGMENTS],
    ..VIEW_LIKE.with_traits(Traits::SEGMENTED)
};
const QUERY: Row = Row { operands: &[ANY_SOURCE], results: &[index("result")], ..VIEW_LIKE };

rows! { MemRef;
    ALLOC = ALLOCATION.named("memref.alloc");
    ALLOCA = ALLOCATION.named("memref.alloca");
    REALLOC = Row {
        name: "memref.realloc",
        operands: &[SOURCE, index("size").optional()],
        attrs: &[ALIGNMENT],
        traits: Traits::empty(),
        syntax: "%source [[ ( %size ) ]] {} : type(source) to type(result)",
        ..VIEW_LIKE
    };
    DEALLOC =
        Row { name: "memref.dealloc", operands: &[ANY_SOURCE], syntax: "%source {} : type(source)", ..Row::EMPTY };
    ALLOCA_SCOPE = Row {
        name: "memref.alloca_scope",
        results: &[values("outputs")],
        regions: Count::Exactly(1),
        traits: STRUCTURED,
        ..Row::EMPTY
    };
    ALLOCA_SCOPE_RETURN = YIELD.named("memref.alloca_scope.return");
    /// `initial_value` is dense elements of a tensor type, or a unit for `uninitialized`. Without it, the global is
    /// defined elsewhere.
    GLOBAL = Row {
        name: "memref.global",
        attrs: &[
            SYM_NAME,
            SYM_VISIBILITY,
            AttrSlot::required("type", AttrForm::Type),
            AttrSlot::optional("initial_value", AttrForm::Any),
            unit("constant"),
            ALIGNMENT,
        ],
        traits: Traits::SYMBOL,
        ..Row::EMPTY
    };
    GET_GLOBAL = Row {
        name: "memref.get_global",
        operands: &[],
        attrs: &[AttrSlot::required("name", AttrForm::SymbolRef)],
        syntax: "@name : type(result) {}",
        ..VIEW_LIKE
    };

    LOAD = Row {
        name: "memref.load",
        operands: &[BUFFER, INDICES],
        results: &[element_of("result", FIRST)],
        attrs: &[NONTEMPORAL, ALIGNMENT],
        traits: Traits::READS_ONLY,
        syntax: "%memref [ %indices ] {} : type(memref)",
        ..Row::EMPTY
    };
    STORE = Row {
        name: "memref.store",
        operands: &[element_of("value", SECOND), BUFFER, INDICES],
        attrs: &[NONTEMPORAL, ALIGNMENT],
        syntax: "%value , %memref [ %indices ] {} : type(memref)",
        ..Row::EMPTY
    };
    ATOMIC_RMW = Row {
        name: "memref.atomic_rmw",
        operands: &[like("value", RESULT), BUFFER, INDICES],
        results: &[Slot { class: NUMBER, ..element_of("result", SECOND) }],
        attrs: &[AttrSlot::required("kind", AtomicKind::FORM)],
        syntax: "@kind %value , %memref [ %indices ] {} : ( type(value) , type(memref) ) -> type(result)",
        ..Row::EMPTY
    };
    /// Its body takes the old value and yields the new one.
    GENERIC_ATOMIC_RMW = Row {
        name: "memref.generic_atomic_rmw",
        operands: &[BUFFER, INDICES],
        results: &[Slot { class: NUMBER, ..element_of("result", FIRST) }],
        regions: Count::Exactly(1),
        traits: Traits::SINGLE_BLOCK,
        syntax: "%memref [ %indices ] : type(memref) region {}",
        ..Row::EMPTY
    };
    ATOMIC_YIELD =
        Row { name: "memref.atomic_yield", operands: &[any("value")], syntax: "%value {} : type(value)", ..YIELD };
    COPY = Row {
        name: "memref.copy",
        operands: &[ANY_SOURCE, Slot::new("target", ANY_MEMREF)],
        syntax: "%source , %target {} : type(source) to type(target)",
        ..Row::EMPTY
    };
    PREFETCH = Row {
        name: "memref.prefetch",
        operands: &[BUFFER, INDICES],
        attrs: &[IS_WRITE, LOCALITY, IS_DATA_CACHE],
        ..Row::EMPTY
    };

    CAST = CONVERSION.named("memref.cast");
    MEMORY_SPACE_CAST = CONVERSION.named("memref.memory_space_cast");
    /// The result may drop dimensions of size 1.
    SUBVIEW = STRIDED.named("memref.subview");
    REINTERPRET_CAST = Row {
        name: "memref.reinterpret_cast",
        operands: &[ANY_SOURCE, indices("offsets"), indices("sizes"), indices("strides")],
        ..STRIDED
    };
    /// `reassociation` lists, for each dimension of the source, the dimensions of the result that it becomes.
    EXPAND_SHAPE = Row {
        name: "memref.expand_shape",
        operands: &[SOURCE, indices("output_shape")],
        attrs: &[REASSOCIATION, i64_list("static_output_shape")],
        ..VIEW_LIKE
    };
    COLLAPSE_SHAPE = Row { name: "memref.collapse_shape", attrs: &[REASSOCIATION], ..VIEW_LIKE };
    TRANSPOSE = Row {
        name: "memref.transpose",
        attrs: &[AttrSlot::required("permutation", AttrForm::AffineMap)],
        ..VIEW_LIKE
    };
    VIEW = Row {
        name: "memref.view",
        operands: &[SOURCE, index("byte_shift"), indices("sizes")],
        syntax: "%source [ %byte_shift ] ~ [ %sizes ] {} : type(source) to type(result)",
        ..VIEW_LIKE
    };
    RESHAPE = Row {
        name: "memref.reshape",
        operands: &[ANY_SOURCE, Slot::new("shape", MEMREF)],
        traits: Traits::READS_ONLY,
        syntax: "%source ( %shape ) {} : signature",
        ..CONVERSION
    };
    ASSUME_ALIGNMENT = Row {
        name: "memref.assume_alignment",
        results: &[like("result", FIRST)],
        attrs: &[AttrSlot::required("alignment", AttrForm::Int(Type::I32))],
        syntax: "%source , @alignment {} : type(source)",
        ..VIEW_LIKE
    };
    DISTINCT_OBJECTS = Row {
        name: "memref.distinct_objects",
        operands: &[SOURCE.variadic()],
        results: &[values("outputs")],
        ..VIEW_LIKE
    };

    DIM = Row {
        name: "memref.dim",
        operands: &[ANY_SOURCE, index("index")],
        syntax: "{} %source , %index : type(source)",
        ..QUERY
    };
    RANK = Row { name: "memref.rank", syntax: "%source {} : type(source)", ..QUERY };
    /// After the buffer and the offset come all the sizes, then all the strides.
    EXTRACT_STRIDED_METADATA = Row {
        name: "memref.extract_strided_metadata",
        results: &[Slot::new("base", MEMREF), index("offset"), indices("sizes_and_strides")],
        syntax: "%source : type(source) -> type(results) {}",
        ..VIEW_LIKE
    };
    EXTRACT_ALIGNED_POINTER_AS_INDEX = Row {
        name: "memref.extract_aligned_pointer_as_index",
        syntax: "%source : type(source) -> type(result) {}",
        ..QUERY
    };
}
