//! rustfmt, clippy and rustdoc on all code, the crates outside the workspace included.

use crate::Result;
use crate::shell::{self, cargo, cargo_in, example_crates, root};

pub fn run() -> Result {
    shell::run(&mut cargo("fmt --all --check"))?;
    shell::run(&mut cargo("clippy --locked --workspace --all-targets -- -D warnings"))?;
    let mut docs = cargo("doc --no-deps --package spirlow --package spirlow-runtime");
    shell::run(docs.env("RUSTDOCFLAGS", "-D warnings"))?;

    let fuzz = Some(root().join("fuzz")).filter(|folder| folder.join("Cargo.toml").exists());
    for folder in example_crates()?.into_iter().chain(fuzz) {
        shell::run(&mut cargo_in(&folder, "fmt --check"))?;
        shell::run(&mut cargo_in(&folder, "clippy --all-targets -- -D warnings"))?;
    }
    Ok(())
}
