//! The owner of all interned names, types and attributes.

use std::sync::{Mutex, PoisonError};

use rustc_hash::FxHashMap;

use crate::interner::Interner;
use crate::{Attr, AttrKind, Name, StructType, Type, TypeKind};

/// Handles are only meaningful in the context that made them, except for the constants such as [`Type::I32`].
pub struct Context {
    /// Those that are not constants.
    names: Interner<Box<str>>,
    types: Interner<TypeKind>,
    attrs: Interner<AttrKind>,
    /// The literal struct that each identified struct stands for. It is set late, since it may refer to itself.
    struct_bodies: Mutex<FxHashMap<Name, Type>>,
}

impl Default for Context {
    fn default() -> Self {
        Self::new()
    }
}

impl Context {
    pub fn new() -> Self {
        Self {
            names: Interner::starting_with([], 56),
            types: Interner::starting_with(Type::KNOWN, 56),
            attrs: Interner::starting_with(Attr::KNOWN, 112),
            struct_bodies: Mutex::default(),
        }
    }

    pub fn name(&self, text: &str) -> Name {
        Name::known(text).unwrap_or_else(|| Name(Name::KNOWN.len() as u32 + self.names.intern::<&str, str>(text)))
    }

    #[inline]
    pub fn text(&self, name: Name) -> &str {
        Name::KNOWN.get(name.0 as usize).copied().unwrap_or_else(|| self.names.get(name.0 - Name::KNOWN.len() as u32))
    }

    pub fn intern_type(&self, kind: TypeKind) -> Type {
        Type(self.types.intern::<TypeKind, TypeKind>(kind))
    }

    #[inline]
    pub fn ty(&self, ty: Type) -> &TypeKind {
        self.types.get(ty.0)
    }

    /// Every type that was ever made.
    pub fn types(&self) -> impl Iterator<Item = Type> + use<> {
        (0..self.types.len()).map(Type)
    }

    pub fn intern_attr(&self, kind: AttrKind) -> Attr {
        Attr(self.attrs.intern::<AttrKind, AttrKind>(kind))
    }

    #[inline]
    pub fn attr(&self, attr: Attr) -> &AttrKind {
        self.attrs.get(attr.0)
    }

    /// Gives the identified struct `name` its body. Returns false if it already has a different one.
    pub fn define_struct(&self, name: Name, body: StructType) -> bool {
        let body = self.intern_type(TypeKind::Struct(body));
        *self.struct_bodies.lock().unwrap_or_else(PoisonError::into_inner).entry(name).or_insert(body) == body
    }

    /// The members and decorations of a literal struct, or of an identified one that has been defined.
    pub fn struct_body(&self, ty: Type) -> Option<&StructType> {
        match self.ty(ty) {
            TypeKind::Struct(body) => Some(body),
            TypeKind::IdentifiedStruct(name) => {
                let body = *self.struct_bodies.lock().unwrap_or_else(PoisonError::into_inner).get(name)?;
                self.struct_body(body)
            }
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_the_handles_that_interning_gives() {
        let cx = Context::new();
        assert_eq!(cx.name("sym_name"), Name::SYM_NAME);
        for (text, number) in Name::KNOWN.iter().chain(&["", "other"]).zip(0..) {
            assert_eq!((cx.name(text), cx.text(Name(number))), (Name(number), *text));
        }
        assert_eq!(cx.int_type(32), Type::I32);
        assert_eq!(cx.ty(Type::NONE), &TypeKind::None);
        assert_eq!(cx.int_attr(Type::I1, -1), Attr::TRUE);
    }

    #[test]
    fn an_identified_struct_keeps_its_first_body() {
        let cx = Context::new();
        let name = cx.name("node");
        assert!(cx.define_struct(name, StructType::of([Type::I32])));
        assert!(!cx.define_struct(name, StructType::of([Type::F32])));
        let node = cx.intern_type(TypeKind::IdentifiedStruct(name));
        assert_eq!(cx.struct_body(node), Some(&StructType::of([Type::I32])));
    }
}
