//! The Khronos grammar of SPIR-V: instructions, operand kinds, enumerants, and what each needs to be available.
//!
//! `cargo xtask grammar` generates the tables. Numbers are plain integers rather than the `spirv` crate's enums,
//! because the tables may be newer than that crate.

mod cursor;
#[rustfmt::skip]
mod kinds;
mod rows;
#[rustfmt::skip]
mod tables;
mod version;

use std::borrow::Cow;

pub use cursor::Cursor;
pub(crate) use kinds::CAPABILITY_COUNT;
pub use kinds::Kind;
use rows::{R, T};
pub use version::Version;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Category {
    /// Flags. The parameters of those that are set follow the word, lowest bit first.
    BitEnum,
    ValueEnum,
    Id,
    Literal,
    /// A pair of other kinds.
    Composite,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Quantifier {
    One,
    Optional,
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub struct Operand {
    pub kind: Kind,
    pub quantifier: Quantifier,
}

/// The families of instructions that Spirlow tells apart.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Class {
    Annotation,
    Atomic,
    /// Specialization constants too.
    Constant,
    Debug,
    Type,
    Other,
}

/// What a module must declare to use an instruction or an enumerant.
#[derive(Debug)]
pub struct Availability {
    /// The first version that has it without an extension; nothing if none does.
    pub min_version: Option<Version>,
    pub last_version: Option<Version>,
    capabilities: R,
    extensions: R,
}

impl Availability {
    /// Any one of these enables it. For a capability, they are those that it implies.
    #[inline]
    pub fn capabilities(&self) -> &'static [u32] {
        self.capabilities.of(&tables::CAPABILITIES)
    }

    /// Any one of these stands in for `min_version`.
    pub fn extensions(&self) -> impl ExactSizeIterator<Item = &'static str> + Clone + use<> {
        self.extensions.of(&tables::EXTENSIONS).iter().map(|name| name.get())
    }
}

#[derive(Debug)]
pub struct Enumerant {
    pub value: u32,
    name: T,
    parameters: R,
    availability: u16,
}

impl Enumerant {
    pub fn name(&self) -> &'static str {
        self.name.get()
    }

    /// The operands that follow this enumerant in an instruction.
    #[inline]
    pub fn parameters(&self) -> &'static [Operand] {
        self.parameters.of(&tables::OPERANDS)
    }

    #[inline]
    pub fn availability(&self) -> &'static Availability {
        &tables::AVAILABILITIES[usize::from(self.availability)]
    }
}

impl Kind {
    pub fn from_name(name: &str) -> Option<Self> {
        tables::KINDS.iter().find(|row| row.name.get() == name).map(|row| row.kind)
    }

    pub fn name(self) -> &'static str {
        tables::KINDS[self as usize].name.get()
    }

    #[inline]
    pub fn category(self) -> Category {
        tables::KINDS[self as usize].category
    }

    /// Sorted by value. Empty unless the kind is an enum.
    #[inline]
    pub fn enumerants(self) -> &'static [Enumerant] {
        tables::KINDS[self as usize].enumerants.of(&tables::ENUMERANTS)
    }

    /// Where the enumerant with this value is in [`Kind::enumerants`].
    #[inline]
    pub fn position(self, value: u32) -> Option<usize> {
        let enumerants = self.enumerants();
        match enumerants.get(value as usize) {
            Some(enumerant) if enumerant.value == value => Some(value as usize),
            _ => enumerants.binary_search_by_key(&value, |enumerant| enumerant.value).ok(),
        }
    }

    /// The case, or the single flag, with this value.
    #[inline]
    pub fn enumerant(self, value: u32) -> Option<&'static Enumerant> {
        self.position(value).map(|position| &self.enumerants()[position])
    }

    /// The case or flag with this name or alias.
    pub fn enumerant_named(self, name: &str) -> Option<&'static Enumerant> {
        tables::KINDS[self as usize].names.position_of(name).map(|position| &self.enumerants()[position])
    }

    /// The word of an enum operand that is spelled as one case, or as flags with `|` between them.
    pub fn parse(self, text: &str) -> Option<u32> {
        let value = |name: &str| Some(self.enumerant_named(name)?.value);
        match self.category() {
            Category::BitEnum => text.split('|').try_fold(0, |word, name| Some(word | value(name)?)),
            _ => value(text),
        }
    }

    /// The text that [`Kind::parse`] reads as `word`, if the grammar knows all of it.
    pub fn spell(self, word: u32) -> Option<Cow<'static, str>> {
        if let Some(single) = self.enumerant(word) {
            return Some(single.name().into());
        }
        let names: Option<Vec<_>> = self.parts(word).map(|part| Some(part.ok()?.name())).collect();
        names.filter(|names| !names.is_empty()).map(|names| names.join("|").into())
    }

    /// Every name and alias with its value, sorted by name.
    pub fn names(self) -> impl Iterator<Item = (&'static str, u32)> {
        let names = tables::KINDS[self as usize].names.of(&tables::NAMES);
        names.iter().map(move |&(name, position)| (name.get(), self.enumerants()[usize::from(position)].value))
    }

    /// What an operand's word is made of: its one case, or each flag that is set, lowest first. A part that the
    /// grammar does not know is given as its number.
    pub fn parts(self, word: u32) -> impl Iterator<Item = Result<&'static Enumerant, u32>> {
        let flags = self.category() == Category::BitEnum;
        let mut rest = (!flags || word != 0).then_some(word);
        std::iter::from_fn(move || {
            let word = rest?;
            let part = if flags { word & word.wrapping_neg() } else { word };
            rest = Some(word ^ part).filter(|&rest| rest != 0);
            Some(self.enumerant(part).ok_or(part))
        })
    }
}

