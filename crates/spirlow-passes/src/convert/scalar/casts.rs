//! Conversions between integers and floating-point numbers of all widths.

use spirlow_dialects::arith::{self, RoundingMode};
use spirlow_dialects::spv;
use spirlow_ir::{FloatKind, Op, OpKind, Result, Type};

use super::super::Converter;
use super::formats::{Format, number};
use super::integers::Spare;
use super::term::{Term, only};
use super::{compute, int_width, lane_of};
use crate::fold::rounding_mode;

pub(super) fn is_cast(kind: OpKind) -> bool {
    use arith::*;
    matches!(kind, EXTSI | EXTUI | TRUNCI | INDEX_CAST | INDEX_CASTUI | BITCAST | SITOFP | UITOFP | FPTOSI | FPTOUI)
        || matches!(kind, EXTF | TRUNCF | SCALING_EXTF | SCALING_TRUNCF)
}

pub(super) fn convert(c: &mut Converter<'_>, op: Op, kind: OpKind) -> Result<()> {
    let (from, to, ty) = (c.b.ir.operand_type(op, 0), c.b.ir.result_type(op), c.result_type(op)?);
    let is_wide_float = |ty| c.cx.as_float(c.cx.lane_type(ty)).is_some_and(|kind| kind.width() > 8);
    if kind == arith::BITCAST && c.cx.as_memref(to).is_none() && !is_wide_float(from) && !is_wide_float(to) {
        let bits = c.operand(op, 0)?;
        // Only the signedness can differ.
        return if c.b.type_of(bits) == ty { c.done(op, bits) } else { c.direct(op, spv::Bitcast) };
    }
    let (from, to, held) = (lane_of(c, from)?, lane_of(c, to)?, c.cx.lane_type(ty));
    let formats = (c.cx.as_float(from), c.cx.as_float(to));
    let signed = matches!(kind, arith::EXTSI | arith::INDEX_CAST | arith::SITOFP | arith::FPTOSI);
    let spare = if signed { Spare::Sign } else { Spare::Zeros };
    let width = int_width(c, from);
    match formats {
        _ if kind == arith::BITCAST => compute(c, op, |x| only(bitcast(x[0], formats, held)?)),
        (None, None) if int_width(c, to) <= width => compute(c, op, |x| only(x[0].truncated(held))),
        (None, None) if from == Type::I1 => compute(c, op, |x| only(x[0].extended_to(held, spare))),
        (None, None) => compute(c, op, |x| only(x[0].cleaned(width, spare).extended_to(held, spare))),
        (None, Some(format)) => compute(c, op, |x| only(int_to_float(x[0], width, spare, Format::of(format)?, held))),
        (Some(format), None) => compute(c, op, |x| {
            let lane = if held == Type::I1 { Type::I32 } else { held };
            let convert = if signed { spv::ConvertFToS } else { spv::ConvertFToU };
            only(number(x[0], format)?.cast(convert, lane).truncated(held))
        }),
        (Some(from), Some(to)) => float_to_float(c, op, [from, to], held),
    }
}

fn float_to_float(c: &mut Converter<'_>, op: Op, [from, to]: [FloatKind; 2], held: Type) -> Result<()> {
    let (kind, mode) = (c.b.ir.kind(op), rounding_mode(c.cx, c.b.ir, op));
    if let Some(&scale) = c.b.ir.operands(op).get(1)
        && c.cx.as_float(c.cx.lane_type(c.b.type_of(scale))) != Some(FloatKind::F8E8M0FNU)
    {
        return c.decline("its scale must be of type 'f8E8M0FNU'");
    }
    compute(c, op, |operands| {
        let (x, format) = (number(operands[0], from)?, Format::of(to)?);
        let Some(&scale) = operands.get(1) else {
            // Every 8-bit format fits the wider ones, but for the bare exponent.
            let is_exact = kind == arith::EXTF && (from != FloatKind::F8E8M0FNU || to != FloatKind::F16);
            return only(if is_exact { x.cast(spv::FConvert, held) } else { format.narrow(x.widened(), mode, held) });
        };
        let x = if held == Type::F64 { x.cast(spv::FConvert, held) } else { x.widened() };
        let biased = scale.cleaned(8, Spare::Zeros).in_word(Spare::Zeros);
        let exponent = if kind == arith::SCALING_EXTF { biased - 127 } else { 127 - biased };
        only(format.narrow(x.scaled(exponent).but(biased.eq(0xff), f64::NAN), mode, held))
    })
}

fn bitcast(x: Term<'_>, formats: (Option<FloatKind>, Option<FloatKind>), held: Type) -> Result<Term<'_>> {
    if formats.0 == formats.1 {
        return Ok(x);
    }
    let lane_width = x.with(|c| c.cx.bit_width(held));
    if formats.0.or(formats.1).is_some_and(|kind| kind.width() == x.width() && Some(kind.width()) == lane_width) {
        return Ok(x.cast(spv::Bitcast, held));
    }
    // What is left has 16 bits, of which one side or both are emulated.
    let halves = x.with(|c| c.cx.vector_type(&[2], Type::F16));
    let bits = match formats.0 {
        None => x.in_word(Spare::Anything),
        Some(_) if x.lane == Type::F16 => Term::per_lane([x], |[x]| {
            [x.op_to(spv::CompositeConstruct, halves, &[x]).op_to(spv::Bitcast, Type::I32, &[])]
        })[0],
        Some(kind) => Format::of(kind)?.encode(x),
    };
    Ok(match formats.1 {
        None => bits.truncated(held),
        Some(_) if held == Type::F16 => {
            Term::per_lane([bits], |[bits]| [bits.op_to(spv::Bitcast, halves, &[]).part(0, Type::F16)])[0]
        }
        Some(kind) => Format::of(kind)?.decode(bits),
    })
}

fn int_to_float(x: Term<'_>, width: u32, spare: Spare, format: Format, held: Type) -> Term<'_> {
    let x = x.cleaned(width, spare);
    let convert = if spare == Spare::Sign { spv::ConvertSToF } else { spv::ConvertUToF };
    if format.precision() >= 24 {
        return x.cast(convert, held);
    }
    if width <= format.precision() {
        return format.hold(x.cast(convert, Type::F32), held);
    }
    // The way through `f32` must not round. So low bits that cannot matter but for being set become a single one. In
    // two's complement that works for negative numbers alike. Other formats have overflowed by then.
    let steps = [24, 38, 52].into_iter().filter(|&from| from < i64::from(width) && format.precision() == 8);
    let short = steps.fold(x, |short, from| {
        let low = (1 << (from - 10)) - 1;
        let size = if spare == Spare::Sign { x.abs() } else { x };
        short.but((size >> from).ne(0), (x | ((x & low) + low)) & !low)
    });
    format.narrow(short.cast(convert, Type::F32), RoundingMode::ToNearestEven, held)
}
