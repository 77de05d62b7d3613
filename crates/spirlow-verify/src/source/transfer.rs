//! The rules of the `vector` ops that touch memory, and of masks.

use spirlow_dialects::row::AttrForm;
use spirlow_dialects::vector;
use spirlow_ir::{AffineExpr, Result, Shape, Type, VectorType};

use super::memref::ranked;
use super::vector::{contraction_sizes, of};
use super::{affine, are_distinct_below, views};
use crate::row::has_form;
use crate::subject::{Subject, ensure, refuse};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let last = || s.operand_type(s.operands().len() - 1);
    match s.kind() {
        vector::LOAD => contiguous(s, 0, s.result_type()),
        vector::STORE => contiguous(s, 1, s.operand_type(0)),
        vector::MASKEDLOAD | vector::MASKEDSTORE | vector::EXPANDLOAD | vector::COMPRESSSTORE => masked(s, last(), 1),
        vector::GATHER => masked(s, last(), 2),
        vector::SCATTER => masked(s, last(), 2).and_then(|()| tensor_result(s, s.operand_type(0))),
        vector::TRANSFER_READ => transfer(s, 0, s.result_type()),
        vector::TRANSFER_WRITE => transfer(s, 1, s.operand_type(0)).and_then(|()| tensor_result(s, s.operand_type(1))),
        vector::TYPE_CAST => type_cast(s),
        vector::YIELD => s.expect_parent(&[vector::MASK]).map(drop),
        _ => Ok(()),
    }
}

/// A write to a tensor gives the new tensor, and one to a memref nothing.
fn tensor_result(s: &Subject<'_>, base: Type) -> Result<()> {
    let expected = s.cx.as_memref(base).is_none().then_some(base);
    s.expect_types("the results", &s.ir.result_types(s.op), expected.as_slice())
}

/// `vector.load` and `vector.store`, whose memref is the operand `base`.
fn contiguous(s: &Subject<'_>, base: usize, ty: Type) -> Result<()> {
    let (memref, vector) = (ranked(s, s.operand_type(base))?, of(s, ty)?);
    s.expect_indices(s.operand_type(base), s.operands().len() - base - 1)?;
    if memref.layout.is_some() && (vector.lanes() > 1 || vector.scalable != 0) {
        let innermost = views::strided(s, memref)?.0.pop();
        ensure!(s, innermost.is_none_or(|stride| stride == 1), "most minor memref dim must have unit stride");
    }
    if s.cx.as_vector(memref.element).is_some() {
        s.expect_type("the vector", ty, memref.element)?;
    } else {
        s.expect_type("the vector's element", vector.element, memref.element)?;
        ensure!(s, vector.shape.len() <= memref.shape.len(), "base memref has lower rank than the vector");
    }
    s.expect_alignment()
}

/// An access whose last operand is a vector of type `ty`, behind `shaped` vectors of the same shape.
fn masked(s: &Subject<'_>, ty: Type, shaped: usize) -> Result<()> {
    let (base, vector, count) = (s.operand_type(0), of(s, ty)?, s.operands().len());
    ensure!(s, !vector.shape.is_empty(), "needs a vector of rank 1 or more");
    s.expect_indices(base, count - shaped - 2)?;
    s.expect_type("the vector's element", vector.element, s.cx.element_type(base).unwrap_or(base))?;
    for operand in count - 1 - shaped..count - 1 {
        let other = of(s, s.operand_type(operand))?;
        ensure!(s, other.shape == vector.shape, "operand #{operand} must have the shape of '{}'", s.spell(ty));
    }
    s.expect_alignment()
}