/// An instruction of the core or of an extended set.
#[derive(Debug)]
pub struct Instruction {
    pub opcode: u16,
    pub class: Class,
    name: T,
    operands: R,
    availability: u16,
}

impl Instruction {
    /// The specification's name: `OpLoad`, or `FAbs` in an extended set.
    pub fn name(&self) -> &'static str {
        self.name.get()
    }

    /// All operands. In the core they start with the result type and the result, where there are such.
    #[inline]
    pub fn operands(&self) -> &'static [Operand] {
        self.operands.of(&tables::OPERANDS)
    }

    #[inline]
    pub fn has_result_type(&self) -> bool {
        self.operands().first().is_some_and(|operand| operand.kind == Kind::IdResultType)
    }

    #[inline]
    pub fn has_result(&self) -> bool {
        self.operands().iter().take(2).any(|operand| operand.kind == Kind::IdResult)
    }

    /// The operands after the result type and the result.
    #[inline]
    pub fn inputs(&self) -> &'static [Operand] {
        &self.operands()[usize::from(self.has_result_type()) + usize::from(self.has_result())..]
    }

    #[inline]
    pub fn availability(&self) -> &'static Availability {
        &tables::AVAILABILITIES[usize::from(self.availability)]
    }
}

/// The core, or a set that `OpExtInstImport` names.
#[derive(Debug)]
pub struct InstructionSet {
    key: T,
    instructions: R,
    names: R,
}

impl InstructionSet {
    /// Sorted by opcode.
    pub fn instructions(&self) -> &'static [Instruction] {
        self.instructions.of(&tables::INSTRUCTIONS)
    }

    pub fn instruction(&self, number: u32) -> Option<&'static Instruction> {
        let instructions = self.instructions();
        instructions.binary_search_by_key(&number, |row| row.opcode.into()).ok().map(|found| &instructions[found])
    }

    /// The instruction with this name or alias.
    pub fn instruction_named(&self, name: &str) -> Option<&'static Instruction> {
        self.names.position_of(name).map(|position| &self.instructions()[position])
    }
}

pub fn core() -> &'static InstructionSet {
    &tables::SETS[0]
}

/// The set that a module imports by this name, such as `GLSL.std.450`. A trailing version makes no difference.
pub fn extended_set(import: &str) -> Option<&'static InstructionSet> {
    let name = import.trim_end_matches(|letter: char| letter.is_ascii_digit() || letter == '.');
    let key = name.bytes().filter(u8::is_ascii_alphanumeric).map(|byte| byte.to_ascii_lowercase());
    tables::SETS[1..].iter().find(|set| set.key.get().bytes().eq(key.clone()))
}

/// What the grammar knows of an imported set, which may be nothing.
#[derive(Clone, Copy, Default, Debug)]
pub struct Import {
    pub set: Option<&'static InstructionSet>,
    non_semantic: bool,
}

impl Import {
    pub fn named(import: &str) -> Self {
        Self { set: extended_set(import), non_semantic: import.starts_with("NonSemantic.") }
    }

    /// The operands that follow the number of an instruction. They are ids unless the grammar knows better.
    pub fn operands(self, number: u32) -> &'static [Operand] {
        // Later revisions of a non-semantic set may add operands, and they are always ids.
        let known = self.set.filter(|_| !self.non_semantic).and_then(|set| set.instruction(number));
        known.map_or(const { &[rows::any(Kind::IdRef)] }, Instruction::operands)
    }
}

