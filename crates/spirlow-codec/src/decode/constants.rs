//! Constants. Those that `spirv.Constant` can hold have no op in the module: each function that uses one gets its own.

use spirlow_dialects::spv;
use spirlow_ir::{Attr, AttrKind, EntityMap, Loc, Name, NamedAttr, Result, Type, TypeKind, bail};
use spirv::Op;

use super::annotations::{is_decoration, takes_ids};
use super::{Attrs, Decoder, What};
use crate::binary::Instruction;

#[derive(Default)]
pub(super) struct Constants {
    /// For each vector that a declaration has become, whether raw instructions decorate it.
    decorated: EntityMap<Attr, bool>,
}

impl<'a> Decoder<'a> {
    /// The value of a constant that the encoder would make of a plain number.
    pub(super) fn uint(&self, id: u32) -> Option<u32> {
        match self.entry(id).what {
            What::Constant(Type::I32, value) => self.cx.int_value(value).map(|value| value as u32),
            _ => None,
        }
    }

    pub(super) fn scalar(&self, ty: Type, words: &[u32]) -> Result<Attr> {
        let bits = match (self.cx.bit_width(ty), words) {
            (Some(width @ 2..=32), &[word]) => u64::from(word & u32::MAX >> (32 - width)),
            (Some(33..=64), &[low, high]) => u64::from(high) << 32 | u64::from(low),
            _ => bail!(Loc::UNKNOWN, "the literal does not have the width of its type"),
        };
        Ok(self.cx.scalar_attr(ty, bits))
    }

    pub(super) fn declare_constant(&mut self, instruction: &Instruction<'a>) -> Result<()> {
        let (id, ty) = (instruction.id, self.ty(instruction.ty)?);
        let scalar = match instruction.op() {
            Op::ConstantTrue | Op::SpecConstantTrue if ty == Type::I1 => Some(Attr::TRUE),
            Op::ConstantFalse | Op::SpecConstantFalse if ty == Type::I1 => Some(Attr::FALSE),
            Op::Constant | Op::SpecConstant if self.cx.bit_width(ty).is_some() => {
                Some(self.scalar(ty, instruction.inputs)?)
            }
            _ => None,
        };
        let value = match instruction.op() {
            Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstant => match scalar {
                Some(value) => {
                    return self.spec_constant(instruction, spv::SpecConstant, ty, (Name::DEFAULT_VALUE, value));
                }
                None => None,
            },
            Op::SpecConstantComposite => match self.spec_constituents(instruction, ty) {
                Some(list) => {
                    return self.spec_constant(instruction, spv::SpecConstantComposite, ty, (Name::CONSTITUENTS, list));
                }
                None => None,
            },
            Op::ConstantComposite if self.measure(instruction) => self.composite(instruction, ty),
            _ => scalar,
        };
        match value.filter(|_| self.entry(id).symbol.is_none()) {
            Some(value) if self.keep_notes(id, value)? => self.entry_mut(id).what = What::Constant(ty, value),
            _ => self.raw_global(instruction)?,
        }
        Ok(())
    }

    /// Makes raw instructions of the notes on a constant, if they would come back to this constant alone.
    fn keep_notes(&mut self, id: u32, value: Attr) -> Result<bool> {
        let is_vector = matches!(self.cx.attr(value), AttrKind::Dense { .. });
        if !is_vector && self.entry(id).notes == 0 {
            return Ok(true);
        }
        let notes = self.notes(id);
        let decorated = notes.iter().any(is_decoration);
        let fits = match self.constants.decorated.get(value) {
            Some(earlier) => !(earlier || decorated),
            // The encoder makes scalars of its own, for lengths and lanes.
            None => (is_vector || !decorated && self.cx.as_array(value).is_none()) && !notes.iter().any(takes_ids),
        };
        if fits {
            if is_vector {
                self.constants.decorated.insert(value, decorated);
            }
            self.raw_notes(&notes, value)?;
        }
        Ok(fits)
    }

    fn composite(&self, instruction: &Instruction<'_>, ty: Type) -> Option<Attr> {
        let cx = self.cx;
        let element = cx.element_type(ty)?;
        let parts = instruction.inputs.iter().map(|&part| match self.entry(part).what {
            What::Constant(ty, value) if ty == element => Some(value),
            _ => None,
        });
        match cx.ty(ty) {
            TypeKind::Vector(vector) if vector.lanes() == parts.len() => {
                let bits = parts.map(|part| match *cx.attr(part?) {
                    AttrKind::Int { value, .. } => Some(value as u64),
                    AttrKind::Float { bits, .. } => Some(bits),
                    _ => None,
                });
                Some(cx.dense_attr(ty, bits.collect::<Option<_>>()?))
            }
            TypeKind::Array { length, .. } if *length as usize == parts.len() => {
                Some(cx.array_attr(parts.collect::<Option<Vec<_>>>()?))
            }
            _ => None,
        }
    }

    /// The constituents, if they are all scalar specialization constants, as LLVM asks.
    fn spec_constituents(&mut self, instruction: &Instruction<'_>, ty: Type) -> Option<Attr> {
        let cx = self.cx;
        let element =
            matches!(cx.ty(ty), TypeKind::Vector(_) | TypeKind::Array { .. }).then(|| cx.element_type(ty))??;
        cx.bit_width(element)?;
        let symbols = instruction.inputs.iter().map(|&part| {
            (self.entry(part).what == What::SpecConstant(element)).then(|| cx.symbol_attr(self.symbol(part)))
        });
        Some(cx.array_attr(symbols.collect::<Option<Vec<_>>>()?))
    }

    fn spec_constant(
        &mut self,
        instruction: &Instruction<'_>,
        kind: spirlow_ir::OpKind,
        ty: Type,
        value: NamedAttr,
    ) -> Result<()> {
        let mut attrs = Attrs::from_slice(&[value]);
        if kind == spv::SpecConstantComposite {
            attrs.push((Name::TYPE, self.cx.type_attr(ty)));
        }
        self.push_global(instruction, kind, attrs)?;
        self.entry_mut(instruction.id).what = What::SpecConstant(ty);
        Ok(())
    }

    /// Declares a constant or an undefined value once more, under a symbol, for a use that cannot spell it.
    pub(super) fn give_symbol(&mut self, id: u32) -> Result<()> {
        if self.entry(id).symbol.is_none() {
            let what = self.entry(id).what;
            self.raw_global(&self.definition(id))?;
            self.entry_mut(id).what = what;
        }
        Ok(())
    }
}
