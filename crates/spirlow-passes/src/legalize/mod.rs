//! Rewrites within the source dialects, which leave conversion little more than a table to apply.
//!
//! Each pass is a `run` over a device module, and skips the functions that give it nothing to do.

pub(crate) mod arguments;
pub(crate) mod flatten;
pub(crate) mod storage;
