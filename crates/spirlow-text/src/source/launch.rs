//! The host ops of the `gpu` dialect: launches, and the ops that may run asynchronously.

use spirlow_dialects::gpu;
use spirlow_ir::{Name, Op, OpKind, Result, Type, Value};

use super::functions::{parse_attributions, print_attributions};
use super::shared::Arguments;
use crate::Syntax;
use crate::parser::{OpState, Operands, Parser};
use crate::printer::Printer;

/// The levels of a launch in the order of the text, each with its place among the three in the order of the operands.
const LEVELS: [(&str, usize); 3] = [("clusters", 2), ("blocks", 0), ("threads", 1)];
const SHARED_BYTES_SLOT: usize = 10;
const OUTLINED_NAMES: [&str; 2] = ["module", "function"];

pub(super) fn syntax(kind: OpKind) -> Option<Syntax> {
    Some(match kind {
        gpu::LAUNCH_FUNC => Syntax { parse: parse_launch_func, print: print_launch_func },
        gpu::LAUNCH => Syntax { parse: parse_launch, print: print_launch },
        gpu::ALLOC => Syntax { parse: parse_alloc, print: print_alloc },
        gpu::WAIT | gpu::DEALLOC | gpu::MEMCPY | gpu::MEMSET => Syntax { parse: parse_effect, print: print_effect },
        _ => return None,
    })
}

/// `async [%tokens]`. Gives the number of tokens.
fn parse_async(p: &mut Parser<'_>, state: &mut OpState) -> Result<usize> {
    let token = gpu::async_token_type(p.cx);
    state.results.extend(p.eat("async").then_some(token));
    let tokens = if p.at("[") { p.operands_in("[", "]")? } else { Operands::new() };
    p.add_operands_of(state, &tokens, token).map(|()| tokens.len())
}

/// Gives the operands after the tokens.
fn print_async<'a>(p: &mut Printer<'a>, op: Op) -> &'a [Value] {
    let (ir, tokens) = (p.ir, p.group(op, 0));
    if ir.results(op).len() > usize::from(ir.kind(op) == gpu::ALLOC) {
        p.text(" async");
    }
    if !tokens.is_empty() {
        p.values_in(" [", tokens, "]");
    }
    &ir.operands(op)[tokens.len()..]
}

/// `async [%tokens] %operands : types`
fn parse_effect(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    parse_async(p, state)?;
    if state.kind == gpu::WAIT {
        return p.optional_attr_dict(state);
    }
    let operands = p.operands()?;
    p.optional_attr_dict(state)?;
    let types = p.colon_types()?;
    p.add_operands(state, &operands, &types)?;
    p.optional_attr_dict(state)
}

fn print_effect(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (operands, attrs_first) = (print_async(p, op), p.ir.kind(op) == gpu::DEALLOC);
    if !operands.is_empty() {
        p.values_in(" ", operands, "");
        if attrs_first {
            p.attr_dict(op, &[]);
        }
        p.text(" : ");
        p.types_of(operands);
    }
    if !attrs_first {
        p.attr_dict(op, &[]);
    }
    Some(())
}

/// `async [%tokens] host_shared (%sizes)[%symbols] : type`
fn parse_alloc(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let tokens = parse_async(p, state)?;
    p.flag(state, "host_shared", "hostShared");
    let sizes = p.indices_in(state, "(", ")")?;
    let symbols = if p.at("[") { p.indices_in(state, "[", "]")? } else { 0 };
    state.set_segments(p.cx, &[tokens, sizes, symbols]);
    p.optional_attr_dict(state)?;
    state.results.insert(0, p.colon_type()?);
    Ok(())
}

fn print_alloc(p: &mut Printer<'_>, op: Op) -> Option<()> {
    print_async(p, op);
    p.flag(op, "hostShared", " host_shared");
    p.values_in(" (", p.group(op, 1), ")");
    if !p.group(op, 2).is_empty() {
        p.values_in("[", p.group(op, 2), "]");
    }
    p.other_attrs(op, &["hostShared"]);
    p.type_after(" : ", p.ir.result(op));
    Some(())
}

/// Reads each level that is there with `level`, which takes its place and gives its sizes. Then reads the type of
/// the sizes and the shared memory, and adds all these operands. Gives the segments that they fill.
fn parse_configuration<'a>(
    p: &mut Parser<'a>,
    state: &mut OpState,
    tokens: usize,
    mut level: impl FnMut(&mut Parser<'a>, usize) -> Result<Operands>,
) -> Result<Vec<usize>> {
    let mut sizes: [Operands; 3] = Default::default();
    for (keyword, place) in LEVELS {
        if keyword != "clusters" || p.at(keyword) {
            let loc = p.expect(keyword).map(|()| p.loc())?;
            sizes[place] = level(p, place)?;
            if sizes[place].len() != 3 {
                return Err(p.fault(state, loc, format_args!("expects three sizes for its {keyword}")));
            }
        }
    }
    let ty = if p.eat(":") { p.ty()? } else { Type::INDEX };
    let mut segments = vec![tokens];
    for sizes in sizes {
        p.add_operands_of(state, &sizes, ty)?;
        segments.extend([sizes.len() / 3; 3]);
    }
    let has_shared_memory = p.eat("dynamic_shared_memory_size");
    if has_shared_memory {
        p.operand_of(state, Type::I32)?;
    }
    segments.push(has_shared_memory.into());
    Ok(segments)
}

