//! A compiler from MLIR text to SPIR-V, for Vulkan and OpenCL.

#![warn(missing_docs)]

mod binary;
mod device;
mod error;
mod reflect;
pub mod reflection;

pub use spirlow_dialects::target::{Api, Target, UnknownTarget, Version};
pub use spirlow_memory_space::{
    AttributeMap, BuiltinMap, DialectAttribute, MemorySpace, MemorySpaceMap, RoundTripError, check_round_trip,
};
pub use spirv::{Capability, ExecutionModel, StorageClass};

pub use crate::binary::Binary;
pub use crate::device::DeviceProfile;
pub use crate::error::{Error, ErrorKind, Note, Report, Span};
pub use crate::reflection::{Reflection, ScalarType};

/// For Spirlow's own command line, which works on the IR. It is no part of the API.
#[doc(hidden)]
pub mod internal {
    pub use crate::error::{Source, locate};
}
