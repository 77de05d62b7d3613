//! The APIs that Spirlow compiles for, and what each lets a module use.

mod capabilities;
mod env;
mod features;

use std::fmt;
use std::str::FromStr;

pub use capabilities::CapabilitySet;
pub use env::{ResourceLimits, TargetEnv};
pub use features::first_version_with;

pub use crate::grammar::Version;

/// The API that runs a binary.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Api {
    /// Compute shaders.
    Vulkan,
    /// Kernels.
    OpenCl,
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Vulkan => "Vulkan",
            Self::OpenCl => "OpenCL",
        })
    }
}

/// A version of an API, with all of its optional features. Later versions of one API compare greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug, Default)]
#[non_exhaustive]
pub enum Target {
    /// `vulkan1.0`: SPIR-V 1.0.
    Vulkan1_0,
    /// `vulkan1.1`: up to SPIR-V 1.3.
    Vulkan1_1,
    /// `vulkan1.2`: up to SPIR-V 1.5.
    Vulkan1_2,
    /// `vulkan1.3`: up to SPIR-V 1.6.
    #[default]
    Vulkan1_3,
    /// `vulkan1.4`: up to SPIR-V 1.6.
    Vulkan1_4,
    /// `opencl1.2`: SPIR-V 1.0.
    OpenCl1_2,
    /// `opencl2.0`: SPIR-V 1.0.
    OpenCl2_0,
    /// `opencl2.1`: SPIR-V 1.0.
    OpenCl2_1,
    /// `opencl2.2`: up to SPIR-V 1.2.
    OpenCl2_2,
    /// `opencl3.0`: up to SPIR-V 1.6, as far as the device goes.
    OpenCl3_0,
}

impl Target {
    /// Every target, the versions of each API in rising order.
    pub const ALL: &[Self] = &[
        Self::Vulkan1_0,
        Self::Vulkan1_1,
        Self::Vulkan1_2,
        Self::Vulkan1_3,
        Self::Vulkan1_4,
        Self::OpenCl1_2,
        Self::OpenCl2_0,
        Self::OpenCl2_1,
        Self::OpenCl2_2,
        Self::OpenCl3_0,
    ];

    const fn facts(self) -> (&'static str, Api, Version) {
        match self {
            Self::Vulkan1_0 => ("vulkan1.0", Api::Vulkan, Version::V1_0),
            Self::Vulkan1_1 => ("vulkan1.1", Api::Vulkan, Version::V1_3),
            Self::Vulkan1_2 => ("vulkan1.2", Api::Vulkan, Version::V1_5),
            Self::Vulkan1_3 => ("vulkan1.3", Api::Vulkan, Version::V1_6),
            Self::Vulkan1_4 => ("vulkan1.4", Api::Vulkan, Version::V1_6),
            Self::OpenCl1_2 => ("opencl1.2", Api::OpenCl, Version::V1_0),
            Self::OpenCl2_0 => ("opencl2.0", Api::OpenCl, Version::V1_0),
            Self::OpenCl2_1 => ("opencl2.1", Api::OpenCl, Version::V1_0),
            Self::OpenCl2_2 => ("opencl2.2", Api::OpenCl, Version::V1_2),
            Self::OpenCl3_0 => ("opencl3.0", Api::OpenCl, Version::V1_6),
        }
    }

    /// The spelling on the command line, such as `vulkan1.3`.
    pub const fn name(self) -> &'static str {
        self.facts().0
    }

    /// The API that this is a version of.
    pub const fn api(self) -> Api {
        self.facts().1
    }

    /// The highest version of SPIR-V that the target takes.
    pub const fn version(self) -> Version {
        self.facts().2
    }

    /// The first version of `api` that takes this version of SPIR-V.
    pub fn first_with(api: Api, version: Version) -> Option<Self> {
        Self::ALL.iter().copied().find(|target| target.api() == api && target.version() >= version)
    }
}

impl fmt::Display for Target {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that is no [`Target`]. Its message lists those that there are.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct UnknownTarget(String);

impl fmt::Display for UnknownTarget {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let names: Vec<_> = Target::ALL.iter().map(|target| target.name()).collect();
        write!(f, "unknown target `{}`; the targets are {}", self.0, names.join(", "))
    }
}

impl std::error::Error for UnknownTarget {}

impl FromStr for Target {
    type Err = UnknownTarget;

    fn from_str(name: &str) -> Result<Self, UnknownTarget> {
        Self::ALL.iter().copied().find(|target| target.name() == name).ok_or_else(|| UnknownTarget(name.to_owned()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_round_trip_and_a_wrong_one_lists_the_right_ones() {
        for &target in Target::ALL {
            assert_eq!(target.to_string().parse(), Ok(target));
        }
        assert!("vulkan2".parse::<Target>().unwrap_err().to_string().contains("vulkan1.4, opencl1.2"));
    }
}
