//! The dialects that kernels are written in.

pub mod affine;
pub mod arith;
pub mod builtin;
pub mod cf;
mod classes;
pub mod complex;
pub(crate) mod enums;
pub mod func;
pub mod gpu;
pub mod index;
pub mod math;
pub mod memref;
pub mod scf;
mod shapes;
pub mod tensor;
pub mod ub;
pub mod vector;
