//! The rules of the `vector` ops that work on values alone.

use spirlow_dialects::vector::{self, CombiningKind, IteratorType, Punctuation};
use spirlow_ir::{AffineExpr, DYNAMIC, Name, Result, Shape, Type, VectorType};

use super::{are_distinct_below, transfer};
use crate::subject::{Subject, ensure, refuse};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        vector::EXTRACT => position(s, s.operand_type(0), s.result_type(), 1),
        vector::INSERT => position(s, s.result_type(), s.operand_type(0), 2),
        vector::BROADCAST => broadcast(s),
        vector::BITCAST => bitcast(s),
        vector::SHAPE_CAST => {
            let (from, to) = alike(s, s.operand_type(0), s.result_type())?;
            ensure!(
                s,
                from.lanes() == to.lanes(),
                "source has {} elements, and its result {}",
                from.lanes(),
                to.lanes()
            );
            ensure!(s, from.scalable.count_ones() == to.scalable.count_ones(), "must keep its scalable dimensions");
            Ok(())
        }
        vector::TRANSPOSE => {
            let ((from, to), axes) = (alike(s, s.operand_type(0), s.result_type())?, s.ints("permutation"));
            let rank = from.shape.len();
            let permutes = axes.len() == rank && are_distinct_below(axes.iter().copied(), rank);
            ensure!(s, permutes, "needs a permutation of {rank} dimensions");
            expect_shape(s, "the result", to, axes.iter().map(|&axis| from.shape[axis as usize]))
        }
        vector::EXTRACT_STRIDED_SLICE => extract_slice(s),
        vector::INSERT_STRIDED_SLICE => insert_slice(s),
        vector::FROM_ELEMENTS => s.expect_count("elements", s.operands().len(), of(s, s.result_type())?.lanes()),
        vector::TO_ELEMENTS => s.expect_count("results", s.ir.results(s.op).len(), of(s, s.operand_type(0))?.lanes()),
        vector::SHUFFLE => shuffle(s),
        vector::REDUCTION => {
            ensure!(s, s.shape(s.operand_type(0)).len() <= 1, "reduces a vector of rank 0 or 1");
            combines(s, s.result_type())
        }
        vector::MULTI_REDUCTION => reduction(s, &s.ints("reduction_dims"), s.result_type(), false),
        vector::SCAN => reduction(s, s.int("reduction_dim").as_slice(), s.operand_type(1), true),
        vector::OUTERPRODUCT => {
            let expected = vector::outer_product_type(s.cx, s.operand_type(0), s.operand_type(1));
            let Some(expected) = expected else { refuse!(s, "needs a vector of rank 1, and another or a scalar") };
            s.expect_type("the second factor's element", s.cx.lane_type(s.operand_type(1)), s.cx.lane_type(expected))?;
            s.expect_type("the result", s.result_type(), expected)?;
            combines(s, expected)
        }
        vector::CONTRACT => contract(s),
        vector::CREATE_MASK => s.expect_count("sizes", s.operands().len(), s.shape(s.result_type()).len().max(1)),
        vector::CONSTANT_MASK => constant_mask(s),
        vector::SCALABLE_EXTRACT => scalable_part(s, s.operand_type(0), s.result_type()),
        vector::SCALABLE_INSERT => scalable_part(s, s.result_type(), s.operand_type(0)),
        vector::PRINT => {
            let punctuation = s.attr("punctuation").and_then(|attr| Punctuation::from_attr(s.cx, attr));
            let is_plain = s.operands().is_empty() && punctuation.is_none_or(|mark| mark == Punctuation::Newline);
            ensure!(s, is_plain || s.attr("stringLiteral").is_none(), "prints a string with no value or punctuation");
            Ok(())
        }
        _ => transfer::op(s),
    }
}

