//! The operands of group ops.

use spirlow_dialects::spv;
use spirlow_dialects::spv::classes::{is_scalar, lane};
use spirlow_ir::{Result, Type};

use super::expect_unsigned;
use crate::spirv::constant;
use crate::spirv::group::{is_clustered, takes_cluster_size};
use crate::subject::{Subject, ensure};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let ballot = |ty| {
        ensure!(s, s.lane_width(ty) == 32, "a ballot is four 32-bit integers, but got '{}'", s.spell(ty));
        Ok(())
    };
    let moves_bf16 = s.ir.results(s.op).any(|result| lane(s.cx, s.ir.type_of(result)) == Type::BF16);
    ensure!(s, !moves_bf16, "cannot work on bf16; cast it to i16 first");
    match s.kind() {
        spv::GroupNonUniformBallot => ballot(s.result_type()),
        spv::GroupNonUniformBallotFindLSB | spv::GroupNonUniformBallotFindMSB => ballot(s.operand_type(0)),
        spv::GroupBroadcast | spv::GroupNonUniformBroadcast => {
            let ty = s.result_type();
            ensure!(s, is_scalar(s.cx, lane(s.cx, ty)), "value must be a scalar or a vector, but is '{}'", s.spell(ty));
            expect_unsigned(s, "the id", s.operand_type(1))
        }
        spv::GroupNonUniformQuadSwap => {
            let is_direction =
                constant::integer(s, s.operands()[1]).is_some_and(|direction| (0..3).contains(&direction));
            ensure!(s, is_direction, "direction must be a spirv.Constant of 0, 1 or 2");
            Ok(())
        }
        _ if takes_cluster_size(s) => {
            s.expect_type("the result", s.result_type(), s.operand_type(0))?;
            let Some(&size) = s.operands().get(1) else { return Ok(()) };
            ensure!(s, is_clustered(s), "takes a cluster size only with 'ClusteredReduce'");
            expect_unsigned(s, "the cluster size", s.ir.type_of(size))
        }
        _ => Ok(()),
    }
}
