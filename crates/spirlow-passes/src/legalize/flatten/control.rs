//! Memrefs that control flow carries, as the numbers that their types leave open.

use smallvec::SmallVec;
use spirlow_dialects::{memref, scf};
use spirlow_ir::{Builder, Diagnostic, NamedAttr, NewOp, Op, Region, Result, StorageClass, Type, Types, Value, Values};

use super::view::{Pick, View, open_parts, strided};
use super::{Flattener, is_buffer};
use crate::emit::Emit;
use crate::rewrite::{Outcome, Rewriter};

impl Flattener<'_> {
    /// The one root that `value` can look into, if there is no choice.
    fn only_root(&self, value: Value) -> Option<usize> {
        if let &[root] = self.roots.members(self.roots.group_of(value)) { Some(root) } else { None }
    }

    /// The types that travel in place of `values`.
    fn carried_types(&self, b: &Builder<'_>, values: &[Value]) -> Result<Types> {
        let mut types = Types::new();
        for &value in values {
            let ty = b.type_of(value);
            if is_buffer(b.cx, ty) {
                strided(b.cx, ty)?;
                let count = usize::from(self.only_root(value).is_none()) + open_parts(b.cx, ty).len();
                types.resize(types.len() + count, Type::INDEX);
            } else {
                types.push(ty);
            }
        }
        Ok(types)
    }

    fn send(&self, b: &mut Builder<'_>, values: &[Value]) -> Result<Values> {
        let mut carried = Values::new();
        for &value in values {
            if !is_buffer(b.cx, b.type_of(value)) {
                carried.push(value);
                continue;
            }
            let view = self.view(value)?;
            match view.pick {
                _ if self.only_root(value).is_some() => {}
                Pick::Known { root, .. } => carried.push(b.index(root as i64)),
                Pick::Open { selector, .. } => carried.push(selector),
            }
            carried.extend(view.open_values(b, b.type_of(value)));
        }
        Ok(carried)
    }

    /// Reads `values` back from what was carried for them. A memref stands for itself, and gets its view.
    fn receive(&mut self, b: &mut Builder<'_>, values: &[Value], mut carried: &[Value]) -> Result<Values> {
        let mut take = |count: usize| carried.split_off(..count).unwrap_or_default();
        let mut received = Values::new();
        for &value in values {
            if !is_buffer(b.cx, b.type_of(value)) {
                received.extend_from_slice(take(1));
                continue;
            }
            let pick = match self.only_root(value) {
                Some(root) => self.roots.pick(root),
                None => Pick::Open { group: self.roots.group_of(value), selector: take(1)[0] },
            };
            let view = View::of_type(b, value, pick, take(open_parts(b.cx, b.type_of(value)).len()))?;
            self.views.insert(value, view);
            received.push(value);
        }
        Ok(received)
    }

    pub(super) fn select(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let [condition, if_true, if_false] = [0, 1, 2].map(|position| b.ir.operand(op, position));
        let (if_true, if_false) = (self.send(b, &[if_true])?, self.send(b, &[if_false])?);
        let chosen: Values = if_true.into_iter().zip(if_false).map(|(x, y)| b.select(condition, x, y)).collect();
        Ok(Outcome::Replace(self.receive(b, &[b.ir.result(op)], &chosen)?))
    }

    /// A memref that is never used on its path may look into any root of its group.
    pub(super) fn poison(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let value = b.ir.result(op);
        if let Some(&root) = self.roots.members(self.roots.group_of(value)).first() {
            self.views.insert(value, View::of_type(b, value, self.roots.pick(root), &[])?);
        }
        Ok(Outcome::value(value))
    }

    pub(super) fn terminator(&self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let carried = self.send(b, &Values::from_slice(b.ir.operands(op)))?;
        b.ir.set_operands(op, &carried);
        Ok(Outcome::Keep)
    }

    pub(super) fn structured(&mut self, r: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
        self.check_carried_allocations(&r.b, op)?;
        let (home, loc, results) = (r.b.block, r.b.loc, r.b.ir.results(op).collect::<Values>());
        let operands = Values::from_slice(r.b.ir.operands(op));
        let (operands, types) = (self.send(&mut r.b, &operands)?, self.carried_types(&r.b, &results)?);
        let regions: SmallVec<[Region; 2]> = r.b.ir.regions(op).into();
        for &region in &regions {
            let Some(&old) = r.b.ir.take_blocks(region).first() else { continue };
            let args = Values::from_slice(r.b.ir.args(old));
            r.b.block = r.b.ir.new_block(&self.carried_types(&r.b, &args)?);
            r.b.ir.push_block(region, r.b.block);
            let carried = Values::from_slice(r.b.ir.args(r.b.block));
            let received = self.receive(&mut r.b, &args, &carried)?;
            args.into_iter().zip(received).for_each(|(old, new)| r.replace(old, new));
            r.splice(old, self)?;
        }
        (r.b.block, r.b.loc) = (home, loc);
        let (kind, attrs) = (r.b.ir.kind(op), SmallVec::<[NamedAttr; 2]>::from(r.b.ir.attrs(op)));
        let new =
            r.b.op(NewOp { operands: &operands, results: &types, attrs: &attrs, regions: &regions, ..NewOp::of(kind) });
        let carried: Values = r.b.ir.results(new).collect();
        Ok(Outcome::Replace(self.receive(&mut r.b, &results, &carried)?))
    }

    /// An allocation has one variable, so the memory of one trip of a loop must not live on into the next.
    fn check_carried_allocations(&self, b: &Builder<'_>, op: Op) -> Result<()> {
        if !matches!(b.ir.kind(op), scf::FOR | scf::WHILE) {
            return Ok(());
        }
        let carried = b.ir.operands(op).iter().filter(|&&value| is_buffer(b.cx, b.type_of(value)));
        for root in carried
            .flat_map(|&value| self.roots.members(self.roots.group_of(value)))
            .map(|&root| &self.roots.list[root])
        {
            if let Some(made) = b.ir.defining_op(root.source)
                && b.ir.kind(made) != memref::GET_GLOBAL
                && root
                    .storage
                    .is_some_and(|storage| matches!(storage.class, StorageClass::Function | StorageClass::Workgroup))
                && b.ir.ancestors(made).any(|around| around == op)
            {
                let message = "memory that is allocated inside a loop cannot be carried into its next trip";
                return Err(Diagnostic::error(b.ir.loc(made), message)
                    .with_help("allocate two buffers before the loop, and swap them"));
            }
        }
        Ok(())
    }
}
