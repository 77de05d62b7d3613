//! `arith.select` and `ub.poison`.

use spirlow_dialects::{arith, ub};
use spirlow_ir::{Attr, AttrKind, Context, Name, Op, OpKind, Result, Type};

use crate::Syntax;
use crate::parser::{OpState, Parser};
use crate::printer::Printer;

pub(super) fn syntax(kind: OpKind) -> Option<Syntax> {
    Some(match kind {
        arith::SELECT => Syntax { parse: parse_select, print: print_select },
        ub::POISON => Syntax { parse: parse_poison, print: print_poison },
        _ => return None,
    })
}

/// `%condition, %a, %b : vector<4xi1>, vector<4xf32>`. A condition of type `i1` is left unsaid.
fn parse_select(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let operands = p.operands()?;
    p.optional_attr_dict(state)?;
    let first = p.colon_type()?;
    let (condition, ty) = if p.eat(",") { (first, p.ty()?) } else { (Type::I1, first) };
    state.results.push(ty);
    p.add_operands(state, &operands, &[condition, ty, ty])
}

fn print_select(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let ir = p.ir;
    p.values_in(" ", ir.operands(op), "");
    p.attr_dict(op, &[]);
    p.text(" : ");
    if ir.operand_type(op, 0) != Type::I1 {
        p.ty(ir.operand_type(op, 0));
        p.text(", ");
    }
    p.ty(ir.result_type(op));
    Some(())
}

/// `<#attribute> : type`, where the attribute is mostly left out.
fn parse_poison(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    p.optional_attr_dict(state)?;
    if p.eat("<") {
        let value = p.attr()?;
        if !is_plain_poison(p.cx, value) {
            state.set(Name::VALUE, value);
        }
        p.expect(">")?;
    }
    state.results.push(p.colon_type()?);
    Ok(())
}

fn is_plain_poison(cx: &Context, value: Attr) -> bool {
    matches!(*cx.attr(value), AttrKind::Opaque { text, ty: None } if cx.text(text) == "#ub.poison")
}

fn print_poison(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.attr_dict(op, &[Name::VALUE]);
    if let Some(value) = p.ir.attr(op, Name::VALUE).filter(|&value| !is_plain_poison(p.cx, value)) {
        p.text(" <");
        p.attr(value);
        p.text(">");
    }
    p.type_after(" : ", p.ir.result(op));
    Some(())
}
