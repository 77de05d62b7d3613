//! Modules that are encoded, then read by `rspirv`, by `spirv-val` and by the decoder.
//!
//! `// -----` parts the cases of a file. `// COUNT: N text` says how many lines of the disassembly hold the text, and
//! `// ERROR: text` that the module is refused with it, on the next line.

use libtest_mimic::Trial;
use rspirv::binary::Disassemble;

use crate::steps::{encode, must, round_trip};
use crate::tools::{Result, directives, inputs, trial, validate};

/// The name and the text of each case.
pub fn cases() -> Vec<(String, String)> {
    let split = |(name, _, text): (String, _, String)| {
        text.split("// -----")
            .enumerate()
            .map(|(index, case)| (format!("{name}#{index}"), case.to_owned()))
            .collect::<Vec<_>>()
    };
    inputs("mlir").into_iter().flat_map(split).collect()
}

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (name, text) in cases() {
        if text.contains("// ERROR:") {
            trials.push(trial(name, &[], move || refused(&text)));
            continue;
        }
        let copy = text.clone();
        trials.push(trial(format!("{name} is valid"), &["spirv-val"], move || {
            validate(&must("encoding", encode(&copy))?)
        }));
        trials.push(trial(name, &[], move || encoded(&text)));
    }
    trials
}

fn encoded(text: &str) -> Result {
    let binary = must("encoding", encode(text))?;
    assert_eq!(must("encoding again", encode(text))?, binary);
    let listing = rspirv::dr::load_bytes(&binary)?.disassemble();
    for (count, piece) in directives(text, "// COUNT:").filter_map(|directive| directive.split_once(' ')) {
        let found = listing.lines().filter(|line| line.contains(piece)).count();
        assert_eq!(found.to_string(), count, "lines with `{piece}` in\n{listing}");
    }
    round_trip(&binary).map(drop)
}

fn refused(text: &str) -> Result {
    let error = encode(text).err().ok_or("the module was encoded")?;
    let before = &text[..error.loc().offset().ok_or("the error has no place")?];
    let wanted = before.lines().chain([""]).collect::<Vec<_>>();
    let wanted = wanted.iter().rev().take(3).find_map(|line| line.trim().strip_prefix("// ERROR: "));
    assert!(wanted.is_some_and(|wanted| error.message().contains(wanted)), "{} after\n{before}", error.message());
    Ok(())
}
