//! From the source dialects to the `spirv` dialect.
//!
//! One forward walk offers each op to the rule of its dialect. A rule builds `spirv` ops at the cursor and defines the
//! op's results, or declines with the cause. In `compile` that is an error. In `opt` the op stays, what the rule built
//! is dropped, and casts join the two kinds of value.

mod atomics;
mod branches;
mod converter;
mod functions;
mod gpu;
mod images;
mod memory;
mod modules;
mod scalar;
mod scope;
mod structured;
mod types;
mod vector;

pub(crate) use converter::Converter;
pub(crate) use memory::check_space_cast;
pub(crate) use modules::convert_module;
pub use modules::{convert_dialects, convert_gpu_modules};
pub(crate) use types::{TypeConverter, extent};

bitflags::bitflags! {
    /// The source dialects that a conversion takes.
    #[derive(Clone, Copy, PartialEq, Eq, Debug)]
    pub struct Dialects: u16 {
        const ARITH = 1 << 0;
        const CF = 1 << 1;
        const COMPLEX = 1 << 2;
        const FUNC = 1 << 3;
        const GPU = 1 << 4;
        const INDEX = 1 << 5;
        const MATH = 1 << 6;
        const MEMREF = 1 << 7;
        const SCF = 1 << 8;
        const TENSOR = 1 << 9;
        const UB = 1 << 10;
        const VECTOR = 1 << 11;
    }
}

/// How types are converted. The defaults are those of `mlir-opt`.
#[derive(Clone, Copy, Debug)]
pub struct ConvertOptions {
    /// 32 or 64.
    pub index_width: u32,
    /// The bits of an OpenCL pointer, and so of its `size_t`.
    pub address_width: u32,
    /// The bits that an `i1` takes in memory.
    pub bool_bits: u32,
    /// Whether a scalar that the target lacks may be held in 32 bits.
    pub emulate_narrow_scalars: bool,
    /// Whether an 8-bit float may be held as its bits.
    pub emulate_small_floats: bool,
    /// Whether the elements of a Uniform array lie 16 bytes apart, as Vulkan demands and LLVM neglects.
    pub pad_uniform_arrays: bool,
}

impl Default for ConvertOptions {
    fn default() -> Self {
        Self {
            index_width: 32,
            address_width: 32,
            bool_bits: 8,
            emulate_narrow_scalars: true,
            emulate_small_floats: true,
            pad_uniform_arrays: false,
        }
    }
}
