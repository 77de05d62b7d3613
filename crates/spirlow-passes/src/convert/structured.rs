//! `scf` to structured selections and loops. Carried values become block arguments, never variables.

use spirlow_dialects::{scf, spv};
use spirlow_ir::{Block, Name, NewOp, Op, Result, Type, Value, Values};

use super::Converter;
use super::branches::{branch, branch_if};
use crate::emit::{Emit, joined, known_int};
use spirlow_dialects::arith::{self, IntPredicate};

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    match c.b.ir.kind(op) {
        scf::IF => conditional(c, op),
        scf::INDEX_SWITCH => switch(c, op),
        scf::FOR => counted_loop(c, op),
        scf::WHILE => general_loop(c, op),
        scf::EXECUTE_REGION => inline_region(c, op),
        _ => c.no_rule(),
    }
}

pub(super) fn inline_region(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let &[block] = c.b.ir.blocks(c.b.ir.regions(op)[0]) else { return c.decline("its region has several blocks") };
    c.tys(&c.b.ir.result_types(op))?;
    let results = c.inline_block(block, &[])?;
    c.done_with(op, &results)
}

/// Ends the last of `blocks` with a merge of `results`, and wraps them in a selection or a loop back in `home`.
pub(super) fn close(c: &mut Converter<'_>, home: Block, is_loop: bool, blocks: &[Block], results: &[Value]) -> Values {
    c.b.block = blocks[blocks.len() - 1];
    c.b.effect(spv::Merge, results);
    c.b.block = home;
    let (kind, control) = match is_loop {
        true => (spv::Loop, (Name::LOOP_CONTROL, c.cx.enum_attr(spv::attrs::LOOP_CONTROL, 0))),
        false => (spv::Selection, (Name::SELECTION_CONTROL, c.cx.enum_attr(spv::attrs::SELECTION_CONTROL, 0))),
    };
    let (regions, results) = (&[c.b.ir.new_region(blocks)], &c.b.ir.types_of(results));
    let construct = c.b.op(NewOp { results, regions, attrs: &[control], ..NewOp::of(kind) });
    c.b.ir.results(construct).collect()
}

/// Converts each region of `op` into a block that branches to a new merge block, which comes last.
fn arms(c: &mut Converter<'_>, op: Op) -> Result<smallvec::SmallVec<[Block; 4]>> {
    let types = c.tys(&c.b.ir.result_types(op))?;
    let merge = c.b.ir.new_block(&types);
    let mut blocks = smallvec::smallvec![c.b.ir.new_block(&[])];
    for position in 0..c.b.ir.regions(op).len() {
        let Some(source) = c.b.ir.entry(c.b.ir.regions(op)[position]) else { continue };
        c.b.block = c.b.ir.new_block(&[]);
        blocks.push(c.b.block);
        let yielded = c.inline_block(source, &[])?;
        branch(c, merge, &yielded);
    }
    blocks.push(merge);
    c.b.block = blocks[0];
    Ok(blocks)
}

fn close_selection(c: &mut Converter<'_>, op: Op, home: Block, blocks: &[Block]) -> Result<()> {
    let merged = Values::from_slice(c.b.ir.args(blocks[blocks.len() - 1]));
    let results = close(c, home, false, blocks, &merged);
    c.done_with(op, &results)
}

fn conditional(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (home, condition) = (c.b.block, c.operand(op, 0)?);
    let blocks = arms(c, op)?;
    // With no `else`, the third block is the merge block.
    branch_if(c, condition, [(blocks[1], &[]), (blocks[2], &[])]);
    close_selection(c, op, home, &blocks)
}

fn switch(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let (cx, home, selector) = (c.cx, c.b.block, c.operand(op, 0)?);
    let cases = c.b.ir.attr(op, Name::CASES).and_then(|cases| cx.int_list(cases)).unwrap_or_default();
    if let Some(case) = cases.iter().find(|&&case| cx.wrap_int(c.types.index, case) != case) {
        return c.decline(format!("the case {case} does not fit an index of {} bits", c.types.options.index_width));
    }
    let blocks = arms(c, op)?;
    let mut attrs = vec![
        (Name::OPERAND_SEGMENT_SIZES, cx.dense_array_attr(Type::I32, &[1, 0, 0])),
        (Name::CASE_OPERAND_SEGMENTS, cx.dense_array_attr(Type::I32, &vec![0; cases.len()])),
    ];
    if !cases.is_empty() {
        let ty = cx.vector_type(&[cases.len() as i64], c.types.index);
        attrs.push((Name::LITERALS, cx.dense_attr(ty, cases.iter().map(|&case| case as u64).collect())));
    }
    let successors = &blocks[1..blocks.len() - 1];
    c.b.op(NewOp { operands: &[selector], attrs: &attrs, successors, ..NewOp::of(spv::Switch) });
    close_selection(c, op, home, &blocks)
}

/// The blocks of a loop in the order that the dialect wants, with the entry already branching to the header.
pub(super) struct LoopBlocks {
    pub(super) header: Block,
    pub(super) latch: Block,
    pub(super) merge: Block,
    pub(super) carried: Values,
    entry: Block,
    home: Block,
}

impl LoopBlocks {
    /// Leaves the cursor in the header.
    pub(super) fn open(c: &mut Converter<'_>, initial: &[Value]) -> Self {
        let header = c.b.ir.new_block(&c.b.ir.types_of(initial));
        let [entry, latch, merge] = [(); 3].map(|()| c.b.ir.new_block(&[]));
        let home = std::mem::replace(&mut c.b.block, entry);
        branch(c, header, initial);
        c.b.block = header;
        Self { header, latch, merge, carried: Values::from_slice(c.b.ir.args(header)), entry, home }
    }

