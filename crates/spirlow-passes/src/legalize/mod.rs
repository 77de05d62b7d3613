//! Rewrites within the source dialects, which leave conversion little more than a table to apply.
//!
//! Each pass is a `run` over a device module, and skips the functions that give it nothing to do.

pub(crate) mod affine;
pub(crate) mod arguments;
pub(crate) mod collectives;
mod depth;
pub(crate) mod flatten;
mod inline;
pub(crate) mod storage;
mod structure;
mod transfers;
pub(crate) mod vectors;
mod widen;

use spirlow_ir::{Context, Ir, Op, Result};

use crate::convert::TypeConverter;

/// Leaves functions of one block, with structured control flow and flat buffers. Vectors may still be large.
pub(crate) fn run_all(cx: &Context, ir: &mut Ir, module: Op, types: &TypeConverter<'_>) -> Result<()> {
    let passes = [affine::run, structure::run, inline::run, collectives::run, transfers::run, flatten::run, widen::run];
    passes.into_iter().try_for_each(|pass| pass(cx, ir, module, types))
}
