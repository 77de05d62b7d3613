//! `!spirv.*` types.

use spirlow_dialects::spell_type;
use spirlow_dialects::spv::attrs;
use spirlow_dialects::spv::classes::ARM_TENSOR;
use spirlow_ir::{CooperativeMatrixType, DYNAMIC, Decoration, ImageType, Member, Result, StructType, Type};
use spirlow_ir::{TypeKind, bail};

use crate::Parser;

/// What follows `!spirv.` and a mnemonic such as `ptr`.
pub(crate) fn parse_type(p: &mut Parser<'_>, mnemonic: &str) -> Result<Type> {
    let parameters = match mnemonic {
        "ptr" => pointer,
        "array" => array,
        "rtarray" => runtime_array,
        "struct" => structure,
        "matrix" => matrix,
        "coopmatrix" => cooperative_matrix,
        "image" => image,
        "sampled_image" => sampled_image,
        "arm.tensor" => tensor,
        _ => bail!(p.end_of_last_token(), "unknown SPIR-V type: {mnemonic}"),
    };
    p.expect("<")?;
    let kind = parameters(p)?;
    p.expect(">")?;
    Ok(p.cx.intern_type(kind))
}

fn element(p: &mut Parser<'_>) -> Result<Type> {
    let (loc, ty) = (p.loc(), p.ty()?);
    as_element(p, loc, ty)
}

/// Refuses a type that no pointer or array may be made of. A struct may be made of any, as in LLVM.
pub(super) fn as_element(p: &Parser<'_>, loc: spirlow_ir::Loc, ty: Type) -> Result<Type> {
    let spelled = spell_type(p.cx, ty);
    match p.cx.ty(ty) {
        TypeKind::Int { width: 1 | 8 | 16 | 32 | 64, .. }
        | TypeKind::Float(_)
        | TypeKind::Pointer { .. }
        | TypeKind::Array { .. }
        | TypeKind::RuntimeArray { .. }
        | TypeKind::Struct(_)
        | TypeKind::IdentifiedStruct(_)
        | TypeKind::Matrix { .. }
        | TypeKind::CooperativeMatrix(_)
        | TypeKind::Image(_)
        | TypeKind::SampledImage(_)
        | TypeKind::Parametric { .. } => Ok(ty),
        TypeKind::Int { .. } => bail!(loc, "SPIR-V has integers of 1, 8, 16, 32 and 64 bits, but not '{spelled}'"),
        TypeKind::Vector(vector) => match *vector.shape {
            [1..=4 | 8 | 16] => Ok(ty),
            _ => bail!(loc, "a SPIR-V vector has one dimension of 2, 3, 4, 8 or 16 lanes, unlike '{spelled}'"),
        },
        _ => bail!(loc, "cannot use '{spelled}' to compose SPIR-V types"),
    }
}

/// `, Case`
fn next_case(p: &mut Parser<'_>, mnemonic: &str) -> Result<u32> {
    p.expect(",")?;
    p.enum_value(mnemonic)
}

/// A case that the types of the IR can hold. The grammar may be newer than they are.
fn held<T>(p: &Parser<'_>, case: Option<T>) -> Result<T> {
    case.map_or_else(|| bail!(p.end_of_last_token(), "Spirlow does not support this case in a type"), Ok)
}

fn next_held<T>(p: &mut Parser<'_>, mnemonic: &str, from: fn(u32) -> Option<T>) -> Result<T> {
    let number = next_case(p, mnemonic)?;
    held(p, from(number))
}

/// `4 x`, as many times as there are `N`. `what` names them.
fn sizes<const N: usize>(p: &mut Parser<'_>, what: &str) -> Result<[u32; N]> {
    let (loc, shape) = (p.loc(), p.dimensions()?);
    let Ok(sizes) = <[i64; N]>::try_from(&shape[..]) else { bail!(loc, "expected {what} before the element type") };
    if sizes.iter().any(|&size| u32::try_from(size).is_err()) {
        bail!(loc, "expected {what} that is static and below 2^32");
    }
    Ok(sizes.map(|size| size as u32))
}

