//! The arguments of a kernel that we compiled, which say more than its binary can: shapes, and where sizes travel.

use rustc_hash::{FxHashMap, FxHashSet};
use spirlow_ir::{Context, DYNAMIC, FloatKind, Type, TypeKind};
use spirlow_passes::interface::{self, Part, Place};
use spirv::StorageClass;

use crate::reflection::{Access, Argument, ArgumentKind, Element, Extent, Reflection, ScalarType, Slot};

pub struct Signature {
    pub name: String,
    arguments: Vec<Argument>,
    /// The host fills these even where the kernel reads none of them.
    push_constant_bytes: u32,
}

impl Signature {
    pub fn of(cx: &Context, kernel: &interface::Kernel, index_type: ScalarType) -> Self {
        let places = kernel.arguments.iter().map(|it| it.place).chain(kernel.open_values.iter().map(|it| it.place));
        let ends = places.map(|place| match place {
            Place::PushConstant { offset, size } => offset.saturating_add(size),
            Place::Address { offset } => offset.saturating_add(8),
            _ => 0,
        });
        let (name, arguments) = (cx.text(kernel.name).to_owned(), arguments(cx, kernel, index_type));
        Self { name, arguments, push_constant_bytes: ends.max().unwrap_or(0) }
    }
}

/// Replaces what the words told about the arguments of each kernel that had arguments in the source. Variables of the
/// module that the host must also fill follow them.
pub fn add_arguments(reflection: &mut Reflection, signatures: &[Signature]) {
    let written = signatures.iter().filter(|kernel| !kernel.arguments.is_empty());
    let written: FxHashMap<&str, _> = written.map(|kernel| (kernel.name.as_str(), kernel)).collect();
    for kernel in &mut reflection.kernels {
        let Some(written) = written.get(kernel.name.as_str()) else { continue };
        let taken: FxHashSet<Slot> = written.arguments.iter().map(|argument| argument.slot).collect();
        kernel.arguments.retain(|argument| match argument.slot {
            Slot::Descriptor { .. } => !taken.contains(&argument.slot),
            Slot::PushConstant { .. } => written.push_constant_bytes == 0,
            _ => false,
        });
        kernel.arguments.splice(..0, written.arguments.iter().cloned());
        kernel.push_constant_bytes = kernel.push_constant_bytes.max(written.push_constant_bytes).saturating_add(3) & !3;
    }
}

fn arguments(cx: &Context, kernel: &interface::Kernel, index_type: ScalarType) -> Vec<Argument> {
    let mut arguments: Vec<_> = kernel.arguments.iter().map(|argument| describe(cx, argument, index_type)).collect();
    for open in &kernel.open_values {
        let argument = &mut arguments[open.argument];
        let extent = match open.part {
            Part::Size(axis) => argument.shape.get_mut(axis),
            Part::Stride(axis) => argument.strides.as_mut().and_then(|strides| strides.get_mut(axis)),
            Part::Offset => Some(&mut argument.offset),
        };
        if let Some(extent) = extent {
            *extent = Extent::Open(slot_and_class(open.place).0);
        }
    }
    arguments
}

fn slot_and_class(place: Place) -> (Slot, Option<StorageClass>) {
    match place {
        Place::Descriptor { set, binding, class, .. } => (Slot::Descriptor { set, binding }, Some(class)),
        Place::PushConstant { offset, size } => (Slot::PushConstant { offset, size }, Some(StorageClass::PushConstant)),
        Place::Address { offset } => (Slot::Address { offset }, Some(StorageClass::PhysicalStorageBuffer)),
        Place::Parameter { index, size, class } => (Slot::Parameter { index, size }, class),
        Place::Unbound { class } => (Slot::Nowhere, Some(class)),
    }
}

fn describe(cx: &Context, argument: &interface::Argument, index_type: ScalarType) -> Argument {
    let (slot, storage_class) = slot_and_class(argument.place);
    let memref = cx.as_memref(argument.ty);
    let mut element = element(cx, memref.map_or(argument.ty, |memref| memref.element), index_type);
    if let (Some(element), Some(_)) = (&mut element, memref) {
        element.stride =
            if argument.element_stride_bits.is_multiple_of(8) { argument.element_stride_bits / 8 } else { 0 };
    }
    let extent = |&value: &i64| if value == DYNAMIC { Extent::Open(Slot::Nowhere) } else { Extent::Fixed(value) };
    let layout = memref.filter(|memref| memref.layout.is_some()).and_then(|memref| memref.strides_and_offset(cx));
    Argument {
        name: None,
        kind: match (&element, memref) {
            (None, _) => ArgumentKind::Opaque,
            (_, None) => ArgumentKind::Value,
            _ => ArgumentKind::Memref,
        },
        description: element.is_none().then(|| spirlow_dialects::spell_type(cx, argument.ty).to_string()),
        slot,
        storage_class,
        access: match argument.place {
            Place::Descriptor { writes: false, .. } => Access::Read,
            Place::Descriptor { reads: false, .. } => Access::Write,
            _ => super::access_of_class(storage_class),
        },
        element,
        shape: memref.iter().flat_map(|memref| &memref.shape).map(extent).collect(),
        strides: layout.as_ref().map(|(strides, _)| strides.iter().map(extent).collect()),
        offset: extent(&layout.map_or(0, |(_, offset)| offset)),
    }
}

/// A scalar, a vector or a complex number, with the stride that it has when packed.
fn element(cx: &Context, ty: Type, index_type: ScalarType) -> Option<Element> {
    let (lane, lanes) = match cx.ty(ty) {
        TypeKind::Vector(vector) => (vector.element, vector.shape.iter().map(|&lanes| lanes as u32).collect()),
        TypeKind::Complex(part) => (*part, vec![2]),
        _ => (ty, Vec::new()),
    };
    let scalar = match cx.ty(lane) {
        TypeKind::Index => index_type,
        TypeKind::Int { width: 1, .. } => ScalarType::I1,
        TypeKind::Int { width: 4, .. } => ScalarType::I4,
        TypeKind::Int { width: 8, .. } => ScalarType::I8,
        TypeKind::Int { width: 16, .. } => ScalarType::I16,
        TypeKind::Int { width: 32, .. } => ScalarType::I32,
        TypeKind::Int { width: 64, .. } => ScalarType::I64,
        TypeKind::Float(FloatKind::F16) => ScalarType::F16,
        TypeKind::Float(FloatKind::BF16) => ScalarType::Bf16,
        TypeKind::Float(FloatKind::F32) => ScalarType::F32,
        TypeKind::Float(FloatKind::F64) => ScalarType::F64,
        _ => return None,
    };
    let stride = (lanes.iter().product::<u32>() * scalar.stored_bits()).div_ceil(8);
    Some(Element { scalar, index: lane == Type::INDEX, lanes, stride })
}
