//! The rules of the `gpu` ops that run on the host.

use spirlow_dialects::row::Traits;
use spirlow_dialects::{builtin, gpu, spell_attr, traits};
use spirlow_ir::{AttrKind, Name, Result, Type};

use super::memref;
use crate::subject::{Subject, ensure, refuse};

/// The operand slots of the grid's, the block's and the cluster's sizes.
const SIZE_SLOTS: std::ops::Range<usize> = 1..10;

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        gpu::LAUNCH_FUNC => launch_func(s),
        gpu::LAUNCH => {
            let Some(body) = s.ir.body(s.op) else { refuse!(s, "must have a body") };
            let Some((indices, buffers)) = s.ir.args(body).split_at_checked(2 * sizes(s)?.len()) else {
                refuse!(s, "needs an id and a size for each axis as the arguments of its body")
            };
            ensure!(
                s,
                indices.iter().all(|&index| s.ir.type_of(index) == Type::INDEX),
                "ids and sizes must be indices"
            );
            super::gpu::attributions(s, buffers)
        }
        gpu::ALLOC => memref::allocation(s, 1),
        gpu::MEMCPY => {
            let count = s.operands().len();
            memref::same_contents(s, s.operand_type(count - 2), s.operand_type(count - 1))
        }
        _ => Ok(()),
    }
}

/// The types of the six sizes, or of the nine.
fn sizes(s: &Subject<'_>) -> Result<spirlow_ir::Types> {
    let types: spirlow_ir::Types = SIZE_SLOTS.flat_map(|slot| s.group(slot)).map(|&size| s.ir.type_of(size)).collect();
    ensure!(s, types.len().is_multiple_of(3), "needs all three sizes of a cluster, or none");
    Ok(types)
}

fn launch_func(s: &Subject<'_>) -> Result<()> {
    let (cx, ir) = (s.cx, s.ir);
    let sizes = sizes(s)?;
    let is_uniform = |sizes: &[Type]| sizes.iter().all(|&ty| ty == sizes[0]);
    ensure!(s, is_uniform(&sizes[..6]) && is_uniform(&sizes[6..]), "needs one type for all of its sizes");

    let Some(host) = ir.ancestors(s.op).find(|&op| ir.kind(op) == builtin::MODULE) else {
        refuse!(s, "expected to belong to a module")
    };
    let is_container = s.at(host).attr("gpu.container_module").is_some();
    ensure!(s, is_container, "expected the closest surrounding module to have the 'gpu.container_module' attribute");
    // As in LLVM, only a launch that stands directly in a function of that module is matched with its kernel.
    if ir.ancestors(s.op).nth(2) != Some(host) {
        return Ok(());
    }

    let Some(reference) = ir.attr(s.op, Name::KERNEL) else { return Ok(()) };
    let AttrKind::Symbol(path) = cx.attr(reference) else { return Ok(()) };
    let container = s.symbol(cx.symbol_attr(path[0])).map(|container| ir.kind(container));
    if container == Some(gpu::BINARY) {
        return Ok(());
    }
    ensure!(s, container == Some(gpu::MODULE), "kernel module '{}' is undefined", cx.text(path[0]));
    // A function of a dialect that we do not know has no traits.
    let may_be_function = |kind| spirlow_dialects::row(kind).is_none() || traits(kind).contains(Traits::FUNCTION);
    let Some(kernel) = s.symbol(reference).filter(|&kernel| may_be_function(ir.kind(kernel))) else {
        refuse!(s, "kernel function '{}' is undefined", spell_attr(cx, reference))
    };
    ensure!(s, ir.attr(kernel, Name::GPU_KERNEL).is_some(), "kernel function is missing the 'gpu.kernel' attribute");
    match s.at(kernel).signature().filter(|_| ir.kind(kernel) == gpu::FUNC) {
        Some(signature) => s.expect_types(
            "the kernel's arguments",
            &ir.types_of(s.group(gpu::KERNEL_OPERANDS_SLOT)),
            &signature.inputs,
        ),
        None => Ok(()),
    }
}
