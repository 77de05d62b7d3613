//! Binaries that other tools made: shaders of every stage from glslang, and rarer forms from assembly.
//!
//! An assembly file says `; VERSION: 1.N`, and `; HAS: text` for each piece that its decoded text must hold.
//! `mlir-opt` must read that text and give it back unharmed, unless the file says `LLVM REFUSES: why`.

use std::path::Path;

use libtest_mimic::Trial;

use crate::steps::{self, must, round_trip};
use crate::tools::{Result, directives, inputs, run, trial, validate};

/// Flags for glslang, and whether `spirv-opt` then has its turn.
const BUILDS: [(&str, bool); 4] = [("-g", false), ("-g0", true), ("-gVS", false), ("-gVS", true)];

pub fn trials() -> Vec<Trial> {
    let mut trials = Vec::new();
    for (name, _, source) in inputs("assembly") {
        trials.push(trial(name, &["spirv-as", "spirv-val", "mlir-opt"], move || {
            let text = check(&assemble(&source)?, &source)?;
            match directives(&source, "; HAS:").find(|piece| !text.contains(piece)) {
                Some(piece) => Err(format!("there is no `{piece}` in\n{text}").into()),
                None => Ok(()),
            }
        }));
    }
    for (name, path, source) in inputs("glsl") {
        for (flags, optimised) in BUILDS {
            let (name, path) = (format!("{name} {flags}{}", if optimised { " -O" } else { "" }), path.clone());
            let source = source.clone();
            trials.push(trial(name.trim(), &["glslang", "spirv-opt", "spirv-val", "mlir-opt"], move || {
                let binary = compile(&path, flags)?;
                check(&if optimised { run("spirv-opt -O in -o out", &[], &binary)? } else { binary }, &source).map(drop)
            }));
        }
    }
    trials
}

pub fn assemble(source: &str) -> Result<Vec<u8>> {
    let version = directives(source, "; VERSION:").next().ok_or("the file has no VERSION")?;
    run(&format!("spirv-as --target-env spv{version} in -o out"), &[], source.as_bytes())
}

fn compile(path: &Path, flags: &str) -> Result<Vec<u8>> {
    let language = if path.extension().is_some_and(|it| it == "hlsl") { "-e main -fhlsl_functionality1" } else { "" };
    run(&format!("glslang -V --target-env vulkan1.2 {language} {flags} -o out"), &[path], &[])
}

/// Gives the decoded text.
fn check(original: &[u8], source: &str) -> Result<String> {
    validate(original)?;
    let (text, again) = round_trip(original)?;
    validate(&again)?;

    let swapped: Vec<u32> = steps::words(original).into_iter().map(u32::swap_bytes).collect();
    assert_eq!(must("decoding the other byte order", steps::decode(&steps::bytes(&swapped)))?, text);

    if !source.contains("LLVM REFUSES:") {
        let generic =
            run("mlir-opt --allow-unregistered-dialect --mlir-print-op-generic in -o out", &[], text.as_bytes())?;
        crate::meaning::compare(
            original,
            &must("encoding what LLVM printed", steps::encode(&String::from_utf8(generic)?))?,
        )?;
    }
    Ok(text)
}
