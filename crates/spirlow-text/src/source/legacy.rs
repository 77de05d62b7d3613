//! The ops that LLVM 17 to 21 print in another way, read into today's ops.
//!
//! A custom form that is gone is first read into its old generic form, so that one upgrade serves both.

use spirlow_dialects::row::AttrForm;
use spirlow_dialects::{affine, arith, gpu, memref, row, scf, vector};
use spirlow_ir::{Attr, Block, Builder, DYNAMIC, Name, NewOp, Op, OpKind, Result, Shape, Type, Value, Values};

use crate::parser::{OpState, Parser};

/// An op that has only changed its name, or whose form today's op shares.
pub(crate) fn renamed(name: &str) -> Option<OpKind> {
    Some(match name {
        "arith.maxf" => arith::MAXIMUMF,
        "arith.minf" => arith::MINIMUMF,
        _ => return None,
    })
}

/// Reads the custom form of an op that is gone. Gives nothing if there was no op of this name.
pub(crate) fn parse(p: &mut Parser<'_>, name: &str, state: &mut OpState) -> Option<Result<()>> {
    let is_known = matches!(name, "vector.splat" | "vector.extractelement" | "vector.insertelement");
    is_known.then(|| {
        state.kind = OpKind::unregistered(p.cx.name(name));
        parse_lane_op(p, name, state)
    })
}

/// `%value : type`, `%vector[%i : i32] : type` or `%value, %vector[%i : i32] : type`
fn parse_lane_op(p: &mut Parser<'_>, name: &str, state: &mut OpState) -> Result<()> {
    let operands = p.operands()?;
    if name != "vector.splat" {
        p.expect("[").and_then(|()| p.typed_operands(state)).and_then(|_| p.expect("]"))?;
    }
    p.optional_attr_dict(state)?;
    let (ty, vector) = p.expect(":").and_then(|()| p.expect_vector(state))?;
    let (types, result): (&[Type], _) = match name {
        "vector.splat" => (&[vector.element], ty),
        "vector.extractelement" => (&[ty], vector.element),
        _ => (&[vector.element, ty], ty),
    };
    state.results.push(result);
    p.add_operands(state, &operands, types)?;
    state.operands.rotate_right(types.len());
    Ok(())
}

/// Brings an op up to date before it is appended to `block`. Gives false for one that today's dialect does without.
#[inline]
pub(crate) fn upgrade(p: &mut Parser<'_>, state: &mut OpState, block: Block) -> bool {
    let family = spirlow_dialects::family(state.kind);
    use spirlow_dialects::Family::{Affine, Gpu, MemRef, Scf, Vector};
    !matches!(family, None | Some(Affine | Gpu | MemRef | Scf | Vector))
        || upgrade_op(&mut Builder::new(p.cx, p.ir, block, state.loc), state)
}

fn upgrade_op(b: &mut Builder<'_>, state: &mut OpState) -> bool {
    let cx = b.cx;
    match state.kind {
        vector::EXTRACT | vector::INSERT => dense_lists(b, state, Some(("position", Name::STATIC_POSITION))),
        vector::TRANSPOSE => dense_lists(b, state, Some(("transp", Name::PERMUTATION))),
        vector::SHUFFLE | vector::MULTI_REDUCTION | vector::CONSTANT_MASK => dense_lists(b, state, None),
        vector::TRANSFER_READ | vector::TRANSFER_WRITE if state.attr(cx.name("in_bounds")).is_none() => {
            let map = state.attr(cx.name("permutation_map")).and_then(|map| cx.as_affine_map(map));
            state.set(cx.name("in_bounds"), cx.array_attr(vec![Attr::FALSE; map.map_or(0, |map| map.results.len())]));
        }
        memref::EXPAND_SHAPE if state.attr(Name::STATIC_OUTPUT_SHAPE).is_none() => _ = infer_output_shape(b, state),
        memref::ASSUME_ALIGNMENT if state.results.is_empty() => state.results = b.ir.types_of(&state.operands),
        scf::PARALLEL => _ = gather_reductions(b, state),
        affine::FOR if state.attr(Name::OPERAND_SEGMENT_SIZES).is_none() => _ = name_bounds(b, state),
        gpu::LAUNCH | gpu::LAUNCH_FUNC => _ = add_cluster_segments(b, state),
        kind => match kind.position().err().map(|name| cx.text(name)) {
            Some("gpu.module_end") => return false,
            Some("vector.splat") => state.kind = vector::BROADCAST,
            Some("vector.extractelement") => lane_access(b, state, vector::EXTRACT, 1),
            Some("vector.insertelement") => lane_access(b, state, vector::INSERT, 2),
            _ => {}
        },
    }
    true
}

