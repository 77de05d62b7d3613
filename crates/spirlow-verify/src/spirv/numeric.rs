//! Arithmetic, lanewise ops and casts.

use spirlow_dialects::spv::classes::{is_integer, is_signed, lanes};
use spirlow_dialects::spv::{self, cl, gl};
use spirlow_ir::{Name, Result, StorageClass, Type, TypeKind};
use spirv::AddressingModel;

use crate::subject::{Subject, ensure, refuse};

pub(super) fn arithmetic(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        spv::IAddCarry | spv::ISubBorrow | spv::SMulExtended | spv::UMulExtended => {
            s.expect_type("the second member of the result", pair(s)?[1], s.operand_type(0))
        }
        spv::SDot | spv::UDot | spv::SUDot | spv::SDotAccSat | spv::UDotAccSat | spv::SUDotAccSat => integer_dot(s),
        _ => Ok(()),
    }
}

/// The two members of the struct that the op gives.
fn pair(s: &Subject<'_>) -> Result<[Type; 2]> {
    match s.cx.struct_body(s.result_type()).map(|body| &body.members[..]) {
        Some([first, second]) => Ok([first.ty, second.ty]),
        _ => refuse!(s, "result must be a struct of two members, but is '{}'", s.spell(s.result_type())),
    }
}

fn integer_dot(s: &Subject<'_>) -> Result<()> {
    let (factor, packed) = (s.operand_type(0), s.attr("format").is_some());
    if is_integer(s.cx, factor) {
        ensure!(s, packed, "takes scalar operands only with a packed vector format");
        ensure!(s, s.lane_width(factor) == 32, "takes packed operands of 32 bits, but got '{}'", s.spell(factor));
    } else {
        ensure!(s, !packed, "takes no packed vector format with operands of type '{}'", s.spell(factor));
    }
    let (needed, found) = (total_width(s, factor), s.lane_width(s.result_type()));
    ensure!(s, found >= needed, "result has {found} bits, too few for operands of {needed} bits");
    Ok(())
}

fn total_width(s: &Subject<'_>, ty: Type) -> u32 {
    s.lane_width(ty) * lanes(s.cx, ty)
}

/// Refuses the op unless two types are both scalars, or vectors or cooperative matrices of one shape.
fn expect_same_shape(s: &Subject<'_>, what: &str, first: Type, second: Type) -> Result<()> {
    let shape = |ty| match s.cx.ty(ty) {
        TypeKind::CooperativeMatrix(matrix) => (Some(matrix.rows), matrix.columns),
        _ => (None, lanes(s.cx, ty)),
    };
    ensure!(
        s,
        shape(first) == shape(second),
        "{what} must have the same shape, but are '{}' and '{}'",
        s.spell(first),
        s.spell(second)
    );
    Ok(())
}

pub(super) fn lanewise(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        spv::ShiftLeftLogical
        | spv::ShiftRightArithmetic
        | spv::ShiftRightLogical
        | gl::Ldexp
        | cl::Ldexp
        | cl::Pown
        | cl::Rootn => expect_same_shape(s, "the operands", s.operand_type(0), s.operand_type(1)),
        spv::Select if s.operand_type(0) != Type::I1 => {
            expect_same_shape(s, "a vector condition and the result", s.operand_type(0), s.result_type())
        }
        cl::Ilogb => expect_same_shape(s, "the operand and the result", s.operand_type(0), s.result_type()),
        gl::ModfStruct => s.expect_types("the members of the result", &pair(s)?, &[s.operand_type(0); 2]),
        gl::FrexpStruct => {
            let [significand, exponent] = pair(s)?;
            s.expect_type("the first member of the result", significand, s.operand_type(0))?;
            let is_int32 = s.cx.int_width(s.cx.lane_type(exponent)) == Some(32);
            ensure!(s, is_int32, "the second member of the result must be made of 32-bit integers");
            expect_same_shape(s, "the members of the result", significand, exponent)
        }
        gl::Determinant | gl::MatrixInverse => {
            let square = matches!(*s.cx.ty(s.operand_type(0)),
                TypeKind::Matrix { column, columns } if lanes(s.cx, column) == columns);
            ensure!(s, square, "needs a square matrix, but got '{}'", s.spell(s.operand_type(0)));
            Ok(())
        }
        _ => Ok(()),
    }
}

