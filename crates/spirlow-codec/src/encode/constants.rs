//! Declaring constants.

use spirlow_dialects::spell_type;
use spirlow_dialects::spv::classes::arm_tensor_parts;
use spirlow_ir::{Attr, AttrKind, Diagnostic, Loc, Result, Type, TypeKind, bail};
use spirv::Op;

use super::Encoder;
use super::graph::tensor_rows;
use super::output::{Id, Section, Words};
use crate::limit;

impl Encoder<'_> {
    /// The constant of type `ty` with this value. `unit` is all zeros, and a symbol is itself.
    #[inline]
    pub(super) fn constant(&mut self, ty: Type, value: Attr) -> Result<Id> {
        match self.constants.get(value) {
            Some((last, id)) if last == ty => Ok(id),
            _ => {
                let id = self.nested(|encoder| encoder.declare_constant(ty, value))?;
                self.constants.insert(value, (ty, id));
                Ok(id)
            }
        }
    }

    /// The 32-bit constant that lengths, scopes and the like are given as.
    pub(super) fn uint(&mut self, number: u32) -> Result<Id> {
        self.typed(Op::Constant, Type::I32, &[number])
    }

    pub(super) fn typed(&mut self, opcode: Op, ty: Type, operands: &[u32]) -> Result<Id> {
        let ty = self.type_id(ty)?;
        self.declare(Section::Globals, opcode as u16, Some(ty), operands)
    }

    fn declare_constant(&mut self, ty: Type, value: Attr) -> Result<Id> {
        match self.cx.attr(value) {
            AttrKind::Unit => self.typed(Op::ConstantNull, ty, &[]),
            AttrKind::Symbol(_) => self.declared_symbol(self.symbol(value)?),
            AttrKind::Dense { bits, .. } if **bits == [0] && arm_tensor_parts(self.cx, ty).is_some() => {
                self.typed(Op::ConstantNull, ty, &[])
            }
            AttrKind::Dense { bits, .. } => {
                let mut rest = &bits[..];
                let id = self.dense(ty, &mut rest, bits.len() == 1)?;
                if bits.len() > 1 && !rest.is_empty() {
                    return Err(self.not_a_value_of(ty));
                }
                Ok(id)
            }
            AttrKind::Array(items) => {
                let count = self.cx.struct_body(ty).map(|body| body.members.len());
                if count.or_else(|| Some(self.parts(ty)?.1)) != Some(items.len()) {
                    return Err(self.not_a_value_of(ty));
                }
                let mut words = Words::new();
                for (index, &item) in items.iter().enumerate() {
                    let member = self.cx.member_type(ty, index).ok_or_else(|| self.not_a_value_of(ty))?;
                    words.push(self.constant(member, item)?);
                }
                self.typed(Op::ConstantComposite, ty, &words)
            }
            _ => self.scalar(ty, self.bits(value)?),
        }
    }

    pub(super) fn bits(&self, scalar: Attr) -> Result<u64> {
        match *self.cx.attr(scalar) {
            AttrKind::Int { value, .. } => Ok(value as u64),
            AttrKind::Float { bits, .. } => Ok(bits),
            _ => Err(self.misfit(scalar, "a constant")),
        }
    }

    fn scalar(&mut self, ty: Type, bits: u64) -> Result<Id> {
        if self.cx.int_width(ty) == Some(1) {
            return self.typed(if bits & 1 == 1 { Op::ConstantTrue } else { Op::ConstantFalse }, ty, &[]);
        }
        let mut words = Words::new();
        self.push_number(&mut words, ty, bits)?;
        self.typed(Op::Constant, ty, &words)
    }

    /// Appends a literal of type `ty`. One narrower than a word is extended by its signedness.
    pub(super) fn push_number(&self, words: &mut Words, ty: Type, bits: u64) -> Result<()> {
        let Some(width @ 1..=64) = self.cx.bit_width(ty) else { return Err(self.not_a_value_of(ty)) };
        let (raised, spare) = (bits << (64 - width), 64 - width);
        let bits = if self.is_signed(ty) { (raised as i64 >> spare) as u64 } else { raised >> spare };
        words.push(bits as u32);
        words.extend((width > 32).then_some((bits >> 32) as u32));
        Ok(())
    }

    /// The type and the number of the constituents of a composite that is not a struct.
    fn parts(&self, ty: Type) -> Option<(Type, usize)> {
        match *self.cx.ty(ty) {
            TypeKind::Vector(ref vector) => Some((vector.element, vector.lanes())),
            TypeKind::Array { element, length, .. } => Some((element, length as usize)),
            TypeKind::Matrix { column, columns } => Some((column, columns as usize)),
            TypeKind::CooperativeMatrix(matrix) => Some((matrix.element, 1)),
            _ => tensor_rows(self.cx, ty),
        }
    }

    /// A constant whose scalars are taken from the front of `bits`.
    fn dense(&mut self, ty: Type, bits: &mut &[u64], splat: bool) -> Result<Id> {
        let Some((part, count)) = self.parts(ty) else {
            let next = if splat { bits.first() } else { bits.split_off_first() };
            return self.scalar(ty, *next.ok_or_else(|| self.not_a_value_of(ty))?);
        };
        limit::check(count, limit::WORDS - 3, "constituents in one constant")?;
        let words = self.nested(|encoder| match splat {
            true => Ok(Words::from_elem(encoder.dense(part, bits, true)?, count)),
            false => (0..count).map(|_| encoder.dense(part, bits, false)).collect(),
        })?;
        self.typed(Op::ConstantComposite, ty, &words)
    }

    /// A composite whose parts, at whatever depth `value` fits, are all `value`.
    pub(super) fn replicated(&mut self, ty: Type, value: Attr) -> Result<Id> {
        let Some(part) = self.cx.member_type(ty, 0).or_else(|| Some(arm_tensor_parts(self.cx, ty)?.0)) else {
            bail!(Loc::UNKNOWN, "the value fits no part of the composite");
        };
        let id = match self.has_shape_of(part, value) {
            true => self.constant(part, value)?,
            false => self.nested(|encoder| encoder.replicated(part, value))?,
        };
        self.typed(Op::ConstantCompositeReplicateEXT, ty, &[id])
    }

    fn has_shape_of(&self, ty: Type, value: Attr) -> bool {
        match (self.cx.as_array(value), self.parts(ty)) {
            (Some(items), Some((part, count))) => {
                count == items.len() && items.first().is_some_and(|&first| self.has_shape_of(part, first))
            }
            _ => self.cx.attr_type(value) == Some(ty),
        }
    }

    fn not_a_value_of(&self, ty: Type) -> Diagnostic {
        Diagnostic::error(Loc::UNKNOWN, format!("the constant does not fit its type '{}'", spell_type(self.cx, ty)))
    }
}
