//! A kernel's arguments as a host can pass them.
//!
//! A scalar that not every target can load travels as the low bytes of an integer that all can. What memrefs leave
//! open, which flattening has appended, goes into the push constants on Vulkan.

use spirlow_dialects::spell_type;
use spirlow_dialects::spv::attrs::InterfaceVarAbi;
use spirlow_dialects::target::Api;
use spirlow_ir::{Loc, Name, NamedAttr, Op, Result, StorageClass, Type, TypeKind, bail};

use super::storage::from_bits;
use crate::convert::TypeConverter;
use crate::rewrite::{Outcome, Rewriter};
use crate::signature;

/// The type in which an argument of type `ty` travels.
fn carrier(types: &TypeConverter<'_>, ty: Type, class: StorageClass) -> Result<Type> {
    let (cx, is_opencl) = (types.cx, types.env.api() == Api::OpenCl);
    Ok(match (cx.ty(ty), cx.bit_width(ty)) {
        (_, Some(bits @ ..=16)) if is_opencl => cx.int_type(bits.next_multiple_of(8)),
        (_, Some(..32)) => Type::I32,
        (TypeKind::Vector(vector), _) => {
            let is_loadable = types.is_native(vector.element) && types.is_storable(vector.element, class);
            if !(is_loadable && matches!(vector.shape[..], [] | [1..=4])) {
                bail!(Loc::UNKNOWN, "a kernel cannot take '{}' by value; pass it in a memref", spell_type(cx, ty));
            }
            ty
        }
        (TypeKind::Tensor { .. } | TypeKind::MmaMatrix(_), _) => {
            bail!(Loc::UNKNOWN, "a kernel cannot take '{}'; pass a memref", spell_type(cx, ty))
        }
        _ => ty,
    })
}

/// `written` is the number of arguments that the source gave the kernel.
pub(crate) fn prepare(
    r: &mut Rewriter<'_>,
    kernel: Op,
    written: usize,
    scalars: StorageClass,
    types: &TypeConverter<'_>,
) -> Result<()> {
    let (cx, Some(entry)) = (r.b.cx, r.b.ir.body(kernel)) else { return Ok(()) };
    let Some(source) = signature::of(cx, r.b.ir, kernel) else { return Ok(()) };
    let class_of = |position: usize, attrs: &[NamedAttr]| {
        let abi = attrs.iter().find(|entry| entry.0 == Name::SPIRV_INTERFACE_VAR_ABI);
        match abi.and_then(|abi| InterfaceVarAbi::read(cx, abi.1)) {
            Some(abi) => abi.storage_class.unwrap_or(StorageClass::StorageBuffer),
            None if position >= written => StorageClass::PushConstant,
            None => scalars,
        }
    };
    let is_opencl = types.env.api() == Api::OpenCl;
    let mut inputs = source.inputs.clone();
    for (position, ty) in inputs.iter_mut().enumerate() {
        let class = class_of(position, signature::argument_attrs(cx, r.b.ir, kernel, position));
        *ty = carrier(types, *ty, if is_opencl { StorageClass::Function } else { class })?;
    }
    if inputs == source.inputs && (is_opencl || inputs.len() == written && scalars == StorageClass::StorageBuffer) {
        return Ok(());
    }

    signature::set_inputs(cx, r.b.ir, kernel, &inputs, |position, attrs| {
        let is_placed = attrs.iter().any(|entry| entry.0 == Name::SPIRV_INTERFACE_VAR_ABI);
        let abi = InterfaceVarAbi {
            descriptor_set: 0,
            binding: position as u32,
            storage_class: Some(class_of(position, attrs)),
        };
        let is_value = cx.as_memref(inputs[position]).is_none() && cx.as_pointer(inputs[position]).is_none();
        (is_value && !is_placed && !is_opencl).then(|| (Name::SPIRV_INTERFACE_VAR_ABI, abi.attr(cx)))
    });
    if inputs == source.inputs {
        return Ok(());
    }
    let body = r.b.ir.new_block(&[]);
    r.b.ir.take_ops(entry).into_iter().for_each(|op| r.b.ir.push_op(body, op));
    (r.b.block, r.b.loc) = (entry, r.b.ir.loc(kernel));
    for (position, old) in r.b.ir.take_args(entry).into_iter().enumerate() {
        let ty = r.b.type_of(old);
        match inputs.get(position).filter(|&&carrier| carrier != ty) {
            Some(&carrier) => {
                let bits = r.b.ir.add_arg(entry, carrier);
                let value = from_bits(&mut r.b, bits, ty);
                r.replace(old, value);
            }
            None => r.b.ir.push_arg(entry, old),
        }
    }
    r.splice(body, &mut |_: &mut Rewriter<'_>, _| Ok(Outcome::Keep))
}
