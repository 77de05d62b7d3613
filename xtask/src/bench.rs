//! The benchmarks in `benches/`.

use std::process::Command;

use crate::Result;
use crate::shell::{self, cargo, target_folder};

/// Each step on its own, then the whole program beside LLVM.
pub fn compiler(arguments: &[String]) -> Result {
    shell::run(&mut cargo("bench --package spirlow-benches --bench steps"))?;
    shell::run(with_release_program("versus_llvm")?.args(arguments))
}

pub fn link_order() -> Result {
    shell::run(with_release_program("link_order")?.arg(shell::root().join("crates/spirlow-cli/link-order.ld")))
}

/// Builds `spirlow`, and gives its path to one of the programs in `benches/`.
fn with_release_program(program: &str) -> Result<Command> {
    shell::run(&mut cargo("build --release --package spirlow-cli"))?;
    let mut command = cargo(&format!("run --release --package spirlow-benches --bin {program} --"));
    command.arg(target_folder().join("release/spirlow"));
    Ok(command)
}

/// The emitted code beside GLSL's. The tools' own Vulkan driver would hide the machine's, so it is not named.
pub fn twins(arguments: &[String]) -> Result {
    let mut twins = cargo("run --release --package spirlow-benches --bin twins --");
    if std::env::var_os("VK_ICD_FILENAMES").is_none() && !arguments.iter().any(|argument| argument == "--small") {
        twins.env_remove("VK_ICD_FILENAMES");
    }
    shell::run(twins.args(arguments))
}
