//! Lowers the `affine` dialect to `arith`, `scf`, `memref` and `vector`, and parallel loops to sequential ones.

mod expressions;
mod parallel;

use spirlow_dialects::arith::{self, IntPredicate};
use spirlow_dialects::{Family, affine, family, memref, operand_group, scf, vector};
use spirlow_ir::{AttrKind, Builder, Context, Ir, Name, Op, OpKind, Result, Type, Value, Values};

use self::expressions::{evaluate, extreme, floor_div, modulo};
use super::depth;
use crate::convert::TypeConverter;
use crate::emit::{Emit, Mixed, joined};
use crate::rewrite::{Outcome, Rewriter};
use crate::signature;

pub(crate) fn run(cx: &Context, ir: &mut Ir, module: Op, _: &TypeConverter<'_>) -> Result<()> {
    let is_lowered = |kind| family(kind) == Some(Family::Affine) || kind == scf::PARALLEL || kind == scf::FORALL;
    let functions = signature::functions_with(ir, module, is_lowered);
    let mut rewriter = Rewriter::new(cx, ir);
    functions.into_iter().try_for_each(|function| {
        rewriter.inside(function, &mut lower)?;
        depth::check(rewriter.b.ir, function)
    })
}

/// Lowers the `affine` dialect inside `root`, and leaves parallel loops of `scf` as they are.
pub(crate) fn lower_affine_ops(cx: &Context, ir: &mut Ir, root: Op) -> Result<()> {
    let mut rule = |r: &mut Rewriter<'_>, op| match family(r.b.ir.kind(op)) {
        Some(Family::Affine) => lower(r, op),
        _ => Ok(Outcome::Keep),
    };
    Rewriter::new(cx, ir).inside(root, &mut rule)?;
    depth::check(ir, root)
}

fn lower(r: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
    let b = &mut r.b;
    Ok(match b.ir.kind(op) {
        affine::APPLY | affine::MIN => Outcome::value(bound(b, op, Name::MAP, 0, arith::MINSI)),
        affine::MAX => Outcome::value(bound(b, op, Name::MAP, 0, arith::MAXSI)),
        affine::LOAD => access(b, op, memref::LOAD, 1),
        affine::STORE => access(b, op, memref::STORE, 2),
        affine::VECTOR_LOAD => access(b, op, vector::LOAD, 1),
        affine::VECTOR_STORE => access(b, op, vector::STORE, 2),
        affine::PREFETCH => Outcome::erase(),
        affine::DELINEARIZE_INDEX => Outcome::Replace(delinearize(b, op)),
        affine::LINEARIZE_INDEX => Outcome::value(linearize(b, op)),
        affine::FOR => counted_loop(b, op),
        affine::IF => conditional(b, op),
        affine::YIELD => {
            b.ir.set_kind(op, scf::YIELD);
            Outcome::Keep
        }
        affine::PARALLEL | scf::PARALLEL | scf::FORALL => return parallel::serialize(r, op),
        _ => Outcome::Keep,
    })
}

/// The results of the map in the attribute `name`, which is taken off the op, for the operands in `slot`.
fn take_map(b: &mut Builder<'_>, op: Op, name: Name, slot: usize) -> smallvec::SmallVec<[Mixed; 4]> {
    let inputs = Values::from_slice(operand_group(b.cx, b.ir, op, slot));
    let map = b.ir.remove_attr(op, name).and_then(|map| b.cx.as_affine_map(map));
    map.map(|map| evaluate(b, map, &inputs)).unwrap_or_default()
}

fn bound(b: &mut Builder<'_>, op: Op, name: Name, slot: usize, pick: OpKind) -> Value {
    let candidates = take_map(b, op, name, slot);
    extreme(b, pick, &candidates)
}

/// The op becomes a plain access, whose `leading` operands stay as they are.
fn access(b: &mut Builder<'_>, op: Op, kind: OpKind, leading: usize) -> Outcome {
    let indices: Values = take_map(b, op, Name::MAP, leading).into_iter().map(|index| index.value(b)).collect();
    become_op(b, op, kind, &joined(&b.ir.operands(op)[..leading], &indices))
}

