//! The rules of `scf` and `cf`.

use rustc_hash::FxHashSet;
use spirlow_dialects::{cf, scf};
use spirlow_ir::{AttrKind, Name, OpKind, Result, Type, Types};

use crate::subject::{Subject, ensure, refuse};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let parents: &[OpKind] = match s.kind() {
        scf::YIELD => &[scf::FOR, scf::IF, scf::WHILE, scf::INDEX_SWITCH, scf::EXECUTE_REGION],
        scf::CONDITION => &[scf::WHILE],
        scf::REDUCE => &[scf::PARALLEL],
        scf::REDUCE_RETURN => &[scf::REDUCE],
        scf::FORALL_IN_PARALLEL => &[scf::FORALL],
        scf::PARALLEL => return parallel(s),
        scf::FORALL => return forall(s),
        scf::INDEX_SWITCH => return index_switch(s),
        cf::SWITCH => return switch(s),
        cf::COND_BR => {
            let weights = s.ints("branch_weights");
            let usable = weights.is_empty() || weights.len() == 2 && weights.iter().any(|&weight| weight != 0);
            ensure!(s, usable, "needs two branch weights that are not both zero");
            return Ok(());
        }
        _ => return Ok(()),
    };
    s.expect_parent(parents).map(drop)
}

pub(super) fn regions(s: &Subject<'_>) -> Result<()> {
    let (ir, results) = (s.ir, s.ir.result_types(s.op));
    let arm = |region| s.expect_yield(s.expect_block(region, &[])?, scf::YIELD, &results);
    match s.kind() {
        scf::FOR => {
            s.expect_types("the results", &results, &ir.types_of(&s.operands()[3..]))?;
            let arguments: Types = std::iter::once(s.operand_type(0)).chain(results.iter().copied()).collect();
            s.expect_yield(s.expect_block(0, &arguments)?, scf::YIELD, &results)
        }
        scf::IF if ir.entry(ir.regions(s.op)[1]).is_none() => {
            ensure!(s, results.is_empty(), "must have an else block if defining values");
            arm(0)
        }
        scf::IF | scf::INDEX_SWITCH => (0..ir.regions(s.op).len()).try_for_each(arm),
        scf::WHILE => {
            let inits = ir.types_of(s.operands());
            let condition = s.expect_terminator(s.expect_block(0, &inits)?, scf::CONDITION)?;
            s.expect_types("the values of 'scf.condition'", &ir.types_of(&ir.operands(condition)[1..]), &results)?;
            s.expect_yield(s.expect_block(1, &results)?, scf::YIELD, &inits)
        }
        scf::EXECUTE_REGION => {
            s.expect_block(0, &[])?;
            let yields = |&&block: &&_| ir.terminator(block).is_some_and(|last| ir.kind(last) == scf::YIELD);
            let mut exits = ir.blocks(ir.regions(s.op)[0]).iter().filter(yields);
            exits.try_for_each(|&block| s.expect_yield(block, scf::YIELD, &results))
        }
        scf::PARALLEL => {
            let body = s.expect_block(0, &Types::from_elem(Type::INDEX, s.group(0).len()))?;
            s.expect_yield(body, scf::REDUCE, &results)
        }
        scf::REDUCE => reduce(s),
        scf::FORALL => {
            let mut arguments = Types::from_elem(Type::INDEX, s.ints("staticStep").len());
            arguments.extend(results);
            s.expect_terminator(s.expect_block(0, &arguments)?, scf::FORALL_IN_PARALLEL).map(drop)
        }
        scf::FORALL_IN_PARALLEL => {
            // The ops that may stand here write slices of tensors, and none of them has a row.
            let known = ir.ops(s.expect_block(0, &[])?).iter().any(|&op| spirlow_dialects::row(ir.kind(op)).is_some());
            ensure!(s, !known, "may only hold ops that combine results in parallel");
            Ok(())
        }
        _ => Ok(()),
    }
}

fn reduce(s: &Subject<'_>) -> Result<()> {
    s.expect_count("reduction regions", s.ir.regions(s.op).len(), s.operands().len())?;
    s.ir.types_of(s.operands()).into_iter().enumerate().try_for_each(|(region, ty)| {
        let end = s.at(s.expect_terminator(s.expect_block(region, &[ty; 2])?, scf::REDUCE_RETURN)?);
        end.expect_type("its value", end.operand_type(0), ty)
    })
}

fn index_switch(s: &Subject<'_>) -> Result<()> {
    let cases = s.ints("cases");
    s.expect_count("case regions", s.ir.regions(s.op).len() - 1, cases.len())?;
    let mut seen = FxHashSet::default();
    match cases.into_iter().find(|&case| !seen.insert(case)) {
        Some(case) => refuse!(s, "has duplicate case value: {case}"),
        None => Ok(()),
    }
}

fn switch(s: &Subject<'_>) -> Result<()> {
    let cases = s.ir.successors(s.op).len() - 1;
    let Some(values) = s.ir.attr(s.op, Name::CASE_VALUES) else { return s.expect_count("case values", 0, cases) };
    let AttrKind::Dense { ty, .. } = *s.cx.attr(values) else { refuse!(s, "needs dense integers as its case values") };
    s.expect_type("the type of the case values", s.cx.lane_type(ty), s.operand_type(0))?;
    s.expect_count("case values", s.cx.int_list(values).map_or(0, |values| values.len()), cases)
}

fn parallel(s: &Subject<'_>) -> Result<()> {
    let steps = s.group(2);
    ensure!(s, !steps.is_empty(), "needs at least one loop");
    s.expect_count("lower bounds", s.group(0).len(), steps.len())?;
    s.expect_count("upper bounds", s.group(1).len(), steps.len())?;
    let constant = |&step| {
        let source = s.ir.defining_op(step).filter(|&op| s.ir.kind(op) == spirlow_dialects::arith::CONSTANT)?;
        s.cx.int_value(s.ir.attr(source, Name::VALUE)?)
    };
    ensure!(s, steps.iter().filter_map(constant).all(|step| step > 0), "constant step operand must be positive");
    s.expect_types("the results", &s.ir.result_types(s.op), &s.ir.types_of(s.group(3)))
}

fn forall(s: &Subject<'_>) -> Result<()> {
    let loops = s.mixed_list("staticStep", 2)?.len();
    s.expect_count("lower bounds", s.mixed_list("staticLowerBound", 0)?.len(), loops)?;
    s.expect_count("upper bounds", s.mixed_list("staticUpperBound", 1)?.len(), loops)?;
    s.expect_types("the results", &s.ir.result_types(s.op), &s.ir.types_of(s.group(3)))
}
