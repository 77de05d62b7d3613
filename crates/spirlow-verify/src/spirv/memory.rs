//! Variables of functions, pointers into them, and the flags of memory accesses.

use spirlow_dialects::spv;
use spirlow_ir::{Context, Result, StorageClass, Type, TypeKind, Value};
use spirv::MemoryAccess;

use super::composite::part_type;
use super::constant;
use crate::Strictness;
use crate::subject::{Subject, ensure, refuse};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        spv::Variable => variable(s),
        spv::Load | spv::Store => access(s, "memory_access", "alignment").map(drop),
        spv::CopyMemory => {
            s.expect_type("the source's pointee", s.pointer(s.operand_type(1)).0, s.pointer(s.operand_type(0)).0)?;
            access(s, "memory_access", "alignment")?;
            access(s, "source_memory_access", "source_alignment").map(drop)
        }
        spv::AccessChain | spv::InBoundsAccessChain => chain(s, &s.operands()[1..]),
        spv::PtrAccessChain | spv::InBoundsPtrAccessChain => chain(s, &s.operands()[2..]),
        spv::ArrayLength => {
            let members = s.cx.struct_body(s.pointer(s.operand_type(0)).0).map_or(&[][..], |body| &body.members);
            let open = members.last().is_some_and(|last| matches!(s.cx.ty(last.ty), TypeKind::RuntimeArray { .. }));
            let is_last = s.int("member") == Some(members.len() as i64 - 1);
            ensure!(s, open && is_last, "must name the runtime array that ends the struct which its operand points to");
            Ok(())
        }
        _ => Ok(()),
    }
}

/// The flags in the attribute `flags`, once they agree with the attribute `alignment`.
pub(super) fn access(s: &Subject<'_>, flags: &str, alignment: &str) -> Result<MemoryAccess> {
    let access = MemoryAccess::from_bits_retain(s.case(flags).unwrap_or(0));
    match (s.int(alignment), access.contains(MemoryAccess::ALIGNED)) {
        (None, true) => refuse!(s, "is 'Aligned', so it needs attribute '{alignment}'"),
        (Some(_), false) => refuse!(s, "has attribute '{alignment}', so '{flags}' must hold 'Aligned'"),
        (Some(bytes), true) if !(bytes as u32).is_power_of_two() => {
            refuse!(s, "attribute '{alignment}' must be a power of two, but is {bytes}")
        }
        _ => Ok(access),
    }
}

fn chain(s: &Subject<'_>, indices: &[Value]) -> Result<()> {
    let (mut ty, class) = s.pointer(s.operand_type(0));
    for &index in indices {
        let mut member = 0;
        if let Some(body) = s.cx.struct_body(ty) {
            let Some(index) = constant::integer(s, index) else {
                refuse!(s, "index into a struct must be an integer spirv.Constant")
            };
            member = usize::try_from(index).unwrap_or(usize::MAX);
            ensure!(s, member < body.members.len(), "index {index} is out of bounds for '{}'", s.spell(ty));
        }
        let Some(part) = part_type(s.cx, ty, member) else {
            refuse!(s, "cannot index into '{}', which is not a composite", s.spell(ty))
        };
        ty = part;
    }
    if s.pointer(s.result_type()) == (ty, class) {
        return Ok(());
    }
    s.expect_type("the result", s.result_type(), s.cx.pointer_type(ty, class))
}

fn variable(s: &Subject<'_>) -> Result<()> {
    let (pointee, class) = s.pointer(s.result_type());
    if class != StorageClass::Function || s.case("storage_class") != Some(class as u32) {
        let fault = s.error("must be of storage class Function");
        return Err(fault.with_help("declare any other variable in the module, with spirv.GlobalVariable"));
    }
    if let Some(&initializer) = s.operands().first() {
        let is_address = s.ir.defining_op(initializer).is_some_and(|op| s.ir.kind(op) == spv::AddressOf);
        let is_fixed = is_address || constant::is_constant(s, initializer);
        ensure!(s, is_fixed, "initializer must be a constant, or the address of a spirv.GlobalVariable");
    }
    if let Some(name) = ["descriptor_set", "binding", "built_in"].into_iter().find(|name| s.attr(name).is_some()) {
        refuse!(s, "cannot have attribute '{name}', which only a spirv.GlobalVariable can");
    }
    if s.strictness == Strictness::Lenient { Ok(()) } else { expect_aliasing(s, pointee) }
}

/// Whether a type is a PhysicalStorageBuffer pointer, or arrays of them.
pub(super) fn holds_physical_pointer(cx: &Context, mut ty: Type) -> bool {
    while let TypeKind::Array { element, .. } = *cx.ty(ty) {
        ty = element;
    }
    cx.as_pointer(ty).is_some_and(|(_, class)| class == StorageClass::PhysicalStorageBuffer)
}

/// A variable that holds physical pointers must say whether they alias.
pub(super) fn expect_aliasing(s: &Subject<'_>, pointee: Type) -> Result<()> {
    if !holds_physical_pointer(s.cx, pointee) {
        return Ok(());
    }
    match (s.attr("aliased_pointer"), s.attr("restrict_pointer")) {
        (None, None) => Err(s
            .error(
                "holds a physical buffer pointer, so it must be decorated either 'AliasedPointer' or 'RestrictPointer'",
            )
            .with_help("add the attribute {aliased_pointer} or {restrict_pointer}")),
        (Some(_), Some(_)) => {
            refuse!(s, "holds a physical buffer pointer, so it must have exactly one aliasing decoration")
        }
        _ => Ok(()),
    }
}
