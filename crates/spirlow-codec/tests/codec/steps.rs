//! The steps between text and words, each in a context of its own, as separate commands take them.

use spirlow_ir::{Context, Ir, Result};
use spirlow_text::{ParseOptions, PrintOptions};
use spirlow_verify::{Strictness, verify_with};

use crate::{meaning, tools};

pub fn encode(text: &str) -> Result<Vec<u8>> {
    let (cx, mut ir) = (Context::new(), Ir::default());
    let root = spirlow_text::parse(&cx, &mut ir, text, &ParseOptions::default())?;
    verify_with(&cx, &ir, root, Strictness::Lenient)?;
    Ok(bytes(&spirlow_codec::encode(&cx, &ir, ir.children(root)[0])?))
}

pub fn decode(binary: &[u8]) -> Result<String> {
    let (cx, mut ir) = (Context::new(), Ir::default());
    let module = spirlow_codec::decode(&cx, &mut ir, binary, spirlow_verify::fits)?;
    verify_with(&cx, &ir, module, Strictness::Lenient)?;
    Ok(spirlow_text::print(&cx, &ir, module, &PrintOptions::default()))
}

pub fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub fn words(bytes: &[u8]) -> Vec<u32> {
    bytes.as_chunks().0.iter().map(|&chunk| u32::from_le_bytes(chunk)).collect()
}

/// For a step that has to succeed.
pub fn must<T>(step: &str, result: Result<T>) -> tools::Result<T> {
    result.map_err(|error| format!("{step}: {} (at {:?})", error.message(), error.loc().offset()).into())
}

/// Decodes and encodes a binary, checks that it says what it said, and gives the text and the new binary.
pub fn round_trip(original: &[u8]) -> tools::Result<(String, Vec<u8>)> {
    let text = must("decoding", decode(original))?;
    let again = must("encoding the decoded text", encode(&text))?;
    meaning::compare(original, &again)?;
    if rspirv::dr::load_bytes(original).is_ok() {
        rspirv::dr::load_bytes(&again)?;
    }
    Ok((text, again))
}

pub fn parses(text: &str) -> Result<()> {
    spirlow_text::parse(&Context::new(), &mut Ir::default(), text, &ParseOptions::default()).map(drop)
}
