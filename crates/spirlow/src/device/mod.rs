//! What a device offers, and what a binary asks of one.

pub(crate) mod tables;

use std::collections::BTreeSet;

use spirlow_dialects::target::TargetEnv;

use crate::{Api, Reflection, Target, Version};

/// What one device offers: compile for it with [`Options::device`](crate::Options::device).
///
/// ```
/// use spirlow::{DeviceProfile, Version};
///
/// let device = DeviceProfile::vulkan(Version::new(1, 2), ["shaderInt64", "VK_KHR_cooperative_matrix"]);
/// assert!(device.has("VK_KHR_8bit_storage"), "it is part of Vulkan 1.2");
/// assert!(!device.has("shaderFloat64"));
/// ```
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct DeviceProfile {
    api: Api,
    api_version: Version,
    spirv_version: Version,
    names: BTreeSet<String>,
}

impl DeviceProfile {
    /// A Vulkan device with these features and extensions, named as in [`Reflection::device_features`] and
    /// [`Reflection::device_extensions`].
    pub fn vulkan(version: Version, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        let spirv_version = newest_target(Api::Vulkan, version).version();
        Self { api: Api::Vulkan, ..Self::opencl(version, spirv_version, names) }
    }

    /// An OpenCL device that takes SPIR-V up to `spirv_version`, with these extensions and OpenCL C features.
    pub fn opencl(
        version: Version,
        spirv_version: Version,
        names: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        let names = names.into_iter().map(Into::into).collect();
        Self { api: Api::OpenCl, api_version: version, spirv_version, names }
    }

    /// The API that drives the device.
    pub fn api(&self) -> Api {
        self.api
    }

    /// The version of that API.
    pub fn api_version(&self) -> Version {
        self.api_version
    }

    /// The newest SPIR-V that it takes.
    pub fn spirv_version(&self) -> Version {
        self.spirv_version
    }

    /// Whether it has a feature or an extension, by name or as a part of its version.
    pub fn has(&self, name: &str) -> bool {
        self.names.contains(name) || tables::promoted_in(name).is_some_and(|core| core <= self.api_version)
    }

    /// What a binary needs that this device lacks; nothing if it can run here.
    pub fn lacks(&self, binary: &Reflection) -> Vec<String> {
        if binary.api != self.api {
            return vec![binary.api.to_string()];
        }
        let names = binary.device_features.iter().chain(&binary.device_extensions);
        let mut lacks: Vec<_> = names.filter(|name| !self.has(name)).cloned().collect();
        if binary.spirv_version > self.spirv_version {
            lacks.push(format!("SPIR-V {}", binary.spirv_version));
        }
        lacks
    }

    /// What a module that is compiled for this device may use.
    pub(crate) fn env(&self) -> TargetEnv {
        let capabilities = tables::capabilities(self.api).iter();
        let capabilities = capabilities.filter(|row| row.1.iter().all(|name| self.has(name))).map(|row| row.0);
        let extensions = tables::extensions(self.api).iter().filter(|row| self.has(row.1)).map(|row| row.0.into());
        TargetEnv::new(self.api, self.spirv_version, capabilities.collect(), extensions.collect())
    }
}

/// The version of its API that a target stands for.
pub(crate) fn api_version(target: Target) -> Version {
    let number = target.name().trim_start_matches(char::is_alphabetic);
    number.parse().expect("the name of a target ends in its version")
}

/// The last target that a device with this version of `api` can run.
pub(crate) fn newest_target(api: Api, version: Version) -> Target {
    let targets = Target::ALL.iter().copied().filter(|target| target.api() == api);
    let newest = targets.reduce(|older, newer| if api_version(newer) <= version { newer } else { older });
    newest.expect("every API has a target")
}
