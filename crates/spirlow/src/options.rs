//! The choices that a compilation takes.

use std::fmt;
use std::sync::Arc;

use crate::{DeviceProfile, MemorySpaceMap, Target};

/// How to compile. Whatever is not set follows from the input.
///
/// ```
/// use spirlow::{Options, Scalars, Target};
///
/// let options = Options::new().target(Target::Vulkan1_1).workgroup_size([64, 1, 1]).scalars(Scalars::PushConstants);
/// ```
#[derive(Clone, Default, Debug)]
#[must_use]
pub struct Options {
    pub(crate) target: Option<Target>,
    pub(crate) device: Option<DeviceProfile>,
    pub(crate) module: Option<String>,
    pub(crate) workgroup_size: Option<[u32; 3]>,
    pub(crate) memory_map: Option<SharedMap>,
    pub(crate) scalars: Scalars,
    pub(crate) index_width: Option<IndexWidth>,
}

/// How scalar arguments travel on Vulkan, unless `spirv.interface_var_abi` says otherwise.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Default, Debug)]
#[non_exhaustive]
pub enum Scalars {
    /// Each in a storage buffer of its own.
    #[default]
    Buffers,
    /// All in the push constants.
    PushConstants,
}

/// The width of the type `index`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum IndexWidth {
    /// The default on Vulkan.
    Bits32,
    /// The default on OpenCL.
    Bits64,
}

impl Options {
    /// Options with nothing set.
    pub fn new() -> Self {
        Self::default()
    }

    /// The API and version to compile for. The default is what the input implies, or else the device's API, or else
    /// Vulkan 1.3. A target allows all of its optional features, unless the input's `spirv.target_env` has fewer.
    pub fn target(self, target: Target) -> Self {
        Self { target: Some(target), ..self }
    }

    /// Uses only what this device has. What it lacks is emulated exactly, or refused.
    pub fn device(self, device: DeviceProfile) -> Self {
        Self { device: Some(device), ..self }
    }

    /// Picks one of several `gpu.module`s or `spirv.module`s by its name.
    pub fn module(self, name: impl Into<String>) -> Self {
        Self { module: Some(name.into().trim_start_matches('@').into()), ..self }
    }

    /// The workgroup size of kernels that give none. It is an error if a kernel gives another.
    pub fn workgroup_size(self, size: [u32; 3]) -> Self {
        Self { workgroup_size: Some(size), ..self }
    }

    /// How memory spaces become storage classes. The default is the [`BuiltinMap`](crate::BuiltinMap) of the API.
    pub fn memory_map(self, map: impl MemorySpaceMap + 'static) -> Self {
        Self { memory_map: Some(SharedMap(Arc::new(map))), ..self }
    }

    /// How scalar arguments travel on Vulkan.
    pub fn scalars(self, scalars: Scalars) -> Self {
        Self { scalars, ..self }
    }

    /// The width of `index`, and of the sizes that a host passes.
    pub fn index_width(self, width: IndexWidth) -> Self {
        Self { index_width: Some(width), ..self }
    }
}

#[derive(Clone)]
pub(crate) struct SharedMap(pub Arc<dyn MemorySpaceMap>);

impl fmt::Debug for SharedMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0.name())
    }
}
