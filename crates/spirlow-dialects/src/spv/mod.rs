//! The `spirv` dialect, a family of ops a file.
//!
//! The rows follow LLVM 22. Those that are [`Traits::GENERIC_ONLY`](crate::row::Traits::GENERIC_ONLY) are Spirlow's own:
//! LLVM reads them as unknown ops.

pub(crate) mod arithmetic;
pub(crate) mod atomic;
pub mod attrs;
pub(crate) mod bit;
pub(crate) mod cast;
pub mod cl;
pub mod classes;
pub(crate) mod composite;
pub(crate) mod control_flow;
pub(crate) mod enums;
pub mod gl;
pub(crate) mod graph;
pub(crate) mod group;
pub(crate) mod image;
pub(crate) mod logical;
pub(crate) mod matrix;
pub(crate) mod memory;
pub mod raw;
pub mod records;
mod shapes;
pub(crate) mod stage;
pub(crate) mod structure;

pub use arithmetic::*;
pub use atomic::*;
pub use bit::*;
pub use cast::*;
pub use composite::*;
pub use control_flow::*;
pub use graph::*;
pub use group::*;
pub use image::*;
pub use logical::*;
pub use matrix::*;
pub use memory::*;
pub use stage::*;
pub use structure::*;

/// Defines a family. An op in the first braces takes its name and its opcode from its constant; one in the second
/// states them itself.
macro_rules! instructions {
    (
        $family:ident
        { $($(#[$doc:meta])* $constant:ident = $row:expr;)* }
        { $($(#[$other_doc:meta])* $other:ident = $other_row:expr;)* }
    ) => {
        $crate::registry::rows! { $family;
            $(
                $(#[$doc])*
                $constant = $row.instruction(concat!("spirv.", stringify!($constant)), spirv::Op::$constant);
            )*
            $($(#[$other_doc])* $other = $other_row;)*
        }
    };
}
pub(crate) use instructions;
