//! The ops of `scf` that have regions, and `cf.switch`.

use spirlow_dialects::{cf, scf};
use spirlow_ir::{Block, Name, NewOp, Op, OpKind, Result, Shape, Type};

use super::shared::Arguments;
use crate::Syntax;
use crate::parser::{OpState, Parser};
use crate::printer::Printer;

const FORALL_LISTS: [&str; 3] = ["staticLowerBound", "staticUpperBound", "staticStep"];
/// What comes before the lower bounds, the upper bounds and the steps of a parallel loop.
const BOUND_KEYWORDS: [&str; 3] = ["=", "to", "step"];

pub(super) fn syntax(kind: OpKind) -> Option<Syntax> {
    Some(match kind {
        scf::FOR => Syntax { parse: parse_for, print: print_for },
        scf::IF => Syntax { parse: parse_if, print: print_if },
        scf::WHILE => Syntax { parse: parse_while, print: print_while },
        scf::INDEX_SWITCH => Syntax { parse: parse_index_switch, print: print_index_switch },
        scf::EXECUTE_REGION => Syntax { parse: parse_execute_region, print: print_execute_region },
        scf::PARALLEL => Syntax { parse: parse_parallel, print: print_parallel },
        scf::REDUCE => Syntax { parse: parse_reduce, print: print_reduce },
        scf::FORALL => Syntax { parse: parse_forall, print: print_forall },
        scf::FORALL_IN_PARALLEL => Syntax { parse: parse_in_parallel, print: print_in_parallel },
        cf::SWITCH => Syntax { parse: parse_switch, print: print_switch },
        _ => return None,
    })
}

/// `unsigned %i = %lower to %upper step %step iter_args(%a = %x) -> (f32) : i32 { ... }`
fn parse_for(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    p.flag(state, "unsigned", "unsignedCmp");
    let mut counter = p.argument_of(Type::INDEX)?;
    let mut bound = |keyword| p.expect(keyword).and_then(|()| p.operand());
    let bounds = [bound("=")?, bound("to")?, bound("step")?];
    let mut arguments = p.carried_values(state, "iter_args")?;
    if p.eat(":") {
        counter.ty = p.ty()?;
    }
    p.add_operands_of(state, &bounds, counter.ty)?;
    state.operands.rotate_right(bounds.len());
    arguments.insert(0, counter);
    p.body(state, &arguments, scf::YIELD)?;
    p.optional_attr_dict(state)
}

fn print_for(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let ((&counter, carried), operands) = (p.body_arguments(op)?.split_first()?, p.ir.operands(op));
    p.flag(op, "unsignedCmp", " unsigned");
    p.value_after(" ", counter);
    [" = ", " to ", " step "].into_iter().zip(operands).for_each(|(text, &bound)| p.value_after(text, bound));
    p.assignments(" iter_args", carried, &operands[3..]);
    p.arrow_list(op);
    if p.ir.type_of(counter) != Type::INDEX {
        p.type_after("  : ", counter);
    }
    p.body(op, 0);
    p.attr_dict(op, &[Name::UNSIGNED_CMP]);
    Some(())
}

fn parse_if(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    p.operand_of(state, Type::I1)?;
    p.arms(state, scf::YIELD)
}

fn print_if(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.value_after(" ", p.ir.operand(op, 0));
    p.arrow_list(op);
    p.arms(op);
    p.attr_dict(op, &[]);
    Some(())
}

/// `(%a = %x) : (f32) -> i32 { ... } do { ... } attributes {...}`
fn parse_while(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let list = if p.at("(") { p.assignments()? } else { Default::default() };
    p.expect(":")?;
    let function = p.function_type()?;
    state.results.extend_from_slice(&function.results);
    let arguments = p.assign(state, list, &function.inputs)?;
    state.regions.push(p.region(&arguments)?);
    p.expect("do")?;
    state.regions.push(p.region(&[])?);
    p.optional_keyword_attr_dict(state)
}

fn print_while(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let ir = p.ir;
    p.assignments(" ", p.body_arguments(op)?, ir.operands(op));
    p.text(" : ");
    p.op_signature(op);
    p.body(op, 0);
    p.text(" do ");
    p.region(ir.regions(op)[1]);
    p.keyword_attr_dict(op, &[]);
    Some(())
}

