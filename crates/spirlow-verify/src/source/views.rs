//! The rules of the `memref` ops that look at one buffer in another way. Each result type must tell the truth about
//! its sizes, strides and offset.

use spirlow_dialects::memref;
use spirlow_ir::{AffineExpr, AttrKind, DYNAMIC, MemRefType, Result, Shape, Type, TypeKind};

use super::memref::{ranked, storage};
use super::{affine, are_distinct_below, dynamic_count, may_all_equal, may_equal};
use crate::subject::{Subject, ensure, refuse};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let rule = match s.kind() {
        memref::CAST => cast,
        memref::MEMORY_SPACE_CAST => memory_space_cast,
        memref::SUBVIEW => subview,
        memref::REINTERPRET_CAST => reinterpret_cast,
        memref::EXPAND_SHAPE => expand_shape,
        memref::COLLAPSE_SHAPE => collapse_shape,
        memref::TRANSPOSE => transpose,
        memref::VIEW => view,
        memref::RESHAPE => reshape,
        memref::EXTRACT_STRIDED_METADATA => strided_metadata,
        _ => return Ok(()),
    };
    rule(s, s.operand_type(0), s.result_type())
}

fn product(a: i64, b: i64) -> i64 {
    match (a, b) {
        (0, _) | (_, 0) => 0,
        (DYNAMIC, _) | (_, DYNAMIC) => DYNAMIC,
        _ => a.checked_mul(b).unwrap_or(DYNAMIC),
    }
}

fn sum(a: i64, b: i64) -> i64 {
    if a == DYNAMIC || b == DYNAMIC { DYNAMIC } else { a.checked_add(b).unwrap_or(DYNAMIC) }
}

pub(super) fn strided(s: &Subject<'_>, ty: &MemRefType) -> Result<(Shape, i64)> {
    let layout = ty.strides_and_offset(s.cx).filter(|layout| layout.0.len() == ty.shape.len());
    layout.ok_or_else(|| s.error("needs a memref with a strided layout"))
}

/// Whether the layout is the identity, however it is spelled.
pub(super) fn is_row_major(s: &Subject<'_>, ty: &MemRefType) -> bool {
    ty.layout.is_none() || ty.shape.len() == 1 && ty.strides_and_offset(s.cx) == Some((ty.row_major_strides(), 0))
}

pub(super) fn same_storage(s: &Subject<'_>, from: &MemRefType, to: &MemRefType) -> Result<()> {
    ensure!(s, from.space == to.space, "cannot change the memory space");
    s.expect_type("the result's element", to.element, from.element)
}

/// Refuses a result type that does not have this shape and layout.
fn expect_view(s: &Subject<'_>, to: &MemRefType, shape: &[i64], strides: Shape, offset: i64) -> Result<()> {
    let expected = (strides, offset);
    if to.shape.as_slice() == shape && strided(s, to)? == expected {
        return Ok(());
    }
    let layout = Some(s.cx.intern_attr(AttrKind::Strided { strides: expected.0, offset }));
    let expected = s.cx.intern_type(TypeKind::MemRef(MemRefType { shape: shape.into(), layout, ..*to }));
    s.expect_type("the result", s.result_type(), expected)
}

fn cast(s: &Subject<'_>, from: Type, to: Type) -> Result<()> {
    let agree = match (s.cx.as_memref(from), s.cx.as_memref(to)) {
        (Some(a), Some(b)) if !may_all_equal(&a.shape, &b.shape) => false,
        (Some(a), Some(b)) if a.layout == b.layout => true,
        (Some(a), Some(b)) => {
            let ((a_strides, a_offset), (b_strides, b_offset)) = (strided(s, a)?, strided(s, b)?);
            // The stride of a dimension of size 1 is never used.
            let same_stride =
                |axis| a.shape[axis] == 1 || b.shape[axis] == 1 || may_equal(a_strides[axis], b_strides[axis]);
            may_equal(a_offset, b_offset) && (0..a.shape.len()).all(same_stride)
        }
        (a, b) => a.or(b).is_some(),
    };
    let compatible = agree && storage(s, from) == storage(s, to);
    ensure!(s, compatible, "operand type '{}' and result type '{}' are cast incompatible", s.spell(from), s.spell(to));
    Ok(())
}

fn memory_space_cast(s: &Subject<'_>, from: Type, to: Type) -> Result<()> {
    let parts = |ty| (s.cx.element_type(ty), s.cx.as_memref(ty).map(|memref| (&memref.shape, memref.layout)));
    ensure!(s, parts(from) == parts(to), "may only change the memory space of '{}'", s.spell(from));
    Ok(())
}

