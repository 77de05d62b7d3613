//! The ops of the `affine` dialect.

use spirlow_dialects::affine;
use spirlow_dialects::arith::AtomicKind;
use spirlow_ir::{
    AffineExpr, AffineMap, Attr, AttrKind, Context, Name, Op, OpKind, Result, Shape, Type, TypeKind, Value,
};

use super::memref::{PREFETCH_ATTRS, parse_prefetch_hints, print_prefetch_hints};
use crate::Syntax;
use crate::parser::{AffineInputs, OpState, Parser};
use crate::printer::Printer;

/// One end of a loop's range.
#[derive(Clone, Copy)]
struct End {
    /// What picks one of several bounds.
    keyword: &'static str,
    for_map: &'static str,
    parallel_map: &'static str,
    groups: &'static str,
}

const LOWER: End =
    End { keyword: "max", for_map: "lowerBoundMap", parallel_map: "lowerBoundsMap", groups: "lowerBoundsGroups" };
const UPPER: End =
    End { keyword: "min", for_map: "upperBoundMap", parallel_map: "upperBoundsMap", groups: "upperBoundsGroups" };

pub(super) fn syntax(kind: OpKind) -> Option<Syntax> {
    Some(match kind {
        affine::APPLY | affine::MIN | affine::MAX => Syntax { parse: parse_evaluation, print: print_evaluation },
        affine::LOAD | affine::STORE | affine::VECTOR_LOAD | affine::VECTOR_STORE | affine::PREFETCH => {
            Syntax { parse: parse_access, print: print_access }
        }
        affine::FOR => Syntax { parse: parse_for, print: print_for },
        affine::IF => Syntax { parse: parse_if, print: print_if },
        affine::PARALLEL => Syntax { parse: parse_parallel, print: print_parallel },
        affine::DELINEARIZE_INDEX => Syntax { parse: parse_delinearize, print: print_delinearize },
        affine::LINEARIZE_INDEX => Syntax { parse: parse_linearize, print: print_linearize },
        _ => return None,
    })
}

fn map_of(cx: &Context, attr: Attr) -> Option<&AffineMap> {
    match cx.attr(attr) {
        AttrKind::AffineMap(map) => Some(map),
        AttrKind::IntegerSet(set) => Some(&set.map),
        _ => None,
    }
}

/// `#map(%dimensions)[%symbols]`, which may also be a set.
fn parse_application(p: &mut Parser<'_>, state: &mut OpState) -> Result<Attr> {
    let (loc, attr) = (p.loc(), p.attr()?);
    let Some(map) = map_of(p.cx, attr) else { return Err(p.fault(state, loc, "expected an affine map or set")) };
    let dims = p.indices_in(state, "(", ")")?;
    let symbols = if p.at("[") { p.indices_in(state, "[", "]")? } else { 0 };
    if (dims, symbols) != (map.dims as usize, map.symbols as usize) {
        return Err(p.fault(state, loc, format_args!("expected {} dimensions and {} symbols", map.dims, map.symbols)));
    }
    Ok(attr)
}

fn print_application(p: &mut Printer<'_>, attr: Attr, operands: &[Value]) -> Option<()> {
    let (dims, symbols) = operands.split_at_checked(map_of(p.cx, attr)?.dims as usize)?;
    p.attr(attr);
    p.values_in("(", dims, ")");
    if !symbols.is_empty() {
        p.values_in("[", symbols, "]");
    }
    Some(())
}

fn parse_evaluation(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let map = parse_application(p, state)?;
    state.set(Name::MAP, map);
    state.results.push(Type::INDEX);
    p.optional_attr_dict(state)
}

fn print_evaluation(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.text(" ");
    print_application(p, p.ir.attr(op, Name::MAP)?, p.ir.operands(op))?;
    p.attr_dict(op, &[Name::MAP]);
    Some(())
}

fn is_store(kind: OpKind) -> bool {
    matches!(kind, affine::STORE | affine::VECTOR_STORE)
}

fn moves_vector(kind: OpKind) -> bool {
    matches!(kind, affine::VECTOR_LOAD | affine::VECTOR_STORE)
}

/// `%value, %memref[%i + 1] : memref type, vector type`, with the parts that this kind of access has.
fn parse_access(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let value =
        if is_store(state.kind) { Some(p.operand().and_then(|value| p.expect(",").map(|()| value))?) } else { None };
    let (memref, (map, inputs)) = (p.operand()?, p.affine_map_of_values("[", "]")?);
    state.set(Name::MAP, map);
    if state.kind == affine::PREFETCH {
        parse_prefetch_hints(p, state)?;
    }
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    let (ty, element) = p.expect_memref(state)?;
    let moved = if moves_vector(state.kind) { p.expect(",").and_then(|()| p.ty())? } else { element };
    match value {
        Some(value) => p.add_operand(state, value, moved)?,
        None => state.results.extend((state.kind != affine::PREFETCH).then_some(moved)),
    }
    p.add_operand(state, memref, ty)?;
    p.add_operands_of(state, &inputs, Type::INDEX)
}

