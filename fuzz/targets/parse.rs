//! Any text is read or refused, and what is read is verified or refused.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(module) = spirlow::Module::parse(text) {
        let _ = module.verify();
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    spirlow_fuzz::mutate_mlir(data, size, most, seed)
});
