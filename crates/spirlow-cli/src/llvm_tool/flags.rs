//! Flags as LLVM's tools take them: `-name`, `--name`, `--name=value` and `--name value`.

use std::ffi::{OsStr, OsString};

use crate::failure::{Failure, Result};

pub struct Flag<'a> {
    /// Without its dashes.
    pub name: String,
    value: Option<String>,
    following: &'a mut dyn Iterator<Item = OsString>,
}

impl<'a> Flag<'a> {
    /// Nothing if the word names a file.
    pub(super) fn read(word: &OsStr, following: &'a mut dyn Iterator<Item = OsString>) -> Option<Self> {
        let text = word.to_str()?.strip_prefix('-').filter(|rest| !rest.is_empty())?;
        let text = text.strip_prefix('-').unwrap_or(text);
        let (name, value) = text.split_once('=').map_or((text, None), |(name, value)| (name, Some(value.into())));
        Some(Self { name: name.into(), value, following })
    }

    /// What follows the `=`.
    pub fn value(&self) -> Option<&str> {
        self.value.as_deref()
    }

    /// What follows the `=`, or else the next word.
    pub fn required_value(&mut self) -> Result<OsString> {
        let value = self.value.take().map(OsString::from).or_else(|| self.following.next());
        value.ok_or_else(|| Failure::Usage(format!("the flag --{} needs a value", self.name)))
    }

    pub fn required_text(&mut self) -> Result<String> {
        Ok(self.required_value()?.to_string_lossy().into_owned())
    }

    /// The value of a switch, which is on unless it says otherwise.
    pub fn is_on(&self) -> Result<bool> {
        match self.value() {
            None | Some("" | "true" | "True" | "TRUE" | "1") => Ok(true),
            Some("false" | "False" | "FALSE" | "0") => Ok(false),
            Some(other) => Err(Failure::Usage(format!("the flag --{} is true or false, not '{other}'", self.name))),
        }
    }
}
