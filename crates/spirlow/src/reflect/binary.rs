//! The arguments of an entry point, as far as the words of a binary tell them.

use spirv::{Decoration, FPEncoding, Op, StorageClass};

use super::index::{Id, Index, WHOLE, round_up};
use crate::reflection::{Access, Argument, ArgumentKind, Element, Extent, ScalarType, Slot};

/// An array with more dimensions is reported as opaque.
const MOST_DIMENSIONS: usize = 32;

/// The descriptors among `variables` by set and binding, then the members of their push constants.
pub fn shader_arguments(index: &Index<'_>, variables: &[Id]) -> Vec<Argument> {
    let mut bound: Vec<(u32, u32, Id)> = Vec::new();
    let mut push_constants = Vec::new();
    for &variable in variables {
        let number = |decoration| index.decoration(variable, WHOLE, decoration);
        if index.class_of_variable(variable) == Some(StorageClass::PushConstant) {
            push_constants.extend(members(index, variable).map(|member| push_constant(index, &member)));
        } else if let Some(binding) = number(Decoration::Binding) {
            bound.push((number(Decoration::DescriptorSet).unwrap_or(0), binding, variable));
        }
    }
    bound.sort_unstable();
    let bound = bound.into_iter();
    let bound =
        bound.flat_map(|(set, binding, variable)| descriptor(index, variable, Slot::Descriptor { set, binding }));
    bound.chain(push_constants).collect()
}

pub fn kernel_parameters(index: &Index<'_>, function: Id) -> Vec<Argument> {
    let parameters = index.functions.get(&function).into_iter().flat_map(|function| &function.parameters);
    let describe = |(number, &parameter): (u32, &Id)| {
        let (ty, definition) = (index.definition(parameter).word(1), index.type_of(parameter));
        let layout = index.layout(ty);
        let slot = Slot::Parameter { index: number, size: narrow(round_up(layout.size, layout.alignment)) };
        let mut argument = match definition.op() {
            Op::TypePointer => pointed_at(index, ty, slot),
            _ => typed(index, ty, slot, None),
        };
        let attribute = index.decoration(parameter, WHOLE, Decoration::FuncParamAttr);
        if attribute == Some(spirv::FunctionParameterAttribute::NoWrite as u32) {
            argument.access = Access::Read;
        }
        Argument { name: index.name(parameter, WHOLE), ..argument }
    };
    (0..).zip(parameters).map(describe).collect()
}

struct Member {
    block: Id,
    number: u32,
    ty: Id,
    offset: u32,
}

fn members<'a>(index: &'a Index<'_>, variable: Id) -> impl Iterator<Item = Member> + 'a {
    let block = index.contents(variable);
    let definition = index.definition(block);
    let types = if definition.op() == Op::TypeStruct { definition.from(2) } else { &[] };
    (0..).zip(types).map(move |(number, &ty)| Member {
        block,
        number,
        ty,
        offset: index.decoration(block, number, Decoration::Offset).unwrap_or(0),
    })
}

fn push_constant(index: &Index<'_>, member: &Member) -> Argument {
    let Member { block, number, ty, offset } = *member;
    let argument = match index.definition(ty).op() {
        Op::TypePointer => pointed_at(index, ty, Slot::Address { offset }),
        _ => {
            let size = narrow(index.member_layout(block, number, ty).size);
            typed(index, ty, Slot::PushConstant { offset, size }, Some(StorageClass::PushConstant))
        }
    };
    Argument { name: index.name(block, number), ..argument }
}

/// One argument for each member of a block if all can be described, or else one for the whole.
fn descriptor(index: &Index<'_>, variable: Id, slot: Slot) -> Vec<Argument> {
    let contents = index.contents(variable);
    // Before SPIR-V 1.3, this is how a storage buffer was written.
    let block = match index.definition(contents) {
        array if matches!(array.op(), Op::TypeArray | Op::TypeRuntimeArray) => array.word(2),
        _ => contents,
    };
    let old_storage_buffer =
        index.decoration(block, WHOLE, Decoration::BufferBlock).map(|_| StorageClass::StorageBuffer);
    let class = old_storage_buffer.or(index.class_of_variable(variable));
    let name = index.name(variable, WHOLE);

    let describe = |member: Member| {
        let argument = typed(index, member.ty, slot, class);
        let stride = argument.element.as_ref()?.stride;
        let offset = Extent::Fixed(member.offset.checked_div(stride)?.into());
        let access = declared_access(index, member.block, member.number).or(declared_access(index, variable, WHOLE));
        let access = access.unwrap_or(argument.access);
        let parts: Vec<String> = name.clone().into_iter().chain(index.name(member.block, member.number)).collect();
        let name = (!parts.is_empty()).then(|| parts.join("."));
        member.offset.is_multiple_of(stride).then_some(Argument { name, access, offset, ..argument })
    };
    match members(index, variable).map(describe).collect::<Option<Vec<_>>>() {
        Some(arguments) if !arguments.is_empty() => arguments,
        _ => {
            let whole = opaque(index, contents, slot, class);
            let mut of_members = members(index, variable).map(|member| declared_access(index, contents, member.number));
            let shared = of_members.next().flatten().filter(|&first| of_members.all(|other| other == Some(first)));
            let access = declared_access(index, variable, WHOLE).or(shared).unwrap_or(whole.access);
            vec![Argument { name: name.or(index.name(contents, WHOLE)), access, ..whole }]
        }
    }
}

