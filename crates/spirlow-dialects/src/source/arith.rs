//! The `arith` dialect.

use spirlow_ir::{Context, Type, TypeKind};

use super::classes::*;
use super::enums::source_enum_type;
use crate::Enum;
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Class, Link, Row, Slot, Traits};

source_enum_type! {
    /// How integers are compared. `index.cmp` has the same cases and numbers.
    IntPredicate = "arith.cmpi_predicate", integer(Type::I64) {
        Eq = 0 "eq",
        Ne = 1 "ne",
        Slt = 2 "slt",
        Sle = 3 "sle",
        Sgt = 4 "sgt",
        Sge = 5 "sge",
        Ult = 6 "ult",
        Ule = 7 "ule",
        Ugt = 8 "ugt",
        Uge = 9 "uge",
    }
}

source_enum_type! {
    /// How floats are compared. With a NaN, an ordered comparison is false and an unordered one true.
    FloatPredicate = "arith.cmpf_predicate", integer(Type::I64) {
        False = 0 "false",
        Oeq = 1 "oeq",
        Ogt = 2 "ogt",
        Oge = 3 "oge",
        Olt = 4 "olt",
        Ole = 5 "ole",
        One = 6 "one",
        Ord = 7 "ord",
        Ueq = 8 "ueq",
        Ugt = 9 "ugt",
        Uge = 10 "uge",
        Ult = 11 "ult",
        Ule = 12 "ule",
        Une = 13 "une",
        Uno = 14 "uno",
        True = 15 "true",
    }
}

source_enum_type! {
    /// What `memref.atomic_rmw` does, and how `affine.parallel` reduces.
    AtomicKind = "arith.atomic_rmw_kind", integer(Type::I64) {
        AddF = 0 "addf",
        AddI = 1 "addi",
        AndI = 2 "andi",
        Assign = 3 "assign",
        MaximumF = 4 "maximumf" | "maxf",
        MaxNumF = 5 "maxnumf",
        MaxS = 6 "maxs",
        MaxU = 7 "maxu",
        MinimumF = 8 "minimumf" | "minf",
        MinNumF = 9 "minnumf",
        MinS = 10 "mins",
        MinU = 11 "minu",
        MulF = 12 "mulf",
        MulI = 13 "muli",
        OrI = 14 "ori",
        XorI = 15 "xori",
    }
}

source_enum_type! {
    /// How `arith.truncf` rounds.
    RoundingMode = "arith.rounding_mode", integer(Type::I32) {
        ToNearestEven = 0 "to_nearest_even",
        Downward = 1 "downward",
        Upward = 2 "upward",
        TowardZero = 3 "toward_zero",
        ToNearestAway = 4 "to_nearest_away",
    }
}

impl AtomicKind {
    /// The op that combines the old value with the new; nothing for `assign`.
    pub fn op(self) -> Option<spirlow_ir::OpKind> {
        Some(match self {
            Self::Assign => return None,
            Self::AddF => ADDF,
            Self::AddI => ADDI,
            Self::AndI => ANDI,
            Self::MaximumF => MAXIMUMF,
            Self::MaxNumF => MAXNUMF,
            Self::MaxS => MAXSI,
            Self::MaxU => MAXUI,
            Self::MinimumF => MINIMUMF,
            Self::MinNumF => MINNUMF,
            Self::MinS => MINSI,
            Self::MinU => MINUI,
            Self::MulF => MULF,
            Self::MulI => MULI,
            Self::OrI => ORI,
            Self::XorI => XORI,
        })
    }
}

bitflags::bitflags! {
    /// What a floating-point op may assume and disregard.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct FastMath: u32 {
        const REASSOC = 1;
        const NNAN = 2;
        const NINF = 4;
        const NSZ = 8;
        const ARCP = 16;
        const CONTRACT = 32;
        const AFN = 64;
    }

    /// The ways in which an integer op is known not to wrap.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Overflow: u32 {
        const NSW = 1;
        const NUW = 2;
    }
}

fn flags(cx: &Context, attr: Option<spirlow_ir::Attr>) -> u32 {
    attr.and_then(|attr| cx.enum_value(attr)).unwrap_or(0)
}

