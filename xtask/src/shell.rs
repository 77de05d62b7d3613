//! Running other programs from the workspace's root.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::{Result, tools};

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask is inside the workspace")
}

pub fn target_folder() -> PathBuf {
    root().join(std::env::var_os("CARGO_TARGET_DIR").unwrap_or_else(|| "target".into()))
}

/// A command that starts in the root and sees the installed tools.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command.current_dir(root()).envs(tools::environment());
    command
}

/// Cargo with these space-separated arguments.
pub fn cargo(arguments: &str) -> Command {
    let mut cargo = command(env!("CARGO"));
    cargo.args(arguments.split(' '));
    cargo
}

/// Cargo in a crate that is a workspace of its own. All of those share one build folder.
pub fn cargo_in(folder: &Path, arguments: &str) -> Command {
    let mut cargo = cargo(arguments);
    cargo.current_dir(folder).env("CARGO_TARGET_DIR", target_folder().join("examples"));
    cargo
}

/// The crates under `examples/`, by name.
pub fn example_crates() -> Result<Vec<PathBuf>> {
    let entries = std::fs::read_dir(root().join("examples"))?.flatten();
    let mut crates: Vec<_> =
        entries.map(|entry| entry.path()).filter(|path| path.join("Cargo.toml").exists()).collect();
    crates.sort();
    Ok(crates)
}

fn describe(command: &Command) -> String {
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    words.map(OsStr::to_string_lossy).collect::<Vec<_>>().join(" ")
}

/// Runs a command to its end, and fails if it does.
pub fn run(command: &mut Command) -> Result {
    output(command.stdout(Stdio::inherit())).map(drop)
}

/// Like [`run`], but returns what the command printed.
pub fn output(command: &mut Command) -> Result<String> {
    let text = describe(command);
    let done = command.stderr(Stdio::inherit()).output().map_err(|error| format!("cannot start `{text}`: {error}"))?;
    if done.status.success() { Ok(String::from_utf8(done.stdout)?) } else { Err(format!("`{text}` failed").into()) }
}

/// Whether a command starts and succeeds. It prints nothing.
pub fn succeeds(command: &mut Command) -> bool {
    command.output().is_ok_and(|done| done.status.success())
}