fn declared_access(index: &Index<'_>, id: Id, member: u32) -> Option<Access> {
    let read = index.decoration(id, member, Decoration::NonWritable).map(|_| Access::Read);
    read.or(index.decoration(id, member, Decoration::NonReadable).map(|_| Access::Write))
}

/// What a pointer points at. Behind a pointer to a scalar or a vector there may be any number of them.
fn pointed_at(index: &Index<'_>, pointer: Id, slot: Slot) -> Argument {
    let definition = index.definition(pointer);
    let pointee = match index.definition(definition.word(3)) {
        block if block.op() == Op::TypeStruct && block.from(2).len() == 1 => block.word(2),
        _ => definition.word(3),
    };
    let mut argument = typed(index, pointee, slot, StorageClass::from_u32(definition.word(2)));
    if let (ArgumentKind::Value, Some(element)) = (argument.kind, &mut argument.element) {
        element.stride = narrow(index.stride(pointer, pointee));
        (argument.kind, argument.shape) = (ArgumentKind::Memref, vec![Extent::Open(Slot::Nowhere)]);
    }
    argument
}

/// A scalar, a vector or an array of them with no gaps between its rows; anything else is opaque.
fn typed(index: &Index<'_>, ty: Id, slot: Slot, class: Option<StorageClass>) -> Argument {
    let whole = opaque(index, ty, slot, class);
    let (mut shape, mut array, mut inner) = (Vec::new(), 0, ty);
    while let definition = index.definition(inner)
        && matches!(definition.op(), Op::TypeArray | Op::TypeRuntimeArray)
    {
        if shape.len() == MOST_DIMENSIONS || array != 0 && index.stride(array, inner) != index.layout(inner).size {
            return whole;
        }
        let length = index.constant(definition.word(3)).and_then(|length| i64::try_from(length).ok());
        shape.push(length.map_or(Extent::Open(Slot::Nowhere), Extent::Fixed));
        (array, inner) = (inner, definition.word(2));
    }
    let definition = index.definition(inner);
    let is_vector = definition.op() == Op::TypeVector;
    let Some(scalar) = scalar_type(index, if is_vector { definition.word(2) } else { inner }) else { return whole };
    let lanes = if is_vector { vec![definition.word(3)] } else { Vec::new() };
    let element = Some(Element { scalar, index: false, lanes, stride: narrow(index.stride(array, inner)) });
    let kind = if shape.is_empty() { ArgumentKind::Value } else { ArgumentKind::Memref };
    Argument { kind, description: None, element, shape, ..whole }
}

fn scalar_type(index: &Index<'_>, ty: Id) -> Option<ScalarType> {
    let definition = index.definition(ty);
    Some(match (definition.op(), definition.from(2)) {
        (Op::TypeInt, [8, _]) => ScalarType::I8,
        (Op::TypeInt, [16, _]) => ScalarType::I16,
        (Op::TypeInt, [32, _]) => ScalarType::I32,
        (Op::TypeInt, [64, _]) => ScalarType::I64,
        (Op::TypeFloat, [16]) => ScalarType::F16,
        (Op::TypeFloat, &[16, encoding]) if encoding == FPEncoding::BFloat16KHR as u32 => ScalarType::Bf16,
        (Op::TypeFloat, [32]) => ScalarType::F32,
        (Op::TypeFloat, [64]) => ScalarType::F64,
        _ => return None,
    })
}

fn opaque(index: &Index<'_>, ty: Id, slot: Slot, class: Option<StorageClass>) -> Argument {
    let noun = |ty: Id| {
        let name = format!("{:?}", index.definition(ty).op());
        let name = name.strip_prefix("Type").unwrap_or("Unknown");
        match index.layout(ty).size {
            0 => name.to_owned(),
            size => format!("{name} ({size} bytes)"),
        }
    };
    let definition = index.definition(ty);
    let description = match (definition.op(), index.constant(definition.word(3))) {
        (Op::TypeArray, Some(length)) => format!("Array of {length} {}", noun(definition.word(2))),
        (Op::TypeArray | Op::TypeRuntimeArray, _) => format!("Array of {}", noun(definition.word(2))),
        _ => noun(ty),
    };
    let storage_image = definition.op() == Op::TypeImage && definition.word(7) == 2;
    Argument {
        name: None,
        kind: ArgumentKind::Opaque,
        description: Some(description),
        slot,
        storage_class: class,
        access: if storage_image { Access::ReadWrite } else { super::access_of_class(class) },
        element: None,
        shape: Vec::new(),
        strides: None,
        offset: Extent::Fixed(0),
    }
}

pub fn narrow(bytes: u64) -> u32 {
    u32::try_from(bytes).unwrap_or(u32::MAX)
}
