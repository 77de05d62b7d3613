//! The instructions outside functions.

use spirlow_dialects::grammar::{self, Category, Class};
use spirlow_dialects::spv::classes::is_spirv_type;
use spirlow_dialects::spv::{self, attrs, raw};
use spirlow_ir::{Attr, AttrKind, Loc, Name, NewOp, OpKind, Result, StorageClass, Type, bail};
use spirv::Op;

use super::annotations::Target;
use super::{Attrs, Decoder, What, misplaced};
use crate::binary::Instruction;

impl<'a> Decoder<'a> {
    pub(super) fn global(&mut self, instruction: &Instruction<'a>) -> Result<()> {
        let (cx, inputs) = (self.cx, instruction.inputs);
        match instruction.op() {
            Op::Capability => self.requirements.capabilities.push(inputs[0]),
            Op::Extension => match str::from_utf8(&instruction.string(0).0) {
                // Any other is likely one that LLVM refuses in a `#spirv.vce`.
                Ok(name) if name == "SPV_KHR_non_semantic_info" || grammar::extensions().any(|known| known == name) => {
                    self.requirements.extensions.push(cx.name(name));
                }
                _ => self.raw_global(instruction)?,
            },
            Op::MemoryModel => {
                if self.ir.attr(self.module, Name::MEMORY_MODEL).is_some() {
                    bail!(Loc::UNKNOWN, "the module has a memory model already");
                }
                self.ir.set_attr(self.module, Name::ADDRESSING_MODEL, cx.enum_attr(attrs::ADDRESSING_MODEL, inputs[0]));
                self.ir.set_attr(self.module, Name::MEMORY_MODEL, cx.enum_attr(attrs::MEMORY_MODEL, inputs[1]));
            }
            // These are spelled where they are used.
            Op::ExtInstImport | Op::String
                if instruction.is(Op::ExtInstImport) || self.is_inline_string(instruction) =>
            {
                if self.binary.last_use(instruction.id).is_none() || self.entries[instruction.index].notes != 0 {
                    self.raw_global(instruction)?;
                }
            }
            Op::EntryPoint | Op::ExecutionMode | Op::ExecutionModeId => self.postponed.push(instruction.index),
            Op::Line | Op::NoLine => self.note_line(instruction)?,
            Op::TypeForwardPointer => self.forward_pointer(instruction)?,
            Op::Variable => self.global_variable(instruction)?,
            Op::Undef => self.nullary(instruction, spv::Undef)?,
            Op::ConstantNull => self.nullary(instruction, spv::ConstantNull)?,
            Op::Label | Op::FunctionParameter | Op::FunctionEnd | Op::Phi => {
                return Err(misplaced("outside a function"));
            }
            _ => match instruction.grammar.class {
                Class::Type if instruction.id != 0 => self.declare_type(instruction)?,
                Class::Constant if instruction.ty != 0 => self.declare_constant(instruction)?,
                _ => self.raw_global(instruction)?,
            },
        }
        Ok(())
    }

    fn nullary(&mut self, instruction: &Instruction<'_>, kind: OpKind) -> Result<()> {
        let (ty, entry) = (self.ty(instruction.ty)?, &mut self.entries[instruction.index]);
        if entry.notes != 0 || entry.symbol.is_some() || !is_spirv_type(self.cx, ty) {
            return self.raw_global(instruction);
        }
        entry.what = What::Nullary(kind, ty);
        Ok(())
    }

    pub(super) fn note_line(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        let mut arguments = Vec::with_capacity(3);
        self.push_arguments(&mut arguments, instruction, 0, None)?;
        self.line = Some(if arguments.is_empty() { Attr::UNIT } else { self.cx.array_attr(arguments) });
        Ok(())
    }

    /// Appends an op to the module, with the symbol, the notes and the line of its instruction.
    pub(super) fn push_global(&mut self, instruction: &Instruction<'_>, kind: OpKind, mut attrs: Attrs) -> Result<()> {
        self.symbol_attrs(&mut attrs, instruction.id)?;
        self.push(self.body, NewOp { attrs: &attrs, ..NewOp::of(kind) }, instruction.loc());
        Ok(())
    }

    pub(super) fn symbol_attrs(&mut self, attrs: &mut Attrs, id: u32) -> Result<()> {
        if id != 0 {
            let symbol = self.symbol(id);
            attrs.push((Name::SYM_NAME, self.cx.intern_attr(AttrKind::String(symbol))));
            self.annotate(attrs, id, Target::Symbol(symbol))?;
        }
        self.take_line(attrs);
        Ok(())
    }

