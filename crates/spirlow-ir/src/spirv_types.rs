//! The parts of SPIR-V's own types.

use spirv::StorageClass;

use crate::{Attr, Context, Type, TypeKind};

/// A decoration on a struct or on one of its members.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Decoration {
    pub kind: spirv::Decoration,
    /// The operand, or an array of them when there are several.
    pub value: Option<Attr>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct Member {
    pub ty: Type,
    pub offset: Option<u32>,
    /// All but `Offset`.
    pub decorations: Vec<Decoration>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug, Default)]
pub struct StructType {
    pub members: Vec<Member>,
    pub decorations: Vec<Decoration>,
}

impl StructType {
    /// A struct with no offsets and no decorations.
    pub fn of(members: impl IntoIterator<Item = Type>) -> Self {
        let members = members.into_iter().map(|ty| Member { ty, offset: None, decorations: Vec::new() }).collect();
        Self { members, decorations: Vec::new() }
    }

    pub fn has(&self, kind: spirv::Decoration) -> bool {
        self.decorations.iter().any(|decoration| decoration.kind == kind)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct CooperativeMatrixType {
    pub element: Type,
    pub rows: u32,
    pub columns: u32,
    pub scope: spirv::Scope,
    pub usage: spirv::CooperativeMatrixUse,
}

/// The operands of `OpTypeImage`, with the numbers that the specification gives them.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct ImageType {
    pub element: Type,
    pub dim: spirv::Dim,
    pub depth: u32,
    pub arrayed: u32,
    pub multisampled: u32,
    pub sampled: u32,
    pub format: spirv::ImageFormat,
}

impl Context {
    pub fn pointer_type(&self, pointee: Type, class: StorageClass) -> Type {
        self.intern_type(TypeKind::Pointer { pointee, class })
    }

    #[inline]
    pub fn as_pointer(&self, ty: Type) -> Option<(Type, StorageClass)> {
        if let TypeKind::Pointer { pointee, class } = self.ty(ty) { Some((*pointee, *class)) } else { None }
    }

    /// The type at `index` of a SPIR-V composite. Only a struct checks the index.
    pub fn member_type(&self, composite: Type, index: usize) -> Option<Type> {
        match self.struct_body(composite) {
            Some(body) => body.members.get(index).map(|member| member.ty),
            None => self.element_type(composite),
        }
    }
}
