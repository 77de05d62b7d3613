//! The type that a use in a storage class needs: offsets and strides put in or taken out, and `Block` in its place.

use rustc_hash::FxHashMap;
use spirlow_dialects::target::Api;
use spirlow_ir::{Context, Decoration, EntityMap, Loc, Member, Name, Result, StorageClass, StructType, Type, TypeKind};
use spirlow_ir::{Types, bail};
use spirv::Decoration as Kind;

use super::ruler::{Matrices, Ruler, Rules};

/// Who decorates the outermost struct of a buffer as a `Block`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::finish) enum Blocks {
    Explicit,
    /// The encoder does, as in text that LLVM's passes make.
    Inferred,
}

/// The rules for an aggregate, and the block decoration that it gets if it is a struct.
type Use = (Rules, Option<Kind>);

pub(in crate::finish) struct Layouts<'a> {
    pub ruler: Ruler<'a>,
    api: Api,
    blocks: Blocks,
    usual: EntityMap<Type, Type>,
    structs: FxHashMap<(Type, Use), Type>,
    /// Identified structs that have a name and no body yet. They wait, because they may point to themselves.
    undefined: Vec<(Name, &'a StructType, Use)>,
}

impl<'a> Layouts<'a> {
    pub fn new(ruler: Ruler<'a>, api: Api, blocks: Blocks) -> Self {
        let (usual, structs) = Default::default();
        Self { ruler, api, blocks, usual, structs, undefined: Vec::new() }
    }

    pub fn rules(&self, class: StorageClass) -> Rules {
        use StorageClass::{PhysicalStorageBuffer, PushConstant, ShaderRecordBufferKHR, StorageBuffer, Uniform};
        match (self.api, class) {
            (Api::OpenCl, _) => Rules::Kernel,
            (_, StorageBuffer | PushConstant | PhysicalStorageBuffer | ShaderRecordBufferKHR) => Rules::Storage,
            (_, Uniform) => Rules::Uniform,
            _ => Rules::Plain,
        }
    }

    /// What a value of this type becomes, unless it is a part of something that is laid out otherwise.
    #[inline]
    pub(super) fn usual(&mut self, ty: Type) -> Result<Type> {
        self.usual.get(ty).map_or_else(|| self.find_usual(ty), Ok)
    }

    fn find_usual(&mut self, ty: Type) -> Result<Type> {
        let usual = self.place(ty, (self.rules(StorageClass::Function), None), Matrices::default())?;
        self.define_structs()?;
        self.usual.insert(ty, usual);
        Ok(usual)
    }

    /// Settles what pointers to a buffer or to push constants become. It comes before any other question.
    pub(super) fn declare_resource(&mut self, pointee: Type, class: StorageClass) -> Result<()> {
        let cx = self.ruler.cx;
        if class == StorageClass::PhysicalStorageBuffer || !self.rules(class).is_explicit() {
            return Ok(());
        }
        let is_array = matches!(cx.ty(pointee), TypeKind::Array { .. } | TypeKind::RuntimeArray { .. });
        let buffer = if is_array { cx.element_type(pointee).unwrap_or(pointee) } else { pointee };
        let mut placed = pointee;
        if let Some(body) = cx.struct_body(buffer) {
            let (rules, written) = self.outermost(body, class);
            let block = written.or((self.blocks == Blocks::Explicit).then_some(Kind::Block));
            let element = self.place(buffer, (rules, block), Matrices::default())?;
            self.define_structs()?;
            let size = self.ruler.measure(buffer, rules)?.size;
            if size > u32::MAX.into() {
                bail!(
                    Loc::UNKNOWN,
                    "the buffer is too large: its {size} bytes exceed the 32-bit range of a descriptor"
                );
            }
            self.usual.insert(cx.pointer_type(buffer, class), cx.pointer_type(element, class));
            // An array of buffers is an array of descriptors, which has no stride.
            placed = if is_array { array_like(cx, pointee, element, 0) } else { element };
        }
        self.usual.insert(cx.pointer_type(pointee, class), cx.pointer_type(placed, class));
        Ok(())
    }

    /// The use of a struct that a pointer points to, as far as its own decorations say.
    fn outermost(&self, body: &StructType, class: StorageClass) -> Use {
        let rules = self.rules(class);
        if class == StorageClass::Uniform && body.has(Kind::BufferBlock) {
            return (Rules::Storage, Some(Kind::BufferBlock));
        }
        let is_interface = rules.is_explicit() || matches!(class, StorageClass::Input | StorageClass::Output);
        let last = body.members.last().map(|member| self.ruler.cx.ty(member.ty));
        let is_open = self.blocks == Blocks::Explicit && matches!(last, Some(TypeKind::RuntimeArray { .. }));
        (rules, (is_interface && (is_open || body.has(Kind::Block))).then_some(Kind::Block))
    }

