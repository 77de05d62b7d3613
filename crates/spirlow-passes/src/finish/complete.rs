//! Fills in what follows from a shader in one way only: the addressing model, `Aligned`, the strides of pointers, the
//! memory that an atomic orders, continue blocks, and the Vulkan memory model where cooperative matrices need it.

use spirlow_dialects::spell_type;
use spirlow_dialects::spv::attrs::{self, Vce};
use spirlow_dialects::spv::{self, raw};
use spirlow_ir::{Attr, Builder, Context, Diagnostic, Ir, Name, NewOp, Op, Result, StorageClass, Type, TypeKind, bail};
use spirv::{AddressingModel, Capability, MemoryAccess, MemoryModel, MemorySemantics as Semantics, Op as Code};

use super::inventory::{Inventory, Step, enum_attr};
use super::layout::Layouts;
use super::survey::{Holds, Survey};
use super::synchronization::{self, ACQUIRES, ORDERS, RELEASES, VULKAN_MEMORY, is_atomic, is_barrier};

/// A pointer that an op reads or writes through, with the names of the attributes that describe the access.
#[derive(Clone, Copy)]
pub(super) struct MemoryOperand {
    pub pointee: Type,
    pub class: StorageClass,
    pub writes: bool,
    pub flags: Name,
    pub alignment: Name,
}

/// The pointers of a load, a store or a copy.
#[inline]
pub(super) fn memory_operands(cx: &Context, ir: &Ir, step: Step) -> impl Iterator<Item = MemoryOperand> + use<> {
    let operand = |index, writes, flags, alignment| {
        let (pointee, class) = cx.as_pointer(ir.operand_type(step.op, index))?;
        Some(MemoryOperand { pointee, class, writes, flags, alignment })
    };
    let writes = matches!(step.code, Code::Store | Code::CopyMemory | Code::CooperativeMatrixStoreKHR);
    let first = match step.code {
        Code::Load | Code::Store | Code::CopyMemory => operand(0, writes, Name::MEMORY_ACCESS, Name::ALIGNMENT),
        Code::CooperativeMatrixLoadKHR | Code::CooperativeMatrixStoreKHR => {
            operand(0, writes, cx.name("memory_operand"), Name::ALIGNMENT)
        }
        _ => None,
    };
    let source = (step.code == Code::CopyMemory).then(|| match ir.attr(step.op, cx.name("source_memory_access")) {
        Some(_) => operand(1, false, cx.name("source_memory_access"), cx.name("source_alignment")),
        // A single memory operand applies to both sides.
        None => operand(1, false, Name::MEMORY_ACCESS, Name::ALIGNMENT),
    });
    first.into_iter().chain(source.flatten())
}

impl MemoryOperand {
    pub fn access(self, cx: &Context, ir: &Ir, op: Op) -> MemoryAccess {
        MemoryAccess::from_bits_retain(enum_attr(cx, ir, op, self.flags).unwrap_or(0))
    }

    fn add(self, cx: &Context, ir: &mut Ir, op: Op, flag: MemoryAccess) {
        ir.set_attr(op, self.flags, attrs::memory_access(cx, self.access(cx, ir, op) | flag));
    }
}

/// The bytes of the largest scalar in a type, which is the least that an access through an address may be aligned to.
pub(super) fn largest_scalar(cx: &Context, ty: Type) -> u32 {
    let (mut largest, mut pending, mut seen) =
        (1, smallvec::SmallVec::<[Type; 4]>::from_slice(&[ty]), rustc_hash::FxHashSet::default());
    while let Some(ty) = pending.pop() {
        match (cx.element_type(ty), cx.struct_body(ty)) {
            (Some(element), _) => pending.push(element),
            (_, Some(body)) if seen.insert(ty) => pending.extend(body.members.iter().map(|member| member.ty)),
            (_, Some(_)) => {}
            (None, None) => largest = largest.max(cx.bit_width(ty).map_or(8, |bits| bits / 8)),
        }
    }
    largest
}

