//! What a module may use: a target, narrowed by what the input or a device says.

use spirv::Capability;

use super::{Api, CapabilitySet, Target, Version};
use crate::grammar::{Availability, Kind};

/// The limits that are known. A target alone sets none.
#[derive(Clone, Copy, PartialEq, Eq, Default, Debug)]
pub struct ResourceLimits {
    pub subgroup_size: Option<u32>,
    pub max_workgroup_invocations: Option<u32>,
    pub max_workgroup_size: Option<[u32; 3]>,
    /// In bytes.
    pub max_shared_memory: Option<u32>,
}

impl ResourceLimits {
    fn narrow(self, other: Self) -> Self {
        fn both<T>(a: Option<T>, b: Option<T>, lower: fn(T, T) -> T) -> Option<T> {
            a.into_iter().chain(b).reduce(lower)
        }
        let lower_sizes = |a: [u32; 3], b: [u32; 3]| std::array::from_fn(|axis| a[axis].min(b[axis]));
        Self {
            subgroup_size: other.subgroup_size.or(self.subgroup_size),
            max_workgroup_invocations: both(self.max_workgroup_invocations, other.max_workgroup_invocations, u32::min),
            max_workgroup_size: both(self.max_workgroup_size, other.max_workgroup_size, lower_sizes),
            max_shared_memory: both(self.max_shared_memory, other.max_shared_memory, u32::min),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Debug)]
pub struct TargetEnv {
    api: Api,
    version: Version,
    /// It rules out what its API cannot have.
    target: Option<Target>,
    /// The capabilities and the extensions that were listed, if any were. Implied capabilities are included.
    listed: Option<(CapabilitySet, Vec<String>)>,
    limits: ResourceLimits,
    is_library: bool,
}

impl TargetEnv {
    /// A target with all of its optional features.
    pub fn of(target: Target) -> Self {
        let limits = ResourceLimits::default();
        Self {
            api: target.api(),
            version: target.version(),
            target: Some(target),
            listed: None,
            limits,
            is_library: false,
        }
    }

    /// Exactly these features, as a `#spirv.target_env` or a device lists them.
    pub fn new(api: Api, version: Version, capabilities: CapabilitySet, extensions: Vec<String>) -> Self {
        let listed = Some((capabilities.with_implied(), extensions));
        Self { api, version, target: None, listed, limits: ResourceLimits::default(), is_library: false }
    }

    #[must_use]
    pub fn with_limits(self, limits: ResourceLimits) -> Self {
        Self { limits, ..self }
    }

    /// Allows `Linkage` as well, for a module that a linker will load and not a driver.
    #[must_use]
    pub fn for_library(self) -> Self {
        Self { is_library: true, ..self }
    }

    pub fn api(&self) -> Api {
        self.api
    }

    /// The highest version of SPIR-V that may be used.
    pub fn version(&self) -> Version {
        self.version
    }

    /// The target that this was made from or narrowed by.
    pub fn target(&self) -> Option<Target> {
        self.target
    }

    pub fn limits(&self) -> &ResourceLimits {
        &self.limits
    }

    /// Whether a module may declare the capability. It may need an extension or a version on top.
    #[inline]
    pub fn allows(&self, capability: Capability) -> bool {
        self.allows_number(capability as u32)
    }

    pub fn allows_number(&self, number: u32) -> bool {
        if self.is_library && number == Capability::Linkage as u32 {
            return true;
        }
        let in_target =
            |target: Target| Kind::Capability.enumerant(number).is_some_and(|it| target.allows_capability(it));
        self.listed.as_ref().is_none_or(|listed| listed.0.contains_number(number)) && self.target.is_none_or(in_target)
    }

    /// Whether the input or a device names the capability, rather than a target merely allowing it.
    pub fn lists(&self, capability: Capability) -> bool {
        self.listed.is_some() && self.allows(capability)
    }

    /// Whether a module may declare the extension, such as `SPV_KHR_8bit_storage`.
    pub fn allows_extension(&self, name: &str) -> bool {
        self.listed.as_ref().is_none_or(|listed| listed.1.iter().any(|listed| listed == name))
            && self.target.is_none_or(|target| target.allows_extension(name))
    }

