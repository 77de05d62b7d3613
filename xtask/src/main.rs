//! Development tasks: `cargo xtask --help` lists them.

mod bench;
mod difftest;
mod dist;
mod fuzz;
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
    /// Time each step of the compiler, and the whole of it beside LLVM
    Bench(Forwarded),
    /// Time the emitted code beside hand-written GLSL, on a Vulkan device
    Twins(Forwarded),
    /// Regenerate the order of functions that lets the program start quickly; needs valgrind
    LinkOrder,
    /// Compare random kernels on Vulkan, on OpenCL and in a reference interpreter
    Difftest(Forwarded),
    /// Plant five faults in the lowering, one at a time, and show that `difftest` catches each
    Plant,
    /// Run the fuzz targets
    Fuzz {
        /// Which ones [default: all]
        targets: Vec<String>,
        /// How long each one runs
        #[arg(long, default_value_t = 600)]
        seconds: u32,
    },
    /// Build the release archive in target/dist, and try it out
    Dist,
    /// Check that the supported API is compatible with that of a git revision
    Semver {
        /// A tag, a branch or a commit
        revision: String,
    },
    /// Regenerate docs/ops.md, by compiling a sample of each op for each target
    Ops,
    /// Regenerate the grammar tables from SPIRV-Headers
    Grammar {
        /// The folder `include/spirv/unified1` of SPIRV-Headers [default: the one that `tools` installs]
        headers: Option<PathBuf>,
    },
}

/// Arguments for another program, whose own `--help` lists them.
#[derive(clap::Args)]
#[command(disable_help_flag = true)]
struct Forwarded {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Test => test::run(),
        Task::Lint => lint::run(),
        Task::Tools { env: false } => tools::install(),
        Task::Tools { env: true } => tools::print_environment(),
        Task::Bench(Forwarded { arguments }) => bench::compiler(&arguments),
        Task::Twins(Forwarded { arguments }) => bench::twins(&arguments),
        Task::LinkOrder => bench::link_order(),
        Task::Difftest(Forwarded { arguments }) => difftest::run(&arguments),
        Task::Plant => difftest::plant(),
        Task::Fuzz { targets, seconds } => fuzz::run(&targets, seconds),
        Task::Dist => dist::run(),
        Task::Semver { revision } => semver::run(&revision),
        Task::Ops => shell::run(
            shell::cargo("test --package spirlow-cli --test commands ops_page -- --include-ignored")
                .env("SPIRLOW_BLESS", "1"),
        ),
        Task::Grammar { headers } => grammar::generate(&headers.unwrap_or_else(tools::grammar_folder), shell::root()),
    };
    if let Err(error) = outcome {
        eprintln!("error: {error}");
        return ExitCode::FAILURE;
    }
    ExitCode::SUCCESS
}
