//! The distinct things that a module uses, each with the first op that does. Rules about a type, a kind of op or an
//! enum then run once, however large the module is.

use spirlow_dialects::grammar::{self, Enumerant, Kind};
use spirlow_dialects::spv::attrs;
use spirlow_dialects::{find_enum, row, spv};
use spirlow_ir::{Attr, AttrKind, Context, EntityMap, FloatKind, Ir, KindSet, Name, Op, StorageClass, Type, TypeKind};

use super::inventory::{Inventory, Step, code_of};

bitflags::bitflags! {
    /// What a type is or holds by value. It ends at a pointer.
    #[derive(Clone, Copy, PartialEq, Eq, Default)]
    pub(super) struct Holds: u16 {
        const BOOL = 1 << 0;
        const INT8 = 1 << 1;
        const INT16 = 1 << 2;
        const FLOAT16 = 1 << 3;
        const BFLOAT16 = 1 << 4;
        const MATRIX = 1 << 5;
        const COOPERATIVE_MATRIX = 1 << 6;
        const RUNTIME_ARRAY = 1 << 7;
        const IMAGE = 1 << 8;
        const POINTER = 1 << 9;
        /// A `PhysicalStorageBuffer` pointer, which is not counted as a `POINTER`.
        const ADDRESS = 1 << 10;
        /// Scalars that a capability can allow in buffers alone.
        const NARROW = Self::INT8.bits() | Self::INT16.bits() | Self::FLOAT16.bits();
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Target {
    Op,
    Parameter(usize),
}

pub(super) struct Decorated {
    pub op: Op,
    pub target: Target,
    pub decoration: &'static Enumerant,
    pub value: Attr,
}

#[derive(Default)]
pub(super) struct Survey {
    /// With all their parts.
    pub types: Vec<(Type, Op)>,
    /// The first op of each kind, and every raw one.
    pub kinds: Vec<Step>,
    pub enums: Vec<(Kind, u32, Op)>,
    /// Not only the first of each.
    pub decorations: Vec<Decorated>,
    /// Attributes that the decoder writes for what the dialect cannot say.
    pub decoded: Vec<(Name, Op)>,
    /// Over all types.
    pub any: Holds,
    holds: EntityMap<Type, Holds>,
    seen_kinds: KindSet,
    seen_enums: EntityMap<Attr, ()>,
    meanings: EntityMap<Name, Meaning>,
    pointees: Vec<Type>,
}

#[derive(Clone, Copy)]
enum Meaning {
    Decoration(&'static Enumerant),
    Decoded,
    Other,
}

impl Survey {
    pub fn of(cx: &Context, ir: &Ir, inventory: &Inventory) -> Self {
        let mut survey = Self::default();
        survey.attrs(cx, ir, inventory.module);
        let globals = inventory.globals.iter().map(|global| global.op);
        let entry_points = inventory.entry_points.iter().map(|entry| entry.op);
        for op in inventory
            .constants
            .iter()
            .copied()
            .chain(globals)
            .chain(entry_points)
            .chain(inventory.modes.iter().copied())
        {
            survey.step(cx, ir, Step { op, code: code_of(cx, ir, op) });
            declared_type(cx, ir, op).into_iter().for_each(|ty| survey.ty(cx, ty, op));
        }
        for function in &inventory.functions {
            survey.signature(cx, ir, function.op);
            for &block in &inventory.blocks[function.blocks.clone()] {
                let user = ir.ops(block).first().copied().unwrap_or(function.op);
                ir.args(block).iter().for_each(|&arg| survey.ty(cx, ir.type_of(arg), user));
            }
            inventory.steps_of(function).iter().for_each(|&step| survey.step(cx, ir, step));
        }
        survey
    }

    /// Nothing for a type that the module does not use.
    #[inline]
    pub fn holds(&self, ty: Type) -> Holds {
        self.holds.get(ty).unwrap_or_default()
    }

    fn signature(&mut self, cx: &Context, ir: &Ir, function: Op) {
        self.attrs(cx, ir, function);
        let types = crate::signature::of(cx, ir, function)
            .into_iter()
            .flat_map(|signature| signature.inputs.iter().chain(&signature.results));
        types.for_each(|&ty| self.ty(cx, ty, function));
        let parameters = ir.attr(function, Name::ARG_ATTRS).and_then(|list| cx.as_array(list)).unwrap_or_default();
        for (index, &parameter) in parameters.iter().enumerate() {
            for &(name, value) in cx.as_dictionary(parameter).unwrap_or_default() {
                let written = attrs::as_decoration(cx, value).filter(|_| name == Name::SPIRV_DECORATION);
                if let Some(decoration) = written.and_then(|kind| Kind::Decoration.enumerant(kind as u32)) {
                    let target = Target::Parameter(index);
                    self.decorations.push(Decorated { op: function, target, decoration, value: Attr::UNIT });
                } else if let Meaning::Decoded = self.meaning(cx, name) {
                    self.decoded.push((name, function));
                }
            }
        }
    }

    #[inline]
    fn step(&mut self, cx: &Context, ir: &Ir, step: Step) {
        let (op, kind) = (step.op, ir.kind(step.op));
        if self.seen_kinds.insert(kind) || matches!(kind, spv::raw::Inst | spv::raw::Global) {
            self.kinds.push(step);
        }
        ir.results(op).for_each(|result| self.ty(cx, ir.type_of(result), op));
        if ir.attrs(op).len() > usize::from(kind == spv::Constant) {
            self.attrs(cx, ir, op);
        }
    }

    fn attrs(&mut self, cx: &Context, ir: &Ir, op: Op) {
        for &(name, value) in ir.attrs(op) {
            match *cx.attr(value) {
                AttrKind::Enum { kind, value: word } if self.seen_enums.get(value).is_none() => {
                    self.seen_enums.insert(value, ());
                    self.enums.extend(find_enum(kind).and_then(|known| Some((known.kind()?, word, op))));
                }
                AttrKind::Type(ty) if ir.kind(op) == spv::KHRCooperativeMatrixLength => self.ty(cx, ty, op),
                _ => {}
            }
            match self.meaning(cx, name) {
                // The alignment of an access is an operand.
                Meaning::Decoration(_) if name == Name::ALIGNMENT && has_alignment_operand(ir, op) => {}
                Meaning::Decoration(decoration) => {
                    self.decorations.push(Decorated { op, target: Target::Op, decoration, value });
                }
                Meaning::Decoded => self.decoded.push((name, op)),
                Meaning::Other => {}
            }
        }
    }

    #[inline]
    fn meaning(&mut self, cx: &Context, name: Name) -> Meaning {
        self.meanings.get(name).unwrap_or_else(|| {
            let text = cx.text(name);
            let other = if text.starts_with("spirlow.") { Meaning::Decoded } else { Meaning::Other };
            let meaning = grammar::decoration_of_attr(text).map_or(other, Meaning::Decoration);
            self.meanings.insert(name, meaning);
            meaning
        })
    }

    #[inline]
    fn ty(&mut self, cx: &Context, ty: Type, user: Op) {
        if self.holds.get(ty).is_none() {
            self.pointees.push(ty);
            while let Some(ty) = self.pointees.pop() {
                self.by_value(cx, ty, user);
            }
        }
    }

    fn by_value(&mut self, cx: &Context, ty: Type, user: Op) -> Holds {
        if let Some(holds) = self.holds.get(ty) {
            return holds;
        }
        // This ends the walk of a struct that contains itself.
        self.holds.insert(ty, Holds::empty());
        self.types.push((ty, user));
        let mut part = |part: Type| self.by_value(cx, part, user);
        let holds = match *cx.ty(ty) {
            TypeKind::Int { width: 1, .. } => Holds::BOOL,
            TypeKind::Int { width: 8, .. } => Holds::INT8,
            TypeKind::Int { width: 16, .. } => Holds::INT16,
            TypeKind::Float(FloatKind::F16) => Holds::FLOAT16,
            TypeKind::Float(FloatKind::BF16) => Holds::BFLOAT16,
            TypeKind::Vector(ref vector) => part(vector.element),
            TypeKind::Array { element, .. } => part(element),
            TypeKind::RuntimeArray { element, .. } => part(element) | Holds::RUNTIME_ARRAY,
            TypeKind::Matrix { column, .. } => part(column) | Holds::MATRIX,
            TypeKind::CooperativeMatrix(matrix) => part(matrix.element) | Holds::COOPERATIVE_MATRIX,
            TypeKind::SampledImage(image) => part(image),
            TypeKind::Image(image) if image.element == Type::NONE => Holds::IMAGE,
            TypeKind::Image(image) => part(image.element) | Holds::IMAGE,
            TypeKind::Pointer { pointee, class } => {
                self.pointees.push(pointee);
                if class == StorageClass::PhysicalStorageBuffer { Holds::ADDRESS } else { Holds::POINTER }
            }
            _ => cx.struct_body(ty).iter().flat_map(|body| &body.members).map(|member| part(member.ty)).collect(),
        };
        self.holds.insert(ty, holds);
        self.any |= holds;
        holds
    }
}

/// The type of a module's variable or specialization constant.
pub(super) fn declared_type(cx: &Context, ir: &Ir, op: Op) -> Option<Type> {
    match ir.kind(op) {
        spv::SpecConstant => cx.attr_type(ir.attr(op, cx.name("default_value"))?),
        _ => cx.type_value(ir.attr(op, Name::TYPE)?),
    }
}

fn has_alignment_operand(ir: &Ir, op: Op) -> bool {
    row(ir.kind(op)).is_some_and(|row| row.attrs.iter().any(|slot| slot.name == "alignment"))
}
