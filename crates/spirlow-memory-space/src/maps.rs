//! The maps that come with Spirlow.

use std::collections::HashMap;

use spirlow_dialects::target::Api;
use spirv::StorageClass::{self, *};

use crate::{MemorySpace, MemorySpaceMap};

/// The numeric maps. Each is one-to-one, leaves 2 unmapped, and also takes `#gpu.address_space`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum BuiltinMap {
    /// LLVM's numbers for Vulkan.
    Vulkan,
    /// LLVM's numbers for OpenCL.
    OpenCl,
    /// Vulkan's numbers up to 10, then OpenCL's and ray tracing's classes.
    Extended,
}

/// The numbers that the Vulkan and Extended maps share.
const SHADER: &[(i64, StorageClass)] = &[
    (0, StorageBuffer),
    (1, Generic),
    (3, Workgroup),
    (4, Uniform),
    (5, Private),
    (6, Function),
    (7, PushConstant),
    (8, UniformConstant),
    (9, Input),
    (10, Output),
];
const VULKAN: &[(i64, StorageClass)] = &[(11, PhysicalStorageBuffer), (12, Image)];
const EXTENDED: &[(i64, StorageClass)] = &[
    (11, CrossWorkgroup),
    (12, AtomicCounter),
    (13, Image),
    (14, CallableDataKHR),
    (15, IncomingCallableDataKHR),
    (16, RayPayloadKHR),
    (17, HitAttributeKHR),
    (18, IncomingRayPayloadKHR),
    (19, ShaderRecordBufferKHR),
    (20, PhysicalStorageBuffer),
];
const OPENCL: &[(i64, StorageClass)] =
    &[(0, CrossWorkgroup), (1, Generic), (3, Workgroup), (4, UniformConstant), (5, Private), (6, Function), (7, Image)];

impl BuiltinMap {
    /// Every built-in map.
    pub const ALL: &[Self] = &[Self::Vulkan, Self::OpenCl, Self::Extended];

    /// The map that is used for an API when none is given.
    pub fn of(api: Api) -> Self {
        match api {
            Api::Vulkan => Self::Vulkan,
            Api::OpenCl => Self::OpenCl,
        }
    }

    /// The map called `vulkan`, `opencl` or `extended`.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|map| map.name() == name)
    }

    fn table(self) -> impl Iterator<Item = (i64, StorageClass)> {
        let (shared, own) = match self {
            Self::Vulkan => (SHADER, VULKAN),
            Self::OpenCl => (&[][..], OPENCL),
            Self::Extended => (SHADER, EXTENDED),
        };
        shared.iter().chain(own).copied()
    }
}

impl MemorySpaceMap for BuiltinMap {
    fn storage_class(&self, space: &MemorySpace) -> Option<StorageClass> {
        if let MemorySpace::Number(wanted) = *space {
            return self.table().find(|&(number, _)| number == wanted).map(|(_, class)| class);
        }
        match space.parameters_of("gpu.address_space")?[..] {
            ["global"] => self.storage_class(&MemorySpace::ABSENT),
            ["workgroup"] => Some(Workgroup),
            // Only shaders have the Private class. What OpenCL calls private memory is Function.
            ["private"] => Some(if *self == Self::OpenCl { Function } else { Private }),
            _ => None,
        }
    }

    fn memory_space(&self, wanted: StorageClass) -> Option<MemorySpace> {
        self.table().find(|&(_, class)| class == wanted).map(|(number, _)| MemorySpace::Number(number))
    }

    fn name(&self) -> &str {
        match self {
            Self::Vulkan => "vulkan",
            Self::OpenCl => "opencl",
            Self::Extended => "extended",
        }
    }
}

/// A table from memory spaces to storage classes, over another map that answers for the rest.
pub struct AttributeMap {
    classes: HashMap<MemorySpace, StorageClass>,
    /// The spaces in the order in which they were added, which decides the way back.
    order: Vec<MemorySpace>,
    fallback: Box<dyn MemorySpaceMap>,
    name: String,
}

impl AttributeMap {
    /// An empty table over `fallback`.
    pub fn new(fallback: impl MemorySpaceMap + 'static) -> Self {
        let name = format!("custom (over {})", fallback.name());
        Self { classes: HashMap::new(), order: Vec::new(), fallback: Box::new(fallback), name }
    }

    /// Maps `space` to `class`, whatever it mapped to before.
    #[must_use]
    pub fn with(mut self, space: MemorySpace, class: StorageClass) -> Self {
        self.order.push(space.clone());
        self.classes.insert(space, class);
        self
    }
}