/// Returns whether it added a flag, a model or anything else that a [`Survey`] lists and that has requirements.
pub(super) fn shader(
    cx: &Context,
    ir: &mut Ir,
    inventory: &Inventory,
    survey: &Survey,
    layouts: &mut Layouts<'_>,
) -> Result<bool> {
    let module = inventory.module;
    let has_addresses = survey.any.contains(Holds::ADDRESS);
    if has_addresses {
        let model = cx.enum_attr(attrs::ADDRESSING_MODEL, AddressingModel::PhysicalStorageBuffer64 as u32);
        ir.set_attr(module, Name::ADDRESSING_MODEL, model);
    }
    let written = ir.attr(module, Name::VCE_TRIPLE).and_then(|triple| Vce::read(cx, triple));
    let has_matrices = survey.any.contains(Holds::COOPERATIVE_MATRIX)
        || written.is_some_and(|triple| triple.capabilities.contains(&(Capability::CooperativeMatrixKHR as u32)));
    let upgrades = has_matrices && enum_attr(cx, ir, module, Name::MEMORY_MODEL) != Some(MemoryModel::Vulkan as u32);
    if upgrades {
        ir.set_attr(module, Name::MEMORY_MODEL, cx.enum_attr(attrs::MEMORY_MODEL, MemoryModel::Vulkan as u32));
    }

    let mut strides = Vec::new();
    for &step in &inventory.steps {
        if matches!(step.code, Code::Return | Code::ReturnValue | Code::Unreachable) {
            separate_continue_blocks(cx, ir, step.op);
        }
        if is_atomic(step.code) {
            order_own_memory(cx, ir, step.op);
        }
        if has_addresses {
            align_addresses(cx, ir, step);
        }
        if upgrades {
            upgrade(cx, ir, step)?;
        }
        if step.code == Code::PtrAccessChain {
            let stride = pointer_stride(cx, ir.operand_type(step.op, 0), layouts);
            strides.extend(stride.map_err(|error| error.or_at(ir.loc(step.op)))?);
        }
    }
    declare_strides(cx, ir, inventory, strides)?;
    Ok(has_addresses || upgrades)
}

/// A loop's continue block must reach its back edge. A body that doubles as that block and may leave the function
/// hands its branch to a new continue block.
fn separate_continue_blocks(cx: &Context, ir: &mut Ir, exit: Op) {
    let mut inner = exit;
    while let Some((block, outer)) = ir.parent_block(inner).zip(ir.parent_op(inner)) {
        inner = outer;
        let Some(region) = ir.parent_region(block).filter(|_| ir.kind(outer) == spv::Loop) else { continue };
        let (&[.., latch, merge], Some(back_edge)) = (ir.blocks(region), ir.terminator(block)) else { continue };
        if latch != block || back_edge == exit {
            continue;
        }
        let new_latch = ir.new_block(&[]);
        ir.truncate_ops(block, ir.ops(block).len() - 1);
        ir.push_op(new_latch, back_edge);
        let loc = ir.loc(back_edge);
        Builder::new(cx, ir, block, loc).op(NewOp { successors: &[new_latch], ..NewOp::of(spv::Branch) });
        let others = ir.take_blocks(region).into_iter().filter(|&other| other != merge);
        others.chain([new_latch, merge]).for_each(|block| ir.push_block(region, block));
    }
}

/// Vulkan wants an order and a kind of memory together or not at all. An atomic orders the memory that it is in.
fn order_own_memory(cx: &Context, ir: &mut Ir, atomic: Op) {
    let own = match cx.as_pointer(ir.operand_type(atomic, 0)) {
        Some((_, StorageClass::Workgroup)) => Semantics::WORKGROUP_MEMORY,
        Some((_, StorageClass::Image)) => Semantics::IMAGE_MEMORY,
        _ => Semantics::UNIFORM_MEMORY,
    };
    for (name, written) in synchronization::semantics(cx, ir, atomic) {
        let completed = match (written.intersects(ORDERS), written.intersects(VULKAN_MEMORY)) {
            (true, false) => written | own,
            (false, true) => written - VULKAN_MEMORY,
            _ => continue,
        };
        ir.set_attr(atomic, name, attrs::memory_semantics(cx, completed));
    }
}

fn align_addresses(cx: &Context, ir: &mut Ir, step: Step) {
    for operand in memory_operands(cx, ir, step).filter(|operand| operand.class == StorageClass::PhysicalStorageBuffer)
    {
        if !operand.access(cx, ir, step.op).contains(MemoryAccess::ALIGNED) {
            operand.add(cx, ir, step.op, MemoryAccess::ALIGNED);
            ir.set_attr(step.op, operand.alignment, cx.int_attr(Type::I32, largest_scalar(cx, operand.pointee).into()));
        }
    }
}

