//! What we print of a verified module is read back, and prints the same.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(module) = spirlow::Module::parse(text)
        && module.verify().is_ok()
    {
        let printed = module.to_string();
        let again = spirlow::Module::parse(printed.as_str()).unwrap_or_else(|error| panic!("{error}\n{printed}"));
        assert_eq!(again.to_string(), printed);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    spirlow_fuzz::mutate_mlir(data, size, most, seed)
});