/// Changes an op in place, so that it keeps its results, its regions and its other attributes.
fn become_op(b: &mut Builder<'_>, op: Op, kind: OpKind, operands: &[Value]) -> Outcome {
    b.ir.set_kind(op, kind);
    b.ir.set_operands(op, operands);
    Outcome::Keep
}

fn counted_loop(b: &mut Builder<'_>, op: Op) -> Outcome {
    let (cx, inits) = (b.cx, Values::from_slice(operand_group(b.cx, b.ir, op, 2)));
    let lower = bound(b, op, cx.name("lowerBoundMap"), 0, arith::MAXSI);
    let upper = bound(b, op, cx.name("upperBoundMap"), 1, arith::MINSI);
    let step = b.ir.remove_attr(op, cx.name("step")).and_then(|step| cx.int_value(step)).unwrap_or(1);
    b.ir.remove_attr(op, Name::OPERAND_SEGMENT_SIZES);
    let step = b.index(step);
    become_op(b, op, scf::FOR, &joined(&[lower, upper, step], &inits))
}

fn conditional(b: &mut Builder<'_>, op: Op) -> Outcome {
    let (cx, inputs) = (b.cx, Values::from_slice(b.ir.operands(op)));
    let set = b.ir.remove_attr(op, cx.name("condition")).map(|set| cx.attr(set));
    let Some(AttrKind::IntegerSet(set)) = set else { return Outcome::Keep };
    let (zero, mut inside) = (b.index(0), None);
    for (side, &is_equality) in evaluate(b, &set.map, &inputs).into_iter().zip(&set.equalities) {
        let side = side.value(b);
        let holds = b.cmpi(if is_equality { IntPredicate::Eq } else { IntPredicate::Sge }, side, zero);
        inside = Some(inside.map_or(holds, |others| b.binary(arith::ANDI, others, holds)));
    }
    let inside = inside.unwrap_or_else(|| b.int(Type::I1, 1));
    become_op(b, op, scf::IF, &[inside])
}

/// The static list in the attribute `name`, with the operands of `slot` in the places of its dynamic entries.
fn mixed_list(b: &Builder<'_>, op: Op, name: &str, slot: usize) -> Vec<Mixed> {
    let mut open = operand_group(b.cx, b.ir, op, slot).iter().map(|&value| Mixed::of(b, value));
    let entries = integers(b, op, name).into_iter();
    entries.map(|entry| Mixed::or_open(entry, || open.next().unwrap_or(Mixed::Known(0)))).collect()
}

fn integers(b: &Builder<'_>, op: Op, name: &str) -> spirlow_ir::Shape {
    b.ir.attr(op, b.cx.name(name)).and_then(|list| b.cx.int_list(list)).unwrap_or_default()
}

/// The sizes of all axes but the outermost, which no index depends on.
fn inner_basis(b: &Builder<'_>, op: Op, axes: usize) -> Vec<Mixed> {
    let mut basis = mixed_list(b, op, "static_basis", 1);
    basis.split_off(basis.len() - axes.saturating_sub(1))
}

fn delinearize(b: &mut Builder<'_>, op: Op) -> Values {
    let (axes, mut rest, mut indices) = (b.ir.results(op).len(), Mixed::of(b, b.ir.operand(op, 0)), Values::new());
    for size in inner_basis(b, op, axes).into_iter().rev() {
        indices.push(modulo(b, rest, size).value(b));
        rest = floor_div(b, rest, size);
    }
    indices.push(rest.value(b));
    indices.into_iter().rev().take(axes).collect()
}

fn linearize(b: &mut Builder<'_>, op: Op) -> Value {
    let indices = Values::from_slice(operand_group(b.cx, b.ir, op, 0));
    let sizes = std::iter::once(Mixed::Known(0)).chain(inner_basis(b, op, indices.len()));
    let mut sum = Mixed::Known(0);
    for (index, size) in indices.into_iter().zip(sizes) {
        let index = Mixed::of(b, index);
        sum = sum.mul(b, size).add(b, index);
    }
    sum.value(b)
}
