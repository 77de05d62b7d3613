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

pub(crate) fn to_bytes(words: &[u32]) -> Vec<u8> {
    words.iter().map(|word| word.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

fn damaged(diagnostic: spirlow_ir::Diagnostic) -> Error {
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
        Self::from_bytes(&to_bytes(&words))
    }

    /// Like [`Binary::from_words`], for the contents of a `.spv` file in either byte order.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        let checked = spirlow_codec::Binary::read(bytes).map_err(damaged)?;
        let reflection = reflect::reflect(&checked).map_err(damaged)?;
        Ok(Self::new(checked.into_words(), reflection))
    }

    /// The contents of a `.spv` file: the words, little-endian.
    pub fn to_bytes(&self) -> Vec<u8> {
        to_bytes(&self.words)
    }

    /// SPIR-V assembly, which `spirv-as` reads.
    pub fn disassemble(&self) -> Result<String, Error> {
        Ok(crate::assembly::disassemble(&self.check()?))
    }

    /// The call graph, with the variables that each entry point reaches, in Graphviz's DOT language.
    pub fn call_graph(&self) -> Result<String, Error> {
        reflect::call_graph(&self.check()?).map_err(damaged)
    }

    fn check(&self) -> Result<spirlow_codec::Binary, Error> {
        spirlow_codec::Binary::read(&self.to_bytes()).map_err(damaged)
    }
}
