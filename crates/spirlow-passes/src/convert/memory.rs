//! `memref` ops on buffers whose strides are static. `compile` has flattened all others before.

use smallvec::SmallVec;
use spirlow_dialects::{memref, spell_type, spv};
use spirlow_ir::{Attr, AttrKind, DYNAMIC, Name, NamedAttr, NewOp, Op, Result, StorageClass, Type, TypeKind};
use spirlow_ir::{Value, Values};
use spirv::MemoryAccess;

use super::Converter;
use super::types::Buffer;
use crate::emit::known_int;
use crate::legalize::storage::Storage;

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    match c.b.ir.kind(op) {
        memref::LOAD => load(c, op),
        memref::STORE => store(c, op),
        memref::ATOMIC_RMW => super::atomics::read_modify_write(c, op),
        memref::GENERIC_ATOMIC_RMW => super::atomics::compare_and_swap_loop(c, op),
        memref::ALLOC | memref::ALLOCA => {
            check_allocation(c, c.b.ir.result_type(op))?;
            let pointer = allocate(c, c.b.ir.result_type(op))?;
            c.done(op, pointer)
        }
        memref::DEALLOC => check_allocation(c, c.b.ir.operand_type(op, 0)),
        memref::ALLOCA_SCOPE => super::structured::inline_region(c, op),
        memref::GLOBAL if !c.is_partial() => global(c, op),
        memref::GET_GLOBAL if !c.is_partial() => {
            let Some(name) = c.b.ir.attr(op, Name::NAME).and_then(|name| c.cx.name_value(name)) else {
                return c.no_rule();
            };
            let ty = c.result_type(op)?;
            let pointer = c.address_of(name, ty);
            c.done(op, pointer)
        }
        memref::MEMORY_SPACE_CAST => space_cast(c, op),
        memref::CAST | memref::ASSUME_ALIGNMENT => same_pointer(c, op),
        memref::REINTERPRET_CAST => reinterpret(c, op),
        memref::COPY => copy(c, op),
        memref::EXTRACT_ALIGNED_POINTER_AS_INDEX => address(c, op),
        _ => c.no_rule(),
    }
}

pub(super) fn check_allocation(c: &mut Converter<'_>, ty: Type) -> Result<()> {
    let is_owned =
        matches!(c.types.class_of(ty)?, StorageClass::Workgroup | StorageClass::Function | StorageClass::Private);
    let reason = match c.cx.as_memref(ty) {
        Some(memref) if super::types::extent(c.cx, memref).is_none() => {
            "has a dynamic size, and an array needs a constant one"
        }
        _ if !is_owned => "is not in Workgroup, Private or Function memory, and a kernel has no heap",
        _ => return c.ty(ty).map(drop),
    };
    c.decline(format!("unhandled allocation type: '{}' {reason}", spell_type(c.cx, ty)))
}

/// The pointer to new memory for a memref of a type that [`check_allocation`] accepts.
pub(super) fn allocate(c: &mut Converter<'_>, ty: Type) -> Result<Value> {
    let pointer = c.ty(ty)?;
    let stem = match c.cx.as_pointer(pointer) {
        Some((pointee, StorageClass::Function)) => return Ok(c.variable(pointee)),
        Some((_, StorageClass::Workgroup)) => "__workgroup_mem__",
        _ => "__private_mem__",
    };
    let name = c.fresh_name(stem, false);
    c.add_global(name, pointer, &[]);
    Ok(c.address_of(name, pointer))
}

fn global(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (cx, ir) = (c.cx, &*c.b.ir);
    let (Some(name), Some(ty)) = (ir.symbol_name(cx, op), ir.attr(op, Name::TYPE).and_then(|ty| cx.type_value(ty)))
    else {
        return c.no_rule();
    };
    let initial = ir.attr(op, Name::INITIAL_VALUE).filter(|&initial| initial != Attr::UNIT);
    let (pointer, buffer) = (c.ty(ty)?, c.types.buffer(ty)?);
    let initializer = match initial.map(|initial| cx.attr(initial)) {
        None => None,
        Some(AttrKind::Dense { ty, bits }) => {
            let table = cx.dense_attr(cx.with_lane_type(*ty, buffer.cells.ty), bits.to_vec());
            Some((cx.name(spv::raw::INITIALIZER), if c.is_opencl() { table } else { cx.array_attr([table]) }))
        }
        Some(_) => return c.decline("its initial value is not written as dense elements"),
    };
    c.add_global(name, pointer, initializer.as_slice());
    Ok(())
}

