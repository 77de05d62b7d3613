//! Loads, stores, access chains, and what a logical pointer may do.

use spirlow_dialects::spell_type;
use spirlow_dialects::spv::classes::is_signed;
use spirlow_ir::{Diagnostic, Op, Result, StorageClass, bail};
use spirv::{MemoryAccess, Op as Code};

use super::limit;
use crate::finish::Facts;
use crate::finish::bindings::is_storage_buffer;
use crate::finish::complete::{MemoryOperand, largest_scalar, memory_operands};
use crate::finish::inventory::{Step, constant_int, instruction_name};
use crate::finish::pointers::{Feat, Site};
use crate::finish::survey::Holds;

#[inline]
pub(super) fn access(facts: Facts<'_>, step: Step) -> Result<()> {
    let Facts { cx, ir, survey, .. } = facts;
    let loc = ir.loc(step.op);
    for operand in memory_operands(cx, ir, step) {
        let holds = survey.holds(operand.pointee);
        if operand.writes {
            writable(facts, step.op, operand.class)?;
        }
        let is_shared = matches!(
            operand.class,
            StorageClass::Workgroup | StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer
        );
        if matches!(step.code, Code::CooperativeMatrixLoadKHR | Code::CooperativeMatrixStoreKHR)
            && facts.is_vulkan()
            && !is_shared
        {
            bail!(
                loc,
                "a cooperative matrix is loaded from or stored to a storage buffer or Workgroup, not {:?}",
                operand.class
            );
        }
        if operand.writes && holds.contains(Holds::IMAGE) {
            bail!(loc, "an image cannot be stored");
        }
        if !ir.attrs(step.op).is_empty() {
            memory_operand(facts, step, operand)?;
        }
    }
    Ok(())
}

#[inline]
fn writable(Facts { ir, .. }: Facts<'_>, op: Op, class: StorageClass) -> Result<()> {
    if matches!(class, StorageClass::UniformConstant | StorageClass::Input | StorageClass::PushConstant) {
        bail!(ir.loc(op), "this writes to the storage class {class:?}, which is read-only");
    }
    Ok(())
}

fn memory_operand(Facts { cx, ir, .. }: Facts<'_>, step: Step, operand: MemoryOperand) -> Result<()> {
    use StorageClass::{CrossWorkgroup, Generic, Image, PhysicalStorageBuffer, StorageBuffer, Uniform, Workgroup};
    let (op, loc, class) = (step.op, ir.loc(step.op), operand.class);
    if operand.access(cx, ir, op).contains(MemoryAccess::NON_PRIVATE_POINTER) {
        // On a copy, the flag is about both sides.
        for class in memory_operands(cx, ir, step).map(|side| side.class) {
            if !matches!(
                class,
                Uniform | Workgroup | CrossWorkgroup | Generic | Image | StorageBuffer | PhysicalStorageBuffer
            ) {
                bail!(
                    loc,
                    "NonPrivatePointer is for memory that invocations share, not for the storage class {class:?}"
                );
            }
        }
    }
    let alignment = ir.attr(op, operand.alignment).and_then(|alignment| cx.int_value(alignment));
    if let Some(alignment) = alignment.filter(|_| class == PhysicalStorageBuffer) {
        let least = largest_scalar(cx, operand.pointee);
        if alignment < least.into() {
            bail!(
                loc,
                "the alignment {alignment} is less than the {least} bytes of the largest scalar that is accessed"
            );
        }
    }
    Ok(())
}

