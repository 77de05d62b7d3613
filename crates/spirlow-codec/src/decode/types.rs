//! Types: LLVM's where they lose nothing, and `!spirlow.type` otherwise.
//!
//! Equal types of the IR are one type of the binary. So of two declarations that must stay apart, the second one
//! gets a name or a raw form.

use rustc_hash::FxHashSet;
use spirlow_dialects::grammar::{Category, Kind, Version};
use spirlow_dialects::spv::classes::{is_any_float, is_number, is_scalar, is_spirv_type, vector_parts};
use spirlow_dialects::spv::raw;
use spirlow_ir::{
    Attr, CooperativeMatrixType, Decoration, EntityMap, ImageType, Loc, Member, Name, NamedAttr, NewOp, Result, Sign,
    StorageClass, StructType, Type, TypeKind, Types as TypeList, bail,
};
use spirv::{Dim, Op};

use super::annotations::{NoteList, Target, is_decoration, takes_ids};
use super::{Attrs, Decoder, What};
use crate::binary::{Binary, Instruction};
use crate::correspondence::{FLOATS, implies_block};

/// Types and constants are written out at each use. Past these bounds they get a symbol, which keeps the text
/// proportional to the binary and readable to the parser.
pub(super) const DEEPEST: u8 = 24;
const PARTS_IN_A_MODULE: usize = 1 << 20;

pub(super) struct Types {
    /// The most parts that one type or constant may have.
    pub largest: u32,
    /// Whether `OpCopyLogical` needs equal aggregates to stay apart.
    keep_apart: bool,
    /// For each type that a declaration has become, whether raw instructions decorate it.
    decorated: EntityMap<Type, bool>,
    /// Identified structs, which are defined once the declarations are sure to stand.
    bodies: Vec<(Name, StructType)>,
    body_places: EntityMap<Name, usize>,
    pub struct_attrs: Vec<NamedAttr>,
    pub explicit_blocks: bool,

    /// Whether forward pointers are to be pointers to identified structs.
    pub spell_recursion: bool,
    /// The ids of those structs, once the first forward pointer is met.
    pub pointed_ahead: FxHashSet<u32>,
    /// How many forward pointers wait for their `OpTypePointer`.
    pub open_pointers: usize,
    pub gave_up: bool,
}

impl Types {
    pub fn new(binary: &Binary, spell_recursion: bool) -> Self {
        Self {
            largest: (PARTS_IN_A_MODULE / (binary.instruction_count() + 1)).clamp(32, 2048) as u32,
            keep_apart: binary.version() >= Version::V1_4 && binary.uses(Op::CopyLogical),
            decorated: EntityMap::default(),
            bodies: Vec::new(),
            body_places: EntityMap::default(),
            struct_attrs: Vec::new(),
            explicit_blocks: false,
            spell_recursion,
            pointed_ahead: FxHashSet::default(),
            open_pointers: 0,
            gave_up: false,
        }
    }
}

impl<'a> Decoder<'a> {
    pub(super) fn declare_type(&mut self, instruction: &Instruction<'a>) -> Result<()> {
        let id = instruction.id;
        // An earlier use may have settled what the type is.
        let promised = match self.entry(id).what {
            What::Type(ty) if raw::type_symbol(self.cx, ty).is_none() => Some(ty),
            _ => None,
        };
        let is_function = instruction.is(Op::TypeFunction);
        let small = promised.is_some() && instruction.is(Op::TypePointer) || self.measure(instruction);
        let mut notes = self.notes(id);
        let mut ty = None;
        if is_function || small && self.entry(id).symbol.is_none() && !notes.iter().any(takes_ids) {
            ty = match instruction.is(Op::TypeStruct) {
                true => self.struct_type(instruction, &mut notes, promised)?,
                false => self.plain_type(instruction, &mut notes)?.filter(|&ty| is_function || self.claim(ty, &notes)),
            };
        }
        if promised.is_some() && instruction.is(Op::TypePointer) {
            self.types.open_pointers -= 1;
        }
        let Some(ty) = ty else {
            self.types.gave_up |= promised.is_some() || self.types.open_pointers > 0;
            self.raw_global(instruction)?;
            let ty = raw::declared_type(self.cx, self.symbol(id));
            *self.entry_mut(id) = super::Entry { what: What::Type(ty), size: 1, depth: 0, ..*self.entry(id) };
            return Ok(());
        };
        self.entry_mut(id).what = What::Type(ty);
        self.raw_notes(&notes, self.cx.type_attr(ty))
    }

