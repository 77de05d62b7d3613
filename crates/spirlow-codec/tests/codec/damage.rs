//! Binaries that are cut short or damaged: an error with its word offset, and never a panic.

use libtest_mimic::Trial;
use spirv::Op;

use crate::steps::{bytes, decode, encode, must, words};
use crate::tools::{Result, inputs, trial};
use crate::{encoding, foreign};

const MUTANTS_OF_EACH: usize = 300;

pub fn trials() -> Vec<Trial> {
    vec![
        trial("damage is located and named", &[], located),
        trial("every truncation of a function is refused", &[], truncated),
        trial("mutants of encoded modules", &[], || {
            encoding::cases().iter().filter_map(|(_, text)| encode(text).ok()).try_for_each(|binary| mutants(&binary))
        }),
        trial("mutants of assembled modules", &["spirv-as"], || {
            inputs("assembly").iter().try_for_each(|(_, _, source)| mutants(&foreign::assemble(source)?))
        }),
    ]
}

/// A binary of version 1.0, whose first instruction of these is at word 10.
pub fn module(bound: u32, instructions: &[(Op, &[u32])]) -> Vec<u32> {
    let preamble: [(Op, &[u32]); 2] = [(Op::Capability, &[1]), (Op::MemoryModel, &[0, 1])];
    let mut words = vec![spirv::MAGIC_NUMBER, 0x1_0000, 0, bound, 0];
    for (opcode, operands) in preamble.iter().chain(instructions) {
        words.push((operands.len() as u32 + 1) << 16 | *opcode as u32);
        words.extend_from_slice(operands);
    }
    words
}

/// A function whose first instruction of these is at word 22.
fn function(body: &[(Op, &[u32])]) -> Vec<u32> {
    let start: [(Op, &[u32]); 4] =
        [(Op::TypeVoid, &[1]), (Op::TypeFunction, &[2, 1]), (Op::Function, &[1, 3, 0, 2]), (Op::Label, &[4])];
    module(20, &[&start, body, &[(Op::FunctionEnd, &[])]].concat())
}

fn located() -> Result {
    let with = |index: usize, word: u32| {
        let mut words = module(9, &[(Op::TypeVoid, &[1])]);
        words[index] = word;
        words
    };
    let cases = [
        (with(0, 0x7f45_4c46), 0, "magic number"),
        (with(1, 0x2_0000), 1, "is not a version"),
        (with(3, u32::MAX), 3, "id bound"),
        (with(10, Op::TypeVoid as u32), 10, "word count of 0"),
        (with(10, 0xffff_0000 | Op::TypeVoid as u32), 10, "truncated"),
        (with(10, 0x2_ffff), 10, "opcode 65535"),
        (with(11, 9), 11, "bound of 9"),
        (with(6, 777_777), 6, "not a value of Capability"),
        (module(9, &[(Op::TypeVoid, &[1]), (Op::TypeBool, &[1])]), 13, "defined twice"),
        (module(9, &[(Op::TypeVector, &[1, 2, 4])]), 12, "nothing defines the id %2"),
        (module(9, &[(Op::TypeInt, &[1, 32])]), 10, "is missing"),
        (module(9, &[(Op::TypeBool, &[1, 1])]), 12, "more words than operands"),
        (module(9, &[(Op::Extension, &[0x4141_4141])]), 11, "string does not end"),
        (module(9, &[(Op::TypeInt, &[1, 64, 0]), (Op::Constant, &[1, 2, 7])]), 14, "width of its type"),
        (module(9, &[(Op::ConstantTrue, &[1, 1])]), 10, "not a type"),
        (function(&[]), 22, "no terminator"),
        (function(&[(Op::Branch, &[4])]), 22, "first block"),
        (function(&[(Op::Branch, &[2])]), 22, "not a block"),
        (function(&[(Op::TypeBool, &[5]), (Op::Return, &[])]), 22, "cannot stand in a function"),
    ];
    for (words, offset, cause) in cases {
        let error = decode(&bytes(&words)).err().ok_or(cause)?;
        assert!(error.message().contains(cause), "{}, not {cause}", error.message());
        assert_eq!(error.loc().offset(), Some(offset), "{cause}");
    }
    Ok(())
}

fn truncated() -> Result {
    let whole = bytes(&function(&[(Op::Branch, &[5]), (Op::Label, &[5]), (Op::Return, &[])]));
    must("the whole", decode(&whole))?;
    // A module may end after its memory model, and after each type.
    for length in (0..whole.len()).filter(|length| ![40, 48, 60].contains(length)) {
        let error = decode(&whole[..length]).err().ok_or_else(|| format!("{length} bytes were taken"))?;
        assert!(error.loc().offset().is_some_and(|offset| offset <= length / 4), "{length} bytes: {error:?}");
    }
    Ok(())
}

/// Each mutant is refused at a place, or decodes to text that can be read back.
fn mutants(binary: &[u8]) -> Result {
    let original = words(binary);
    let mut state = 0x9e37_79b9_7f4a_7c15u64;
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % bound
    };
    let count = std::env::var("SPIRLOW_MUTANTS").map_or(Ok(MUTANTS_OF_EACH), |count| count.parse())?;
    for _ in 0..count {
        let mut words = original.clone();
        for _ in 0..=below(2) {
            let (at, other) = (5 + below(words.len() - 5), 5 + below(words.len() - 5));
            match below(5) {
                0 => words[at] ^= 1 << below(32),
                1 => words[at] = below(original[3] as usize + 1) as u32,
                2 => words[at] = words[at].wrapping_add(below(5) as u32).wrapping_sub(2),
                3 => words[at] = words[other],
                _ => words.swap(at, other),
            }
        }
        match decode(&bytes(&words)) {
            Err(error) => assert!(error.loc().offset().is_some(), "{error:?}"),
            Ok(text) => {
                must(&text, crate::steps::parses(&text))?;
                // It may be refused, as nothing has checked what it means.
                drop(encode(&text));
            }
        }
    }
    Ok(())
}
