//! The forward walk that all rewrites within the source dialects share.
//!
//! Blocks are emptied and filled again, definitions before uses. When a rule sees an op, its operands are already the
//! replaced ones. The rule keeps the op, or builds something else at the cursor and names the new values.

use spirlow_ir::{Block, Builder, Context, EntityMap, Ir, Op, Region, Result, Value, Values, bail, cfg};

/// What a rule did with an op.
pub(crate) enum Outcome {
    /// The op stays, after whatever the rule built, and its regions are rewritten next.
    Keep,
    /// The op goes, and these values stand for its results. What the rule built is not visited.
    Replace(Values),
}

impl Outcome {
    pub(crate) fn value(value: Value) -> Self {
        Self::Replace(Values::from_slice(&[value]))
    }

    pub(crate) fn erase() -> Self {
        Self::Replace(Values::new())
    }
}

pub(crate) trait Rule {
    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, op: Op) -> Result<Outcome>;
}

impl<F: FnMut(&mut Rewriter<'_>, Op) -> Result<Outcome>> Rule for F {
    fn rewrite(&mut self, rewriter: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
        self(rewriter, op)
    }
}

/// Its map is as long as the module has values, so one rewriter serves all the functions of a pass.
pub(crate) struct Rewriter<'a> {
    pub(crate) b: Builder<'a>,
    replaced: EntityMap<Value, Value>,
}

impl<'a> Rewriter<'a> {
    pub(crate) fn new(cx: &'a Context, ir: &'a mut Ir) -> Self {
        let nowhere = ir.new_block(&[]);
        Self { b: Builder::new(cx, ir, nowhere, spirlow_ir::Loc::UNKNOWN), replaced: EntityMap::default() }
    }

    /// Makes every use of `old` that is still to be visited a use of `new`.
    pub(crate) fn replace(&mut self, old: Value, new: Value) {
        let new = self.replaced.resolve(new);
        self.replaced.insert(old, new);
    }

    /// Rewrites all that is inside `op`.
    pub(crate) fn inside(&mut self, op: Op, rule: &mut dyn Rule) -> Result<()> {
        for position in 0..self.b.ir.regions(op).len() {
            self.region(self.b.ir.regions(op)[position], rule)?;
        }
        Ok(())
    }

    pub(crate) fn region(&mut self, region: Region, rule: &mut dyn Rule) -> Result<()> {
        let home = self.b.block;
        for block in cfg::definitions_first(self.b.ir, region) {
            self.b.block = block;
            self.splice(block, rule)?;
        }
        self.b.block = home;
        Ok(())
    }

    /// Moves the ops of `block` to the cursor, rewriting each.
    pub(crate) fn splice(&mut self, block: Block, rule: &mut dyn Rule) -> Result<()> {
        self.b.ir.take_ops(block).into_iter().try_for_each(|op| self.visit(op, rule))
    }

    /// Splices all of `block` but its terminator. Gives that, and the values that now stand for its operands.
    pub(crate) fn inline(&mut self, block: Block, rule: &mut dyn Rule) -> Result<(Op, Values)> {
        let Some(end) = self.b.ir.terminator(block) else { bail!(self.b.loc, "this op has an empty block") };
        self.b.ir.truncate_ops(block, self.b.ir.ops(block).len() - 1);
        self.splice(block, rule)?;
        Ok((end, self.b.ir.operands(end).iter().map(|&value| self.replaced.resolve(value)).collect()))
    }

    fn visit(&mut self, op: Op, rule: &mut dyn Rule) -> Result<()> {
        for operand in self.b.ir.operands_mut(op) {
            *operand = self.replaced.resolve(*operand);
        }
        let loc = self.b.ir.loc(op);
        self.b.loc = loc;
        let values = match rule.rewrite(self, op).map_err(|error| error.or_at(loc))? {
            Outcome::Keep => {
                self.b.ir.push_op(self.b.block, op);
                return self.inside(op, rule);
            }
            Outcome::Replace(values) => values,
        };
        self.b.ir.check_size(loc)?;
        debug_assert_eq!(values.len(), self.b.ir.results(op).len());
        self.b.ir.results(op).zip(values).for_each(|(old, new)| self.replace(old, new));
        Ok(())
    }
}
