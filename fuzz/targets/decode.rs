//! Any bytes are decoded and inspected, or refused.

#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(module) = spirlow::Module::decode(bytes) {
        let _ = module.to_string();
    }
    if let Ok(binary) = spirlow::Binary::from_bytes(bytes) {
        let _ = (binary.reflection.to_json(), binary.call_graph());
    }
});
