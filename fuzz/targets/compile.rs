//! The promise: whatever `compile` accepts, `spirv-val` accepts for the target.

#![no_main]

use libfuzzer_sys::Corpus;
use spirlow::{IndexWidth, Module, Options, Scalars, Target};

/// On a few megabytes, `spirv-val` alone takes longer than an input may.
const MOST_WORDS: usize = 1 << 18;

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    // Texts that do not verify would crowd out the rest, and `parse` covers them.
    if Module::parse(text).and_then(|module| module.verify()).is_err() {
        return Corpus::Reject;
    }
    let wide = Options::new().index_width(IndexWidth::Bits64).scalars(Scalars::PushConstants);
    for (target, options) in
        [(Target::Vulkan1_1, wide), (Target::Vulkan1_3, Options::new()), (Target::OpenCl2_2, Options::new())]
    {
        if let Ok(binary) = spirlow::compile(text, &options.target(target))
            && binary.words.len() <= MOST_WORDS
        {
            spirlow_fuzz::validate_once(&binary.to_bytes(), target.name()).unwrap();
        }
    }
    Corpus::Keep
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    spirlow_fuzz::mutate_mlir(data, size, most, seed)
});
