//! Forward pointers. LLVM spells them as pointers to identified structs, and writes a whole cycle out at each use.
//! That suits a linked list but not a web of structs, which keeps raw forms.

use spirlow_dialects::grammar::Category;
use spirlow_dialects::spv::raw;
use spirlow_ir::{Loc, Result, StorageClass, Type, TypeKind, bail};
use spirv::Op;

use super::types::DEEPEST;
use super::{Decoder, What};
use crate::binary::Instruction;

/// A walk over the text that a type would have.
struct Expansion {
    class: u32,
    parts: u32,
    depth: u8,
    /// The ids of the types around the one at hand.
    path: Vec<u32>,
}

impl<'a> Decoder<'a> {
    pub(super) fn forward_pointer(&mut self, instruction: &Instruction<'a>) -> Result<()> {
        let (id, class) = (instruction.inputs[0], instruction.inputs[1]);
        let pointer = self.definition(id);
        if pointer.grammar.class != spirlow_dialects::grammar::Class::Type || pointer.index >= self.code_start {
            bail!(Loc::UNKNOWN, "%{id} is not a pointer type");
        }
        if self.entry(id).what != What::Nothing {
            // It announces nothing new.
            return Ok(());
        }
        if !self.types.spell_recursion {
            self.entry_mut(id).what = What::Type(raw::declared_type(self.cx, self.symbol(id)));
            return self.raw_global(instruction);
        }
        match self.spell_pointer(&pointer, class) {
            Some(ty) => {
                self.entry_mut(id).what = What::Type(ty);
                self.types.open_pointers += 1;
            }
            None => self.types.gave_up = true,
        }
        Ok(())
    }

    fn spell_pointer(&mut self, pointer: &Instruction<'_>, class: u32) -> Option<Type> {
        if self.types.pointed_ahead.is_empty() {
            let announced = self.binary.instructions().filter(|next| next.is(Op::TypeForwardPointer));
            let pointers =
                announced.map(|next| self.definition(next.inputs[0])).filter(|pointer| pointer.is(Op::TypePointer));
            self.types.pointed_ahead = pointers.map(|pointer| pointer.inputs[1]).collect();
        }
        let mut expansion = Expansion { class, parts: 0, depth: 0, path: Vec::new() };
        self.expand(pointer.id, &mut expansion)?;
        let entry = self.entry_mut(pointer.id);
        (entry.size, entry.depth) = (expansion.parts, expansion.depth);

        let pointee = *pointer.inputs.get(1).filter(|_| pointer.is(Op::TypePointer))?;
        if self.entry(pointee).what == What::Nothing {
            self.definition(pointee).is(Op::TypeStruct).then_some(())?;
            let name = self.struct_name(pointee);
            // Until it is declared, the struct is as large as all that it reaches.
            let what = What::Type(self.cx.intern_type(TypeKind::IdentifiedStruct(name)));
            *self.entry_mut(pointee) =
                super::Entry { what, size: expansion.parts, depth: expansion.depth, ..*self.entry(pointee) };
        }
        Some(self.cx.pointer_type(self.ty(pointee).ok()?, StorageClass::from_u32(class)?))
    }

    /// Fails if the text is too large, or if the encoder could meet a pointer that it may not announce.
    fn expand(&self, id: u32, expansion: &mut Expansion) -> Option<()> {
        let ty = self.definition(id);
        expansion.parts += 1;
        expansion.depth = expansion.depth.max(expansion.path.len() as u8);
        if expansion.parts > self.types.largest / 4 || expansion.depth > DEEPEST / 2 {
            return None;
        }
        if ty.is(Op::TypePointer) {
            let pointee = self.definition(ty.inputs[1]);
            (ty.inputs[0] == expansion.class && !pointee.is(Op::TypeArray) && !pointee.is(Op::TypeRuntimeArray))
                .then_some(())?;
        }
        // Only an identified struct is written short where it recurs.
        if expansion.path.contains(&id) && (self.types.pointed_ahead.contains(&id) || self.first_name(id).is_some()) {
            return Some(());
        }
        expansion.path.push(id);
        for (&part, _) in ty.inputs.iter().zip(ty.kinds).filter(|(_, kind)| kind.category() == Category::Id) {
            self.expand(part, expansion)?;
        }
        expansion.path.pop();
        Some(())
    }
}
