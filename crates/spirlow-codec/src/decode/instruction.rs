//! One instruction of a block: an op of its row if that fits, and a raw op otherwise.

use std::sync::OnceLock;

use spirlow_dialects::grammar::{Category, Class, Kind};
use spirlow_dialects::row::{AttrForm, AttrSlot, Count, Encoding, Row, Traits};
use spirlow_dialects::spv::{self, raw};
use spirlow_dialects::{all_rows, row};
use spirlow_ir::{Attr, Block, Loc, Name, NamedAttr, NewOp, Op, OpKind, Result, Type, Value, Values, bail};

use super::annotations::Target;
use super::{Attrs, Decoder, What, misplaced};
use crate::binary::Instruction;
use crate::correspondence::{CL, GL, Slots};

/// LLVM's op for each opcode, and for each instruction of the two extended sets, by its number.
fn op_of(set: usize, number: u32) -> Option<OpKind> {
    static KINDS: OnceLock<[Vec<Option<OpKind>>; 3]> = OnceLock::new();
    let index = || {
        let mut sets = [const { Vec::new() }; 3];
        for (kind, row) in all_rows() {
            let (set, number) = match row.encoding {
                _ if row.regions != Count::Exactly(0) || row.successors != Count::Exactly(0) => continue,
                // These belong to a module or to a graph.
                _ if row.traits.contains(Traits::SYMBOL) || row.name.starts_with("spirv.ARM.") => continue,
                Encoding::Core(spirv::Op::EntryPoint | spirv::Op::ExecutionMode) | Encoding::None => continue,
                Encoding::Core(opcode) => (&mut sets[0], opcode as usize),
                Encoding::Gl(number) => (&mut sets[1], number as usize),
                Encoding::Cl(number) => (&mut sets[2], number as usize),
            };
            set.resize(set.len().max(number + 1), None);
            set[number] = Some(kind);
        }
        sets
    };
    *KINDS.get_or_init(index)[set].get(number as usize)?
}

