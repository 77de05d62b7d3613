//! Extracting from a composite and inserting into one.

use spirlow_dialects::spell_type;
use spirlow_ir::{Name, Op, Result, Type, bail};

use crate::parser::Operand;
use crate::{OpState, Parser, Printer, Syntax};

/// `%composite[0 : i32, 1 : i32] :`, and the type after it.
fn parse_place(p: &mut Parser<'_>, state: &mut OpState) -> Result<(Operand, Type)> {
    let composite = p.operand()?;
    state.set(Name::INDICES, p.attr()?);
    Ok((composite, p.colon_type()?))
}

fn print_place(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let indices = p.ir.attr(op, Name::INDICES)?;
    p.text(" ");
    p.values(p.ir.operands(op));
    p.attr(indices);
    p.colon_type(p.ir.operand_type(op, 0));
    Some(())
}

/// `%composite[0 : i32] : vector<2xf32>`
pub(super) const EXTRACT: Syntax = Syntax {
    parse: |p, state| {
        let (composite, mut ty) = parse_place(p, state)?;
        p.add_operand(state, composite, ty)?;
        let Some(indices) = state.attr(Name::INDICES).and_then(|indices| p.cx.int_list(indices)) else {
            bail!(state.loc, "the indices of 'spirv.CompositeExtract' must be an array of integers")
        };
        for index in indices {
            let Some(part) = p.cx.member_type(ty, index as usize) else {
                bail!(state.loc, "index {index} names no part of '{}'", spell_type(p.cx, ty))
            };
            ty = part;
        }
        state.results.push(ty);
        Ok(())
    },
    print: print_place,
};

/// `%object, %composite[0 : i32] : f32 into vector<2xf32>`
pub(super) const INSERT: Syntax = Syntax {
    parse: |p, state| {
        let object = p.operand()?;
        p.expect(",")?;
        let (composite, object_type) = parse_place(p, state)?;
        p.expect("into")?;
        let ty = p.ty()?;
        state.results.push(ty);
        p.add_operands(state, &[object, composite], &[object_type, ty])
    },
    print: |p, op| {
        print_place(p, op)?;
        p.text(" into ");
        p.ty(p.ir.result_type(op));
        Some(())
    },
};
