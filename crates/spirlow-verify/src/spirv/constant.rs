//! Constants and specialization constants.

use spirlow_dialects::spell_attr;
use spirlow_dialects::spv::classes::{is_composite, is_scalar};
use spirlow_dialects::spv::{self, raw};
use spirlow_ir::{Attr, AttrKind, Name, Op, OpKind, Result, Type, TypeKind, Types, Value};

use super::composite::{expect_parts, part_type};
use crate::subject::{Subject, ensure, refuse};

/// Refuses the op unless `value` is a constant of type `ty`.
pub(super) fn expect_value(s: &Subject<'_>, value: Attr, ty: Type) -> Result<()> {
    let cx = s.cx;
    match (cx.attr(value), cx.attr_type(value)) {
        (AttrKind::Int { ty: own, .. } | AttrKind::Float { ty: own, .. }, _) => s.expect_type("the value", *own, ty),
        (AttrKind::Dense { bits, .. }, _) if matches!(cx.ty(ty), TypeKind::CooperativeMatrix(_)) && bits.len() > 1 => {
            refuse!(s, "must give all the elements of a cooperative matrix one value")
        }
        (AttrKind::Dense { .. } | AttrKind::Opaque { .. }, Some(own)) if own == ty => Ok(()),
        (AttrKind::Dense { .. } | AttrKind::Opaque { .. }, Some(own)) => elements_of_arrays(s, own, ty),
        (AttrKind::Array(items), _) => {
            let TypeKind::Array { element, .. } = *cx.ty(ty) else {
                refuse!(s, "has a list as its value, so its type must be a !spirv.array, but is '{}'", s.spell(ty))
            };
            items.iter().try_for_each(|&item| expect_value(s, item, element))
        }
        _ => refuse!(s, "cannot have the value {}", spell_attr(cx, value)),
    }
}

/// Dense elements of the shaped type `own` may fill nested arrays of scalars.
fn elements_of_arrays(s: &Subject<'_>, own: Type, ty: Type) -> Result<()> {
    let (mut element, mut count) = (ty, 1i64);
    while let TypeKind::Array { element: inner, length, .. } = *s.cx.ty(element) {
        (element, count) = (inner, count.saturating_mul(length.into()));
    }
    ensure!(
        s,
        element != ty && s.cx.bit_width(element).is_some(),
        "has a value of type '{}', so its type must be that or arrays of scalars, but is '{}'",
        s.spell(own),
        s.spell(ty)
    );
    s.expect_type("each element of the value", s.cx.element_type(own).unwrap_or(own), element)?;
    let found = s.cx.shape(own).unwrap_or_default().iter().fold(1i64, |count, &size| count.saturating_mul(size));
    s.expect_count("elements in its value", found as usize, count as usize)
}

/// The value fills the composite's parts, or their parts, to any depth.
pub(super) fn replicated(s: &Subject<'_>, value: Attr) -> Result<()> {
    let fills = |&part: &Type| match s.cx.attr(value) {
        AttrKind::Array(items) => {
            matches!(*s.cx.ty(part), TypeKind::Array { length, .. } if length as usize == items.len())
                && expect_value(s, value, part).is_ok()
        }
        _ => s.cx.attr_type(value) == Some(part),
    };
    let depths = std::iter::successors(part_type(s.cx, s.result_type(), 0), |&part| part_type(s.cx, part, 0));
    ensure!(
        s,
        depths.take(spirlow_ir::limits::TYPE_DEPTH).any(|part| fills(&part)),
        "cannot fill '{}' with copies of {}",
        s.spell(s.result_type()),
        spell_attr(s.cx, value)
    );
    Ok(())
}

pub(super) fn spec_constant(s: &Subject<'_>) -> Result<()> {
    let is_id = |id| s.cx.int_value(id).is_some_and(|id| u32::try_from(id).is_ok());
    ensure!(s, s.attr("spec_id").is_none_or(is_id), "spec_id must be an integer from 0 to 2^32 - 1");
    let ty = declared_type(s, s.op).unwrap_or(Type::NONE);
    ensure!(s, is_scalar(s.cx, ty), "must be i1, an 8/16/32/64-bit integer or a float, but is '{}'", s.spell(ty));
    Ok(())
}

/// The type of an op that declares a specialization constant.
pub(super) fn declared_type(s: &Subject<'_>, op: Op) -> Option<Type> {
    match s.ir.kind(op) {
        spv::SpecConstant => s.cx.attr_type(s.at(op).attr("default_value")?),
        spv::SpecConstantComposite | spv::EXTSpecConstantCompositeReplicate | raw::Global => {
            s.cx.type_value(s.ir.attr(op, Name::TYPE)?)
        }
        _ => None,
    }
}

