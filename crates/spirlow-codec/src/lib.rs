//! SPIR-V binaries, out and in: [`encode`] a `spirv.module`, and [`decode`] any valid binary into one.
//!
//! This crate is a part of Spirlow with no stable API. Depend on `spirlow` instead.

mod binary;
mod correspondence;
mod decode;
mod encode;
mod limit;
mod link;

pub use binary::{Binary, Instruction};
pub use decode::{Fits, decode};
pub use encode::encode;
pub use link::Linker;
