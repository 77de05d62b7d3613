//! What a host must know to launch the kernels of a binary.
//!
//! [`Reflection::to_json`] writes it in a versioned format that every later release reads.

mod spelling;

use std::fmt;

use serde::{Deserialize, Serialize};
use spirv::{Capability, ExecutionModel, StorageClass};

use crate::{Api, Error, ErrorKind, Version};

/// The description of one binary.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Reflection {
    /// The version of the JSON format: [`Reflection::FORMAT_VERSION`] when this release wrote it.
    pub format_version: u32,
    /// The API that launches the binary.
    #[serde(with = "spelling::api")]
    pub api: Api,
    /// The oldest version of that API that takes the binary.
    #[serde(with = "spelling::version")]
    pub api_version: Version,
    /// The SPIR-V version in the binary's header.
    #[serde(with = "spelling::version")]
    pub spirv_version: Version,
    /// The capabilities that the binary declares.
    #[serde(with = "spelling::list")]
    pub capabilities: Vec<Capability>,
    /// The numbers of declared capabilities that are newer than this release.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unknown_capabilities: Vec<u32>,
    /// The SPIR-V extensions that the binary declares.
    pub extensions: Vec<String>,
    /// The extensions that a device of `api_version` must have, such as `VK_KHR_8bit_storage` or `cl_khr_fp16`.
    pub device_extensions: Vec<String>,
    /// The features that the device must have and the host must enable, such as `shaderFloat64`.
    pub device_features: Vec<String>,
    /// The entry points, in the order of the binary.
    pub kernels: Vec<Kernel>,
}

impl Reflection {
    /// The version of the JSON format. It rises only when a reader of the last version would launch wrongly.
    pub const FORMAT_VERSION: u32 = 1;

    /// The kernel with this name.
    pub fn kernel(&self, name: &str) -> Option<&Kernel> {
        self.kernels.iter().find(|kernel| kernel.name == name)
    }

    /// Indented JSON that ends in a newline.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a reflection has only string keys") + "\n"
    }

    /// Reads what [`Reflection::to_json`] of this or an earlier release wrote.
    pub fn from_json(json: &str) -> Result<Self, Error> {
        #[derive(Deserialize)]
        struct Header {
            format_version: u32,
        }

        let json = json.trim_start_matches('\u{feff}');
        let refuse = |error| ErrorKind::Configuration.error(format!("not a reflection: {error}"));
        let Header { format_version } = serde_json::from_str(json).map_err(refuse)?;
        if format_version > Self::FORMAT_VERSION {
            return Err(ErrorKind::Configuration.error(format!(
                "the reflection has format version {format_version}, and this release reads up to {}",
                Self::FORMAT_VERSION
            )));
        }
        serde_json::from_str(json).map_err(refuse)
    }
}

/// One entry point.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Kernel {
    /// The name to launch it by.
    pub name: String,
    /// `GLCompute` or `Kernel` for what Spirlow compiles from a `gpu.module`.
    #[serde(with = "spelling::one")]
    pub execution_model: ExecutionModel,
    /// Absent where the binary leaves it to the host, or the stage has none.
    pub workgroup_size: Option<[u32; 3]>,
    /// The bytes of workgroup memory that it declares. Workgroup parameters on OpenCL come on top.
    pub workgroup_memory_bytes: u64,
    /// The size of its push-constant range, which starts at offset 0.
    pub push_constant_bytes: u32,
    /// In the order of the source. For a binary from elsewhere: descriptors, then push constants, or parameters.
    pub arguments: Vec<Argument>,
}

/// One argument of a kernel.
#[derive(Clone, PartialEq, Eq, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Argument {
    /// The name that a binary from elsewhere gives it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// What sort of thing it is.
    pub kind: ArgumentKind,
    /// For [`ArgumentKind::Opaque`], what it is, in words.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub description: Option<String>,
    /// Where the host puts it.
    pub slot: Slot,
    /// Absent for a parameter that is passed by value.
    #[serde(with = "spelling::optional")]
    pub storage_class: Option<StorageClass>,
    /// What the kernel may do to it.
    pub access: Access,
    /// The type of a value, or of each element of a memref. Absent for [`ArgumentKind::Opaque`].
    pub element: Option<Element>,
    /// The size of each dimension of a memref, outermost first.
    pub shape: Vec<Extent>,
    /// The distance between neighbours along each dimension, in elements. Absent for the row-major layout.
    pub strides: Option<Vec<Extent>>,
    /// Where the first element is, in elements from the start of the buffer.
    pub offset: Extent,
}

