//! Ids and sizes, which are built-in variables.

use spirlow_dialects::gpu::Dimension;
use spirlow_dialects::{gpu, spv};
use spirlow_ir::{Name, Op, Result, StorageClass, Type, Value};

use crate::convert::Converter;
use crate::convert::memory::{extract, unsigned_as};

/// The name of a built-in, and the symbol that LLVM gives its variable.
struct BuiltIn(&'static str, &'static str);

macro_rules! built_in {
    ($name:literal) => {
        BuiltIn($name, concat!("__builtin__", $name, "__"))
    };
}

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let kind = c.b.ir.kind(op);
    let built_in = match kind {
        gpu::THREAD_ID => built_in!("LocalInvocationId"),
        gpu::BLOCK_ID => built_in!("WorkgroupId"),
        gpu::BLOCK_DIM => built_in!("WorkgroupSize"),
        gpu::GRID_DIM => built_in!("NumWorkgroups"),
        gpu::GLOBAL_ID => built_in!("GlobalInvocationId"),
        gpu::LANE_ID => built_in!("SubgroupLocalInvocationId"),
        gpu::SUBGROUP_ID => built_in!("SubgroupId"),
        gpu::SUBGROUP_SIZE => built_in!("SubgroupSize"),
        gpu::NUM_SUBGROUPS => built_in!("NumSubgroups"),
        _ => return c.no_rule(),
    };
    let index = c.types.index;
    let value = match (Dimension::of(c.cx, c.b.ir, op, Name::DIMENSION), c.workgroup_size) {
        (None, _) => load(c, built_in, Type::I32),
        (Some(axis), Some(size)) if kind == gpu::BLOCK_DIM => c.int(index, size[axis as usize].into()),
        (Some(axis), _) => {
            // OpenCL's are of type `size_t`.
            let lane = if c.is_opencl() { c.cx.int_type(c.types.options.address_width) } else { Type::I32 };
            let all = load(c, built_in, c.cx.vector_type(&[3], lane));
            extract(c, lane, all, axis as i64)
        }
    };
    let value = unsigned_as(c, index, value);
    c.done(op, value)
}

fn load(c: &mut Converter<'_>, BuiltIn(name, symbol): BuiltIn, ty: Type) -> Value {
    let pointer = c.cx.pointer_type(ty, StorageClass::Input);
    let variable = c.shared_global(symbol, pointer, (Name::BUILT_IN, c.cx.string_attr(name)));
    c.b.value(spv::Load, ty, &[variable])
}
