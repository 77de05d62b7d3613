//! Errors with their place in the input, and how they are shown to a person.

use std::fmt;
use std::ops::Range;

use spirlow_ir::{Diagnostic, Loc};

/// Why an input was refused. It prints as one line; [`Error::report`] shows the source and the fix as well.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error(Box<Parts>);

#[derive(Clone, PartialEq, Eq, Debug)]
struct Parts {
    kind: ErrorKind,
    main: Note,
    help: Option<String>,
    notes: Vec<Note>,
}

/// The step that refused the input.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The text is not MLIR.
    Parse,
    /// The module breaks a rule of its dialects.
    Verify,
    /// The module has no valid and right SPIR-V for the target.
    Lower,
    /// The module cannot be written as a binary.
    Encode,
    /// The binary is damaged, or is not SPIR-V.
    Decode,
    /// A map file or a stored reflection is wrong.
    Configuration,
}

/// A second place that explains an error.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Note {
    /// What is there.
    pub message: String,
    /// Where it is, if the input was text.
    pub span: Option<Span>,
}

/// A place in a text.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Span {
    /// The bytes of the token at that place.
    pub range: Range<usize>,
    /// Counted from 1.
    pub line: usize,
    /// In characters, counted from 1.
    pub column: usize,
    /// The line before the token, the token and the rest of the line, cut to a length that can be shown.
    excerpt: [String; 3],
}

/// What the places of an error point into.
#[derive(Clone, Copy, Debug)]
pub enum Source<'a> {
    /// Places are byte offsets into this text.
    Text(&'a str),
    /// Places are word offsets.
    Binary,
    /// Places mean nothing to the user.
    Unknown,
}

/// The characters that an excerpt shows at most in each of its parts.
const EXCERPT: usize = 160;

impl Span {
    fn at(text: &str, offset: usize) -> Self {
        let offset = text.floor_char_boundary(offset);
        let (before, after) = text.split_at(offset);
        let line = before.bytes().filter(|&byte| byte == b'\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or_default().trim_start_matches('\u{feff}');
        let after = after.lines().next().unwrap_or_default();

        let in_token = |letter: char| letter.is_alphanumeric() || "_$.".contains(letter);
        let mut letters = after.char_indices().take(EXCERPT);
        let end = match letters.next() {
            Some((_, first)) if in_token(first) || "%@#!^".contains(first) => {
                letters.take_while(|&(_, letter)| in_token(letter)).last().or(Some((0, first)))
            }
            first => first,
        };
        let (token, rest) = after.split_at(end.map_or(0, |(at, letter)| at + letter.len_utf8()));

        // Control characters in the input must not reach a terminal.
        let shown = |letter: char| if letter.is_control() && letter != '\t' { '\u{fffd}' } else { letter };
        let column = before.chars().count() + 1;
        let mut excerpt: [String; 3] = [
            before.chars().skip(column.saturating_sub(EXCERPT + 1)).map(shown).collect(),
            token.chars().map(shown).collect(),
            rest.chars().take(EXCERPT).map(shown).collect(),
        ];
        if column > EXCERPT + 1 {
            excerpt[0].insert_str(0, "...");
        }
        if rest.chars().nth(EXCERPT).is_some() {
            excerpt[2].push_str("...");
        }
        Self { range: offset..offset + token.len(), line, column, excerpt }
    }
}

impl Note {
    fn at(loc: Loc, message: &str, source: Source<'_>) -> Self {
        match (source, loc.offset()) {
            (Source::Text(text), Some(offset)) => Self { message: message.into(), span: Some(Span::at(text, offset)) },
            (Source::Binary, Some(word)) => Self { message: format!("at word offset {word}: {message}"), span: None },
            _ => Self { message: message.into(), span: None },
        }
    }
}

impl ErrorKind {
    pub(crate) fn error(self, message: impl Into<String>) -> Error {
        locate(self, &Diagnostic::error(Loc::UNKNOWN, message), Source::Unknown)
    }
}

/// Turns the places of a diagnostic into lines and columns.
pub fn locate(kind: ErrorKind, diagnostic: &Diagnostic, source: Source<'_>) -> Error {
    Error(Box::new(Parts {
        kind,
        main: Note::at(diagnostic.loc(), diagnostic.message(), source),
        help: diagnostic.help().map(String::from),
        notes: diagnostic.notes().iter().map(|(loc, message)| Note::at(*loc, message, source)).collect(),
    }))
}

impl Error {
    /// The step that refused the input.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause. For a binary it starts with the word offset.
    pub fn message(&self) -> &str {
        &self.0.main.message
    }

