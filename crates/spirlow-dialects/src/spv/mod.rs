//! The `spirv` dialect, a family of ops a file.

pub(crate) mod structure;

pub use structure::*;