/// The offsets, the sizes and the strides.
fn window(s: &Subject<'_>, offset_count: usize, rank: usize) -> Result<[Shape; 3]> {
    let lists =
        [s.mixed_list("static_offsets", 1)?, s.mixed_list("static_sizes", 2)?, s.mixed_list("static_strides", 3)?];
    s.expect_count("offsets", lists[0].len(), offset_count)?;
    s.expect_count("sizes", lists[1].len(), rank)?;
    s.expect_count("strides", lists[2].len(), rank)?;
    let natural = lists[..2].iter().flatten().all(|&entry| entry >= 0 || entry == DYNAMIC);
    ensure!(s, natural, "expected offsets and sizes to be non-negative");
    Ok(lists)
}

fn subview(s: &Subject<'_>, from: Type, to: Type) -> Result<()> {
    let (from, to) = (ranked(s, from)?, ranked(s, to)?);
    let [offsets, sizes, steps] = window(s, from.shape.len(), from.shape.len())?;
    same_storage(s, from, to)?;
    let (old_strides, old_offset) = strided(s, from)?;
    let offset = offsets.iter().zip(&old_strides).fold(old_offset, |total, (&at, &by)| sum(total, product(at, by)));
    let strides: Shape = steps.iter().zip(&old_strides).map(|(&step, &stride)| product(step, stride)).collect();

    let (new_strides, new_offset) = strided(s, to)?;
    let mut kept = to.shape.iter().zip(&new_strides).peekable();
    let reduces = sizes.iter().zip(&strides).all(|axis| kept.next_if_eq(&axis).is_some() || *axis.0 == 1);
    if !(reduces && kept.next().is_none() && new_offset == offset) {
        let whole = expect_view(s, to, &sizes, strides, offset);
        return whole.map_err(|error| error.with_help("dimensions of size 1 may be left out"));
    }

    for (axis, &extent) in from.shape.iter().enumerate().filter(|axis| *axis.1 != DYNAMIC) {
        let (first, size, step) = (offsets[axis], sizes[axis], steps[axis]);
        ensure!(s, first < extent, "offset {axis} is out of bounds: {first} >= {extent}");
        if ![first, size, step].contains(&DYNAMIC) {
            let last = i128::from(first) + i128::from(size - 1) * i128::from(step);
            ensure!(s, last < extent.into(), "slice along dimension {axis} runs out of bounds: {last} >= {extent}");
        }
    }
    Ok(())
}

fn reinterpret_cast(s: &Subject<'_>, from: Type, to: Type) -> Result<()> {
    ensure!(s, storage(s, from) == storage(s, to), "cannot change the element type or the memory space");
    let to = ranked(s, to)?;
    let [offsets, sizes, strides] = window(s, 1, to.shape.len())?;
    let (new_strides, new_offset) = strided(s, to)?;
    let follows = |stated: &[i64], given: &[i64]| stated.iter().zip(given).all(|(&a, &b)| a == DYNAMIC || a == b);
    if follows(&to.shape, &sizes) && follows(&new_strides, &strides) && follows(&[new_offset], &offsets) {
        return Ok(());
    }
    expect_view(s, to, &sizes, strides, offsets[0])
}

/// For each dimension of `narrow`, the dimensions of `wide` that it stands for.
fn reassociation(s: &Subject<'_>, wide: &[i64], narrow: &[i64]) -> Result<Vec<std::ops::Range<usize>>> {
    let groups = s.attr("reassociation").and_then(|groups| s.cx.as_array(groups)).unwrap_or_default();
    s.expect_count("groups in its reassociation", groups.len(), narrow.len())?;
    let (mut ranges, mut next) = (Vec::new(), 0);
    for (&group, &size) in groups.iter().zip(narrow) {
        let axes = s.cx.as_array(group).and(s.cx.int_list(group)).unwrap_or_default();
        let range = next..next + axes.len();
        let in_order = !axes.is_empty() && axes.iter().copied().eq(range.clone().map(|axis| axis as i64));
        let Some(sizes) = wide.get(range.clone()).filter(|_| in_order) else {
            refuse!(s, "reassociation must list the {} dimensions in order", wide.len())
        };
        let whole = if sizes.contains(&DYNAMIC) { DYNAMIC } else { sizes.iter().copied().fold(1, product) };
        ensure!(s, whole == size, "dimension {} must be as large as its group in the reassociation", ranges.len());
        next = range.end;
        ranges.push(range);
    }
    let covered = if narrow.is_empty() { wide.iter().all(|&size| size == 1) } else { next == wide.len() };
    ensure!(s, covered, "reassociation must list the {} dimensions in order", wide.len());
    Ok(ranges)
}

