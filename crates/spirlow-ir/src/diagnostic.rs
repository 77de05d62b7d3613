//! Errors that know their place in the input.

/// A byte offset into MLIR text, or a word offset into a SPIR-V binary.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub struct Loc(u32);

impl Loc {
    /// For what no input wrote.
    pub const UNKNOWN: Loc = Loc(u32::MAX);

    #[inline]
    pub fn at(offset: usize) -> Self {
        u32::try_from(offset).map_or(Self::UNKNOWN, Self)
    }

    pub fn offset(self) -> Option<usize> {
        (self != Self::UNKNOWN).then_some(self.0 as usize)
    }
}

pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// One error. It is a single pointer, so that `Result` stays cheap on hot paths.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Diagnostic(Box<Parts>);

#[derive(Clone, PartialEq, Eq, Debug)]
struct Parts {
    loc: Loc,
    message: String,
    help: Option<String>,
    notes: Vec<(Loc, String)>,
}

impl Diagnostic {
    #[cold]
    pub fn error(loc: Loc, message: impl Into<String>) -> Self {
        Self(Box::new(Parts { loc, message: message.into(), help: None, notes: Vec::new() }))
    }

    /// Says how to fix the input.
    #[must_use]
    pub fn with_help(mut self, help: impl Into<String>) -> Self {
        self.0.help = Some(help.into());
        self
    }

    /// Points at a second place that explains the first.
    #[must_use]
    pub fn with_note(mut self, loc: Loc, note: impl Into<String>) -> Self {
        self.0.notes.push((loc, note.into()));
        self
    }

    /// Places an error that was raised with no place at hand.
    #[must_use]
    pub fn or_at(mut self, loc: Loc) -> Self {
        if self.0.loc == Loc::UNKNOWN {
            self.0.loc = loc;
        }
        self
    }

    /// Puts `context` and a colon before the message.
    #[must_use]
    pub fn within(mut self, context: impl std::fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    pub fn loc(&self) -> Loc {
        self.0.loc
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    pub fn help(&self) -> Option<&str> {
        self.0.help.as_deref()
    }

    pub fn notes(&self) -> &[(Loc, String)] {
        &self.0.notes
    }
}

/// Returns a [`Diagnostic`] at a location, with a formatted message.
#[macro_export]
macro_rules! bail {
    ($loc:expr, $($format:tt)+) => {
        return Err($crate::Diagnostic::error($loc, format!($($format)+)))
    };
}