/// `%selector -> f32 case 1 { ... } default { ... }`
fn parse_index_switch(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    p.operand_of(state, Type::INDEX)?;
    p.optional_attr_dict(state)?;
    if p.eat("->") {
        state.results = p.types()?;
    }
    let mut cases = Shape::new();
    while p.eat("case") {
        cases.push(p.integer()?);
        p.body(state, &[], scf::YIELD)?;
    }
    state.set(Name::CASES, p.cx.dense_array_attr(Type::I64, &cases));
    p.expect("default")?;
    p.body(state, &[], scf::YIELD)?;
    state.regions.rotate_right(1);
    Ok(())
}

fn print_index_switch(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let ir = p.ir;
    p.value_after(" ", ir.operand(op, 0));
    p.attr_dict(op, &[Name::CASES]);
    if ir.results(op).len() > 0 {
        p.text(" -> ");
        p.types_of(ir.results(op));
    }
    for (case, &region) in p.cx.int_list(ir.attr(op, Name::CASES)?)?.into_iter().zip(&ir.regions(op)[1..]) {
        p.newline();
        write!(p, "case {case} ");
        p.region(region);
    }
    p.newline();
    p.text("default");
    p.body(op, 0);
    Some(())
}

fn parse_execute_region(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    state.results = p.optional_arrow_types()?;
    p.flag(state, "no_inline", "no_inline");
    state.regions.push(p.region(&[])?);
    p.optional_attr_dict(state)
}

fn print_execute_region(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.arrow_types(op);
    p.flag(op, "no_inline", " no_inline");
    p.text(" ");
    p.region(p.ir.regions(op)[0]);
    p.other_attrs(op, &["no_inline"]);
    Some(())
}

/// `(%i) = (%lower) to (%upper) step (%step) init (%x) -> f32 { ... }`
fn parse_parallel(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (variables, mut sizes) = (p.induction_variables()?, [0; 4]);
    for (keyword, size) in BOUND_KEYWORDS.into_iter().zip(&mut sizes) {
        p.expect(keyword)?;
        *size = p.indices_in(state, "(", ")")?;
    }
    let inits = if p.eat("init") { p.operands_in("(", ")")? } else { Default::default() };
    let types = p.optional_arrow_types()?;
    p.add_operands(state, &inits, &types)?;
    (state.results, sizes[3]) = (types, inits.len());
    state.set_segments(p.cx, &sizes);
    p.body(state, &variables, scf::REDUCE)?;
    p.optional_attr_dict(state)
}

fn print_parallel(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.values_in(" (", p.body_arguments(op)?, ")");
    for (slot, keyword) in BOUND_KEYWORDS.into_iter().enumerate() {
        write!(p, " {keyword}");
        p.values_in(" (", p.group(op, slot), ")");
    }
    if !p.group(op, 3).is_empty() {
        p.values_in(" init (", p.group(op, 3), ")");
    }
    p.arrow_types(op);
    p.text(" ");
    p.region_body(p.ir.regions(op)[0], true);
    p.attr_dict(op, &[]);
    Some(())
}

/// `(%a, %b : f32, i32) { ... }, { ... }`. LLVM 17 prints `(%a) : f32 { ... }`.
fn parse_reduce(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    if p.eat("(") {
        let operands = p.operands()?;
        let closed = p.eat(")");
        let types = p.colon_types()?;
        p.add_operands(state, &operands, &types)?;
        if !closed {
            p.expect(")")?;
        }
        p.comma_list(|p| p.region(&[]).map(|region| state.regions.push(region)))?;
    }
    p.optional_attr_dict(state)
}

fn print_reduce(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let ir = p.ir;
    if ir.operands(op).is_empty() {
        // A dictionary here would be read as a region.
        return Some(());
    }
    p.text("(");
    p.typed_values(ir.operands(op));
    p.text(") ");
    p.list(ir.regions(op).iter().copied(), Printer::region);
    p.attr_dict(op, &[]);
    Some(())
}

/// `(%i) in (%n)`, or `(%i) = (0) to (%n) step (2)`; then `shared_outs(%a = %x) -> (types) { ... }`
fn parse_forall(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (mut arguments, mut sizes): (Arguments, _) = (p.induction_variables()?, [0; 4]);
    let is_normalized = p.at("in");
    for (slot, name) in FORALL_LISTS.into_iter().enumerate() {
        let (list, operands) = if is_normalized && slot != 1 {
            let entries = Shape::from_elem(i64::from(slot == 2), arguments.len());
            (p.cx.dense_array_attr(Type::I64, &entries), Default::default())
        } else {
            p.expect(if is_normalized { "in" } else { BOUND_KEYWORDS[slot] })?;
            p.mixed_list("(", ")")?
        };
        p.set(state, name, list);
        p.add_operands_of(state, &operands, Type::INDEX)?;
        sizes[slot] = operands.len();
    }
    arguments.extend(p.carried_values(state, "shared_outs")?);
    sizes[3] = state.results.len();
    state.set_segments(p.cx, &sizes);
    let region = p.region(&arguments)?;
    state.regions.push(region);
    let block = p.ensure_block(region);
    ensure_in_parallel(p, state, block);
    p.optional_attr_dict(state)
}