/// The type of the specialization constant that the op names by `reference`.
pub(super) fn referenced_type(s: &Subject<'_>, reference: Attr) -> Result<Type> {
    s.symbol(reference).and_then(|op| declared_type(s, op)).ok_or_else(|| {
        s.error(format_args!("names {}, which is not a specialization constant", spell_attr(s.cx, reference)))
    })
}

pub(super) fn spec_composite(s: &Subject<'_>) -> Result<()> {
    let ty = declared_type(s, s.op).unwrap_or(Type::NONE);
    ensure!(s, is_composite(s.cx, ty), "must have a composite type, but has '{}'", s.spell(ty));
    if let Some(constituent) = s.attr("constituent").filter(|_| s.kind() != spv::SpecConstantComposite) {
        let part = part_type(s.cx, ty, 0).unwrap_or(Type::NONE);
        return s.expect_type("the constituent", referenced_type(s, constituent)?, part);
    }
    let constituents = s.attr("constituents").and_then(|list| s.cx.as_array(list)).unwrap_or_default();
    let parts: Types = constituents.iter().map(|&reference| referenced_type(s, reference)).collect::<Result<_>>()?;
    expect_parts(s, ty, &parts)
}

/// Whether a value is fixed once the pipeline is made.
pub(super) fn is_constant(s: &Subject<'_>, value: Value) -> bool {
    s.ir.defining_op(value).is_some_and(|op| match s.ir.kind(op) {
        spv::Constant
        | spv::ConstantNull
        | spv::EXTConstantCompositeReplicate
        | spv::ReferenceOf
        | spv::SpecConstantOperation
        | raw::Ref => true,
        raw::Inst => raw::instruction(s.cx, s.ir, op)
            .is_some_and(|instruction| instruction.class == spirlow_dialects::grammar::Class::Constant),
        _ => false,
    })
}

/// The value of an integer `spirv.Constant`.
pub(super) fn integer(s: &Subject<'_>, value: Value) -> Option<i64> {
    let op = s.ir.defining_op(value).filter(|&op| s.ir.kind(op) == spv::Constant)?;
    s.cx.int_value(s.ir.attr(op, Name::VALUE)?)
}

pub(super) fn spec_operation(s: &Subject<'_>) -> Result<()> {
    let &[wrapped, end] = s.ir.children(s.op) else { refuse!(s, "must hold one op and a yield") };
    ensure!(s, can_specialize(s.ir.kind(wrapped)), "cannot wrap this op: it is not one that specialization computes");
    let constants = s.ir.operands(wrapped).iter().all(|&operand| is_constant(s, operand));
    ensure!(s, constants, "must take all its operands from constants and specialization constants");
    let yields = s.ir.kind(end) == spv::Yield && s.ir.results(wrapped).eq(s.ir.operands(end).iter().copied());
    ensure!(s, yields, "must yield the result of the op that it wraps");
    s.expect_type("the result", s.result_type(), s.ir.result_type(wrapped))
}

/// The opcodes that `OpSpecConstantOp` takes in shaders or in kernels.
fn can_specialize(kind: OpKind) -> bool {
    use spv::*;
    #[rustfmt::skip]
    const KINDS: &[OpKind] = &[
        SConvert, UConvert, FConvert, QuantizeToF16, SNegate, Not, IAdd, ISub, IMul, UDiv, SDiv, UMod, SRem, SMod,
        ShiftRightLogical, ShiftRightArithmetic, ShiftLeftLogical, BitwiseOr, BitwiseXor, BitwiseAnd,
        VectorShuffle, CompositeExtract, CompositeInsert, Select,
        LogicalOr, LogicalAnd, LogicalNot, LogicalEqual, LogicalNotEqual, IEqual, INotEqual,
        ULessThan, SLessThan, UGreaterThan, SGreaterThan,
        ULessThanEqual, SLessThanEqual, UGreaterThanEqual, SGreaterThanEqual,
        ConvertFToS, ConvertSToF, ConvertFToU, ConvertUToF, ConvertPtrToU, ConvertUToPtr, GenericCastToPtr,
        PtrCastToGeneric, Bitcast, FNegate, FAdd, FSub, FMul, FDiv, FRem, FMod,
        AccessChain, InBoundsAccessChain, PtrAccessChain, InBoundsPtrAccessChain,
    ];
    KINDS.contains(&kind)
}
