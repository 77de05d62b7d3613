//! Checks the supported API against that of a git revision.

use crate::shell::{self, cargo, succeeds};
use crate::{Result, tools};

/// `cargo-semver-checks` does not follow re-exports, so the crate whose items `spirlow` re-exports is named too.
const CRATES: [&str; 3] = ["spirlow", "spirlow-runtime", "spirlow-memory-space"];

pub fn run(revision: &str) -> Result {
    if !succeeds(&mut cargo("semver-checks --version")) {
        println!("Installing cargo-semver-checks, which takes some minutes the first time.");
        shell::run(cargo("install --locked cargo-semver-checks --root").arg(tools::prefix().join("cargo")))?;
    }
    let mut check = cargo("semver-checks --baseline-rev");
    shell::run(check.arg(revision).args(CRATES.iter().flat_map(|name| ["--package", name])))
}
