//! The types and attributes of dialects, whose text is carried along if we do not know them.

use std::borrow::Cow;

use spirlow_dialects::spell_attr;
use spirlow_ir::{Diagnostic, Loc, Result};

use super::Parser;

/// The dialects that `mlir-opt` 22 has, in order.
#[rustfmt::skip]
const REGISTERED: [&str; 48] = [
    "acc", "affine", "amdgpu", "amx", "arith", "arm_neon", "arm_sme", "arm_sve", "async", "bufferization", "builtin",
    "cf", "complex", "dlti", "emitc", "func", "gpu", "index", "irdl", "linalg", "llvm", "math", "memref", "ml_program",
    "mpi", "nvgpu", "nvvm", "omp", "pdl", "pdl_interp", "ptr", "quant", "rocdl", "scf", "shape", "shard", "smt",
    "sparse_tensor", "spirv", "tensor", "tosa", "transform", "ub", "vector", "wasmssa", "x86vector", "xegpu", "xevm",
];

fn is_registered(dialect: &str) -> bool {
    REGISTERED.binary_search(&dialect).is_ok()
}

/// A type or an attribute of a dialect, up to its parameters.
pub(super) struct DialectSymbol<'a> {
    pub start: usize,
    pub dialect: &'a str,
    pub mnemonic: &'a str,
    /// It is written `#dialect<mnemonic ...>`, and the `>` is still to be read.
    pub bracketed: bool,
}

impl<'a> Parser<'a> {
    /// Refuses the name of an op, type or attribute of a dialect that is not registered, if the options say so.
    pub(super) fn check_dialect(&self, name: &str, loc: Loc) -> Result<()> {
        let dialect = name.split('.').next().unwrap_or(name);
        if !self.options.registered_dialects_only || is_registered(dialect) {
            return Ok(());
        }
        Err(Diagnostic::error(loc, format!("'{name}' is created with the unregistered dialect '{dialect}'"))
            .with_help("if this is intended, pass --allow-unregistered-dialect"))
    }

    /// Reads `!dialect.mnemonic` or `!dialect<mnemonic`, or the same with `#`. An alias has neither.
    pub(super) fn dialect_symbol(&mut self) -> Result<Option<DialectSymbol<'a>>> {
        let start = self.position;
        let name = self.sigil_name("type or attribute name")?;
        let (dialect, mnemonic, bracketed) = match name.split_once('.') {
            Some((dialect, mnemonic)) => (dialect, mnemonic, false),
            None if self.position == self.previous_end && self.eat("<") => {
                (name, self.optional_keyword().unwrap_or_default(), true)
            }
            None => return Ok(None),
        };
        Ok(Some(DialectSymbol {
            start,
            dialect: if dialect == "spv" { "spirv" } else { dialect },
            mnemonic,
            bracketed,
        }))
    }

    /// All the text of a symbol that we do not know, from its sigil on.
    pub(super) fn opaque_symbol(&mut self, symbol: &DialectSymbol<'_>) -> Result<Cow<'a, str>> {
        let name_end = self.suffix_end(symbol.start + 1);
        self.check_dialect(&self.text[symbol.start + 1..name_end], Loc::at(symbol.start))?;
        self.advance_to(if self.byte_at(name_end) == b'<' { self.balanced_end(name_end)? } else { name_end });
        if is_registered(symbol.dialect) && !self.options.lenient_host {
            self.without_aliases(symbol.start).map(Cow::Owned)
        } else {
            Ok(self.text_since(symbol.start).into())
        }
    }

    /// The text since `start` with its aliases written out. LLVM will look for them, and we print no such definition.
    fn without_aliases(&mut self, start: usize) -> Result<String> {
        let (mut text, mut copied, mut position) = (String::new(), start, start + 1);
        while position < self.previous_end {
            position = match self.byte_at(position) {
                b'"' => self.string_end(position)?,
                b'#' | b'!' => {
                    let end = self.suffix_end(position + 1);
                    let key = &self.text[position..end];
                    if self.byte_at(end) != b'<' && self.is_alias(key) {
                        let aliased = spell_attr(self.cx, self.alias(key, Loc::at(position))?).to_string();
                        text.extend([&self.text[std::mem::replace(&mut copied, end)..position], &aliased]);
                    }
                    end
                }
                _ => position + 1,
            };
        }
        Ok(text + self.text_since(copied))
    }
}
