//! Choosing between whole values, and reading the elements of arrays.

use spirlow_dialects::spv;
use spirlow_ir::{Name, Op, Result, StorageClass, Type, TypeKind, Value, Values};

use super::super::Converter;
use crate::emit::{Emit, Mixed};

pub(super) fn select(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (ty, mut operands) = (c.result_type(op)?, c.operands(op)?);
    super::lane_of(c, c.b.ir.operand_type(op, 0))?;
    // No instruction selects between cooperative matrices.
    if matches!(c.cx.ty(ty), TypeKind::CooperativeMatrix(_)) {
        return c
            .expand(op, |b, old| b.if_else(old[0], |_, taken| Values::from_slice(&[old[2 - usize::from(taken)]]))[0]);
    }
    // One condition for all lanes would need SPIR-V 1.4.
    if let (Type::I1, Some(vector)) = (c.b.type_of(operands[0]), c.cx.as_vector(ty)) {
        let conditions = Values::from_elem(operands[0], vector.lanes());
        operands[0] = c.b.value(spv::CompositeConstruct, c.cx.with_lane_type(ty, Type::I1), &conditions);
    }
    let chosen = c.b.value(spv::Select, ty, &operands);
    c.done(op, chosen)
}

/// `tensor.extract`. A tensor is an array of its elements in row-major order.
pub(super) fn extract_element(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (array, ty) = (c.operand(op, 0)?, c.result_type(op)?);
    let shape = c.cx.shape(c.b.ir.operand_type(op, 0)).unwrap_or_default();
    let indices = Values::from_slice(&c.b.ir.operands(op)[1..]);
    let position = c.through_source(|b| {
        let position = indices.iter().zip(shape).fold(Mixed::Known(0), |position, (&index, &size)| {
            let index = Mixed::of(b, index);
            position.mul(b, Mixed::Known(size)).add(b, index)
        });
        Values::from_slice(&[position.value(b)])
    })?;
    let table = addressable(c, array);
    let element = element_at(c, table, position[0], ty);
    c.done(op, element)
}

/// A pointer to a copy of an array: only memory can be indexed at run time.
pub(super) fn addressable(c: &mut Converter<'_>, array: Value) -> Value {
    let table = c.variable(c.b.type_of(array));
    c.b.effect(spv::Store, &[table, array]);
    table
}

pub(super) fn element_at(c: &mut Converter<'_>, table: Value, index: Value, ty: Type) -> Value {
    let pointer = c.b.value(spv::AccessChain, c.cx.pointer_type(ty, StorageClass::Function), &[table, index]);
    c.b.value(spv::Load, ty, &[pointer])
}

pub(super) fn extract(c: &mut Converter<'_>, composite: Value, index: i64, ty: Type) -> Value {
    c.b.value_with(
        spv::CompositeExtract,
        ty,
        &[composite],
        &[(Name::INDICES, c.cx.int_array_attr(Type::I32, &[index]))],
    )
}
