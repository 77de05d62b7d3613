//! `--canonicalize`: folds ops, gathers each function's constants at its start, and removes dead code.

use rustc_hash::{FxHashMap, FxHashSet};
use spirlow_dialects::row::Traits;
use spirlow_dialects::{Family, cf, family, index, memref, scf, traits};
use spirlow_ir::{
    Attr, Block, Context, DYNAMIC, EntityMap, Ir, Name, NewOp, Op, OpKind, Result, Type, Value, Values, cfg,
};

use super::{dead_code, is_sealed, uncast};
use crate::emit::{Emit, known, known_int};
use crate::fold::{Folded, fold};
use crate::rewrite::{Outcome, Rewriter};

pub(crate) fn canonicalize(cx: &Context, ir: &mut Ir, root: Op) -> Result<()> {
    Rewriter::new(cx, ir).inside(root, &mut simplify)?;
    remove_unreachable_blocks(ir, root);
    dead_code::remove(ir, root, dead_code::is_harmless);
    gather_constants(ir, root);
    Ok(())
}

fn simplify(rewriter: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
    let b = &mut rewriter.b;
    let (cx, kind) = (b.cx, b.ir.kind(op));
    if let Some(values) = uncast(b.ir, op) {
        return Ok(Outcome::Replace(values));
    }
    if traits(kind).contains(Traits::COMMUTATIVE)
        && let [lhs, rhs] = *b.ir.operands(op)
        && known(b.ir, lhs).is_some()
        && known(b.ir, rhs).is_none()
    {
        b.ir.operands_mut(op).swap(0, 1);
    }
    let first = b.ir.operands(op).first().and_then(|&operand| known_int(cx, b.ir, operand));
    Ok(match (kind, first) {
        (scf::IF, Some(condition)) => return take_arm(rewriter, op, usize::from(condition == 0)),
        (cf::COND_BR, Some(condition)) => {
            let edge = b.ir.edges(op).nth(usize::from(condition == 0));
            let Some((target, operands)) = edge.map(|(to, values)| (to, Values::from_slice(values))) else {
                return Ok(Outcome::Keep);
            };
            b.op(NewOp { operands: &operands, successors: &[target], ..NewOp::of(cf::BR) });
            Outcome::erase()
        }
        (memref::DIM, _) => static_size(cx, b.ir, op).map_or(Outcome::Keep, |size| Outcome::value(b.index(size))),
        _ => match fold(cx, b.ir, op) {
            None => Outcome::Keep,
            Some(Folded::Value(value)) => Outcome::value(value),
            Some(Folded::Constant(attr)) if family(kind) == Some(Family::Index) => {
                let ty = b.ir.result_type(op);
                let constant = if ty == Type::I1 { index::BOOL_CONSTANT } else { index::CONSTANT };
                let own = ty == Type::I1 || ty == Type::INDEX;
                Outcome::value(if own {
                    b.value_with(constant, ty, &[], &[(Name::VALUE, attr)])
                } else {
                    b.constant(attr)
                })
            }
            Some(Folded::Constant(attr)) => Outcome::value(b.constant(attr)),
        },
    })
}

fn static_size(cx: &Context, ir: &Ir, dim: Op) -> Option<i64> {
    let axis = usize::try_from(known_int(cx, ir, ir.operand(dim, 1))?).ok()?;
    cx.shape(ir.operand_type(dim, 0))?.get(axis).copied().filter(|&size| size != DYNAMIC)
}

/// Puts the ops of one arm of an `scf.if` in its place.
fn take_arm(rewriter: &mut Rewriter<'_>, op: Op, arm: usize) -> Result<Outcome> {
    let Some(block) = rewriter.b.ir.entry(rewriter.b.ir.regions(op)[arm]) else { return Ok(Outcome::erase()) };
    rewriter.splice(block, &mut simplify)?;
    let (ir, home) = (&mut *rewriter.b.ir, rewriter.b.block);
    let yielded = ir.terminator(home).map(|last| Values::from_slice(ir.operands(last))).unwrap_or_default();
    ir.truncate_ops(home, ir.ops(home).len().saturating_sub(1));
    Ok(Outcome::Replace(yielded))
}

/// The regions of the `spirv` dialect keep theirs, since a merge block has its place even if nothing reaches it.
fn remove_unreachable_blocks(ir: &mut Ir, root: Op) {
    let is_source = |&op: &Op| family(ir.kind(op)).is_some_and(|family| !family.is_spirv());
    let regions = ir.walk(root).filter(is_source).flat_map(|op| ir.regions(op));
    for region in regions.copied().filter(|&region| ir.blocks(region).len() > 1).collect::<Vec<_>>() {
        let reached: FxHashSet<Block> = cfg::reverse_post_order(ir, region).into_iter().collect();
        for block in ir.take_blocks(region).into_iter().filter(|block| reached.contains(block)) {
            ir.push_block(region, block);
        }
    }
}

#[derive(Default)]
struct Constants {
    by_value: FxHashMap<(OpKind, Attr, Type), Value>,
    in_order: Vec<Op>,
}

fn gather_constants(ir: &mut Ir, root: Op) {
    let mut replaced = EntityMap::default();
    gather_inside(ir, root, None, &mut replaced);
    for op in ir.walk(root).collect::<Vec<_>>() {
        ir.operands_mut(op).iter_mut().for_each(|operand| *operand = replaced.resolve(*operand));
    }
}

/// Moves the constants inside `parent` to `outer`, or else to the start of each of its own regions.
fn gather_inside(ir: &mut Ir, parent: Op, outer: Option<&mut Constants>, replaced: &mut EntityMap<Value, Value>) {
    let mut outer = outer.filter(|_| !is_sealed(ir, parent));
    for region in ir.regions(parent).to_vec() {
        let mut own = Constants::default();
        let constants = outer.as_deref_mut().unwrap_or(&mut own);
        for block in ir.blocks(region).to_vec() {
            for op in ir.take_ops(block) {
                match *ir.attrs(op) {
                    [(Name::VALUE, value)] if traits(ir.kind(op)).contains(Traits::CONSTANT) => {
                        let first = constants.by_value.entry((ir.kind(op), value, ir.result_type(op)));
                        let first = first.or_insert_with(|| {
                            constants.in_order.push(op);
                            ir.result(op)
                        });
                        replaced.insert(ir.result(op), *first);
                    }
                    _ => {
                        ir.push_op(block, op);
                        gather_inside(ir, op, Some(constants), replaced);
                    }
                }
            }
        }
        if let Some(entry) = ir.entry(region) {
            ir.insert_ops(entry, 0, &own.in_order);
        }
    }
}