/// The new `index` of the element that the operands after the memref at `position` select.
fn linear_index(c: &mut Converter<'_>, op: Op, position: usize) -> Result<Value> {
    let (cx, index, ty) = (c.cx, c.types.index, c.b.ir.operand_type(op, position));
    let layout = cx.as_memref(ty).and_then(|memref| memref.strides_and_offset(cx));
    let Some((strides, mut fixed)) =
        layout.filter(|(strides, offset)| *offset != DYNAMIC && !strides.contains(&DYNAMIC))
    else {
        return c.decline(format!("'{}' has no static strides", spell_type(cx, ty)));
    };
    let mut sum = None;
    for (axis, &stride) in strides.iter().enumerate() {
        let mut term = c.operand(op, position + 1 + axis)?;
        if let Some(known) = known_int(cx, c.b.ir, term) {
            fixed = fixed.wrapping_add(known.wrapping_mul(stride));
            continue;
        }
        if stride != 1 {
            let stride = c.int(index, stride);
            term = c.b.value(spv::IMul, index, &[term, stride]);
        }
        sum = Some(sum.map_or(term, |sum| c.b.value(spv::IAdd, index, &[sum, term])));
    }
    Ok(match sum {
        Some(sum) if fixed == 0 => sum,
        _ => {
            let fixed = c.int(index, fixed);
            sum.map_or(fixed, |sum| c.b.value(spv::IAdd, index, &[sum, fixed]))
        }
    })
}

/// The pointer to the element that `op` names by its memref at `position` and the indices that follow.
pub(super) fn element_pointer(c: &mut Converter<'_>, op: Op, position: usize) -> Result<Value> {
    let buffer = c.types.buffer(c.b.ir.operand_type(op, position))?;
    if buffer.cells.packed_bits.is_some() {
        return c.decline("the target cannot address elements this narrow");
    }
    cell_pointer(c, op, position)
}

/// Like [`element_pointer`], but where elements share a word it points to that word.
pub(super) fn cell_pointer(c: &mut Converter<'_>, op: Op, position: usize) -> Result<Value> {
    let buffer = c.types.buffer(c.b.ir.operand_type(op, position))?;
    let (base, mut index) = (c.operand(op, position)?, linear_index(c, op, position)?);
    if let Some(bits) = buffer.cells.packed_bits {
        let per_word = c.int(c.types.index, (32 / bits).into());
        index = c.b.value(spv::UDiv, c.types.index, &[index, per_word]);
    }
    Ok(if !c.is_opencl() {
        let member = c.int(Type::I32, 0);
        c.b.value(spv::AccessChain, buffer.cell_pointer, &[base, member, index])
    } else if c.b.type_of(base) == buffer.cell_pointer {
        c.b.value(spv::PtrAccessChain, buffer.cell_pointer, &[base, index])
    } else {
        c.b.value(spv::AccessChain, buffer.cell_pointer, &[base, index])
    })
}

/// The memory operands of a load or store that `op` makes through `pointer`.
pub(super) fn access_attrs(c: &Converter<'_>, op: Op, pointer: Value) -> SmallVec<[NamedAttr; 2]> {
    use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Workgroup};
    let (cx, ir) = (c.cx, &*c.b.ir);
    let (mut attrs, mut access) = (SmallVec::new(), MemoryAccess::NONE);
    let Some((pointee, class)) = cx.as_pointer(ir.type_of(pointer)) else { return attrs };
    let natural = || {
        cx.bit_width(cx.lane_type(pointee)).filter(|_| class == PhysicalStorageBuffer).map(|bits| i64::from(bits / 8))
    };
    if let Some(alignment) = ir.attr(op, Name::ALIGNMENT).and_then(|bytes| cx.int_value(bytes)).or_else(natural) {
        access |= MemoryAccess::ALIGNED;
        attrs.push((Name::ALIGNMENT, cx.int_attr(Type::I32, alignment.min(1 << 30))));
    }
    access.set(MemoryAccess::NONTEMPORAL, ir.attr(op, Name::NONTEMPORAL) == Some(Attr::TRUE));
    // Under the Vulkan memory model, barriers order only the accesses that are marked so.
    let is_shared = matches!(class, StorageBuffer | PhysicalStorageBuffer | Workgroup);
    access.set(MemoryAccess::NON_PRIVATE_POINTER, c.vulkan_memory_model && is_shared);
    if !access.is_empty() {
        attrs.push((Name::MEMORY_ACCESS, cx.enum_attr(spv::attrs::MEMORY_ACCESS, access.bits())));
    }
    attrs
}

