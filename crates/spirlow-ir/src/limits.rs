//! What Spirlow refuses, so that no input exhausts the stack, the memory or the user's patience.

/// Bytes in one input. Locations and arena indices are 32 bits wide.
pub const INPUT_BYTES: usize = 128 << 20;
/// Bytes of types and constants in a binary that is written. A splat takes a word for each element.
pub const DECLARED_BYTES: usize = INPUT_BYTES;
/// Regions inside regions. Every recursive walk relies on this to fit a 2 MB stack.
pub const REGION_DEPTH: usize = 256;
/// Types, attributes and affine expressions inside each other, also by way of aliases.
pub const TYPE_DEPTH: usize = 128;
/// Parts of one type or attribute once its aliases are written out.
pub const EXPANDED_PARTS: usize = 1 << 22;
/// Lanes of one vector that is compiled.
pub const VECTOR_LANES: usize = 1 << 14;
/// Elements of one constant that is compiled.
pub const CONSTANT_ELEMENTS: usize = 1 << 22;
/// Ops that one step, such as inlining, may add to a module.
pub const ADDED_OPS: usize = 1 << 22;
/// Ops in memory, from reading to the last pass. It keeps a compilation under 2 GB.
pub const OPS: usize = 1 << 23;
