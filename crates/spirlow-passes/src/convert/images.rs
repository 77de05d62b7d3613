//! Memrefs in the Image storage class, which are sampled images that are read one texel at a time.

use spirlow_dialects::spv;
use spirlow_ir::{AffineExpr, Context, ImageType, MemRefType, Op, Result, Sign, StorageClass, Type, TypeKind, Values};
use spirv::{Dim, ImageFormat};

use super::Converter;
use super::memory::{extract, unsigned_as};

fn image(cx: &Context, memref: &MemRefType) -> Option<Type> {
    let dim = *[Dim::Dim1D, Dim::Dim2D, Dim::Dim3D].get(memref.shape.len().checked_sub(1)?)?;
    let format = match (memref.element, cx.ty(memref.element)) {
        (Type::F32, _) => ImageFormat::R32f,
        (Type::F16, _) => ImageFormat::R16f,
        (_, TypeKind::Int { width: 32, sign: Sign::Unsigned }) => ImageFormat::R32ui,
        (_, TypeKind::Int { width: 16, sign: Sign::Unsigned }) => ImageFormat::R16ui,
        (_, TypeKind::Int { width: 32, .. }) => ImageFormat::R32i,
        (_, TypeKind::Int { width: 16, .. }) => ImageFormat::R16i,
        _ => return None,
    };
    let image = ImageType { element: memref.element, dim, depth: 2, arrayed: 0, multisampled: 0, sampled: 1, format };
    Some(cx.intern_type(TypeKind::Image(image)))
}

pub(super) fn image_pointer(cx: &Context, memref: &MemRefType) -> Option<Type> {
    Some(cx.pointer_type(cx.intern_type(TypeKind::SampledImage(image(cx, memref)?)), StorageClass::UniformConstant))
}

/// For each coordinate from x on, the index that gives it.
fn coordinate_axes(cx: &Context, memref: &MemRefType) -> Option<Vec<usize>> {
    let Some(layout) = memref.layout else { return Some((0..memref.shape.len()).rev().collect()) };
    let results = &cx.as_affine_map(layout).filter(|map| map.results.len() == memref.shape.len())?.results;
    results
        .iter()
        .rev()
        .map(|result| if let AffineExpr::Dim(axis) = result { Some(*axis as usize) } else { None })
        .collect()
}

pub(super) fn fetch(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (cx, operands) = (c.cx, c.operands(op)?);
    let memref = cx.as_memref(c.b.ir.operand_type(op, 0));
    let Some((image, axes)) = memref.and_then(|memref| image(cx, memref).zip(coordinate_axes(cx, memref))) else {
        return c.decline("the layout of an Image memref must be a permutation");
    };
    let element = c.b.ir.result_type(op);
    if c.result_type(op)? != element {
        return c.decline("the target has no images of this element type");
    }
    // A coordinate has 32 bits whatever the index width.
    let coordinates: Values = axes.iter().map(|axis| unsigned_as(c, Type::I32, operands[1 + axis])).collect();
    let coordinate = match coordinates[..] {
        [x] => x,
        _ => c.b.value(spv::CompositeConstruct, cx.vector_type(&[axes.len() as i64], Type::I32), &coordinates),
    };
    let sampled = c.b.value(spv::Load, cx.intern_type(TypeKind::SampledImage(image)), &operands[..1]);
    let image = c.b.value(spv::Image, image, &[sampled]);
    let texel = c.b.value(spv::ImageFetch, cx.vector_type(&[4], element), &[image, coordinate]);
    let red = extract(c, element, texel, 0);
    c.done(op, red)
}
