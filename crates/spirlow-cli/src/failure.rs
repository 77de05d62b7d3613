//! How a command fails: what goes to standard error, and the exit status.

use std::io::{IsTerminal, Write};
use std::process::ExitCode;

pub type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub enum Failure {
    /// The command line is wrong.
    Usage(String),
    /// A file or a device failed us.
    Message(String),
    /// The input called `file` was refused.
    Input { file: String, error: spirlow::Error },
    /// All that there is to say has been printed.
    Reported,
}

impl Failure {
    /// Prints the failure. A command that goes on after an error calls this itself, and ends with `Reported`.
    pub fn print(&self) {
        let colored = is_colored(&std::io::stderr());
        let text = match self {
            Self::Usage(message) | Self::Message(message) if colored => format!("\x1b[1;31merror:\x1b[0m {message}\n"),
            Self::Usage(message) | Self::Message(message) => format!("error: {message}\n"),
            Self::Input { file, error } => error.report(file).colored(colored).to_string(),
            Self::Reported => return,
        };
        print_to_stderr(&text);
    }

    pub fn exit_status(&self) -> ExitCode {
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

impl From<spirlow_runtime::Error> for Failure {
    fn from(error: spirlow_runtime::Error) -> Self {
        Self::Message(error.to_string())
    }
}

/// Unlike `eprint!`, this does not panic when standard error is closed: there is nobody left to tell.
pub fn print_to_stderr(text: &str) {
    std::io::stderr().write_all(text.as_bytes()).ok();
}

fn is_colored(stream: &impl IsTerminal) -> bool {
    let variable = |name| std::env::var_os(name).unwrap_or_default();
    let forced = !variable("CLICOLOR_FORCE").is_empty();
    variable("NO_COLOR").is_empty() && (forced || stream.is_terminal() && variable("TERM") != "dumb")
}
