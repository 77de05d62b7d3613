//! Reads and writes MLIR text, in the custom and the generic form.
//!
//! Most ops are read and printed by interpreting the `syntax` of their rows. The rest have a pair of functions in
//! `source` or `spirv`.
//!
//! This crate is a part of Spirlow with no stable API. Depend on `spirlow` instead.

mod parser;
mod plan;
mod printer;
mod source;
mod spirv;
#[cfg(test)]
mod tests;

use spirlow_ir::{Op, Result};

use parser::{OpState, Parser};
pub use parser::{ParseOptions, Window, parse, parse_attribute};
use printer::Printer;
pub use printer::{PrintOptions, print};

/// The custom form of an op that its row cannot describe. Both functions start just after the op's name.
#[derive(Clone, Copy)]
struct Syntax {
    parse: fn(&mut Parser<'_>, &mut OpState) -> Result<()>,
    /// Gives nothing if the custom form cannot hold this op. What it printed is then replaced by the generic form.
    print: fn(&mut Printer<'_>, Op) -> Option<()>,
}

/// The attribute that holds the properties of an op with no row.
const PROPERTIES: &str = "spirlow.properties";
/// The attribute of the outermost op that holds the text of the file's `{-# ... #-}`.
const FILE_METADATA: &str = "spirlow.file_metadata";
