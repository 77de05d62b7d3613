//! Reading, writing and sampling images. The trailing operands are the parameters of the flags in `image_operands`.

use super::classes::*;
use super::shapes::*;
use super::{attrs, instructions};
use crate::row::{Row, Slot, Traits};

const PARAMETERS: Slot = slot("parameters", VALUE).variadic();

const READ: Row = Row {
    operands: &[slot("image", IMAGE), slot("coordinate", NUMBERS), PARAMETERS],
    results: &[result(NUMBERS)],
    attrs: &[optional_choice("image_operands", attrs::IMAGE_OPERANDS)],
    traits: Traits::READS_ONLY,
    syntax: "%image , %coordinate [[ _ [ @\"image_operands\" ] ]] [[ , %parameters ]] {} \
             : type(image) , type(coordinate) [[ , type(parameters) ]] -> type(result)",
    ..Row::EMPTY
};

const SAMPLE: Row = Row {
    operands: &[slot("image", SAMPLED_IMAGE), slot("coordinate", NUMBERS), PARAMETERS],
    results: &[result(TEXEL)],
    ..READ
};

const COMPARE: Row = Row {
    operands: &[slot("image", SAMPLED_IMAGE), slot("coordinate", FLOATS), slot("reference", FLOAT32), PARAMETERS],
    syntax: "%image , %coordinate , %reference [[ _ [ @\"image_operands\" ] ]] [[ , %parameters ]] {} \
             : type(image) , type(coordinate) , type(reference) [[ , type(parameters) ]] -> type(result)",
    ..SAMPLE
};

instructions! { SpirvImage {
    Image = Row {
        operands: &[slot("sampled_image", SAMPLED_IMAGE)],
        results: &[result(IMAGE).of(IMAGE_OF, FIRST)],
        syntax: "%sampled_image {} : type(sampled_image)",
        ..PURE
    };
    ImageQuerySize = mapping!(IMAGE => INTS; "%operand {} : type(operand) -> type(result)");
    ImageRead = READ;
    ImageFetch =
        Row { operands: &[slot("image", IMAGE), slot("coordinate", INTS), PARAMETERS], results: SAMPLE.results, ..READ };
    ImageWrite = Row {
        operands: &[slot("image", IMAGE), slot("coordinate", NUMBERS), slot("texel", NUMBERS), PARAMETERS],
        attrs: READ.attrs,
        syntax: "%image , %coordinate , %texel [[ _ [ @\"image_operands\" ] ]] [[ , %parameters ]] {} \
                 : type(image) , type(coordinate) , type(texel) [[ , type(parameters) ]]",
        ..Row::EMPTY
    };
    ImageSampleImplicitLod =
        Row { operands: &[slot("image", SAMPLED_IMAGE), slot("coordinate", FLOATS), PARAMETERS], ..SAMPLE };
    ImageSampleExplicitLod = Row { attrs: &[choice("image_operands", attrs::IMAGE_OPERANDS)], ..SAMPLE };
    ImageSampleProjDrefImplicitLod = Row {
        operands: &[slot("image", SAMPLED_IMAGE), slot("coordinate", NUMBERS), slot("reference", FLOAT32), PARAMETERS],
        results: &[result(NUMBER)],
        ..COMPARE
    };
    ImageDrefGather = COMPARE;
} {} }
