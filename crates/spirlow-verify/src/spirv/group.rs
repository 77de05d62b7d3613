//! Atomics, barriers, and the ops that a group of invocations runs together.

use spirlow_dialects::grammar::Version;
use spirlow_dialects::spv::classes::{is_signed, lane, lanes};
use spirlow_dialects::spv::{self, attrs};
use spirlow_ir::{Name, Op, Result, Value};
use spirv::{GroupOperation, MemorySemantics, Scope};

use super::constant;
use crate::Strictness;
use crate::subject::{Subject, ensure, refuse};

pub(super) fn atomic(s: &Subject<'_>) -> Result<()> {
    let name = match s.kind() {
        spv::ControlBarrier | spv::MemoryBarrier => "memory_semantics",
        _ => "semantics",
    };
    let orders = MemorySemantics::ACQUIRE
        | MemorySemantics::RELEASE
        | MemorySemantics::ACQUIRE_RELEASE
        | MemorySemantics::SEQUENTIALLY_CONSISTENT;
    ensure!(
        s,
        (s.case(name).unwrap_or(0) & orders.bits()).count_ones() <= 1,
        "'{name}' can hold at most one of Acquire, Release, AcquireRelease and SequentiallyConsistent"
    );
    Ok(())
}

pub(super) fn is_clustered(s: &Subject<'_>) -> bool {
    s.case("group_operation") == Some(GroupOperation::ClusteredReduce as u32)
}

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    scope(s)?;
    match s.kind() {
        spv::GroupBroadcast => {
            ensure!(s, lanes(s.cx, s.operand_type(1)) <= 3, "local id must be a scalar, or a vector of 2 or 3 lanes");
        }
        spv::GroupNonUniformShuffle
        | spv::GroupNonUniformShuffleXor
        | spv::GroupNonUniformShuffleUp
        | spv::GroupNonUniformShuffleDown => {
            ensure!(s, !is_signed(s.cx, s.operand_type(1)), "second operand must be a signless or unsigned integer");
        }
        spv::GroupNonUniformRotateKHR => return s.operands().get(2).map_or(Ok(()), |&size| cluster_size(s, size)),
        spv::INTELSubgroupBlockRead | spv::INTELSubgroupBlockWrite => {
            let value = s.operands().get(1).map_or_else(|| s.result_type(), |&value| s.ir.type_of(value));
            return s.expect_type("each lane of the value", lane(s.cx, value), s.pointer(s.operand_type(0)).0);
        }
        _ if takes_cluster_size(s) => match s.operands().get(1) {
            Some(&size) => return cluster_size(s, size),
            None if is_clustered(s) => {
                refuse!(s, "needs a cluster size for 'ClusteredReduce'")
            }
            None => {}
        },
        _ => {}
    }
    Ok(())
}

/// Whether the op is one of the reductions that can take a cluster size.
pub(super) fn takes_cluster_size(s: &Subject<'_>) -> bool {
    spirlow_dialects::row(s.kind()).is_some_and(spv::takes_cluster_size)
}

fn scope(s: &Subject<'_>) -> Result<()> {
    let Some(scope) = s.case("execution_scope") else { return Ok(()) };
    let only_subgroup = matches!(
        s.kind(),
        spv::GroupNonUniformAll
            | spv::GroupNonUniformAny
            | spv::GroupNonUniformAllEqual
            | spv::GroupNonUniformBallotBitCount
            | spv::GroupNonUniformQuadSwap
    );
    match Scope::from_u32(scope) {
        Some(Scope::Subgroup) => Ok(()),
        _ if only_subgroup => refuse!(s, "execution scope must be 'Subgroup'"),
        Some(Scope::Workgroup) => Ok(()),
        _ => refuse!(s, "execution scope must be 'Workgroup' or 'Subgroup'"),
    }
}

fn cluster_size(s: &Subject<'_>, size: Value) -> Result<()> {
    let Some(size) = constant::integer(s, size) else { refuse!(s, "cluster size must be an integer spirv.Constant") };
    ensure!(s, (size as u64).is_power_of_two(), "cluster size must be a power of two, but is {size}");
    Ok(())
}

/// Before SPIR-V 1.5, only a constant can say which invocation broadcasts.
pub(super) fn surroundings(s: &Subject<'_>) -> Result<()> {
    if s.kind() != spv::GroupNonUniformBroadcast || s.strictness == Strictness::Lenient {
        return Ok(());
    }
    let version = |op: Op| {
        let of_env = s.ir.attr(op, Name::SPIRV_TARGET_ENV).and_then(|env| s.cx.field(env, "triple"));
        let triples = of_env.into_iter().chain(s.ir.attr(op, Name::VCE_TRIPLE));
        triples.filter_map(|triple| Some(attrs::Vce::read(s.cx, triple)?.version)).max()
    };
    let allowed = constant::is_constant(s, s.operands()[1])
        || s.ir.ancestors(s.op).filter_map(version).any(|version| version >= Version::V1_5);
    ensure!(s, allowed, "id must be a constant, unless the module or its target env has SPIR-V 1.5 or later");
    Ok(())
}
