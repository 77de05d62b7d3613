//! A valid binary goes through text and comes back valid.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let back = || {
        let module = spirlow::Module::parse(spirlow::Module::decode(bytes)?.to_string())?;
        Ok::<_, spirlow::Error>(module.encode()?.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<u8>>())
    };
    // Few inputs decode, and only those are worth the validator's time.
    if spirlow::Module::decode(bytes).is_ok() {
        let back = back();
        if spirlow_fuzz::validate(bytes, "spv1.6").is_ok() {
            spirlow_fuzz::validate(&back.unwrap(), "spv1.6").unwrap();
        }
    }
});
