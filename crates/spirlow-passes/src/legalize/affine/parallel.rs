//! A parallel loop inside a kernel becomes a nest of `scf.for`: each invocation that reaches it runs all its trips.

use spirlow_dialects::arith::{self, AtomicKind};
use spirlow_dialects::{affine, operand_group, scf};
use spirlow_ir::{Block, Builder, Diagnostic, NewOp, Op, Result, Type, Value, Values, limits};

use super::expressions::{evaluate, extreme};
use super::{integers, lower, mixed_list};
use crate::emit::{Emit, joined};
use crate::legalize::depth::too_deep;
use crate::rewrite::{Outcome, Rewriter};

/// The lower bound, the upper bound and the step of each loop, outermost first.
type Ranges = Vec<[Value; 3]>;

pub(super) fn serialize(r: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
    let Some(body) = r.b.ir.body(op) else { return Ok(Outcome::Keep) };
    let b = &mut r.b;
    let (loc, kinds) = (b.loc, reductions(b, op));
    let (ranges, mut carried) = match b.ir.kind(op) {
        affine::PARALLEL => {
            let types = b.ir.result_types(op);
            (affine_ranges(b, op), kinds.iter().zip(types).map(|(&kind, ty)| neutral(b, kind, ty)).collect())
        }
        scf::PARALLEL => {
            let [lower, upper, steps, inits] = [0, 1, 2, 3].map(|slot| operand_group(b.cx, b.ir, op, slot));
            (zipped([lower, upper, steps]), Values::from_slice(inits))
        }
        _ => (forall_ranges(b, op)?, Values::new()),
    };

    // The nest is opened from the outside in, so that the ops in it can tell how deep they are.
    let (home, types) = (b.block, b.ir.types_of(&carried));
    let mut loops: Vec<(Block, Op)> = Vec::new();
    for (axis, range) in ranges.into_iter().enumerate() {
        let b = &mut r.b;
        let inner = b.ir.new_block(&[&[Type::INDEX], &types[..]].concat());
        let (operands, regions) = (&joined(&range, &carried), &[b.ir.new_region(&[inner])]);
        let counted = b.op(NewOp { operands, results: &types, regions, ..NewOp::of(scf::FOR) });
        if b.ir.ancestors(counted).nth(limits::REGION_DEPTH).is_some() {
            return Err(too_deep(loc));
        }
        (b.block, carried) = (inner, Values::from_slice(&b.ir.args(inner)[1..]));
        let (variable, counter) = (b.ir.args(body)[axis], b.ir.args(inner)[0]);
        r.replace(variable, counter);
        loops.push((inner, counted));
    }

    let (end, mut parts) = r.inline(body, &mut lower)?;
    for (position, part) in parts.iter_mut().enumerate() {
        *part = match kinds.get(position) {
            Some(kind) => kind.op().map_or(*part, |combine| r.b.binary(combine, carried[position], *part)),
            None => combine(r, end, position, [carried[position], *part])?,
        };
    }
    for (inner, counted) in loops.into_iter().rev() {
        (r.b.block, r.b.loc) = (inner, loc);
        r.b.effect(scf::YIELD, &parts);
        parts = r.b.ir.results(counted).collect();
    }
    r.b.block = home;
    Ok(Outcome::Replace(parts))
}

/// Runs one of the regions of an `scf.reduce` on two values.
fn combine(r: &mut Rewriter<'_>, reduce: Op, position: usize, values: [Value; 2]) -> Result<Value> {
    let Some(block) = r.b.ir.entry(r.b.ir.regions(reduce)[position]) else { return Ok(values[0]) };
    Values::from_slice(r.b.ir.args(block)).into_iter().zip(values).for_each(|(arg, value)| r.replace(arg, value));
    Ok(r.inline(block, &mut lower)?.1[0])
}

fn zipped([lower, upper, steps]: [&[Value]; 3]) -> Ranges {
    (0..steps.len()).map(|axis| [lower[axis], upper[axis], steps[axis]]).collect()
}

fn forall_ranges(b: &mut Builder<'_>, op: Op) -> Result<Ranges> {
    if b.ir.results(op).len() > 0 {
        let error = Diagnostic::error(b.loc, "'scf.forall' with shared outputs cannot be lowered");
        return Err(error.with_help("bufferize it first, so that it writes to memrefs"));
    }
    let mut list =
        |name, slot| -> Values { mixed_list(b, op, name, slot).into_iter().map(|entry| entry.value(b)).collect() };
    Ok(zipped([&list("staticLowerBound", 0), &list("staticUpperBound", 1), &list("staticStep", 2)]))
}

fn affine_ranges(b: &mut Builder<'_>, op: Op) -> Ranges {
    let operands = Values::from_slice(b.ir.operands(op));
    let mut inputs = &operands[..];
    let mut bounds = |map, groups, pick| -> Values {
        let Some(map) = b.ir.attr(op, b.cx.name(map)).and_then(|map| b.cx.as_affine_map(map)) else {
            return Values::new();
        };
        let results = evaluate(b, map, inputs.split_off(..(map.dims + map.symbols) as usize).unwrap_or_default());
        let (mut rest, sizes) = (&results[..], integers(b, op, groups));
        sizes.into_iter().map(|size| extreme(b, pick, rest.split_off(..size as usize).unwrap_or_default())).collect()
    };
    let lower = bounds("lowerBoundsMap", "lowerBoundsGroups", arith::MAXSI);
    let upper = bounds("upperBoundsMap", "upperBoundsGroups", arith::MINSI);
    let steps: Values = integers(b, op, "steps").into_iter().map(|step| b.index(step)).collect();
    zipped([&lower, &upper, &steps])
}

/// How `affine.parallel` combines each result. The other loops have no such list.
fn reductions(b: &Builder<'_>, op: Op) -> Vec<AtomicKind> {
    let numbers = if b.ir.kind(op) == affine::PARALLEL { integers(b, op, "reductions") } else { Default::default() };
    numbers.into_iter().filter_map(|number| AtomicKind::from_u32(number as u32)).collect()
}

/// What a reduction of no values gives.
fn neutral(b: &mut Builder<'_>, kind: AtomicKind, ty: Type) -> Value {
    let least = i64::MIN >> (64 - b.cx.int_width(ty).unwrap_or(64).clamp(1, 64));
    match kind {
        AtomicKind::AddF => b.float(ty, 0.0),
        AtomicKind::MulF => b.float(ty, 1.0),
        AtomicKind::MaximumF => b.float(ty, f64::NEG_INFINITY),
        AtomicKind::MinimumF => b.float(ty, f64::INFINITY),
        AtomicKind::MaxNumF | AtomicKind::MinNumF => b.float(ty, f64::NAN),
        AtomicKind::Assign | AtomicKind::AddI | AtomicKind::OrI | AtomicKind::XorI | AtomicKind::MaxU => b.int(ty, 0),
        AtomicKind::MulI => b.int(ty, 1),
        AtomicKind::AndI | AtomicKind::MinU => b.int(ty, -1),
        AtomicKind::MaxS => b.int(ty, least),
        AtomicKind::MinS => b.int(ty, !least),
    }
}
