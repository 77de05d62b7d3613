//! A project with memory spaces of its own tells Spirlow what they mean.

use spirlow::{BuiltinMap, MemorySpace, MemorySpaceMap, Options, StorageClass};

/// `#acme.space<tile, BANK>` is workgroup memory, `#acme.space<table>` is a uniform buffer, and the rest is as usual.
struct Acme;

impl MemorySpaceMap for Acme {
    fn storage_class(&self, space: &MemorySpace) -> Option<StorageClass> {
        match space.parameters_of("acme.space").as_deref() {
            Some(["tile", "0" | "1" | "2" | "3"]) => Some(StorageClass::Workgroup),
            Some(["table"]) => Some(StorageClass::Uniform),
            _ => BuiltinMap::Vulkan.storage_class(space),
        }
    }

    fn memory_space(&self, class: StorageClass) -> Option<MemorySpace> {
        match class {
            StorageClass::Workgroup => Some(MemorySpace::dialect("acme.space", ["tile", "0"])),
            StorageClass::Uniform => Some(MemorySpace::dialect("acme.space", ["table"])),
            _ => BuiltinMap::Vulkan.memory_space(class),
        }
    }

    fn name(&self) -> &str {
        "acme"
    }
}

const KERNEL: &str = include_str!("reverse.mlir");

fn main() -> Result<(), Box<dyn std::error::Error>> {
    spirlow::check_round_trip(&Acme, &[MemorySpace::dialect("acme.space", ["table"]), MemorySpace::ABSENT])?;

    let options = Options::new().memory_map(Acme);
    let binary = spirlow::compile(KERNEL, &options)?;
    let kernel = &binary.reflection.kernels[0];
    println!("{} uses {} bytes of workgroup memory", kernel.name, kernel.workgroup_memory_bytes);
    assert_eq!(kernel.workgroup_memory_bytes, 64 * 4);
    assert_eq!(kernel.arguments[0].storage_class, Some(StorageClass::Uniform));

    let error = spirlow::compile(&KERNEL.replace("tile, 2", "tile, 9"), &options).expect_err("there is no bank 9");
    println!("With a bank that the map does not know:\n{}", error.report("reverse.mlir"));
    assert!(error.message().contains("#acme.space<tile, 9>") && error.message().contains("the acme map"));
    Ok(())
}
