//! `// RUN:` lines: commands joined by pipes, with no shell.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Output, Stdio};

use crate::{cases, check};

pub type Result<T = Vec<u8>> = std::result::Result<T, String>;

const SPIRLOW: &str = env!("CARGO_BIN_EXE_spirlow");
const GENERIC: &str = "--mlir-print-op-generic";

pub struct Line {
    pub number: usize,
    file: PathBuf,
    commands: Vec<Vec<String>>,
}

impl Line {
    pub fn all_of(file: &Path) -> Vec<Self> {
        let (mut lines, mut text) = (Vec::new(), String::new());
        for (index, line) in read(file).lines().enumerate() {
            let Some(part) = line.strip_prefix("// RUN:") else { continue };
            text += part.trim_end().trim_end_matches('\\');
            if !part.trim_end().ends_with('\\') {
                let commands = commands(&std::mem::take(&mut text), file);
                lines.push(Self { number: index + 1, file: file.into(), commands });
            }
        }
        lines
    }

    pub fn lacks_a_tool(&self) -> bool {
        self.commands.iter().any(|words| match words.iter().find(|word| *word != "not").map_or("", String::as_str) {
            "spirlow" | "check" | "refute" | "round-trip" => false,
            "compile-cases" => !is_installed("spirv-val"),
            "llvm-agrees" => !is_installed("mlir-opt"),
            tool => !is_installed(tool),
        })
    }

    pub fn run(&self) -> Result<()> {
        self.commands.iter().try_fold(Vec::new(), |input, words| self.command(words, input)).map(drop)
    }

    fn command(&self, words: &[String], input: Vec<u8>) -> Result {
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        match words[..] {
            ["check", ref prefixes @ ..] => {
                let prefixes = if prefixes.is_empty() { &["CHECK"] } else { prefixes };
                check::check(&read(&self.file), prefixes, &String::from_utf8_lossy(&input)).map(|()| input)
            }
            ["compile-cases", file] => cases::compile_all(&read(Path::new(file))).map(|()| input),
            ["refute", prefix] => match check::check(&read(&self.file), &[prefix], &String::from_utf8_lossy(&input)) {
                Err(problem) if problem.contains("match") => Ok(input),
                outcome => Err(format!("the {prefix} lines should not match, but gave {outcome:?}")),
            },
            ["round-trip", ref arguments @ ..] => same_in_both_forms(&["spirlow", "opt"], arguments, &input),
            ["llvm-agrees", ref arguments @ ..] => same_in_both_forms(&["mlir-opt"], arguments, &input),
            ["spirv-val", ..] => succeed(&[&words[..], &["-"]].concat(), &input).map(|_| input),
            ["spirv-dis", ..] => succeed(&[&words[..], &["-"]].concat(), &input),
            ["spirv-as", ..] => succeed(&[&words[..], &["-", "-o", "-"]].concat(), &input),
            ["not", ref words @ ..] => match execute(words, &input)? {
                output if matches!(output.status.code(), Some(1 | 2)) => Ok(without_source_lines(&output.stderr)),
                output => {
                    Err(format!("`{}` should refuse its input, but ended with {}", words.join(" "), output.status))
                }
            },
            _ => succeed(&words, &input),
        }
    }
}

/// Refuses a file in which something would never be run or checked.
pub fn lint(file: &Path, lines: &[Line]) -> Result<()> {
    let (text, words) = (read(file), || lines.iter().flat_map(|line| &line.commands).flatten());
    if lines.is_empty() {
        Err("the file has no RUN line".into())
    } else if text.contains("expected-error") && !words().any(|word| word.ends_with("-verify-diagnostics")) {
        Err("no RUN line verifies the file's expected errors".into())
    } else if text.contains("// CHECK:") && !words().any(|word| word == "check") {
        Err("no RUN line looks at the file's CHECK lines".into())
    } else {
        Ok(())
    }
}

fn read(file: &Path) -> String {
    String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned()
}

/// Splits at pipes and blanks, but not inside quotes. `%s` is the file and `%S` its folder.
fn commands(text: &str, file: &Path) -> Vec<Vec<String>> {
    let (mut commands, mut word, mut quote) = (vec![Vec::new()], String::new(), None);
    for letter in text.chars().chain([' ']) {
        match (letter, quote) {
            ('"' | '\'', None) => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            ('|', None) => commands.push(Vec::new()),
            (' ', None) if word.is_empty() => {}
            (' ', None) => {
                let (path, folder) = (file.to_string_lossy(), file.parent().unwrap().to_string_lossy());
                commands
                    .last_mut()
                    .unwrap()
                    .push(std::mem::take(&mut word).replace("%s", &path).replace("%S", &folder));
            }
            _ => word.push(letter),
        }
    }
    commands
}

fn is_installed(tool: &str) -> bool {
    let name = format!("{tool}{}", std::env::consts::EXE_SUFFIX);
    std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()).any(|folder| folder.join(&name).is_file())
}

pub fn execute(words: &[&str], input: &[u8]) -> Result<Output> {
    let mut command = Command::new(if words[0] == "spirlow" { SPIRLOW } else { words[0] });
    command.args(&words[1..]).env("NO_COLOR", "1").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().map_err(|error| format!("cannot run {}: {error}", words[0]))?;
    let mut stdin = child.stdin.take().unwrap();
    std::thread::scope(|scope| {
        // A command that reads a file leaves its standard input unread.
        scope.spawn(move || stdin.write_all(input).ok());
        child.wait_with_output().map_err(|error| error.to_string())
    })
}

pub fn succeed(words: &[&str], input: &[u8]) -> Result {
    let output = execute(words, input)?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    Err(format!("`{}` ended with {}\n{}", words.join(" "), output.status, String::from_utf8_lossy(&output.stderr)))
}

/// A diagnostic quotes the input, in which a check would find its own text.
pub fn without_source_lines(diagnostics: &[u8]) -> Vec<u8> {
    let is_quoted = |line: &&str| line.split_once('|').is_some_and(|(number, _)| number.trim().parse::<u32>().is_ok());
    String::from_utf8_lossy(diagnostics)
        .split_inclusive('\n')
        .filter(|line| !is_quoted(line))
        .collect::<String>()
        .into()
}

/// Checks that the `judge` finds the input in Spirlow's generic form of it, and in Spirlow's custom form of the judge's
/// generic one. Gives that custom form.
fn same_in_both_forms(judge: &[&str], arguments: &[&str], input: &[u8]) -> Result {
    let flags: Vec<&str> = arguments.iter().copied().filter(|word| word.starts_with("--")).collect();
    let expected = succeed(&[judge, arguments, &[GENERIC]].concat(), input)?;
    let generic = succeed(&[&["spirlow", "opt", GENERIC], arguments].concat(), input)?;
    let custom = succeed(&[&["spirlow", "opt"], &flags[..]].concat(), &expected)?;
    for (form, text) in [("generic", &generic), ("custom", &custom)] {
        let read_back = succeed(&[judge, &flags, &[GENERIC]].concat(), text)?;
        let (expected, read_back) = (String::from_utf8_lossy(&expected), String::from_utf8_lossy(&read_back));
        if expected != read_back {
            let (before, after) = expected.lines().zip(read_back.lines()).find(|(a, b)| a != b).unwrap_or_default();
            return Err(format!("the {form} form reads back differently:\n- {before}\n+ {after}"));
        }
    }
    Ok(custom)
}
