//! The `spirlow` command.

mod args;
mod compile;
mod devices;
mod failure;
mod input;
mod inspect;
mod llvm_tool;
mod npy;
mod opt;
mod output;
mod restart;
mod run;
mod table;
mod translate;

use std::process::ExitCode;

use clap::Parser;

use crate::args::Command;
use crate::failure::Failure;

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Compile(args) => compile::main(&args),
        Command::Run(args) => run::main(&args),
        Command::Inspect(args) => inspect::main(&args),
        Command::Devices => devices::main(),
        Command::Opt(flags) => opt::main(flags.words),
        Command::Translate(flags) => translate::main(flags.words),
    };
    outcome.inspect_err(Failure::print).map_or_else(|failure| failure.exit_status(), |()| ExitCode::SUCCESS)
}