pub(super) fn of<'a>(s: &Subject<'a>, ty: Type) -> Result<&'a VectorType> {
    s.cx.as_vector(ty).ok_or_else(|| s.error(format_args!("needs a vector, but got '{}'", s.spell(ty))))
}

/// Two vectors with one element type.
fn alike<'a>(s: &Subject<'a>, a: Type, b: Type) -> Result<(&'a VectorType, &'a VectorType)> {
    let (a, b) = (of(s, a)?, of(s, b)?);
    ensure!(s, a.element == b.element, "cannot mix elements of '{}' and '{}'", s.spell(a.element), s.spell(b.element));
    Ok((a, b))
}

fn expect_shape(s: &Subject<'_>, what: &str, found: &VectorType, shape: impl Iterator<Item = i64>) -> Result<()> {
    let shape: Shape = shape.collect();
    ensure!(s, found.shape == shape, "{what} must be '{}'", s.spell(s.cx.vector_type(&shape, found.element)));
    Ok(())
}

pub(super) fn combines_as(s: &Subject<'_>, kind: CombiningKind, ty: Type) -> Result<()> {
    let lane = s.cx.lane_type(ty);
    let applies = kind.op(s.cx.as_float(lane).is_some()).is_some();
    ensure!(s, applies, "with kind '{}' cannot combine values of type '{}'", kind.name(), s.spell(lane));
    Ok(())
}

fn combines(s: &Subject<'_>, ty: Type) -> Result<()> {
    CombiningKind::of(s.cx, s.ir, s.op, Name::KIND).map_or(Ok(()), |kind| combines_as(s, kind, ty))
}

/// `part` is at the op's position in `whole`. The dynamic positions are the operands in `slot`.
fn position(s: &Subject<'_>, whole: Type, part: Type, slot: usize) -> Result<()> {
    let (whole, position) = (of(s, whole)?, s.mixed_list("static_position", slot)?);
    let Some(rest) = whole.shape.get(position.len()..) else { refuse!(s, "has more positions than dimensions") };
    for (&at, &size) in position.iter().zip(&whole.shape) {
        ensure!(s, at == DYNAMIC || (-1..size).contains(&at), "position {at} is outside a dimension of size {size}");
    }
    if rest.is_empty() {
        // An element may also be extracted as a vector of one lane.
        let is_lane = s.kind() == vector::EXTRACT && s.cx.as_vector(part).is_some_and(|part| part.shape[..] == [1]);
        return s.expect_type("the element", if is_lane { s.cx.lane_type(part) } else { part }, whole.element);
    }
    let scalable = whole.scalable.checked_shr(position.len() as u32).unwrap_or(0);
    let expected = VectorType { shape: rest.into(), scalable, element: whole.element };
    if s.cx.as_vector(part) == Some(&expected) {
        return Ok(());
    }
    s.expect_type("the part", part, s.cx.intern_type(spirlow_ir::TypeKind::Vector(expected)))
}

fn broadcast(s: &Subject<'_>) -> Result<()> {
    let (from, to) = (s.operand_type(0), of(s, s.result_type())?);
    let Some(source) = s.cx.as_vector(from) else { return s.expect_type("the source", from, to.element) };
    s.expect_type("the source's element", source.element, to.element)?;
    let lead = to.shape.len().checked_sub(source.shape.len());
    let stretches = |lead: usize| {
        (0..source.shape.len()).all(|axis| {
            let (from, to) = (vector::dimension(source, axis), vector::dimension(to, lead + axis));
            from == to || from == (1, false)
        })
    };
    ensure!(s, lead.is_some_and(stretches), "cannot stretch '{}' to '{}'", s.spell(from), s.spell(s.result_type()));
    Ok(())
}

