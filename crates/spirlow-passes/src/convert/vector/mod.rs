//! `vector` ops on the vectors that SPIR-V has. One of a single lane is a scalar.
//!
//! `compile` has split all other vectors before, and has turned every access to memory into `memref` ops.

use smallvec::SmallVec;
use spirlow_dialects::vector::CombiningKind;
use spirlow_dialects::{arith, math, spv, vector};
use spirlow_ir::{Builder, Name, Op, Result, Type, Value, Values};

use super::Converter;
use super::memory::extract;
use crate::emit::{Emit, Mixed, joined};
use crate::lanes::{self, Pick};

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    // This declines every vector that is too long, before anything lists its lanes.
    let (operands, results) = (c.operands(op)?, c.tys(&c.b.ir.result_types(op))?);
    match c.b.ir.kind(op) {
        vector::EXTRACT => extract_lane(c, op, operands[0], results[0]),
        vector::INSERT => insert_lane(c, op, operands[0], operands[1]),
        vector::BITCAST => bitcast(c, op),
        vector::FMA => c.expand(op, |b, old| b.value(math::FMA, b.type_of(old[0]), old)),
        vector::REDUCTION => reduction(c, op),
        vector::LOAD => load(c, op),
        vector::STORE => store(c, op),
        vector::STEP => {
            let steps = lanes::steps(c.cx, c.b.ir.result_type(op));
            c.expand(op, |b, _| b.constant(steps))
        }
        vector::PRINT => c.decline("a kernel prints with 'gpu.printf'"),
        _ if results.is_empty() => c.no_rule(),
        _ => {
            let mut values = Values::new();
            for (result, &ty) in results.iter().enumerate() {
                let Some(picks) = lanes::picks(c.cx, c.b.ir, op, result) else { return c.no_rule() };
                values.push(rearrange(c, ty, &operands, &picks));
            }
            c.done_with(op, &values)
        }
    }
}

fn rearrange(c: &mut Converter<'_>, ty: Type, operands: &[Value], picks: &[Pick]) -> Value {
    let (cx, first) = (c.cx, operands[picks[0].operand]);
    let in_place = |(lane, pick): (usize, &Pick)| *pick == Pick { lane, ..picks[0] };
    if c.b.type_of(first) == ty && picks.iter().enumerate().all(in_place) {
        return first;
    }
    let is_vector = |c: &Converter<'_>, value| cx.as_vector(c.b.type_of(value)).is_some();
    if picks.len() > 1 && operands.iter().all(|&operand| is_vector(c, operand)) {
        let length = lanes::count(cx, c.b.type_of(operands[0]));
        let components: SmallVec<[i64; 4]> = picks.iter().map(|at| (at.operand * length + at.lane) as i64).collect();
        let attrs = [(cx.name("components"), cx.int_array_attr(Type::I32, &components))];
        return c.b.value_with(spv::VectorShuffle, ty, &[operands[0], operands[operands.len() - 1]], &attrs);
    }
    let scalar = |pick: &Pick| match operands[pick.operand] {
        source if is_vector(c, source) => extract(c, cx.lane_type(ty), source, pick.lane as i64),
        source => source,
    };
    let scalars: Values = picks.iter().map(scalar).collect();
    if let [only] = scalars[..] { only } else { c.b.value(spv::CompositeConstruct, ty, &scalars) }
}

/// A new index that is inside a vector of type `ty`. Outside, the source has poison and SPIR-V undefined behaviour.
fn bounded(c: &mut Converter<'_>, index: Value, ty: Type) -> Result<Value> {
    let length = lanes::count(c.cx, ty);
    let kind = if length.is_power_of_two() { arith::ANDI } else { arith::MINUI };
    Ok(c.through_source(|b| Values::from_slice(&[b.binary_int(kind, index, length as i64 - 1)]))?[0])
}

