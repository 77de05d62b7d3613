//! The device ops of the `gpu` dialect that a row cannot describe.

use spirlow_dialects::gpu::{self, ReduceKind};
use spirlow_ir::{Op, OpKind, Result, Type};

use crate::Syntax;
use crate::parser::{OpState, Parser};
use crate::printer::Printer;

const CLUSTER: [(&str, &str); 2] = [("size", "cluster_size"), ("stride", "cluster_stride")];

pub(super) fn syntax(kind: OpKind) -> Option<Syntax> {
    Some(match kind {
        gpu::ALL_REDUCE | gpu::SUBGROUP_REDUCE => Syntax { parse: parse_reduce, print: print_reduce },
        gpu::PRINTF => Syntax { parse: parse_printf, print: print_printf },
        gpu::WARP_EXECUTE_ON_LANE_0 => Syntax { parse: parse_warp, print: print_warp },
        _ => return None,
    })
}

/// `add %value uniform`, then a region or `cluster(size = 4, stride = 2)`, then the signature.
fn parse_reduce(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (loc, name, value) = (p.loc(), p.optional_keyword(), p.operand()?);
    p.flag(state, "uniform", "uniform");
    if state.kind == gpu::ALL_REDUCE {
        state.regions.push(p.region(&[])?);
    } else if p.eat("cluster") {
        let mut parts = CLUSTER.into_iter();
        p.list("(", ")", |p| {
            let Some((keyword, name)) = parts.next() else { return p.expected("')'") };
            p.expect(keyword).and_then(|()| p.expect("="))?;
            p.attr_of_type(Type::I32).map(|count| p.set(state, name, count))
        })?;
    }
    p.optional_attr_dict(state)?;
    let function = p.expect(":").and_then(|()| p.function_type())?;
    state.results.extend_from_slice(&function.results);
    p.add_operands(state, &[value], &function.inputs)?;

    let Some(name) = name else { return Ok(()) };
    // LLVM 17 has one minimum and one maximum for all types.
    let on_floats = p.cx.as_float(p.cx.lane_type(function.inputs[0])).is_some();
    let kind = match name {
        "min" => Some(if on_floats { ReduceKind::MinNumF } else { ReduceKind::MinSI }),
        "max" => Some(if on_floats { ReduceKind::MaxNumF } else { ReduceKind::MaxSI }),
        _ => ReduceKind::from_name(name),
    };
    let kind = kind.ok_or_else(|| p.fault(state, loc, format_args!("has no reduction named '{name}'")))?;
    p.set(state, "op", kind.attr(p.cx));
    Ok(())
}

fn print_reduce(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (cx, ir) = (p.cx, p.ir);
    if let Some(kind) = p.named_attr(op, "op") {
        write!(p, " {}", ReduceKind::from_attr(cx, kind)?.name());
    }
    p.value_after(" ", ir.operand(op, 0));
    p.flag(op, "uniform", " uniform");
    if let &[region] = ir.regions(op) {
        p.text(" ");
        p.region(region);
    }
    match CLUSTER.map(|(_, name)| cx.int_value(p.named_attr(op, name)?)) {
        [Some(size), None | Some(1)] => write!(p, " cluster(size = {size})"),
        [Some(size), Some(stride)] => write!(p, " cluster(size = {size}, stride = {stride})"),
        [None, _] => {}
    }
    p.other_attrs(op, &["op", "uniform", CLUSTER[0].1, CLUSTER[1].1]);
    p.text(" : ");
    p.op_signature(op);
    Some(())
}

/// `"format", %a, %b : i32, f32`. LLVM 19 and older print no comma after the format.
fn parse_printf(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let format = p.string_attr()?;
    p.set(state, "format", format);
    p.optional_attr_dict(state)?;
    if p.eat(",") || at_typed_operands(p) {
        p.typed_operands(state)?;
    }
    Ok(())
}

/// Whether the values that come next are operands, and not the names of the next op's results.
fn at_typed_operands(p: &mut Parser<'_>) -> bool {
    let start = p.loc();
    let mut name = || {
        p.at_operand() && p.argument_of(Type::NONE).is_ok() && (!p.eat("#") || p.integer::<u32>().is_ok()) && p.eat(",")
    };
    while name() {}
    let found = p.loc() != start && p.eat(":") && p.at_type();
    p.rewind(start);
    found
}

fn print_printf(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (format, values) = (p.named_attr(op, "format")?, p.ir.operands(op));
    p.text(" ");
    p.attr(format);
    p.other_attrs(op, &["format"]);
    p.text(if values.is_empty() { "" } else { ", " });
    p.typed_values(values);
    Some(())
}

/// `(%lane)[32] args(%a : f32) -> (f32) { ... }`
fn parse_warp(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    p.indices_in(state, "(", ")")?;
    let size = p.expect("[").and_then(|()| p.attr_of_type(Type::I64))?;
    p.set(state, "warp_size", size);
    p.expect("]")?;
    if p.eat("args") {
        p.expect("(").and_then(|()| p.typed_operands(state)).and_then(|_| p.expect(")"))?;
    }
    state.results = p.optional_arrow_types()?;
    p.body(state, &[], gpu::YIELD)?;
    p.optional_attr_dict(state)
}

fn print_warp(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let ((lane, arguments), size) = (p.ir.operands(op).split_at(1), p.cx.int_value(p.named_attr(op, "warp_size")?)?);
    p.values_in("(", lane, ")");
    write!(p, "[{size}]");
    if !arguments.is_empty() {
        p.text(" args(");
        p.typed_values(arguments);
        p.text(")");
    }
    p.arrow_list(op);
    p.text(" ");
    p.region(p.ir.regions(op)[0]);
    p.other_attrs(op, &["warp_size"]);
    Some(())
}