/// Under the Vulkan memory model, accesses and barriers must ask for what GLSL450 gives them anyway.
fn upgrade(cx: &Context, ir: &mut Ir, step: Step) -> Result<()> {
    use StorageClass::{PhysicalStorageBuffer, StorageBuffer, Workgroup};
    let is_shared =
        |operand: &MemoryOperand| matches!(operand.class, Workgroup | StorageBuffer | PhysicalStorageBuffer);
    if step.code == Code::CopyMemory && memory_operands(cx, ir, step).filter(is_shared).count() == 1 {
        let cause = "cooperative matrices need the Vulkan memory model, in which shared and private memory cannot be copied into each other";
        return Err(Diagnostic::error(ir.loc(step.op), cause).with_help("use 'spirv.Load' and 'spirv.Store'"));
    }
    for operand in memory_operands(cx, ir, step).filter(is_shared) {
        operand.add(cx, ir, step.op, MemoryAccess::NON_PRIVATE_POINTER);
    }
    if !(is_atomic(step.code) || is_barrier(step.code)) {
        return Ok(());
    }
    for (name, mut semantics) in synchronization::semantics(cx, ir, step.op) {
        semantics.set(Semantics::MAKE_AVAILABLE, semantics.intersects(RELEASES));
        semantics.set(Semantics::MAKE_VISIBLE, semantics.intersects(ACQUIRES));
        ir.set_attr(step.op, name, attrs::memory_semantics(cx, semantics));
    }
    // GLSL450's device scope is what the Vulkan memory model calls a queue family.
    if synchronization::scope(cx, ir, step.op, Name::MEMORY_SCOPE) == Some(spirv::Scope::Device) {
        ir.set_attr(step.op, Name::MEMORY_SCOPE, attrs::scope(cx, spirv::Scope::QueueFamily));
    }
    Ok(())
}

/// The decoration that lets a pointer into laid-out memory be offset, as if it pointed into an array.
fn pointer_stride(cx: &Context, pointer: Type, layouts: &mut Layouts<'_>) -> Result<Option<Attr>> {
    let Some((pointee, class)) = cx.as_pointer(pointer).filter(|pointer| layouts.rules(pointer.1).is_explicit()) else {
        return Ok(None);
    };
    let is_block = cx.struct_body(pointee).is_some_and(|body| body.has(spirv::Decoration::Block));
    if is_block || matches!(cx.ty(pointee), TypeKind::RuntimeArray { .. }) {
        bail!(spirlow_ir::Loc::UNKNOWN, "a pointer to the whole buffer '{}' cannot be offset", spell_type(cx, pointee));
    }
    let extent = layouts.ruler.measure(pointee, layouts.rules(class))?;
    let stride = cx.int_attr(Type::I64, extent.size.max(1).next_multiple_of(extent.align) as i64);
    Ok(Some(cx.array_attr([cx.type_attr(pointer), cx.string_attr("ArrayStride"), stride])))
}

/// Declares the strides that the module does not have from an earlier compilation.
fn declare_strides(cx: &Context, ir: &mut Ir, inventory: &Inventory, strides: Vec<Attr>) -> Result<()> {
    let mut missing: rustc_hash::FxHashSet<Attr> = strides.iter().copied().collect();
    for &written in inventory.constants.iter().filter(|&&op| is_pointer_stride(cx, ir, op)) {
        if !missing.remove(&cx.array_attr(raw::arguments(cx, ir, written))) {
            return Err(super::check::unchecked(ir.loc(written), "this stride"));
        }
    }
    let Some(body) = ir.body(inventory.module) else { return Ok(()) };
    let mut b = Builder::new(cx, ir, body, ir.loc(inventory.module));
    for stride in strides.into_iter().filter(|stride| missing.remove(stride)) {
        let attrs = [(cx.name(raw::OPCODE), cx.string_attr("OpDecorate")), (cx.name(raw::ARGUMENTS), stride)];
        b.op(NewOp { attrs: &attrs, ..NewOp::of(raw::Global) });
    }
    Ok(())
}

/// Whether `op` gives a pointer type an `ArrayStride`.
pub(super) fn is_pointer_stride(cx: &Context, ir: &Ir, op: Op) -> bool {
    ir.kind(op) == raw::Global
        && raw::instruction(cx, ir, op).is_some_and(|instruction| instruction.opcode == Code::Decorate as u16)
        && matches!(*raw::arguments(cx, ir, op), [_, kind, _] if kind == cx.string_attr("ArrayStride"))
}