    fn place(&mut self, ty: Type, (rules, block): Use, matrices: Matrices) -> Result<Type> {
        let cx = self.ruler.cx;
        Ok(match *cx.ty(ty) {
            TypeKind::Pointer { pointee, class } => match self.usual.get(ty) {
                Some(usual) => usual,
                None => {
                    let body = cx.struct_body(pointee);
                    let usage = body.map_or((self.rules(class), None), |body| self.outermost(body, class));
                    self.ruler.measure(pointee, usage.0)?;
                    cx.pointer_type(self.place(pointee, usage, Matrices::default())?, class)
                }
            },
            TypeKind::Array { element, stride, .. } | TypeKind::RuntimeArray { element, stride } => {
                let stride =
                    if rules.is_explicit() { self.ruler.stride(element, stride, rules, matrices)?.0 } else { 0 };
                array_like(cx, ty, self.place(element, (rules, None), matrices)?, stride)
            }
            TypeKind::Function(ref function) => {
                let mut all = |types: &Types| types.iter().map(|&ty| self.usual(ty)).collect::<Result<Types>>();
                cx.function_type(&all(&function.inputs)?, &all(&function.results)?)
            }
            _ => match cx.struct_body(ty) {
                Some(body) => self.place_struct(ty, body, (rules, block))?,
                None => ty,
            },
        })
    }

    fn place_struct(&mut self, ty: Type, body: &'a StructType, usage: Use) -> Result<Type> {
        if let Some(&placed) = self.structs.get(&(ty, usage)) {
            return Ok(placed);
        }
        let cx = self.ruler.cx;
        let placed = match *cx.ty(ty) {
            TypeKind::IdentifiedStruct(name) => {
                let name = self.unused_name(name);
                self.undefined.push((name, body, usage));
                TypeKind::IdentifiedStruct(name)
            }
            _ => TypeKind::Struct(self.place_members(body, usage)?),
        };
        let placed = cx.intern_type(placed);
        self.structs.insert((ty, usage), placed);
        Ok(placed)
    }

    /// A name has one body for good, so each use of an identified struct needs a name of its own.
    fn unused_name(&self, name: Name) -> Name {
        let cx = self.ruler.cx;
        let mut candidate = format!("{}_{}", cx.text(name), self.structs.len());
        while cx.struct_body(cx.intern_type(TypeKind::IdentifiedStruct(cx.name(&candidate)))).is_some() {
            candidate.push('x');
        }
        cx.name(&candidate)
    }

    fn define_structs(&mut self) -> Result<()> {
        while let Some((name, body, usage)) = self.undefined.pop() {
            let body = self.place_members(body, usage)?;
            self.ruler.cx.define_struct(name, body);
        }
        Ok(())
    }

    fn place_members(&mut self, body: &StructType, (rules, block): Use) -> Result<StructType> {
        let offsets = self.ruler.offsets(body, rules)?.0;
        let members = body.members.iter().zip(offsets).map(|(member, offset)| self.place_member(member, offset, rules));
        let members = members.collect::<Result<_>>()?;
        let mut decorations = body.decorations.clone();
        decorations.retain(|decoration| !matches!(decoration.kind, Kind::Block | Kind::BufferBlock));
        decorations.extend(block.map(|kind| Decoration { kind, value: None }));
        Ok(StructType { members, decorations })
    }

    fn place_member(&mut self, member: &Member, offset: u32, rules: Rules) -> Result<Member> {
        let cx = self.ruler.cx;
        let matrices = Matrices::of(cx, member);
        let ty = self.place(member.ty, (rules, None), matrices)?;
        let mut decorations = member.decorations.clone();
        let order =
            if decorations.iter().any(|it| it.kind == Kind::RowMajor) { Kind::RowMajor } else { Kind::ColMajor };
        decorations.retain(|it| !matches!(it.kind, Kind::RowMajor | Kind::ColMajor | Kind::MatrixStride));
        if !rules.is_explicit() {
            return Ok(Member { ty, offset: None, decorations });
        }
        let mut inside = std::iter::successors(Some(ty), |&ty| cx.element_type(ty));
        if let Some(matrix) = inside.find(|&ty| matches!(cx.ty(ty), TypeKind::Matrix { .. })) {
            let stride = cx.int_attr(Type::I32, self.ruler.matrix(matrix, rules, matrices)?.0.into());
            decorations.push(Decoration { kind: order, value: None });
            decorations.push(Decoration { kind: Kind::MatrixStride, value: Some(stride) });
        }
        Ok(Member { ty, offset: Some(offset), decorations })
    }
}

fn array_like(cx: &Context, array: Type, element: Type, stride: u32) -> Type {
    cx.intern_type(match *cx.ty(array) {
        TypeKind::Array { length, .. } => TypeKind::Array { element, length, stride },
        _ => TypeKind::RuntimeArray { element, stride },
    })
}