impl MemorySpaceMap for AttributeMap {
    fn storage_class(&self, space: &MemorySpace) -> Option<StorageClass> {
        self.classes.get(space).copied().or_else(|| self.fallback.storage_class(space))
    }

    /// The first space of the table with this class, or else the fallback's unless the table overrides that.
    fn memory_space(&self, class: StorageClass) -> Option<MemorySpace> {
        let mut candidates = self.order.iter().cloned().chain(self.fallback.memory_space(class));
        candidates.find(|space| self.storage_class(space) == Some(class))
    }

    fn name(&self) -> &str {
        &self.name
    }
}

impl std::fmt::Debug for AttributeMap {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} ", self.name)?;
        f.debug_map().entries(self.order.iter().map(|space| (space, self.classes[space]))).finish()
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::select;

    use super::*;
    use crate::{check_round_trip, storage_classes};

    fn numbers(map: BuiltinMap) -> String {
        let class = |number| Some(format!("{number} {:?}", map.storage_class(&MemorySpace::Number(number))?));
        (-1..64).filter_map(class).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn the_numbers_are_the_documented_ones() {
        let shader = "0 StorageBuffer, 1 Generic, 3 Workgroup, 4 Uniform, 5 Private, 6 Function, 7 PushConstant, \
                      8 UniformConstant, 9 Input, 10 Output";
        assert_eq!(numbers(BuiltinMap::Vulkan), format!("{shader}, 11 PhysicalStorageBuffer, 12 Image"));
        assert_eq!(
            numbers(BuiltinMap::OpenCl),
            "0 CrossWorkgroup, 1 Generic, 3 Workgroup, 4 UniformConstant, 5 Private, 6 Function, 7 Image"
        );
        assert_eq!(
            numbers(BuiltinMap::Extended),
            format!(
                "{shader}, 11 CrossWorkgroup, 12 AtomicCounter, 13 Image, 14 CallableDataKHR, \
                 15 IncomingCallableDataKHR, 16 RayPayloadKHR, 17 HitAttributeKHR, 18 IncomingRayPayloadKHR, \
                 19 ShaderRecordBufferKHR, 20 PhysicalStorageBuffer"
            )
        );
    }

    #[test]
    fn gpu_address_spaces_map_for_each_api() {
        let classes = |map: BuiltinMap| {
            ["global", "workgroup", "private", "other"]
                .map(|case| map.storage_class(&MemorySpace::dialect("gpu.address_space", [case])))
        };
        assert_eq!(classes(BuiltinMap::Vulkan), [Some(StorageBuffer), Some(Workgroup), Some(Private), None]);
        assert_eq!(classes(BuiltinMap::OpenCl), [Some(CrossWorkgroup), Some(Workgroup), Some(Function), None]);
    }

    #[test]
    fn an_overridden_number_is_no_way_back() {
        let map = AttributeMap::new(BuiltinMap::Vulkan).with(MemorySpace::Number(3), Private);
        assert_eq!(map.memory_space(Workgroup), None);
        assert_eq!(map.memory_space(Private), Some(MemorySpace::Number(3)));
        assert_eq!(map.memory_space(Uniform), Some(MemorySpace::Number(4)));
    }

    fn any_space() -> impl Strategy<Value = MemorySpace> {
        let word = || select(&["tile", "bank", "scratch"][..]);
        prop_oneof![
            (-2i64..24).prop_map(MemorySpace::Number),
            word().prop_map(|word| MemorySpace::String(word.into())),
            word().prop_map(|word| MemorySpace::dialect("acme.space", [word])),
        ]
    }

    proptest! {
        #[test]
        fn every_numeric_map_round_trips(map in select(BuiltinMap::ALL), number in prop_oneof![-2i64..24, any::<i64>()]) {
            let space = MemorySpace::Number(number);
            let mapped = map.storage_class(&space).is_some();
            prop_assert_eq!(check_round_trip(&map, &[space]).is_ok(), mapped);
        }

        #[test]
        fn a_table_wins_over_its_fallback_and_its_way_back_is_true(
            base in select(BuiltinMap::ALL),
            table in prop::collection::vec((any_space(), select(storage_classes().collect::<Vec<_>>())), 0..8),
            probe in any_space(),
        ) {
            let map = table.iter().cloned().fold(AttributeMap::new(base), |map, (space, class)| map.with(space, class));
            let listed = table.iter().rev().find(|entry| entry.0 == probe).map(|entry| entry.1);
            prop_assert_eq!(map.storage_class(&probe), listed.or(base.storage_class(&probe)));
            prop_assert!(listed.is_none_or(|class| map.memory_space(class).is_some()));
            prop_assert_eq!(check_round_trip(&map, &[]), Ok(()));
        }
    }
}