/// Lists were arrays of integers, and some had another name.
fn dense_lists(b: &Builder<'_>, state: &mut OpState, renaming: Option<(&str, Name)>) {
    let (cx, slots) = (b.cx, row(state.kind).map_or(&[][..], |row| row.attrs));
    let renaming = renaming.filter(|&(_, new)| state.attr(new).is_none());
    for (name, attr) in &mut state.attrs {
        if let Some((_, new)) = renaming.filter(|(old, _)| *old == cx.text(*name)) {
            *name = new;
        }
        let is_list =
            || slots.iter().any(|slot| slot.name == cx.text(*name) && slot.form == AttrForm::DenseArray(Type::I64));
        if let Some(entries) = cx.as_array(*attr).filter(|_| is_list()).and_then(|_| cx.int_list(*attr)) {
            *attr = cx.dense_array_attr(Type::I64, &entries);
        }
    }
}

/// The position, if there is one, is the operand at `place`, and may be any integer.
fn lane_access(b: &mut Builder<'_>, state: &mut OpState, kind: OpKind, place: usize) {
    let mut position = Shape::new();
    if let Some(lane) = state.operands.get_mut(place) {
        if b.type_of(*lane) != Type::INDEX {
            *lane = b.value(arith::INDEX_CASTUI, Type::INDEX, &[*lane]);
        }
        position.push(DYNAMIC);
    }
    state.kind = kind;
    state.set(Name::STATIC_POSITION, b.cx.dense_array_attr(Type::I64, &position));
}

/// A group had at most one dynamic size, which is what its other sizes leave over.
fn infer_output_shape(b: &mut Builder<'_>, state: &mut OpState) -> Option<()> {
    let (cx, source) = (b.cx, *state.operands.first()?);
    let shape = cx.shape(*state.results.first()?)?;
    state.set(Name::STATIC_OUTPUT_SHAPE, cx.dense_array_attr(Type::I64, shape));
    for (axis, &group) in cx.as_array(state.attr(Name::REASSOCIATION)?)?.iter().enumerate() {
        let sizes: Shape =
            cx.int_list(group)?.iter().map(|&part| shape.get(part as usize).copied()).collect::<Option<_>>()?;
        if sizes.contains(&DYNAMIC) {
            let known =
                sizes.iter().filter(|&&size| size != DYNAMIC).try_fold(1i64, |all, &size| all.checked_mul(size))?;
            let (axis, known) = (index(b, axis as i64), index(b, known));
            let whole = b.value(memref::DIM, Type::INDEX, &[source, axis]);
            state.operands.push(b.value(arith::DIVUI, Type::INDEX, &[whole, known]));
        }
    }
    Some(())
}

fn index(b: &mut Builder<'_>, value: i64) -> Value {
    b.value_with(arith::CONSTANT, Type::INDEX, &[], &[(Name::VALUE, b.cx.int_attr(Type::INDEX, value))])
}

/// Each reduction was an op of its own, anywhere in a body that ended with `scf.yield`.
fn gather_reductions(b: &mut Builder<'_>, state: &OpState) -> Option<()> {
    let body = b.ir.entry(*state.regions.first()?)?;
    let last = b.ir.terminator(body).filter(|&last| b.ir.kind(last) == scf::YIELD && b.ir.operands(last).is_empty())?;
    let (reductions, others): (Vec<Op>, Vec<Op>) =
        b.ir.take_ops(body).into_iter().filter(|&op| op != last).partition(|&op| b.ir.kind(op) == scf::REDUCE);
    b.ir.insert_ops(body, 0, &others);
    let operands: Values = reductions.iter().flat_map(|&op| b.ir.operands(op)).copied().collect();
    let regions: Vec<_> = reductions.iter().flat_map(|&op| b.ir.regions(op)).copied().collect();
    b.within(body, |b| b.op(NewOp { operands: &operands, regions: &regions, ..NewOp::of(scf::REDUCE) }));
    Some(())
}

/// The maps of `affine.for` had other names, and alone said how the operands are divided.
fn name_bounds(b: &Builder<'_>, state: &mut OpState) -> Option<()> {
    let mut inputs = |old, new| {
        let attr = state.remove(b.cx.name(old))?;
        state.set(b.cx.name(new), attr);
        b.cx.as_affine_map(attr).map(|map| map.dims as usize + map.symbols as usize)
    };
    let (lower, upper) = (inputs("lower_bound", "lowerBoundMap")?, inputs("upper_bound", "upperBoundMap")?);
    state.set_segments(b.cx, &[lower, upper, state.results.len()]);
    Some(())
}

/// Launches had no clusters, and before that no stream.
fn add_cluster_segments(b: &Builder<'_>, state: &mut OpState) -> Option<()> {
    const FIRST_CLUSTER_SLOT: usize = 7;
    let (mut sizes, slots) =
        (b.cx.int_list(state.attr(Name::OPERAND_SEGMENT_SIZES)?)?, row(state.kind)?.operands.len());
    if (FIRST_CLUSTER_SLOT + 1..=slots - 3).contains(&sizes.len()) {
        sizes.insert_from_slice(FIRST_CLUSTER_SLOT, &[0; 3]);
        sizes.resize(slots, 0);
        state.set(Name::OPERAND_SEGMENT_SIZES, b.cx.dense_array_attr(Type::I32, &sizes));
    }
    Some(())
}