impl FastMath {
    pub const MNEMONIC: &str = "arith.fastmath";
    pub(crate) const TABLE: Enum = Enum::flags(
        Self::MNEMONIC,
        &[
            ("none", 0),
            ("fast", Self::all().bits()),
            ("reassoc", Self::REASSOC.bits()),
            ("nnan", Self::NNAN.bits()),
            ("ninf", Self::NINF.bits()),
            ("nsz", Self::NSZ.bits()),
            ("arcp", Self::ARCP.bits()),
            ("contract", Self::CONTRACT.bits()),
            ("afn", Self::AFN.bits()),
        ],
        ",",
    );

    pub fn of(cx: &Context, ir: &spirlow_ir::Ir, op: spirlow_ir::Op) -> Self {
        Self::from_bits_truncate(flags(cx, ir.attr(op, spirlow_ir::Name::FASTMATH)))
    }
}

impl Overflow {
    pub const MNEMONIC: &str = "arith.overflow";
    pub(crate) const TABLE: Enum =
        Enum::flags(Self::MNEMONIC, &[("none", 0), ("nsw", Self::NSW.bits()), ("nuw", Self::NUW.bits())], ", ");

    pub fn of(cx: &Context, ir: &spirlow_ir::Ir, op: spirlow_ir::Op) -> Self {
        Self::from_bits_truncate(flags(cx, ir.attr(op, spirlow_ir::Name::OVERFLOW_FLAGS)))
    }
}

/// Casts that keep the bits also apply to the elements of a memref.
fn cast_lane(cx: &Context, ty: Type) -> Type {
    cx.as_memref(ty).map_or_else(|| cx.lane_type(ty), |memref| memref.element)
}

const INDEX_CASTABLE: &Class = &Class {
    what: "signless-integer-like or a memref of signless integers",
    contains: |cx, ty| (SIGNLESS_OR_INDEX.contains)(cx, cast_lane(cx, ty)),
};
const BITCASTABLE: &Class = &Class {
    what: "signless-integer-or-float-like or a memref of those",
    contains: |cx, ty| !matches!(cx.ty(ty), TypeKind::CooperativeMatrix(_)) && is_number(cx, cast_lane(cx, ty)),
};

pub(super) const FASTMATH: AttrSlot = AttrSlot::defaulted("fastmath", AttrForm::Enum(FastMath::MNEMONIC), 0);
pub(super) const OPTIONAL_FASTMATH: AttrSlot = AttrSlot::optional(FASTMATH.name, FASTMATH.form);
const OVERFLOW: AttrSlot = AttrSlot::defaulted("overflowFlags", AttrForm::Enum(Overflow::MNEMONIC), 0);
const ROUNDING: AttrSlot = AttrSlot::optional("roundingmode", RoundingMode::FORM);

pub(super) const INT_BINARY: Row = Row {
    operands: &[like("lhs", RESULT), like("rhs", RESULT)],
    results: &[Slot::new("result", INT_OR_INDEX_LIKE)],
    traits: LANEWISE,
    syntax: "%lhs , %rhs {} : type(result)",
    ..Row::EMPTY
};
const WRAPPING: Row =
    Row { attrs: &[OVERFLOW], syntax: "%lhs , %rhs [[ overflow @<overflowFlags> ]] {} : type(result)", ..INT_BINARY };
const EXACT: Row =
    Row { attrs: &[unit("isExact")], syntax: "%lhs , %rhs [[ exact @isExact ]] {} : type(result)", ..INT_BINARY };