    /// Where it is, if the input was text.
    pub fn span(&self) -> Option<&Span> {
        self.0.main.span.as_ref()
    }

    /// The fix, where there is one.
    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    /// Other places that explain it.
    pub fn notes(&self) -> &[Note] {
        &self.0.notes
    }

    /// The whole diagnostic as the command line shows it, for an input called `file`.
    ///
    /// ```text
    /// kernel.mlir:4:12: error: use of undeclared SSA value name
    /// 4 |     return %y
    ///   |            ^^
    /// ```
    pub fn report<'a>(&'a self, file: &'a str) -> Report<'a> {
        Report { error: self, file, colored: false }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(Span { line, column, .. }) = self.span() {
            write!(f, "{line}:{column}: ")?;
        }
        f.write_str(self.message())
    }
}

impl std::error::Error for Error {}

/// An [`Error`] with its source lines, notes and fix. It prints as whole lines.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    error: &'a Error,
    file: &'a str,
    colored: bool,
}

impl Report<'_> {
    /// Whether to use a terminal's colours.
    #[must_use]
    pub fn colored(self, colored: bool) -> Self {
        Self { colored, ..self }
    }

    fn paint(&self, style: &str, text: impl fmt::Display) -> String {
        if self.colored { format!("\x1b[{style}m{text}\x1b[0m") } else { text.to_string() }
    }

    fn entry(&self, f: &mut fmt::Formatter<'_>, label: &str, style: &str, note: &Note) -> fmt::Result {
        let place = match &note.span {
            Some(span) => format!("{}:{}:{}:", self.file, span.line, span.column),
            None => format!("{}:", self.file),
        };
        writeln!(f, "{} {} {}", self.paint("1", place), self.paint(style, label), note.message)?;
        let Some(Span { line, excerpt: [before, token, rest], .. }) = &note.span else { return Ok(()) };
        let gutter = " ".repeat(line.to_string().len());
        let indent: String = before.chars().map(|letter| if letter == '\t' { '\t' } else { ' ' }).collect();
        let carets = self.paint(style, "^".repeat(token.chars().count().max(1)));
        writeln!(f, "{} {before}{token}{rest}", self.paint("1;34", format_args!("{line} |")))?;
        writeln!(f, "{} {indent}{carets}", self.paint("1;34", format_args!("{gutter} |")))
    }
}

impl fmt::Display for Report<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.entry(f, "error:", "1;31", &self.error.0.main)?;
        self.error.notes().iter().try_for_each(|note| self.entry(f, "note:", "1;36", note))?;
        self.error.help().map_or(Ok(()), |help| writeln!(f, "{} {help}", self.paint("1;32", "help:")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn error_at(text: &str, offset: usize) -> Error {
        locate(ErrorKind::Parse, &Diagnostic::error(Loc::at(offset), "wrong"), Source::Text(text))
    }

    #[test]
    fn a_report_has_the_place_the_line_the_notes_and_the_fix() {
        let text = "first\r\n\t%é = foo.bar %x\r\n";
        let diagnostic = Diagnostic::error(Loc::at(14), "wrong").with_note(Loc::at(0), "because").with_help("fix it");
        let error = locate(ErrorKind::Verify, &diagnostic, Source::Text(text));
        assert_eq!(&text[error.span().unwrap().range.clone()], "foo.bar");
        assert_eq!(error.to_string(), "2:7: wrong");
        assert_eq!(
            error.report("k.mlir").to_string(),
            "k.mlir:2:7: error: wrong\n2 | \t%é = foo.bar %x\n  | \t     ^^^^^^^\n\
             k.mlir:1:1: note: because\n1 | first\n  | ^^^^^\nhelp: fix it\n"
        );
    }

    #[test]
    fn a_byte_order_mark_takes_no_column() {
        assert_eq!(error_at("\u{feff}abc", 3).span().unwrap().column, 1);
    }

    #[test]
    fn a_long_line_is_cut_and_control_characters_are_replaced() {
        let text = format!("{0}\x1b[2J{0}", "(".repeat(100_000));
        let report = error_at(&text, 100_000).report("-").to_string();
        assert!(report.starts_with("-:1:100001: error") && report.len() < 1000 && !report.contains('\x1b'), "{report}");
    }

    #[test]
    fn a_place_past_the_end_or_inside_a_character_is_moved() {
        assert_eq!(error_at("é", 1).span().unwrap().range, 0..2);
        assert_eq!(error_at("a\n", 99).to_string(), "2:1: wrong");
    }
}