fn pointer(p: &mut Parser<'_>) -> Result<TypeKind> {
    let pointee = element(p)?;
    Ok(TypeKind::Pointer { pointee, class: next_held(p, attrs::STORAGE_CLASS, spirv::StorageClass::from_u32)? })
}

fn array(p: &mut Parser<'_>) -> Result<TypeKind> {
    let (loc, [length]) = (p.loc(), sizes(p, "one array length")?);
    if length == 0 {
        bail!(loc, "expected array length greater than 0");
    }
    Ok(TypeKind::Array { element: element(p)?, length, stride: stride(p)? })
}

fn runtime_array(p: &mut Parser<'_>) -> Result<TypeKind> {
    Ok(TypeKind::RuntimeArray { element: element(p)?, stride: stride(p)? })
}

fn stride(p: &mut Parser<'_>) -> Result<u32> {
    if !p.eat(",") {
        return Ok(0);
    }
    p.expect("stride")?;
    p.expect("=")?;
    match (p.loc(), p.integer()?) {
        (loc, 0) => bail!(loc, "an array's stride must be greater than zero"),
        (_, stride) => Ok(stride),
    }
}

fn matrix(p: &mut Parser<'_>) -> Result<TypeKind> {
    let (loc, [columns]) = (p.loc(), sizes(p, "one number of columns")?);
    if !(2..=4).contains(&columns) {
        bail!(loc, "a matrix has 2, 3 or 4 columns, not {columns}");
    }
    let (loc, column) = (p.loc(), p.ty()?);
    match p.cx.as_vector(column) {
        Some(vector) if matches!(*vector.shape, [2..=4]) && p.cx.as_float(vector.element).is_some() => {
            Ok(TypeKind::Matrix { column, columns })
        }
        _ => bail!(loc, "a matrix column is a vector of 2, 3 or 4 floats, not '{}'", spell_type(p.cx, column)),
    }
}

fn cooperative_matrix(p: &mut Parser<'_>) -> Result<TypeKind> {
    let [rows, columns] = sizes(p, "a number of rows and of columns")?;
    Ok(TypeKind::CooperativeMatrix(CooperativeMatrixType {
        rows,
        columns,
        element: element(p)?,
        scope: next_held(p, attrs::SCOPE, spirv::Scope::from_u32)?,
        usage: next_held(p, attrs::COOP_MATRIX_USE, spirv::CooperativeMatrixUse::from_u32)?,
    }))
}

fn image(p: &mut Parser<'_>) -> Result<TypeKind> {
    Ok(TypeKind::Image(ImageType {
        element: element(p)?,
        dim: next_held(p, attrs::DIM, spirv::Dim::from_u32)?,
        depth: next_case(p, attrs::IMAGE_DEPTH)?,
        arrayed: next_case(p, attrs::IMAGE_ARRAYED)?,
        multisampled: next_case(p, attrs::IMAGE_SAMPLING)?,
        sampled: next_case(p, attrs::IMAGE_SAMPLER_USE)?,
        format: next_held(p, attrs::IMAGE_FORMAT, spirv::ImageFormat::from_u32)?,
    }))
}

fn sampled_image(p: &mut Parser<'_>) -> Result<TypeKind> {
    let (loc, ty) = (p.loc(), p.ty()?);
    match p.cx.ty(ty) {
        TypeKind::Image(ImageType { dim: spirv::Dim::DimSubpassData | spirv::Dim::DimBuffer, .. }) => {
            bail!(loc, "a sampled image cannot be 'SubpassData' or 'Buffer'")
        }
        TypeKind::Image(_) => Ok(TypeKind::SampledImage(ty)),
        _ => bail!(loc, "a sampled image is made of an image type, not of '{}'", spell_type(p.cx, ty)),
    }
}

