//! How APIs, versions and SPIR-V's enums are spelled in JSON: as the specification spells them.

use std::fmt::Debug;
use std::str::FromStr;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::{Api, Version};

fn parse<T: FromStr, E: Error>(name: String) -> Result<T, E> {
    name.parse().map_err(|_| E::custom(format!("unknown value '{name}'")))
}

pub mod one {
    use super::*;

    pub fn serialize<T: Debug, S: Serializer>(case: &T, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&format_args!("{case:?}"))
    }

    pub fn deserialize<'de, T: FromStr, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
        parse(String::deserialize(deserializer)?)
    }
}

pub mod optional {
    use super::*;

    pub fn serialize<T: Debug, S: Serializer>(case: &Option<T>, serializer: S) -> Result<S::Ok, S::Error> {
        case.as_ref().map(|case| format!("{case:?}")).serialize(serializer)
    }

    pub fn deserialize<'de, T: FromStr, D: Deserializer<'de>>(deserializer: D) -> Result<Option<T>, D::Error> {
        Option::deserialize(deserializer)?.map(parse).transpose()
    }
}

pub mod list {
    use super::*;

    pub fn serialize<T: Debug, S: Serializer>(cases: &[T], serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(cases.iter().map(|case| format!("{case:?}")))
    }

    pub fn deserialize<'de, T: FromStr, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<T>, D::Error> {
        Vec::deserialize(deserializer)?.into_iter().map(parse).collect()
    }
}

pub mod version {
    pub use super::one::deserialize;
    use super::*;

    pub fn serialize<S: Serializer>(version: &Version, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(version)
    }
}

pub mod api {
    use super::*;

    pub fn serialize<S: Serializer>(api: &Api, serializer: S) -> Result<S::Ok, S::Error> {
        api.to_string().to_lowercase().serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Api, D::Error> {
        match String::deserialize(deserializer)?.as_str() {
            "vulkan" => Ok(Api::Vulkan),
            "opencl" => Ok(Api::OpenCl),
            other => Err(D::Error::unknown_variant(other, &["vulkan", "opencl"])),
        }
    }
}