/// For each core opcode, its position in the table, or a position past the end.
static POSITIONS: [u16; kinds::HIGHEST_OPCODE + 1] = {
    let mut positions = [u16::MAX; kinds::HIGHEST_OPCODE + 1];
    let mut position = 0;
    while position < tables::SETS[0].instructions.1 {
        positions[tables::INSTRUCTIONS[position as usize].opcode as usize] = position;
        position += 1;
    }
    positions
};

/// The core instruction with this opcode, in constant time.
#[inline]
pub fn instruction(opcode: u16) -> Option<&'static Instruction> {
    tables::INSTRUCTIONS.get(usize::from(*POSITIONS.get(usize::from(opcode))?))
}

/// The instruction of an opcode that the `spirv` crate names. The tables are never older than that crate.
#[inline]
pub fn of(opcode: spirv::Op) -> &'static Instruction {
    &tables::INSTRUCTIONS[usize::from(POSITIONS[opcode as usize])]
}

/// Any number of one-word literals.
pub const LITERALS: &[Operand] = &[rows::any(Kind::LiteralInteger)];

/// The decoration that an attribute named in snake case stands for: `non_writable` is `NonWritable`.
pub fn decoration_of_attr(name: &str) -> Option<&'static Enumerant> {
    let letters = name.bytes().filter(|&byte| byte != b'_');
    let length = letters.clone().count();
    let same = |spelled: &str| {
        spelled.len() == length && spelled.bytes().map(|byte| byte.to_ascii_lowercase()).eq(letters.clone())
    };
    Kind::Decoration.names().find(|(spelled, _)| same(spelled)).and_then(|(_, value)| Kind::Decoration.enumerant(value))
}

/// Every extension that enables something in the grammar. A name may come more than once.
pub fn extensions() -> impl Iterator<Item = &'static str> {
    tables::EXTENSIONS.iter().map(|name| name.get())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_instruction_is_found_by_its_opcode_and_by_its_name() {
        for set in &tables::SETS {
            for row in set.instructions() {
                assert_eq!(set.instruction(row.opcode.into()).map(Instruction::name), Some(row.name()));
                assert_eq!(set.instruction_named(row.name()).map(|found| found.opcode), Some(row.opcode));
            }
        }
        for opcode in 0..=u16::MAX {
            let expected = core().instruction(opcode.into()).map(Instruction::name);
            assert_eq!(instruction(opcode).map(Instruction::name), expected);
            assert!(spirv::Op::from_u32(opcode.into()).is_none_or(|known| of(known).opcode == opcode));
        }
    }

    #[test]
    fn aliases_give_the_current_name() {
        assert_eq!(core().instruction_named("OpSDotKHR").unwrap().name(), "OpSDot");
        assert_eq!(Kind::Capability.enumerant_named("StorageUniform16").unwrap().value, 4434);
        assert!(Kind::Capability.enumerant_named("shader").is_none());
    }

    #[test]
    fn flags_split_into_parts_with_their_parameters() {
        let parts: Vec<_> = Kind::MemoryAccess.parts(0x8000_0003).map(|part| part.map(Enumerant::name)).collect();
        assert_eq!(parts, [Ok("Volatile"), Ok("Aligned"), Err(0x8000_0000)]);
        assert_eq!(Kind::MemoryAccess.parts(0).count(), 0);
        assert_eq!(Kind::Scope.parts(0).map(|part| part.unwrap().name()).collect::<Vec<_>>(), ["CrossDevice"]);
        assert_eq!(Kind::MemoryAccess.enumerant(2).unwrap().parameters()[0].kind, Kind::LiteralInteger);
    }

    #[test]
    fn availability_has_versions_capabilities_and_extensions() {
        let dot = instruction(spirv::Op::SDot as u16).unwrap().availability();
        assert_eq!(dot.min_version, Some(Version::V1_6));
        assert_eq!(dot.capabilities(), [spirv::Capability::DotProduct as u32]);
        assert_eq!(dot.extensions().collect::<Vec<_>>(), ["SPV_KHR_integer_dot_product"]);
        let buffer_block = Kind::Decoration.enumerant_named("BufferBlock").unwrap().availability();
        assert_eq!(buffer_block.last_version, Some(Version::V1_3));
    }

    #[test]
    fn extended_sets_are_found_by_their_import_names() {
        let name = |import, number| Some(extended_set(import)?.instruction(number)?.name());
        assert_eq!(name("GLSL.std.450", 4), Some("FAbs"));
        assert_eq!(name("OpenCL.std", 184), Some("printf"));
        assert_eq!(name("NonSemantic.Shader.DebugInfo.100", 103), Some("DebugLine"));
        assert_eq!(name("SPV_AMD_gcn_shader", 3), Some("TimeAMD"));
        assert!(extended_set("TOSA.001000.1").is_some());
        assert!(extended_set("NonSemantic.Acme").is_none());
    }
}
