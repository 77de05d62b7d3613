//! Atomic updates. They are relaxed, since the source ops promise atomicity and no order.

use spirlow_dialects::arith::AtomicKind;
use spirlow_dialects::{spell_type, spv};
use spirlow_ir::{Name, NamedAttr, NewOp, Op, OpKind, Result, StorageClass, Type, Values};
use spirv::{Capability, Scope};

use super::branches::branch_if;
use super::memory::{element_pointer, packed};
use super::structured::LoopBlocks;
use super::{Converter, TypeConverter};
use crate::legalize::storage::{self, atomic_kind, is_shared};

impl TypeConverter<'_> {
    /// Whether compare-and-swap works on elements of this type.
    pub(crate) fn is_atomic_integer(&self, element: Type) -> bool {
        element == Type::INDEX || matches!(self.cx.int_width(element), Some(32 | 64))
    }

    /// The one instruction that makes this update, if the target has it.
    pub(crate) fn atomic_instruction(&self, kind: AtomicKind, element: Type) -> Option<OpKind> {
        Some(match (kind, element) {
            (AtomicKind::AddF, Type::F32) if self.env.allows(Capability::AtomicFloat32AddEXT) => spv::EXTAtomicFAdd,
            (AtomicKind::AddF, Type::F64) if self.env.allows(Capability::AtomicFloat64AddEXT) => spv::EXTAtomicFAdd,
            _ if !self.is_atomic_integer(element) => return None,
            (AtomicKind::AddI, _) => spv::AtomicIAdd,
            (AtomicKind::AndI, _) => spv::AtomicAnd,
            (AtomicKind::OrI, _) => spv::AtomicOr,
            (AtomicKind::XorI, _) => spv::AtomicXor,
            (AtomicKind::Assign, _) => spv::AtomicExchange,
            (AtomicKind::MaxS, _) => spv::AtomicSMax,
            (AtomicKind::MaxU, _) => spv::AtomicUMax,
            (AtomicKind::MinS, _) => spv::AtomicSMin,
            (AtomicKind::MinU, _) => spv::AtomicUMin,
            _ => return None,
        })
    }
}

/// The scope that reaches all who share memory of `class`, and relaxed semantics under each of `names`.
fn ordering(c: &Converter<'_>, class: StorageClass, names: &[Name]) -> Vec<NamedAttr> {
    let scope = match class {
        StorageClass::Workgroup => Scope::Workgroup,
        _ if c.vulkan_memory_model => Scope::QueueFamily,
        _ => Scope::Device,
    };
    let relaxed = c.cx.enum_attr(spv::attrs::MEMORY_SEMANTICS, 0);
    let scope = (Name::MEMORY_SCOPE, c.cx.enum_attr(spv::attrs::SCOPE, scope as u32));
    std::iter::once(scope).chain(names.iter().map(|&name| (name, relaxed))).collect()
}

pub(super) fn read_modify_write(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (Some(kind), element) = (atomic_kind(c.cx, c.b.ir, op), c.b.ir.result_type(op)) else { return c.no_rule() };
    let buffer = c.types.buffer(c.b.ir.operand_type(op, 1))?;
    if buffer.cells.packed_bits.is_some() {
        let (storage, words, index) = packed(c, op, 1, buffer)?;
        return c.expand(op, |b, x| storage.update(b, words, index, |b, old| storage::combine(b, kind, old, x[0])));
    }
    match c.types.atomic_instruction(kind, element).filter(|_| is_shared(buffer.class)) {
        Some(instruction) => {
            let (operands, attrs) =
                ([element_pointer(c, op, 1)?, c.operand(op, 0)?], ordering(c, buffer.class, &[Name::SEMANTICS]));
            let old = c.b.value_with(instruction, buffer.cells.ty, &operands, &attrs);
            c.done(op, old)
        }
        None => c.expand(op, |b, x| {
            storage::update_cell(b, buffer.class, x[1], &x[2..], |b, old| storage::combine(b, kind, old, x[0]))
        }),
    }
}

pub(super) fn compare_and_swap_loop(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (Some(source), element) = (c.b.ir.body(op), c.b.ir.result_type(op)) else { return c.no_rule() };
    let buffer = c.types.buffer(c.b.ir.operand_type(op, 0))?;
    if !c.types.is_atomic_integer(element) || !is_shared(buffer.class) {
        return c.decline(format!("there is no compare-and-swap on '{}' here", spell_type(c.cx, element)));
    }
    let (ty, pointer) = (buffer.cells.ty, element_pointer(c, op, 0)?);
    // Adding zero is the atomic load that every version of the dialect has.
    let (zero, attrs) = (c.int(ty, 0), ordering(c, buffer.class, &[Name::SEMANTICS]));
    let first = c.b.value_with(spv::AtomicIAdd, ty, &[pointer, zero], &attrs);

    let blocks = LoopBlocks::open(c, &[first]);
    let (expected, body) = (blocks.carried[0], LoopBlocks::enter(c));
    let desired: Values = c.inline_block(source, &[expected])?;
    let attrs = &ordering(c, buffer.class, &[c.cx.name("equal_semantics"), c.cx.name("unequal_semantics")]);
    let operands = &[pointer, desired[0], expected];
    let swap = c.b.op(NewOp { operands, attrs, results: &[ty], ..NewOp::of(spv::AtomicCompareExchange) });
    let found = c.b.ir.result(swap);
    let swapped = c.b.value(spv::IEqual, Type::I1, &[found, expected]);
    branch_if(c, swapped, [(blocks.merge, &[]), (blocks.latch, &[])]);
    c.b.block = blocks.latch;
    let results = blocks.close(c, &[body], &[found], &[expected]);
    c.done_with(op, &results)
}
