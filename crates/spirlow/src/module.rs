//! A module between the steps of the pipeline.

use std::fmt;

use rspirv::binary::Assemble;
use spirlow_ir::{Context, Ir, Op};

use crate::binary::to_bytes;
use crate::error::Source;
use crate::unit::{Refusal, Unit};
use crate::{Binary, Error, ErrorKind, MemorySpaceMap, Options, Target};

/// A program in any of the dialects that Spirlow knows. It prints as MLIR text.
///
/// [`compile`](crate::compile) runs all the steps; each is here on its own too:
///
/// ```
/// use spirlow::{BuiltinMap, Module, Options};
///
/// let mut module = Module::parse("gpu.module @m { gpu.func @k(%x: memref<4xf32>) kernel { gpu.return } }")?;
/// module.verify()?;
/// module.map_spaces(&BuiltinMap::Vulkan)?;
/// assert!(module.to_string().contains("#spirv.storage_class<StorageBuffer>"));
///
/// let words = module.lower(&Options::new().workgroup_size([4, 1, 1]))?.encode()?;
/// assert!(Module::from_words(&words)?.to_string().contains("spirv.EntryPoint"));
/// # Ok::<(), spirlow::Error>(())
/// ```
pub struct Module {
    unit: Unit,
    origin: Origin,
}

/// What the places of later errors refer to.
enum Origin {
    Text(String),
    Binary,
    Builder,
}

impl Module {
    /// Reads MLIR text. Host code around the device modules may use any dialect. If Spirlow cannot read all of it, the
    /// host code is only skimmed for launches and targets, and is left out when the module is printed.
    pub fn parse(text: impl Into<String>) -> Result<Self, Error> {
        Self::parse_for(text, &Options::new())
    }

    /// Like [`Module::parse`], but if `options` picks a device module, the others count as host code.
    pub fn parse_for(text: impl Into<String>, options: &Options) -> Result<Self, Error> {
        let text = text.into();
        let unit = Unit::parse(&text, options).map_err(|refusal| refusal.locate(Source::Text(&text)))?;
        Ok(Self { unit, origin: Origin::Text(text) })
    }

    /// Reads any valid SPIR-V binary, in either byte order, as a `spirv.module`.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let unit = Unit::decode(bytes).map_err(|refusal| refusal.locate(Source::Binary))?;
        Ok(Self { unit, origin: Origin::Binary })
    }

    /// Like [`Module::decode`], for words.
    pub fn from_words(words: &[u32]) -> Result<Self, Error> {
        Self::decode(&to_bytes(words))
    }

    /// Reads a module that `rspirv` built or loaded. [`Module::to_rspirv`] goes the other way.
    pub fn from_rspirv(module: &rspirv::dr::Module) -> Result<Self, Error> {
        Self::from_words(&module.assemble())
    }

    pub(crate) fn built(cx: Context, ir: Ir, root: Op) -> Self {
        Self { unit: Unit::new(cx, ir, root), origin: Origin::Builder }
    }

    /// Checks the rules of each op in the device modules. [`Module::lower`] and [`Module::encode`] do so themselves.
    pub fn verify(&self) -> Result<(), Error> {
        self.unit.verify().map_err(|refusal| self.locate(refusal))
    }

    /// Replaces the memory space of every memref with its storage class. After an error, some may be replaced.
    pub fn map_spaces(&mut self, map: &dyn MemorySpaceMap) -> Result<(), Error> {
        self.unit.map_spaces(map).map_err(|refusal| self.locate(refusal))
    }

    /// The target that [`Module::lower`] would compile for.
    pub fn target(&self, options: &Options) -> Result<Target, Error> {
        self.unit.target(options).map_err(|refusal| self.locate(refusal))
    }

    /// Turns the device module into a complete `spirv.module` that is valid for its target. Host code is dropped.
    pub fn lower(mut self, options: &Options) -> Result<Self, Error> {
        self.unit.lower(options).map_err(|refusal| self.locate(refusal))?;
        Ok(self)
    }

    /// The words of a `spirv.module`, just as it is: only lowering completes it and makes sure that it is valid.
    pub fn encode(&self) -> Result<Vec<u32>, Error> {
        self.unit.encode().map_err(|refusal| self.locate(refusal))
    }

    /// Like [`Module::encode`], with the reflection.
    pub fn to_binary(&self) -> Result<Binary, Error> {
        self.unit.to_binary().map_err(|refusal| self.locate(refusal))
    }

    /// Like [`Module::encode`], as `rspirv` holds a module. It fails for the few instructions that `rspirv` cannot read.
    pub fn to_rspirv(&self) -> Result<rspirv::dr::Module, Error> {
        // `rspirv` panics on some damaged binaries, so it only ever gets what our encoder wrote.
        let loaded = rspirv::dr::load_words(self.encode()?);
        loaded.map_err(|error| ErrorKind::Encode.error(format!("rspirv cannot read this module: {error}")))
    }

    /// [`Module::lower`], then [`Module::to_binary`].
    pub fn compile(self, options: &Options) -> Result<Binary, Error> {
        self.lower(options)?.to_binary()
    }

    fn locate(&self, refusal: Refusal) -> Error {
        refusal.locate(match &self.origin {
            Origin::Text(text) => Source::Text(text),
            Origin::Binary => Source::Binary,
            Origin::Builder => Source::Unknown,
        })
    }
}

impl fmt::Display for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.unit.print())
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").finish_non_exhaustive()
    }
}
