//! Values that move between the lanes of a subgroup.
//!
//! They travel as 32-bit words or doubles, since other types need a device feature that no capability declares.

use spirlow_dialects::arith::IntPredicate;
use spirlow_dialects::gpu::{BroadcastKind, ShuffleMode};
use spirlow_dialects::{arith, gpu, spv};
use spirlow_ir::{Builder, Op, OpKind, Result, Type, Value, Values};
use spirv::{Capability, Scope};

use super::{execution_scope, int_attr, is_uniform};
use crate::convert::Converter;
use crate::convert::memory::extract;
use crate::emit::{Emit, known_int};

/// An id or a size of the subgroup as an `i32`.
pub(super) fn query(b: &mut Builder<'_>, kind: OpKind) -> Value {
    let index = b.value(kind, Type::INDEX, &[]);
    b.cast(arith::INDEX_CASTUI, index, Type::I32)
}

pub(super) fn shuffle(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let Some(mode) = ShuffleMode::of(c.cx, c.b.ir, op, c.cx.name("mode")) else { return c.no_rule() };
    let (offset, width) = (c.b.ir.operand(op, 1), c.b.ir.operand(op, 2));
    check_width(c, known_int(c.cx, c.b.ir, width))?;
    exchange(c, op, |b, own| {
        let source = match mode {
            ShuffleMode::Xor => b.binary(arith::XORI, own, offset),
            ShuffleMode::Up => b.binary(arith::SUBI, own, offset),
            ShuffleMode::Down => b.binary(arith::ADDI, own, offset),
            ShuffleMode::Idx => offset,
        };
        let (exists, takes_part) = (b.cmpi(IntPredicate::Ult, source, width), b.cmpi(IntPredicate::Ult, own, width));
        let valid = b.binary(arith::ANDI, exists, takes_part);
        // Lanes past the width get any value. With `xor` it is their partner's, as on other back ends.
        [if mode == ShuffleMode::Xor { source } else { b.select(valid, source, own) }, valid]
    })
}

pub(super) fn rotate(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (Some(offset), Some(width)) = (int_attr(c, op, "offset"), int_attr(c, op, "width")) else { return c.no_rule() };
    check_width(c, Some(width))?;
    exchange(c, op, |b, own| {
        let (moved, first) = (b.binary_int(arith::ADDI, own, offset), b.binary_int(arith::ANDI, own, -width));
        let (within, width) = (b.binary_int(arith::ANDI, moved, width - 1), b.int(Type::I32, width));
        [b.binary(arith::ORI, first, within), b.cmpi(IntPredicate::Ult, own, width)]
    })
}

/// Refuses an op that needs more lanes than the target says a subgroup has.
pub(super) fn check_width(c: &Converter<'_>, width: Option<i64>) -> Result<()> {
    match (width, c.env.limits().subgroup_size) {
        (Some(width), Some(size)) if width > size.into() => {
            c.decline(format!("it needs {width} lanes, and the target's subgroups have {size}"))
        }
        _ => Ok(()),
    }
}

/// The rule for an op whose results are another lane's value and whether it is valid. From a lane's own id, `route`
/// gives the lane to read and that flag.
fn exchange(c: &mut Converter<'_>, op: Op, route: impl FnOnce(&mut Builder<'_>, Value) -> [Value; 2]) -> Result<()> {
    let routed = c.through_source(|b| {
        let own = query(b, gpu::LANE_ID);
        Values::from_slice(&route(b, own))
    })?;
    let value = c.operand(op, 0)?;
    let value = read_lane(c, value, routed[0])?;
    c.done_with(op, &[value, routed[1]])
}

/// The new `value` as the lane with the new id `lane` has it.
fn read_lane(c: &mut Converter<'_>, value: Value, lane: Value) -> Result<Value> {
    if c.env.allows(Capability::GroupNonUniformShuffle) {
        return Ok(with_instruction(c, spv::GroupNonUniformShuffle, value, Some(lane)));
    }
    // OpenCL before 3.0 takes no SPIR-V 1.3, and has shuffles only by this extension.
    if !c.env.allows(Capability::SubgroupShuffleINTEL) {
        return c.decline("it needs the GroupNonUniformShuffle capability, which the target lacks");
    }
    Ok(in_words(c, value, &|b, word| {
        let shuffle = spv::raw::build(b, spirv::Op::SubgroupShuffleINTEL, Some(b.type_of(word)), &[word, lane], &[]);
        b.ir.result(shuffle)
    }))
}

pub(super) fn broadcast(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (value, ty) = (c.operand(op, 0)?, c.b.ir.operand_type(op, 0));
    if ty != Type::INDEX && c.cx.as_vector(ty).is_none() && c.cx.bit_width(ty).is_none() {
        return c.decline("only numbers and vectors move between lanes");
    }
    let kind = BroadcastKind::of(c.cx, c.b.ir, op, c.cx.name("broadcast_type"));
    let lane = if kind == Some(BroadcastKind::SpecificLane) { Some(c.operand(op, 1)?) } else { None };
    let value = match lane {
        _ if is_uniform(c, op) && c.is_opencl() && c.env.allows(Capability::Groups) => {
            let lane = lane.unwrap_or_else(|| c.int(Type::I32, 0));
            with_instruction(c, spv::GroupBroadcast, value, Some(lane))
        }
        Some(lane) => read_lane(c, value, lane)?,
        None if c.env.allows(Capability::GroupNonUniformBallot) => {
            with_instruction(c, spv::GroupNonUniformBroadcastFirst, value, None)
        }
        None => return c.decline("it needs the GroupNonUniformBallot capability, which the target lacks"),
    };
    c.done(op, value)
}

fn with_instruction(c: &mut Converter<'_>, kind: OpKind, value: Value, lane: Option<Value>) -> Value {
    let scope = [execution_scope(c.cx, Scope::Subgroup)];
    in_words(c, value, &|b, word| {
        let operands: Values = [word].into_iter().chain(lane).collect();
        b.value_with(kind, b.type_of(word), &operands, &scope)
    })
}

/// Applies `send` to each word of a new value, and puts what comes back together again.
fn in_words(c: &mut Converter<'_>, value: Value, send: &dyn Fn(&mut Builder<'_>, Value) -> Value) -> Value {
    let (cx, ty) = (c.cx, c.b.type_of(value));
    if let Some(vector) = cx.as_vector(ty) {
        let lane = |lane| {
            let lane = extract(c, vector.element, value, lane);
            in_words(c, lane, send)
        };
        let lanes: Values = (0..vector.lanes() as i64).map(lane).collect();
        return c.b.value(spv::CompositeConstruct, ty, &lanes);
    }
    let (cast, carrier) = match cx.int_width(ty) {
        Some(1) => {
            let (one, zero) = (c.int(Type::I32, 1), c.int(Type::I32, 0));
            let word = c.b.value(spv::Select, Type::I32, &[value, one, zero]);
            let word = send(&mut c.b, word);
            return c.b.value(spv::INotEqual, ty, &[word, zero]);
        }
        Some(8 | 16) => (spv::SConvert, Type::I32),
        Some(64) => (spv::Bitcast, cx.vector_type(&[2], Type::I32)),
        None if ty == Type::F16 => (spv::FConvert, Type::F32),
        _ => return send(&mut c.b, value),
    };
    let carried = c.b.value(cast, carrier, &[value]);
    let carried = in_words(c, carried, send);
    c.b.value(cast, ty, &[carried])
}
