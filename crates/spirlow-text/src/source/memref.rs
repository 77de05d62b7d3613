//! The ops of the `memref` dialect that a row cannot describe.

use spirlow_dialects::memref;
use spirlow_ir::{AffineExpr, AffineMap, Attr, AttrKind, Name, Op, OpKind, Result, Type, TypeKind};

use crate::Syntax;
use crate::parser::{OpState, Operand, Operands, Parser};
use crate::printer::Printer;

const WINDOW: [&str; 3] = ["static_offsets", "static_sizes", "static_strides"];
const WINDOW_LABELS: [[&str; 2]; 3] = [["to", "offset"], [",", "sizes"], [",", "strides"]];
pub(super) const PREFETCH_ATTRS: [&str; 3] = ["isWrite", "localityHint", "isDataCache"];

pub(super) fn syntax(kind: OpKind) -> Option<Syntax> {
    Some(match kind {
        memref::SUBVIEW | memref::REINTERPRET_CAST => Syntax { parse: parse_window, print: print_window },
        memref::EXPAND_SHAPE | memref::COLLAPSE_SHAPE => Syntax { parse: parse_regrouping, print: print_regrouping },
        memref::TRANSPOSE => Syntax { parse: parse_transpose, print: print_transpose },
        memref::GLOBAL => Syntax { parse: parse_global, print: print_global },
        memref::ALLOCA_SCOPE => Syntax { parse: parse_alloca_scope, print: print_alloca_scope },
        memref::PREFETCH => Syntax { parse: parse_prefetch, print: print_prefetch },
        memref::DISTINCT_OBJECTS => Syntax { parse: parse_distinct_objects, print: print_distinct_objects },
        _ => return None,
    })
}

/// `{attributes} : source type`, a keyword and the result type, which end the form of each view.
fn parse_view_types(
    p: &mut Parser<'_>,
    state: &mut OpState,
    source: Operand,
    indices: &[Operand],
    keyword: &str,
) -> Result<()> {
    p.optional_attr_dict(state)?;
    let ty = p.colon_type()?;
    p.expect(keyword)?;
    state.results.push(p.ty()?);
    p.add_operand(state, source, ty)?;
    p.add_operands_of(state, indices, Type::INDEX)
}

/// `%source[offsets] [sizes] [strides]`, or `%source to offset: [..], sizes: [..], strides: [..]`
fn parse_window(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (source, mut indices, mut segments) = (p.operand()?, Operands::new(), [1; 4]);
    for (position, name) in WINDOW.into_iter().enumerate() {
        if state.kind == memref::REINTERPRET_CAST {
            WINDOW_LABELS[position].into_iter().chain([":"]).try_for_each(|token| p.expect(token))?;
        }
        let (list, operands) = p.mixed_list("[", "]")?;
        p.set(state, name, list);
        segments[position + 1] = operands.len();
        indices.extend(operands);
    }
    state.set_segments(p.cx, &segments);
    parse_view_types(p, state, source, &indices, "to")
}

fn print_window(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let openings = match p.ir.kind(op) {
        memref::SUBVIEW => ["[", " [", " ["],
        _ => [" to offset: [", ", sizes: [", ", strides: ["],
    };
    p.value_after(" ", p.ir.operand(op, 0));
    for (position, (name, opening)) in WINDOW.into_iter().zip(openings).enumerate() {
        p.mixed_list(op, name, position + 1, [opening, "]"])?;
    }
    p.other_attrs(op, &WINDOW);
    p.conversion_types(op, " to ");
    Some(())
}

/// `%source [[0, 1], [2]] output_shape [2, 4, %n]`
fn parse_regrouping(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (source, mut sizes) = (p.operand()?, Operands::new());
    state.set(Name::REASSOCIATION, p.attr()?);
    if state.kind == memref::EXPAND_SHAPE && p.eat("output_shape") {
        let (shape, dynamic) = p.mixed_list("[", "]")?;
        state.set(Name::STATIC_OUTPUT_SHAPE, shape);
        sizes = dynamic;
    }
    parse_view_types(p, state, source, &sizes, "into")
}

fn print_regrouping(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let groups = p.ir.attr(op, Name::REASSOCIATION)?;
    p.values_in(" ", &p.ir.operands(op)[..1], " ");
    p.attr(groups);
    if p.ir.kind(op) == memref::EXPAND_SHAPE {
        p.mixed_list(op, "static_output_shape", 1, [" output_shape [", "]"])?;
    }
    p.attr_dict(op, &[Name::REASSOCIATION, Name::STATIC_OUTPUT_SHAPE]);
    p.conversion_types(op, " into ");
    Some(())
}

/// `%source (i, j) -> (j, i)`
fn parse_transpose(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (source, mut axes, mut results) = (p.operand()?, rustc_hash::FxHashMap::default(), Vec::new());
    let mut dims = 0;
    p.list("(", ")", |p| {
        axes.insert(p.keyword()?, dims);
        dims += 1;
        Ok(())
    })?;
    p.expect("->")?;
    p.list("(", ")", |p| {
        let Some(&axis) = axes.get(p.peek_keyword()) else { return p.error("expected one of the map's dimensions") };
        results.push(AffineExpr::Dim(axis));
        p.keyword().map(drop)
    })?;
    state.set(Name::PERMUTATION, p.cx.intern_attr(AttrKind::AffineMap(AffineMap { dims, symbols: 0, results })));
    parse_view_types(p, state, source, &[], "to")
}

