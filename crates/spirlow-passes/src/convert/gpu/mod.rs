//! The `gpu` ops inside a kernel: ids and sizes, barriers, what the lanes of a subgroup do together, and `printf`.

mod ids;
mod matrices;
mod printf;
mod reductions;
mod shuffles;

use spirlow_dialects::spv::attrs;
use spirlow_dialects::{gpu, spv};
use spirlow_ir::{Context, Name, NamedAttr, NewOp, Op, Result};
use spirv::{MemorySemantics, Scope};

use super::Converter;
use crate::legalize::collectives::{UNIFORM, WORKGROUP_MEMORY_ONLY};

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    match c.b.ir.kind(op) {
        gpu::BARRIER => barrier(c, op),
        gpu::SHUFFLE => shuffles::shuffle(c, op),
        gpu::ROTATE => shuffles::rotate(c, op),
        gpu::SUBGROUP_BROADCAST => shuffles::broadcast(c, op),
        gpu::SUBGROUP_REDUCE => reductions::reduce(c, op, Scope::Subgroup),
        gpu::ALL_REDUCE => reductions::reduce(c, op, Scope::Workgroup),
        gpu::PRINTF => printf::convert(c, op),
        gpu::SUBGROUP_MMA_LOAD_MATRIX
        | gpu::SUBGROUP_MMA_STORE_MATRIX
        | gpu::SUBGROUP_MMA_COMPUTE
        | gpu::SUBGROUP_MMA_CONSTANT_MATRIX
        | gpu::SUBGROUP_MMA_ELEMENTWISE
        | gpu::SUBGROUP_MMA_EXTRACT_THREAD_LOCAL
        | gpu::SUBGROUP_MMA_INSERT_THREAD_LOCAL => matrices::convert(c, op),
        gpu::DYNAMIC_SHARED_MEMORY => {
            c.decline("workgroup memory needs a size that is known when compiling; use a workgroup attribution instead")
        }
        _ => ids::convert(c, op),
    }
}

fn execution_scope(cx: &Context, scope: Scope) -> NamedAttr {
    (Name::EXECUTION_SCOPE, attrs::scope(cx, scope))
}

/// Whether all invocations of the group are known to reach the op together.
fn is_uniform(c: &Converter<'_>, op: Op) -> bool {
    c.b.ir.attr(op, c.cx.name(UNIFORM)).is_some()
}

fn int_attr(c: &Converter<'_>, op: Op, name: &str) -> Option<i64> {
    c.cx.int_value(c.b.ir.attr(op, c.cx.name(name))?)
}

fn barrier(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let cx = c.cx;
    let mut semantics = MemorySemantics::ACQUIRE_RELEASE | MemorySemantics::WORKGROUP_MEMORY;
    if c.b.ir.attr(op, cx.name(WORKGROUP_MEMORY_ONLY)).is_none() {
        semantics |=
            if c.is_opencl() { MemorySemantics::CROSS_WORKGROUP_MEMORY } else { MemorySemantics::UNIFORM_MEMORY };
    }
    semantics.set(MemorySemantics::MAKE_AVAILABLE | MemorySemantics::MAKE_VISIBLE, c.vulkan_memory_model);
    let attrs = &[
        execution_scope(cx, Scope::Workgroup),
        (Name::MEMORY_SCOPE, attrs::scope(cx, Scope::Workgroup)),
        (Name::MEMORY_SEMANTICS, attrs::memory_semantics(cx, semantics)),
    ];
    c.b.op(NewOp { attrs, ..NewOp::of(spv::ControlBarrier) });
    Ok(())
}