fn print_configuration(p: &mut Printer<'_>, op: Op, mut level: impl FnMut(&mut Printer<'_>, usize, &[Value])) {
    let sizes = &p.ir.operands(op)[p.group(op, 0).len()..];
    for (keyword, place) in LEVELS {
        if !p.group(op, 1 + 3 * place).is_empty() {
            write!(p, " {keyword}");
            level(p, place, &sizes[3 * place..][..3]);
        }
    }
    if p.ir.type_of(sizes[0]) != Type::INDEX {
        p.type_after(" : ", sizes[0]);
    }
    if let &[bytes] = p.group(op, SHARED_BYTES_SLOT) {
        p.value_after(" dynamic_shared_memory_size ", bytes);
    }
}

/// `async [%tokens] <%stream : type> @module::@kernel blocks in (..) threads in (..) args(%a : type)`
fn parse_launch_func(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let tokens = parse_async(p, state)?;
    let stream = if p.eat("<") { Some((p.operand()?, p.colon_type()?, p.expect(">")?)) } else { None };
    state.set(Name::KERNEL, p.symbol_ref()?);
    let mut segments =
        parse_configuration(p, state, tokens, |p, _| p.expect("in").and_then(|()| p.operands_in("(", ")")))?;
    let before = state.operands.len();
    if p.eat("args") {
        p.list("(", ")", |p| {
            let (operand, ty) = (p.operand()?, p.colon_type()?);
            p.add_operand(state, operand, ty)
        })?;
    }
    segments.extend([state.operands.len() - before, stream.is_some().into()]);
    if let Some((stream, ty, ())) = stream {
        p.add_operand(state, stream, ty)?;
    }
    state.set_segments(p.cx, &segments);
    p.optional_attr_dict(state)
}

fn print_launch_func(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (kernel, arguments) = (p.ir.attr(op, Name::KERNEL)?, p.group(op, gpu::KERNEL_OPERANDS_SLOT));
    print_async(p, op);
    if let stream @ [_] = p.group(op, gpu::KERNEL_OPERANDS_SLOT + 1) {
        p.text(" <");
        p.typed_values(stream);
        p.text(">");
    }
    p.text(" ");
    p.attr(kernel);
    print_configuration(p, op, |p, _, sizes| p.values_in(" in (", sizes, ")"));
    if !arguments.is_empty() {
        p.text(" args(");
        p.list(arguments, |p, &argument| p.typed_values(&[argument]));
        p.text(")");
    }
    p.attr_dict(op, &[Name::KERNEL]);
    Some(())
}

/// For the level at each place, which triples of the region's arguments are its ids and its sizes.
const ARGUMENT_TRIPLES: [[usize; 2]; 3] = [[0, 2], [1, 3], [4, 5]];

/// `blocks(%x, %y, %z) in (%nx = %a, %ny = %b, %nz = %c) threads(..) in (..) workgroup(..) { ... }`
fn parse_launch(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (tokens, mut triples): (_, [Arguments; 6]) = (parse_async(p, state)?, Default::default());
    let segments = parse_configuration(p, state, tokens, |p, place| {
        let ids = p.induction_variables()?;
        let (mut names, sizes) = p.expect("in").and_then(|()| p.assignments())?;
        if ids.len() != names.len() {
            return p.error("expected as many ids as sizes");
        }
        names.iter_mut().for_each(|name| name.ty = Type::INDEX);
        let [id_triple, size_triple] = ARGUMENT_TRIPLES[place];
        (triples[id_triple], triples[size_triple]) = (ids, names);
        Ok(sizes)
    })?;
    state.set_segments(p.cx, &segments);
    for name in OUTLINED_NAMES {
        if p.eat(name) {
            let symbol = p.expect("(").and_then(|()| p.symbol_ref())?;
            p.set(state, name, symbol);
            p.expect(")")?;
        }
    }
    let mut arguments = triples.concat();
    parse_attributions(p, state, &mut arguments)?;
    state.regions.push(p.region(&arguments)?);
    p.optional_attr_dict(state)
}

fn print_launch(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (arguments, mut used) = (p.body_arguments(op)?, 0);
    print_async(p, op);
    print_configuration(p, op, |p, place, sizes| {
        let [ids, names] = ARGUMENT_TRIPLES[place].map(|triple| &arguments[3 * triple..][..3]);
        p.values_in("(", ids, ")");
        p.assignments(" in ", names, sizes);
        used += ids.len() + names.len();
    });
    for name in OUTLINED_NAMES {
        if let Some(symbol) = p.named_attr(op, name) {
            write!(p, " {name}(");
            p.attr(symbol);
            p.text(")");
        }
    }
    print_attributions(p, op, &arguments[used..])?;
    p.optional_body(op);
    p.other_attrs(op, &[OUTLINED_NAMES[0], OUTLINED_NAMES[1], "workgroup_attributions"]);
    Some(())
}