const EXTENDED_PRODUCT: Row = Row {
    results: &[Slot::new("result", INT_OR_INDEX_LIKE), like("high", RESULT)],
    ..INT_BINARY.with_traits(Traits::COMMUTATIVE)
};
pub(super) const FLOAT_UNARY: Row = Row {
    operands: &[like("operand", RESULT)],
    results: &[Slot::new("result", FLOAT_LIKE)],
    attrs: &[FASTMATH],
    traits: LANEWISE,
    syntax: "%operand [[ fastmath @<fastmath> ]] {} : type(result)",
    ..Row::EMPTY
};
pub(super) const FLOAT_BINARY: Row = Row {
    operands: INT_BINARY.operands,
    syntax: "%lhs , %rhs [[ fastmath @<fastmath> ]] {} : type(result)",
    ..FLOAT_UNARY
};
const CAST: Row = Row { traits: LANEWISE, syntax: "%in {} : type(in) to type(out)", ..Row::EMPTY };
const INT_CAST: Row = Row { operands: &[Slot::new("in", INT_LIKE)], results: &[Slot::new("out", INT_LIKE)], ..CAST };
const FLOAT_CAST: Row =
    Row { operands: &[Slot::new("in", FLOAT_LIKE)], results: &[Slot::new("out", FLOAT_LIKE)], ..CAST };
const SCALING_CAST: Row =
    Row { operands: &[Slot::new("in", FLOAT_LIKE), Slot::new("scale", FLOAT_LIKE)], ..FLOAT_CAST };
const INT_TO_FLOAT: Row = Row { results: FLOAT_CAST.results, ..INT_CAST };
const FLOAT_TO_INT: Row = Row { results: INT_CAST.results, ..FLOAT_CAST };
const TO_OR_FROM_INDEX: Row =
    Row { operands: &[Slot::new("in", INDEX_CASTABLE)], results: &[Slot::new("out", INDEX_CASTABLE)], ..CAST };