fn print_transpose(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let map = p.cx.as_affine_map(p.ir.attr(op, Name::PERMUTATION)?).filter(|map| map.symbols == 0)?;
    p.values_in(" ", &p.ir.operands(op)[..1], " (");
    p.list(0..map.dims, |p, axis| write!(p, "d{axis}"));
    p.text(") -> (");
    let axes =
        map.results.iter().filter_map(|result| if let AffineExpr::Dim(axis) = result { Some(axis) } else { None });
    p.list(axes, |p, axis| write!(p, "d{axis}"));
    p.text(")");
    p.attr_dict(op, &[Name::PERMUTATION]);
    p.conversion_types(op, " to ");
    Some(())
}

/// The type of the initial value of a global of type `ty`.
fn contents_type(cx: &spirlow_ir::Context, ty: Type) -> Option<Type> {
    let memref = cx.as_memref(ty).filter(|memref| memref.has_static_shape())?;
    Some(cx.intern_type(TypeKind::Tensor {
        shape: Some(memref.shape.clone()),
        element: memref.element,
        encoding: None,
    }))
}

/// `"private" constant @name : memref<2xf32> = dense<[1.0, 2.0]>`
fn parse_global(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    if p.at("\"") {
        state.set(Name::SYM_VISIBILITY, p.string_attr()?);
    }
    p.flag(state, "constant", "constant");
    state.set(Name::SYM_NAME, p.symbol_name()?);
    let ty = p.colon_type()?;
    let Some(contents) = contents_type(p.cx, ty) else {
        return Err(p.fault(state, state.loc, "type must be a memref of static shape"));
    };
    state.set(Name::TYPE, p.cx.type_attr(ty));
    if p.eat("=") {
        state.set(Name::INITIAL_VALUE, if p.eat("uninitialized") { Attr::UNIT } else { p.attr_of_type(contents)? });
    }
    p.optional_attr_dict(state)
}

fn print_global(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (cx, ir) = (p.cx, p.ir);
    let (name, ty) = (p.name_attr(op, Name::SYM_NAME)?, cx.type_value(ir.attr(op, Name::TYPE)?)?);
    if let Some(visibility) = ir.attr(op, Name::SYM_VISIBILITY) {
        p.text(" ");
        p.attr(visibility);
    }
    p.flag(op, "constant", " constant");
    p.text(" ");
    p.symbol(name);
    p.text(" : ");
    p.ty(ty);
    match ir.attr(op, Name::INITIAL_VALUE) {
        None => {}
        Some(Attr::UNIT) => p.text(" = uninitialized"),
        Some(value) => {
            p.text(" = ");
            p.attr(value);
            let unsaid = format!(" : {}", spirlow_dialects::spell_type(cx, contents_type(cx, ty)?));
            let length = p.out.strip_suffix(&unsaid)?.len();
            p.out.truncate(length);
        }
    }
    p.attr_dict(op, &[Name::SYM_VISIBILITY, Name::CONSTANT, Name::SYM_NAME, Name::TYPE, Name::INITIAL_VALUE]);
    Some(())
}

fn parse_alloca_scope(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    state.results = p.optional_arrow_types()?;
    p.body(state, &[], memref::ALLOCA_SCOPE_RETURN)?;
    p.optional_attr_dict(state)
}

fn print_alloca_scope(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.arrow_list(op);
    p.body(op, 0);
    p.attr_dict(op, &[]);
    Some(())
}

/// `, read, locality<3>, data`
pub(super) fn parse_prefetch_hints(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let choice = |p: &mut Parser<'_>, yes, no| match p.expect(",").map(|()| p.eat(yes))? {
        true => Ok(Attr::TRUE),
        false if p.eat(no) => Ok(Attr::FALSE),
        false => p.expected(format_args!("'{yes}' or '{no}'")),
    };
    let is_write = choice(p, "write", "read")?;
    [",", "locality", "<"].into_iter().try_for_each(|token| p.expect(token))?;
    let locality = p.attr_of_type(Type::I32)?;
    p.expect(">")?;
    let hints = [is_write, locality, choice(p, "data", "instr")?];
    PREFETCH_ATTRS.into_iter().zip(hints).for_each(|(name, hint)| p.set(state, name, hint));
    Ok(())
}

pub(super) fn print_prefetch_hints(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let [is_write, locality, is_data] = PREFETCH_ATTRS.map(|name| p.cx.int_value(p.named_attr(op, name)?));
    let (access, cache) = (if is_write? != 0 { "write" } else { "read" }, if is_data? != 0 { "data" } else { "instr" });
    write!(p, ", {access}, locality<{}>, {cache}", locality?);
    Some(())
}

fn parse_prefetch(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (memref, indices) = (p.operand()?, p.operands_in("[", "]")?);
    parse_prefetch_hints(p, state)?;
    let ty = p.colon_type()?;
    p.add_operand(state, memref, ty)?;
    p.add_operands_of(state, &indices, Type::INDEX)
}

fn print_prefetch(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (&memref, indices) = p.ir.operands(op).split_first()?;
    p.value_after(" ", memref);
    p.values_in("[", indices, "]");
    print_prefetch_hints(p, op)?;
    p.type_after(" : ", memref);
    Some(())
}

fn parse_distinct_objects(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let operands = p.operands()?;
    p.optional_attr_dict(state)?;
    let types = p.colon_types()?;
    p.add_operands(state, &operands, &types)?;
    state.results = types;
    Ok(())
}

fn print_distinct_objects(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.values_in(" ", p.ir.operands(op), "");
    p.attr_dict(op, &[]);
    p.text(" : ");
    p.types_of(p.ir.operands(op));
    Some(())
}
