//! Any text is a memory-map file or is refused, and a map can be applied.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(map) = spirlow::memory_map_from_toml(text, spirlow::Api::Vulkan) {
        let mut module =
            spirlow::Module::parse("func.func private @f(memref<4xf32, 42>, memref<f32, #acme.space<tile>>)").unwrap();
        let _ = module.map_spaces(&map);
    }
});
