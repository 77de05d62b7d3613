//! The coordinates of image ops, and the image operands that LLVM does not look into.

use spirlow_dialects::grammar::Kind;
use spirlow_dialects::spv;
use spirlow_dialects::spv::classes::{is_float, is_integer, lanes};
use spirlow_ir::{ImageType, Result, Type};
use spirv::{Dim, ImageOperands};

use crate::spirv::constant;
use crate::spirv::image::{axes, flags, image_of, parameters};
use crate::subject::{Subject, ensure, refuse};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    if matches!(s.kind(), spv::Image | spv::ImageQuerySize) {
        return Ok(());
    }
    let image = image_of(s)?;
    coordinate(s, &image)?;
    texel(s, &image)?;
    let has_sample = flags(s).contains(ImageOperands::SAMPLE);
    ensure!(s, has_sample == (image.multisampled == 1), "needs 'Sample' if, and only if, its image is 'MultiSampled'");
    let offsets = ImageOperands::OFFSET | ImageOperands::CONST_OFFSET;
    ensure!(s, !flags(s).contains(offsets), "cannot have both 'Offset' and 'ConstOffset'");
    for (flag, name, operands) in parameters(s)? {
        let Some(&operand) = operands.first() else { continue };
        let ty = s.ir.type_of(operand);
        let is_offset =
            || is_integer(s.cx, s.cx.lane_type(ty)) && lanes(s.cx, ty) == axes(&image) && image.dim != Dim::DimCube;
        let fits = match flag {
            ImageOperands::BIAS | ImageOperands::LOD => s.lane_width(ty) == 32,
            ImageOperands::GRAD => {
                s.ir.types_of(operands)[..] == [s.cx.with_lane_type(ty, Type::F32); 2]
                    && lanes(s.cx, ty) == axes(&image)
            }
            ImageOperands::OFFSET => is_offset() && s.lane_width(ty) == 32,
            ImageOperands::CONST_OFFSET => is_offset() && s.lane_width(ty) == 32 && constant::is_constant(s, operand),
            ImageOperands::SAMPLE => s.cx.int_width(ty) == Some(32),
            ImageOperands::MIN_LOD => {
                let picks_level = matches!(s.kind(), spv::ImageSampleImplicitLod | spv::ImageSampleProjDrefImplicitLod);
                ty == Type::F32 && image.dim != Dim::DimRect && (picks_level || flags(s).contains(ImageOperands::GRAD))
            }
            _ => refuse!(s, "has the image operand '{name}', which Spirlow does not compile"),
        };
        ensure!(s, fits, "cannot take an operand of type '{}' for '{name}' on this image", s.spell(ty));
    }
    Ok(())
}

/// Vulkan asks this, and no other API has images that the dialect can spell.
fn texel(s: &Subject<'_>, image: &ImageType) -> Result<()> {
    const COMPONENTS: [(&str, u32); 3] = [("Rgb", 4), ("R11", 3), ("Rg", 2)];
    let (ty, needed) = match s.kind() {
        spv::ImageRead => (s.result_type(), 4),
        spv::ImageWrite => {
            let format = Kind::ImageFormat.enumerant(image.format as u32).map_or("", |format| format.name());
            (s.operand_type(2), COMPONENTS.iter().find(|known| format.starts_with(known.0)).map_or(1, |known| known.1))
        }
        _ => return Ok(()),
    };
    ensure!(s, lanes(s.cx, ty) >= needed, "texel needs {needed} components, but is '{}'", s.spell(ty));
    Ok(())
}

fn coordinate(s: &Subject<'_>, image: &ImageType) -> Result<()> {
    let (ty, kind) = (s.operand_type(1), s.kind());
    let lane = s.cx.lane_type(ty);
    let by_texel = matches!(kind, spv::ImageRead | spv::ImageWrite | spv::ImageFetch);
    let fits = if by_texel { is_integer(s.cx, lane) } else { is_float(s.cx, lane) } && s.lane_width(ty) == 32;
    ensure!(s, fits, "coordinate must be made of 32-bit {}", if by_texel { "integers" } else { "floats" });
    let projects = kind == spv::ImageSampleProjDrefImplicitLod;
    ensure!(s, !projects || image.arrayed == 0 && image.dim != Dim::DimCube, "image cannot be 'Arrayed' or a 'Cube'");
    // Where texels are addressed, the layer of a cube is counted with its face.
    let layers = if by_texel && image.dim == Dim::DimCube { 0 } else { image.arrayed };
    let needed = axes(image) + layers + u32::from(projects);
    ensure!(s, lanes(s.cx, ty) >= needed, "coordinate needs at least {needed} lanes, but is '{}'", s.spell(ty));
    Ok(())
}
