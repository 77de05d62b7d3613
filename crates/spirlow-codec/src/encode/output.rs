//! The words of a binary, gathered by section.

use smallvec::SmallVec;
use spirlow_dialects::grammar::{self, Class, Instruction, Version};
use spirlow_ir::{Loc, Result, bail};
use spirv::Op;

use crate::binary::HEADER_WORDS;
use crate::limit;

pub(crate) type Id = u32;
/// The operands of one instruction.
pub(crate) type Words = SmallVec<[u32; 12]>;

/// The parts of a module, in the order that the specification gives them.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    Modes,
    Strings,
    Sources,
    Names,
    Processed,
    Decorations,
    Groups,
    GroupUses,
    Globals,
    Declarations,
    Definitions,
    /// The function at hand, until its variables and phis are in place.
    Body,
    /// Its variables that must move to its start.
    Variables,
}

impl Section {
    /// Where an instruction outside functions belongs.
    pub fn of(instruction: &Instruction) -> Self {
        let Some(opcode) = Op::from_u32(instruction.opcode.into()) else { return Self::by_class(instruction) };
        match opcode {
            Op::Capability | Op::ConditionalCapabilityINTEL => Self::Capabilities,
            Op::Extension | Op::ConditionalExtensionINTEL => Self::Extensions,
            Op::ExtInstImport => Self::Imports,
            Op::MemoryModel | Op::SamplerImageAddressingModeNV => Self::MemoryModel,
            Op::EntryPoint | Op::ConditionalEntryPointINTEL => Self::EntryPoints,
            Op::ExecutionMode | Op::ExecutionModeId => Self::Modes,
            Op::String => Self::Strings,
            Op::Source | Op::SourceContinued | Op::SourceExtension => Self::Sources,
            Op::Name | Op::MemberName => Self::Names,
            Op::ModuleProcessed => Self::Processed,
            Op::DecorationGroup => Self::Groups,
            Op::GroupDecorate | Op::GroupMemberDecorate => Self::GroupUses,
            Op::GraphEntryPointARM | Op::GraphARM | Op::GraphInputARM => Self::Definitions,
            Op::GraphSetOutputARM | Op::GraphEndARM => Self::Definitions,
            _ => Self::by_class(instruction),
        }
    }

    fn by_class(instruction: &Instruction) -> Self {
        if instruction.class == Class::Annotation { Self::Decorations } else { Self::Globals }
    }
}

#[derive(Default)]
pub(crate) struct Output {
    sections: [Vec<u32>; Section::Variables as usize + 1],
    last_id: Id,
}

impl Output {
    #[inline]
    pub fn new_id(&mut self) -> Id {
        self.last_id += 1;
        self.last_id
    }

    #[inline]
    pub fn section(&mut self, section: Section) -> &mut Vec<u32> {
        &mut self.sections[section as usize]
    }

    #[inline]
    pub fn emit(&mut self, section: Section, opcode: Op, operands: &[u32]) -> Result<()> {
        self.emit_parts(section, opcode as u16, &[], operands)
    }

    /// Emits an instruction whose operands are `first` and then `rest`.
    #[inline]
    pub fn emit_parts(&mut self, section: Section, opcode: u16, first: &[u32], rest: &[u32]) -> Result<()> {
        let count = 1 + first.len() + rest.len();
        if count > limit::WORDS {
            return too_long(opcode, count);
        }
        let words = self.section(section);
        words.reserve(count);
        words.push((count as u32) << 16 | u32::from(opcode));
        // Instructions are short, so loops beat calls to `memcpy`.
        first.iter().for_each(|&word| words.push(word));
        rest.iter().for_each(|&word| words.push(word));
        Ok(())
    }

    pub fn finish(mut self, version: Version) -> Result<Vec<u32>> {
        let bound = self.last_id + 1;
        limit::check(bound as usize, limit::ID_BOUND, "ids in a module")?;
        // The functions are most of a module, so the rest moves in before them.
        let mut words = std::mem::take(self.section(Section::Definitions));
        // A generator of 0 is a tool that Khronos has given no number.
        let header: [u32; HEADER_WORDS] = [spirv::MAGIC_NUMBER, version.word(), 0, bound, 0];
        let sections = self.sections[..Section::Definitions as usize].iter().map(Vec::as_slice);
        let parts = || std::iter::once(&header[..]).chain(sections.clone());
        let (functions, before) = (words.len(), parts().map(<[u32]>::len).sum());
        words.resize(before + functions, 0);
        words.copy_within(..functions, before);
        words.iter_mut().zip(parts().flatten()).for_each(|(word, part)| *word = *part);
        Ok(words)
    }
}

#[cold]
fn too_long(opcode: u16, count: usize) -> Result<()> {
    let name = grammar::instruction(opcode).map_or("instruction", Instruction::name);
    limit::check(count, limit::WORDS, &format!("words in one {name}"))
}

/// Appends a literal string: its bytes, a zero, and padding.
pub(super) fn push_string(words: &mut Words, text: &[u8]) -> Result<()> {
    if text.contains(&0) {
        bail!(Loc::UNKNOWN, "a SPIR-V string cannot hold a NUL character");
    }
    let (whole, rest) = text.as_chunks();
    words.extend(whole.iter().map(|&bytes| u32::from_le_bytes(bytes)));
    words.push(rest.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)));
    Ok(())
}