fn ensure_in_parallel(p: &mut Parser<'_>, state: &OpState, block: Block) {
    if p.ir.terminator(block).is_none_or(|last| p.ir.kind(last) != scf::FORALL_IN_PARALLEL) {
        let inner = p.ir.new_block(&[]);
        let regions = &[p.ir.new_region(&[inner])];
        let terminator = p.ir.create(NewOp { regions, ..NewOp::of(scf::FORALL_IN_PARALLEL) }, state.loc);
        p.ir.push_op(block, terminator);
    }
}

fn print_forall(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let (ir, list) = (p.ir, |name| p.cx.int_list(p.named_attr(op, name)?));
    let (lower, steps) = (list(FORALL_LISTS[0])?, list(FORALL_LISTS[2])?);
    let (variables, outputs) = p.body_arguments(op)?.split_at_checked(steps.len())?;
    p.values_in(" (", variables, ")");
    if lower.iter().all(|&bound| bound == 0) && steps.iter().all(|&step| step == 1) {
        p.mixed_list(op, FORALL_LISTS[1], 1, [" in (", ")"])?;
    } else {
        for (slot, keyword) in BOUND_KEYWORDS.into_iter().enumerate() {
            write!(p, " {keyword}");
            p.mixed_list(op, FORALL_LISTS[slot], slot, [" (", ")"])?;
        }
    }
    p.assignments(" shared_outs", outputs, p.group(op, 3));
    p.arrow_list(op);
    let says_something = !outputs.is_empty() || !ir.children(ir.terminator(ir.body(op)?)?).is_empty();
    p.text(" ");
    p.region_body(ir.regions(op)[0], says_something);
    p.other_attrs(op, &FORALL_LISTS);
    Some(())
}

fn parse_in_parallel(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let region = p.region(&[])?;
    p.ensure_block(region);
    state.regions.push(region);
    p.optional_attr_dict(state)
}

fn print_in_parallel(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.text(" ");
    p.region_body(p.ir.regions(op)[0], true);
    p.attr_dict(op, &[]);
    Some(())
}

/// `%flag : i32, [default: ^a(%x : f32), 1: ^b]`
fn parse_switch(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (flag, ty) = (p.operand()?, p.colon_type()?);
    p.add_operand(state, flag, ty)?;
    [",", "[", "default", ":"].into_iter().try_for_each(|token| p.expect(token))?;
    let default_count = p.successor_with_operands(state)?;
    let (mut values, mut counts) = (Vec::new(), Shape::new());
    while p.eat(",") {
        values.push(p.integer::<i128>()? as u64);
        p.expect(":")?;
        counts.push(p.successor_with_operands(state)? as i64);
    }
    p.expect("]")?;
    state.set(Name::CASE_OPERAND_SEGMENTS, p.cx.dense_array_attr(Type::I32, &counts));
    state.set_segments(p.cx, &[1, default_count, state.operands.len() - 1 - default_count]);
    if !values.is_empty() && p.cx.int_width(ty).is_some() {
        state.set(Name::CASE_VALUES, p.cx.dense_attr(p.cx.vector_type(&[values.len() as i64], ty), values));
    }
    p.optional_attr_dict(state)
}

fn print_switch(p: &mut Printer<'_>, op: Op) -> Option<()> {
    let ir = p.ir;
    let mut values =
        ir.attr(op, Name::CASE_VALUES).and_then(|values| p.cx.int_list(values)).unwrap_or_default().into_iter();
    p.text(" ");
    p.typed_values(&ir.operands(op)[..1]);
    p.text(", [");
    for (index, (block, passed)) in ir.edges(op).enumerate() {
        p.text(if index == 0 { "" } else { "," });
        p.newline();
        match index {
            0 => p.text("  default: "),
            _ => write!(p, "  {}: ", values.next()?),
        }
        p.successor_with_operands(block, passed);
    }
    p.newline();
    p.text("]");
    p.attr_dict(op, &[Name::CASE_VALUES, Name::CASE_OPERAND_SEGMENTS]);
    Some(())
}
