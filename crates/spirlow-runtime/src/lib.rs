//! Launches SPIR-V kernels on Vulkan or OpenCL. Both are loaded at run time, so nothing is needed to build this.
//!
//! ```no_run
//! use spirlow::{Api, Options};
//! use spirlow_runtime::{Array, Device};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! let device = Device::open(Api::Vulkan, None)?;
//! let options = Options::new().device(device.info().profile.clone());
//! let binary = spirlow::compile(&std::fs::read_to_string("saxpy.mlir")?, &options)?;
//!
//! let x = Array::new(&[1024], &[1.0f32; 1024])?;
//! let arguments = [2.5.into(), 1024.into(), x.clone().into(), x.into()];
//! let mut launch = device.prepare(&binary, "saxpy", [16, 1, 1], &arguments)?;
//! launch.run()?;
//! assert_eq!(launch.read(3)?.to_vec::<f32>()?, [3.5; 1024]);
//! # Ok(()) }
//! ```
//!
//! A kernel is trusted as native code is: a driver need not stop one that indexes out of bounds, and on a CPU
//! driver it runs inside this process. Two such drivers that bring different versions of LLVM, as lavapipe and PoCL
//! may, crash when both are loaded: give each API a process of its own there.

#![warn(missing_docs)]

mod array;
mod device;
mod error;
#[allow(unsafe_code)]
mod opencl;
mod placement;
mod plan;
#[allow(unsafe_code)]
mod vulkan;

pub use array::{Array, DType, Scalar, Value};
pub use device::{Device, DeviceInfo, DeviceKind, Launch, devices};
pub use error::{Error, ErrorKind};

/// The examples in the manual run as tests.
#[cfg(doctest)]
#[doc = include_str!("../../../docs/library.md")]
#[doc = include_str!("../../../docs/memory-spaces.md")]
struct Manual;
