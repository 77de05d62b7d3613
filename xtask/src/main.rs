//! Development tasks: `cargo xtask --help` lists them.

mod dist;
mod grammar;
mod lint;
mod semver;
mod shell;
mod test;
mod tools;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Development tasks for Spirlow
#[derive(Parser)]
#[command(name = "cargo xtask")]
enum Task {
    /// Run the tests and the examples, and list those left out for want of an outside tool
    Test,
    /// Check all code with rustfmt, clippy and rustdoc
    Lint,
    /// Install the outside tools that tests use: spirv-val, glslang, LLVM 22, lavapipe, the validation layer, PoCL
    Tools {
        /// Install nothing; print the shell commands that make the installed tools visible
        #[arg(long)]
        env: bool,
    },
    /// Build the release archive in target/dist, and try it out
    Dist,
    /// Check that the supported API is compatible with that of a git revision
    Semver {
        /// A tag, a branch or a commit
        revision: String,
    },
    /// Regenerate the grammar tables from SPIRV-Headers
    Grammar {
        /// The folder `include/spirv/unified1` of SPIRV-Headers [default: the one that `tools` installs]
        headers: Option<PathBuf>,
    },
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Test => test::run(),
        Task::Lint => lint::run(),
        Task::Tools { env: false } => tools::install(),
        Task::Tools { env: true } => tools::print_environment(),
        Task::Dist => dist::run(),
        Task::Semver { revision } => semver::run(&revision),
        Task::Grammar { headers } => grammar::generate(&headers.unwrap_or_else(tools::grammar_folder), shell::root()),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
