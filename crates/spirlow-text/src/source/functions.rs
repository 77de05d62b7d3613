//! The modules and the functions of `builtin`, `func` and `gpu`.

use spirlow_dialects::{builtin, func, gpu};
use spirlow_ir::{Attr, AttrKind, Name, Op, OpKind, Result, Type, Value};

use crate::Syntax;
use crate::parser::{Argument, OpState, Parser};
use crate::printer::Printer;

const HANDLER: &str = "offloadingHandler";
/// The keyword of each kind of attribution, and the attribute that holds its buffers' dictionaries.
const ATTRIBUTIONS: [(&str, &str); 2] = [("workgroup", "workgroup_attrib_attrs"), ("private", "private_attrib_attrs")];

pub(super) fn syntax(kind: OpKind) -> Option<Syntax> {
    Some(match kind {
        builtin::MODULE | gpu::MODULE => Syntax { parse: parse_module, print: print_module },
        gpu::BINARY => Syntax { parse: parse_binary, print: print_binary },
        func::FUNC => Syntax { parse: parse_func, print: print_func },
        gpu::FUNC => Syntax { parse: parse_gpu_func, print: print_gpu_func },
        func::CALL_INDIRECT => Syntax { parse: parse_call_indirect, print: print_call_indirect },
        _ => return None,
    })
}

/// `@name <handler>`
fn parse_name_and_handler(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    state.set(Name::SYM_NAME, p.symbol_name()?);
    if p.eat("<") {
        let handler = p.attr()?;
        p.set(state, HANDLER, handler);
        p.expect(">")?;
    }
    Ok(())
}

fn print_name_and_handler(p: &mut Printer<'_>, op: Op) {
    if let Some(name) = p.name_attr(op, Name::SYM_NAME) {
        p.text(" ");
        p.symbol(name);
    }
    if let Some(handler) = p.named_attr(op, HANDLER) {
        p.text(" <");
        p.attr(handler);
        p.text(">");
    }
}

/// `@name <handler> [targets] attributes {...} { ... }`. A builtin module has no handler or targets, and needs no name.
fn parse_module(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    if state.kind == gpu::MODULE {
        parse_name_and_handler(p, state)?;
        if p.at("[") {
            state.set(Name::TARGETS, p.attr()?);
        }
    } else if p.at("@") {
        state.set(Name::SYM_NAME, p.symbol_name()?);
    }
    p.optional_keyword_attr_dict(state)?;
    let region = p.region(&[])?;
    p.ensure_block(region);
    state.regions.push(region);
    Ok(())
}

fn print_module(p: &mut Printer<'_>, op: Op) -> Option<()> {
    print_name_and_handler(p, op);
    if let Some(targets) = p.ir.attr(op, Name::TARGETS) {
        p.text(" ");
        p.attr(targets);
    }
    p.keyword_attr_dict(op, &[Name::SYM_NAME, Name::TARGETS, p.cx.name(HANDLER)]);
    p.text(" ");
    p.region_body(p.ir.regions(op)[0], true);
    Some(())
}

/// `@name <handler> {attributes} [objects]`
fn parse_binary(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let text = p.cx.name("#gpu.select_object");
    p.set(state, HANDLER, p.cx.intern_attr(AttrKind::Opaque { text, ty: None }));
    parse_name_and_handler(p, state)?;
    p.optional_attr_dict(state)?;
    let objects = p.attr()?;
    p.set(state, "objects", objects);
    Ok(())
}

fn print_binary(p: &mut Printer<'_>, op: Op) -> Option<()> {
    // The custom form always gives a handler, so an op without one has none.
    let objects = p.named_attr(op, HANDLER).and(p.named_attr(op, "objects"))?;
    print_name_and_handler(p, op);
    p.other_attrs(op, &["sym_name", HANDLER, "objects"]);
    p.text(" ");
    p.attr(objects);
    Some(())
}

fn parse_func(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    p.optional_visibility(state);
    state.set(Name::SYM_NAME, p.symbol_name()?);
    let signature = p.signature()?;
    signature.apply(p.cx, state);
    p.optional_keyword_attr_dict(state)?;
    p.optional_body(state, &signature.arguments)
}

