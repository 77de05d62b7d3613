//! The `vector` dialect.

use spirlow_ir::{OpKind, Type};

use super::arith;
use super::classes::*;
use super::enums::{combining_enum_type, source_enum_type};
use super::shapes::with_last_size;
pub use super::shapes::{dimension, outer_product_type, shuffle_type, transfer_mask_type};
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Class, Count, Derivation, Link, Row, Slot, Traits};

combining_enum_type! {
    /// How a reduction or a contraction combines two values.
    CombiningKind = "vector.kind", dotted
}

source_enum_type! {
    /// The role of one loop of `vector.contract`.
    IteratorType = "vector.iterator_type", dotted {
        Parallel = 0 "parallel",
        Reduction = 1 "reduction",
    }
}

source_enum_type! {
    /// What `vector.print` writes after its value.
    Punctuation = "vector.punctuation", dotted {
        None = 0 "no_punctuation",
        Newline = 1 "newline",
        Comma = 2 "comma",
        Open = 3 "open",
        Close = 4 "close",
    }
}

impl CombiningKind {
    /// The `arith` op that combines two floats, or two integers; nothing if this kind does not apply to them.
    pub fn op(self, on_floats: bool) -> Option<OpKind> {
        Some(match (self, on_floats) {
            (Self::Add, true) => arith::ADDF,
            (Self::Mul, true) => arith::MULF,
            (Self::MinNumF, true) => arith::MINNUMF,
            (Self::MaxNumF, true) => arith::MAXNUMF,
            (Self::MinimumF, true) => arith::MINIMUMF,
            (Self::MaximumF, true) => arith::MAXIMUMF,
            (Self::Add, false) => arith::ADDI,
            (Self::Mul, false) => arith::MULI,
            (Self::MinUI, false) => arith::MINUI,
            (Self::MinSI, false) => arith::MINSI,
            (Self::MaxUI, false) => arith::MAXUI,
            (Self::MaxSI, false) => arith::MAXSI,
            (Self::And, false) => arith::ANDI,
            (Self::Or, false) => arith::ORI,
            (Self::Xor, false) => arith::XORI,
            _ => return None,
        })
    }
}

const MASK_VECTOR: &Class = &Class {
    what: "a vector of i1",
    contains: |cx, ty| cx.as_vector(ty).is_some_and(|vector| vector.element == Type::I1),
};
const FLOAT_VECTOR: &Class = &Class {
    what: "a vector of floats",
    contains: |cx, ty| cx.as_vector(ty).is_some_and(|vector| cx.as_float(vector.element).is_some()),
};
const OFFSET_VECTOR: &Class = &Class {
    what: "a vector of integers or indices",
    contains: |cx, ty| cx.as_vector(ty).is_some_and(|vector| cx.as_float(vector.element).is_none()),
};
const FIXED_VECTOR: &Class = &Class {
    what: "a fixed-length vector",
    contains: |cx, ty| cx.as_vector(ty).is_some_and(|vector| vector.scalable == 0),
};
const INDEX_ROW: &Class = &Class {
    what: "a vector of indices of rank 1",
    contains: |cx, ty| cx.as_vector(ty).is_some_and(|vector| vector.element == Type::INDEX && vector.shape.len() == 1),
};
const SCALABLE_ROW: &Class = &Class {
    what: "a scalable vector of rank 1",
    contains: |cx, ty| cx.as_vector(ty).is_some_and(|vector| vector.scalable == 1 && vector.shape.len() == 1),
};
const STORAGE: &Class = &Class {
    what: "a ranked memref or tensor",
    contains: |cx, ty| (MEMREF.contains)(cx, ty) || (RANKED_TENSOR.contains)(cx, ty),
};

const DOUBLED: &Derivation = &Derivation {
    what: "twice as long in its last dimension as",
    derive: |cx, ty| with_last_size(cx, ty, |size| size.checked_mul(2)),
};
const HALVED: &Derivation = &Derivation {
    what: "half as long in its last dimension as",
    derive: |cx, ty| with_last_size(cx, ty, |size| (size % 2 == 0).then_some(size / 2)),
};

