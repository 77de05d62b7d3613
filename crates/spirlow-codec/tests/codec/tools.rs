//! Test inputs, and the outside programs that make and judge binaries.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use libtest_mimic::{Failed, Trial};

pub type Result<T = ()> = std::result::Result<T, Failed>;

/// A test that is left out unless all of `tools` are on the path.
pub fn trial(name: impl Into<String>, tools: &[&str], test: impl FnOnce() -> Result + Send + 'static) -> Trial {
    let path = env::var_os("PATH").unwrap_or_default();
    let is_there = |tool: &&str| {
        env::split_paths(&path).any(|folder| folder.join(tool).with_extension(env::consts::EXE_EXTENSION).exists())
    };
    Trial::test(name, test).with_ignored_flag(!tools.iter().all(is_there))
}

/// The name, the path and the text of each file in a folder of inputs.
pub fn inputs(folder: &str) -> Vec<(String, PathBuf, String)> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/codec").join(folder)).unwrap();
    let mut inputs: Vec<_> = entries
        .map(|entry| entry.unwrap())
        .map(|entry| {
            (
                format!("{folder}/{}", entry.file_name().display()),
                entry.path(),
                fs::read_to_string(entry.path()).unwrap(),
            )
        })
        .collect();
    inputs.sort();
    inputs
}

/// What follows `marker` on each line of `text` that starts with it.
pub fn directives<'a>(text: &'a str, marker: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| line.trim().strip_prefix(marker)).map(str::trim)
}

/// Runs a command line in a folder of its own that holds `input` as the file `in`, and gives the file `out`.
pub fn run(line: &str, more: &[&Path], input: &[u8]) -> Result<Vec<u8>> {
    let folder = tempfile::tempdir()?;
    fs::write(folder.path().join("in"), input)?;
    let mut words = line.split_whitespace();
    let output = Command::new(words.next().unwrap()).args(words).args(more).current_dir(&folder).output()?;
    if !output.status.success() {
        return Err(format!("{line}: {}", String::from_utf8_lossy(&[output.stdout, output.stderr].concat())).into());
    }
    Ok(fs::read(folder.path().join("out")).unwrap_or_default())
}

pub fn validate(binary: &[u8]) -> Result {
    run("spirv-val in", &[], binary).map(drop)
}