impl Decoder<'_> {
    /// The value of an id in the function at hand.
    #[inline]
    pub(super) fn value(&mut self, id: u32) -> Result<Value> {
        match self.entry(id).value {
            Some((function, value)) if function == self.function.start() => Ok(value),
            _ => self.bring_in(id),
        }
    }

    /// Gives the function an op for a constant or a global.
    fn bring_in(&mut self, id: u32) -> Result<Value> {
        let cx = self.cx;
        let what = self.entry(id).what;
        let mut symbol = |name: Name| Some((name, cx.symbol_attr(self.symbol(id))));
        let (kind, ty, attr) = match what {
            What::Constant(ty, value) => (spv::Constant, ty, Some((Name::VALUE, value))),
            What::Nullary(kind, ty) => (kind, ty, None),
            What::Variable(ty) => (spv::AddressOf, ty, symbol(Name::VARIABLE)),
            What::SpecConstant(ty) => (spv::ReferenceOf, ty, symbol(Name::SPEC_CONST)),
            What::Raw(Some(ty)) => (raw::Ref, ty, symbol(Name::VARIABLE)),
            _ => bail!(Loc::UNKNOWN, "%{id} is not a value that is defined before this, in this function"),
        };
        let op = self
            .ir
            .create(NewOp { results: &[ty], attrs: attr.as_slice(), ..NewOp::of(kind) }, self.definition(id).loc());
        self.function.prologue.push(op);
        let value = self.ir.result(op);
        self.entry_mut(id).value = Some((self.function.start(), value));
        Ok(value)
    }

    /// Appends the op of an instruction that has no successors. `of_block` is there if it ends its block.
    #[inline]
    pub(super) fn instruction(
        &mut self,
        block: Block,
        instruction: &Instruction<'_>,
        of_block: Option<&[NamedAttr]>,
    ) -> Result<()> {
        if instruction.grammar.class != Class::Other && instruction.grammar.class != Class::Atomic {
            return Err(misplaced("in a function"));
        }
        let ty = (instruction.ty != 0).then(|| self.ty(instruction.ty)).transpose()?;
        let is_used = || self.binary.last_use(instruction.id).is_some_and(|last| last > instruction.index);
        // A result with no type to it is only there if something refers to it.
        let result =
            (instruction.id != 0).then_some(ty.unwrap_or(Type::NONE)).filter(|&ty| ty != Type::NONE || is_used());
        let op = match self.plain_op(block, instruction, result, of_block)? {
            Some(op) => op,
            None => self.raw_op(block, instruction, result, of_block)?,
        };
        self.line = None;
        if result.is_some() {
            self.define(instruction.id, self.ir.result(op));
        }
        Ok(())
    }

    fn raw_op(
        &mut self,
        block: Block,
        instruction: &Instruction<'_>,
        result: Option<Type>,
        of_block: Option<&[NamedAttr]>,
    ) -> Result<Op> {
        if of_block.is_some() && instruction.id != 0 {
            bail!(Loc::UNKNOWN, "the block ends with an instruction that is no terminator");
        }
        let mut operands = Values::new();
        let mut attrs = self.raw_attrs(instruction, Some(&mut operands))?;
        self.finish_attrs(&mut attrs, instruction, &[], of_block)?;
        let kind = if of_block.is_some() { raw::Terminator } else { raw::Inst };
        Ok(self.push(
            block,
            NewOp { operands: &operands, results: result.as_slice(), attrs: &attrs, ..NewOp::of(kind) },
            instruction.loc(),
        ))
    }

    #[inline]
    fn finish_attrs(
        &mut self,
        attrs: &mut Attrs,
        instruction: &Instruction<'_>,
        own: &'static [AttrSlot],
        of_block: Option<&[NamedAttr]>,
    ) -> Result<()> {
        if instruction.id != 0 {
            self.annotate(attrs, instruction.id, Target::Result(own))?;
        }
        if let Some(line) = self.line {
            attrs.push((Name::SPIRLOW_LINE, line));
        }
        if let Some(of_block) = of_block {
            attrs.extend_from_slice(of_block);
        }
        Ok(())
    }

    #[inline]
    fn plain_op(
        &mut self,
        block: Block,
        instruction: &Instruction<'_>,
        result: Option<Type>,
        of_block: Option<&[NamedAttr]>,
    ) -> Result<Option<Op>> {
        let Some((kind, skipped)) = self.kind_of(instruction) else { return Ok(None) };
        let Some(row) = row(kind).filter(|row| row.traits.contains(Traits::TERMINATOR) == of_block.is_some()) else {
            return Ok(None);
        };
        let (mut operands, mut attrs) = (Values::new(), Attrs::new());
        if result == Some(Type::NONE)
            || self.deal(instruction, skipped, result, row, &mut operands, &mut attrs).is_none()
        {
            return Ok(None);
        }
        let is_bare = attrs.is_empty();
        self.finish_attrs(&mut attrs, instruction, row.attrs, of_block)?;
        let new = NewOp { operands: &operands, results: result.as_slice(), attrs: &attrs, ..NewOp::of(kind) };
        let op = self.push(block, new, instruction.loc());
        if self.op_fits(op, row, is_bare) {
            return Ok(Some(op));
        }
        self.ir.truncate_ops(block, self.ir.ops(block).len() - 1);
        Ok(None)
    }

    /// LLVM's op for an instruction, and how many inputs that stands for.
    #[inline]
    fn kind_of(&mut self, instruction: &Instruction<'_>) -> Option<(OpKind, usize)> {
        if instruction.is(spirv::Op::ExtInst) {
            let name = self.definition(instruction.inputs[0]).string(0).0;
            let set = [GL, CL].iter().position(|set| set.as_bytes() == &name[..])?;
            return Some((op_of(set + 1, instruction.inputs[1])?, 2));
        }
        if instruction.is(spirv::Op::Undef) {
            // The encoder makes one of all that have the same type.
            return (self.entry(instruction.id).notes == 0).then_some((spv::Undef, 0));
        }
        Some((op_of(0, instruction.grammar.opcode.into())?, 0))
    }

    /// Deals the inputs of an instruction out to the operands and the attributes of a row.
    #[inline]
    fn deal(
        &mut self,
        instruction: &Instruction<'_>,
        mut at: usize,
        result: Option<Type>,
        row: &Row,
        operands: &mut Values,
        attrs: &mut Attrs,
    ) -> Option<()> {
        let cx = self.cx;
        let mut slots = Slots::new(instruction.op(), row.attrs);
        while let Some((&word, &kind)) = instruction.inputs.get(at).zip(instruction.kinds.get(at)) {
            at += 1;
            let is_id = kind == Kind::IdRef || kind.category() == Category::Id;
            let Some(slot) = slots.take(kind) else {
                match kind {
                    _ if is_id => operands.push(self.value(word).ok()?),
                    // The explicit cast has its storage class in its type.
                    Kind::StorageClass if cx.as_pointer(result?)?.1 as u32 == word => {}
                    _ => return None,
                }
                continue;
            };
            let value = match slot.form {
                AttrForm::Enum(mnemonic) => self.enum_attr(mnemonic, if is_id { self.uint(word)? } else { word })?,
                AttrForm::SymbolRef if is_id && self.definition(word).is(spirv::Op::Function) => {
                    cx.symbol_attr(self.symbol(word))
                }
                AttrForm::Type if is_id => cx.type_attr(self.ty(word).ok()?),
                AttrForm::Int(ty) if !is_id => cx.int_attr(ty, word.into()),
                AttrForm::IntArray(ty) if !is_id => {
                    let numbers = instruction.inputs[at - 1..].iter().map(|&number| cx.int_attr(ty, number.into()));
                    at = instruction.inputs.len();
                    cx.array_attr(numbers.collect::<Box<[Attr]>>())
                }
                _ => return None,
            };
            attrs.push((cx.name(slot.name), value));
        }
        Some(())
    }
}
