//! The ops in a block that neither branch nor hold blocks.

use spirlow_dialects::grammar::{self, Category, Class, Cursor, Quantifier};
use spirlow_dialects::row::{AttrSlot, Encoding, Presence, Row, Traits};
use spirlow_dialects::spv::{self, raw};
use spirlow_dialects::{op_name, row};
use spirlow_ir::{Attr, Diagnostic, Entity, Loc, Name, Op, Result, Type, Value, bail};

use super::Encoder;
use super::arguments::Source;
use super::globals::is_extended;
use super::output::{Id, Section, Words};
use crate::correspondence::{CL, GL, Slots};
use crate::limit;

const BARE_OPERANDS: usize = 5;

impl Encoder<'_> {
    #[inline]
    pub(super) fn value(&self, value: Value) -> Result<Id> {
        match self.values[value.index()] {
            0 => Err(undefined_value()),
            id => Ok(id),
        }
    }

    #[inline]
    pub(super) fn define(&mut self, value: Value, id: Id) {
        self.values[value.index()] = id;
    }

    /// Gives an id to the result of an op that is no instruction of its block. Says whether `op` is one such.
    #[inline]
    pub(super) fn declaration(&mut self, op: Op) -> Result<bool> {
        let ir = self.ir;
        let id = match ir.kind(op) {
            spv::Constant => self.constant(ir.result_type(op), self.required(op, Name::VALUE)?)?,
            spv::AddressOf | raw::Ref => self.referenced(op, Name::VARIABLE)?,
            spv::ReferenceOf => self.referenced(op, Name::SPEC_CONST)?,
            spv::Undef => self.typed(spirv::Op::Undef, ir.result_type(op), &[])?,
            spv::EXTConstantCompositeReplicate => {
                self.replicated(ir.result_type(op), self.required(op, Name::VALUE)?)?
            }
            spv::ConstantNull => self.typed(spirv::Op::ConstantNull, ir.result_type(op), &[])?,
            spv::ARMGraphConstant => self.graph_constant(op)?,
            spv::SpecConstantOperation => self.spec_constant_operation(op)?,
            _ => return Ok(false),
        };
        self.define(ir.result(op), id);
        Ok(true)
    }

    fn spec_constant_operation(&mut self, op: Op) -> Result<Id> {
        let wrapped = self.ir.children(op).first().and_then(|&inner| Some((inner, row(self.ir.kind(inner))?)));
        let Some((inner, row @ &Row { encoding: Encoding::Core(opcode), .. })) = wrapped else {
            bail!(Loc::UNKNOWN, "the op must wrap an instruction of the core");
        };
        let mut words = Words::from_slice(&[self.type_id(self.ir.result_type(op))?, self.out.new_id(), opcode as u32]);
        self.push_operands(&mut words, inner, opcode, row)?;
        self.out.emit(Section::Globals, spirv::Op::SpecConstantOp, &words)?;
        Ok(words[1])
    }

    #[inline]
    pub(super) fn instruction(&mut self, op: Op) -> Result<()> {
        match row(self.ir.kind(op)) {
            Some(row @ &Row { encoding: Encoding::Core(opcode), .. }) if self.is_bare(op, row) => self.bare(op, opcode),
            _ if self.declaration(op)? => Ok(()),
            Some(row) => self.any_instruction(op, row),
            None => self.cannot_encode(op),
        }
    }

    /// Whether the instruction is a result and a few values, as most are.
    #[inline]
    fn is_bare(&self, op: Op, row: &Row) -> bool {
        let ir = self.ir;
        ir.attrs(op).is_empty()
            && ir.results(op).len() == 1
            && ir.operands(op).len() <= BARE_OPERANDS
            && (row.traits.contains(Traits::ELEMENTWISE) || matches!(ir.kind(op), spv::Load | spv::AccessChain))
    }

    #[inline]
    fn bare(&mut self, op: Op, opcode: spirv::Op) -> Result<()> {
        let (result, operands) = (self.ir.result(op), self.ir.operands(op));
        let mut words = [0; 3 + BARE_OPERANDS];
        words[0] = (3 + operands.len() as u32) << 16 | opcode as u32;
        (words[1], words[2]) = (self.type_id(self.ir.type_of(result))?, self.out.new_id());
        for (word, &value) in words[3..].iter_mut().zip(operands) {
            *word = self.value(value)?;
        }
        self.define(result, words[2]);
        self.function.in_prologue = false;
        // A copy of a fixed length needs no call.
        let body = self.out.section(Section::Body);
        body.extend_from_slice(&words);
        body.truncate(body.len() - (BARE_OPERANDS - operands.len()));
        Ok(())
    }

    #[inline(never)]
    fn any_instruction(&mut self, op: Op, row: &Row) -> Result<()> {
        let kind = self.ir.kind(op);
        let (opcode, extended) = match row.encoding {
            Encoding::Core(opcode) => (opcode, None),
            Encoding::Gl(number) => (spirv::Op::ExtInst, Some([self.row_import(0, GL)?, number])),
            Encoding::Cl(number) => (spirv::Op::ExtInst, Some([self.row_import(1, CL)?, number])),
            Encoding::None if kind == raw::Inst || kind == raw::Terminator => return self.raw_instruction(op, row),
            Encoding::None => return self.cannot_encode(op),
        };
        let mut words = Words::new();
        let result = self.ir.results(op).next();
        if result.is_some() || opcode == spirv::Op::FunctionCall {
            words.push(self.type_id(result.map_or(Type::NONE, |result| self.ir.type_of(result)))?);
            words.push(self.result_id(op, row)?);
        }
        match extended {
            Some(set_and_number) => {
                words.extend(set_and_number);
                self.push_values(&mut words, self.ir.operands(op))?;
            }
            None => self.push_operands(&mut words, op, opcode, row)?,
        }
        self.place(op, opcode as u16, &words)
    }

    #[inline]
    fn result_id(&mut self, op: Op, row: &Row) -> Result<Id> {
        let id = self.out.new_id();
        if let Some(result) = self.ir.results(op).next() {
            self.define(result, id);
        }
        let attrs = self.ir.attrs(op);
        if !attrs.is_empty() {
            self.annotate_result(id, attrs, row.attrs)?;
        }
        Ok(id)
    }

    fn row_import(&mut self, slot: usize, set: &str) -> Result<Id> {
        let id = self.imports[slot].map_or_else(|| self.import(set.as_bytes()), Ok)?;
        self.imports[slot] = Some(id);
        Ok(id)
    }

    #[cold]
    fn cannot_encode(&self, op: Op) -> Result<()> {
        bail!(Loc::UNKNOWN, "'{}' has no SPIR-V instruction", op_name(self.cx, self.ir.kind(op)))
    }

    #[inline]
    fn push_values(&self, words: &mut Words, values: &[Value]) -> Result<()> {
        for &value in values {
            words.push(self.value(value)?);
        }
        Ok(())
    }

    #[inline]
    fn push_operands(&mut self, words: &mut Words, op: Op, opcode: spirv::Op, row: &Row) -> Result<()> {
        use spirv::Op::*;
        let (start, operands) = (words.len(), self.ir.operands(op));
        if self.ir.attrs(op).is_empty() && row.attrs.iter().all(|slot| slot.presence == Presence::Optional) {
            self.push_values(words, operands)?;
        } else {
            self.push_mixed(words, op, opcode, row)?;
        }
        let before_indices = match opcode {
            AccessChain | InBoundsAccessChain | CompositeExtract => 1,
            PtrAccessChain | InBoundsPtrAccessChain | CompositeInsert => 2,
            GenericCastToPtrExplicit => {
                words.extend(self.cx.as_pointer(self.ir.result_type(op)).map(|(_, class)| class as u32));
                return Ok(());
            }
            _ => return Ok(()),
        };
        limit::check((words.len() - start).saturating_sub(before_indices), limit::INDICES, "indices in one access")
    }

    /// Fills the grammar's operands from the op's operands and attributes.
    fn push_mixed(&mut self, words: &mut Words, op: Op, opcode: spirv::Op, row: &Row) -> Result<()> {
        let mut values = self.ir.operands(op);
        let mut slots = Slots::new(opcode, row.attrs);
        let mut cursor = Cursor::new(grammar::of(opcode).inputs());
        while let Some(next) = cursor.peek() {
            cursor.advance();
            let kind = next.kind;
            let slot = slots.take(kind);
            match (slot.and_then(|slot| self.slot_value(op, slot)), kind.category()) {
                (Some(attr), Category::Id) => words.push(self.id_argument(attr, false)?),
                (Some(attr), Category::Literal) => self.push_literals(words, attr)?,
                (Some(attr), _) => words.push(self.enum_argument(&mut cursor, kind, attr)?),
                (None, Category::Id) if slot.is_none() && !values.is_empty() => {
                    words.push(self.value(values[0])?);
                    values = &values[1..];
                }
                // Flags that are not written are none, if they must be there or something follows them.
                (None, Category::BitEnum)
                    if next.quantifier == Quantifier::One
                        || slots.rest().iter().any(|slot| self.slot_value(op, slot).is_some()) =>
                {
                    words.push(0);
                }
                // Its storage class follows from its type.
                _ if opcode == spirv::Op::GenericCastToPtrExplicit => break,
                _ if next.quantifier == Quantifier::One => {
                    bail!(Loc::UNKNOWN, "the op does not give Op{opcode:?} its operand of kind {}", kind.name())
                }
                _ => break,
            }
        }
        if !values.is_empty() {
            bail!(Loc::UNKNOWN, "the op has more operands than Op{opcode:?} takes");
        }
        Ok(())
    }

    fn slot_value(&self, op: Op, slot: &AttrSlot) -> Option<Attr> {
        let written = self.ir.attrs(op).iter().find(|entry| self.cx.text(entry.0) == slot.name);
        match (written, slot.presence) {
            (Some(entry), _) => Some(entry.1),
            (None, Presence::Default(value)) => Some(self.cx.int_attr(Type::I32, value.into())),
            (None, _) => None,
        }
    }

    /// Appends a number, or each of a list of them.
    pub(super) fn push_literals(&self, words: &mut Words, attr: Attr) -> Result<()> {
        for &literal in self.cx.as_array(attr).unwrap_or(&[attr]) {
            words.push(self.word(literal)?);
        }
        Ok(())
    }

    fn raw_instruction(&mut self, op: Op, row: &Row) -> Result<()> {
        let (instruction, arguments) = self.raw_parts(op)?;
        let result = self.ir.results(op).next();
        let ty = result.map_or(Type::NONE, |result| self.ir.type_of(result));
        if result.is_some() && !instruction.has_result() {
            bail!(Loc::UNKNOWN, "{} has no result", instruction.name());
        }
        let source = Source { arguments, values: self.ir.operands(op), ty: Some(ty), declared: false };
        let type_id = instruction.has_result_type().then(|| self.type_id(ty)).transpose()?;
        let mut words = Words::new();
        if let (Class::Constant, Some(result)) = (instruction.class, result) {
            self.push_inputs(&mut words, instruction, 0, source)?;
            let id = self.declare(Section::Globals, instruction.opcode, type_id, &words)?;
            self.define(result, id);
            return Ok(());
        }
        words.extend(type_id);
        if instruction.has_result() {
            words.push(self.result_id(op, row)?);
        }
        self.push_inputs(&mut words, instruction, 0, source)?;
        self.place(op, instruction.opcode, &words)
    }

    /// Emits an instruction into its block, or a variable that stands too late to the start of the function.
    #[inline]
    fn place(&mut self, op: Op, opcode: u16, words: &[u32]) -> Result<()> {
        if opcode == spirv::Op::Variable as u16 || opcode == spirv::Op::UntypedVariableKHR as u16 {
            return self.variable(op, opcode, words);
        }
        self.function.in_prologue &= is_extended(opcode);
        self.line(Section::Body, op)?;
        self.out.emit_parts(Section::Body, opcode, &[], words)
    }
}

#[cold]
fn undefined_value() -> Diagnostic {
    Diagnostic::error(Loc::UNKNOWN, "an operand is defined after this use, or in a block that nothing reaches")
}
