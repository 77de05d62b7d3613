//! Conversions between numbers, and casts of pointers.

use spirv::Op;

use super::classes::*;
use super::instructions;
use super::shapes::*;
use crate::row::Row;

macro_rules! cast {
    ($from:expr => $to:expr) => {
        mapping!($from => $to; "%operand {} : type(operand) to type(result)")
    };
}

const FLOAT_TO_INT: Row = cast!(ANY_FLOAT_CELLS => INT_CELLS).with_traits(LANEWISE);
const INT_TO_FLOAT: Row = cast!(INT_CELLS => ANY_FLOAT_CELLS).with_traits(LANEWISE);
const INT_TO_INT: Row = cast!(INT_CELLS => INT_CELLS).with_traits(LANEWISE);
const POINTER_CAST: Row = cast!(POINTER => POINTER);

instructions! { SpirvCast {
    Bitcast = cast!(SCALARS_OR_POINTER => SCALARS_OR_POINTER);
    ConvertFToS = FLOAT_TO_INT;
    ConvertFToU = FLOAT_TO_INT;
    ConvertSToF = INT_TO_FLOAT;
    ConvertUToF = INT_TO_FLOAT;
    FConvert = cast!(ANY_FLOAT_CELLS => ANY_FLOAT_CELLS).with_traits(LANEWISE);
    SConvert = INT_TO_INT;
    UConvert = INT_TO_INT;
    QuantizeToF16 = unary!(FLOAT32S).own();
    ConvertPtrToU = cast!(POINTER => INT);
    ConvertUToPtr = cast!(INT => POINTER);
    PtrCastToGeneric = POINTER_CAST;
    GenericCastToPtr = POINTER_CAST;
    /// The instruction's storage class is that of the result.
    GenericCastToPtrExplicit = POINTER_CAST;
} {
    INTELConvertFToBF16 = cast!(FLOAT32S => INT16S).instruction("spirv.INTEL.ConvertFToBF16", Op::ConvertFToBF16INTEL);
    INTELConvertBF16ToF = cast!(INT16S => FLOAT32S).instruction("spirv.INTEL.ConvertBF16ToF", Op::ConvertBF16ToFINTEL);
    INTELRoundFToTF32 = cast!(FLOAT32S => FLOAT32S).instruction("spirv.INTEL.RoundFToTF32", Op::RoundFToTF32INTEL);
} }
