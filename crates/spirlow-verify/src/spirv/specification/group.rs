//! Atomics and group ops.

use spirlow_dialects::spv;
use spirlow_dialects::spv::classes::{is_scalar, lanes};
use spirlow_ir::{Result, Type};
use spirv::{GroupOperation, MemorySemantics};

use super::expect_unsigned;
use crate::spirv::constant;
use crate::spirv::group::{is_clustered_reduction, operation, ordering};
use crate::subject::{Subject, ensure};

pub(super) fn atomic(s: &Subject<'_>) -> Result<()> {
    let only = |name, allowed: MemorySemantics, what| {
        let allowed = allowed | MemorySemantics::SEQUENTIALLY_CONSISTENT;
        ensure!(s, allowed.contains(ordering(s, name)?), "'{name}' cannot {what}");
        Ok(())
    };
    for name in ["semantics", "equal_semantics", "memory_semantics"] {
        ordering(s, name)?;
    }
    if let Some(&pointer) = s.operands().first() {
        ensure!(s, s.pointer(s.ir.type_of(pointer)).0 != Type::BF16, "cannot work on bf16");
    }
    match s.kind() {
        spv::AtomicLoad => only("semantics", MemorySemantics::ACQUIRE, "release, as nothing is written"),
        spv::AtomicStore => only("semantics", MemorySemantics::RELEASE, "acquire, as nothing is read"),
        spv::AtomicCompareExchange | spv::AtomicCompareExchangeWeak => {
            only("unequal_semantics", MemorySemantics::ACQUIRE, "release, as nothing is written")
        }
        _ => Ok(()),
    }
}

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let ballot = |ty| {
        ensure!(s, s.lane_width(ty) == 32, "a ballot is four 32-bit integers, but got '{}'", s.spell(ty));
        Ok(())
    };
    let is_plain = matches!(
        operation(s),
        None | Some(GroupOperation::Reduce | GroupOperation::InclusiveScan | GroupOperation::ExclusiveScan)
    );
    match s.kind() {
        spv::GroupNonUniformBallot => ballot(s.result_type()),
        spv::GroupNonUniformBallotFindLSB | spv::GroupNonUniformBallotFindMSB => ballot(s.operand_type(0)),
        spv::GroupBroadcast | spv::GroupNonUniformBroadcast => {
            let ty = s.result_type();
            let is_lanes = is_scalar(s.cx, ty) || lanes(s.cx, ty) > 1;
            ensure!(s, is_lanes, "value must be a scalar or a vector, but is '{}'", s.spell(ty));
            expect_unsigned(s, "the id", s.operand_type(1))
        }
        spv::GroupNonUniformQuadSwap => {
            let is_direction =
                constant::integer(s, s.operands()[1]).is_some_and(|direction| (0..3).contains(&direction));
            ensure!(s, is_direction, "direction must be a spirv.Constant of 0, 1 or 2");
            Ok(())
        }
        _ if is_clustered_reduction(s) => {
            s.expect_type("the result", s.result_type(), s.operand_type(0))?;
            let Some(&size) = s.operands().get(1) else {
                ensure!(s, is_plain, "has no place for the ballot that a partitioned operation takes");
                return Ok(());
            };
            let clustered = operation(s) == Some(GroupOperation::ClusteredReduce);
            ensure!(s, clustered, "takes a cluster size only with 'ClusteredReduce'");
            expect_unsigned(s, "the cluster size", s.ir.type_of(size))
        }
        _ => {
            ensure!(s, is_plain, "group operation must be 'Reduce', 'InclusiveScan' or 'ExclusiveScan'");
            Ok(())
        }
    }
}
