//! A compiler from MLIR kernels to SPIR-V, for Vulkan and OpenCL, in pure Rust. It reads SPIR-V back, too.
//!
//! If [`compile`] succeeds, the binary is valid for its target and computes what the source says. Otherwise the
//! [`Error`] names the place and the cause. The library never prints, exits, or panics on input.
//!
//! ```
//! let text = r#"
//!   gpu.module @kernels {
//!     gpu.func @double(%data: memref<?xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
//!       %i = gpu.global_id x
//!       %x = memref.load %data[%i] : memref<?xf32>
//!       %twice = arith.addf %x, %x : f32
//!       memref.store %twice, %data[%i] : memref<?xf32>
//!       gpu.return
//!     }
//!   }"#;
//! let binary = spirlow::compile(text, &spirlow::Options::new())?;
//! let kernel = &binary.reflection.kernels[0];
//! assert_eq!(kernel.arguments[0].slot.to_string(), "set 0, binding 0");
//! # Ok::<(), spirlow::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | choose a target, a workgroup size or a device | [`Options`] |
//! | give your own memory spaces a meaning | [`MemorySpaceMap`], [`AttributeMap`], [`memory_map_from_toml`] |
//! | launch a kernel | [`Reflection`], or the crate `spirlow-runtime` |
//! | run one step, or read a binary | [`Module`] |
//! | make kernels with no text | [`builder`] |
//!
//! # Your own memory spaces
//!
//! ```
//! use spirlow::{BuiltinMap, MemorySpace, MemorySpaceMap, Options, StorageClass};
//!
//! let map = |space: &MemorySpace| match space.parameters_of("acme.space").as_deref() {
//!     Some(["table"]) => Some(StorageClass::Uniform),
//!     _ => BuiltinMap::Vulkan.storage_class(space),
//! };
//! let text = "gpu.module @m { gpu.func @k(%t: memref<4xf32, #acme.space<table>>) kernel { gpu.return } }";
//! let binary = spirlow::compile(text, &Options::new().workgroup_size([1, 1, 1]).memory_map(map))?;
//! assert_eq!(binary.reflection.kernels[0].arguments[0].storage_class, Some(StorageClass::Uniform));
//! # Ok::<(), spirlow::Error>(())
//! ```

#![warn(missing_docs)]

mod assembly;
mod binary;
pub mod builder;
mod device;
mod error;
mod map_file;
mod module;
mod options;
mod parts;
mod reflect;
pub mod reflection;
mod unit;

pub use rspirv;
pub use spirlow_dialects::target::{Api, Target, UnknownTarget, Version};
pub use spirlow_memory_space::{
    AttributeMap, BuiltinMap, DialectAttribute, MemorySpace, MemorySpaceMap, RoundTripError, check_round_trip,
};
pub use spirv::{self, Capability, ExecutionModel, StorageClass};

pub use crate::binary::Binary;
pub use crate::device::DeviceProfile;
pub use crate::error::{Error, ErrorKind, Note, Report, Span};
pub use crate::map_file::memory_map_from_toml;
pub use crate::module::Module;
pub use crate::options::{IndexWidth, Options, Scalars};
pub use crate::reflection::{Reflection, ScalarType};

/// Compiles the `gpu.module` or `spirv.module` in `text`, whatever host code is around it.
///
/// A module of many kernels is spread over up to four threads. The result does not depend on their number.
///
/// ```
/// let error = spirlow::compile("gpu.module @m {\n  gpu.func @k(%x: f33)", &spirlow::Options::new()).unwrap_err();
/// assert_eq!(error.span().map(|span| span.line), Some(2));
/// eprint!("{}", error.report("kernel.mlir"));
/// ```
pub fn compile(text: &str, options: &Options) -> Result<Binary, Error> {
    let compiled = match parts::compile(text, options) {
        Some((words, signatures)) => unit::reflected(words, &signatures),
        None => unit::Unit::lowered(text, options).and_then(|unit| unit.to_binary()),
    };
    compiled.map_err(|refusal| refusal.locate(error::Source::Text(text)))
}

/// For Spirlow's own command line, which works on the IR. It is no part of the API.
#[doc(hidden)]
pub mod internal {
    use std::mem::ManuallyDrop;

    pub use crate::error::{Source, locate};
    use crate::{Error, Options, parts, unit::Unit};

    /// The words of [`compile`](crate::compile), for a process that is about to end: its end frees the IR faster.
    pub fn compile_and_leak(text: &str, options: &Options) -> Result<Vec<u32>, Error> {
        let words = match parts::compile(text, options) {
            Some((words, _)) => Ok(words),
            None => Unit::lowered(text, options).and_then(|unit| ManuallyDrop::new(unit).encode()),
        };
        words.map_err(|refusal| refusal.locate(Source::Text(text)))
    }
}
