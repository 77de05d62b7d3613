//! Development tasks: `cargo xtask --help` lists them.

mod grammar;

use std::error::Error;
use std::path::{Path, PathBuf};

use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Regenerate the grammar tables from SPIRV-Headers
    Grammar {
        /// The folder `include/spirv/unified1` of SPIRV-Headers
        headers: PathBuf,
    },
}

fn main() -> Result<(), Box<dyn Error>> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    match Task::parse() {
        Task::Grammar { headers } => grammar::generate(&headers, &root),
    }
}