fn tensor(p: &mut Parser<'_>) -> Result<TypeKind> {
    let (cx, loc, shape) = (p.cx, p.loc(), p.dimensions_or_star()?);
    if let Some(shape) = &shape {
        if shape.is_empty() || shape.contains(&0) {
            bail!(loc, "a ranked arm.tensor has at least one dimension, and none of size 0");
        } else if shape.contains(&DYNAMIC) && shape.iter().any(|&size| size != DYNAMIC) {
            bail!(loc, "the dimensions of an arm.tensor are all static or all dynamic");
        }
    }
    let parameters =
        [cx.type_attr(element(p)?)].into_iter().chain(shape.map(|shape| cx.dense_array_attr(Type::I64, &shape)));
    Ok(TypeKind::Parametric { name: cx.name(ARM_TENSOR), parameters: parameters.collect() })
}

fn structure(p: &mut Parser<'_>) -> Result<TypeKind> {
    let loc = p.loc();
    let Some(text) = p.optional_keyword() else { return struct_body(p).map(TypeKind::Struct) };
    let name = p.cx.name(text);
    match (p.at(">"), p.open_structs.contains(&name)) {
        (true, true) => {}
        (true, false) => bail!(loc, "struct '{text}' needs its members, as it is not inside its own definition"),
        (false, true) => bail!(loc, "struct '{text}' is defined inside its own definition; name it without members"),
        (false, false) => {
            p.expect(",")?;
            p.open_structs.push(name);
            let body = struct_body(p);
            p.open_structs.pop();
            if !p.cx.define_struct(name, body?) {
                bail!(loc, "struct '{text}' was defined before with other members or decorations");
            }
        }
    }
    Ok(TypeKind::IdentifiedStruct(name))
}

fn struct_body(p: &mut Parser<'_>) -> Result<StructType> {
    let mut body = StructType::default();
    p.list("(", ")", |p| {
        let (loc, member) = (p.loc(), member(p)?);
        if body.members.first().is_some_and(|first| first.offset.is_some() != member.offset.is_some()) {
            bail!(loc, "either all the members of a struct have an offset, or none has");
        }
        body.members.push(member);
        Ok(())
    })?;
    if p.eat(",") {
        body.decorations = decorations(p)?;
    }
    Ok(body)
}

/// `f32 [4, NonWritable]`
fn member(p: &mut Parser<'_>) -> Result<Member> {
    let mut member = Member { ty: p.ty()?, offset: None, decorations: Vec::new() };
    if p.eat("[") {
        member.offset = p.optional_integer()?;
        if !p.at("]") {
            if member.offset.is_some() {
                p.expect(",")?;
            }
            member.decorations = decorations(p)?;
        }
        p.expect("]")?;
    }
    Ok(member)
}

/// `Block, Stream=1`. They are sorted, as their order is no part of the type.
fn decorations(p: &mut Parser<'_>) -> Result<Vec<Decoration>> {
    let mut list = Vec::new();
    p.comma_list(|p| {
        if p.peek_keyword().is_empty() {
            return p.expected("the name of a decoration");
        }
        let number = p.enum_value(attrs::DECORATION)?;
        let kind = held(p, spirv::Decoration::from_u32(number))?;
        let value = p.eat("=").then(|| decoration_value(p)).transpose()?;
        list.push(Decoration { kind, value });
        Ok(())
    })?;
    list.sort_by_key(|decoration| decoration.kind as u32);
    Ok(list)
}

/// A number is an `i32` unless it says otherwise.
fn decoration_value(p: &mut Parser<'_>) -> Result<spirlow_ir::Attr> {
    let start = p.loc();
    let value = p.attr_of_type(Type::I32);
    if value.is_ok() && !p.at(":") {
        return value;
    }
    p.rewind(start);
    p.attr()
}