rows! { Arith;
    CONSTANT = Row {
        name: "arith.constant",
        results: &[any("result").linked(Link::OfAttr("value"))],
        attrs: &[AttrSlot::required("value", AttrForm::Typed)],
        traits: Traits::PURE.union(Traits::CONSTANT),
        syntax: "{} @#value",
        ..Row::EMPTY
    };

    ADDI = WRAPPING.named("arith.addi").with_traits(Traits::COMMUTATIVE);
    MULI = WRAPPING.named("arith.muli").with_traits(Traits::COMMUTATIVE);
    SUBI = WRAPPING.named("arith.subi");
    SHLI = WRAPPING.named("arith.shli");
    DIVSI = EXACT.named("arith.divsi");
    DIVUI = EXACT.named("arith.divui");
    SHRSI = EXACT.named("arith.shrsi");
    SHRUI = EXACT.named("arith.shrui");
    CEILDIVSI = INT_BINARY.named("arith.ceildivsi");
    CEILDIVUI = INT_BINARY.named("arith.ceildivui");
    FLOORDIVSI = INT_BINARY.named("arith.floordivsi");
    REMSI = INT_BINARY.named("arith.remsi");
    REMUI = INT_BINARY.named("arith.remui");
    ANDI = INT_BINARY.named("arith.andi").with_traits(Traits::COMMUTATIVE);
    ORI = INT_BINARY.named("arith.ori").with_traits(Traits::COMMUTATIVE);
    XORI = INT_BINARY.named("arith.xori").with_traits(Traits::COMMUTATIVE);
    MAXSI = INT_BINARY.named("arith.maxsi").with_traits(Traits::COMMUTATIVE);
    MAXUI = INT_BINARY.named("arith.maxui").with_traits(Traits::COMMUTATIVE);
    MINSI = INT_BINARY.named("arith.minsi").with_traits(Traits::COMMUTATIVE);
    MINUI = INT_BINARY.named("arith.minui").with_traits(Traits::COMMUTATIVE);
    MULSI_EXTENDED = EXTENDED_PRODUCT.named("arith.mulsi_extended");
    MULUI_EXTENDED = EXTENDED_PRODUCT.named("arith.mului_extended");
    ADDUI_EXTENDED = Row {
        name: "arith.addui_extended",
        results: &[Slot::new("sum", INT_OR_INDEX_LIKE), bools_like("overflow", RESULT)],
        syntax: "%lhs , %rhs {} : type(sum) , type(overflow)",
        ..EXTENDED_PRODUCT
    };

    NEGF = FLOAT_UNARY.named("arith.negf");
    ADDF = FLOAT_BINARY.named("arith.addf").with_traits(Traits::COMMUTATIVE);
    MULF = FLOAT_BINARY.named("arith.mulf").with_traits(Traits::COMMUTATIVE);
    MAXIMUMF = FLOAT_BINARY.named("arith.maximumf").with_traits(Traits::COMMUTATIVE);
    MAXNUMF = FLOAT_BINARY.named("arith.maxnumf").with_traits(Traits::COMMUTATIVE);
    MINIMUMF = FLOAT_BINARY.named("arith.minimumf").with_traits(Traits::COMMUTATIVE);
    MINNUMF = FLOAT_BINARY.named("arith.minnumf").with_traits(Traits::COMMUTATIVE);
    SUBF = FLOAT_BINARY.named("arith.subf");
    DIVF = FLOAT_BINARY.named("arith.divf");
    REMF = FLOAT_BINARY.named("arith.remf");

    CMPI = Row {
        name: "arith.cmpi",
        operands: &[Slot::new("lhs", INT_OR_INDEX_LIKE), like("rhs", FIRST)],
        results: &[bools_like("result", FIRST)],
        attrs: &[AttrSlot::required("predicate", IntPredicate::FORM)],
        traits: LANEWISE,
        syntax: "@predicate , %lhs , %rhs {} : type(lhs)",
        ..Row::EMPTY
    };
    CMPF = Row {
        name: "arith.cmpf",
        operands: &[Slot::new("lhs", FLOAT_LIKE), like("rhs", FIRST)],
        results: &[bools_like("result", FIRST)],
        attrs: &[AttrSlot::required("predicate", FloatPredicate::FORM), FASTMATH],
        traits: LANEWISE,
        syntax: "@predicate , %lhs , %rhs [[ fastmath @<fastmath> ]] {} : type(lhs)",
        ..Row::EMPTY
    };
    /// The condition is one `i1`, or one for each lane.
    SELECT = Row {
        name: "arith.select",
        operands: &[Slot::new("condition", BOOL_LIKE), like("true_value", RESULT), like("false_value", RESULT)],
        results: &[any("result")],
        traits: LANEWISE,
        ..Row::EMPTY
    };

    EXTSI = INT_CAST.named("arith.extsi");
    EXTUI = INT_CAST.named("arith.extui");
    TRUNCI = Row {
        name: "arith.trunci",
        attrs: &[OVERFLOW],
        syntax: "%in [[ overflow @<overflowFlags> ]] {} : type(in) to type(out)",
        ..INT_CAST
    };
    EXTF = Row {
        name: "arith.extf",
        attrs: &[OPTIONAL_FASTMATH],
        syntax: "%in [[ fastmath @<fastmath> ]] {} : type(in) to type(out)",
        ..FLOAT_CAST
    };
    TRUNCF = Row {
        name: "arith.truncf",
        attrs: &[ROUNDING, OPTIONAL_FASTMATH],
        syntax: "%in [[ @roundingmode ]] [[ fastmath @<fastmath> ]] {} : type(in) to type(out)",
        ..FLOAT_CAST
    };
    SCALING_EXTF = Row {
        name: "arith.scaling_extf",
        attrs: &[OPTIONAL_FASTMATH],
        syntax: "%in , %scale [[ fastmath @<fastmath> ]] {} : type(in) , type(scale) to type(out)",
        ..SCALING_CAST
    };
    SCALING_TRUNCF = Row {
        name: "arith.scaling_truncf",
        attrs: &[ROUNDING, OPTIONAL_FASTMATH],
        syntax: "%in , %scale [[ @roundingmode ]] [[ fastmath @<fastmath> ]] {} : type(in) , type(scale) to type(out)",
        ..SCALING_CAST
    };
    SITOFP = INT_TO_FLOAT.named("arith.sitofp");
    UITOFP = INT_TO_FLOAT.named("arith.uitofp");
    FPTOSI = FLOAT_TO_INT.named("arith.fptosi");
    FPTOUI = FLOAT_TO_INT.named("arith.fptoui");
    INDEX_CAST = TO_OR_FROM_INDEX.named("arith.index_cast");
    INDEX_CASTUI = TO_OR_FROM_INDEX.named("arith.index_castui");
    BITCAST = Row {
        name: "arith.bitcast",
        operands: &[Slot::new("in", BITCASTABLE)],
        results: &[Slot::new("out", BITCASTABLE)],
        ..CAST
    };
}
