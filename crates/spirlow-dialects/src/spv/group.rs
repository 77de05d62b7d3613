//! Ops that the invocations of a workgroup or a subgroup run together. None is pure: each depends on who takes part.

use spirlow_ir::Type;
use spirv::Op;

use super::classes::*;
use super::shapes::*;
use super::{attrs, instructions};
use crate::row::{AttrSlot, Row, Slot};

const SCOPED: Row = Row { attrs: &[EXECUTION_SCOPE], ..Row::EMPTY };
const SCOPE_AND_OPERATION: &[AttrSlot] = &[EXECUTION_SCOPE, choice("group_operation", attrs::GROUP_OPERATION)];
const PREDICATE: &[Slot] = &[slot("predicate", BOOL).fixed(Type::I1)];
const CLUSTER_SIZE: Slot = slot("cluster_size", INT).optional();

macro_rules! uniform_reduction {
    ($class:expr) => {
        Row {
            operands: &[slot("value", $class)],
            results: &[result($class).like(FIRST)],
            attrs: SCOPE_AND_OPERATION,
            syntax: "@<execution_scope> @<group_operation> %value {} : type(value)",
            ..Row::EMPTY
        }
    };
}

macro_rules! reduction {
    ($class:expr) => {
        Row {
            operands: &[slot("value", $class), CLUSTER_SIZE],
            results: &[result($class)],
            attrs: SCOPE_AND_OPERATION,
            syntax: "@<execution_scope> @<group_operation> %value [[ cluster_size ( %cluster_size ) ]] {} \
                     : type(value) [[ , type(cluster_size) ]] -> type(result)",
            ..Row::EMPTY
        }
    };
}

/// Whether a row is that of a non-uniform reduction or scan.
pub fn takes_cluster_size(row: &Row) -> bool {
    row.operands.get(1).is_some_and(|slot| slot.name == CLUSTER_SIZE.name)
}

const UNIFORM_INT: Row = uniform_reduction!(INTS);
const UNIFORM_FLOAT: Row = uniform_reduction!(FLOATS);
const INT_REDUCTION: Row = reduction!(INTS);
const FLOAT_REDUCTION: Row = reduction!(FLOATS);
const BOOL_REDUCTION: Row = reduction!(BOOLS);

const SHUFFLE: Row = Row {
    operands: &[slot("value", SCALARS), slot("id", INT)],
    results: &[result(SCALARS).like(FIRST)],
    syntax: "@<execution_scope> %value , %id {} : type(value) , type(id)",
    ..SCOPED
};

const BROADCAST: Row =
    Row { operands: &[slot("value", VALUE), slot("id", INT)], results: &[result(VALUE).like(FIRST)], ..SHUFFLE };

const VOTE: Row = Row {
    operands: PREDICATE,
    results: &[result(BOOL)],
    syntax: "@<execution_scope> %predicate {} : type(result)",
    ..SCOPED
};

const FIND_BIT: Row = Row {
    operands: &[slot("value", BALLOT)],
    results: &[result(UNSIGNED)],
    syntax: "@<execution_scope> %value {} : type(value) , type(result)",
    ..SCOPED
};

