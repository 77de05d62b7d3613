//! Building composites and taking them apart.

use spirlow_dialects::spv;
use spirlow_dialects::spv::classes::{arm_tensor_parts, is_composite, is_scalar, lanes, vector_parts};
use spirlow_ir::{Context, Result, Type, TypeKind};

use crate::subject::{Subject, ensure, refuse};

/// How many parts a composite has, if its type says.
pub(super) fn part_count(cx: &Context, ty: Type) -> Option<u64> {
    match *cx.ty(ty) {
        TypeKind::Vector(_) => Some(lanes(cx, ty).into()),
        TypeKind::Array { length: count, .. } | TypeKind::Matrix { columns: count, .. } => Some(count.into()),
        TypeKind::Struct(_) | TypeKind::IdentifiedStruct(_) => Some(cx.struct_body(ty)?.members.len() as u64),
        _ => {
            arm_tensor_parts(cx, ty)?.1?.iter().try_fold(1u64, |count, &size| count.checked_mul(size.try_into().ok()?))
        }
    }
}

/// The type of a part of a SPIR-V composite. Only a struct checks the index.
pub(super) fn part_type(cx: &Context, ty: Type, index: usize) -> Option<Type> {
    is_composite(cx, ty).then(|| cx.member_type(ty, index))?
}

/// Refuses the op unless `parts` are the types of all the parts of `ty`, in order.
pub(super) fn expect_parts(s: &Subject<'_>, ty: Type, parts: &[Type]) -> Result<()> {
    let Some(count) = part_count(s.cx, ty) else { refuse!(s, "cannot list the parts of '{}'", s.spell(ty)) };
    s.expect_count("constituents", parts.len(), usize::try_from(count).unwrap_or(usize::MAX))?;
    for (index, &part) in parts.iter().enumerate() {
        let wanted = part_type(s.cx, ty, index).unwrap_or(Type::NONE);
        ensure!(s, part == wanted, "constituent #{index} must be '{}', but is '{}'", s.spell(wanted), s.spell(part));
    }
    Ok(())
}

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        spv::CompositeConstruct => construct(s),
        spv::CompositeExtract => s.expect_type("the result", s.result_type(), indexed(s, s.operand_type(0))?),
        spv::CompositeInsert => s.expect_type("the object", s.operand_type(0), indexed(s, s.operand_type(1))?),
        spv::VectorShuffle => shuffle(s),
        spv::CopyLogical => {
            let (from, to) = (s.operand_type(0), s.result_type());
            let copies = from != to && match_logically(s.cx, from, to);
            ensure!(s, copies, "needs two different types that differ only in layout and decorations");
            Ok(())
        }
        _ => Ok(()),
    }
}

fn construct(s: &Subject<'_>) -> Result<()> {
    let (ty, parts) = (s.result_type(), s.ir.types_of(s.operands()));
    if let TypeKind::CooperativeMatrix(matrix) = s.cx.ty(ty) {
        return s.expect_types("the constituents", &parts, &[matrix.element]);
    }
    let Some((lane, count)) = vector_parts(s.cx, ty) else { return expect_parts(s, ty, &parts) };
    let mut found = 0;
    for part in parts {
        let is_lanes = is_scalar(s.cx, part) || vector_parts(s.cx, part).is_some();
        ensure!(s, is_lanes, "builds a vector from scalars and vectors, but got '{}'", s.spell(part));
        s.expect_type("each lane of a constituent", s.cx.lane_type(part), lane)?;
        found += lanes(s.cx, part) as usize;
    }
    s.expect_count("lanes in its constituents", found, count as usize)
}

/// The type that the op's `indices` lead to.
fn indexed(s: &Subject<'_>, composite: Type) -> Result<Type> {
    let indices = s.ints("indices");
    ensure!(s, !indices.is_empty(), "needs at least one index");
    indices.iter().try_fold(composite, |ty, &index| {
        let in_bounds = index >= 0 && part_count(s.cx, ty).is_none_or(|count| (index as u64) < count);
        ensure!(s, in_bounds, "index {index} is out of bounds for '{}'", s.spell(ty));
        part_type(s.cx, ty, index as usize)
            .ok_or_else(|| s.error(format_args!("cannot index into '{}', which is not a composite", s.spell(ty))))
    })
}

fn shuffle(s: &Subject<'_>) -> Result<()> {
    const UNDEFINED: i64 = -1;
    let (result, components) = (s.result_type(), s.ints("components"));
    s.expect_count("components", components.len(), lanes(s.cx, result) as usize)?;
    let mut available = 0;
    for source in [s.operand_type(0), s.operand_type(1)] {
        s.expect_type("each lane of an operand", s.cx.lane_type(source), s.cx.lane_type(result))?;
        available += i64::from(lanes(s.cx, source));
    }
    match components.iter().find(|component| !(UNDEFINED..available).contains(component)) {
        Some(component) => refuse!(s, "component {component} must be below {available}, or -1 for an undefined lane"),
        None => Ok(()),
    }
}

fn match_logically(cx: &Context, first: Type, second: Type) -> bool {
    let is_array = |ty| matches!(cx.ty(ty), TypeKind::Array { .. });
    let (mut pending, mut seen) = (vec![(first, second)], rustc_hash::FxHashSet::default());
    while let Some((first, second)) = pending.pop() {
        if first == second || !seen.insert((first, second)) {
            continue;
        }
        let parts = match (cx.struct_body(first), cx.struct_body(second)) {
            (Some(body), Some(_)) => body.members.len(),
            _ if is_array(first) && is_array(second) => 1,
            _ => return false,
        };
        if part_count(cx, first) != part_count(cx, second) {
            return false;
        }
        pending.extend((0..parts).filter_map(|index| cx.member_type(first, index).zip(cx.member_type(second, index))));
    }
    true
}