pub(super) fn cast(s: &Subject<'_>) -> Result<()> {
    let (from, to) = (s.operand_type(0), s.result_type());
    match s.kind() {
        spv::Bitcast => bitcast(s, from, to),
        spv::PtrCastToGeneric => generic_cast(s, ("pointer", from), ("result", to)),
        spv::GenericCastToPtr | spv::GenericCastToPtrExplicit => generic_cast(s, ("result", to), ("pointer", from)),
        spv::ConvertPtrToU | spv::ConvertUToPtr => {
            ensure!(s, !is_signed(s.cx, from) && !is_signed(s.cx, to), "holds an address in a signed integer");
            Ok(())
        }
        kind => {
            let resizes = matches!(kind, spv::FConvert | spv::SConvert | spv::UConvert);
            ensure!(
                s,
                !resizes || s.lane_width(from) != s.lane_width(to),
                "must change the width, but goes from '{}' to '{}'",
                s.spell(from),
                s.spell(to)
            );
            expect_same_shape(s, "the operand and the result", from, to)
        }
    }
}

fn bitcast(s: &Subject<'_>, from: Type, to: Type) -> Result<()> {
    ensure!(s, from != to, "must change the type, but keeps '{}'", s.spell(from));
    let pointers = [from, to].map(|ty| s.cx.as_pointer(ty).is_some());
    ensure!(s, pointers[0] == pointers[1], "cannot go between a pointer and a type that is not one");
    let (before, after) = (total_width(s, from), total_width(s, to));
    ensure!(s, before == after, "must keep the number of bits, but goes from {before} to {after}");
    Ok(())
}

/// Each side is the name of its role and its type.
fn generic_cast(s: &Subject<'_>, specific: (&str, Type), generic: (&str, Type)) -> Result<()> {
    use StorageClass::{CrossWorkgroup, Function, Generic, Workgroup};
    let ((pointee, class), (generic_pointee, generic_class)) = (s.pointer(specific.1), s.pointer(generic.1));
    // The operand is judged before the result.
    let specific_is_wrong = !matches!(class, Workgroup | CrossWorkgroup | Function);
    if specific_is_wrong && (generic_class == Generic || s.kind() == spv::PtrCastToGeneric) {
        refuse!(s, "{} must point to the Workgroup, CrossWorkgroup, or Function Storage Class", specific.0);
    }
    ensure!(s, generic_class == Generic, "{} type must be of storage class Generic", generic.0);
    ensure!(
        s,
        pointee == generic_pointee,
        "pointer operand's pointee type must have the same as the op result type, but found '{}' and '{}'",
        s.spell(s.pointer(s.operand_type(0)).0),
        s.spell(s.pointer(s.result_type()).0)
    );
    Ok(())
}

/// Only a physical pointer has an address.
pub(super) fn addressing(s: &Subject<'_>) -> Result<()> {
    let pointer = match s.kind() {
        spv::ConvertPtrToU => s.operand_type(0),
        spv::ConvertUToPtr => s.result_type(),
        _ => return Ok(()),
    };
    let Some(module) = s.ir.ancestors(s.op).find(|&op| s.ir.kind(op) == spv::Module) else { return Ok(()) };
    let model = s.ir.attr(module, Name::ADDRESSING_MODEL).and_then(|model| s.cx.enum_value(model));
    let physical = match model.and_then(AddressingModel::from_u32) {
        Some(AddressingModel::Logical) => false,
        Some(AddressingModel::PhysicalStorageBuffer64) => s.pointer(pointer).1 == StorageClass::PhysicalStorageBuffer,
        _ => true,
    };
    ensure!(s, physical, "needs a physical pointer, which '{}' is not in this addressing model", s.spell(pointer));
    Ok(())
}
