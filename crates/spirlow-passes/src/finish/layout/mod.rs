//! Layout belongs to a use of a type in a storage class, not to the type.
//!
//! [`Ruler`] knows sizes and alignments, and checks what is written. [`Layouts`] gives the type that a use needs.
//! [`apply`] puts those types on a module's variables and values, and converts a value that crosses between two.

mod retype;
mod ruler;
mod types;

pub(super) use retype::apply;
pub(super) use ruler::{Ruler, Rules};
pub(super) use types::{Blocks, Layouts};
