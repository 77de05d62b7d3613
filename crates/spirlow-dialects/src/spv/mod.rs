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

#[cfg(test)]
mod tests {
    use crate::row::{Encoding, Traits};
    use crate::{all_rows, grammar};

    #[test]
    fn there_are_as_many_ops_with_a_custom_form_as_llvm_has() {
        let rows = all_rows().filter(|(_, row)| row.dialect() == "spirv" && !row.traits.contains(Traits::GENERIC_ONLY));
        assert_eq!(rows.count(), 306);
    }

    #[test]
    fn a_row_has_a_result_where_its_instruction_has_a_typed_one() {
        use super::*;
        // These declare a symbol, or have a result that may be void.
        let exceptions = [
            Func,
            FunctionCall,
            GlobalVariable,
            SpecConstant,
            SpecConstantComposite,
            EXTSpecConstantCompositeReplicate,
        ];
        for (_, row) in all_rows().filter(|(kind, _)| !exceptions.contains(kind) && *kind != ARMGraph) {
            if let Encoding::Core(opcode) = row.encoding {
                let instruction = grammar::instruction(opcode as u16).unwrap();
                assert_eq!(row.results.len(), usize::from(instruction.has_result_type()), "{}", row.name);
            }
        }
    }
}
