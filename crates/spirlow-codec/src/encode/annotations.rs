//! Names, decorations and lines, from the attributes that hold them.

use spirlow_dialects::grammar::{self, Category, Kind};
use spirlow_dialects::row::AttrSlot;
use spirlow_ir::{Attr, AttrKind, Diagnostic, Loc, Name, NamedAttr, Op, Result};

use super::Encoder;
use super::arguments::Source;
use super::output::{Id, Section, Words, push_string};
use crate::correspondence::is_anonymous;

/// What an attribute with a certain name says about the result of its op.
#[derive(Clone, Copy)]
pub(super) enum Meaning {
    Decoration(u32),
    /// `spirv.decoration`: the decoration is the attribute's value.
    DecorationValue,
    Name,
    MemberNames,
    Annotations,
    /// It belongs to a dialect, or to MLIR itself.
    Nothing,
    Unknown,
}

impl<'a> Encoder<'a> {
    fn meaning(&mut self, name: Name) -> Meaning {
        if let Some(meaning) = self.meanings.get(name) {
            return meaning;
        }
        let text = self.cx.text(name);
        let meaning = match name {
            Name::SPIRV_DECORATION => Meaning::DecorationValue,
            Name::OPERAND_SEGMENT_SIZES | Name::SYM_VISIBILITY => Meaning::Nothing,
            Name::SPIRLOW_NAME => Meaning::Name,
            Name::SPIRLOW_MEMBER_NAMES => Meaning::MemberNames,
            Name::SPIRLOW_ANNOTATIONS => Meaning::Annotations,
            _ if text.contains('.') => Meaning::Nothing,
            _ => grammar::decoration_of_attr(text).map_or(Meaning::Unknown, |found| Meaning::Decoration(found.value)),
        };
        self.meanings.insert(name, meaning);
        meaning
    }

