//! What Spirlow refuses, so that no input exhausts the stack, the memory or the user's patience.

/// Bytes in one input. Locations and arena indices are 32 bits wide.
pub const INPUT_BYTES: usize = 128 << 20;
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
/// Ops that inlining, unrolling and expansion may add to a module.
pub const ADDED_OPS: usize = 1 << 22;