fn print_func(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.visibility_and_name(op)?;
    p.signature(op)?;
    p.keyword_attr_dict(op, &Printer::FUNCTION_ATTRS);
    p.optional_body(op);
    Some(())
}

/// `workgroup(%a : type) private(%b : type)`, which are appended to the arguments of the op's region.
pub(super) fn parse_attributions(p: &mut Parser<'_>, state: &mut OpState, arguments: &mut Vec<Argument>) -> Result<()> {
    for (keyword, attrs_name) in ATTRIBUTIONS {
        let start = arguments.len();
        if p.eat(keyword) {
            p.list("(", ")", |p| p.argument().map(|argument| arguments.push(argument)))?;
        }
        if let Some(attrs) = Argument::attrs_of(p.cx, &arguments[start..]) {
            p.set(state, attrs_name, attrs);
        }
        if keyword == "workgroup" {
            state.set(Name::WORKGROUP_ATTRIBUTIONS, p.cx.int_attr(Type::I64, (arguments.len() - start) as i64));
        }
    }
    Ok(())
}

pub(super) fn print_attributions(p: &mut Printer<'_>, op: Op, buffers: &[Value]) -> Option<()> {
    // The custom form always gives a count, so an op without one has none.
    let count = p.cx.int_value(p.ir.attr(op, Name::WORKGROUP_ATTRIBUTIONS)?)?;
    let (workgroup, private) = buffers.split_at_checked(count as usize)?;
    for ((keyword, attrs_name), buffers) in ATTRIBUTIONS.into_iter().zip([workgroup, private]) {
        if !buffers.is_empty() {
            let attrs = p.named_attr(op, attrs_name).and_then(|attrs| p.cx.as_array(attrs)).unwrap_or_default();
            write!(p, " {keyword}(");
            p.list(buffers.iter().enumerate(), |p, (index, &buffer)| {
                p.typed_values(&[buffer]);
                p.argument_attrs(attrs.get(index).copied());
            });
            p.text(")");
        }
    }
    Some(())
}

/// `@name(arguments) -> results workgroup(...) private(...) kernel attributes {...} { ... }`
fn parse_gpu_func(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    state.set(Name::SYM_NAME, p.symbol_name()?);
    let mut signature = p.signature()?;
    signature.apply(p.cx, state);
    parse_attributions(p, state, &mut signature.arguments)?;
    if p.eat("kernel") {
        state.set(Name::GPU_KERNEL, Attr::UNIT);
    }
    p.optional_keyword_attr_dict(state)?;
    state.regions.push(p.region(&signature.arguments)?);
    Ok(())
}

fn print_gpu_func(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (cx, name) = (p.cx, p.name_attr(op, Name::SYM_NAME)?);
    let inputs = cx.as_function(cx.type_value(p.ir.attr(op, Name::FUNCTION_TYPE)?)?)?.inputs.len();
    p.text(" ");
    p.symbol(name);
    p.signature(op)?;
    print_attributions(p, op, p.body_arguments(op)?.get(inputs..)?)?;
    p.flag(op, "gpu.kernel", " kernel");
    let mut elided = vec![Name::SYM_NAME, Name::FUNCTION_TYPE, Name::ARG_ATTRS, Name::RES_ATTRS];
    elided.extend([Name::GPU_KERNEL, Name::WORKGROUP_ATTRIBUTIONS]);
    elided.extend(ATTRIBUTIONS.map(|(_, attrs_name)| cx.name(attrs_name)));
    p.keyword_attr_dict(op, &elided);
    p.optional_body(op);
    Some(())
}

/// `%callee(%arguments) : type of the callee`
fn parse_call_indirect(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (callee, arguments) = (p.operand()?, p.operands_in("(", ")")?);
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    let function = p.function_type()?;
    state.results.extend_from_slice(&function.results);
    p.add_operand(state, callee, p.cx.function_type(&function.inputs, &function.results))?;
    p.add_operands(state, &arguments, &function.inputs)
}

fn print_call_indirect(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (&callee, arguments) = p.ir.operands(op).split_first()?;
    p.value_after(" ", callee);
    p.values_in("(", arguments, ")");
    p.attr_dict(op, &[]);
    p.type_after(" : ", callee);
    Some(())
}
