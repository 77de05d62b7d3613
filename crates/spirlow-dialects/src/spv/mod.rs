//! The `spirv` dialect, a family of ops a file.

pub mod raw;
pub(crate) mod enums;
pub(crate) mod structure;

pub use structure::*;
