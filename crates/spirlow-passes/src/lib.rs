//! The passes: legalize within the source dialects, convert, lower the ABI, deduce requirements.
//!
//! This crate is a part of Spirlow with no stable API. Depend on `spirlow` instead.

mod cleanup;
pub mod convert;
mod emit;
mod environment;
pub mod finish;
mod fold;
pub mod interface;
mod kernels;
mod lanes;
mod legalize;
mod map_spaces;
pub mod named;
mod pipeline;
mod rewrite;
mod signature;

pub use environment::implied_target;
pub use kernels::is_kernel;
pub use map_spaces::map_spaces;
pub use pipeline::{Compiled, Options, compile, select_module};