/// Its type as MLIR writes it, without the layout.
impl fmt::Display for Argument {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.kind, &self.element) {
            (ArgumentKind::Value, Some(element)) => element.fmt(f),
            (ArgumentKind::Memref, Some(element)) => {
                f.write_str("memref<")?;
                self.shape.iter().try_for_each(|size| write!(f, "{size}x"))?;
                write!(f, "{element}>")
            }
            _ => f.write_str(self.description.as_deref().unwrap_or("opaque")),
        }
    }
}

/// What sort of thing an argument is.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum ArgumentKind {
    /// One scalar or vector.
    Value,
    /// An array of scalars or vectors.
    Memref,
    /// Anything else, such as an image, a sampler or a struct.
    Opaque,
}

/// Where an argument, or one of its open sizes, travels.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(tag = "in", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Slot {
    /// A Vulkan descriptor. Arguments with the same set and binding are the same memory.
    Descriptor {
        /// The descriptor set.
        set: u32,
        /// The binding within the set.
        binding: u32,
    },
    /// A member of the push-constant block. A narrower value sits little-endian at its start.
    PushConstant {
        /// In bytes from the start of the block.
        offset: u32,
        /// In bytes.
        size: u32,
    },
    /// A buffer whose 64-bit device address is a member of the push-constant block.
    Address {
        /// In bytes from the start of the block.
        offset: u32,
    },
    /// A parameter of an OpenCL kernel.
    Parameter {
        /// The index for `clSetKernelArg`.
        index: u32,
        /// In bytes.
        size: u32,
    },
    /// The host passes nothing.
    Nowhere,
}

impl fmt::Display for Slot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Descriptor { set, binding } => write!(f, "set {set}, binding {binding}"),
            Self::PushConstant { offset, size } => write!(f, "push constants {offset}+{size}"),
            Self::Address { offset } => write!(f, "address in push constants {offset}+8"),
            Self::Parameter { index, .. } => write!(f, "parameter {index}"),
            Self::Nowhere => f.write_str("not passed"),
        }
    }
}

/// A size, stride or offset of a memref.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Extent {
    /// The type fixes it.
    Fixed(i64),
    /// The host chooses it, and passes it in this slot as a little-endian integer.
    Open(Slot),
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Fixed(value) => value.fmt(f),
            Self::Open(_) => f.write_str("?"),
        }
    }
}

/// What a kernel may do to an argument.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// It is never written, and the binary declares that.
    Read,
    /// It is never read, and the binary declares that.
    Write,
    /// It may be read and written.
    ReadWrite,
}

/// A scalar or a vector, as it lies in memory.
#[derive(Clone, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Element {
    /// The type of the scalar, or of each lane.
    #[serde(rename = "type")]
    pub scalar: ScalarType,
    /// Whether the source says `index`, so that `scalar` follows the index width.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub index: bool,
    /// The shape of a vector, whose lanes are packed; empty for a scalar.
    pub lanes: Vec<u32>,
    /// The bytes from one element to the next. It is 0 where `i4` elements are packed two to a byte.
    pub stride: u32,
}

impl fmt::Display for Element {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.lanes.is_empty() {
            return self.scalar.fmt(f);
        }
        f.write_str("vector<")?;
        self.lanes.iter().try_for_each(|lanes| write!(f, "{lanes}x"))?;
        write!(f, "{}>", self.scalar)
    }
}

/// The type of a scalar. Integers have no signedness, as in MLIR.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum ScalarType {
    /// A boolean: one byte that holds 0 or 1.
    I1,
    /// Half a byte, the low half first.
    I4,
    /// An 8-bit integer.
    I8,
    /// A 16-bit integer.
    I16,
    /// A 32-bit integer.
    I32,
    /// A 64-bit integer.
    I64,
    /// IEEE 754 binary16.
    F16,
    /// The upper half of a binary32.
    Bf16,
    /// IEEE 754 binary32.
    F32,
    /// IEEE 754 binary64.
    F64,
}

impl ScalarType {
    /// The bits that one scalar takes in memory.
    pub fn stored_bits(self) -> u32 {
        match self {
            Self::I4 => 4,
            Self::I1 | Self::I8 => 8,
            Self::I16 | Self::F16 | Self::Bf16 => 16,
            Self::I32 | Self::F32 => 32,
            Self::I64 | Self::F64 => 64,
        }
    }

    /// Whether it is a floating-point type.
    pub fn is_float(self) -> bool {
        matches!(self, Self::F16 | Self::Bf16 | Self::F32 | Self::F64)
    }
}

impl fmt::Display for ScalarType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