    /// Branches from the cursor to a new block, and goes there.
    pub(super) fn enter(c: &mut Converter<'_>) -> Block {
        let block = c.b.ir.new_block(&[]);
        branch(c, block, &[]);
        c.b.block = block;
        block
    }

    /// Leaves the loop unless `condition` holds, and goes on in a new block.
    fn continue_if(&self, c: &mut Converter<'_>, condition: Value) -> Block {
        let block = c.b.ir.new_block(&[]);
        branch_if(c, condition, [(block, &[]), (self.merge, &[])]);
        c.b.block = block;
        block
    }

    /// Branches from the cursor to the latch, and goes there.
    fn enter_latch(&self, c: &mut Converter<'_>) {
        branch(c, self.latch, &[]);
        c.b.block = self.latch;
    }

    /// Ends the latch, where the cursor is, with the back edge.
    pub(super) fn close(&self, c: &mut Converter<'_>, body: &[Block], next: &[Value], results: &[Value]) -> Values {
        // NVIDIA's compiler crashes on a back edge that passes a boolean from before the loop, so each is made anew.
        let renewed = |&value: &Value| match c.b.type_of(value) {
            ty if c.cx.lane_type(ty) == Type::I1 && !c.is_opencl() => c.b.value(spv::LogicalOr, ty, &[value, value]),
            _ => value,
        };
        let next: Values = next.iter().map(renewed).collect();
        branch(c, self.header, &next);
        close(c, self.home, true, &[&[self.entry, self.header], body, &[self.latch, self.merge]].concat(), results)
    }
}

fn counted_loop(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let Some(source) = c.b.ir.body(op) else { return c.no_rule() };
    let (operands, counter_type) = (c.operands(op)?, c.b.ir.operand_type(op, 0));
    let [upper, step] = [1, 2].map(|position| c.b.ir.operand(op, position));
    let unsigned = c.b.ir.attr(op, Name::UNSIGNED_CMP).is_some();
    let may_wrap = may_wrap(c, counter_type, upper, step, unsigned);

    let blocks = LoopBlocks::open(c, &joined(&operands[..1], &operands[3..]));
    let counter = blocks.carried[0];
    let in_range = if c.types.is_native(counter_type) && counter_type != Type::I1 {
        c.b.value(if unsigned { spv::ULessThan } else { spv::SLessThan }, Type::I1, &[counter, operands[1]])
    } else {
        let (counter, less) =
            (c.as_source(counter, counter_type), if unsigned { IntPredicate::Ult } else { IntPredicate::Slt });
        c.through_source(|b| joined(&[b.cmpi(less, counter, upper)], &[]))?[0]
    };
    let body = blocks.continue_if(c, in_range);
    let yielded = c.inline_block(source, &blocks.carried)?;
    blocks.enter_latch(c);
    let next = if may_wrap {
        let counter = c.as_source(counter, counter_type);
        c.through_source(|b| {
            let (left, stepped) = (b.binary(arith::SUBI, upper, counter), b.binary(arith::ADDI, counter, step));
            let has_room = b.cmpi(IntPredicate::Ugt, left, step);
            joined(&[b.select(has_room, stepped, upper)], &[])
        })?[0]
    } else {
        c.b.value(spv::IAdd, c.b.type_of(counter), &[counter, operands[2]])
    };
    let results = blocks.close(c, &[body], &joined(&[next], &yielded), &blocks.carried[1..]);
    keep_loop_control(c, op);
    c.done_with(op, &results)
}

/// Whether the last step could carry the counter past its type's range, and so start the loop over.
///
/// An `index` that is only known at run time is taken to fit, as everywhere else.
fn may_wrap(c: &Converter<'_>, counter: Type, upper: Value, step: Value, unsigned: bool) -> bool {
    let width = c.cx.int_width(counter).unwrap_or(c.types.options.index_width).min(64);
    let known = |value| known_int(c.cx, c.b.ir, value).map(i128::from);
    match (known(upper), known(step)) {
        _ if width == 1 => true,
        (_, Some(1)) => false,
        (Some(upper @ 0..), Some(step @ 0..)) => upper + step > 1 << (width - u32::from(!unsigned)),
        _ => counter != Type::INDEX,
    }
}

fn general_loop(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let [Some(before), Some(after)] = [0, 1].map(|position| c.b.ir.entry(c.b.ir.regions(op)[position])) else {
        return c.no_rule();
    };
    c.tys(&c.b.ir.result_types(op))?;
    let initial = c.operands(op)?;
    let blocks = LoopBlocks::open(c, &initial);
    // The test has a block of its own, since a construct nested in it would split the header from its merge.
    let test = LoopBlocks::enter(c);
    let tested = c.inline_block(before, &blocks.carried)?;
    let body = blocks.continue_if(c, tested[0]);
    let yielded = c.inline_block(after, &tested[1..])?;
    blocks.enter_latch(c);
    let results = blocks.close(c, &[test, body], &yielded, &tested[1..]);
    keep_loop_control(c, op);
    c.done_with(op, &results)
}

/// Hands a `spirv.loop_control` hint on to the loop that was just built.
fn keep_loop_control(c: &mut Converter<'_>, source: Op) {
    let is_hint = |&&(name, _): &&_| c.cx.text(name) == spv::attrs::LOOP_CONTROL;
    if let (Some(&(_, hint)), Some(built)) = (c.b.ir.attrs(source).iter().find(is_hint), c.b.ir.terminator(c.b.block)) {
        c.b.ir.set_attr(built, Name::LOOP_CONTROL, hint);
    }
}
