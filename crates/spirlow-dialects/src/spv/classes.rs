//! The sets of types that `spirv` ops take, and the types that follow from others.

use spirlow_ir::{Context, FloatKind, Sign, StorageClass, Type, TypeKind};

use crate::row::{Class, Derivation};

/// The name of the parametric type `!spirv.arm.tensor`. Its parameters are the element type and, if it is ranked, the
/// shape as a dense array.
pub const ARM_TENSOR: &str = "spirv.arm.tensor";

#[inline]
pub fn is_integer(cx: &Context, ty: Type) -> bool {
    ty == Type::I32 || matches!(cx.int_width(ty), Some(8 | 16 | 32 | 64))
}

/// The floating-point types that have arithmetic.
#[inline]
pub fn is_float(_: &Context, ty: Type) -> bool {
    matches!(ty, Type::F16 | Type::F32 | Type::F64)
}

#[inline]
pub fn is_any_float(cx: &Context, ty: Type) -> bool {
    is_float(cx, ty) || cx.as_float(ty) == Some(FloatKind::BF16)
}

#[inline]
pub fn is_number(cx: &Context, ty: Type) -> bool {
    is_integer(cx, ty) || is_any_float(cx, ty)
}

#[inline]
pub fn is_scalar(cx: &Context, ty: Type) -> bool {
    ty == Type::I1 || is_number(cx, ty)
}

pub fn is_signed(cx: &Context, ty: Type) -> bool {
    matches!(cx.ty(ty), TypeKind::Int { sign: Sign::Signed, .. })
}

fn is_unsigned(cx: &Context, ty: Type) -> bool {
    is_integer(cx, ty) && !is_signed(cx, ty)
}

fn is_int32(cx: &Context, ty: Type) -> bool {
    cx.int_width(ty) == Some(32)
}

fn is_narrow_float(ty: Type) -> bool {
    matches!(ty, Type::F16 | Type::F32)
}

/// The lane type and the lane count of a vector whose shape SPIR-V has.
#[inline]
pub fn vector_parts(cx: &Context, ty: Type) -> Option<(Type, u32)> {
    let vector = cx.as_vector(ty)?;
    match vector.shape[..] {
        [lanes @ (2 | 3 | 4 | 8 | 16)] if vector.scalable == 0 => Some((vector.element, lanes as u32)),
        _ => None,
    }
}

/// The lane count of a vector, and 1 for any other type.
#[inline]
pub fn lanes(cx: &Context, ty: Type) -> u32 {
    vector_parts(cx, ty).map_or(1, |(_, lanes)| lanes)
}

/// The lane type of a vector whose shape SPIR-V has; any other type is its own lane.
#[inline]
pub fn lane(cx: &Context, ty: Type) -> Type {
    vector_parts(cx, ty).map_or(ty, |(lane, _)| lane)
}

#[inline]
fn lane_or_cell(cx: &Context, ty: Type) -> Type {
    if let TypeKind::CooperativeMatrix(matrix) = cx.ty(ty) { matrix.element } else { lane(cx, ty) }
}

fn vector_of(cx: &Context, ty: Type, holds: fn(&Context, Type) -> bool) -> bool {
    vector_parts(cx, ty).is_some_and(|(lane, _)| holds(cx, lane))
}

/// The element type and, if it is ranked, the shape of a `!spirv.arm.tensor`.
pub fn arm_tensor_parts(cx: &Context, ty: Type) -> Option<(Type, Option<spirlow_ir::Shape>)> {
    match cx.ty(ty) {
        TypeKind::Parametric { name, parameters } if cx.text(*name) == ARM_TENSOR => {
            Some((cx.type_value(*parameters.first()?)?, parameters.get(1).and_then(|&shape| cx.int_list(shape))))
        }
        _ => None,
    }
}

pub fn is_composite(cx: &Context, ty: Type) -> bool {
    match cx.ty(ty) {
        TypeKind::Vector(_) => vector_of(cx, ty, is_scalar),
        TypeKind::Array { .. }
        | TypeKind::RuntimeArray { .. }
        | TypeKind::Struct(_)
        | TypeKind::IdentifiedStruct(_)
        | TypeKind::Matrix { .. }
        | TypeKind::CooperativeMatrix(_) => true,
        _ => arm_tensor_parts(cx, ty).is_some(),
    }
}

