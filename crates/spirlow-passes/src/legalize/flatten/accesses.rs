//! Ops that read or write through a view.

use smallvec::SmallVec;
use spirlow_dialects::arith::IntPredicate;
use spirlow_dialects::{arith, op_name, spell_type};
use spirlow_ir::{Builder, Copier, NamedAttr, NewOp, Op, Result, Value, Values, bail};

use super::Flattener;
use super::roots::needs_swap;
use super::view::{Pick, View};
use crate::emit::{Emit, Mixed, joined, yielded};
use crate::legalize::storage::{Storage, atomic_kind, combine};
use crate::rewrite::{Outcome, Rewriter};

/// What an access does in one buffer.
type Access<'f> = dyn FnMut(&mut Builder<'_>, Storage, Value) -> Values + 'f;

fn one(value: Value) -> Values {
    joined(&[value], &[])
}

/// A copy of `op` whose operands from its memref at `position` on are `tail`.
fn retargeted(b: &mut Builder<'_>, op: Op, position: usize, tail: &[Value]) -> Values {
    let (operands, attrs) =
        (&joined(&b.ir.operands(op)[..position], tail), SmallVec::<[NamedAttr; 4]>::from(b.ir.attrs(op)));
    let copy = b.op(NewOp { operands, results: &b.ir.result_types(op), attrs: &attrs, ..NewOp::of(b.ir.kind(op)) });
    b.ir.results(copy).collect()
}

