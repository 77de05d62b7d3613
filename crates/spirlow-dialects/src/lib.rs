//! What each op is, as data; the SPIR-V grammar; targets.
//!
//! Each op has a constant named after it: `arith::ADDI`, `scf::INDEX_SWITCH`, and for SPIR-V the specification's own
//! spelling, as in `spv::IAdd`, `spv::gl::FAbs` and `spv::cl::Fabs`.
//!
//! This crate is a part of Spirlow with no stable API. Depend on `spirlow` instead.

mod enums;
pub mod grammar;
mod registry;
pub mod row;
mod source;
mod spelling;
pub mod spv;
pub mod target;

pub use enums::{Enum, find_enum};
pub use registry::{Family, all_rows, family, find_op, op_name, operand_group, operand_range, row, traits};
pub use source::{affine, arith, builtin, cf, complex, func, gpu, index, math, memref, scf, tensor, ub, vector};
pub use spelling::{AffineInput, Aliases, Speller, is_bare_name, spell_attr, spell_type};
