//! Instructions spelled as attributes: the arguments of raw ops, and the lists that hold whole instructions.

use spirlow_dialects::find_enum;
use spirlow_dialects::grammar::{self, Category, Import, Kind};
use spirlow_ir::{Attr, AttrKind, Loc, Name, Result, Type, Values, bail};
use spirv::Op;

use super::{Attrs, Decoder, What};
use crate::binary::Instruction;

/// A longer `OpString` gets a symbol instead of being written out at each use.
const LONGEST_INLINE_WORDS: usize = 64;

impl Decoder<'_> {
    pub(super) fn is_inline_string(&self, instruction: &Instruction<'_>) -> bool {
        instruction.is(Op::String)
            && instruction.inputs.len() <= LONGEST_INLINE_WORDS
            && self.entries[instruction.index].notes == 0
    }

    pub(super) fn text_attr(&self, text: &[u8]) -> Attr {
        match str::from_utf8(text) {
            Ok(text) => self.cx.string_attr(text),
            Err(_) => self.cx.intern_attr(AttrKind::Bytes(text.into())),
        }
    }

    /// The attribute of one of LLVM's enums, if that has this value.
    pub(super) fn enum_attr(&self, mnemonic: &'static str, value: u32) -> Option<Attr> {
        find_enum(mnemonic)?.contains(value).then(|| self.cx.enum_attr(mnemonic, value))
    }

    /// `["OpName", ...]`, with `first` in place of the first `skipped` inputs.
    pub(super) fn spelled(&mut self, instruction: &Instruction<'_>, skipped: usize, first: &[Attr]) -> Result<Attr> {
        let mut list = vec![self.cx.string_attr(instruction.grammar.name())];
        list.extend_from_slice(first);
        self.push_arguments(&mut list, instruction, skipped, None)?;
        Ok(self.cx.array_attr(list))
    }

    /// The attributes of a raw op that name its instruction and hold its arguments. In a function, `operands` takes
    /// the values.
    pub(super) fn raw_attrs(&mut self, instruction: &Instruction<'_>, operands: Option<&mut Values>) -> Result<Attrs> {
        let mut arguments = Vec::with_capacity(instruction.inputs.len().min(4));
        self.push_arguments(&mut arguments, instruction, 0, operands)?;
        Ok(self.opcode_and_arguments(instruction, arguments))
    }

    pub(super) fn opcode_and_arguments(&mut self, instruction: &Instruction<'_>, mut arguments: Vec<Attr>) -> Attrs {
        while arguments.pop_if(|last| *last == Attr::UNIT).is_some() {}
        let mut attrs = Attrs::new();
        // Raw instructions come in runs.
        let opcode = match self.last_opcode {
            Some((opcode, attr)) if opcode == instruction.grammar.opcode => attr,
            _ => self.cx.string_attr(instruction.grammar.name()),
        };
        self.last_opcode = Some((instruction.grammar.opcode, opcode));
        attrs.push((Name::OPCODE, opcode));
        if !arguments.is_empty() {
            attrs.push((Name::ARGUMENTS, self.cx.array_attr(arguments)));
        }
        attrs
    }

    pub(super) fn push_arguments(
        &mut self,
        arguments: &mut Vec<Attr>,
        instruction: &Instruction<'_>,
        mut at: usize,
        mut operands: Option<&mut Values>,
    ) -> Result<()> {
        let cx = self.cx;
        while let Some((&word, &kind)) = instruction.inputs.get(at).zip(instruction.kinds.get(at)) {
            let mut next = at + 1;
            let number = || cx.int_attr(Type::I64, word.into());
            arguments.push(match kind {
                Kind::LiteralString => {
                    let (text, after) = instruction.string(at);
                    next = after;
                    self.text_attr(&text)
                }
                Kind::LiteralFloat => cx.scalar_attr(Type::F32, word.into()),
                Kind::LiteralContextDependentNumber if instruction.ty != 0 => {
                    let ty = self.ty(instruction.ty)?;
                    match cx.bit_width(ty) {
                        Some(_) => {
                            next = instruction.inputs.len();
                            self.scalar(ty, &instruction.inputs[at..])?
                        }
                        None => number(),
                    }
                }
                Kind::LiteralSpecConstantOpInteger => {
                    grammar::instruction(word as u16).map_or_else(number, |wrapped| cx.string_attr(wrapped.name()))
                }
                Kind::LiteralExtInstInteger => {
                    let set = self.definition(instruction.inputs[at - 1]).string(0).0;
                    let known = Import::named(&String::from_utf8_lossy(&set)).set.and_then(|set| set.instruction(word));
                    known.map_or_else(number, |known| cx.string_attr(known.name()))
                }
                _ => match kind.category() {
                    Category::Id if instruction.kinds.get(next) == Some(&Kind::LiteralExtInstInteger) => {
                        self.text_attr(&self.definition(word).string(0).0)
                    }
                    Category::Id => self.id_argument(word, operands.as_deref_mut())?,
                    Category::BitEnum | Category::ValueEnum => {
                        kind.spell(word).map_or_else(number, |text| cx.string_attr(&text))
                    }
                    Category::Literal | Category::Composite => number(),
                },
            });
            at = next;
        }
        Ok(())
    }

    pub(super) fn id_argument(&mut self, id: u32, operands: Option<&mut Values>) -> Result<Attr> {
        let cx = self.cx;
        match (self.entry(id).what, operands) {
            (What::Type(ty), _) => return Ok(cx.type_attr(ty)),
            (What::Constant(_, value), _) if cx.as_array(value).is_none() => return Ok(value),
            (What::Local | What::Constant(..) | What::Nullary(..) | What::Variable(_), Some(operands)) => {
                operands.push(self.value(id)?);
                return Ok(Attr::UNIT);
            }
            (What::Local, None) => bail!(Loc::UNKNOWN, "%{id} belongs to a function"),
            (What::Label(_), _) => bail!(Loc::UNKNOWN, "the label %{id} is not a value"),
            (What::Constant(..) | What::Nullary(..), None) => self.give_symbol(id)?,
            (What::Variable(_) | What::SpecConstant(_) | What::Raw(_), _) => {}
            (What::Nothing, _) => {
                let definition = self.definition(id);
                if self.is_inline_string(&definition) {
                    return Ok(self.text_attr(&definition.string(0).0));
                }
                if definition.is(Op::ExtInstImport)
                    || self.function.holds(definition.index) && !definition.is(Op::Function)
                {
                    bail!(Loc::UNKNOWN, "%{id} is not a value that is defined before this");
                }
            }
        }
        Ok(cx.symbol_attr(self.symbol(id)))
    }
}