/// Whether a type is one of SPIR-V's. What it is made of was checked when it was read.
#[inline]
pub fn is_spirv_type(cx: &Context, ty: Type) -> bool {
    match cx.ty(ty) {
        TypeKind::Int { .. } | TypeKind::Float(_) => is_scalar(cx, ty),
        TypeKind::Pointer { .. } | TypeKind::Image(_) | TypeKind::SampledImage(_) => true,
        TypeKind::Parametric { name, .. } => cx.text(*name).starts_with("spirv."),
        _ => is_composite(cx, ty),
    }
}

macro_rules! classes {
    ($($name:ident = $what:literal, $contains:expr;)*) => {
        $(pub(super) const $name: &Class = &Class { what: $what, contains: $contains };)*
    };
}

classes! {
    VALUE = "a SPIR-V type", is_spirv_type;
    PASSED = "a SPIR-V type", |cx, ty| is_spirv_type(cx, ty) || super::raw::type_symbol(cx, ty).is_some();
    BOOL = "i1", |_, ty| ty == Type::I1;
    INT = "an 8/16/32/64-bit integer", is_integer;
    UNSIGNED = "an 8/16/32/64-bit signless or unsigned integer", is_unsigned;
    INT32 = "i32", |_, ty| ty == Type::I32;
    UNSIGNED32 = "i32 or ui32", |cx, ty| is_int32(cx, ty) && !is_signed(cx, ty);
    FLOAT = "a 16/32/64-bit float", is_float;
    FLOAT32 = "f32", |_, ty| ty == Type::F32;
    FLOAT64 = "f64", |_, ty| ty == Type::F64;
    ANY_FLOAT = "a 16/32/64-bit float or bf16", is_any_float;
    NUMBER = "an integer or a float", is_number;
    SCALAR = "i1, an integer or a float", is_scalar;

    BOOLS = "i1 or a vector of 2/3/4/8/16 of them", |cx, ty| lane(cx, ty) == Type::I1;
    INTS = "an 8/16/32/64-bit integer or a vector of 2/3/4/8/16 of them", |cx, ty| is_integer(cx, lane(cx, ty));
    INT16S = "a 16-bit integer or a vector of 2/3/4/8/16 of them", |cx, ty| cx.int_width(lane(cx, ty)) == Some(16);
    INT32S = "a 32-bit integer or a vector of 2/3/4/8/16 of them", |cx, ty| is_int32(cx, lane(cx, ty));
    FLOATS = "a 16/32/64-bit float or a vector of 2/3/4/8/16 of them", |cx, ty| is_float(cx, lane(cx, ty));
    FLOAT32S = "f32 or a vector of 2/3/4/8/16 of them", |cx, ty| lane(cx, ty) == Type::F32;
    NARROW_FLOATS = "a 16/32-bit float or a vector of 2/3/4/8/16 of them", |cx, ty| is_narrow_float(lane(cx, ty));
    NUMBERS = "an integer, a float or a vector of 2/3/4/8/16 of them", |cx, ty| {
        is_integer(cx, lane(cx, ty)) || is_float(cx, lane(cx, ty))
    };
    SCALARS = "a scalar or a vector of 2/3/4/8/16 of them", |cx, ty| is_scalar(cx, lane(cx, ty));
    PLAIN_SCALARS = "a scalar other than bf16, or a vector of 2/3/4/8/16 of them", |cx, ty| {
        is_scalar(cx, lane(cx, ty)) && lane(cx, ty) != Type::BF16
    };
    SCALARS_OR_POINTER = "a scalar, a vector of 2/3/4/8/16 of them, or a pointer", |cx, ty| {
        is_scalar(cx, lane(cx, ty)) || cx.as_pointer(ty).is_some()
    };

    INT_CELLS = "an 8/16/32/64-bit integer, or a vector or cooperative matrix of them", |cx, ty| {
        is_integer(cx, lane_or_cell(cx, ty))
    };
    FLOAT_CELLS = "a 16/32/64-bit float, or a vector or cooperative matrix of them", |cx, ty| {
        is_float(cx, lane_or_cell(cx, ty))
    };
    ANY_FLOAT_CELLS = "a 16/32/64-bit float or bf16, or a vector or cooperative matrix of them", |cx, ty| {
        is_any_float(cx, lane_or_cell(cx, ty))
    };

    VECTOR = "a vector of 2/3/4/8/16 scalars", |cx, ty| vector_of(cx, ty, is_scalar);
    BOOL_VECTOR = "a vector of 2/3/4/8/16 i1", |cx, ty| vector_of(cx, ty, |_, lane| lane == Type::I1);
    FLOAT_VECTOR = "a vector of 2/3/4/8/16 floats", |cx, ty| vector_of(cx, ty, is_float);
    ANY_FLOAT_VECTOR = "a vector of 2/3/4/8/16 floats or bf16", |cx, ty| vector_of(cx, ty, is_any_float);
    TEXEL = "a vector of 4 integers or floats", |cx, ty| lanes(cx, ty) == 4 && is_number(cx, lane(cx, ty));
    BALLOT = "a vector of 4 signless or unsigned integers", |cx, ty| lanes(cx, ty) == 4 && is_unsigned(cx, lane(cx, ty));
    WIDE_BALLOT = "vector<4xi32> or vector<4xui32>", |cx, ty| (BALLOT.contains)(cx, ty) && is_int32(cx, lane(cx, ty));
    INT32_X2 = "a vector of 2 32-bit integers", |cx, ty| lanes(cx, ty) == 2 && is_int32(cx, lane(cx, ty));
    INT32_X4 = "a vector of 4 32-bit integers", |cx, ty| lanes(cx, ty) == 4 && is_int32(cx, lane(cx, ty));
    FLOAT32_X2 = "vector<2xf32>", |cx, ty| vector_parts(cx, ty) == Some((Type::F32, 2));
    FLOAT32_X4 = "vector<4xf32>", |cx, ty| vector_parts(cx, ty) == Some((Type::F32, 4));

    POINTER = "a SPIR-V pointer", |cx, ty| cx.as_pointer(ty).is_some();
    INT_POINTER = "a pointer to an integer", |cx, ty| cx.as_pointer(ty).is_some_and(|(to, _)| is_integer(cx, to));
    FLOAT_POINTER = "a pointer to a float", |cx, ty| cx.as_pointer(ty).is_some_and(|(to, _)| is_float(cx, to));
    TASK_PAYLOAD = "a pointer of storage class TaskPayloadWorkgroupEXT", |cx, ty| {
        cx.as_pointer(ty).is_some_and(|(_, class)| class == StorageClass::TaskPayloadWorkgroupEXT)
    };
    COMPOSITE = "a SPIR-V composite", is_composite;
    STRUCT = "a SPIR-V struct", |cx, ty| matches!(cx.ty(ty), TypeKind::Struct(_) | TypeKind::IdentifiedStruct(_));
    MATRIX = "a SPIR-V matrix", |cx, ty| matches!(cx.ty(ty), TypeKind::Matrix { .. });
    COOPERATIVE_MATRIX = "a cooperative matrix", |cx, ty| matches!(cx.ty(ty), TypeKind::CooperativeMatrix(_));
    ANY_MATRIX = "a matrix or a cooperative matrix", |cx, ty| {
        matches!(cx.ty(ty), TypeKind::Matrix { .. } | TypeKind::CooperativeMatrix(_))
    };
    IMAGE = "a SPIR-V image", |cx, ty| matches!(cx.ty(ty), TypeKind::Image(_));
    SAMPLED_IMAGE = "a SPIR-V sampled image", |cx, ty| matches!(cx.ty(ty), TypeKind::SampledImage(_));
    TENSOR = "a !spirv.arm.tensor", |cx, ty| arm_tensor_parts(cx, ty).is_some();
}

pub(super) const POINTEE: &Derivation =
    &Derivation { what: "the pointee type of", derive: |cx, ty| Some(cx.as_pointer(ty)?.0) };

pub(super) const BOOL_LANES: &Derivation =
    &Derivation { what: "i1 in the shape of", derive: |cx, ty| Some(cx.with_lane_type(ty, Type::I1)) };

/// The scalar that a vector or a matrix is made of.
pub(super) const COMPONENT: &Derivation = &Derivation {
    what: "the component type of",
    derive: |cx, ty| match *cx.ty(ty) {
        TypeKind::Matrix { column, .. } => cx.element_type(column),
        _ => Some(cx.lane_type(ty)),
    },
};

pub(super) const FIRST_MEMBER: &Derivation =
    &Derivation { what: "the first member of", derive: |cx, ty| Some(cx.struct_body(ty)?.members.first()?.ty) };

pub(super) const IMAGE_OF: &Derivation = &Derivation {
    what: "the image type of",
    derive: |cx, ty| if let TypeKind::SampledImage(image) = cx.ty(ty) { Some(*image) } else { None },
};
