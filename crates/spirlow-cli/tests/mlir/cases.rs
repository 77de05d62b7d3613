//! `// RUN: compile-cases %s`: compiles each `// -----` chunk of a file on its own, and judges it by its comments.
//!
//! ```text
//! // TARGET: vulkan1.0 vulkan1.3     each is tried; the first chunk gives the default
//! // EXPECT: valid                   spirv-val accepts it for the target; or: error REGEX
//! // HAS: REGEX                      some line of the disassembly matches; LACKS: none does
//! ```
//!
//! The first chunk is no case. If it has the lines `// DECLARATIONS` and `// BODY`, it is a frame: what a case has
//! before its own `// BODY` goes to the first, and the rest to the second.

use regex_lite::RegexBuilder;

use crate::script::{Result, execute, succeed, without_source_lines};

const BODY: &str = "// BODY\n";

pub fn compile_all(file: &str) -> Result<()> {
    let (head, cases) = file.split_once("// -----\n").ok_or("the file has no cases")?;
    for case in cases.split("// -----\n") {
        let (declarations, body) = case.split_once(BODY).unwrap_or((case, ""));
        let framed = head.replace(BODY, body).replace("// DECLARATIONS\n", declarations);
        let text = if head.contains(BODY) { &framed } else { case };
        let targets = directives(case, "TARGET").chain(directives(head, "TARGET")).next().ok_or("no TARGET")?;
        for target in targets.split(' ') {
            let about = case.lines().next().unwrap_or_default();
            judge(case, text, target).map_err(|problem| format!("{about}\nfor {target}: {problem}"))?;
        }
    }
    Ok(())
}

fn directives<'a>(text: &'a str, name: &'a str) -> impl Iterator<Item = &'a str> {
    text.lines().filter_map(move |line| line.strip_prefix("// ")?.strip_prefix(name)?.strip_prefix(": "))
}

fn expect(pattern: &str, wanted: bool, output: &[u8]) -> Result<()> {
    let regex = RegexBuilder::new(pattern).multi_line(true).build().map_err(|error| error.to_string())?;
    let output = String::from_utf8_lossy(output);
    if regex.is_match(&output) != wanted {
        return Err(format!("/{pattern}/ should {}match:\n{output}", if wanted { "" } else { "not " }));
    }
    Ok(())
}

fn judge(case: &str, text: &str, target: &str) -> Result<()> {
    let compile = ["spirlow", "compile", "-", "--target", target, "-o", "-"];
    let expectation = directives(case, "EXPECT").next().ok_or("no EXPECT")?;
    if let Some(cause) = expectation.strip_prefix("error ") {
        let output = execute(&compile, text.as_bytes())?;
        if output.status.code() != Some(1) {
            return Err(format!("it should be refused, but ended with {}", output.status));
        }
        return expect(cause, true, &without_source_lines(&output.stderr));
    }
    let binary = succeed(&compile, text.as_bytes())?;
    succeed(&["spirv-val", "--target-env", target, "-"], &binary)?;
    let assembly = succeed(&["spirv-dis", "--no-color", "-"], &binary)?;
    directives(case, "HAS").try_for_each(|pattern| expect(pattern, true, &assembly))?;
    directives(case, "LACKS").try_for_each(|pattern| expect(pattern, false, &assembly))
}
