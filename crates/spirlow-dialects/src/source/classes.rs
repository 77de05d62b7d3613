//! The sets of types, the derived types and the slots that several source dialects share.

use spirlow_ir::{Context, Sign, Type, TypeKind};

use crate::row::{ANY, AttrForm, AttrSlot, Class, Derivation, Link, Place, Row, Slot, Traits};

/// The lane of a vector or a tensor; any other type is its own lane.
#[inline]
fn lane(cx: &Context, ty: Type) -> &TypeKind {
    match cx.ty(ty) {
        TypeKind::Vector(vector) => cx.ty(vector.element),
        TypeKind::Tensor { element, .. } => cx.ty(*element),
        scalar => scalar,
    }
}

fn is_signless(kind: &TypeKind) -> bool {
    matches!(kind, TypeKind::Int { sign: Sign::Signless, .. })
}

pub(super) fn is_memref(cx: &Context, ty: Type) -> bool {
    matches!(cx.ty(ty), TypeKind::MemRef(_) | TypeKind::UnrankedMemRef { .. })
}

/// A signless integer or a float.
pub(super) fn is_number(cx: &Context, ty: Type) -> bool {
    is_signless(cx.ty(ty)) || cx.as_float(ty).is_some()
}

pub(super) const INT_OR_INDEX_LIKE: &Class = &Class {
    what: "signless-integer-like",
    contains: |cx, ty| matches!(lane(cx, ty), TypeKind::Int { sign: Sign::Signless, .. } | TypeKind::Index),
};
pub(super) const INT_LIKE: &Class =
    &Class { what: "signless-fixed-width-integer-like", contains: |cx, ty| is_signless(lane(cx, ty)) };
pub(super) const FLOAT_LIKE: &Class =
    &Class { what: "floating-point-like", contains: |cx, ty| matches!(lane(cx, ty), TypeKind::Float(_)) };
pub(super) const BOOL_LIKE: &Class = &Class {
    what: "bool-like",
    contains: |cx, ty| matches!(lane(cx, ty), TypeKind::Int { width: 1, sign: Sign::Signless }),
};
pub(super) const SIGNLESS_OR_INDEX: &Class =
    &Class { what: "signless integer or index", contains: |cx, ty| ty == Type::INDEX || is_signless(cx.ty(ty)) };
pub(super) const INT: &Class = &Class { what: "integer", contains: |cx, ty| cx.int_width(ty).is_some() };
pub(super) const NUMBER: &Class = &Class { what: "signless integer or floating-point", contains: is_number };
pub(super) const MEMREF: &Class = &Class { what: "a ranked memref", contains: |cx, ty| cx.as_memref(ty).is_some() };
pub(super) const ANY_MEMREF: &Class = &Class { what: "a ranked or unranked memref", contains: is_memref };
pub(super) const VECTOR: &Class = &Class { what: "a vector", contains: |cx, ty| cx.as_vector(ty).is_some() };
pub(super) const RANKED_VECTOR: &Class = &Class {
    what: "a vector of rank 1 or more",
    contains: |cx, ty| cx.as_vector(ty).is_some_and(|vector| !vector.shape.is_empty()),
};
pub(super) const RANKED_TENSOR: &Class =
    &Class { what: "a ranked tensor", contains: |cx, ty| matches!(cx.ty(ty), TypeKind::Tensor { shape: Some(_), .. }) };

const ELEMENT: &Derivation = &Derivation { what: "the element type of", derive: Context::element_type };
const BOOLS: &Derivation = &Derivation {
    what: "i1 in the shape of",
    derive: |cx, ty| Some(if cx.lane_type(ty) == ty { Type::I1 } else { cx.with_lane_type(ty, Type::I1) }),
};

pub(super) const FIRST: Place = Place::Operand(0);
pub(super) const SECOND: Place = Place::Operand(1);
pub(super) const RESULT: Place = Place::Result(0);

pub(super) const fn any(name: &'static str) -> Slot {
    Slot::new(name, ANY)
}

pub(super) const fn fixed(name: &'static str, ty: Type) -> Slot {
    any(name).linked(Link::Fixed(ty))
}

pub(super) const fn index(name: &'static str) -> Slot {
    fixed(name, Type::INDEX)
}

pub(super) const fn indices(name: &'static str) -> Slot {
    index(name).variadic()
}

pub(super) const fn values(name: &'static str) -> Slot {
    any(name).variadic()
}

pub(super) const fn like(name: &'static str, other: Place) -> Slot {
    any(name).like(other)
}

pub(super) const fn element_of(name: &'static str, container: Place) -> Slot {
    any(name).linked(Link::Derived(container, ELEMENT))
}

pub(super) const fn bools_like(name: &'static str, other: Place) -> Slot {
    any(name).linked(Link::Derived(other, BOOLS))
}

pub(super) const fn unit(name: &'static str) -> AttrSlot {
    AttrSlot::optional(name, AttrForm::Unit)
}

/// A required `array<i64: ...>`.
pub(super) const fn i64_list(name: &'static str) -> AttrSlot {
    AttrSlot::required(name, AttrForm::DenseArray(Type::I64))
}

pub(super) const LANEWISE: Traits = Traits::PURE.union(Traits::ELEMENTWISE);
/// An op that only chooses and repeats its regions of one block each.
pub(super) const STRUCTURED: Traits = Traits::RECURSIVE_EFFECTS.union(Traits::SINGLE_BLOCK);
pub(super) const MODULE_LIKE: Traits = Traits::SYMBOL
    .union(Traits::SYMBOL_TABLE)
    .union(Traits::ISOLATED)
    .union(Traits::NO_TERMINATOR)
    .union(Traits::SINGLE_BLOCK)
    .union(Traits::GRAPH_REGIONS);
pub(super) const FUNCTION_LIKE: Traits = Traits::SYMBOL.union(Traits::FUNCTION).union(Traits::ISOLATED);

pub(super) const SEGMENTS: AttrSlot = AttrSlot::required("operandSegmentSizes", AttrForm::DenseArray(Type::I32));
pub(super) const SYM_NAME: AttrSlot = AttrSlot::required("sym_name", AttrForm::SymbolName);
pub(super) const SYM_VISIBILITY: AttrSlot = AttrSlot::optional("sym_visibility", AttrForm::String);
pub(super) const FUNCTION_TYPE: AttrSlot = AttrSlot::required("function_type", AttrForm::Type);
pub(super) const ARG_ATTRS: AttrSlot = AttrSlot::optional("arg_attrs", AttrForm::Array);
pub(super) const RES_ATTRS: AttrSlot = AttrSlot::optional("res_attrs", AttrForm::Array);
pub(super) const ALIGNMENT: AttrSlot = AttrSlot::optional("alignment", AttrForm::Int(Type::I64));
pub(super) const NONTEMPORAL: AttrSlot = AttrSlot::optional("nontemporal", AttrForm::Bool);

/// A terminator that hands its operands to the op around it.
pub(super) const YIELD: Row = Row {
    operands: &[values("values")],
    traits: Traits::TERMINATOR.union(Traits::PURE),
    syntax: "{} [[ %values : type(values) ]]",
    ..Row::EMPTY
};
