//! Writes the manual pages and the shell completions into a `share` folder, for `cargo xtask dist`.

#[allow(dead_code, reason = "only the grammar is needed here")]
#[path = "../src/args.rs"]
mod args;

use std::path::PathBuf;

use clap::CommandFactory;
use clap_complete::Shell;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let share = PathBuf::from(std::env::args_os().nth(1).ok_or("name the folder to write to")?);
    let folder = |name| std::fs::create_dir_all(share.join(name)).map(|()| share.join(name));
    clap_mangen::generate_to(args::Command::command(), folder("man/man1")?)?;
    let shells = [
        (Shell::Bash, "bash-completion/completions"),
        (Shell::Zsh, "zsh/site-functions"),
        (Shell::Fish, "fish/vendor_completions.d"),
    ];
    for (shell, name) in shells {
        clap_complete::generate_to(shell, &mut args::Command::command(), "spirlow", folder(name)?)?;
    }
    Ok(())
}
