//! Passes that only tidy up, for `opt`. `compile` needs none of them, since it folds as it builds.

mod dead_code;
mod equal_ops;
mod folding;

use spirlow_dialects::builtin::UNREALIZED_CONVERSION_CAST;
use spirlow_dialects::row::Traits;
use spirlow_dialects::{row, traits};
use spirlow_ir::{Context, Ir, Op, Result, Values};

pub(crate) use equal_ops::merge_equal_ops;
pub(crate) use folding::canonicalize;

use crate::rewrite::{Outcome, Rewriter};

/// Removes chains of casts that end in the types that they began with, and casts that nothing uses.
pub(crate) fn reconcile_casts(cx: &Context, ir: &mut Ir, root: Op) -> Result<()> {
    let mut rule =
        |rewriter: &mut Rewriter<'_>, op| Ok(uncast(rewriter.b.ir, op).map_or(Outcome::Keep, Outcome::Replace));
    Rewriter::new(cx, ir).inside(root, &mut rule)?;
    dead_code::remove(ir, root, |ir, op| ir.kind(op) == UNREALIZED_CONVERSION_CAST);
    Ok(())
}

/// The values that a cast, with the casts before it, turns back into their own types.
fn uncast(ir: &Ir, cast: Op) -> Option<Values> {
    /// Conversions make chains of two or three. The bound also ends a cycle, which a module may hold.
    const LONGEST_CHAIN: usize = 64;
    let previous = |&op: &Op| {
        let source = ir.defining_op(*ir.operands(op).first()?)?;
        ir.results(source).eq(ir.operands(op).iter().copied()).then_some(source)
    };
    let chain = std::iter::successors(Some(cast), previous).take(LONGEST_CHAIN);
    let mut inputs = chain.take_while(|&op| ir.kind(op) == UNREALIZED_CONVERSION_CAST).map(|op| ir.operands(op));
    inputs.find(|inputs| ir.types_of(inputs) == ir.result_types(cast)).map(Values::from_slice)
}

/// Whether the regions of an op must not start to use values from outside. That may hold for any unknown op.
fn is_sealed(ir: &Ir, op: Op) -> bool {
    row(ir.kind(op)).is_none() || traits(ir.kind(op)).contains(Traits::ISOLATED)
}
