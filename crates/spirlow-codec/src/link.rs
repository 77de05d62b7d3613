//! Joins binaries that Spirlow made of different kernels, and that do not refer to each other.

use rustc_hash::FxHashMap;
use spirlow_dialects::grammar::{Category, Class, Kind, Version};
use spirv::{Capability, Decoration, Op};

use crate::binary::{Binary, Instruction};
use crate::encode::output::{Id, Output, Section, Words};
use crate::limit;

/// Makes one module with the entry points of all parts, whose names must differ. Equal declarations become one.
///
/// It gives nothing, and is of no more use, if the parts disagree on the version or the memory model, if the whole
/// passes a limit of SPIR-V, or if a part has linkage, forward pointers or decorations that name ids.
#[derive(Default)]
pub struct Linker {
    out: Output,
    version: Option<Version>,
    /// What is declared once, by its words without the result, and its names and decorations.
    declared: FxHashMap<Words, Id>,
    variables: usize,
}

/// What is known of the ids of the part at hand.
struct Ids {
    /// Their numbers in the whole, or 0.
    new: Vec<Id>,
    /// Whether an earlier part has declared the same, with its names and decorations.
    repeated: Vec<bool>,
    /// Their names and decorations, without the target.
    notes: FxHashMap<Id, Words>,
}

impl Linker {
    pub fn add(&mut self, part: &Binary) -> Option<()> {
        if *self.version.get_or_insert(part.version()) != part.version() {
            return None;
        }
        let bound = part.bound();
        let mut ids = Ids { new: vec![0; bound], repeated: vec![false; bound], notes: FxHashMap::default() };
        let mut about_ids = Vec::new();
        let mut instructions = part.instructions();
        let code = loop {
            let instruction = instructions.next()?;
            match Section::of(instruction.grammar) {
                _ if instruction.is(Op::Function) => break instruction.offset,
                section @ (Section::Capabilities | Section::Extensions | Section::MemoryModel) => {
                    self.requirement(section, &instruction)?;
                }
                section @ (Section::Imports | Section::Strings | Section::Globals) => {
                    self.declaration(section, &instruction, &mut ids)?;
                }
                section @ (Section::EntryPoints | Section::Modes) => about_ids.push((section, instruction)),
                section
                    if matches!(instruction.op(), Op::Name | Op::MemberName | Op::Decorate | Op::MemberDecorate) =>
                {
                    let notes = ids.notes.entry(instruction.inputs[0]).or_default();
                    notes.push(part.words()[instruction.offset]);
                    notes.extend_from_slice(&instruction.inputs[1..]);
                    about_ids.push((section, instruction));
                }
                _ => return None,
            }
        };

        ids.new.iter_mut().skip(1).filter(|id| **id == 0).for_each(|id| *id = self.out.new_id());
        for (section, Instruction { grammar, inputs, kinds, .. }) in about_ids {
            if section == Section::EntryPoints || !ids.repeated[inputs[0] as usize] {
                let words: Words = renumbered(inputs, kinds, &ids.new).collect();
                self.out.emit_parts(section, grammar.opcode, &[], &words).ok()?;
            }
        }
        let functions = renumbered(&part.words()[code..], &part.kinds()[code..], &ids.new);
        self.out.section(Section::Definitions).extend(functions);
        Some(())
    }

    pub fn finish(self) -> Option<Vec<u32>> {
        self.out.finish(self.version?).ok()
    }

    fn requirement(&mut self, section: Section, instruction: &Instruction<'_>) -> Option<()> {
        if instruction.is(Op::Capability) && instruction.inputs == [Capability::Linkage as u32] {
            return None;
        }
        let opcode = instruction.grammar.opcode;
        let key = std::iter::once(opcode.into()).chain(instruction.inputs.iter().copied()).collect();
        if self.declared.insert(key, 0).is_some() {
            return Some(());
        }
        if section == Section::MemoryModel && !self.out.section(section).is_empty() {
            return None;
        }
        self.out.emit_parts(section, opcode, &[], instruction.inputs).ok()
    }

    fn declaration(&mut self, section: Section, instruction: &Instruction<'_>, ids: &mut Ids) -> Option<()> {
        let &Instruction { grammar, ty, id, inputs, kinds, .. } = instruction;
        let is_undeclared = |(&word, &kind): (&u32, &Kind)| is_id(kind) && ids.new[word as usize] == 0;
        if id == 0 || inputs.iter().zip(kinds).any(is_undeclared) {
            return None;
        }
        let notes = ids.notes.get(&id).map_or(&[][..], |notes| notes);
        let mut key = Words::from_slice(&[grammar.opcode.into(), ids.new[ty as usize], inputs.len() as u32]);
        key.extend(renumbered(inputs, kinds, &ids.new));
        key.extend_from_slice(notes);

        let is_shared = match instruction.op() {
            Op::Variable => is_built_in(notes),
            Op::Undef | Op::String | Op::ExtInstImport => true,
            _ => matches!(grammar.class, Class::Type | Class::Constant),
        };
        if let Some(&earlier) = self.declared.get(&key).filter(|_| is_shared) {
            (ids.new[id as usize], ids.repeated[id as usize]) = (earlier, true);
            return Some(());
        }
        self.variables += usize::from(instruction.is(Op::Variable));
        limit::check(self.variables, limit::GLOBAL_VARIABLES, "variables in a module").ok()?;
        let head = [key[1], self.out.new_id()];
        ids.new[id as usize] = head[1];
        self.out.emit_parts(section, grammar.opcode, &head[usize::from(ty == 0)..], &key[3..][..inputs.len()]).ok()?;
        if is_shared {
            self.declared.insert(key, head[1]);
        }
        Some(())
    }
}

/// Whether these notes make a variable one that the driver fills.
fn is_built_in(mut notes: &[u32]) -> bool {
    while let &[first, next, ..] = notes {
        if (first as u16, next) == (Op::Decorate as u16, Decoration::BuiltIn as u32) {
            return true;
        }
        notes = &notes[(first >> 16) as usize - 1..];
    }
    false
}

#[inline]
fn is_id(kind: Kind) -> bool {
    kind.category() == Category::Id
}

fn renumbered(words: &[u32], kinds: &[Kind], new: &[Id]) -> impl Iterator<Item = u32> {
    words.iter().zip(kinds).map(|(&word, &kind)| if is_id(kind) { new[word as usize] } else { word })
}