    pub(super) fn raw_global(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        let mut attrs = self.raw_attrs(instruction, None)?;
        let ty = (instruction.ty != 0).then(|| self.ty(instruction.ty)).transpose()?;
        attrs.extend(ty.map(|ty| (Name::TYPE, self.cx.type_attr(ty))));
        self.push_global(instruction, raw::Global, attrs)?;
        self.entries[instruction.index].what = What::Raw(ty);
        Ok(())
    }

    fn global_variable(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        let ty = self.ty(instruction.ty)?;
        let plain = self.cx.as_pointer(ty).filter(|&(_, class)| {
            class as u32 == instruction.inputs[0] && !matches!(class, StorageClass::Function | StorageClass::Generic)
        });
        let Some((pointee, _)) = plain else { return self.raw_global(instruction) };
        let mut attrs = Attrs::from_slice(&[(Name::TYPE, self.cx.type_attr(ty))]);
        if let Some(&initializer) = instruction.inputs.get(1) {
            attrs.push(match self.entry(initializer).what {
                What::Constant(ty, value) if ty == pointee => (Name::SPIRLOW_INITIALIZER, value),
                What::SpecConstant(_) | What::Variable(_) => (Name::INITIALIZER, self.id_argument(initializer, None)?),
                What::Nullary(spv::ConstantNull, ty) if ty == pointee => (Name::SPIRLOW_INITIALIZER, Attr::UNIT),
                What::Raw(_) | What::Nullary(..) => (Name::SPIRLOW_INITIALIZER, self.id_argument(initializer, None)?),
                _ => return self.raw_global(instruction),
            });
        }
        self.push_global(instruction, spv::GlobalVariable, attrs)?;
        self.entry_mut(instruction.id).what = What::Variable(ty);
        Ok(())
    }

    /// Decodes an instruction that was postponed.
    pub(super) fn header_instruction(&mut self, instruction: &Instruction<'_>) -> Result<()> {
        let cx = self.cx;
        let (kind, attrs) = match (instruction.op(), instruction.inputs) {
            (Op::EntryPoint, _) => match self.entry_point(instruction) {
                Some(attrs) => (spv::EntryPoint, attrs),
                None => return self.raw_global(instruction),
            },
            (Op::ExecutionMode, &[function, mode, ref values @ ..])
                if self.definition(function).is(Op::Function)
                    && instruction.kinds[2..].iter().all(|kind| kind.category() != Category::Id) =>
            {
                let values: Vec<_> = values.iter().map(|&value| cx.int_attr(Type::I32, value.into())).collect();
                let function = (Name::FN, cx.symbol_attr(self.symbol(function)));
                let mode = (Name::EXECUTION_MODE, cx.enum_attr(attrs::EXECUTION_MODE, mode));
                (spv::ExecutionMode, Attrs::from_slice(&[function, mode, (Name::VALUES, cx.array_attr(values))]))
            }
            _ => return self.raw_global(instruction),
        };
        self.push(self.body, NewOp { attrs: &attrs, ..NewOp::of(kind) }, instruction.loc());
        Ok(())
    }

    fn entry_point(&mut self, instruction: &Instruction<'_>) -> Option<Attrs> {
        let cx = self.cx;
        let (model, function, (name, rest)) = (instruction.inputs[0], instruction.inputs[1], instruction.string(2));
        // LLVM lets a function be one entry point of each model.
        (self.definition(function).is(Op::Function) && self.entry_points.insert((function, model))).then_some(())?;
        let interface = instruction.inputs[rest..].iter().map(|&variable| {
            matches!(self.entry(variable).what, What::Variable(_)).then(|| cx.symbol_attr(self.symbol(variable)))
        });
        let interface = cx.array_attr(interface.collect::<Option<Vec<_>>>()?);
        let symbol = self.symbol(function);
        let mut attrs = Attrs::from_slice(&[
            (Name::EXECUTION_MODEL, cx.enum_attr(attrs::EXECUTION_MODEL, model)),
            (Name::FN, cx.symbol_attr(symbol)),
            (Name::INTERFACE, interface),
        ]);
        if cx.text(symbol).as_bytes() != &name[..] {
            attrs.push((Name::SPIRLOW_NAME, self.text_attr(&name)));
        }
        Some(attrs)
    }
}
