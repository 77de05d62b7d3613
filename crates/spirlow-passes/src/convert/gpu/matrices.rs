//! `gpu.subgroup_mma_*` as the cooperative matrices of `SPV_KHR_cooperative_matrix`.

use spirlow_dialects::gpu::MmaElementwise;
use spirlow_dialects::spv::attrs;
use spirlow_dialects::{arith, gpu, spell_type, spv};
use spirlow_ir::{Name, NewOp, Op, OpKind, Result, Sign, StorageClass, Type, TypeKind, Value, Values};
use spirv::{Capability, CooperativeMatrixLayout, CooperativeMatrixOperands};

use super::int_attr;
use crate::convert::Converter;
use crate::convert::memory::{access_attrs, cell_pointer, extract};
use crate::convert::types::Buffer;
use crate::convert::vector::insert;
use crate::emit::{Emit, known_int};

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    if !c.env.allows(Capability::CooperativeMatrixKHR) {
        return c.decline("it needs the CooperativeMatrixKHR capability, which the target lacks");
    }
    for ty in c.b.ir.result_types(op) {
        if let Some(element) = c.cx.element_type(ty).filter(|&element| !c.types.is_native(element)) {
            let element = spell_type(c.cx, element);
            return c.decline(format!("the target lacks '{element}', and a cooperative matrix cannot emulate it"));
        }
    }
    match c.b.ir.kind(op) {
        gpu::SUBGROUP_MMA_LOAD_MATRIX => access(c, op, 0, spv::KHRCooperativeMatrixLoad),
        gpu::SUBGROUP_MMA_STORE_MATRIX => access(c, op, 1, spv::KHRCooperativeMatrixStore),
        gpu::SUBGROUP_MMA_CONSTANT_MATRIX => c.direct(op, spv::CompositeConstruct),
        gpu::SUBGROUP_MMA_COMPUTE => multiply_add(c, op),
        gpu::SUBGROUP_MMA_ELEMENTWISE => elementwise(c, op),
        gpu::SUBGROUP_MMA_EXTRACT_THREAD_LOCAL => extract_own(c, op),
        _ => insert_own(c, op),
    }
}

/// A load or a store, whose memref is the operand at `position`.
fn access(c: &mut Converter<'_>, op: Op, position: usize, instruction: OpKind) -> Result<()> {
    use StorageClass::{CrossWorkgroup, PhysicalStorageBuffer, StorageBuffer, Workgroup};
    let (cx, Buffer { class, cells, .. }) = (c.cx, c.types.buffer(c.b.ir.operand_type(op, position))?);
    if !matches!(class, StorageBuffer | PhysicalStorageBuffer | Workgroup | CrossWorkgroup) {
        return c.decline(format!("a cooperative matrix cannot lie in the {class:?} storage class"));
    }
    let Some(stride) = int_attr(c, op, "leadDimension").filter(|&stride| i32::try_from(stride).is_ok_and(|it| it >= 0))
    else {
        return c.decline("its 'leadDimension' is negative or does not fit 32 bits");
    };
    // The stride counts what the pointer points to, which may be words of several elements.
    let per_cell = cells.packed_bits.map_or(1, |bits| i64::from(32 / bits));
    if stride % per_cell != 0 {
        return c.decline("its 'leadDimension' is no whole number of the words that hold its elements here");
    }
    let mut operands = Values::from_slice(&[cell_pointer(c, op, position)?]);
    if instruction == spv::KHRCooperativeMatrixStore {
        operands.push(c.operand(op, 0)?);
    }
    operands.push(c.int(Type::I32, stride / per_cell));

    let layout = match c.b.ir.attr(op, cx.name("transpose")) {
        Some(_) => CooperativeMatrixLayout::ColumnMajorKHR,
        None => CooperativeMatrixLayout::RowMajorKHR,
    };
    let mut attrs = vec![(cx.name("matrix_layout"), cx.enum_attr(attrs::COOP_MATRIX_LAYOUT, layout as u32))];
    let renamed = |name| if name == Name::MEMORY_ACCESS { cx.name("memory_operand") } else { name };
    attrs.extend(access_attrs(c, op, operands[0]).into_iter().map(|(name, value)| (renamed(name), value)));
    let results = &c.tys(&c.b.ir.result_types(op))?;
    let access = c.b.op(NewOp { operands: &operands, results, attrs: &attrs, ..NewOp::of(instruction) });
    c.done_with(op, &c.b.ir.results(access).collect::<Values>())
}

/// `a_transpose` and `b_transpose` only repeat how the operands were loaded, so they change nothing here.
fn multiply_add(c: &mut Converter<'_>, op: Op) -> Result<()> {
    use CooperativeMatrixOperands as Flags;
    let (cx, ty, operands) = (c.cx, c.result_type(op)?, c.operands(op)?);
    let signed = [
        Flags::MATRIX_A_SIGNED_COMPONENTS_KHR,
        Flags::MATRIX_B_SIGNED_COMPONENTS_KHR,
        Flags::MATRIX_C_SIGNED_COMPONENTS_KHR | Flags::MATRIX_RESULT_SIGNED_COMPONENTS_KHR,
    ];
    let mut flags = Flags::empty();
    for (position, &operand) in operands.iter().enumerate() {
        // A signless accumulator follows its factors.
        let is_signed = match *cx.ty(cx.lane_type(c.b.type_of(operand))) {
            TypeKind::Int { sign: Sign::Signless, .. } => position < 2 || !flags.is_empty(),
            TypeKind::Int { sign, .. } => sign == Sign::Signed,
            _ => false,
        };
        flags.set(signed[position], is_signed);
    }
    let attr = (!flags.is_empty())
        .then(|| (cx.name("matrix_operands"), cx.enum_attr(attrs::COOP_MATRIX_OPERANDS, flags.bits())));
    let sum = c.b.value_with(spv::KHRCooperativeMatrixMulAdd, ty, &operands, attr.as_slice());
    c.done(op, sum)
}

