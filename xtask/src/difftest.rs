//! Differential testing, and the proof that it can fail.

use std::fs;

use crate::Result;
use crate::shell::{self, cargo, command, root, target_folder};

/// A wrong lowering: in this file of `spirlow-passes`, the first text becomes the second.
struct Fault {
    name: &'static str,
    file: &'static str,
    right: &'static str,
    wrong: &'static str,
}

const FAULTS: [Fault; 5] = [
    Fault {
        name: "a packed store leaves the old bits set",
        file: "legalize/storage.rs",
        right: "atomic(b, AtomicKind::AndI, others, buffer, slot.cell);",
        wrong: "let _ = others;",
    },
    Fault {
        name: "a subview drops the offset of its source",
        file: "legalize/flatten/shapes.rs",
        right: "view.offset = view.offset.add(b, skipped);",
        wrong: "view.offset = if offsets.len() == 1 { skipped } else { view.offset.add(b, skipped) };",
    },
    Fault {
        name: "a loop makes one trip too many",
        file: "convert/structured.rs",
        right: "spv::SLessThan }",
        wrong: "if may_wrap { spv::SLessThan } else { spv::SLessThanEqual } }",
    },
    Fault {
        name: "an unsigned atomic minimum is signed",
        file: "convert/atomics.rs",
        right: "spv::AtomicUMin",
        wrong: "spv::AtomicSMin",
    },
    Fault {
        name: "an access picks the wrong one of two buffers",
        file: "legalize/flatten/accesses.rs",
        right: "IntPredicate::Ult, selector",
        wrong: "IntPredicate::Ule, selector",
    },
];

pub fn run(arguments: &[String]) -> Result {
    shell::run(cargo("run --quiet --package spirlow-difftest --").args(arguments))
}

/// Plants each fault in a copy of the tree, and counts the kernels that it takes to notice.
pub fn plant() -> Result {
    let copy = target_folder().join("planted");
    for file in shell::output(command("git").arg("ls-files"))?.lines() {
        fs::create_dir_all(copy.join(file).parent().unwrap_or(&copy))?;
        fs::copy(root().join(file), copy.join(file))?;
    }
    for Fault { name, file, right, wrong } in FAULTS {
        let path = copy.join("crates/spirlow-passes/src").join(file);
        let source = fs::read_to_string(&path)?;
        fs::write(&path, source.replacen(right, wrong, 1))?;
        let mut hunt =
            cargo("run --quiet --package spirlow-difftest -- --only vulkan --bundle 1 --count 3000 --most-failures 1");
        let done = hunt.current_dir(&copy).env("CARGO_TARGET_DIR", copy.join("target")).output()?;
        fs::write(&path, source)?;
        let report = String::from_utf8_lossy(&done.stdout);
        match report.lines().last().and_then(|summary| summary.split_once(" kernels, 1 disagreements")) {
            Some((count, _)) if report.contains(": wrong: ") => println!("{name}: caught after {count} kernels"),
            _ => return Err(format!("not caught: {name}\n{report}{}", String::from_utf8_lossy(&done.stderr)).into()),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_fault_has_one_place_to_go() {
        for fault in FAULTS {
            let source = fs::read_to_string(root().join("crates/spirlow-passes/src").join(fault.file)).unwrap();
            assert_eq!(source.matches(fault.right).count(), 1, "{}", fault.name);
        }
    }
}
