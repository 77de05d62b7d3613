//! The ops that Spirlow knows, the SPIR-V grammar and the targets, as data.

pub mod grammar;
pub mod target;
