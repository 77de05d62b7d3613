//! `--verify-diagnostics`: comments such as `// expected-error @+1 {{text}}`.
//!
//! Spirlow stops at the first error of an input, and gives no warnings or remarks. So only errors are compared.

use std::ops::Range;

use regex_lite::Regex;
use spirlow_ir::{Diagnostic, Loc};

const KEYWORD: &str = "expected-error";

struct Expectation<'a> {
    /// Where the comment is.
    loc: Loc,
    /// Counted from the start of the chunk; nothing for `@unknown`.
    line: Option<usize>,
    text: &'a str,
    is_pattern: bool,
}

impl Expectation<'_> {
    fn matches(&self, message: &str) -> bool {
        if !self.is_pattern {
            return message.contains(self.text);
        }
        let mut pieces = self.text.split("{{");
        let mut pattern = regex_lite::escape(pieces.next().unwrap_or_default());
        for (regex, literal) in pieces.map(|piece| piece.rsplit_once("}}").unwrap_or((piece, ""))) {
            pattern += &format!("(?:{regex}){}", regex_lite::escape(literal));
        }
        Regex::new(&pattern).is_ok_and(|pattern| pattern.is_match(message))
    }
}

/// How what happened to a chunk of `text` differs from what its comments expect.
pub(super) fn check(text: &str, chunk: Range<usize>, error: Option<Diagnostic>) -> Vec<Diagnostic> {
    let mut expectations = expectations(text, chunk.clone());
    let mut problems = Vec::new();
    if let Some(error) = error {
        let before = error.loc().offset().and_then(|offset| text.as_bytes().get(chunk.start..offset));
        let line = before.map(|before| before.iter().filter(|&&byte| byte == b'\n').count());
        let is_there = |expected: &Expectation<'_>| expected.line.is_none() || expected.line == line;
        if expectations.iter().any(|expected| is_there(expected) && expected.matches(error.message())) {
            // LLVM often follows an error with a second one about the same op.
            expectations.retain(|expected| !is_there(expected));
        } else {
            problems.push(error.within("unexpected error"));
        }
    }
    let missing = |expected: Expectation<'_>| {
        Diagnostic::error(expected.loc, format!("expected error \"{}\" was not produced", expected.text))
    };
    problems.extend(expectations.into_iter().map(missing));
    problems
}

fn expectations(text: &str, chunk: Range<usize>) -> Vec<Expectation<'_>> {
    let (mut found, mut offset) = (Vec::<Expectation<'_>>::new(), chunk.start);
    let (mut last_plain_line, mut waiting_for_plain_line) = (None, Vec::new());
    for (number, line) in text[chunk].split_inclusive('\n').enumerate() {
        if let Some((before, rest)) = line.split_once(KEYWORD)
            && let Some((place, rest)) = rest.split_once("{{")
            && let Some((text, _)) = rest.rsplit_once("}}")
        {
            let (is_pattern, place) = place.strip_prefix("-re").map_or((false, place), |place| (true, place));
            let line = match place.trim().trim_start_matches('@') {
                "unknown" => None,
                "above" => last_plain_line,
                "below" => {
                    waiting_for_plain_line.push(found.len());
                    Some(number)
                }
                distance => Some(number.saturating_add_signed(distance.parse().unwrap_or(0))),
            };
            found.push(Expectation { loc: Loc::at(offset + before.len()), line, text, is_pattern });
        } else if !(line.contains("expected-") && line.contains("{{")) {
            last_plain_line = Some(number);
            waiting_for_plain_line.drain(..).for_each(|index| found[index].line = Some(number));
        }
        offset += line.len();
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The problems of a text in which `error` is raised at the word `op`.
    fn problems(text: &str, error: Option<&str>) -> Vec<String> {
        let error = error.map(|message| Diagnostic::error(Loc::at(text.find("op").unwrap()), message));
        check(text, 0..text.len(), error).iter().map(|problem| problem.message().to_owned()).collect()
    }

    #[test]
    fn each_way_to_name_a_line_finds_it() {
        for text in [
            "op // expected-error {{bad}}",
            "// expected-error @+2 {{bad}}\n\nop",
            "op\n// expected-error@-1 {{bad}}",
            "// expected-error @below {{bad}}\n// expected-note @below {{x}}\nop",
            "op\n// expected-error @above {{bad}}",
            "op // expected-error-re {{a {{b.d}} (thing)}}",
        ] {
            assert_eq!(problems(text, Some("a bad (thing)")), [""; 0], "{text}");
        }
    }

    #[test]
    fn another_line_or_text_or_no_error_is_a_problem() {
        let both = ["unexpected error: bad", "expected error \"worse\" was not produced"];
        assert_eq!(problems("op // expected-error {{worse}}", Some("bad")), both);
        assert_eq!(problems("op\n// expected-error {{bad}}", Some("bad")).len(), 2);
        assert_eq!(problems("op // expected-error {{worse}}", None), both[1..]);
    }
}
