//! The promise: whatever `compile` accepts, `spirv-val` accepts for the target.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    use spirlow::Target;
    for target in [Target::Vulkan1_1, Target::Vulkan1_3, Target::OpenCl2_2] {
        if let Ok(binary) = spirlow::compile(text, &spirlow::Options::new().target(target)) {
            spirlow_fuzz::validate_once(&binary.to_bytes(), target.name()).unwrap();
        }
    }
});