fn print_access(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (ir, kind) = (p.ir, p.ir.kind(op));
    let (leading, inputs) = ir.operands(op).split_at(1 + usize::from(is_store(kind)));
    p.values_in(" ", leading, "[");
    p.affine_map_of_values(ir.attr(op, Name::MAP)?, inputs)?;
    p.text("]");
    if kind == affine::PREFETCH {
        print_prefetch_hints(p, op)?;
        p.other_attrs(op, &[&PREFETCH_ATTRS[..], &["map"]].concat());
    } else {
        p.attr_dict(op, &[Name::MAP]);
    }
    p.type_after(" : ", *leading.last()?);
    if moves_vector(kind) {
        p.type_after(", ", ir.results(op).next().unwrap_or(leading[0]));
    }
    Some(())
}

/// An integer, a value, or a map with its operands. Gives the number of operands.
fn parse_bound(p: &mut Parser<'_>, state: &mut OpState, end: End) -> Result<usize> {
    let (picks, loc, before) = (p.eat(end.keyword), p.loc(), state.operands.len());
    let lone = |symbols, result| AttrKind::AffineMap(AffineMap { dims: 0, symbols, results: vec![result] });
    let map = if p.at_operand() {
        p.operand_of(state, Type::INDEX)?;
        p.cx.intern_attr(lone(1, AffineExpr::Symbol(0)))
    } else if let Some(bound) = p.optional_integer()? {
        p.cx.intern_attr(lone(0, AffineExpr::Constant(bound)))
    } else {
        parse_application(p, state)?
    };
    if !picks && map_of(p.cx, map).is_some_and(|map| map.results.len() > 1) {
        return Err(p.fault(state, loc, format_args!("needs '{}' before a bound with several results", end.keyword)));
    }
    p.set(state, end.for_map, map);
    Ok(state.operands.len() - before)
}

fn print_bound(p: &mut Printer<'_>, op: Op, end: End, operands: &[Value]) -> Option<()> {
    let attr = p.named_attr(op, end.for_map)?;
    match (&p.cx.as_affine_map(attr)?.results[..], operands) {
        (&[AffineExpr::Constant(bound)], []) => p.signed(bound),
        ([AffineExpr::Symbol(0)], &[bound]) => p.value(bound),
        ([_], _) => print_application(p, attr, operands)?,
        _ => {
            write!(p, "{} ", end.keyword);
            print_application(p, attr, operands)?;
        }
    }
    Some(())
}

/// `%i = lower to upper step 2 iter_args(%a = %x) -> (f32) { ... }`
fn parse_for(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let counter = p.argument_of(Type::INDEX)?;
    let lower = p.expect("=").and_then(|()| parse_bound(p, state, LOWER))?;
    let upper = p.expect("to").and_then(|()| parse_bound(p, state, UPPER))?;
    let step = if p.eat("step") { p.integer()? } else { 1 };
    p.set(state, "step", p.cx.int_attr(Type::INDEX, step));
    let mut arguments = p.carried_values(state, "iter_args")?;
    state.set_segments(p.cx, &[lower, upper, arguments.len()]);
    arguments.insert(0, counter);
    p.body(state, &arguments, affine::YIELD)?;
    p.optional_attr_dict(state)
}

fn print_for(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let ((&counter, carried), step) =
        (p.body_arguments(op)?.split_first()?, p.cx.int_value(p.named_attr(op, "step")?)?);
    p.value_after(" ", counter);
    p.text(" = ");
    print_bound(p, op, LOWER, p.group(op, 0))?;
    p.text(" to ");
    print_bound(p, op, UPPER, p.group(op, 1))?;
    if step != 1 {
        write!(p, " step {step}");
    }
    p.assignments(" iter_args", carried, p.group(op, 2));
    p.arrow_list(op);
    p.body(op, 0);
    p.other_attrs(op, &[LOWER.for_map, UPPER.for_map, "step"]);
    Some(())
}

fn parse_if(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let set = parse_application(p, state)?;
    p.set(state, "condition", set);
    p.arms(state, affine::YIELD)
}

fn print_if(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.text(" ");
    print_application(p, p.named_attr(op, "condition")?, p.ir.operands(op))?;
    p.arrow_types(op);
    p.arms(op);
    p.other_attrs(op, &["condition"]);
    Some(())
}

/// `(%a + 1, max(%b, 0))`: a bound, or several, for each loop.
fn parse_bounds(p: &mut Parser<'_>, state: &mut OpState, end: End) -> Result<()> {
    let (mut inputs, mut results, mut groups) = (AffineInputs::default(), Vec::new(), Vec::new());
    p.list("(", ")", |p| {
        let (several, before) = (p.eat(end.keyword), results.len());
        let mut bound = |p: &mut _| Parser::affine_expr(p, &mut inputs).map(|bound| results.push(bound));
        if several { p.list("(", ")", bound) } else { bound(p) }?;
        groups.push((results.len() - before) as u64);
        Ok(())
    })?;
    let cx = p.cx;
    let map = AffineMap { dims: inputs.dims.len() as u32, symbols: inputs.symbols.len() as u32, results };
    let shape = Some(Shape::from_slice(&[groups.len() as i64]));
    let list = cx.intern_type(TypeKind::Tensor { shape, element: Type::I32, encoding: None });
    p.set(state, end.parallel_map, cx.intern_attr(AttrKind::AffineMap(map)));
    p.set(state, end.groups, cx.dense_attr(list, groups));
    p.add_operands_of(state, &inputs.dims, Type::INDEX)?;
    p.add_operands_of(state, &inputs.symbols, Type::INDEX)
}