#[inline]
pub(super) fn chain(facts: Facts<'_>, Step { op, code }: Step) -> Result<()> {
    let Facts { cx, ir, .. } = facts;
    let first_index = if matches!(code, Code::AccessChain | Code::InBoundsAccessChain) { 1 } else { 2 };
    let indices = ir.operands(op).get(first_index..).unwrap_or_default();
    limit(ir.loc(op), "indices in one access chain", indices.len(), 255)?;
    let signed = indices.iter().filter(|&&index| is_signed(cx, ir.type_of(index)));
    let negative = signed.filter_map(|&index| constant_int(cx, ir, index)).find(|&index| index < 0);
    match (negative, cx.as_pointer(ir.operand_type(op, 0))) {
        (Some(negative), Some((_, class))) if facts.is_vulkan() && class != StorageClass::PhysicalStorageBuffer => {
            bail!(ir.loc(op), "the index {negative} is negative, so it is out of bounds");
        }
        _ => Ok(()),
    }
}

/// Checks `spirv.ConvertUToPtr` and `spirv.ConvertPtrToU`.
pub(super) fn address_cast(facts: Facts<'_>, op: Op) -> Result<()> {
    let Facts { cx, ir, .. } = facts;
    let width = cx.int_width(ir.operand_type(op, 0)).or(cx.int_width(ir.result_type(op)));
    if facts.is_vulkan() && width != Some(64) {
        bail!(ir.loc(op), "a device address is a 64-bit integer");
    }
    Ok(())
}

/// Judges what tracing the logical pointers has found.
pub(super) fn pointers(facts: Facts<'_>) -> Result<()> {
    let Facts { cx, ir, inventory, survey, pointers, .. } = facts;
    pointers.sites.iter().try_for_each(|site| self::site(facts, site))?;
    for (global, access) in inventory.globals.iter().zip(&pointers.access) {
        let name = cx.text(global.name);
        if let Some(choice) = access.choice.filter(|_| survey.holds(global.pointee).contains(Holds::MATRIX)) {
            bail!(
                ir.loc(choice),
                "a pointer that is chosen at run time cannot point into @{name}, which holds a matrix"
            );
        }
        let Some(write) = access.write else { continue };
        if !is_storage_buffer(cx, global) {
            let cause = format!("this writes to @{name}, but a buffer in the storage class Uniform is read-only");
            return Err(Diagnostic::error(ir.loc(write), cause).with_help("put the buffer in StorageBuffer"));
        }
        if !access.is_mixed && ir.attr(global.op, cx.name("non_writable")).is_some() {
            bail!(ir.loc(write), "this writes to @{name}, which is read-only because it is NonWritable");
        }
    }
    Ok(())
}

fn site(Facts { cx, ir, survey, .. }: Facts<'_>, &Site { op, pointer, feat }: &Site) -> Result<()> {
    use StorageClass::{Function, Private, StorageBuffer, UniformConstant, Workgroup};
    let (loc, spelled) = (ir.loc(op), spell_type(cx, pointer));
    let Some((pointee, class)) = cx.as_pointer(pointer).filter(|_| feat != Feat::Forbidden) else {
        let name = instruction_name(cx, ir, op);
        bail!(loc, "'{name}' cannot take or give '{spelled}': under logical addressing, a pointer is not data");
    };
    match (feat, class) {
        (Feat::Varies, _) if survey.holds(pointee).contains(Holds::MATRIX) => {
            bail!(loc, "a pointer that is chosen at run time cannot point to a matrix, as '{spelled}' does");
        }
        (_, StorageBuffer | Workgroup) | (Feat::Passed { .. }, UniformConstant) => Ok(()),
        (Feat::Passed { whole: true }, Function | Private) => Ok(()),
        (Feat::Passed { .. }, Function | Private) => {
            bail!(
                loc,
                "a pointer into {class:?} can only be passed to a function if it is a whole variable, not a part of one"
            );
        }
        (Feat::Passed { .. }, _) => {
            bail!(loc, "a pointer into the storage class {class:?} cannot be passed to a function")
        }
        _ => {
            let cause = format!(
                "a logical pointer into the storage class {class:?} cannot be chosen, offset, kept or returned"
            );
            Err(Diagnostic::error(loc, cause)
                .with_help("only pointers into StorageBuffer and Workgroup can be variable pointers"))
        }
    }
}
