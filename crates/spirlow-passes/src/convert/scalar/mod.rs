//! Rules for arithmetic: the `arith`, `math`, `index`, `ub`, `complex` and `tensor` ops.
//!
//! Emulated scalars are dealt with here. An integer op cleans the spare bits of its operands if it would read them,
//! and a floating-point op rounds its result to the format of the source. `docs/accuracy.md` says how near the results
//! are.

mod aggregates;
mod casts;
mod complex;
mod constants;
mod floats;
mod formats;
mod functions;
mod ieee;
mod integers;
mod term;

use spirlow_dialects::{Family, arith, family, index, spell_type, spv, tensor, ub};
use spirlow_ir::{Op, Result, Type, TypeKind};

use super::Converter;
use crate::fold::as_arith;

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let kind = as_arith(c.b.ir.kind(op));
    match kind {
        arith::CONSTANT => constants::convert(c, op),
        arith::SELECT => aggregates::select(c, op),
        tensor::EXTRACT => aggregates::extract_element(c, op),
        index::SIZEOF => {
            let size = c.int(c.types.index, c.types.options.index_width.into());
            c.done(op, size)
        }
        ub::POISON => c.direct(op, spv::Undef),
        ub::UNREACHABLE => {
            c.b.effect(spv::Unreachable, &[]);
            Ok(())
        }
        _ if family(kind) == Some(Family::Complex) => complex::convert(c, op),
        _ if family(kind) == Some(Family::Tensor) => c.no_rule(),
        _ if casts::is_cast(kind) => casts::convert(c, op, kind),
        _ => {
            let lane = lane_of(c, c.b.ir.operand_type(op, 0))?;
            match c.cx.as_float(lane) {
                Some(format) => floats::convert(c, op, lane, format),
                None => integers::convert(c, op, kind, lane),
            }
        }
    }
}

/// The type of the lanes of a source type that SPIR-V computes on lane by lane.
#[inline]
fn lane_of(c: &Converter<'_>, ty: Type) -> Result<Type> {
    match c.cx.ty(ty) {
        TypeKind::Int { .. } | TypeKind::Index | TypeKind::Float(_) => Ok(ty),
        TypeKind::Vector(vector) => Ok(vector.element),
        _ => c.decline(format!("SPIR-V computes on scalars and vectors, not on '{}'", spell_type(c.cx, ty))),
    }
}

/// The bits that count in a source integer or `index`.
fn int_width(c: &Converter<'_>, lane: Type) -> u32 {
    c.cx.int_width(lane).unwrap_or(c.types.options.index_width)
}

/// The whole rule for an op that is a formula over its operands.
fn compute(
    c: &mut Converter<'_>,
    op: Op,
    build: impl for<'t> FnOnce(&[term::Term<'t>]) -> Result<term::Terms<'t>>,
) -> Result<()> {
    let operands = c.operands(op)?;
    let results = term::formula(c, &operands, build)?;
    c.done_with(op, &results)
}