    /// Sizes a type or a constant by its parts, and says whether it may be written out.
    pub(super) fn measure(&mut self, instruction: &Instruction<'_>) -> bool {
        let (mut size, mut depth) = (1u32, 0);
        for (&id, _) in
            instruction.inputs.iter().zip(instruction.kinds).filter(|(_, kind)| kind.category() == Category::Id)
        {
            let part = self.entry(id);
            (size, depth) = (size.saturating_add(part.size), depth.max(part.depth.saturating_add(1)));
        }
        let entry = &mut self.entries[instruction.index];
        (entry.size, entry.depth) = (size, depth);
        size <= self.types.largest && depth <= DEEPEST
    }

    /// Keeps the notes on something that has no op as raw instructions.
    pub(super) fn raw_notes(&mut self, notes: &[Instruction<'_>], target: Attr) -> Result<()> {
        for note in notes {
            let mut arguments = vec![target];
            match note.is(Op::GroupDecorate) {
                true => arguments.insert(0, self.cx.symbol_attr(self.symbol(note.inputs[0]))),
                false => self.push_arguments(&mut arguments, note, 1, None)?,
            }
            let attrs = self.opcode_and_arguments(note, arguments);
            self.push(self.body, NewOp { attrs: &attrs, ..NewOp::of(raw::Global) }, note.loc());
        }
        Ok(())
    }

    /// Says whether a declaration with these notes may be `ty`, which an earlier one may be as well.
    fn claim(&mut self, ty: Type, notes: &[Instruction<'_>]) -> bool {
        let decorated = notes.iter().any(is_decoration);
        let aggregate =
            matches!(self.cx.ty(ty), TypeKind::Array { .. } | TypeKind::RuntimeArray { .. } | TypeKind::Struct(_));
        match self.types.decorated.get(ty) {
            Some(earlier) => !(earlier || decorated || aggregate && self.types.keep_apart),
            None => {
                self.types.decorated.insert(ty, decorated);
                true
            }
        }
    }

    /// A type that may be a part of LLVM's types.
    fn part(&self, id: u32) -> Result<Option<Type>> {
        let ty = self.ty(id)?;
        Ok(is_spirv_type(self.cx, ty).then_some(ty))
    }

    /// LLVM's type for a declaration. The notes that the type holds are taken out of `notes`.
    fn plain_type(&mut self, instruction: &Instruction<'_>, notes: &mut NoteList<'_>) -> Result<Option<Type>> {
        let cx = self.cx;
        let is_type = |kind: &Kind| kind.category() == Category::Id;
        let first = match (instruction.op(), instruction.kinds.first()) {
            (Op::TypePointer, _) => self.part(instruction.inputs[1])?,
            (Op::TypeFunction, _) => return self.function_type(instruction).map(Some),
            (Op::TypeImage, _) => Some(self.ty(instruction.inputs[0])?),
            (_, Some(kind)) if is_type(kind) && matches!(self.entry(instruction.inputs[0]).what, What::Type(_)) => {
                self.part(instruction.inputs[0])?
            }
            _ => None,
        };
        let Some(kind) = self.plain_kind(instruction, first, notes) else { return Ok(None) };
        if let TypeKind::Pointer { pointee, class } = kind {
            self.types.explicit_blocks |= self.body_of(pointee).is_some_and(|body| implies_block(class, body));
        }
        let ty = cx.intern_type(kind);
        Ok((ty == Type::NONE || is_spirv_type(cx, ty)).then_some(ty))
    }

    /// `first` is the type that the declaration is made of.
    fn plain_kind(
        &self,
        instruction: &Instruction<'_>,
        first: Option<Type>,
        notes: &mut NoteList<'_>,
    ) -> Option<TypeKind> {
        let cx = self.cx;
        Some(match (instruction.op(), instruction.inputs) {
            (Op::TypeVoid, _) => TypeKind::None,
            (Op::TypeBool, _) => TypeKind::Int { width: 1, sign: Sign::Signless },
            (Op::TypeInt, &[width @ 2..=64, signed @ 0..=1]) => {
                TypeKind::Int { width, sign: if signed == 1 { Sign::Signed } else { Sign::Signless } }
            }
            (Op::TypeFloat, &[width, ref encoding @ ..]) => TypeKind::Float(
                FLOATS.iter().find(|float| float.0.width() == width && float.1.as_slice() == encoding)?.0,
            ),
            (Op::TypeVector, &[_, lanes]) => cx.ty(cx.vector_type(&[lanes.into()], first?)).clone(),
            (Op::TypeMatrix, &[_, columns @ 2..=4]) => {
                vector_parts(cx, first?).filter(|&(lane, rows)| rows <= 4 && is_any_float(cx, lane))?;
                TypeKind::Matrix { column: first?, columns }
            }
            (
                Op::TypeImage,
                &[_, dim, depth @ 0..=2, arrayed @ 0..=1, multisampled @ 0..=1, sampled @ 0..=2, format],
            ) => {
                let (dim, format) = (Dim::from_u32(dim)?, spirv::ImageFormat::from_u32(format)?);
                let element = first.filter(|&element| element == Type::NONE || is_scalar(cx, element))?;
                TypeKind::Image(ImageType { element, dim, depth, arrayed, multisampled, sampled, format })
            }
            (Op::TypeSampledImage, _) => match cx.ty(first?) {
                TypeKind::Image(ImageType { dim: Dim::DimBuffer | Dim::DimSubpassData, .. }) => return None,
                TypeKind::Image(_) => TypeKind::SampledImage(first?),
                _ => return None,
            },
            (Op::TypeArray, &[_, length]) => {
                let length = self.uint(length).filter(|&length| length > 0)?;
                TypeKind::Array { element: first?, length, stride: take_stride(notes) }
            }
            (Op::TypeRuntimeArray, _) => TypeKind::RuntimeArray { element: first?, stride: take_stride(notes) },
            (Op::TypePointer, &[class, _]) => {
                TypeKind::Pointer { pointee: first?, class: StorageClass::from_u32(class)? }
            }
            (Op::TypeCooperativeMatrixKHR, &[_, scope, rows, columns, usage]) => {
                TypeKind::CooperativeMatrix(CooperativeMatrixType {
                    element: first.filter(|&element| is_number(cx, element))?,
                    rows: self.uint(rows).filter(|&rows| rows > 0)?,
                    columns: self.uint(columns).filter(|&columns| columns > 0)?,
                    scope: spirv::Scope::from_u32(self.uint(scope)?)?,
                    usage: spirv::CooperativeMatrixUse::from_u32(self.uint(usage)?)?,
                })
            }
            _ => return None,
        })
    }

    fn function_type(&self, instruction: &Instruction<'_>) -> Result<Type> {
        let mut types = TypeList::new();
        for &id in instruction.inputs {
            types.push(self.ty(id)?);
        }
        if types.iter().any(|&ty| self.cx.as_function(ty).is_some()) {
            bail!(Loc::UNKNOWN, "a function cannot take or return a function");
        }
        let (result, inputs) = types.split_at(1);
        Ok(self.cx.function_type(inputs, if result == [Type::NONE] { &[] } else { result }))
    }

    fn struct_type(
        &mut self,
        instruction: &Instruction<'_>,
        notes: &mut NoteList<'_>,
        promised: Option<Type>,
    ) -> Result<Option<Type>> {
        let mut body = StructType { members: Vec::with_capacity(instruction.inputs.len()), decorations: Vec::new() };
        for &member in instruction.inputs {
            let Some(ty) = self.part(member)? else { return Ok(None) };
            body.members.push(Member { ty, offset: None, decorations: Vec::new() });
        }
        self.take_struct_decorations(&mut body, notes);
        if notes.is_empty() && promised.is_none() && !self.types.pointed_ahead.contains(&instruction.id) {
            let literal = self.cx.intern_type(TypeKind::Struct(body.clone()));
            if self.claim(literal, &[]) {
                return Ok(Some(literal));
            }
        }
        let name = match promised.map(|ty| self.cx.ty(ty)) {
            Some(TypeKind::IdentifiedStruct(name)) => *name,
            _ => self.struct_name(instruction.id),
        };
        self.types.body_places.insert(name, self.types.bodies.len());
        self.types.bodies.push((name, body));
        let mut attrs = Attrs::new();
        self.annotate_with(&mut attrs, &std::mem::take(notes), Target::Symbol(name))?;
        if !attrs.is_empty() {
            self.types.struct_attrs.push((name, self.cx.dictionary_attr(attrs.into_vec())));
        }
        Ok(Some(self.cx.intern_type(TypeKind::IdentifiedStruct(name))))
    }

    /// Moves into a struct the decorations that LLVM's syntax can hold.
    fn take_struct_decorations(&self, body: &mut StructType, notes: &mut NoteList<'_>) {
        const OFFSET: u32 = spirv::Decoration::Offset as u32;
        for note in notes.iter().filter(|note| note.is(Op::MemberDecorate)) {
            if let &[_, member, OFFSET, offset] = note.inputs
                && let Some(member) = body.members.get_mut(member as usize)
            {
                member.offset.get_or_insert(offset);
            }
        }
        // The syntax has offsets on all members or on none.
        if body.members.iter().any(|member| member.offset.is_none()) {
            body.members.iter_mut().for_each(|member| member.offset = None);
        }
        notes.retain(|note| {
            let (list, start) =
                match (note.op(), body.members.get_mut(note.inputs.get(1).map_or(0, |&index| index as usize))) {
                    (Op::Decorate, _) => (&mut body.decorations, 1),
                    (Op::MemberDecorate, Some(member)) if note.inputs[2] == OFFSET => {
                        return member.offset != Some(note.inputs[3]);
                    }
                    (Op::MemberDecorate, Some(member)) => (&mut member.decorations, 2),
                    _ => return true,
                };
            let value = match (&note.inputs[start + 1..], &note.kinds[start + 1..]) {
                ([], _) => None,
                (&[number], [Kind::LiteralInteger | Kind::BuiltIn]) => Some(self.cx.int_attr(Type::I64, number.into())),
                _ => return true,
            };
            let kind = spirv::Decoration::from_u32(note.inputs[start]);
            list.extend(kind.map(|kind| Decoration { kind, value }));
            kind.is_none()
        });
        // As the parser orders them.
        let lists = body.members.iter_mut().map(|member| &mut member.decorations).chain([&mut body.decorations]);
        lists.for_each(|list| list.sort_by_key(|decoration| decoration.kind as u32));
    }

    fn body_of(&self, ty: Type) -> Option<&StructType> {
        match self.cx.ty(ty) {
            TypeKind::Struct(body) => Some(body),
            TypeKind::IdentifiedStruct(name) => Some(&self.types.bodies.get(self.types.body_places.get(*name)?)?.1),
            _ => None,
        }
    }

    pub(super) fn define_structs(&mut self) {
        for (name, body) in self.types.bodies.drain(..) {
            self.cx.define_struct(name, body);
        }
    }
}

fn take_stride(notes: &mut NoteList<'_>) -> u32 {
    const STRIDE: u32 = spirv::Decoration::ArrayStride as u32;
    let position = notes
        .iter()
        .position(|note| note.is(Op::Decorate) && matches!(note.inputs, &[_, STRIDE, stride] if stride > 0));
    position.map_or(0, |position| notes.remove(position).inputs[2])
}
