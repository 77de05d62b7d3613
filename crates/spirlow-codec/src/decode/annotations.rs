//! Names and decorations, the "notes" on an id, as attributes of its op.

use smallvec::SmallVec;
use spirlow_dialects::grammar::{Category, Class, Kind};
use spirlow_dialects::row::AttrSlot;
use spirlow_dialects::spv::attrs;
use spirlow_ir::{Attr, Name, Result, Type};
use spirv::{Decoration, Op};

use super::{Attrs, Decoder};
use crate::binary::Instruction;
use crate::correspondence::is_anonymous;

pub(super) type NoteList<'a> = SmallVec<[Instruction<'a>; 4]>;

#[derive(Default)]
pub(super) struct Notes {
    /// Linked lists: the index of an instruction, and the next link plus one.
    links: Vec<(u32, u32)>,
    /// The attribute names of the decorations that were met.
    attr_names: Vec<(u32, Name)>,
}

/// Whether the instruction belongs to the ids that it names. `OpGroupMemberDecorate` stays an instruction.
pub(super) fn is_note(instruction: &Instruction<'_>) -> bool {
    match instruction.grammar.class {
        Class::Annotation => !instruction.is(Op::DecorationGroup) && !instruction.is(Op::GroupMemberDecorate),
        _ => instruction.is(Op::Name) || instruction.is(Op::MemberName),
    }
}

pub(super) fn is_decoration(note: &Instruction<'_>) -> bool {
    note.grammar.class == Class::Annotation
}

/// Whether a note names other ids than its target, so that the order of declarations matters.
pub(super) fn takes_ids(note: &Instruction<'_>) -> bool {
    !note.is(Op::GroupDecorate) && note.kinds[1..].iter().any(|kind| kind.category() == Category::Id)
}

/// What sort of op the attributes are for.
#[derive(Clone, Copy)]
pub(super) enum Target {
    /// An op with these attributes of its own.
    Result(&'static [AttrSlot]),
    /// One that has this symbol.
    Symbol(Name),
    Parameter,
}

impl<'a> Decoder<'a> {
    /// Links each note among the first `end` instructions to its targets.
    pub(super) fn file_notes(&mut self, end: usize) {
        self.notes.links.reserve(end);
        for note in self.binary.range(0..end).rev().filter(is_note) {
            let targets = if note.is(Op::GroupDecorate) { &note.inputs[1..] } else { &note.inputs[..1] };
            for &target in targets {
                let head = self.notes.links.len() as u32 + 1;
                let next = std::mem::replace(&mut self.entry_mut(target).notes, head);
                self.notes.links.push((note.index as u32, next));
            }
        }
    }

    /// The indices of the notes on an id, in the order of the binary.
    #[inline]
    fn note_indices(&self, id: u32) -> impl Iterator<Item = usize> {
        let link = |number: u32| self.notes.links.get((number as usize).wrapping_sub(1));
        std::iter::successors(link(self.entry(id).notes), move |&&(_, next)| link(next)).map(|link| link.0 as usize)
    }

    #[inline]
    pub(super) fn notes(&self, id: u32) -> NoteList<'a> {
        let mut notes = NoteList::new();
        self.note_indices(id).for_each(|index| notes.push(self.binary.at(index)));
        notes
    }

