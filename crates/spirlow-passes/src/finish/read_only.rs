//! Marks the storage buffers that are never written.
//!
//! NVIDIA's driver lets `NonWritable` on one variable count for every variable of the same struct type, and then
//! hoists loads of buffers that do change. So a read-only buffer gets a type of its own, with `NonWritable` members.

use spirlow_dialects::spv;
use spirlow_ir::{Attr, Context, Decoration, EntityMap, Ir, Name, StorageClass, Type, TypeKind, Value};
use spirv::Op as Code;

use super::inventory::Inventory;

/// Marks the variables in `proven`, and those that say `NonWritable` themselves. One whose address is used for more
/// than to reach a member must keep its type, and is left as it is.
pub(super) fn mark(cx: &Context, ir: &mut Ir, inventory: &Inventory, proven: &[usize]) {
    let non_writable = cx.name("non_writable");
    let written =
        (0..inventory.globals.len()).filter(|&index| ir.attr(inventory.globals[index].op, non_writable).is_some());
    let mut types = vec![None; inventory.globals.len()];
    let mut known = EntityMap::default();
    for index in written.chain(proven.iter().copied()) {
        let global = &inventory.globals[index];
        if global.class == StorageClass::StorageBuffer {
            types[index] = known.get(global.pointee).or_else(|| read_only_pointer(cx, global.pointee));
            types[index].into_iter().for_each(|ty| known.insert(global.pointee, ty));
        }
    }
    if types.iter().all(Option::is_none) {
        return;
    }

    let mut addresses = Vec::new();
    let variable = |value: Value| {
        let address = ir.defining_op(value).filter(|&op| ir.kind(op) == spv::AddressOf)?;
        inventory.global_at(cx, ir, address, Name::VARIABLE)
    };
    for step in &inventory.steps {
        let operands = ir.operands(step.op);
        match step.code {
            Code::AccessChain | Code::InBoundsAccessChain if operands.len() > 1 => {}
            Code::ArrayLength => {}
            Code::Nop if ir.kind(step.op) == spv::AddressOf => {
                addresses.extend(variable(ir.result(step.op)).map(|index| (ir.result(step.op), index)));
            }
            _ => operands.iter().filter_map(|&value| variable(value)).for_each(|index| types[index] = None),
        }
    }
    for (address, index) in addresses {
        types[index].into_iter().for_each(|ty| ir.set_type(address, ty));
    }
    for (global, ty) in inventory.globals.iter().zip(types) {
        if let Some(ty) = ty {
            ir.set_attr(global.op, Name::TYPE, cx.type_attr(ty));
            ir.set_attr(global.op, non_writable, Attr::UNIT);
        }
    }
}

fn read_only_pointer(cx: &Context, block: Type) -> Option<Type> {
    let TypeKind::Struct(body) = cx.ty(block) else { return None };
    let mut body = body.clone();
    let flag = Decoration { kind: spirv::Decoration::NonWritable, value: None };
    for member in body.members.iter_mut().filter(|member| !member.decorations.contains(&flag)) {
        member.decorations.push(flag);
        member.decorations.sort_by_key(|decoration| decoration.kind as u32);
    }
    Some(cx.pointer_type(cx.intern_type(TypeKind::Struct(body)), StorageClass::StorageBuffer))
}