fn elementwise(c: &mut Converter<'_>, op: Op) -> Result<()> {
    use MmaElementwise as E;
    let Some(kind) = E::of(c.cx, c.b.ir, op, c.cx.name("opType")) else { return c.no_rule() };
    let (cx, ty, operands) = (c.cx, c.result_type(op)?, c.operands(op)?);
    let arity = if matches!(kind, E::NegateF | E::NegateS | E::ExtF) { 1 } else { 2 };
    let on_floats = !matches!(kind, E::AddI | E::SubI | E::MulI | E::DivS | E::DivU | E::NegateS);
    let fits = |given: Type| {
        let shaped = if kind == E::ExtF { cx.with_lane_type(given, cx.lane_type(ty)) } else { given };
        shaped == ty && cx.as_float(cx.lane_type(given)).is_some() == on_floats
    };
    if operands.len() != arity || !fits(ty) || !c.b.ir.types_of(&operands).into_iter().all(fits) {
        return c.decline(format!("its operands and its result do not suit '{}'", kind.name()));
    }
    let instruction = match kind {
        E::AddF => spv::FAdd,
        E::SubF => spv::FSub,
        E::MulF => spv::FMul,
        E::DivF => spv::FDiv,
        E::NegateF => spv::FNegate,
        E::ExtF if c.b.type_of(operands[0]) == ty => return c.done(op, operands[0]),
        E::ExtF => spv::FConvert,
        E::AddI => spv::IAdd,
        E::SubI => spv::ISub,
        E::MulI => spv::IMul,
        E::DivS => spv::SDiv,
        E::DivU => spv::UDiv,
        E::NegateS => spv::SNegate,
        E::MaxF => return each_own(c, op, arith::MAXIMUMF),
        E::MinF => return each_own(c, op, arith::MINIMUMF),
    };
    c.direct(op, instruction)
}

/// Applies a binary op that has no form on matrices to each element that the invocation holds.
fn each_own(c: &mut Converter<'_>, op: Op, scalar_op: OpKind) -> Result<()> {
    let (cx, ty) = (c.cx, c.result_type(op)?);
    let attrs = [(cx.name("cooperative_matrix_type"), cx.type_attr(ty))];
    let length = c.b.value_with(spv::KHRCooperativeMatrixLength, Type::I32, &[], &attrs);
    let length = c.as_source(length, Type::I32);
    c.expand(op, |b, old| {
        let bounds = [b.index(0), b.cast(arith::INDEX_CASTUI, length, Type::INDEX), b.index(1)];
        b.for_loop(bounds, &old[..1], |b, at, carried| {
            let mut own = |matrix| b.value(gpu::SUBGROUP_MMA_EXTRACT_THREAD_LOCAL, cx.lane_type(ty), &[matrix, at]);
            let (lhs, rhs) = (own(old[0]), own(old[1]));
            let operands = [b.binary(scalar_op, lhs, rhs), carried[0], at];
            Values::from_slice(&[b.value(gpu::SUBGROUP_MMA_INSERT_THREAD_LOCAL, b.type_of(old[0]), &operands)])
        })[0]
    })
}

/// Which of the invocation's elements an op names, after its matrix at `position`.
enum Own {
    Known(i64),
    /// Only a variable can be indexed at run time, so this is one that holds the matrix, and the element in it.
    InVariable {
        variable: Value,
        element: Value,
    },
}

fn own_element(c: &mut Converter<'_>, op: Op, position: usize) -> Result<Own> {
    let [matrix, index] = c.operands(op)?[position..] else { return c.decline("it needs exactly one index") };
    let (cx, ty) = (c.cx, c.b.type_of(matrix));
    if let Some(known) = known_int(cx, c.b.ir, index).filter(|known| (0..=i32::MAX.into()).contains(known)) {
        return Ok(Own::Known(known));
    }
    let variable = c.variable(ty);
    c.b.effect(spv::Store, &[variable, matrix]);
    let pointer = cx.pointer_type(cx.lane_type(ty), StorageClass::Function);
    Ok(Own::InVariable { variable, element: c.b.value(spv::AccessChain, pointer, &[variable, index]) })
}

fn extract_own(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (ty, matrix) = (c.result_type(op)?, c.operand(op, 0)?);
    let value = match own_element(c, op, 0)? {
        Own::Known(index) => extract(c, ty, matrix, index),
        Own::InVariable { element, .. } => c.b.value(spv::Load, ty, &[element]),
    };
    c.done(op, value)
}

fn insert_own(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (ty, operands) = (c.result_type(op)?, c.operands(op)?);
    let matrix = match own_element(c, op, 1)? {
        Own::Known(index) => insert(c, operands[0], operands[1], index),
        Own::InVariable { variable, element } => {
            c.b.effect(spv::Store, &[element, operands[0]]);
            c.b.value(spv::Load, ty, &[variable])
        }
    };
    c.done(op, matrix)
}
