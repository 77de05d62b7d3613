//! Reductions over a group: one instruction where the target has it, else shuffles.
//!
//! `compile` has turned `gpu.all_reduce` into barriers before, so only `opt` comes here with a workgroup.

use spirlow_dialects::arith::FloatPredicate;
use spirlow_dialects::gpu::{BroadcastKind, ReduceKind, ShuffleMode};
use spirlow_dialects::spv::attrs;
use spirlow_dialects::{arith, gpu, spv};
use spirlow_ir::{Attr, Builder, Name, NewOp, Op, OpKind, Result, Type, Value, Values};
use spirv::{Capability, GroupOperation, Scope};

use super::shuffles::{check_width, query};
use super::{execution_scope, int_attr, is_uniform};
use crate::convert::Converter;
use crate::emit::Emit;
use crate::lanes;
use crate::legalize::collectives::UNIFORM;

pub(super) fn reduce(c: &mut Converter<'_>, op: Op, scope: Scope) -> Result<()> {
    let (cx, ty) = (c.cx, c.b.ir.result_type(op));
    let kind = match ReduceKind::of(cx, c.b.ir, op, cx.name("op")) {
        Some(kind) if scope == Scope::Subgroup || c.is_opencl() => kind,
        _ => return c.decline("it needs workgroup memory, which only 'compile' adds"),
    };
    c.ty(ty)?;
    if cx.as_vector(ty).is_some() {
        return c.expand(op, |b, old| {
            let reduced: Values = lanes::unpack(b, old[0]).into_iter().map(|lane| again(b, op, kind, lane)).collect();
            lanes::pack(b, ty, &reduced)
        });
    }
    if !matches!(ty, Type::I32 | Type::I64 | Type::F32 | Type::F64) {
        return c.expand(op, |b, old| widened(b, op, kind, old[0]));
    }

    let (cluster, stride) = (int_attr(c, op, "cluster_size"), int_attr(c, op, "cluster_stride").unwrap_or(1));
    check_width(c, cluster.map(|size| size.saturating_mul(stride)))?;
    let (on_floats, uniform) = (cx.as_float(ty).is_some(), is_uniform(c, op));
    let has_groups = uniform && cluster.is_none() && c.is_opencl() && c.env.allows(Capability::Groups);
    let has_arithmetic = match cluster {
        Some(_) => stride == 1 && c.env.allows(Capability::GroupNonUniformClustered),
        None => c.env.allows(Capability::GroupNonUniformArithmetic),
    };
    let instruction = (uniform_instruction(kind, on_floats).filter(|_| has_groups))
        .or(non_uniform_instruction(kind, on_floats).filter(|_| has_arithmetic));
    let is_extremum = on_floats && !matches!(kind, ReduceKind::Add | ReduceKind::Mul);
    match (instruction, cluster) {
        (_, Some(1)) => c.expand(op, |_, old| old[0]),
        (Some(instruction), _) => group_op(c, op, instruction, scope, cluster),
        _ if is_extremum && (has_groups || has_arithmetic) => c.expand(op, |b, old| by_keys(b, op, kind, old[0])),
        (None, Some(size)) if uniform => c.expand(op, |b, old| butterfly(b, kind, old[0], size, stride)),
        _ if has_groups && scope == Scope::Subgroup => c.expand(op, |b, old| lane_by_lane(b, kind, old[0])),
        _ if !uniform && (cluster.is_some() || c.is_opencl() && c.env.allows(Capability::Groups)) => c.decline(
            "on this target it needs every lane of the subgroup, and some may not reach it; \
             mark it 'uniform' if all or none do",
        ),
        _ => c.decline("it needs the GroupNonUniformArithmetic capability, which the target lacks"),
    }
}

/// OpenCL's group functions.
fn uniform_instruction(kind: ReduceKind, on_floats: bool) -> Option<OpKind> {
    Some(match kind {
        ReduceKind::Add if on_floats => spv::GroupFAdd,
        ReduceKind::Add => spv::GroupIAdd,
        ReduceKind::MinSI => spv::GroupSMin,
        ReduceKind::MinUI => spv::GroupUMin,
        ReduceKind::MaxSI => spv::GroupSMax,
        ReduceKind::MaxUI => spv::GroupUMax,
        _ => return None,
    })
}

fn non_uniform_instruction(kind: ReduceKind, on_floats: bool) -> Option<OpKind> {
    Some(match kind {
        ReduceKind::Add if on_floats => spv::GroupNonUniformFAdd,
        ReduceKind::Mul if on_floats => spv::GroupNonUniformFMul,
        ReduceKind::Add => spv::GroupNonUniformIAdd,
        ReduceKind::Mul => spv::GroupNonUniformIMul,
        ReduceKind::MinSI => spv::GroupNonUniformSMin,
        ReduceKind::MinUI => spv::GroupNonUniformUMin,
        ReduceKind::MaxSI => spv::GroupNonUniformSMax,
        ReduceKind::MaxUI => spv::GroupNonUniformUMax,
        ReduceKind::And => spv::GroupNonUniformBitwiseAnd,
        ReduceKind::Or => spv::GroupNonUniformBitwiseOr,
        ReduceKind::Xor => spv::GroupNonUniformBitwiseXor,
        ReduceKind::MinNumF | ReduceKind::MaxNumF | ReduceKind::MinimumF | ReduceKind::MaximumF => return None,
    })
}

