//! The rules of `arith`, `math`, `index` and `complex`.

use std::cmp::Ordering;

use spirlow_dialects::{arith, complex, index, math};
use spirlow_ir::{AttrKind, Name, Result, Sign, Type, TypeKind};

use super::may_all_equal;
use crate::subject::{Subject, ensure};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        arith::CONSTANT => constant(s),
        arith::SELECT if s.operand_type(0) == Type::I1 => Ok(()),
        arith::SELECT | arith::SITOFP | arith::UITOFP | arith::FPTOSI | arith::FPTOUI => same_shape(s, 0),
        math::FPOWI => same_shape(s, 1),
        arith::EXTSI | arith::EXTUI | arith::EXTF => resize(s, Ordering::Greater, "wider than"),
        arith::TRUNCI | arith::TRUNCF => resize(s, Ordering::Less, "narrower than"),
        arith::BITCAST => resize(s, Ordering::Equal, "as wide as"),
        arith::SCALING_EXTF => same_shape(s, 1).and_then(|()| resize(s, Ordering::Greater, "wider than")),
        arith::SCALING_TRUNCF => same_shape(s, 1).and_then(|()| resize(s, Ordering::Less, "narrower than")),
        arith::INDEX_CAST | arith::INDEX_CASTUI | index::CASTS | index::CASTU => {
            let (from, to) = (s.operand_type(0), s.result_type());
            let crosses = (element(s, from) == Type::INDEX) != (element(s, to) == Type::INDEX);
            ensure!(s, crosses, "casts between index and an integer, not '{}' to '{}'", s.spell(from), s.spell(to));
            same_shape(s, 0)
        }
        complex::CONSTANT => {
            let parts = s.attr("value").and_then(|value| s.cx.as_array(value)).unwrap_or_default();
            let part = element(s, s.result_type());
            let is_part = |&attr| matches!(*s.cx.attr(attr), AttrKind::Float { ty, .. } if ty == part);
            ensure!(s, parts.len() == 2 && parts.iter().all(is_part), "value must be two '{}'", s.spell(part));
            Ok(())
        }
        complex::BITCAST => complex_bitcast(s),
        _ => Ok(()),
    }
}

fn element(s: &Subject<'_>, ty: Type) -> Type {
    s.cx.element_type(ty).unwrap_or(ty)
}

fn constant(s: &Subject<'_>) -> Result<()> {
    let ty = s.result_type();
    let is_signed = matches!(s.cx.ty(ty), TypeKind::Int { sign: Sign::Signed | Sign::Unsigned, .. });
    ensure!(s, !is_signed, "integer return type must be signless");
    let value = s.ir.attr(s.op, Name::VALUE).map(|value| s.cx.attr(value));
    let is_data = !matches!(value, Some(AttrKind::Opaque { .. })) || s.cx.shape(ty).is_some();
    ensure!(s, is_data, "value must be an integer, a float or elements");
    if s.cx.as_vector(ty).is_some_and(|vector| vector.scalable != 0) {
        let is_splat = matches!(value, Some(AttrKind::Dense { bits, .. }) if bits.len() == 1);
        ensure!(s, is_splat, "of a scalable vector must be a splat");
    }
    Ok(())
}

/// An operand and the result are both scalars, or containers of one kind and shape.
fn same_shape(s: &Subject<'_>, operand: usize) -> Result<()> {
    let (from, to) = (s.operand_type(operand), s.result_type());
    let agree = match (s.cx.ty(from), s.cx.ty(to)) {
        (TypeKind::Vector(a), TypeKind::Vector(b)) => a.shape == b.shape && a.scalable == b.scalable,
        (TypeKind::MemRef(a), TypeKind::MemRef(b)) => may_all_equal(&a.shape, &b.shape),
        (TypeKind::Tensor { shape: a, .. }, TypeKind::Tensor { shape: b, .. }) => {
            a.as_ref().zip(b.as_ref()).is_none_or(|(a, b)| may_all_equal(a, b))
        }
        _ => element(s, from) == from && element(s, to) == to,
    };
    ensure!(s, agree, "needs the same shape for '{}' and the result '{}'", s.spell(from), s.spell(to));
    Ok(())
}

fn resize(s: &Subject<'_>, wanted: Ordering, relation: &str) -> Result<()> {
    let (from, to) = (element(s, s.operand_type(0)), element(s, s.result_type()));
    let found = s.cx.bit_width(to).cmp(&s.cx.bit_width(from));
    ensure!(s, found == wanted, "result type '{}' must be {relation} operand type '{}'", s.spell(to), s.spell(from));
    same_shape(s, 0)
}

fn complex_bitcast(s: &Subject<'_>) -> Result<()> {
    let (from, to) = (s.operand_type(0), s.result_type());
    let packs = |pair: Type, packed: Type| match *s.cx.ty(pair) {
        TypeKind::Complex(part) => s.cx.bit_width(part).is_some_and(|bits| s.cx.bit_width(packed) == Some(2 * bits)),
        _ => false,
    };
    let fits = from == to || packs(from, to) || packs(to, from);
    ensure!(s, fits, "casts between a complex number and an integer or a float of as many bits");
    Ok(())
}