/// For a memref that shares its words: how it is stored, the words as an old memref, and the old index of the element.
pub(super) fn packed(
    c: &mut Converter<'_>,
    op: Op,
    position: usize,
    buffer: Buffer,
) -> Result<(Storage, Value, Value)> {
    let (cx, ty) = (c.cx, c.b.ir.operand_type(op, position));
    let (Some(memref), Some(bits), Some(32)) =
        (cx.as_memref(ty), buffer.cells.packed_bits, cx.int_width(buffer.cells.ty))
    else {
        return c.decline(format!("the target cannot store '{}'", spell_type(cx, ty)));
    };
    let length = super::types::extent(cx, memref).map_or(DYNAMIC, |count| count.div_ceil(u64::from(32 / bits)) as i64);
    let (base, index) = (c.operand(op, position)?, linear_index(c, op, position)?);
    let words = c.as_source(base, cx.memref_type(&[length], Type::I32, memref.space));
    Ok((Storage::packed(memref.element, bits, buffer.class), words, c.as_source(index, Type::INDEX)))
}

fn load(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let buffer = c.types.buffer(c.b.ir.operand_type(op, 0))?;
    if buffer.class == StorageClass::Image {
        return super::images::fetch(c, op);
    }
    if buffer.cells.packed_bits.is_some() {
        let (storage, words, index) = packed(c, op, 0, buffer)?;
        return c.expand(op, |b, _| storage.load(b, words, index));
    }
    let (ty, pointer) = (c.result_type(op)?, element_pointer(c, op, 0)?);
    let cell = c.b.value_with(spv::Load, buffer.cells.ty, &[pointer], &access_attrs(c, op, pointer));
    let value = resize(c, cell, ty);
    c.done(op, value)
}

fn store(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let buffer = c.types.buffer(c.b.ir.operand_type(op, 1))?;
    if buffer.class == StorageClass::Image {
        return c.decline("an Image memref is read-only");
    }
    if buffer.cells.packed_bits.is_some() {
        let ((storage, words, index), value) = (packed(c, op, 1, buffer)?, c.b.ir.operand(op, 0));
        let stored = c.through_source(|b| {
            storage.store(b, value, words, index);
            Values::new()
        });
        return stored.map(drop);
    }
    let (value, pointer) = (c.operand(op, 0)?, element_pointer(c, op, 1)?);
    let operands = &[pointer, resize(c, value, buffer.cells.ty)];
    c.b.op(NewOp { operands, attrs: &access_attrs(c, op, pointer), ..NewOp::of(spv::Store) });
    Ok(())
}

/// Goes between a value's type and its type in memory. A type that only memory has allows nothing but conversions.
fn resize(c: &mut Converter<'_>, value: Value, to: Type) -> Value {
    let (cx, from) = (c.cx, c.b.type_of(value));
    if from == to {
        return value;
    }
    let (from_lane, to_lane) = (cx.lane_type(from), cx.lane_type(to));
    let computable =
        |c: &Converter<'_>, ty| if c.types.is_native(cx.lane_type(ty)) { ty } else { cx.with_lane_type(ty, Type::I32) };
    if to_lane == Type::I1 {
        let ty = computable(c, from);
        let operands = [resize(c, value, ty), c.int(ty, 0)];
        c.b.value(spv::INotEqual, to, &operands)
    } else if from_lane == Type::I1 {
        let ty = computable(c, to);
        let operands = [value, c.int(ty, 1), c.int(ty, 0)];
        let number = c.b.value(spv::Select, ty, &operands);
        resize(c, number, to)
    } else {
        c.b.value(if cx.as_float(to_lane).is_some() { spv::FConvert } else { spv::SConvert }, to, &[value])
    }
}

/// An unsigned integer at the width of `ty`.
pub(super) fn unsigned_as(c: &mut Converter<'_>, ty: Type, value: Value) -> Value {
    if c.b.type_of(value) == ty { value } else { c.b.value(spv::UConvert, ty, &[value]) }
}

pub(super) fn extract(c: &mut Converter<'_>, ty: Type, composite: Value, member: i64) -> Value {
    c.b.value_with(
        spv::CompositeExtract,
        ty,
        &[composite],
        &[(Name::INDICES, c.cx.int_array_attr(Type::I32, &[member]))],
    )
}