impl Flattener<'_> {
    /// The roots that an access through `view` may reach. No run of a right program writes to a constant.
    fn candidates(&self, b: &Builder<'_>, view: &View, writes: bool) -> Result<SmallVec<[usize; 2]>> {
        let mut roots: SmallVec<[usize; 2]> = match view.pick {
            Pick::Known { root, .. } => [root][..].into(),
            Pick::Open { group, .. } => self.roots.members(group).into(),
        };
        roots.retain(|root| !(writes && self.roots.list[*root].is_constant));
        if roots.is_empty() {
            bail!(b.loc, "this writes to a constant global, which is read-only");
        }
        Ok(roots)
    }

    /// Builds `access` for the root that `pick` selects among `roots`, by halving them.
    fn dispatch(&self, b: &mut Builder<'_>, pick: Pick, roots: &[usize], access: &mut Access<'_>) -> Values {
        let root = &self.roots.list[roots[0]];
        match (pick, root.storage) {
            (Pick::Open { selector, .. }, _) if roots.len() > 1 => {
                let (low, high) = roots.split_at(roots.len() / 2);
                let bound = b.index(high[0] as i64);
                let is_low = b.cmpi(IntPredicate::Ult, selector, bound);
                b.if_else(is_low, |b, is_low| self.dispatch(b, pick, if is_low { low } else { high }, access))
            }
            (Pick::Known { buffer, .. }, Some(storage)) => access(b, storage, buffer),
            (Pick::Open { .. }, Some(storage)) => access(b, storage, root.buffer),
            (_, None) => unreachable!("roots are settled before the body is rewritten"),
        }
    }

    /// Builds `access` on the element that `op` names by its memref at `position` and the indices that follow.
    fn at_element(
        &self,
        b: &mut Builder<'_>,
        op: Op,
        position: usize,
        writes: bool,
        mut access: impl FnMut(&mut Builder<'_>, Storage, Value, Value) -> Values,
    ) -> Result<Outcome> {
        let view = self.view(b.ir.operand(op, position))?;
        let index = view.linear_index(b, &Values::from_slice(&b.ir.operands(op)[position + 1..]));
        let roots = self.candidates(b, view, writes)?;
        Ok(Outcome::Replace(
            self.dispatch(b, view.pick, &roots, &mut |b, storage, buffer| access(b, storage, buffer, index)),
        ))
    }

    pub(super) fn load(&self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        self.at_element(b, op, 0, false, |b, storage, buffer, index| match storage.is_direct() {
            true => retargeted(b, op, 0, &[buffer, index]),
            false => one(storage.load(b, buffer, index)),
        })
    }

    pub(super) fn store(&self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        self.at_element(b, op, 1, true, |b, storage, buffer, index| {
            if storage.is_direct() {
                return retargeted(b, op, 1, &[buffer, index]);
            }
            storage.store(b, b.ir.operand(op, 0), buffer, index);
            Values::new()
        })
    }

    pub(super) fn atomic(&self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let (Some(kind), operand) = (atomic_kind(b.cx, b.ir, op), b.ir.operand(op, 0)) else {
            bail!(b.loc, "'memref.atomic_rmw' has no kind");
        };
        let is_native = !needs_swap(b.ir, op, self.types);
        self.at_element(b, op, 1, true, |b, storage, buffer, index| match storage.is_direct() && is_native {
            true => retargeted(b, op, 1, &[buffer, index]),
            false => one(storage.update(b, buffer, index, |b, old| combine(b, kind, old, operand))),
        })
    }

    pub(super) fn generic_atomic(&mut self, r: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
        r.inside(op, self)?;
        r.b.loc = r.b.ir.loc(op);
        let Some(body) = r.b.ir.body(op) else { bail!(r.b.loc, "'memref.generic_atomic_rmw' has no body") };
        let mut copier: Copier = std::mem::take(&mut self.copier);
        let outcome = self.at_element(&mut r.b, op, 0, true, |b, storage, buffer, index| {
            one(storage.update(b, buffer, index, |b, old| {
                copier.values.insert(b.ir.args(body)[0], old);
                for position in 0..b.ir.ops(body).len() - 1 {
                    let copy = copier.op(b.ir, b.ir.ops(body)[position]);
                    b.ir.push_op(b.block, copy);
                }
                copier.values.resolve(yielded(b.ir, body)[0])
            }))
        });
        self.copier = copier;
        outcome
    }

    /// For an op that only works on elements as they are, such as a load of a cooperative matrix.
    pub(super) fn on_direct_buffer(&self, b: &mut Builder<'_>, op: Op, position: usize) -> Result<Outcome> {
        let mut is_direct = true;
        let outcome = self.at_element(b, op, position, position > 0, |b, storage, buffer, index| {
            is_direct &= storage.is_direct();
            retargeted(b, op, position, &[buffer, index])
        })?;
        if !is_direct {
            let (name, ty) = (op_name(b.cx, b.ir.kind(op)), spell_type(b.cx, b.ir.operand_type(op, position)));
            bail!(b.loc, "cannot lower '{name}': the target does not store the elements of '{ty}' as they are");
        }
        Ok(outcome)
    }

    pub(super) fn address(&self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let view = self.view(b.ir.operand(op, 0))?;
        let roots = self.candidates(b, view, false)?;
        Ok(Outcome::Replace(self.dispatch(b, view.pick, &roots, &mut |b, _, buffer| retargeted(b, op, 0, &[buffer]))))
    }

    pub(super) fn copy(&self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let (source, target) = (self.view(b.ir.operand(op, 0))?, self.view(b.ir.operand(op, 1))?);
        let (readable, writable) = (self.candidates(b, source, false)?, self.candidates(b, target, true)?);
        // One loop over all elements, so that a high rank does not nest deeply.
        let count = source.sizes.iter().fold(Mixed::Known(1), |count, &size| count.mul(b, size));
        let bounds = [b.index(0), count.value(b), b.index(1)];
        b.for_loop(bounds, &[], |b, mut rest, _| {
            let mut indices = Values::from_elem(rest, source.sizes.len());
            for (axis, size) in source.sizes.iter().enumerate().skip(1).rev() {
                // An empty axis gives no trips, but must not give a constant divisor of zero.
                let size = if *size == Mixed::Known(0) { b.index(1) } else { size.value(b) };
                indices[axis] = b.binary(arith::REMUI, rest, size);
                rest = b.binary(arith::DIVUI, rest, size);
                indices[0] = rest;
            }
            let (from, to) = (source.linear_index(b, &indices), target.linear_index(b, &indices));
            let value = self
                .dispatch(b, source.pick, &readable, &mut |b, storage, buffer| one(storage.load(b, buffer, from)))[0];
            self.dispatch(b, target.pick, &writable, &mut |b, storage, buffer| {
                storage.store(b, value, buffer, to);
                Values::new()
            })
        });
        Ok(Outcome::erase())
    }
}