    pub(super) fn dictionary(&self, attr: Attr) -> Result<&'a [NamedAttr]> {
        self.cx.as_dictionary(attr).ok_or_else(|| self.misfit(attr, "a dictionary"))
    }

    /// Emits what the discardable attributes of an instruction say. One that says nothing is likely a misspelling.
    pub(super) fn annotate_result(&mut self, id: Id, attrs: &[NamedAttr], inherent: &[AttrSlot]) -> Result<()> {
        for &(name, value) in attrs {
            let text = self.cx.text(name);
            if !inherent.iter().any(|slot| slot.name == text) {
                self.refuse_unknown(name)?;
                self.annotate(id, &[(name, value)])?;
            }
        }
        Ok(())
    }

    pub(super) fn refuse_unknown(&mut self, name: Name) -> Result<()> {
        if let Meaning::Unknown = self.meaning(name) {
            return Err(Diagnostic::error(
                Loc::UNKNOWN,
                format!("'{}' is not a SPIR-V decoration", self.cx.text(name)),
            )
            .with_help(
                "a decoration is spelled in snake case, such as `non_writable`; other attributes need a dialect prefix",
            ));
        }
        Ok(())
    }

    /// As [`Self::annotate`], with `symbol` as the name unless the attributes give one.
    pub(super) fn annotate_symbol(&mut self, id: Id, symbol: Name, attrs: &[NamedAttr]) -> Result<()> {
        let text = self.cx.text(symbol);
        if !is_anonymous(text) && attrs.iter().all(|entry| entry.0 != Name::SPIRLOW_NAME) {
            self.name(&[id], text.as_bytes())?;
        }
        self.annotate(id, attrs)
    }

    /// Emits what these attributes say about `id`, and passes over the rest.
    pub(super) fn annotate(&mut self, id: Id, attrs: &[NamedAttr]) -> Result<()> {
        for &(name, value) in attrs {
            self.annotation(id, name, value).map_err(|error| error.within(format_args!("'{}'", self.cx.text(name))))?;
        }
        Ok(())
    }

    fn annotation(&mut self, id: Id, name: Name, value: Attr) -> Result<()> {
        match self.meaning(name) {
            Meaning::Decoration(decoration) => match self.cx.as_array(value) {
                // Cache controls come as a list with a record for each use.
                Some(uses @ [first, ..]) if matches!(self.cx.attr(*first), AttrKind::Record { .. }) => {
                    uses.iter().try_for_each(|&value| self.decorate(&[id], decoration, value))
                }
                _ => self.decorate(&[id], decoration, value),
            },
            Meaning::DecorationValue => self.decorate(&[id], self.word(value)?, Attr::UNIT),
            Meaning::Name => self.name(&[id], self.text(value).ok_or_else(|| self.misfit(value, "a string"))?),
            Meaning::MemberNames => {
                self.list(value)?.iter().zip(0..).try_for_each(|(&name, index)| match self.text(name) {
                    Some(text) => self.name(&[id, index], text),
                    None if name == Attr::UNIT => Ok(()),
                    None => Err(self.misfit(name, "a string or `unit`")),
                })
            }
            Meaning::Annotations => {
                self.list(value)?.iter().try_for_each(|&spelled| self.spelled_annotation(id, spelled))
            }
            Meaning::Nothing | Meaning::Unknown => Ok(()),
        }
    }

    fn spelled_annotation(&mut self, id: Id, spelled: Attr) -> Result<()> {
        let (instruction, arguments) = self.spelled_parts(spelled)?;
        let section = Section::of(instruction);
        let mut words = Words::new();
        match section {
            // The group comes before its target.
            Section::GroupUses if instruction.opcode == spirv::Op::GroupDecorate as u16 => {
                self.push_inputs(&mut words, instruction, 0, Source::of(arguments))?;
                words.push(id);
            }
            Section::Names | Section::Decorations => {
                words.push(id);
                self.push_inputs(&mut words, instruction, 1, Source::of(arguments))?;
            }
            _ => return Err(self.misfit(spelled, "a name or a decoration")),
        }
        self.out.emit_parts(section, instruction.opcode, &[], &words)
    }

    /// `target` is an id, or a struct and the index of a member.
    fn name(&mut self, target: &[u32], text: &[u8]) -> Result<()> {
        let mut words = Words::from_slice(target);
        push_string(&mut words, text)?;
        self.out.emit(Section::Names, if target.len() == 1 { spirv::Op::Name } else { spirv::Op::MemberName }, &words)
    }

    /// `target` is as for [`Self::name`]. `value` holds the parameters: none, one, or a list or a record of several.
    pub(super) fn decorate(&mut self, target: &[u32], decoration: u32, value: Attr) -> Result<()> {
        let parameters = Kind::Decoration.enumerant(decoration).map_or(&[][..], |found| found.parameters());
        let arguments: smallvec::SmallVec<[Attr; 2]> = match self.cx.attr(value) {
            AttrKind::Unit => Default::default(),
            AttrKind::Array(items) => items.iter().copied().collect(),
            AttrKind::Record { fields, .. } => fields.iter().map(|field| field.1).collect(),
            _ => [value].into_iter().collect(),
        };
        let mut words = Words::from_slice(&[decoration]);
        self.push_arguments(&mut words, parameters, Source::of(&arguments))?;
        let opcode = match target.len() {
            1 if parameters.iter().any(|parameter| parameter.kind.category() == Category::Id) => spirv::Op::DecorateId,
            1 => spirv::Op::Decorate,
            _ => spirv::Op::MemberDecorate,
        };
        self.out.emit_parts(Section::Decorations, opcode as u16, target, &words)
    }

    /// Emits the `OpLine` or `OpNoLine` that comes before an op.
    #[inline]
    pub(super) fn line(&mut self, section: Section, op: Op) -> Result<()> {
        match self.ir.attr(op, Name::SPIRLOW_LINE) {
            None => Ok(()),
            Some(line) => self.emit_line(section, line),
        }
    }

    fn emit_line(&mut self, section: Section, line: Attr) -> Result<()> {
        if line == Attr::UNIT {
            return self.out.emit(section, spirv::Op::NoLine, &[]);
        }
        let mut words = Words::new();
        self.push_inputs(&mut words, grammar::of(spirv::Op::Line), 0, Source::of(self.list(line)?))?;
        self.out.emit(section, spirv::Op::Line, &words)
    }
}
