//! The `spirlow` command.

mod args;
mod devices;
mod failure;
mod input;
mod output;
mod table;

use std::process::ExitCode;

use clap::Parser;

use crate::args::Command;
use crate::failure::Failure;

fn main() -> ExitCode {
    let outcome = match Command::parse() {
        Command::Devices => devices::main(),
        Command::Compile(_) | Command::Run(_) | Command::Inspect(_) => Err(Failure::Usage("not there yet".into())),
        Command::Opt(_flags) => Err(Failure::Usage("not there yet".into())),
        Command::Translate(_flags) => Err(Failure::Usage("not there yet".into())),
    };
    outcome.inspect_err(Failure::print).map_or_else(|failure| failure.exit_status(), |()| ExitCode::SUCCESS)
}
