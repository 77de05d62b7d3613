//! Constants, in the form in which the converted type holds them.

use spirlow_ir::{Attr, AttrKind, Context, Diagnostic, Loc, Name, Op, Result, Type, TypeKind, limits};

use super::super::Converter;

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (source, ty) = (c.b.ir.result_type(op), c.result_type(op)?);
    let Some(value) = c.b.ir.attr(op, Name::VALUE) else { return c.no_rule() };
    let held = match *c.cx.attr(value) {
        AttrKind::Int { .. } | AttrKind::Float { .. } | AttrKind::Dense { .. } if source == ty => value,
        AttrKind::Int { value, .. } => c.cx.scalar_attr(ty, held_bits(c, source, ty, value as u64)?),
        AttrKind::Float { bits, .. } => c.cx.scalar_attr(ty, held_bits(c, source, ty, bits)?),
        AttrKind::Dense { ref bits, .. } => elements(c, c.cx.lane_type(source), ty, bits)?,
        _ => return c.decline("its value is not written out"),
    };
    let constant = c.constant(ty, held);
    c.done(op, constant)
}

fn elements(c: &Converter<'_>, source: Type, ty: Type, bits: &[u64]) -> Result<Attr> {
    let lane = c.cx.element_type(ty).unwrap_or(ty);
    let bits = bits.iter().map(|&bits| held_bits(c, source, lane, bits)).collect::<Result<Vec<_>>>()?;
    match *c.cx.ty(ty) {
        TypeKind::Array { length, .. } if length as usize > limits::CONSTANT_ELEMENTS => {
            c.decline(format!("a constant holds at most {} elements", limits::CONSTANT_ELEMENTS))
        }
        TypeKind::Array { element, length, .. } => Ok(array_attr(c.cx, element, length, bits)),
        TypeKind::Vector(_) => Ok(c.cx.dense_attr(ty, bits)),
        _ => Ok(c.cx.scalar_attr(ty, bits[0])),
    }
}

/// The value of a constant array.
pub(super) fn array_attr(cx: &Context, element: Type, length: u32, bits: Vec<u64>) -> Attr {
    let shape = Some([length.into()].into_iter().collect());
    cx.dense_attr(cx.intern_type(TypeKind::Tensor { shape, element, encoding: None }), bits)
}

/// The bits of the scalar of type `held` that stands for one of type `source`.
fn held_bits(c: &Converter<'_>, source: Type, held: Type, bits: u64) -> Result<u64> {
    if source == Type::INDEX && held == Type::I32 {
        // Signed ops would misread the upper half of the unsigned range. LLVM takes it, so `opt` does too.
        let most = if c.is_partial() { u32::MAX.into() } else { i32::MAX.into() };
        if !(i32::MIN.into()..=most).contains(&(bits as i64)) {
            let message = format!("{} does not fit an index of 32 bits", bits as i64);
            return Err(Diagnostic::error(Loc::UNKNOWN, message).with_help("compile with --index-width 64"));
        }
    }
    Ok(match (c.cx.as_float(source), c.cx.as_float(held)) {
        (Some(narrow), Some(wide)) if narrow != wide => wide.to_bits(narrow.to_f64(bits)),
        _ => c.cx.wrap_int(source, bits as i64) as u64,
    })
}
