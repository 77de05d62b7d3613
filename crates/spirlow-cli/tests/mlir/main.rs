//! Runs each `.mlir` file under this folder by its `// RUN:` lines.
//!
//! ```text
//! // RUN: spirlow opt %s --cse | check                    CHECK, CHECK-NEXT, -SAME, -NOT, -DAG, -LABEL, -COUNT-n
//! // RUN: spirlow opt %s --split-input-file --verify-diagnostics
//! // RUN: spirlow compile %s -o - | spirv-val --target-env vulkan1.3 | spirv-dis | check ASM
//! // RUN: not spirlow compile %s -o - | check ERROR       exit status 1; its standard error goes on
//! // RUN: spirlow opt %s | mlir-opt | check
//! // RUN: round-trip %s                                   both forms read back the same, in Spirlow
//! // RUN: llvm-agrees %s                                  and they mean to LLVM what the input means
//! // RUN: compile-cases %s                                each chunk compiles or is refused: see `cases.rs`
//! ```
//!
//! A line that needs a missing tool is reported as ignored, or fails when `CI` is set.

mod cases;
mod check;
mod script;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use libtest_mimic::{Arguments, Trial};

use crate::script::Line;

fn mlir_files(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let inside = |path: PathBuf| if path.is_dir() { mlir_files(&path) } else { vec![path] };
    paths.into_iter().flat_map(inside).filter(|path| path.extension().is_some_and(|end| end == "mlir")).collect()
}

fn main() -> ExitCode {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mlir");
    let may_leave_out = std::env::var_os("CI").is_none();
    let mut trials = Vec::new();
    for path in mlir_files(&root) {
        let name = path.strip_prefix(&root).unwrap().display().to_string();
        let lines = Line::all_of(&path);
        if let Err(problem) = script::lint(&path, &lines) {
            trials.push(Trial::test(name.clone(), move || Err(problem.into())));
        }
        for line in lines {
            let left_out = may_leave_out && line.lacks_a_tool();
            let trial = Trial::test(format!("{name}:{}", line.number), move || Ok(line.run()?));
            trials.push(trial.with_ignored_flag(left_out));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}
