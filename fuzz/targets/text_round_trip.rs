//! What we print of a verified module is read back, and prints the same.

#![no_main]

use libfuzzer_sys::Corpus;
use spirlow::Module;

libfuzzer_sys::fuzz_target!(|text: &str| -> Corpus {
    let Some(module) = Module::parse(text).ok().filter(|module| module.verify().is_ok()) else { return Corpus::Reject };
    let printed = module.to_string();
    // `verify` leaves host code alone. Where that is wrong, the whole is printed in generic form, and may not parse.
    if printed.contains("\"builtin.module\"()") {
        return Corpus::Reject;
    }
    let again = Module::parse(printed.as_str()).unwrap_or_else(|error| panic!("{error}\n{printed}"));
    assert_eq!(again.to_string(), printed);
    Corpus::Keep
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    spirlow_fuzz::mutate_mlir(data, size, most, seed)
});
