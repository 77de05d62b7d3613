//! The rules of the `memref` ops that make, read and write buffers.

use spirlow_dialects::arith::AtomicKind;
use spirlow_dialects::row::Traits;
use spirlow_dialects::{memref, traits};
use spirlow_ir::{Attr, AttrKind, MemRefType, Name, Result, Type, TypeKind};

use super::func::referent;
use super::{dynamic_count, may_all_equal, views};
use crate::subject::{Subject, ensure, refuse};
use crate::symbols::is_table;

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let access = |memref: usize| s.expect_indices(s.operand_type(memref), s.operands().len() - memref - 1);
    match s.kind() {
        memref::LOAD => access(0).and_then(|()| s.expect_alignment()),
        memref::STORE => access(1).and_then(|()| s.expect_alignment()),
        memref::ATOMIC_RMW => {
            access(1)?;
            AtomicKind::of(s.cx, s.ir, s.op, Name::KIND).map_or(Ok(()), |kind| combines(s, kind, s.result_type()))
        }
        memref::GENERIC_ATOMIC_RMW => access(0),
        memref::PREFETCH => access(0).and_then(|()| locality(s)),
        memref::ALLOC | memref::ALLOCA => {
            let in_function = || s.ir.ancestors(s.op).skip(1).any(|op| !is_table(s.ir, op));
            ensure!(s, s.kind() == memref::ALLOC || in_function(), "must be in a function");
            allocation(s, 0).and_then(|()| s.expect_alignment())
        }
        memref::REALLOC => {
            let (from, to) = (ranked(s, s.operand_type(0))?, ranked(s, s.result_type())?);
            let is_row = |ty: &MemRefType| ty.shape.len() == 1 && views::is_row_major(s, ty);
            ensure!(s, is_row(from) && is_row(to), "needs memrefs of rank 1 with the identity layout");
            views::same_storage(s, from, to)?;
            s.expect_count("dynamic sizes", s.operands().len() - 1, dynamic_count(&to.shape))
        }
        memref::COPY => same_contents(s, s.operand_type(0), s.operand_type(1)),
        memref::GLOBAL => global(s),
        memref::GET_GLOBAL => {
            let declared = s.ir.attr(referent(s, Name::NAME, memref::GLOBAL, "global memref")?, Name::TYPE);
            let declared = declared.and_then(|ty| s.cx.type_value(ty));
            declared.map_or(Ok(()), |declared| s.expect_type("the result", s.result_type(), declared))
        }
        memref::DIM => {
            ensure!(s, s.cx.shape(s.operand_type(0)) != Some(&[]), "cannot measure a memref of rank 0");
            Ok(())
        }
        memref::ASSUME_ALIGNMENT => s.expect_alignment(),
        memref::DISTINCT_OBJECTS => {
            ensure!(s, !s.operands().is_empty(), "expected at least one operand");
            s.expect_types("the results", &s.ir.result_types(s.op), &s.ir.types_of(s.operands()))
        }
        memref::ATOMIC_YIELD => {
            let parent = s.expect_parent(&[memref::GENERIC_ATOMIC_RMW])?;
            s.expect_type("its value", s.operand_type(0), s.ir.result_type(parent))
        }
        memref::ALLOCA_SCOPE_RETURN => s.expect_parent(&[memref::ALLOCA_SCOPE]).map(drop),
        _ => views::op(s),
    }
}

pub(super) fn regions(s: &Subject<'_>) -> Result<()> {
    let results = s.ir.result_types(s.op);
    if s.kind() == memref::ALLOCA_SCOPE {
        return s.expect_yield(s.expect_block(0, &[])?, memref::ALLOCA_SCOPE_RETURN, &results);
    }
    s.expect_terminator(s.expect_block(0, &results)?, memref::ATOMIC_YIELD)?;
    // The body may run many times for one update.
    let harmless = Traits::PURE | Traits::RECURSIVE_EFFECTS | Traits::TERMINATOR;
    match s.ir.walk(s.op).skip(1).find(|&op| !traits(s.ir.kind(op)).intersects(harmless)) {
        Some(op) => refuse!(s.at(op), "has side effects, which the body of 'memref.generic_atomic_rmw' may not"),
        None => Ok(()),
    }
}

pub(super) fn locality(s: &Subject<'_>) -> Result<()> {
    ensure!(s, matches!(s.int("localityHint"), Some(0..=3)), "locality must be from 0 to 3");
    Ok(())
}

pub(super) fn ranked<'a>(s: &Subject<'a>, ty: Type) -> Result<&'a MemRefType> {
    s.cx.as_memref(ty).ok_or_else(|| s.error(format_args!("needs a ranked memref, but got '{}'", s.spell(ty))))
}

/// The element and the memory space of a memref, ranked or not.
pub(super) fn storage(s: &Subject<'_>, ty: Type) -> Option<(Type, Option<Attr>)> {
    match *s.cx.ty(ty) {
        TypeKind::MemRef(MemRefType { element, space, .. }) | TypeKind::UnrankedMemRef { element, space } => {
            Some((element, space))
        }
        _ => None,
    }
}

/// The sizes are the operands in `slot`, and the layout's symbols those in the next.
pub(super) fn allocation(s: &Subject<'_>, slot: usize) -> Result<()> {
    let ty = ranked(s, s.result_type())?;
    s.expect_count("dynamic sizes", s.group(slot).len(), dynamic_count(&ty.shape))?;
    let symbols = match ty.layout.map(|layout| s.cx.attr(layout)) {
        Some(AttrKind::AffineMap(map)) => map.symbols as usize,
        Some(AttrKind::Strided { strides, offset }) => dynamic_count(strides) + dynamic_count(&[*offset]),
        _ => 0,
    };
    s.expect_count("symbol operands", s.group(slot + 1).len(), symbols)
}

/// One memref can be copied into the other.
pub(super) fn same_contents(s: &Subject<'_>, a: Type, b: Type) -> Result<()> {
    ensure!(s, s.cx.element_type(a) == s.cx.element_type(b), "requires the same element type for both memrefs");
    let shapes = s.cx.shape(a).zip(s.cx.shape(b));
    ensure!(s, shapes.is_none_or(|(a, b)| may_all_equal(a, b)), "requires the same shape for both memrefs");
    Ok(())
}

pub(super) fn combines(s: &Subject<'_>, kind: AtomicKind, ty: Type) -> Result<()> {
    use AtomicKind::*;
    let fits = match kind {
        Assign => true,
        AddF | MulF | MaximumF | MaxNumF | MinimumF | MinNumF => s.cx.as_float(ty).is_some(),
        _ => s.cx.int_width(ty).is_some(),
    };
    ensure!(s, fits, "with kind '{}' cannot combine values of type '{}'", kind.name(), s.spell(ty));
    Ok(())
}

fn global(s: &Subject<'_>) -> Result<()> {
    let ty = s.attr("type").and_then(|ty| s.cx.as_memref(s.cx.type_value(ty)?));
    let Some(ty) = ty.filter(|ty| ty.has_static_shape()) else { refuse!(s, "type must be a memref of static shape") };
    if let Some(value) = s.attr("initial_value").filter(|&value| value != Attr::UNIT) {
        let fits = |given| s.cx.shape(given) == Some(&ty.shape) && s.cx.element_type(given) == Some(ty.element);
        ensure!(s, s.cx.attr_type(value).is_some_and(fits), "initial value must have the memref's shape and element");
    }
    s.expect_alignment()
}
