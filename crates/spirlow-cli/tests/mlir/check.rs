//! Matches `// CHECK:` lines against an output, as LLVM's FileCheck does.
//!
//! A pattern is literal text in which any run of blanks stands for any other. `{{regex}}` is a regular expression,
//! `[[NAME:regex]]` also keeps what it matched, and `[[NAME]]` is that text again.

use std::collections::HashMap;
use std::ops::Range;

use regex_lite::{Regex, escape};

struct Directive<'a> {
    line: usize,
    /// What follows the prefix: nothing, `-NEXT` and so on.
    kind: &'a str,
    pattern: &'a str,
}

struct Matcher<'a> {
    output: &'a str,
    variables: HashMap<String, String>,
    /// The end of the last match.
    position: usize,
    /// The matches of the run of `-DAG` lines that is being read. They all start at `position` or later.
    unordered: Vec<Range<usize>>,
    forbidden: Vec<&'a Directive<'a>>,
}

pub fn check(source: &str, prefixes: &[&str], output: &str) -> Result<(), String> {
    let syntax =
        Regex::new(&format!(r"//\s*(?:{})(-NEXT|-SAME|-NOT|-DAG|-LABEL|-COUNT-\d+)?:(.*)", prefixes.join("|")));
    let syntax = syntax.map_err(|error| error.to_string())?;
    let directive = |(index, line)| {
        let found = syntax.captures(line)?;
        let kind = found.get(1).map_or("", |kind| kind.as_str());
        Some(Directive { line: index + 1, kind, pattern: found.get(2)?.as_str().trim() })
    };
    let directives: Vec<_> = source.lines().enumerate().filter_map(directive).collect();
    if directives.is_empty() {
        return Err(format!("the file has no line for {}", prefixes.join(" or ")));
    }
    let mut matcher =
        Matcher { output, variables: HashMap::new(), position: 0, unordered: Vec::new(), forbidden: Vec::new() };
    for (index, directive) in directives.iter().enumerate() {
        let next_label = directives[index + 1..].iter().find(|later| later.kind == "-LABEL");
        matcher.apply(directive, next_label.filter(|_| directive.kind != "-LABEL"))?;
    }
    matcher.end_unordered()?;
    matcher.check_forbidden(output.len())
}

impl<'a> Matcher<'a> {
    fn apply(&mut self, directive: &'a Directive<'a>, next_label: Option<&Directive<'_>>) -> Result<(), String> {
        if directive.kind != "-DAG" {
            self.end_unordered()?;
        }
        let label = next_label.map(|label| self.find(label, self.position..self.output.len())).transpose()?;
        let end = label.flatten().map_or(self.output.len(), |label| label.start);
        let line_end = |from: usize| self.output[from..].find('\n').map_or(self.output.len(), |length| from + length);
        let this_line_end = line_end(self.position);
        let next_line = (this_line_end + 1).min(self.output.len());
        let range = match directive.kind {
            "-NOT" => {
                self.forbidden.push(directive);
                return Ok(());
            }
            "-DAG" => return self.find_unordered(directive, end),
            "-SAME" => self.position..this_line_end,
            "-NEXT" => next_line..line_end(next_line),
            _ => self.position..end,
        };
        let mut start = range.start;
        for _ in 0..directive.kind.strip_prefix("-COUNT-").map_or(1, |count| count.parse().unwrap()) {
            let found =
                self.find(directive, start..range.end)?.ok_or_else(|| self.failure(directive, "finds no match"))?;
            self.check_forbidden(found.start)?;
            (self.position, start) = (found.end, found.end);
        }
        Ok(())
    }

    fn find_unordered(&mut self, directive: &Directive<'_>, end: usize) -> Result<(), String> {
        let mut start = self.position;
        loop {
            let found = self.find(directive, start..end)?.ok_or_else(|| self.failure(directive, "finds no match"))?;
            match self.unordered.iter().find(|taken| taken.start < found.end && found.start < taken.end) {
                Some(taken) => start = taken.end.min(end),
                None => {
                    self.unordered.push(found);
                    return Ok(());
                }
            }
        }
    }

    fn end_unordered(&mut self) -> Result<(), String> {
        if let Some(first) = self.unordered.iter().map(|found| found.start).min() {
            self.check_forbidden(first)?;
            self.position = self.unordered.drain(..).map(|found| found.end).max().unwrap();
        }
        Ok(())
    }

    fn check_forbidden(&mut self, end: usize) -> Result<(), String> {
        for directive in std::mem::take(&mut self.forbidden) {
            if let Some(found) = self.find(directive, self.position..end)? {
                self.position = found.start;
                return Err(self.failure(directive, "matches"));
            }
        }
        Ok(())
    }

    /// The first match in a range of the output. It defines the pattern's variables.
    fn find(&mut self, directive: &Directive<'_>, range: Range<usize>) -> Result<Option<Range<usize>>, String> {
        let (regex, echoes) = self.compile(directive.pattern).map_err(|problem| self.failure(directive, &problem))?;
        let echoed =
            |found: &regex_lite::Captures<'_>| echoes.iter().all(|(echo, name)| found[&**echo] == found[&**name]);
        let Some(found) = regex.captures_iter(&self.output[range.clone()]).find(echoed) else { return Ok(None) };
        for name in regex.capture_names().flatten() {
            self.variables.insert(name.into(), found[name].into());
        }
        Ok(found.get(0).map(|whole| range.start + whole.start()..range.start + whole.end()))
    }

    /// The regular expression, and the pairs of its groups that must match the same text.
    fn compile(&self, pattern: &str) -> Result<(Regex, Vec<(String, String)>), String> {
        let special = Regex::new(r"\{\{(.+?\}*)\}\}|\[\[\$?(\w+)(?::((?:\[[^\]]*\]|[^\[])+?))?\]\]|[ \t]+").unwrap();
        let (mut regex, mut echoes, mut done) = (String::from("(?m)"), Vec::new(), 0);
        for found in special.captures_iter(pattern) {
            let whole = found.get(0).unwrap();
            regex += &escape(&pattern[std::mem::replace(&mut done, whole.end())..whole.start()]);
            regex += &match [1, 2, 3].map(|group| found.get(group).map(|part| part.as_str())) {
                [Some(inner), ..] => format!("(?:{inner})"),
                [_, Some(name), Some(inner)] => format!("(?<{name}>{inner})"),
                [_, Some(name), None] if regex.contains(&format!("(?<{name}>")) => {
                    echoes.push((format!("echo{}", echoes.len()), name.into()));
                    format!(r"(?<echo{}>[\w%@^$.#-]+)", echoes.len() - 1)
                }
                [_, Some(name), None] => escape(self.variables.get(name).ok_or(format!("uses the undefined {name}"))?),
                _ => r"[ \t]+".into(),
            };
        }
        if pattern.is_empty() {
            return Err("is empty".into());
        }
        Ok((Regex::new(&(regex + &escape(&pattern[done..]))).map_err(|error| error.to_string())?, echoes))
    }

    fn failure(&self, directive: &Directive<'_>, problem: &str) -> String {
        let start = self.output[..self.position].rfind('\n').map_or(0, |newline| newline + 1);
        let shown: Vec<_> = self.output[start..].lines().take(40).collect();
        let Directive { line, kind, pattern } = directive;
        format!("line {line}: the check{kind} `{pattern}` {problem} in the output from here on:\n{}", shown.join("\n"))
    }
}
