//! The `index` dialect.

use spirlow_ir::Type;

use super::arith::IntPredicate;
use super::classes::{fixed, index};
use crate::Enum;
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Class, Row, Slot, Traits};

/// The `pred` of `index.cmp` is an attribute of its own kind, with the cases of [`IntPredicate`].
pub(super) const PREDICATES: Enum = Enum::cases("index.cmp_predicate", IntPredicate::NAMES).opaque();

const INT_OR_INDEX: &Class =
    &Class { what: "integer or index", contains: |cx, ty| ty == Type::INDEX || cx.int_width(ty).is_some() };

const NULLARY: Row = Row { results: &[index("result")], traits: Traits::PURE, syntax: "{}", ..Row::EMPTY };
const LITERAL: Row = Row { syntax: "{} @value", ..NULLARY.with_traits(Traits::CONSTANT) };
const BINARY: Row = Row { operands: &[index("lhs"), index("rhs")], syntax: "%lhs , %rhs {}", ..NULLARY };
const CAST: Row = Row {
    operands: &[Slot::new("input", INT_OR_INDEX)],
    results: &[Slot::new("output", INT_OR_INDEX)],
    syntax: "%input {} : type(input) to type(output)",
    ..NULLARY
};

rows! { Index;
    CONSTANT =
        Row { name: "index.constant", attrs: &[AttrSlot::required("value", AttrForm::Int(Type::INDEX))], ..LITERAL };
    BOOL_CONSTANT = Row {
        name: "index.bool.constant",
        results: &[fixed("result", Type::I1)],
        attrs: &[AttrSlot::required("value", AttrForm::Bool)],
        ..LITERAL
    };
    SIZEOF = NULLARY.named("index.sizeof");
    ADD = BINARY.named("index.add").with_traits(Traits::COMMUTATIVE);
    MUL = BINARY.named("index.mul").with_traits(Traits::COMMUTATIVE);
    AND = BINARY.named("index.and").with_traits(Traits::COMMUTATIVE);
    OR = BINARY.named("index.or").with_traits(Traits::COMMUTATIVE);
    XOR = BINARY.named("index.xor").with_traits(Traits::COMMUTATIVE);
    MAXS = BINARY.named("index.maxs").with_traits(Traits::COMMUTATIVE);
    MAXU = BINARY.named("index.maxu").with_traits(Traits::COMMUTATIVE);
    MINS = BINARY.named("index.mins").with_traits(Traits::COMMUTATIVE);
    MINU = BINARY.named("index.minu").with_traits(Traits::COMMUTATIVE);
    SUB = BINARY.named("index.sub");
    DIVS = BINARY.named("index.divs");
    DIVU = BINARY.named("index.divu");
    CEILDIVS = BINARY.named("index.ceildivs");
    CEILDIVU = BINARY.named("index.ceildivu");
    FLOORDIVS = BINARY.named("index.floordivs");
    REMS = BINARY.named("index.rems");
    REMU = BINARY.named("index.remu");
    SHL = BINARY.named("index.shl");
    SHRS = BINARY.named("index.shrs");
    SHRU = BINARY.named("index.shru");
    CASTS = CAST.named("index.casts");
    CASTU = CAST.named("index.castu");
    CMP = Row {
        name: "index.cmp",
        results: &[fixed("result", Type::I1)],
        attrs: &[AttrSlot::required("pred", AttrForm::Enum(PREDICATES.mnemonic))],
        syntax: "@pred ( %lhs , %rhs ) {}",
        ..BINARY
    };
}