/// Refuses a cast between two storage classes that no instruction makes.
pub(crate) fn check_space_cast(is_opencl: bool, from: StorageClass, to: StorageClass) -> Result<(), String> {
    use StorageClass::{CrossWorkgroup, Function, Generic, Workgroup};
    match [from, to].into_iter().find(|class| !matches!(class, Generic | Workgroup | CrossWorkgroup | Function)) {
        _ if from == to => Ok(()),
        _ if !is_opencl => Err(format!(
            "a cast from the {from:?} storage class to {to:?} needs Generic pointers, which only OpenCL has"
        )),
        Some(class) => Err(format!("the {class:?} storage class cannot be cast to or from Generic")),
        None => Ok(()),
    }
}

fn space_cast(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (mut pointer, ty) = (c.operand(op, 0)?, c.result_type(op)?);
    let (Some((pointee, from)), Some((wanted, to))) = (c.cx.as_pointer(c.b.type_of(pointer)), c.cx.as_pointer(ty))
    else {
        return c.no_rule();
    };
    check_space_cast(c.is_opencl(), from, to).or_else(|reason| c.decline(reason))?;
    if pointee != wanted {
        return c.decline("the two storage classes hold its elements differently");
    }
    if from != to && from != StorageClass::Generic {
        pointer = c.b.value(spv::PtrCastToGeneric, c.cx.pointer_type(pointee, StorageClass::Generic), &[pointer]);
    }
    if from != to && to != StorageClass::Generic {
        pointer = c.b.value(spv::GenericCastToPtr, ty, &[pointer]);
    }
    c.done(op, pointer)
}

fn same_pointer(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let pointer = c.operand(op, 0)?;
    if c.b.type_of(pointer) != c.result_type(op)? {
        return c.decline("its operand and its result become different pointer types");
    }
    c.done(op, pointer)
}

/// On a bare pointer, a new offset moves the pointer. Only a result whose type has no offset of its own can take that.
fn reinterpret(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (cx, pointer, ty) = (c.cx, c.operand(op, 0)?, c.result_type(op)?);
    let offset_of = |ty| cx.as_memref(ty).and_then(|memref| memref.strides_and_offset(cx)).map(|layout| layout.1);
    if offset_of(c.b.ir.result_type(op)) != Some(DYNAMIC) {
        return same_pointer(c, op);
    }
    let is_bare = cx.as_pointer(ty).is_some_and(|(pointee, _)| !matches!(cx.ty(pointee), TypeKind::Struct(_)));
    if !is_bare || c.b.type_of(pointer) != ty || offset_of(c.b.ir.operand_type(op, 0)) == Some(DYNAMIC) {
        return c.decline("only a bare pointer can take a dynamic offset");
    }
    let offset = match c.b.ir.attr(op, Name::STATIC_OFFSETS).and_then(|offsets| cx.int_list(offsets)).as_deref() {
        Some([0]) => return c.done(op, pointer),
        Some(&[offset]) if offset != DYNAMIC => c.int(c.types.index, offset),
        _ => c.operand(op, 1)?,
    };
    let moved = c.b.value(spv::InBoundsPtrAccessChain, ty, &[pointer, offset]);
    c.done(op, moved)
}

fn copy(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (source, target) = (c.operand(op, 0)?, c.operand(op, 1)?);
    let pointee = |pointer| c.cx.as_pointer(c.b.type_of(pointer)).map(|(pointee, _)| pointee);
    let is_dense = |position| {
        let memref = c.cx.as_memref(c.b.ir.operand_type(op, position));
        memref.is_some_and(|memref| memref.has_static_shape() && memref.layout.is_none())
    };
    if pointee(source) != pointee(target) || !is_dense(0) || !is_dense(1) {
        return c.decline("its buffers are not dense arrays of one type");
    }
    c.b.effect(spv::CopyMemory, &[target, source]);
    Ok(())
}

fn address(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let class = c.types.class_of(c.b.ir.operand_type(op, 0))?;
    if c.is_partial() {
        return c.direct(op, spv::ConvertPtrToU);
    }
    if !c.is_opencl() && class != StorageClass::PhysicalStorageBuffer {
        return c.decline(format!("memory in the {class:?} storage class has no address"));
    }
    if c.types.options.index_width < 64 {
        return c.decline("an address does not fit a 32-bit index; compile with an index width of 64");
    }
    c.direct(op, spv::ConvertPtrToU)
}