fn group_op(c: &mut Converter<'_>, op: Op, instruction: OpKind, scope: Scope, cluster: Option<i64>) -> Result<()> {
    let (ty, mut operands) = (c.result_type(op)?, c.operands(op)?);
    operands.extend(cluster.map(|size| c.int(Type::I32, size)));
    let operation = if cluster.is_some() { GroupOperation::ClusteredReduce } else { GroupOperation::Reduce };
    let operation = (Name::GROUP_OPERATION, c.cx.enum_attr(attrs::GROUP_OPERATION, operation as u32));
    let reduced = c.b.value_with(instruction, ty, &operands, &[execution_scope(c.cx, scope), operation]);
    c.done(op, reduced)
}

/// A reduction over the same lanes as `op`, of another kind or value.
fn again(b: &mut Builder<'_>, op: Op, kind: ReduceKind, value: Value) -> Value {
    let attrs = b.ir.attrs(op).to_vec();
    let reduced =
        b.op(NewOp { operands: &[value], results: &[b.type_of(value)], attrs: &attrs, ..NewOp::of(b.ir.kind(op)) });
    b.ir.set_attr(reduced, b.cx.name("op"), kind.attr(b.cx));
    b.ir.result(reduced)
}

/// Reduces in 32 or 64 bits, which is exact for integers and rounds a narrow float once.
fn widened(b: &mut Builder<'_>, op: Op, kind: ReduceKind, value: Value) -> Value {
    let ty = b.type_of(value);
    let Some(width) = b.cx.int_width(ty) else {
        let wide = b.cast(arith::EXTF, value, Type::F32);
        let reduced = again(b, op, kind, wide);
        return b.cast(arith::TRUNCF, reduced, ty);
    };
    let signed = matches!(kind, ReduceKind::MinSI | ReduceKind::MaxSI);
    let wide = lanes::resize_int(b, value, if width > 32 { Type::I64 } else { Type::I32 }, signed);
    let reduced = again(b, op, kind, wide);
    lanes::resize_int(b, reduced, ty, signed)
}

/// Finds a minimum or maximum of floats among integers that are ordered like them, so that -0 is below +0. A NaN
/// takes the key at the end where it wins, or where it loses; both of those keys are NaNs themselves.
///
/// The instructions on floats will not do: OpenCL's say nothing about NaN, and NVIDIA's give a lane its own NaN back.
fn by_keys(b: &mut Builder<'_>, op: Op, kind: ReduceKind, value: Value) -> Value {
    let float = b.type_of(value);
    let (int, width, highest) =
        if float == Type::F64 { (Type::I64, 64, i64::MAX) } else { (Type::I32, 32, i32::MAX.into()) };
    // Turns the magnitude of a negative number around. It is its own inverse.
    let reorder = |b: &mut Builder<'_>, bits| {
        let sign = b.binary_int(arith::SHRSI, bits, width - 1);
        let flips = b.binary_int(arith::ANDI, sign, highest);
        b.binary(arith::XORI, bits, flips)
    };
    let (on_keys, nan_key) = match kind {
        ReduceKind::MinimumF => (ReduceKind::MinSI, !highest),
        ReduceKind::MinNumF => (ReduceKind::MinSI, highest),
        ReduceKind::MaximumF => (ReduceKind::MaxSI, highest),
        _ => (ReduceKind::MaxSI, !highest),
    };
    let (bits, is_nan) = (b.cast(arith::BITCAST, value, int), b.cmpf(FloatPredicate::Uno, value, value));
    let (key, nan_key) = (reorder(b, bits), b.int(int, nan_key));
    let key = b.select(is_nan, nan_key, key);
    let found = again(b, op, on_keys, key);
    let bits = reorder(b, found);
    b.cast(arith::BITCAST, bits, float)
}

/// Each lane combines with the one whose id differs in one bit, for every bit that varies within a cluster.
fn butterfly(b: &mut Builder<'_>, kind: ReduceKind, value: Value, size: i64, stride: i64) -> Value {
    let (width, attrs) = (query(b, gpu::SUBGROUP_SIZE), &[(b.cx.name("mode"), ShuffleMode::Xor.attr(b.cx))]);
    (0..size.max(1).ilog2()).fold(value, |own, bit| {
        let (operands, results) = (&[own, b.int(Type::I32, stride << bit), width], &[b.type_of(own), Type::I1]);
        let shuffle = b.op(NewOp { operands, results, attrs, ..NewOp::of(gpu::SHUFFLE) });
        lanes::combine(b, kind.combining(), own, b.ir.result(shuffle))
    })
}

/// Broadcasts each lane in turn. OpenCL's subgroup size counts only lanes that exist, so a last, short one is right.
fn lane_by_lane(b: &mut Builder<'_>, kind: ReduceKind, value: Value) -> Value {
    let attrs =
        [(b.cx.name("broadcast_type"), BroadcastKind::SpecificLane.attr(b.cx)), (b.cx.name(UNIFORM), Attr::UNIT)];
    let read =
        |b: &mut Builder<'_>, lane| b.value_with(gpu::SUBGROUP_BROADCAST, b.type_of(value), &[value, lane], &attrs);
    let (zero, one, size) = (b.int(Type::I32, 0), b.int(Type::I32, 1), query(b, gpu::SUBGROUP_SIZE));
    let first = read(b, zero);
    b.for_loop([one, size, one], &[first], |b, lane, carried| {
        let next = read(b, lane);
        Values::from_slice(&[lanes::combine(b, kind.combining(), carried[0], next)])
    })[0]
}