const KIND: AttrSlot = AttrSlot::required("kind", CombiningKind::FORM);
const KIND_OR_ADD: AttrSlot = AttrSlot::defaulted("kind", CombiningKind::FORM, CombiningKind::Add as u32);
const POSITION: AttrSlot = AttrSlot::required("pos", AttrForm::Int(Type::I64));
const TRANSFER_ATTRS: &[AttrSlot] = &[
    AttrSlot::required("permutation_map", AttrForm::AffineMap),
    AttrSlot::required("in_bounds", AttrForm::Array),
    SEGMENTS,
];

const fn int_array(name: &'static str) -> AttrSlot {
    AttrSlot::required(name, AttrForm::IntArray(Type::I64))
}

const BASE: Slot = Slot::new("base", MEMREF);
const MASK_SLOT: Slot = Slot::new("mask", MASK_VECTOR);
const STORED: Slot = Slot::new("value", VECTOR);

const MAKER: Row = Row { results: &[Slot::new("result", VECTOR)], traits: Traits::PURE, ..Row::EMPTY };
const CAST: Row =
    Row { operands: &[Slot::new("source", VECTOR)], syntax: "%source {} : type(source) to type(result)", ..MAKER };
const MASKED_READ: Row = Row {
    operands: &[BASE, indices("indices"), MASK_SLOT, like("pass_thru", RESULT)],
    attrs: &[ALIGNMENT],
    traits: Traits::READS_ONLY,
    syntax: "%base [ %indices ] , %mask , %pass_thru {} : type(base) , type(mask) , type(pass_thru) into type(result)",
    ..MAKER
};
const MASKED_WRITE: Row = Row {
    operands: &[BASE, indices("indices"), MASK_SLOT, STORED],
    attrs: &[ALIGNMENT],
    syntax: "%base [ %indices ] , %mask , %value {} : type(base) , type(mask) , type(value)",
    ..Row::EMPTY
};