fn bitcast(s: &Subject<'_>) -> Result<()> {
    // The leading sizes, and the bits in the last dimension.
    let rows = |vector: &VectorType| {
        let (mut shape, bits) = (vector.shape.clone(), s.cx.bit_width(vector.element).unwrap_or(64));
        (i128::from(shape.pop().unwrap_or(1)) * i128::from(bits), shape, vector.shape.len())
    };
    let (from, to) = (of(s, s.operand_type(0))?, of(s, s.result_type())?);
    ensure!(s, rows(from) == rows(to), "must keep its leading dimensions, and the number of bits in the last");
    Ok(())
}

/// Each slice starts at its offset and lies within its dimension, and `strides` ones follow.
fn slices(s: &Subject<'_>, whole: &[i64], sizes: &[i64], strides: usize) -> Result<()> {
    let (offsets, given) = (s.ints("offsets"), s.ints("strides"));
    s.expect_count("offsets", offsets.len(), sizes.len())?;
    s.expect_count("strides", given.len(), strides)?;
    ensure!(s, given.iter().all(|&stride| stride == 1), "strides must be 1");
    ensure!(s, sizes.len() <= whole.len(), "slices more dimensions than the vector has");
    for (axis, (&size, &offset)) in sizes.iter().zip(&offsets).enumerate() {
        let inside = offset >= 0 && size > 0 && size <= whole[axis] - offset;
        ensure!(s, inside, "slice of {size} from {offset} is outside dimension {axis}, of size {}", whole[axis]);
    }
    Ok(())
}

fn extract_slice(s: &Subject<'_>) -> Result<()> {
    let ((from, to), sizes) = (alike(s, s.operand_type(0), s.result_type())?, s.ints("sizes"));
    slices(s, &from.shape, &sizes, sizes.len())?;
    expect_shape(s, "the result", to, sizes.iter().chain(&from.shape[sizes.len()..]).copied())
}

fn insert_slice(s: &Subject<'_>) -> Result<()> {
    let (part, whole) = alike(s, s.operand_type(0), s.result_type())?;
    let mut sizes = Shape::from_elem(1, whole.shape.len().saturating_sub(part.shape.len()));
    sizes.extend_from_slice(&part.shape);
    slices(s, &whole.shape, &sizes, part.shape.len())
}

fn shuffle(s: &Subject<'_>) -> Result<()> {
    let ((a, b), mask) = (alike(s, s.operand_type(0), s.operand_type(1))?, s.ints("mask"));
    ensure!(s, a.shape.get(1..) == b.shape.get(1..), "operands may only differ in their first dimension");
    let Some(expected) = vector::shuffle_type(s.cx, s.operand_type(0), mask.len()) else {
        refuse!(s, "has an empty mask")
    };
    let rows = a.shape.first().unwrap_or(&1).saturating_add(*b.shape.first().unwrap_or(&1));
    if let Some(index) = mask.iter().find(|index| !(-1..rows).contains(index)) {
        refuse!(s, "mask index {index} is out of range");
    }
    s.expect_type("the result", s.result_type(), expected)
}

/// `reduced` is the source without the dimensions `axes`.
fn reduction(s: &Subject<'_>, axes: &[i64], reduced: Type, is_vector: bool) -> Result<()> {
    let from = of(s, s.operand_type(0))?;
    let known = are_distinct_below(axes.iter().copied(), from.shape.len());
    ensure!(s, known, "must reduce distinct dimensions of its source");
    combines(s, from.element)?;
    if axes.len() == from.shape.len() && !is_vector {
        return s.expect_type("the accumulator", reduced, from.element);
    }
    let mut kept = from.shape.clone();
    axes.iter().for_each(|&axis| kept[axis as usize] = 0);
    expect_shape(
        s,
        "the accumulator",
        alike(s, s.operand_type(0), reduced)?.1,
        kept.into_iter().filter(|&size| size != 0),
    )
}

