//! A SPIR-V binary together with its reflection.

use crate::error::{Source, locate};
use crate::{Error, ErrorKind, Reflection, reflect};

/// A SPIR-V binary, and what a host must know to launch it.
#[derive(Clone, PartialEq, Eq, Debug)]
#[non_exhaustive]
pub struct Binary {
    /// The module, header included.
    pub words: Vec<u32>,
    /// Its kernels, their arguments, and what it needs of a device.
    pub reflection: Reflection,
}

pub(crate) fn damaged(diagnostic: spirlow_ir::Diagnostic) -> Error {
    locate(ErrorKind::Decode, &diagnostic, Source::Binary)
}

impl Binary {
    /// Pairs words with a reflection that was stored beside them.
    pub fn new(words: Vec<u32>, reflection: Reflection) -> Self {
        Self { words, reflection }
    }

    /// Reflects a binary from any compiler. Words alone do not tell the shapes of memrefs or where their sizes
    /// travel, so keep the reflection of what you compile.
    pub fn from_words(words: Vec<u32>) -> Result<Self, Error> {
        Ok(Self { reflection: reflect::reflect(&words).map_err(damaged)?, words })
    }

    /// The contents of a `.spv` file: the words, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        self.words.iter().flat_map(|word| word.to_le_bytes()).collect()
    }

    /// The call graph, with the variables that each entry point reaches, in Graphviz's DOT language.
    pub fn call_graph(&self) -> Result<String, Error> {
        reflect::call_graph(&self.words).map_err(damaged)
    }
}