fn expand_shape(s: &Subject<'_>, from: Type, to: Type) -> Result<()> {
    let (from, to) = (ranked(s, from)?, ranked(s, to)?);
    same_storage(s, from, to)?;
    let groups = reassociation(s, &to.shape, &from.shape)?;
    let sizes = s.mixed_list("static_output_shape", 1)?;
    s.expect_count("sizes in its output shape", sizes.len(), to.shape.len())?;
    let follows = to.shape.iter().zip(&sizes).all(|(&stated, &given)| stated == DYNAMIC || stated == given);
    ensure!(s, follows, "output shape must agree with the result type");
    if from.layout.is_none() && to.layout.is_none() {
        return Ok(());
    }
    let (old_strides, offset) = strided(s, from)?;
    let mut strides = Shape::from_elem(1, to.shape.len());
    for (group, mut stride) in groups.into_iter().zip(old_strides) {
        for axis in group.rev() {
            strides[axis] = stride;
            stride = product(stride, to.shape[axis]);
        }
    }
    expect_view(s, to, &to.shape, strides, offset)
}

fn collapse_shape(s: &Subject<'_>, from: Type, to: Type) -> Result<()> {
    let (from, to) = (ranked(s, from)?, ranked(s, to)?);
    same_storage(s, from, to)?;
    let groups = reassociation(s, &from.shape, &to.shape)?;
    if from.layout.is_none() {
        ensure!(s, is_row_major(s, to), "result must have the identity layout, as its source does");
        return Ok(());
    }
    let (old_strides, offset) = strided(s, from)?;
    let mut strides = Shape::new();
    for group in groups {
        let inner = group.clone().rfind(|&axis| from.shape[axis] != 1).unwrap_or(group.start);
        // A dynamic size may turn out to be 1, and then an outer dimension gives the stride.
        let stride = if from.shape[inner] == DYNAMIC && inner != group.start { DYNAMIC } else { old_strides[inner] };
        let mut span = stride;
        for axis in (group.start + 1..group.end).rev() {
            span = product(span, from.shape[axis]);
            let contiguous = from.shape[axis - 1] == 1 || may_equal(span, old_strides[axis - 1]);
            ensure!(s, contiguous, "cannot collapse dimensions {} and {axis}, which are not contiguous", axis - 1);
        }
        strides.push(stride);
    }
    expect_view(s, to, &to.shape, strides, offset)
}

fn transpose(s: &Subject<'_>, from: Type, to: Type) -> Result<()> {
    let (from, to, map) = (ranked(s, from)?, ranked(s, to)?, affine::map(s, "permutation")?);
    same_storage(s, from, to)?;
    let axis = |result: &AffineExpr| if let AffineExpr::Dim(axis) = result { i64::from(*axis) } else { -1 };
    let (axes, rank): (Shape, _) = (map.results.iter().map(axis).collect(), from.shape.len());
    let permutes = map.dims as usize == rank && axes.len() == rank && are_distinct_below(axes.iter().copied(), rank);
    ensure!(s, permutes, "needs a permutation of {rank} dimensions");
    let (strides, offset) = strided(s, from)?;
    let permuted = |list: &[i64]| -> Shape { axes.iter().map(|&axis| list[axis as usize]).collect() };
    expect_view(s, to, &permuted(&from.shape), permuted(&strides), offset)
}

fn view(s: &Subject<'_>, from: Type, to: Type) -> Result<()> {
    let (from, to) = (ranked(s, from)?, ranked(s, to)?);
    ensure!(s, from.element == Type::I8 && from.shape.len() == 1, "source must be a memref of i8 of rank 1");
    ensure!(s, is_row_major(s, from) && is_row_major(s, to), "needs memrefs with the identity layout");
    ensure!(s, from.space == to.space, "cannot change the memory space");
    s.expect_count("dynamic sizes", s.operands().len() - 2, dynamic_count(&to.shape))
}

fn reshape(s: &Subject<'_>, from: Type, to: Type) -> Result<()> {
    let sizes = ranked(s, s.operand_type(1))?;
    let is_list = sizes.shape.len() == 1 && (sizes.element == Type::INDEX || s.cx.int_width(sizes.element).is_some());
    ensure!(s, is_list, "shape must be a memref of integers or indices of rank 1");
    ensure!(s, s.cx.element_type(from) == s.cx.element_type(to), "cannot change the element type");
    let plain = [from, to].iter().filter_map(|&ty| s.cx.as_memref(ty)).all(|ty| is_row_major(s, ty));
    ensure!(s, plain, "needs memrefs with the identity layout");
    let fits = s.cx.shape(to).is_none_or(|shape| shape.len() as i64 == sizes.shape[0]);
    ensure!(s, fits, "shape must have one entry for each dimension of the result");
    Ok(())
}

fn strided_metadata(s: &Subject<'_>, from: Type, base: Type) -> Result<()> {
    let from = ranked(s, from)?;
    strided(s, from)?;
    s.expect_type("the base", base, s.cx.memref_type(&[], from.element, from.space))?;
    s.expect_count("results", s.ir.results(s.op).len(), 2 + 2 * from.shape.len())
}
