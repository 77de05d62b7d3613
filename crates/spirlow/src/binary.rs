//! A SPIR-V binary together with its reflection.

use rspirv::binary::Disassemble;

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

    /// The module as `rspirv` holds it. [`Module::from_rspirv`](crate::Module::from_rspirv) goes the other way.
    ///
    /// It fails for the few valid instructions that `rspirv` cannot read.
    pub fn to_rspirv(&self) -> Result<rspirv::dr::Module, Error> {
        // `rspirv` panics on some damaged binaries, so it gets only what our own reader accepts.
        self.check()?;
        rspirv::dr::load_words(&self.words)
            .map_err(|error| ErrorKind::Decode.error(format!("rspirv cannot read this binary: {error}")))
    }

    /// SPIR-V assembly, for people to read.
    pub fn disassemble(&self) -> Result<String, Error> {
        Ok(self.to_rspirv()?.disassemble() + "\n")
    }

    /// The call graph, with the variables that each entry point reaches, in Graphviz's DOT language.
    pub fn call_graph(&self) -> Result<String, Error> {
        reflect::call_graph(&self.check()?).map_err(damaged)
    }

    fn check(&self) -> Result<spirlow_codec::Binary, Error> {
        spirlow_codec::Binary::read(&self.to_bytes()).map_err(damaged)
    }
}