/// A transfer whose memref or tensor is the operand `base`.
fn transfer(s: &Subject<'_>, base: usize, ty: Type) -> Result<()> {
    let (storage, vector, map) = (s.operand_type(base), of(s, ty)?, affine::map(s, "permutation_map")?);
    let (rank, element) = (s.shape(storage).len(), s.cx.element_type(storage).unwrap_or(storage));
    s.expect_indices(storage, s.group(base + 1).len())?;
    s.expect_type("the vector's element", vector.element, s.cx.lane_type(element))?;
    let Some(outer) = vector.shape.strip_suffix(s.shape(element)) else {
        refuse!(s, "the vector must end in the shape of the elements, '{}'", s.spell(element))
    };

    let fits = map.symbols == 0 && map.dims as usize == rank && map.results.len() == outer.len();
    ensure!(s, fits, "permutation map must go from {rank} dimensions to {}", outer.len());
    let may_broadcast = s.kind() == vector::TRANSFER_READ;
    let axes = map.results.iter().filter_map(|result| match *result {
        AffineExpr::Dim(axis) => Some(axis.into()),
        AffineExpr::Constant(0) if may_broadcast => None,
        _ => Some(-1),
    });
    let broadcasts = if may_broadcast { ", or 0" } else { "" };
    ensure!(
        s,
        are_distinct_below(axes, rank),
        "each result of the permutation map must be a new dimension{broadcasts}"
    );

    let in_bounds = s.attr("in_bounds").and_then(|flags| s.cx.as_array(flags)).unwrap_or_default();
    ensure!(s, in_bounds.iter().all(|&flag| has_form(s.cx, flag, AttrForm::Bool)), "'in_bounds' must hold booleans");
    s.expect_count("entries in 'in_bounds'", in_bounds.len(), outer.len())?;

    let Some(&mask) = s.group(3).first() else { return Ok(()) };
    ensure!(s, s.cx.as_vector(element).is_none(), "does not support masks with vector element type");
    s.expect_type("the mask", s.ir.type_of(mask), vector::transfer_mask_type(s.cx, vector, map))
}

fn type_cast(s: &Subject<'_>) -> Result<()> {
    let (from, to) = (ranked(s, s.operand_type(0))?, ranked(s, s.result_type())?);
    let is_plain = |ty: &spirlow_ir::MemRefType| ty.strides_and_offset(s.cx) == Some((ty.row_major_strides(), 0));
    let plain = [from, to].into_iter().all(|ty| ty.has_static_shape() && is_plain(ty));
    ensure!(s, plain, "needs memrefs of static shape with the identity layout");
    let contents = |ty: &spirlow_ir::MemRefType| {
        let shape: Shape = ty.shape.iter().chain(s.shape(ty.element)).copied().collect();
        (shape, s.cx.lane_type(ty.element), ty.space)
    };
    ensure!(s, contents(from) == contents(to), "may only move dimensions between the memref and its vectors");
    Ok(())
}

/// The type of the mask that `vector.mask` must have around this op.
fn expected_mask(s: &Subject<'_>) -> Result<Type> {
    let bools = |ty| s.cx.with_lane_type(ty, Type::I1);
    let of_transfer = |ty| -> Result<Type> {
        ensure!(s, s.group(3).is_empty(), "has a mask of its own, so it cannot be in a 'vector.mask'");
        Ok(vector::transfer_mask_type(s.cx, of(s, ty)?, affine::map(s, "permutation_map")?))
    };
    match s.kind() {
        vector::TRANSFER_READ => of_transfer(s.result_type()),
        vector::TRANSFER_WRITE => of_transfer(s.operand_type(0)),
        vector::REDUCTION | vector::MULTI_REDUCTION => Ok(bools(s.operand_type(0))),
        vector::OUTERPRODUCT | vector::GATHER => Ok(bools(s.result_type())),
        vector::CONTRACT => Ok(s.cx.vector_type(&contraction_sizes(s)?, Type::I1)),
        _ => refuse!(s, "cannot be masked"),
    }
}

pub(super) fn mask_region(s: &Subject<'_>) -> Result<()> {
    let (body, results) = (s.expect_block(0, &[])?, s.ir.result_types(s.op));
    s.expect_yield(body, vector::YIELD, &results)?;
    let (masked, last) = match *s.ir.ops(body) {
        [masked, last] => (masked, last),
        [_] => return Ok(()),
        _ => refuse!(s, "expects only one operation to mask"),
    };
    ensure!(s, s.ir.operands(last).iter().copied().eq(s.ir.results(masked)), "must yield the results of the masked op");
    let expected = expected_mask(&s.at(masked))?;
    let shape = |ty| s.cx.as_vector(ty).map(|vector: &VectorType| &vector.shape);
    ensure!(s, shape(s.operand_type(0)) == shape(expected), "expects a '{}' mask", s.spell(expected));
    let Some(&passthru) = s.operands().get(1) else { return Ok(()) };
    ensure!(s, s.ir.kind(masked) == vector::TRANSFER_READ, "takes a passthru only for a transfer read");
    s.expect_types("the results", &results, &[s.ir.type_of(passthru)])
}
