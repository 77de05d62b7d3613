//! Mapping memory spaces, under random maps of a user's own.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use spirlow::{AttributeMap, BuiltinMap, MemorySpace, MemorySpaceMap, Module, StorageClass};

/// Spaces that no built-in map has, each with its spelling.
fn own_spaces() -> Vec<(&'static str, MemorySpace)> {
    vec![
        ("42", MemorySpace::Number(42)),
        ("-7", MemorySpace::Number(-7)),
        ("\"scratch\"", MemorySpace::String("scratch".into())),
        ("#acme.space<tile>", MemorySpace::dialect("acme.space", ["tile"])),
        ("#acme.space<tile, 2>", MemorySpace::dialect("acme.space", ["tile", "2"])),
    ]
}

/// Each place where a memref type can stand.
const PLACES: [&str; 6] = [
    "func.func private @NAME(memref<4xf32, SPACE>)",
    "func.func private @NAME() -> memref<*xi8, SPACE>",
    "func.func private @NAME(tuple<i1, (memref<?xf32, strided<[?]>, SPACE>) -> ()>)",
    "func.func private @NAME() attributes {acme.types = [{inner = memref<f32, SPACE>}]}",
    "func.func @NAME() {\n return\n^dead(%m: memref<2xvector<2xf32>, SPACE>):\n return\n}",
    "memref.global \"private\" @NAME : memref<4xi32, SPACE> = uninitialized",
];

fn classes() -> impl Strategy<Value = Vec<StorageClass>> {
    use StorageClass::{AtomicCounter, CallableDataKHR, HitAttributeKHR, RayPayloadKHR, ShaderRecordBufferKHR};
    Just(vec![AtomicCounter, CallableDataKHR, HitAttributeKHR, RayPayloadKHR, ShaderRecordBufferKHR]).prop_shuffle()
}

pub fn mapping_is_whole_and_stable_and_can_be_undone() {
    proptest!(crate::config(200), |(
        base in select(&[BuiltinMap::Vulkan, BuiltinMap::OpenCl][..]),
        own in subsequence(own_spaces(), 0..=5),
        classes in classes(),
        uses in vec((select(&PLACES[..]), 0..8usize), 1..12),
    )| {
        let entries = own.iter().zip(classes);
        let map = entries.fold(AttributeMap::new(base), |map, ((_, space), class)| map.with(space.clone(), class));
        let built_in = [("0", 0), ("3", 3), ("6", 6)].map(|(text, number)| (text, MemorySpace::Number(number)));
        let spaces: Vec<_> = own.iter().chain(&built_in).collect();

        let (mut source, mut wanted) = (String::new(), String::new());
        for (number, (place, choice)) in uses.into_iter().enumerate() {
            let (spelling, space) = spaces[choice % spaces.len()];
            let class = map.storage_class(space).unwrap();
            prop_assert_eq!(map.memory_space(class), Some(space.clone()));
            let line = place.replace("NAME", &format!("f{number}")) + "\n";
            source += &line.replace("SPACE", spelling);
            wanted += &line.replace("SPACE", &format!("#spirv.storage_class<{class:?}>"));
        }
        let (mut module, wanted) = (Module::parse(source).unwrap(), Module::parse(wanted).unwrap().to_string());
        for _ in 0..2 {
            module.map_spaces(&map).unwrap();
            prop_assert_eq!(&module.to_string(), &wanted);
        }
    });
}
