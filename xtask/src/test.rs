//! Runs every test and every example crate, and accounts for those that were left out.

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use crate::Result;
use crate::shell::{cargo, cargo_in, example_crates};

/// The exit status by which an example says that it found no driver.
const LEFT_OUT: i32 = 77;
/// Names that are listed in full before the rest are only counted.
const MOST_LISTED: usize = 200;

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: Vec<String>,
    left_out: Vec<String>,
}

impl Tally {
    /// Runs a `cargo test`, and counts its output while showing it.
    fn run_tests(&mut self, command: &mut Command) -> Result {
        let failed_before = self.failed.len();
        let mut tests = command.stdout(Stdio::piped()).spawn()?;
        for line in BufReader::new(tests.stdout.take().ok_or("cargo has no output")?).split(b'\n') {
            let line = String::from_utf8_lossy(&line?).into_owned();
            println!("{line}");
            self.count(line.trim_end());
        }
        if !tests.wait()?.success() && self.failed.len() == failed_before {
            self.failed.push("cargo test: a build or a test binary ended early".into());
        }
        Ok(())
    }

    /// Counts a line such as `test name ... ok`.
    fn count(&mut self, line: &str) {
        let Some((name, verdict)) = line.strip_prefix("test ").and_then(|rest| rest.rsplit_once(" ... ")) else {
            return;
        };
        match verdict.split(',').next() {
            Some("ok") => self.passed += 1,
            Some("ignored") => self.left_out.push(name.trim().into()),
            Some("FAILED") => self.failed.push(name.trim().into()),
            _ => {}
        }
    }
}

pub fn run() -> Result {
    let mut tally = Tally::default();
    tally.run_tests(&mut cargo("test --workspace --no-fail-fast"))?;
    for folder in example_crates()? {
        let name = format!("example {}", folder.file_name().unwrap_or_default().display());
        println!("\n{name}:");
        match cargo_in(&folder, "run --quiet").status()?.code() {
            Some(0) => tally.passed += 1,
            Some(LEFT_OUT) => tally.left_out.push(name),
            _ => tally.failed.push(name),
        }
        if folder.join("tests").exists() {
            tally.run_tests(&mut cargo_in(&folder, "test --test *"))?;
        }
    }

    list("Failed", &tally.failed);
    list("Left out for want of an outside tool, which `cargo xtask tools` installs", &tally.left_out);
    println!("\n{} passed, {} failed, {} skipped", tally.passed, tally.failed.len(), tally.left_out.len());
    match (tally.failed.is_empty(), tally.left_out.is_empty() || std::env::var_os("CI").is_none()) {
        (false, _) => Err("some tests failed".into()),
        (_, false) => Err("CI must leave no test out".into()),
        _ => Ok(()),
    }
}

fn list(heading: &str, names: &[String]) {
    if !names.is_empty() {
        println!("\n{heading}:");
    }
    names.iter().take(MOST_LISTED).for_each(|name| println!("  {name}"));
    if names.len() > MOST_LISTED {
        println!("  and {} more, marked above", names.len() - MOST_LISTED);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_of_both_test_harnesses_are_counted() {
        let mut tally = Tally::default();
        let lines = [
            "test a::b ... ok",
            "test [vulkan] copy   ... ignored",
            "test c ... ignored, no driver",
            "test d ... FAILED",
            "test result: ok. 1 passed; 0 failed",
        ];
        lines.into_iter().for_each(|line| tally.count(line));
        assert_eq!(tally.passed, 1);
        assert_eq!(tally.left_out, ["[vulkan] copy", "c"]);
        assert_eq!(tally.failed, ["d"]);
    }
}
