//! Declaring types.

use rustc_hash::FxHashSet;
use spirlow_dialects::spell_type;
use spirlow_dialects::spv::raw;
use spirlow_ir::{
    Attr, Decoration, EntityMap, ImageType, Loc, Name, NamedAttr, Result, Sign, StorageClass, StructType, Type,
    TypeKind, bail,
};
use spirv::Op;

use super::Encoder;
use super::output::{Id, Section, Words};
use crate::correspondence::{FLOATS, implies_block};
use crate::limit;

#[derive(Default)]
pub(super) struct Types {
    ids: EntityMap<Type, Id>,
    /// The dictionaries that the module holds for its identified structs.
    struct_attrs: EntityMap<Name, Attr>,
    /// The identified structs whose members are being declared.
    open: Vec<Type>,
    /// Pointers that `OpTypeForwardPointer` has announced, with their class and their pointee.
    announced: Vec<(Id, StorageClass, Type)>,
    inferred_blocks: FxHashSet<Id>,
}

impl Types {
    pub fn new(struct_attrs: Option<&[NamedAttr]>) -> Self {
        let mut types = Self::default();
        struct_attrs.unwrap_or_default().iter().for_each(|&(name, attrs)| types.struct_attrs.insert(name, attrs));
        types
    }
}

impl Encoder<'_> {
    #[inline]
    pub(super) fn type_id(&mut self, ty: Type) -> Result<Id> {
        match self.types.ids.get(ty) {
            Some(id) => Ok(id),
            None => self.first_use(ty),
        }
    }

    fn first_use(&mut self, ty: Type) -> Result<Id> {
        let id = self.nested(|encoder| encoder.declare_type(ty))?;
        self.types.ids.insert(ty, id);
        while self.types.open.is_empty()
            && let Some((pointer, class, pointee)) = self.types.announced.pop()
        {
            let pointee_id = self.pointee_id(pointee, class)?;
            self.out.emit(Section::Globals, Op::TypePointer, &[pointer, class as u32, pointee_id])?;
        }
        Ok(id)
    }

    pub(super) fn simple_type(&mut self, opcode: Op, operands: &[u32]) -> Result<Id> {
        self.declare(Section::Globals, opcode as u16, None, operands)
    }

    fn declare_type(&mut self, ty: Type) -> Result<Id> {
        let cx = self.cx;
        let (opcode, operands): (_, &[u32]) = match cx.ty(ty) {
            TypeKind::None => (Op::TypeVoid, &[]),
            TypeKind::Int { width: 1, .. } => (Op::TypeBool, &[]),
            TypeKind::Int { width, .. } => (Op::TypeInt, &[*width, self.is_signed(ty).into()]),
            TypeKind::Float(kind) => match FLOATS.iter().find(|float| float.0 == *kind) {
                Some((_, None)) => (Op::TypeFloat, &[kind.width()]),
                Some((_, Some(encoding))) => (Op::TypeFloat, &[kind.width(), *encoding]),
                None => return self.no_such_type(ty),
            },
            TypeKind::Vector(vector) => match (&vector.shape[..], u32::try_from(vector.lanes())) {
                ([_], Ok(lanes)) if vector.scalable == 0 => (Op::TypeVector, &[self.type_id(vector.element)?, lanes]),
                _ => return self.no_such_type(ty),
            },
            TypeKind::Matrix { column, columns } => (Op::TypeMatrix, &[self.type_id(*column)?, *columns]),
            TypeKind::SampledImage(image) => (Op::TypeSampledImage, &[self.type_id(*image)?]),
            &TypeKind::Image(ImageType { element, dim, depth, arrayed, multisampled, sampled, format }) => {
                let element = self.type_id(element)?;
                (Op::TypeImage, &[element, dim as u32, depth, arrayed, multisampled, sampled, format as u32])
            }
            TypeKind::CooperativeMatrix(matrix) => {
                let mut words = Words::from_slice(&[self.type_id(matrix.element)?]);
                for number in [matrix.scope as u32, matrix.rows, matrix.columns, matrix.usage as u32] {
                    words.push(self.uint(number)?);
                }
                return self.simple_type(Op::TypeCooperativeMatrixKHR, &words);
            }
            TypeKind::Function(function) if function.results.len() <= 1 => {
                limit::check(function.inputs.len(), limit::PARAMETERS, "parameters for a function")?;
                let result = function.results.first().unwrap_or(&Type::NONE);
                let words = self.type_ids([result].into_iter().chain(&function.inputs).copied())?;
                return self.simple_type(Op::TypeFunction, &words);
            }
            &TypeKind::Array { element, length, stride } => {
                let operands = [self.type_id(element)?, self.uint(length)?];
                return self.array(Op::TypeArray, &operands, stride);
            }
            &TypeKind::RuntimeArray { element, stride } => {
                let element = self.type_id(element)?;
                return self.array(Op::TypeRuntimeArray, &[element], stride);
            }
            &TypeKind::Pointer { pointee, class } => return self.pointer(ty, pointee, class),
            TypeKind::Struct(body) => return self.literal_struct(body),
            TypeKind::IdentifiedStruct(name) => return self.identified_struct(ty, *name),
            _ => match raw::type_symbol(cx, ty) {
                Some(symbol) => return self.declared_symbol(symbol),
                None => return self.tensor_type(ty),
            },
        };
        self.simple_type(opcode, operands)
    }

    pub(super) fn type_ids(&mut self, types: impl Iterator<Item = Type>) -> Result<Words> {
        types.map(|ty| self.type_id(ty)).collect()
    }

    pub(super) fn is_signed(&self, ty: Type) -> bool {
        !self.signless && matches!(self.cx.ty(ty), TypeKind::Int { sign: Sign::Signed, .. })
    }

    pub(super) fn no_such_type(&self, ty: Type) -> Result<Id> {
        bail!(Loc::UNKNOWN, "SPIR-V has no type for '{}'", spell_type(self.cx, ty))
    }

    fn array(&mut self, opcode: Op, operands: &[u32], stride: u32) -> Result<Id> {
        let (id, new) = self.declare_distinct(Section::Globals, opcode as u16, None, operands, &[stride])?;
        if new && stride != 0 {
            self.out.emit(Section::Decorations, Op::Decorate, &[id, spirv::Decoration::ArrayStride as u32, stride])?;
        }
        Ok(id)
    }

    fn pointer(&mut self, ty: Type, pointee: Type, class: StorageClass) -> Result<Id> {
        if !self.types.open.is_empty() && self.holds_open_struct(pointee) {
            if self.cx.struct_body(pointee).is_none() {
                bail!(Loc::UNKNOWN, "a recursive pointer must point to a struct: '{}'", spell_type(self.cx, ty));
            }
            let id = self.out.new_id();
            self.types.announced.push((id, class, pointee));
            self.out.emit(Section::Globals, Op::TypeForwardPointer, &[id, class as u32])?;
            return Ok(id);
        }
        let pointee = self.pointee_id(pointee, class)?;
        match self.types.ids.get(ty) {
            // The pointee held this very pointer.
            Some(id) => Ok(id),
            None => self.simple_type(Op::TypePointer, &[class as u32, pointee]),
        }
    }

    fn pointee_id(&mut self, pointee: Type, class: StorageClass) -> Result<Id> {
        let id = self.type_id(pointee)?;
        if self.infer_blocks
            && self.cx.struct_body(pointee).is_some_and(|body| implies_block(class, body))
            && self.types.inferred_blocks.insert(id)
        {
            self.out.emit(Section::Decorations, Op::Decorate, &[id, spirv::Decoration::Block as u32])?;
        }
        Ok(id)
    }

    /// Whether `ty` cannot be declared yet, as it is, or holds by value, a struct that is waiting for it.
    fn holds_open_struct(&self, ty: Type) -> bool {
        let (mut pending, mut seen) = (vec![ty], FxHashSet::default());
        while let Some(ty) = pending.pop() {
            if self.types.open.contains(&ty) {
                return true;
            }
            if self.types.ids.get(ty).is_none() && seen.insert(ty) {
                pending.extend(self.cx.element_type(ty));
                pending
                    .extend(self.cx.struct_body(ty).into_iter().flat_map(|body| &body.members).map(|member| member.ty));
            }
        }
        false
    }

    fn member_ids(&mut self, body: &StructType) -> Result<Words> {
        limit::check(body.members.len(), limit::MEMBERS, "members in a struct")?;
        self.type_ids(body.members.iter().map(|member| member.ty))
    }

    fn literal_struct(&mut self, body: &StructType) -> Result<Id> {
        fn push(distinction: &mut Words, decorations: &[Decoration]) {
            distinction.push(decorations.len() as u32);
            for Decoration { kind, value } in decorations {
                distinction.extend([*kind as u32, value.map_or(0, |value| spirlow_ir::Entity::index(value) as u32)]);
            }
        }
        let members = self.member_ids(body)?;
        let mut distinction = Words::new();
        push(&mut distinction, &body.decorations);
        for member in &body.members {
            distinction.extend([member.offset.is_some().into(), member.offset.unwrap_or(0)]);
            push(&mut distinction, &member.decorations);
        }
        let (id, new) = self.declare_distinct(Section::Globals, Op::TypeStruct as u16, None, &members, &distinction)?;
        if new {
            self.decorate_struct(id, body)?;
        }
        Ok(id)
    }

    fn identified_struct(&mut self, ty: Type, name: Name) -> Result<Id> {
        let Some(body) = self.cx.struct_body(ty) else {
            bail!(Loc::UNKNOWN, "the struct '{}' has no body", self.cx.text(name));
        };
        if self.types.open.contains(&ty) {
            bail!(Loc::UNKNOWN, "the struct '{}' holds itself", self.cx.text(name));
        }
        self.types.open.push(ty);
        let members = self.member_ids(body)?;
        self.types.open.pop();
        let id = self.out.new_id();
        self.out.emit_parts(Section::Globals, Op::TypeStruct as u16, &[id], &members)?;
        self.decorate_struct(id, body)?;
        // Annotations may name the type itself.
        self.types.ids.insert(ty, id);
        let attrs = self.types.struct_attrs.get(name).map(|attrs| self.dictionary(attrs)).transpose()?;
        self.annotate_symbol(id, name, attrs.unwrap_or_default())?;
        Ok(id)
    }

    fn decorate_struct(&mut self, id: Id, body: &StructType) -> Result<()> {
        for (member, index) in body.members.iter().zip(0..) {
            if let Some(offset) = member.offset {
                let words = [id, index, spirv::Decoration::Offset as u32, offset];
                self.out.emit(Section::Decorations, Op::MemberDecorate, &words)?;
            }
            for decoration in &member.decorations {
                self.decorate(&[id, index], decoration.kind as u32, decoration.value.unwrap_or(Attr::UNIT))?;
            }
        }
        for decoration in &body.decorations {
            self.decorate(&[id], decoration.kind as u32, decoration.value.unwrap_or(Attr::UNIT))?;
        }
        Ok(())
    }
}