instructions! { SpirvGroup {
    GroupAll = VOTE.own();
    GroupAny = VOTE.own();
    GroupBroadcast = Row { operands: &[slot("value", VALUE), slot("id", INTS)], ..BROADCAST };
    GroupIAdd = UNIFORM_INT;
    GroupSMin = UNIFORM_INT;
    GroupUMin = UNIFORM_INT;
    GroupSMax = UNIFORM_INT;
    GroupUMax = UNIFORM_INT;
    GroupFAdd = UNIFORM_FLOAT;
    GroupFMin = UNIFORM_FLOAT;
    GroupFMax = UNIFORM_FLOAT;

    GroupNonUniformElect = Row { operands: &[], syntax: "@<execution_scope> {} : type(result)", ..VOTE };
    GroupNonUniformAll = VOTE;
    GroupNonUniformAny = VOTE;
    GroupNonUniformAllEqual = Row { operands: &[slot("value", PLAIN_SCALARS)], results: &[result(BOOL)], ..FIND_BIT };
    GroupNonUniformBallot = Row { results: &[result(BALLOT)], ..VOTE };
    GroupNonUniformBallotFindLSB = FIND_BIT;
    GroupNonUniformBallotFindMSB = FIND_BIT;
    GroupNonUniformBallotBitCount = Row {
        operands: &[slot("value", WIDE_BALLOT)],
        attrs: SCOPE_AND_OPERATION,
        syntax: "@<execution_scope> @<group_operation> %value {} : type(value) -> type(result)",
        ..FIND_BIT
    };
    GroupNonUniformBroadcast = BROADCAST;
    GroupNonUniformBroadcastFirst = Row { operands: &[slot("value", SCALARS)], ..SHUFFLE }.own();
    GroupNonUniformShuffle = SHUFFLE;
    GroupNonUniformShuffleXor = SHUFFLE;
    GroupNonUniformShuffleUp = SHUFFLE;
    GroupNonUniformShuffleDown = SHUFFLE;
    GroupNonUniformQuadSwap = Row {
        operands: &[slot("value", PLAIN_SCALARS), slot("direction", UNSIGNED)],
        syntax: "@<execution_scope> %value %direction {} : type(value) , type(direction)",
        ..SHUFFLE
    };
    GroupNonUniformRotateKHR = Row {
        operands: &[slot("value", PLAIN_SCALARS), slot("delta", UNSIGNED), slot("cluster_size", UNSIGNED).optional()],
        syntax: "@<execution_scope> %value , %delta [[ , cluster_size ( %cluster_size ) ]] {} \
                 : type(value) , type(delta) [[ , type(cluster_size) ]] -> type(result)",
        ..SHUFFLE
    };
    GroupNonUniformIAdd = INT_REDUCTION;
    GroupNonUniformIMul = INT_REDUCTION;
    GroupNonUniformSMin = INT_REDUCTION;
    GroupNonUniformUMin = INT_REDUCTION;
    GroupNonUniformSMax = INT_REDUCTION;
    GroupNonUniformUMax = INT_REDUCTION;
    GroupNonUniformBitwiseAnd = INT_REDUCTION;
    GroupNonUniformBitwiseOr = INT_REDUCTION;
    GroupNonUniformBitwiseXor = INT_REDUCTION;
    GroupNonUniformFAdd = FLOAT_REDUCTION;
    GroupNonUniformFMul = FLOAT_REDUCTION;
    GroupNonUniformFMin = FLOAT_REDUCTION;
    GroupNonUniformFMax = FLOAT_REDUCTION;
    GroupNonUniformLogicalAnd = BOOL_REDUCTION;
    GroupNonUniformLogicalOr = BOOL_REDUCTION;
    GroupNonUniformLogicalXor = BOOL_REDUCTION;
} {
    KHRGroupIMul = UNIFORM_INT.instruction("spirv.KHR.GroupIMul", Op::GroupIMulKHR);
    KHRGroupFMul = UNIFORM_FLOAT.instruction("spirv.KHR.GroupFMul", Op::GroupFMulKHR);
    KHRSubgroupBallot =
        Row { operands: PREDICATE, results: &[result(INT32_X4)], syntax: "%predicate {} : type(result)", ..Row::EMPTY }
            .instruction("spirv.KHR.SubgroupBallot", Op::SubgroupBallotKHR);
    INTELSubgroupBlockRead = Row {
        operands: &[slot("pointer", POINTER)],
        results: &[result(VALUE)],
        syntax: "%pointer {} : type(pointer) -> type(result)",
        ..Row::EMPTY
    }
    .instruction("spirv.INTEL.SubgroupBlockRead", Op::SubgroupBlockReadINTEL);
    INTELSubgroupBlockWrite = Row { operands: &[slot("pointer", POINTER), slot("value", VALUE)], ..Row::EMPTY }
        .instruction("spirv.INTEL.SubgroupBlockWrite", Op::SubgroupBlockWriteINTEL);
} }