/// The size of each loop of a contraction.
pub(super) fn contraction_sizes(s: &Subject<'_>) -> Result<Shape> {
    let array = |name| s.attr(name).and_then(|items| s.cx.as_array(items)).unwrap_or_default();
    let iterators: Option<Vec<_>> =
        array("iterator_types").iter().map(|&it| IteratorType::from_attr(s.cx, it)).collect();
    let Some(iterators) = iterators else { refuse!(s, "iterator types must be parallel or reduction") };
    s.expect_count("indexing maps", array("indexing_maps").len(), 3)?;

    // For each loop: its size, and a bit for each operand that it indexes.
    let (mut sizes, mut users) = (Shape::from_elem(0, iterators.len()), vec![0u8; iterators.len()]);
    for (operand, &map) in array("indexing_maps").iter().enumerate() {
        let shape = s.shape(s.operand_type(operand));
        let map = s.cx.as_affine_map(map).filter(|map| map.symbols == 0 && map.dims as usize == iterators.len());
        let Some(map) = map.filter(|map| map.results.len() == shape.len()) else {
            refuse!(s, "indexing map {operand} must go from {} loops to {} dimensions", iterators.len(), shape.len())
        };
        for (result, &size) in map.results.iter().zip(shape) {
            let AffineExpr::Dim(axis) = *result else { refuse!(s, "indexing map {operand} must only pick loops") };
            let axis = axis as usize;
            ensure!(s, users[axis] >> operand == 0, "indexing map {operand} picks loop {axis} twice");
            ensure!(s, users[axis] == 0 || sizes[axis] == size, "operands disagree on the size of loop {axis}");
            (sizes[axis], users[axis]) = (size, users[axis] | 1 << operand);
        }
    }
    ensure!(s, users.iter().all(|&user| user & 0b011 != 0), "each loop must index one of the factors");
    let mut loops = iterators.iter().zip(&users);
    let contracts = loops.any(|(&iterator, &user)| iterator == IteratorType::Reduction && user & 0b011 == 0b011);
    ensure!(s, contracts, "expected at least one contracting dimension pair");
    let mut loops = iterators.iter().zip(&users);
    let sound = loops.all(|(&iterator, &user)| (iterator == IteratorType::Parallel) == (user & 0b100 != 0));
    ensure!(s, sound, "the accumulator must be indexed by the parallel loops, and by no other");
    Ok(sizes)
}

fn contract(s: &Subject<'_>) -> Result<()> {
    alike(s, s.operand_type(0), s.operand_type(1))?;
    contraction_sizes(s)?;
    let (result, lane) = (s.result_type(), s.cx.lane_type(s.result_type()));
    let is_number = lane == Type::INDEX || s.cx.bit_width(lane).is_some();
    let is_value = result == lane || s.cx.as_vector(result).is_some_and(|vector| !vector.shape.is_empty());
    ensure!(s, is_number && is_value, "accumulates into a scalar or a vector, not '{}'", s.spell(result));
    combines(s, result)
}

fn constant_mask(s: &Subject<'_>) -> Result<()> {
    let (mask, sizes) = (of(s, s.result_type())?, s.ints("mask_dim_sizes"));
    s.expect_count("sizes", sizes.len(), mask.shape.len().max(1))?;
    for (axis, &size) in sizes.iter().enumerate() {
        let (extent, scalable) = vector::dimension(mask, axis);
        ensure!(s, (0..=extent).contains(&size), "size {size} is outside dimension {axis}, of size {extent}");
        ensure!(s, !scalable || size == 0 || size == extent, "sets none or all of a scalable dimension");
    }
    ensure!(s, !sizes.contains(&0) || sizes.iter().all(|&size| size == 0), "sizes must all be 0 if one is");
    Ok(())
}

fn scalable_part(s: &Subject<'_>, whole: Type, part: Type) -> Result<()> {
    let [size] = alike(s, whole, part)?.1.shape[..] else { refuse!(s, "needs a part of rank 1") };
    ensure!(s, s.int("pos").and_then(|at| at.checked_rem(size)) == Some(0), "position must be a multiple of {size}");
    Ok(())
}
