//! Appending ops to a block.

use crate::{Block, Context, Ir, Loc, NamedAttr, Op, OpKind, Region, Type, Value};

/// The parts of an op that is about to be made: `NewOp { operands: &[x], ..NewOp::of(kind) }`.
#[derive(Clone, Copy)]
pub struct NewOp<'a> {
    pub kind: OpKind,
    pub operands: &'a [Value],
    pub results: &'a [Type],
    pub attrs: &'a [NamedAttr],
    pub regions: &'a [Region],
    pub successors: &'a [Block],
}

impl NewOp<'_> {
    #[inline]
    pub const fn of(kind: OpKind) -> Self {
        Self { kind, operands: &[], results: &[], attrs: &[], regions: &[], successors: &[] }
    }
}

/// A cursor at the end of `block`. What it makes is located at `loc`.
pub struct Builder<'a> {
    pub cx: &'a Context,
    pub ir: &'a mut Ir,
    pub block: Block,
    pub loc: Loc,
}

impl<'a> Builder<'a> {
    pub fn new(cx: &'a Context, ir: &'a mut Ir, block: Block, loc: Loc) -> Self {
        Self { cx, ir, block, loc }
    }

    pub fn op(&mut self, new: NewOp<'_>) -> Op {
        self.append(new)
    }

    /// Each caller gets a copy that is cut down to the parts that its ops have.
    #[inline(always)]
    fn append(&mut self, new: NewOp<'_>) -> Op {
        let op = self.ir.create(new, self.loc);
        self.ir.push_op(self.block, op);
        op
    }

    /// An op with one result and no attributes.
    pub fn value(&mut self, kind: OpKind, ty: Type, operands: &[Value]) -> Value {
        let op = self.append(NewOp { operands, results: &[ty], ..NewOp::of(kind) });
        self.ir.result(op)
    }

    /// An op with one result.
    pub fn value_with(&mut self, kind: OpKind, ty: Type, operands: &[Value], attrs: &[NamedAttr]) -> Value {
        let op = self.append(NewOp { operands, attrs, results: &[ty], ..NewOp::of(kind) });
        self.ir.result(op)
    }

    /// An op with no results and no attributes.
    pub fn effect(&mut self, kind: OpKind, operands: &[Value]) -> Op {
        self.op(NewOp { operands, ..NewOp::of(kind) })
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.ir.type_of(value)
    }

    /// Builds at the end of another block, then comes back.
    pub fn within<R>(&mut self, block: Block, build: impl FnOnce(&mut Self) -> R) -> R {
        let home = std::mem::replace(&mut self.block, block);
        let built = build(self);
        self.block = home;
        built
    }
}
