//! The verifier. Passes index and unwrap freely on what it has accepted.
//!
//! It checks, for each op that has a row:
//!
//! - **The row** (`row`): the number of operands, results, regions and successors; segment sizes; each slot's class
//!   and link; that each inherent attribute is there if it must be, and has its form.
//! - **Traits** (`traits`): terminators come last; regions of one block; symbols have a name and a table; a function's
//!   body and its lists of attributes follow its type; each successor is passed values of its argument types.
//! - **The op's own rule** (`source`, `spirv`), and the attributes of known dialects on any op.
//! - **Symbols** (`symbols`): a table defines a name once, and each use finds an op of the right kind and type.
//!
//! And for all ops (`walk`):
//!
//! - Each block ends in a terminator, unless its op needs none, and nothing branches to an entry block.
//! - Each definition dominates its uses, and no use reaches out of an isolated op.
//!
//! Errors are on the op that LLVM blames. Unlike LLVM, it lets an affine map take any index as a dimension or a
//! symbol, as nothing here reasons about polyhedra.
//!
//! This crate is a part of Spirlow with no stable API. Depend on `spirlow` instead.

mod outline;
mod row;
mod source;
mod spirv;
mod subject;
mod symbols;
mod traits;
mod walk;

use spirlow_ir::{Context, Ir, Op, Result};

pub use crate::spirv::specification::check_specification;
use crate::subject::Subject;
use crate::symbols::Symbols;

/// How much is asked of the `spirv` dialect.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Strictness {
    Full,
    /// Takes the pointer parameters and variables with no aliasing decoration that a valid binary can hold.
    Lenient,
}

/// Checks `op` and all that is inside it, and returns the first fault.
pub fn verify(cx: &Context, ir: &Ir, op: Op) -> Result<()> {
    verify_with(cx, ir, op, Strictness::Full)
}

pub fn verify_with(cx: &Context, ir: &Ir, op: Op, strictness: Strictness) -> Result<()> {
    walk::verify(cx, ir, op, strictness)
}

/// Whether one `spirv` op follows its row and its own rule, whatever is around it.
pub fn fits(cx: &Context, ir: &Ir, op: Op) -> bool {
    let subject = Subject { cx, ir, op, symbols: &Symbols::default(), strictness: Strictness::Lenient, quiet: true };
    let Some(row) = spirlow_dialects::row(ir.kind(op)) else { return false };
    row::check(&subject, row).is_ok() && spirv::op(&subject).is_ok()
}