fn extract_lane(c: &mut Converter<'_>, op: Op, source: Value, ty: Type) -> Result<()> {
    let whole = c.b.type_of(source);
    let lane = match lanes::position(&c.b, op)[..] {
        [Mixed::Known(lane)] if whole != ty => extract(c, ty, source, lane),
        [Mixed::Open(index)] => {
            let index = bounded(c, index, whole)?;
            c.b.value(spv::VectorExtractDynamic, ty, &[source, index])
        }
        _ => source,
    };
    c.done(op, lane)
}

pub(super) fn insert(c: &mut Converter<'_>, value: Value, composite: Value, member: i64) -> Value {
    let attrs = [(Name::INDICES, c.cx.int_array_attr(Type::I32, &[member]))];
    c.b.value_with(spv::CompositeInsert, c.b.type_of(composite), &[value, composite], &attrs)
}

fn insert_lane(c: &mut Converter<'_>, op: Op, value: Value, dest: Value) -> Result<()> {
    let ty = c.b.type_of(dest);
    let inserted = match lanes::position(&c.b, op)[..] {
        [Mixed::Known(lane)] if c.b.type_of(value) != ty => insert(c, value, dest, lane),
        [Mixed::Open(index)] => {
            let index = bounded(c, index, ty)?;
            c.b.value(spv::VectorInsertDynamic, ty, &[dest, value, index])
        }
        _ => value,
    };
    c.done(op, inserted)
}

fn bitcast(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (cx, source, ty) = (c.cx, c.b.ir.operand(op, 0), c.b.ir.result_type(op));
    let (from, to) = (cx.lane_type(c.b.type_of(source)), cx.lane_type(ty));
    if from == to {
        return c.expand(op, |_, _| source);
    }
    lanes::check_bitcast(cx, from, to)?;
    if [from, to].iter().all(|&lane| lane != Type::I1 && c.types.is_native(lane)) {
        return c.direct(op, spv::Bitcast);
    }
    c.expand(op, |b, _| {
        let lanes = lanes::unpack(b, source);
        let lanes = lanes::recut(b, &lanes, to);
        lanes::pack(b, ty, &lanes)
    })
}

fn reduction(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let Some(kind) = CombiningKind::of(c.cx, c.b.ir, op, Name::KIND) else { return c.no_rule() };
    c.expand(op, |b, old| {
        let terms = joined(&old[1..], &lanes::unpack(b, old[0]));
        terms[1..].iter().fold(terms[0], |sum, &term| lanes::combine(b, kind, sum, term))
    })
}

/// The indices of the element `lane` places further along the last dimension.
fn further(b: &mut Builder<'_>, indices: &[Value], lane: usize) -> Values {
    let mut indices = Values::from_slice(indices);
    if let Some(last) = indices.last_mut() {
        *last = b.binary_int(arith::ADDI, *last, lane as i64);
    }
    indices
}

fn load(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (cx, ty) = (c.cx, c.b.ir.result_type(op));
    c.expand(op, |b, old| {
        if cx.element_type(b.type_of(old[0])) == Some(ty) {
            return b.load(old[0], &old[1..]);
        }
        let lane = |lane| {
            let indices = further(b, &old[1..], lane);
            b.load(old[0], &indices)
        };
        let lanes: Values = (0..lanes::count(cx, ty)).map(lane).collect();
        lanes::pack(b, ty, &lanes)
    })
}

fn store(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let old = Values::from_slice(c.b.ir.operands(op));
    let stored = c.through_source(|b| {
        let is_element = b.cx.element_type(b.type_of(old[1])) == Some(b.type_of(old[0]));
        let elements = if is_element { Values::from_slice(&old[..1]) } else { lanes::unpack(b, old[0]) };
        for (lane, element) in elements.into_iter().enumerate() {
            let indices = further(b, &old[2..], lane);
            b.store(element, old[1], &indices);
        }
        Values::new()
    });
    stored.map(drop)
}