rows! { Vector;
    BROADCAST = Row { name: "vector.broadcast", operands: &[any("source")], ..CAST };
    BITCAST = CAST.named("vector.bitcast");
    SHAPE_CAST = CAST.named("vector.shape_cast");
    TYPE_CAST = Row {
        name: "vector.type_cast",
        operands: &[Slot::new("source", MEMREF)],
        results: &[Slot::new("result", MEMREF)],
        ..CAST
    };
    TRANSPOSE = Row {
        name: "vector.transpose",
        attrs: &[i64_list("permutation")],
        syntax: "%source , @permutation {} : type(source) to type(result)",
        ..CAST
    };
    /// Each `DYNAMIC` in `static_position` takes the next dynamic position. A position of -1 gives poison.
    EXTRACT = Row {
        name: "vector.extract",
        operands: &[Slot::new("source", VECTOR), indices("dynamic_position")],
        results: &[any("result")],
        attrs: &[i64_list("static_position")],
        ..MAKER
    };
    INSERT = Row {
        name: "vector.insert",
        operands: &[any("value"), like("dest", RESULT), indices("dynamic_position")],
        attrs: &[i64_list("static_position")],
        ..MAKER
    };
    EXTRACT_STRIDED_SLICE = Row {
        name: "vector.extract_strided_slice",
        operands: &[Slot::new("source", RANKED_VECTOR)],
        attrs: &[int_array("offsets"), int_array("sizes"), int_array("strides")],
        ..CAST
    };
    INSERT_STRIDED_SLICE = Row {
        name: "vector.insert_strided_slice",
        operands: &[STORED, Slot::new("dest", RANKED_VECTOR)],
        results: &[like("result", SECOND)],
        attrs: &[int_array("offsets"), int_array("strides")],
        syntax: "%value , %dest {} : type(value) into type(dest)",
        ..MAKER
    };
    FROM_ELEMENTS = Row {
        name: "vector.from_elements",
        operands: &[element_of("elements", RESULT).variadic()],
        results: &[Slot::new("result", FIXED_VECTOR)],
        syntax: "%elements {} : type(result)",
        ..MAKER
    };
    TO_ELEMENTS = Row {
        name: "vector.to_elements",
        operands: &[Slot::new("source", FIXED_VECTOR)],
        results: &[element_of("elements", FIRST).variadic()],
        ..MAKER
    };
    INTERLEAVE = Row {
        name: "vector.interleave",
        operands: &[Slot::new("lhs", VECTOR), like("rhs", FIRST)],
        results: &[any("result").linked(Link::Derived(FIRST, DOUBLED))],
        syntax: "%lhs , %rhs {} : type(lhs) [[ -> type(result) ]]",
        ..MAKER
    };
    DEINTERLEAVE = Row {
        name: "vector.deinterleave",
        operands: &[Slot::new("source", RANKED_VECTOR)],
        results: &[any("even").linked(Link::Derived(FIRST, HALVED)), like("odd", RESULT)],
        syntax: "%source {} : type(source) -> type(even)",
        ..MAKER
    };
    /// It picks along the first dimension. An entry of -1 in `mask` gives poison.
    SHUFFLE = Row {
        name: "vector.shuffle",
        operands: &[Slot::new("v1", FIXED_VECTOR), Slot::new("v2", FIXED_VECTOR)],
        attrs: &[i64_list("mask")],
        ..MAKER
    };
    STEP =
        Row { name: "vector.step", results: &[Slot::new("result", INDEX_ROW)], syntax: "{} : type(result)", ..MAKER };

    FMA = Row {
        name: "vector.fma",
        operands: &[like("lhs", RESULT), like("rhs", RESULT), like("acc", RESULT)],
        results: &[Slot::new("result", FLOAT_VECTOR)],
        traits: LANEWISE,
        syntax: "%lhs , %rhs , %acc {} : type(result)",
        ..Row::EMPTY
    };
    REDUCTION = Row {
        name: "vector.reduction",
        operands: &[Slot::new("vector", VECTOR), like("acc", RESULT).optional()],
        results: &[element_of("result", FIRST)],
        attrs: &[KIND, arith::FASTMATH],
        syntax: "@<kind> , %vector [[ , %acc ]] [[ fastmath @<fastmath> ]] {} : type(vector) into type(result)",
        ..MAKER
    };
    MULTI_REDUCTION = Row {
        name: "vector.multi_reduction",
        operands: &[Slot::new("source", RANKED_VECTOR), like("acc", RESULT)],
        results: &[any("result")],
        attrs: &[KIND, i64_list("reduction_dims")],
        syntax: "@<kind> , %source , %acc {} @reduction_dims : type(source) to type(result)",
        ..MAKER
    };
    SCAN = Row {
        name: "vector.scan",
        operands: &[Slot::new("source", RANKED_VECTOR), Slot::new("initial_value", VECTOR)],
        results: &[like("dest", FIRST), like("accumulated_value", SECOND)],
        attrs: &[
            KIND,
            AttrSlot::required("reduction_dim", AttrForm::Int(Type::I64)),
            AttrSlot::required("inclusive", AttrForm::Bool),
        ],
        syntax: "@<kind> , %source , %initial_value {} : type(source) , type(initial_value)",
        ..MAKER
    };
    /// With a scalar `rhs`, it scales `lhs`.
    OUTERPRODUCT = Row {
        name: "vector.outerproduct",
        operands: &[Slot::new("lhs", RANKED_VECTOR), any("rhs"), like("acc", RESULT).optional()],
        attrs: &[KIND_OR_ADD],
        ..MAKER
    };
    /// `indexing_maps` holds three maps, and `iterator_types` an [`IteratorType`] for each of their dimensions.
    CONTRACT = Row {
        name: "vector.contract",
        operands: &[Slot::new("lhs", RANKED_VECTOR), Slot::new("rhs", RANKED_VECTOR), like("acc", RESULT)],
        results: &[any("result")],
        attrs: &[
            AttrSlot::required("indexing_maps", AttrForm::Array),
            AttrSlot::required("iterator_types", AttrForm::Array),
            KIND_OR_ADD,
        ],
        ..MAKER
    };

    LOAD = Row {
        name: "vector.load",
        operands: &[BASE, indices("indices")],
        attrs: &[NONTEMPORAL, ALIGNMENT],
        syntax: "%base [ %indices ] {} : type(base) , type(result)",
        ..MASKED_READ
    };
    STORE = Row {
        name: "vector.store",
        operands: &[STORED, BASE, indices("indices")],
        attrs: &[NONTEMPORAL, ALIGNMENT],
        syntax: "%value , %base [ %indices ] {} : type(base) , type(value)",
        ..Row::EMPTY
    };
    MASKEDLOAD = MASKED_READ.named("vector.maskedload");
    EXPANDLOAD = MASKED_READ.named("vector.expandload");
    MASKEDSTORE = MASKED_WRITE.named("vector.maskedstore");
    COMPRESSSTORE = MASKED_WRITE.named("vector.compressstore");
    GATHER = Row {
        name: "vector.gather",
        operands: &[
            Slot::new("base", STORAGE),
            indices("indices"),
            Slot::new("offsets", OFFSET_VECTOR),
            MASK_SLOT,
            like("pass_thru", RESULT),
        ],
        syntax: "%base [ %indices ] [ %offsets ] , %mask , %pass_thru {} : \
                 type(base) , type(offsets) , type(mask) , type(pass_thru) into type(result)",
        ..MASKED_READ
    };
    SCATTER = Row {
        name: "vector.scatter",
        operands:
            &[Slot::new("base", STORAGE), indices("indices"), Slot::new("offsets", OFFSET_VECTOR), MASK_SLOT, STORED],
        results: &[Slot::new("result", RANKED_TENSOR).optional()],
        syntax: "%base [ %indices ] [ %offsets ] , %mask , %value {} : \
                 type(base) , type(offsets) , type(mask) , type(value) [[ -> type(result) ]]",
        ..MASKED_WRITE
    };
    TRANSFER_READ = Row {
        name: "vector.transfer_read",
        operands: &[Slot::new("base", STORAGE), indices("indices"), element_of("padding", FIRST), MASK_SLOT.optional()],
        attrs: TRANSFER_ATTRS,
        traits: Traits::READS_ONLY.union(Traits::SEGMENTED),
        ..MAKER
    };
    TRANSFER_WRITE = Row {
        name: "vector.transfer_write",
        operands: &[STORED, Slot::new("base", STORAGE), indices("indices"), MASK_SLOT.optional()],
        results: &[Slot::new("result", RANKED_TENSOR).like(SECOND).optional()],
        attrs: TRANSFER_ATTRS,
        traits: Traits::SEGMENTED,
        ..Row::EMPTY
    };

    CREATE_MASK = Row {
        name: "vector.create_mask",
        operands: &[indices("sizes")],
        results: &[MASK_SLOT],
        syntax: "%sizes {} : type(mask)",
        ..MAKER
    };
    CONSTANT_MASK = Row {
        name: "vector.constant_mask",
        results: &[MASK_SLOT],
        attrs: &[i64_list("mask_dim_sizes")],
        syntax: "@mask_dim_sizes {} : type(mask)",
        ..MAKER
    };
    /// Its region holds the one op that it masks, if any, and a `vector.yield`.
    MASK = Row {
        name: "vector.mask",
        operands: &[MASK_SLOT, any("passthru").optional()],
        results: &[values("outputs")],
        regions: Count::Exactly(1),
        traits: STRUCTURED,
        ..Row::EMPTY
    };
    YIELD = super::classes::YIELD.named("vector.yield");

    PRINT = Row {
        name: "vector.print",
        operands: &[any("source").optional()],
        attrs: &[
            AttrSlot::defaulted("punctuation", Punctuation::FORM, Punctuation::Newline as u32),
            AttrSlot::optional("stringLiteral", AttrForm::String),
        ],
        syntax: "[[ %source : type(source) ]] [[ str @stringLiteral ]] [[ punctuation @<punctuation> ]] {}",
        ..Row::EMPTY
    };
    VSCALE = Row { name: "vector.vscale", results: &[index("result")], syntax: "{}", ..MAKER };
    SCALABLE_EXTRACT = Row {
        name: "vector.scalable.extract",
        operands: &[Slot::new("source", SCALABLE_ROW)],
        attrs: &[POSITION],
        syntax: "%source [ @pos ] {} : type(result) from type(source)",
        ..MAKER
    };
    SCALABLE_INSERT = Row {
        name: "vector.scalable.insert",
        operands: &[STORED, Slot::new("dest", SCALABLE_ROW)],
        results: &[like("result", SECOND)],
        attrs: &[POSITION],
        syntax: "%value , %dest [ @pos ] {} : type(value) into type(dest)",
        ..MAKER
    };
}
