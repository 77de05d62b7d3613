//! Which capabilities and extensions each API can have.
//!
//! A feature counts when the API's specification lists it, even as optional, and `spirv-val` accepts it there.

use spirv::Capability as C;

use super::capabilities::implied;
use super::{Api, Target, Version};
use crate::grammar::Enumerant;

impl Target {
    pub(super) fn allows_capability(self, capability: &Enumerant) -> bool {
        let needs = capability.availability();
        let mut extensions = needs.extensions();
        let known = C::from_u32(capability.value);
        let by_version = needs.min_version.is_some_and(|first| first <= self.version())
            && match self.api() {
                Api::Vulkan => !known.is_some_and(foreign_to_vulkan),
                Api::OpenCl => known.and_then(first_opencl).is_some_and(|first| first <= self),
            };
        // An extension of AMD's lists `Groups` too, but does not bring Vulkan the core instructions that need it.
        if self.api() == Api::Vulkan && known == Some(C::Groups) {
            return false;
        }
        (by_version || extensions.any(|name| self.allows_extension(name)))
            && implied(capability).all(|implied| self.allows_capability(implied))
    }

    pub(super) fn allows_extension(self, name: &str) -> bool {
        let Some((vendor, feature)) = name.strip_prefix("SPV_").and_then(|rest| rest.split_once('_')) else {
            return false;
        };
        let listed = match self.api() {
            Api::Vulkan => in_vulkan(vendor, feature),
            Api::OpenCl => in_opencl(vendor, feature),
        };
        listed && first_version_with(name) <= self.version()
    }
}

/// Core capabilities that no Vulkan has. What implies one of them is ruled out with it.
fn foreign_to_vulkan(capability: C) -> bool {
    matches!(
        capability,
        C::Addresses | C::Linkage | C::Kernel | C::Groups | C::AtomicStorage | C::SampledRect | C::UniformDecoration
    )
}

/// The first OpenCL that can have a core capability.
fn first_opencl(capability: C) -> Option<Target> {
    Some(match capability {
        C::Addresses | C::Kernel | C::Linkage | C::Vector16 | C::Int8 | C::Int16 | C::Int64 => Target::OpenCl1_2,
        C::Float16Buffer | C::Float16 | C::Float64 | C::ImageBasic | C::LiteralSampler => Target::OpenCl1_2,
        C::Sampled1D | C::Image1D | C::SampledBuffer | C::ImageBuffer => Target::OpenCl1_2,
        C::DeviceEnqueue | C::GenericPointer | C::Groups | C::Pipes | C::ImageReadWrite => Target::OpenCl2_0,
        C::SubgroupDispatch | C::PipeStorage => Target::OpenCl2_2,
        // Extensions of OpenCL add these, but `spirv-val` refuses them for every version before 3.0.
        C::Int64Atomics | C::ImageMipmap | C::NamedBarrier | C::UniformDecoration => Target::OpenCl3_0,
        C::GroupNonUniform | C::GroupNonUniformVote | C::GroupNonUniformArithmetic => Target::OpenCl3_0,
        C::GroupNonUniformBallot | C::GroupNonUniformShuffle => Target::OpenCl3_0,
        C::GroupNonUniformShuffleRelative | C::GroupNonUniformClustered => Target::OpenCl3_0,
        _ => return None,
    })
}

/// Cross-vendor extensions that only OpenCL has.
const KERNEL_ONLY: [&str; 6] = [
    "arithmetic_fence",
    "bit_instructions",
    "linkonce_odr",
    "no_integer_wrap_decoration",
    "optnone",
    "uniform_group_instructions",
];

/// Cross-vendor extensions that both APIs have.
const SHARED: [&str; 10] = [
    "bfloat16",
    "cooperative_matrix",
    "expect_assume",
    "integer_dot_product",
    "non_semantic_info",
    "shader_atomic_float16_add",
    "shader_atomic_float_add",
    "shader_atomic_float_min_max",
    "shader_clock",
    "subgroup_rotate",
];

fn in_vulkan(vendor: &str, feature: &str) -> bool {
    match vendor {
        "INTEL" => feature == "shader_integer_functions2",
        "ALTERA" => false,
        // Atomic counters and bindless textures are OpenGL's.
        _ => !KERNEL_ONLY.contains(&feature) && !matches!(feature, "shader_atomic_counter_ops" | "bindless_texture"),
    }
}

fn in_opencl(vendor: &str, feature: &str) -> bool {
    match vendor {
        "INTEL" | "ALTERA" => true,
        "KHR" | "EXT" => KERNEL_ONLY.contains(&feature) || SHARED.contains(&feature),
        _ => false,
    }
}

/// The version of SPIR-V that an extension is written against.
pub fn first_version_with(extension: &str) -> Version {
    match extension.splitn(3, '_').nth(2).unwrap_or_default() {
        "vulkan_memory_model" | "subgroup_rotate" => Version::V1_3,
        "workgroup_memory_explicit_layout" | "shader_invocation_reorder" | "cluster_acceleration_structure" => {
            Version::V1_4
        }
        "mesh_shader" if extension.starts_with("SPV_EXT_") => Version::V1_4,
        _ => Version::V1_0,
    }
}