/// Takes the operands that it prints off the front of `operands`.
fn print_bounds(p: &mut Printer<'_>, op: Op, end: End, operands: &mut &[Value]) -> Option<()> {
    let map = p.cx.as_affine_map(p.named_attr(op, end.parallel_map)?)?;
    let (dims, symbols) = (operands.split_off(..map.dims as usize)?, operands.split_off(..map.symbols as usize)?);
    let (groups, mut results) = (p.cx.int_list(p.named_attr(op, end.groups)?)?, map.results.iter());
    p.text(" (");
    p.list(groups, |p, size| {
        if size > 1 {
            write!(p, "{}(", end.keyword);
        }
        p.list(results.by_ref().take(size as usize), |p, bound| p.affine_expr_of_values(bound, dims, symbols));
        p.text(if size > 1 { ")" } else { "" });
    });
    p.text(")");
    Some(())
}

/// `(%i) = (0) to (%n) step (2) reduce ("addf") -> (f32) { ... }`
fn parse_parallel(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let variables = p.induction_variables()?;
    p.expect("=").and_then(|()| parse_bounds(p, state, LOWER))?;
    p.expect("to").and_then(|()| parse_bounds(p, state, UPPER))?;
    let (mut steps, mut reductions) = (Shape::new(), Shape::new());
    if p.eat("step") {
        p.list("(", ")", |p| p.integer().map(|step| steps.push(step)))?;
    } else {
        steps.resize(variables.len(), 1);
    }
    if p.eat("reduce") {
        p.list("(", ")", |p| p.quoted_enum_value(AtomicKind::MNEMONIC).map(|kind| reductions.push(kind.into())))?;
    }
    p.set(state, "steps", p.cx.int_array_attr(Type::I64, &steps));
    p.set(state, "reductions", p.cx.int_array_attr(Type::I64, &reductions));
    state.results = p.optional_arrow_types()?;
    p.body(state, &variables, affine::YIELD)?;
    p.optional_attr_dict(state)
}

fn print_parallel(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let list = |name| p.cx.int_list(p.named_attr(op, name)?);
    let (steps, reductions, mut operands) = (list("steps")?, list("reductions")?, p.ir.operands(op));
    p.values_in(" (", p.body_arguments(op)?, ") =");
    print_bounds(p, op, LOWER, &mut operands)?;
    p.text(" to");
    print_bounds(p, op, UPPER, &mut operands)?;
    if steps.iter().any(|&step| step != 1) {
        p.text(" step (");
        p.list(steps, |p, step| p.signed(step));
        p.text(")");
    }
    if !reductions.is_empty() {
        p.text(" reduce (");
        p.list(reductions.into_iter().filter_map(|kind| AtomicKind::from_u32(kind as u32)), |p, kind| {
            p.string(kind.name())
        });
        p.text(")");
    }
    p.arrow_list(op);
    p.body(op, 0);
    p.other_attrs(op, &["steps", "reductions", LOWER.parallel_map, LOWER.groups, UPPER.parallel_map, UPPER.groups]);
    Some(())
}

/// `keyword (%size, 4) {attributes} : types`. Gives the number of dynamic sizes.
fn parse_basis(p: &mut Parser<'_>, state: &mut OpState, keyword: &str) -> Result<usize> {
    let (basis, sizes) = p.expect(keyword).and_then(|()| p.mixed_list("(", ")"))?;
    p.set(state, "static_basis", basis);
    p.add_operands_of(state, &sizes, Type::INDEX)?;
    p.optional_attr_dict(state)?;
    state.results = p.colon_types()?;
    Ok(sizes.len())
}

fn print_basis(p: &mut Printer<'_>, op: Op, opening: &str) -> Option<()> {
    p.mixed_list(op, "static_basis", 1, [opening, ")"])?;
    p.other_attrs(op, &["static_basis", "disjoint"]);
    p.text(" : ");
    p.types_of(p.ir.results(op));
    Some(())
}

fn parse_delinearize(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    p.operand_of(state, Type::INDEX)?;
    parse_basis(p, state, "into").map(drop)
}

fn print_delinearize(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.ir.results(op).next()?;
    p.value_after(" ", p.ir.operand(op, 0));
    print_basis(p, op, " into (")
}

fn parse_linearize(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    p.flag(state, "disjoint", "disjoint");
    let sizes = [p.indices_in(state, "[", "]")?, parse_basis(p, state, "by")?];
    state.set_segments(p.cx, &sizes);
    Ok(())
}

fn print_linearize(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.flag(op, "disjoint", " disjoint");
    p.values_in(" [", p.group(op, 0), "]");
    print_basis(p, op, " by (")
}
