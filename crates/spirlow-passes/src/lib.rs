//! The passes: legalize within the source dialects, convert, lower the ABI, deduce requirements.
//!
//! This crate is a part of Spirlow with no stable API. Depend on `spirlow` instead.

pub mod finish;
pub mod interface;
mod map_spaces;
mod rewrite;

pub use map_spaces::map_spaces;