    pub(super) fn first_name(&self, id: u32) -> Option<Instruction<'a>> {
        self.note_indices(id).find(|&index| self.binary.opcode(index) == Op::Name).map(|index| self.binary.at(index))
    }

    /// Adds the attributes that say what the notes on `id` do.
    #[inline]
    pub(super) fn annotate(&mut self, attrs: &mut Attrs, id: u32, target: Target) -> Result<()> {
        if self.entry(id).notes == 0 {
            return Ok(());
        }
        self.annotate_with(attrs, &self.notes(id), target)
    }

    pub(super) fn annotate_with(&mut self, attrs: &mut Attrs, notes: &[Instruction<'_>], target: Target) -> Result<()> {
        let cx = self.cx;
        let (mut named, mut member_names, mut spelled) = (false, Vec::new(), Vec::new());
        for note in notes {
            if note.is(Op::Name) && !std::mem::replace(&mut named, true) {
                let text = note.string(1).0;
                let is_symbol = |symbol| cx.text(symbol).as_bytes() == &text[..] && !is_anonymous(cx.text(symbol));
                if !matches!(target, Target::Symbol(symbol) if is_symbol(symbol)) {
                    attrs.push((Name::SPIRLOW_NAME, self.text_attr(&text)));
                }
            } else if note.is(Op::MemberName) && self.set_member_name(&mut member_names, note) {
            } else if let Some(attr) =
                self.decoration_attr(note, target).filter(|new| attrs.iter().all(|old| old.0 != new.0))
            {
                attrs.push(attr);
            } else if note.is(Op::GroupDecorate) {
                let group = self.symbol(note.inputs[0]);
                spelled.push(cx.array_attr([cx.string_attr(note.grammar.name()), cx.symbol_attr(group)]));
            } else {
                spelled.push(self.spelled(note, 1, &[])?);
            }
        }
        for (key, list) in [(Name::SPIRLOW_MEMBER_NAMES, member_names), (Name::SPIRLOW_ANNOTATIONS, spelled)] {
            if !list.is_empty() {
                attrs.push((key, cx.array_attr(list)));
            }
        }
        Ok(())
    }

    /// Says whether the name found a free place. The list never grows past the members that there are.
    fn set_member_name(&self, names: &mut Vec<Attr>, note: &Instruction<'_>) -> bool {
        let index = note.inputs[1] as usize;
        if index >= self.definition(note.inputs[0]).inputs.len()
            || names.get(index).is_some_and(|&old| old != Attr::UNIT)
        {
            return false;
        }
        names.resize(names.len().max(index + 1), Attr::UNIT);
        names[index] = self.text_attr(&note.string(2).0);
        true
    }

    /// The attribute that LLVM has for a decoration.
    fn decoration_attr(&mut self, note: &Instruction<'_>, target: Target) -> Option<(Name, Attr)> {
        use Decoration::{Aliased, AliasedPointer, RelaxedPrecision, Restrict, RestrictPointer};
        let cx = self.cx;
        let (&[_, decoration, ref parameters @ ..], true) = (note.inputs, note.is(Op::Decorate)) else { return None };
        if let Target::Parameter = target {
            let known = matches!(
                Decoration::from_u32(decoration)?,
                Aliased | AliasedPointer | Restrict | RestrictPointer | RelaxedPrecision
            );
            return known.then(|| (Name::SPIRV_DECORATION, cx.enum_attr(attrs::DECORATION, decoration)));
        }
        let value = match (&note.kinds[2..], parameters) {
            ([], _) => Attr::UNIT,
            ([Kind::LiteralInteger], &[number]) => cx.int_attr(Type::I32, i32::try_from(number).ok()?.into()),
            ([Kind::BuiltIn], &[built_in]) => cx.string_attr(Kind::BuiltIn.enumerant(built_in)?.name()),
            ([Kind::FPFastMathMode], &[mode]) => self.enum_attr(attrs::FAST_MATH_MODE, mode)?,
            ([Kind::FPRoundingMode], &[mode]) => self.enum_attr(attrs::FP_ROUNDING_MODE, mode)?,
            ([.., Kind::LinkageType], &[.., linkage]) => {
                let name = cx.name(str::from_utf8(&note.string(2).0).ok()?);
                attrs::Linkage { name, kind: spirv::LinkageType::from_u32(linkage)? }.attr(cx)
            }
            _ => return None,
        };
        let name = self.decoration_attr_name(decoration)?;
        let clashes = matches!(target, Target::Result(own) if own.iter().any(|slot| slot.name == cx.text(name)));
        (!clashes).then_some((name, value))
    }

    fn decoration_attr_name(&mut self, decoration: u32) -> Option<Name> {
        if let Some(&(_, name)) = self.notes.attr_names.iter().find(|known| known.0 == decoration) {
            return Some(name);
        }
        let name = match Decoration::from_u32(decoration) {
            Some(Decoration::Binding) => Name::BINDING,
            Some(Decoration::DescriptorSet) => Name::DESCRIPTOR_SET,
            Some(Decoration::LinkageAttributes) => Name::LINKAGE_ATTRIBUTES,
            Some(Decoration::BuiltIn) => Name::BUILT_IN,
            _ => self.cx.name(&snake_case(Kind::Decoration.enumerant(decoration)?.name())),
        };
        self.notes.attr_names.push((decoration, name));
        Some(name)
    }
}

/// `FPFastMathMode` gives `fp_fast_math_mode`.
fn snake_case(name: &str) -> String {
    let bytes = name.as_bytes();
    let mut snake = String::with_capacity(name.len() + 4);
    for (index, byte) in bytes.iter().enumerate() {
        let ends_word =
            |before: &u8| !before.is_ascii_uppercase() || bytes.get(index + 1).is_some_and(u8::is_ascii_lowercase);
        if byte.is_ascii_uppercase() && bytes[..index].last().is_some_and(ends_word) {
            snake.push('_');
        }
        snake.push(byte.to_ascii_lowercase().into());
    }
    snake
}

#[cfg(test)]
mod tests {
    use spirlow_dialects::grammar::decoration_of_attr;

    use super::*;

    #[test]
    fn every_decoration_is_found_again_by_its_attribute_name() {
        assert_eq!(snake_case("FPFastMathMode"), "fp_fast_math_mode");
        assert_eq!(snake_case("PerVertexKHR"), "per_vertex_khr");
        for decoration in Kind::Decoration.enumerants() {
            let found = decoration_of_attr(&snake_case(decoration.name()));
            assert_eq!(found.map(|found| found.value), Some(decoration.value), "{}", decoration.name());
        }
    }
}
