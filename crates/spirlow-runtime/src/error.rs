//! Why a device could not be opened or a kernel could not run.

use std::fmt;

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A failure to open a device or to run a kernel. Its text names the cause.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

/// The sorts of [`Error`].
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum ErrorKind {
    /// There is no driver, no validation layer, or no device of that name.
    Unavailable,
    /// The kernel's name or its arguments do not fit the reflection.
    Arguments,
    /// The launch needs a feature that the device lacks, or is over one of its limits.
    Unsupported,
    /// The driver failed.
    Driver,
    /// The validation layer complained.
    Validation,
}

impl Error {
    /// Which sort of failure it is.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }
}

impl ErrorKind {
    pub(crate) fn error(self, message: impl Into<String>) -> Error {
        Error { kind: self, message: message.into() }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Refuses `wanted` if it is over a limit of the device.
pub(crate) fn within_limit(what: impl fmt::Display, wanted: u64, limit: u64, limit_name: &str) -> Result<()> {
    if wanted <= limit {
        return Ok(());
    }
    Err(ErrorKind::Unsupported.error(format!("{what} is {wanted}, over the device's limit of {limit} ({limit_name})")))
}
