//! What each image op asks of its image, and the parameters of its image operands.

use spirlow_dialects::grammar::Kind;
use spirlow_dialects::spv;
use spirlow_dialects::spv::classes::{is_any_float, is_integer, lane, lanes};
use spirlow_ir::{ImageType, Result, Type, TypeKind, Value};
use spirv::{Dim, ImageOperands};

use crate::subject::{Subject, ensure, refuse};

const NEEDS_SAMPLER: u32 = 1;

/// The image of the first operand, which may be a sampled one.
pub(super) fn image_of(s: &Subject<'_>) -> Result<ImageType> {
    let mut ty = s.operand_type(0);
    if let TypeKind::SampledImage(image) = s.cx.ty(ty) {
        ty = *image;
    }
    match s.cx.ty(ty) {
        TypeKind::Image(image) => Ok(*image),
        _ => refuse!(s, "needs an image, but got '{}'", s.spell(ty)),
    }
}

/// How many numbers name a place in one layer of an image.
pub(super) fn axes(image: &ImageType) -> u32 {
    match image.dim {
        Dim::Dim1D | Dim::DimBuffer => 1,
        Dim::Dim3D | Dim::DimCube => 3,
        _ => 2,
    }
}

fn has_levels(image: &ImageType) -> bool {
    matches!(image.dim, Dim::Dim1D | Dim::Dim2D | Dim::Dim3D | Dim::DimCube)
}

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let (image, kind) = (image_of(s)?, s.kind());
    let (dim, sampled) = (image.dim, image.sampled == NEEDS_SAMPLER);
    match kind {
        spv::Image => return Ok(()),
        spv::ImageQuerySize => return query_size(s, &image),
        spv::ImageRead | spv::ImageWrite => {
            ensure!(s, !sampled, "image must be 'SamplerUnknown' or 'NoSampler'");
            ensure!(s, kind == spv::ImageRead || dim != Dim::DimSubpassData, "image cannot be 'SubpassData'");
        }
        spv::ImageFetch => {
            ensure!(s, sampled, "image must be 'NeedSampler'");
            ensure!(s, dim != Dim::DimCube, "image cannot be a 'Cube'");
        }
        _ => {
            let gathers = matches!(dim, Dim::Dim2D | Dim::DimCube | Dim::DimRect);
            ensure!(s, kind != spv::ImageDrefGather || gathers, "image must be 'Dim2D', 'Cube' or 'Rect'");
            ensure!(s, image.multisampled == 0, "image must be 'SingleSampled'");
        }
    }
    let texel = if kind == spv::ImageWrite { s.operand_type(2) } else { s.result_type() };
    if image.element != Type::NONE {
        s.expect_type("each component of the texel", s.cx.lane_type(texel), image.element)?;
    }
    image_operands(s, &image)
}

fn query_size(s: &Subject<'_>, image: &ImageType) -> Result<()> {
    ensure!(s, image.dim != Dim::DimSubpassData, "image cannot be 'SubpassData'");
    let one_size = !has_levels(image) || image.multisampled == 1 || image.sampled != NEEDS_SAMPLER;
    ensure!(s, one_size, "image has levels of detail: it must be 'MultiSampled', 'SamplerUnknown' or 'NoSampler'");
    let sizes = if image.dim == Dim::DimCube { 2 } else { axes(image) } + image.arrayed;
    s.expect_count("lanes in its result", lanes(s.cx, s.result_type()) as usize, sizes as usize)
}

pub(super) fn flags(s: &Subject<'_>) -> ImageOperands {
    ImageOperands::from_bits_retain(s.case("image_operands").unwrap_or(0))
}

/// Each flag of `image_operands` with its name and its operands, which must all be there.
pub(super) fn parameters<'a>(s: &Subject<'a>) -> Result<Vec<(ImageOperands, &'static str, &'a [Value])>> {
    let mut rest = s.group(spirlow_dialects::row(s.kind()).map_or(0, |row| row.operands.len() - 1));
    let mut found = Vec::new();
    for flag in Kind::ImageOperands.parts(flags(s).bits()).flatten() {
        let (name, count) = (flag.name(), flag.parameters().len());
        let Some(own) = rest.split_off(..count) else { refuse!(s, "lacks operands for '{name}', which takes {count}") };
        found.push((ImageOperands::from_bits_retain(flag.value), name, own));
    }
    ensure!(s, rest.is_empty(), "has more operands than its image operands take");
    Ok(found)
}

fn image_operands(s: &Subject<'_>, image: &ImageType) -> Result<()> {
    let kind = s.kind();
    let explicit = kind == spv::ImageSampleExplicitLod;
    let levels = (flags(s) & (ImageOperands::LOD | ImageOperands::GRAD)).bits().count_ones();
    ensure!(s, levels < 2, "cannot have both 'Lod' and 'Grad'");
    ensure!(s, levels == 1 || !explicit, "needs 'Lod' or 'Grad'");
    for (flag, name, operands) in parameters(s)? {
        let (allowed, lanes_wanted) = match flag {
            ImageOperands::BIAS => {
                (matches!(kind, spv::ImageSampleImplicitLod | spv::ImageSampleProjDrefImplicitLod), 1)
            }
            ImageOperands::LOD => (explicit || kind == spv::ImageFetch, 1),
            ImageOperands::GRAD => (explicit, lanes(s.cx, s.operand_type(1)) - image.arrayed),
            _ => continue,
        };
        ensure!(s, allowed, "cannot have '{name}'");
        ensure!(s, image.multisampled == 0, "can have '{name}' only on a 'SingleSampled' image");
        let applies = flag == ImageOperands::GRAD || has_levels(image);
        ensure!(s, applies, "can have '{name}' only on an image that is 'Dim1D', 'Dim2D', 'Dim3D' or 'Cube'");
        for ty in s.ir.types_of(operands) {
            let (holds, what): (fn(_, _) -> _, _) =
                if kind == spv::ImageFetch { (is_integer, "integers") } else { (is_any_float, "floats") };
            ensure!(s, holds(s.cx, lane(s.cx, ty)), "'{name}' takes {what}, but got '{}'", s.spell(ty));
            s.expect_count("lanes in an image operand", lanes(s.cx, ty) as usize, lanes_wanted as usize)?;
        }
    }
    Ok(())
}
