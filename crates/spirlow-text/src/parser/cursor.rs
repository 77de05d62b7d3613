//! Punctuation, keywords, lists, and errors about what comes next.

use std::fmt::Display;

use spirlow_ir::{Diagnostic, Loc, Result, limits};

use super::Parser;

/// Brackets inside each other in text that is only skipped. It bounds how often bad host code is scanned.
const SKIPPED_DEPTH: usize = 8 * limits::TYPE_DEPTH;

const WORD_START: u8 = 1;
/// In keywords and in the names of ops and symbols.
const WORD: u8 = 2;
/// In the names after `%`, `^`, `#` and `!`.
const SUFFIX: u8 = 4;
const DIGIT: u8 = 8;

static CLASSES: [u8; 256] = {
    let (mut classes, mut byte) = ([0; 256], 0);
    while byte < 128 {
        classes[byte as usize] = match byte {
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => WORD_START | WORD | SUFFIX,
            b'0'..=b'9' => WORD | SUFFIX | DIGIT,
            b'$' | b'.' => WORD | SUFFIX,
            b'-' => SUFFIX,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline(always)]
fn is(class: u8, byte: u8) -> bool {
    CLASSES[usize::from(byte)] & class != 0
}

#[inline(always)]
pub(super) fn starts_word(byte: u8) -> bool {
    is(WORD_START, byte)
}

/// The class of a name after a sigil, which is all digits or starts with no digit.
#[inline(always)]
fn suffix_class(first: u8) -> u8 {
    if is(DIGIT, first) { DIGIT } else { SUFFIX }
}

/// How many of these bytes belong to such a name. It has no branch, as the lengths of names are hard to predict.
#[inline(always)]
pub(super) fn suffix_length(window: &[u8; 8]) -> usize {
    let classes = u64::from_le_bytes(window.map(|byte| CLASSES[usize::from(byte)]));
    (!classes & (u64::from(suffix_class(window[0])) * (u64::MAX / 255))).trailing_zeros() as usize / 8
}

impl<'a> Parser<'a> {
    /// Where the next token starts.
    #[inline]
    pub fn loc(&self) -> Loc {
        Loc::at(self.position)
    }

    /// Where the last token ended, for an error about that token.
    pub fn end_of_last_token(&self) -> Loc {
        Loc::at(self.previous_end)
    }

    /// The first byte of the next token, or 0 at the end.
    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.byte_at(self.position)
    }

    #[inline(always)]
    pub(super) fn byte_at(&self, position: usize) -> u8 {
        self.text.as_bytes().get(position).copied().unwrap_or(0)
    }

    #[inline(always)]
    pub(super) fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.position..]
    }

    pub(super) fn at_end(&self) -> bool {
        self.position == self.text.len()
    }

    /// Ends the current token at `end`, and moves on to the next.
    #[inline(always)]
    pub(super) fn advance_to(&mut self, end: usize) {
        self.previous_end = end;
        self.position = end + usize::from(self.byte_at(end) == b' ');
        let next = self.peek();
        if next <= b' ' || next == b'/' {
            self.skip_blanks();
        }
    }

    fn skip_blanks(&mut self) {
        let mut position = self.position;
        loop {
            match self.byte_at(position) {
                b' ' | b'\n' | b'\t' | b'\r' => {
                    // Indentation is skipped eight bytes at a time.
                    let window = self.text.as_bytes()[position + 1..].first_chunk().copied().unwrap_or_default();
                    let others = u64::from_le_bytes(window) ^ u64::from_le_bytes([b' '; 8]);
                    position += 1 + others.trailing_zeros() as usize / 8;
                }
                b'/' if self.byte_at(position + 1) == b'/' => {
                    let comment = &self.text.as_bytes()[position..];
                    position += comment.iter().position(|byte| matches!(byte, b'\n' | b'\r')).unwrap_or(comment.len());
                }
                _ => break,
            }
        }
        self.position = position;
    }

    /// Goes back to a place that [`Parser::loc`] gave, so as to read it in another way.
    pub fn rewind(&mut self, loc: Loc) {
        if let Some(offset) = loc.offset() {
            self.advance_to(offset);
        }
    }

    #[inline(always)]
    pub(super) fn end_of(&self, start: usize, inside: impl Fn(u8) -> bool) -> usize {
        let mut end = start;
        while inside(self.byte_at(end)) {
            end += 1;
        }
        end
    }

    /// The end of the name that starts at `start`, just after a sigil.
    #[inline(always)]
    pub(super) fn suffix_end(&self, start: usize) -> usize {
        let class = suffix_class(self.byte_at(start));
        self.end_of(start, |byte| is(class, byte))
    }

    /// A sigil and the name after it; gives the name.
    pub(super) fn sigil_name(&mut self, what: &str) -> Result<&'a str> {
        let (start, end) = (self.position + 1, self.suffix_end(self.position + 1));
        if start == end {
            return self.error(format!("invalid {what}"));
        }
        self.advance_to(end);
        Ok(&self.text[start..end])
    }

    /// Whether this keyword or punctuation comes next.
    #[inline(always)]
    pub fn at(&self, token: &str) -> bool {
        let after = self.position + token.len();
        self.rest().starts_with(token.as_bytes())
            && match token.as_bytes() {
                [b'-'] => self.byte_at(after) != b'>',
                [b'{'] => self.byte_at(after) != b'-',
                [first, ..] if starts_word(*first) => !is(WORD, self.byte_at(after)),
                _ => true,
            }
    }

    /// Reads this keyword or punctuation if it comes next.
    #[inline(always)]
    pub fn eat(&mut self, token: &str) -> bool {
        let found = self.at(token);
        if found {
            self.advance_to(self.position + token.len());
        }
        found
    }

    #[inline(always)]
    pub fn expect(&mut self, token: &str) -> Result<()> {
        if self.eat(token) { Ok(()) } else { Err(self.missing_token(token)) }
    }

    #[cold]
    pub(super) fn missing_token(&self, token: &str) -> Diagnostic {
        let is_keyword = token.bytes().next().is_some_and(starts_word);
        let loc = if is_keyword { self.loc() } else { Loc::at(self.previous_end) };
        Diagnostic::error(loc, format!("expected '{token}'"))
    }

    /// The word that comes next, without reading it; empty if none does.
    #[inline]
    pub fn peek_keyword(&self) -> &'a str {
        if starts_word(self.peek()) { &self.text[self.position..self.word_end(self.position)] } else { "" }
    }

    #[inline(always)]
    pub(super) fn word_end(&self, start: usize) -> usize {
        self.end_of(start, |byte| is(WORD, byte))
    }

    #[inline]
    pub fn optional_keyword(&mut self) -> Option<&'a str> {
        let word = Some(self.peek_keyword()).filter(|word| !word.is_empty())?;
        self.advance_to(self.position + word.len());
        Some(word)
    }

    pub fn keyword(&mut self) -> Result<&'a str> {
        self.optional_keyword().map_or_else(|| self.error("expected valid keyword"), Ok)
    }

    /// One item or more, with commas between them.
    #[inline]
    pub fn comma_list(&mut self, mut item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        loop {
            item(self)?;
            if !self.eat(",") {
                return Ok(());
            }
        }
    }

    /// Any number of items between two brackets, with commas between them.
    #[inline]
    pub fn list(&mut self, open: &str, close: &str, item: impl FnMut(&mut Self) -> Result<()>) -> Result<()> {
        self.expect(open)?;
        if !self.at(close) {
            self.comma_list(item)?;
        }
        self.expect(close)
    }

    /// An error at the next token.
    #[cold]
    pub fn error<T>(&self, message: impl Into<String>) -> Result<T> {
        Err(Diagnostic::error(self.loc(), message))
    }

    /// The error "expected `what`", at the end of the last token: what is missing belongs on that line.
    #[cold]
    pub fn expected<T>(&self, what: impl Display) -> Result<T> {
        Err(Diagnostic::error(Loc::at(self.previous_end), format!("expected {what}")))
    }

    /// The end of the bracketed text that starts at `start`, whose meaning we need not know.
    pub(super) fn balanced_end(&self, start: usize) -> Result<usize> {
        let (mut closers, mut position) = (Vec::new(), start);
        loop {
            let byte = self.byte_at(position);
            match byte {
                _ if position >= self.text.len() => {
                    return Err(Diagnostic::error(Loc::at(start), "unbalanced bracket: the input ends inside it"));
                }
                _ if closers.len() > SKIPPED_DEPTH => {
                    let message = format!("brackets are nested deeper than the limit of {SKIPPED_DEPTH}");
                    return Err(Diagnostic::error(Loc::at(position), message));
                }
                b'<' => closers.push(b'>'),
                b'(' => closers.push(b')'),
                b'[' => closers.push(b']'),
                b'{' => closers.push(b'}'),
                b'"' => position = self.string_end(position)? - 1,
                b'-' if self.byte_at(position + 1) == b'>' => position += 1,
                b'>' if self.byte_at(position + 1) == b'=' && closers.len() > 1 && closers.last() != Some(&b'>') => {}
                b'>' | b')' | b']' | b'}' if closers.pop() != Some(byte) => {
                    let message = format!("unbalanced '{}' character in pretty dialect name", char::from(byte));
                    return Err(Diagnostic::error(Loc::at(position), message));
                }
                _ => {}
            }
            position += 1;
            if closers.is_empty() {
                return Ok(position);
            }
        }
    }

    /// Reads the bracketed text that comes next without looking into it.
    pub(super) fn skip_brackets(&mut self) -> Result<()> {
        self.advance_to(self.balanced_end(self.position)?);
        Ok(())
    }

    /// The text from `start` to the end of the last token.
    pub(super) fn text_since(&self, start: usize) -> &'a str {
        &self.text[start..self.previous_end]
    }
}
