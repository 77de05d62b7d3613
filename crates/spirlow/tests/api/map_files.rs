//! Memory-space maps in TOML.

use spirlow::{Api, MemorySpace, MemorySpaceMap, Options, StorageClass, memory_map_from_toml};

use crate::{compile, kernel};

const FILE: &str = r#"# Café
base = "extended"
[spaces]
'#acme.space< tile,2 >' = "Workgroup"
'"const\61nts"' = "Uniform"
'0x2A : i32' = "Private"
'{bank = 1}' = "CallableData"
"#;

#[test]
fn keys_are_compared_as_parsed() {
    let text =
        kernel(r#"%a: memref<4xf32, #acme.space<tile, 2>>, %b: memref<4xf32, "constants">, %c: memref<4xf32, 42>"#, "");
    let binary = compile(&text, &Options::new().memory_map(memory_map_from_toml(FILE, Api::Vulkan).unwrap()));
    let classes: Vec<_> = binary.reflection.kernels[0].arguments.iter().flat_map(|it| it.storage_class).collect();
    assert_eq!(classes, [StorageClass::Workgroup, StorageClass::Uniform, StorageClass::Private]);

    let error = spirlow::compile(&text, &Options::new()).unwrap_err();
    assert!(error.message().contains("#acme.space<tile, 2>: the vulkan map"), "{error}");
    assert!(error.help().unwrap().contains("--memory-map"));
}

#[test]
fn the_base_answers_for_the_rest_and_defaults_to_the_api() {
    let class =
        |text, api, number| memory_map_from_toml(text, api).unwrap().storage_class(&MemorySpace::Number(number));
    assert_eq!(class(FILE, Api::Vulkan, 11), Some(StorageClass::CrossWorkgroup));
    assert_eq!(class("[spaces]", Api::OpenCl, 0), Some(StorageClass::CrossWorkgroup));
    assert_eq!(class("spaces.0 = 'Uniform'", Api::Vulkan, 0), Some(StorageClass::Uniform));
}

#[test]
fn a_file_as_windows_saves_it_means_the_same() {
    let saved = format!("\u{feff}{}", FILE.trim_end().replace('\n', "\r\n").replace("' = ", "'\t=\t"));
    let read = |text| format!("{:?}", memory_map_from_toml(text, Api::Vulkan).unwrap());
    assert_eq!(read(&saved), read(FILE));
}

#[test]
fn a_mistake_has_its_line_and_the_choices() {
    let cases = [
        ("\nbasis = 'vulkan'", 2, "expected `base` or `spaces`"),
        ("\r\n", 1, "the map file is empty"),
        ("base = 'metal'", 1, "vulkan, opencl, extended"),
        ("[spaces]\n1 = 'Shared'", 2, "Workgroup, CrossWorkgroup"),
        ("[spaces]\n1 = 'Private'\n1 = 'Uniform'", 3, "given twice"),
        ("[spaces]\n42 = 'Private'\n0x2a = 'Private'", 3, "42 is given twice"),
        ("[spaces]\nscratch = 'Private'", 2, "'\"scratch\"'"),
        ("[spaces]\n'1 2' = 'Private'", 2, "not an MLIR attribute"),
        ("[spaces]\n1 = 3", 2, "expected a string"),
        ("[spaces]\n'#spirv.storage_class<Uniform>' = 'Private'", 2, "always means Uniform"),
    ];
    for (text, line, words) in cases {
        let error = memory_map_from_toml(text, Api::Vulkan).unwrap_err();
        let report = error.report("map.toml").to_string();
        assert!(report.starts_with(&format!("map.toml:{line}:")) && report.contains(words), "{report}");
    }
}
