//! The rules of the `affine` dialect.

use spirlow_dialects::affine;
use spirlow_dialects::arith::AtomicKind;
use spirlow_ir::{AffineMap, AttrKind, DYNAMIC, Result, Type, Types};

use crate::subject::{Subject, ensure, refuse};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let count = s.operands().len();
    match s.kind() {
        affine::APPLY => s.expect_count("results in its map", applied(s, "map", count)?, 1),
        affine::MIN | affine::MAX => bound(s, "map", count),
        affine::LOAD | affine::PREFETCH => {
            s.expect_indices(s.operand_type(0), applied(s, "map", count - 1)?)?;
            if s.kind() == affine::PREFETCH { super::memref::locality(s) } else { Ok(()) }
        }
        affine::STORE => s.expect_indices(s.operand_type(1), applied(s, "map", count - 2)?),
        affine::VECTOR_LOAD => vector_access(s, 0, s.result_type()),
        affine::VECTOR_STORE => vector_access(s, 1, s.operand_type(0)),
        affine::DELINEARIZE_INDEX => basis(s, s.ir.results(s.op).len()),
        affine::LINEARIZE_INDEX => basis(s, s.group(0).len()),
        affine::FOR => {
            ensure!(s, s.int("step") > Some(0), "step must be positive");
            bound(s, "lowerBoundMap", s.group(0).len())?;
            bound(s, "upperBoundMap", s.group(1).len())?;
            s.expect_types("the results", &s.ir.result_types(s.op), &s.ir.types_of(s.group(2)))
        }
        affine::IF => applied(s, "condition", count).map(drop),
        affine::PARALLEL => parallel(s),
        affine::YIELD => {
            let parent = s.expect_parent(&[affine::FOR, affine::IF, affine::PARALLEL])?;
            s.expect_types("the yielded values", &s.ir.types_of(s.operands()), &s.ir.result_types(parent))
        }
        _ => Ok(()),
    }
}

pub(super) fn regions(s: &Subject<'_>) -> Result<()> {
    let results = s.ir.result_types(s.op);
    let body =
        |region, arguments: &[Type]| s.expect_terminator(s.expect_block(region, arguments)?, affine::YIELD).map(drop);
    match s.kind() {
        affine::FOR => body(0, &std::iter::once(Type::INDEX).chain(results).collect::<Types>()),
        affine::PARALLEL => body(0, &Types::from_elem(Type::INDEX, s.ints("steps").len())),
        _ if s.ir.entry(s.ir.regions(s.op)[1]).is_some() => body(0, &[]).and_then(|()| body(1, &[])),
        _ => {
            ensure!(s, results.is_empty(), "must have an else block if defining values");
            body(0, &[])
        }
    }
}

/// The map of an attribute that is a map or a set.
pub(super) fn map<'a>(s: &Subject<'a>, name: &str) -> Result<&'a AffineMap> {
    match s.attr(name).map(|attr| s.cx.attr(attr)) {
        Some(AttrKind::AffineMap(map)) => Ok(map),
        Some(AttrKind::IntegerSet(set)) => Ok(&set.map),
        _ => refuse!(s, "requires an affine map in '{name}'"),
    }
}

fn inputs(map: &AffineMap) -> usize {
    map.dims as usize + map.symbols as usize
}

/// The number of results of a map that is given this many operands.
fn applied(s: &Subject<'_>, name: &str, operands: usize) -> Result<usize> {
    let map = map(s, name)?;
    ensure!(s, operands == inputs(map), "gives {operands} operands to '{name}', which takes {}", inputs(map));
    Ok(map.results.len())
}

fn bound(s: &Subject<'_>, name: &str, operands: usize) -> Result<()> {
    ensure!(s, applied(s, name, operands)? > 0, "needs at least one result in '{name}'");
    Ok(())
}

fn vector_access(s: &Subject<'_>, memref: usize, vector: Type) -> Result<()> {
    let ty = s.operand_type(memref);
    s.expect_indices(ty, applied(s, "map", s.operands().len() - memref - 1)?)?;
    s.expect_type("the vector's element", s.cx.lane_type(vector), s.cx.element_type(ty).unwrap_or(ty))
}

fn basis(s: &Subject<'_>, indices: usize) -> Result<()> {
    let basis = s.mixed_list("static_basis", 1)?;
    let fits = indices == basis.len() || indices == basis.len() + 1;
    ensure!(s, fits, "has {indices} indices, so its basis needs as many sizes or one fewer, not {}", basis.len());
    let positive = s.kind() == affine::LINEARIZE_INDEX || basis.iter().all(|&size| size > 0 || size == DYNAMIC);
    ensure!(s, positive, "needs a basis of positive sizes");
    Ok(())
}

fn parallel(s: &Subject<'_>) -> Result<()> {
    let steps = s.ints("steps");
    ensure!(s, steps.iter().all(|&step| step > 0), "steps must be positive");
    let mut operands = 0;
    for (map_name, groups_name) in [("lowerBoundsMap", "lowerBoundsGroups"), ("upperBoundsMap", "upperBoundsGroups")] {
        let (map, groups) = (map(s, map_name)?, s.ints(groups_name));
        s.expect_count(&format!("entries in '{groups_name}'"), groups.len(), steps.len())?;
        let total = groups.iter().try_fold(0i64, |total, &size| total.checked_add(size).filter(|_| size > 0));
        ensure!(s, total == Some(map.results.len() as i64), "must give each loop some of the results of '{map_name}'");
        operands += inputs(map);
    }
    s.expect_count("operands", s.operands().len(), operands)?;
    let reductions = s.ints("reductions");
    s.expect_count("reductions", reductions.len(), s.ir.results(s.op).len())?;
    reductions.into_iter().zip(s.ir.result_types(s.op)).try_for_each(|(number, ty)| {
        let Some(kind) = u32::try_from(number).ok().and_then(AtomicKind::from_u32) else {
            refuse!(s, "has no reduction numbered {number}")
        };
        super::memref::combines(s, kind, ty)
    })
}