    /// Whether an instruction or an enumerant can be used: by version or extension, and by capability.
    pub fn provides(&self, needs: &Availability) -> bool {
        let by_capability_alone = needs.min_version.is_none() && needs.extensions().len() == 0;
        let present = by_capability_alone
            || needs.min_version.is_some_and(|first| first <= self.version)
            || needs.extensions().any(|name| self.allows_extension(name));
        let capabilities = needs.capabilities();
        present && (capabilities.is_empty() || capabilities.iter().any(|&number| self.allows_number(number)))
    }

    /// What both allow. The API stays this one's.
    #[must_use]
    pub fn narrow(&self, other: &Self) -> Self {
        let listed = match (&self.listed, &other.listed) {
            (Some((capabilities, extensions)), Some(other)) => {
                let shared = extensions.iter().filter(|name| other.1.contains(name)).cloned().collect();
                Some((capabilities.intersection(other.0), shared))
            }
            (one, another) => one.as_ref().or(another.as_ref()).cloned(),
        };
        Self {
            api: self.api,
            version: self.version.min(other.version),
            target: self.target.into_iter().chain(other.target).filter(|target| target.api() == self.api).min(),
            listed,
            limits: self.limits.narrow(other.limits),
            is_library: self.is_library,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_target_has_its_own_api_s_features_only() {
        let (vulkan, opencl) = (TargetEnv::of(Target::Vulkan1_0), TargetEnv::of(Target::OpenCl1_2));
        assert!(vulkan.allows(Capability::Float64) && vulkan.allows(Capability::StorageBuffer8BitAccess));
        assert!(!vulkan.allows(Capability::Vector16) && !vulkan.allows(Capability::GroupNonUniformBallot));
        assert!(TargetEnv::of(Target::Vulkan1_1).allows(Capability::GroupNonUniformBallot));
        assert!(opencl.allows(Capability::Vector16) && opencl.allows(Capability::AtomicFloat32AddEXT));
        assert!(!opencl.allows(Capability::Shader) && !opencl.allows(Capability::GenericPointer));
        assert!(TargetEnv::of(Target::OpenCl2_0).allows(Capability::GenericPointer));
        assert!(vulkan.allows_extension("SPV_KHR_8bit_storage") && !opencl.allows_extension("SPV_KHR_8bit_storage"));
        assert!(opencl.allows_extension("SPV_KHR_linkonce_odr") && !vulkan.allows_extension("SPV_KHR_linkonce_odr"));
    }

    #[test]
    fn narrowing_keeps_what_both_allow() {
        let listed = CapabilitySet::from_iter([Capability::Shader, Capability::Int64Atomics, Capability::Kernel]);
        let written = TargetEnv::new(Api::Vulkan, Version::V1_5, listed, vec!["SPV_KHR_16bit_storage".into()]);
        let env = TargetEnv::of(Target::Vulkan1_1).narrow(&written);
        assert_eq!(env.version(), Version::V1_3);
        assert!(env.allows(Capability::Int64), "Int64Atomics implies it");
        assert!(!env.allows(Capability::Kernel) && !env.allows(Capability::Float64));
        assert!(env.allows_extension("SPV_KHR_16bit_storage") && !env.allows_extension("SPV_KHR_8bit_storage"));
    }

    #[test]
    fn an_extension_stands_in_for_a_version() {
        let storage_buffer = Kind::StorageClass.enumerant_named("StorageBuffer").unwrap().availability();
        let shader = CapabilitySet::from_iter([Capability::Shader]);
        assert!(TargetEnv::of(Target::Vulkan1_0).provides(storage_buffer));
        assert!(TargetEnv::new(Api::Vulkan, Version::V1_3, shader, Vec::new()).provides(storage_buffer));
        assert!(!TargetEnv::new(Api::Vulkan, Version::V1_0, shader, Vec::new()).provides(storage_buffer));
    }
}
