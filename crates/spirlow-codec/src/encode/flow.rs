//! Blocks, branches, and the regions of selections and loops.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use spirlow_dialects::spv;
use spirlow_ir::{Attr, Block, Entity, Loc, Name, Op, Region, Result, Value, bail, cfg};

use super::Encoder;
use super::arguments::Source;
use super::function::{Edge, Join};
use super::output::{Id, Section, Words};
use crate::limit;

/// The merge instruction that a block declares before its branch.
struct Merge {
    opcode: spirv::Op,
    words: Words,
}

impl<'a> Encoder<'a> {
    pub(super) fn function_blocks(&mut self, region: Region) -> Result<()> {
        let blocks = self.ir.blocks(region);
        self.label_blocks(blocks)?;
        for block in self.order(region, 0) {
            self.start_block(block)?;
            self.block(block, None)?;
        }
        Ok(())
    }

    /// The first block of the region goes on in the block at hand, and what follows the op goes on in its last.
    fn construct(&mut self, op: Op) -> Result<()> {
        let region = self.ir.regions(op)[0];
        let blocks = self.ir.blocks(region);
        let &[first, .., last] = blocks else { return Ok(()) };
        self.label_blocks(&blocks[1..])?;
        let is_loop = self.ir.kind(op) == spv::Loop;
        let control = self.ir.attr(op, if is_loop { Name::LOOP_CONTROL } else { Name::SELECTION_CONTROL });
        let control = control.map_or(Ok(0), |control| self.word(control))?;
        let (header, opcode, words) = match is_loop {
            true => (
                blocks[1],
                spirv::Op::LoopMerge,
                &[self.label(last)?, self.label(blocks[blocks.len() - 2])?, control][..],
            ),
            false => (first, spirv::Op::SelectionMerge, &[self.label(last)?, control][..]),
        };
        let mut merge = Some(Merge { opcode, words: Words::from_slice(words) });

        for block in self.order(region, if is_loop { 2 } else { 1 }).into_iter().filter(|&block| block != last) {
            if block != first {
                self.start_block(block)?;
            }
            self.block(block, merge.take_if(|_| block == header))?;
        }
        self.start_block(last)?;
        let yielded = self.ir.terminator(last).map_or(&[][..], |merge| self.ir.operands(merge));
        for (result, &value) in self.ir.results(op).zip(yielded) {
            self.define(result, self.value(value)?);
        }
        Ok(())
    }

    /// The blocks to emit, each after those that dominate it, and as written where that order will do. One that
    /// nothing reaches is left out, unless it has a number or is among the last `declared`.
    fn order(&self, region: Region, declared: usize) -> SmallVec<[Block; 8]> {
        let (ir, blocks) = (self.ir, self.ir.blocks(region));
        // Most regions have a branch to each block from one of the two before it, or from the entry.
        let follows = |index: usize| {
            let from = [index - 1, index.saturating_sub(2), 0];
            from.iter().any(|&from| cfg::successors(ir, blocks[from]).iter().take(2).any(|&to| to == blocks[index]))
        };
        if (1..blocks.len().saturating_sub(declared.min(1))).all(follows) {
            return SmallVec::from_slice(blocks);
        }

        let places: FxHashMap<Block, usize> = blocks.iter().copied().zip(0..).collect();
        let numbered = |block| ir.terminator(block).is_some_and(|op| ir.attr(op, Name::SPIRLOW_LABEL).is_some());
        let cfg::Dominators { order: reached, parents, .. } = cfg::Dominators::of(ir, region);
        let in_order =
            reached.iter().zip(parents).all(|(block, parent)| places[&reached[parent as usize]] <= places[block]);
        let mut live = vec![false; blocks.len()];
        reached.iter().for_each(|block| live[places[block]] = true);

        let mut kept = live.clone();
        let seeds = (0..blocks.len()).filter(|&index| index + declared >= blocks.len() || numbered(blocks[index]));
        let mut pending: Vec<usize> = seeds.collect();
        while let Some(index) = pending.pop() {
            if !std::mem::replace(&mut kept[index], true) {
                pending.extend(cfg::successors(ir, blocks[index]).iter().map(|to| places[to]));
            }
        }
        let written = (0..blocks.len()).filter(|&index| kept[index] && (in_order || !live[index]));
        reached.into_iter().filter(|_| !in_order).chain(written.map(|index| blocks[index])).collect()
    }

    fn label_blocks(&mut self, blocks: &[Block]) -> Result<()> {
        for &block in blocks {
            let id = match self.ir.terminator(block).and_then(|op| Some((op, self.ir.attr(op, Name::SPIRLOW_LABEL)?))) {
                Some((op, number)) => {
                    self.numbered_label(number, true).map_err(|error| error.or_at(self.ir.loc(op)))?
                }
                None => self.out.new_id(),
            };
            self.function.labels.insert(block, id);
        }
        Ok(())
    }

    fn numbered_label(&mut self, number: Attr, defines: bool) -> Result<Id> {
        let number = self.cx.int_value(number).ok_or_else(|| self.misfit(number, "the number of a label"))?;
        let (id, defined) = self.function.numbered.entry(number).or_insert_with(|| (self.out.new_id(), false));
        if defines && std::mem::replace(defined, true) {
            bail!(Loc::UNKNOWN, "two blocks of the function have the label {number}");
        }
        Ok(*id)
    }

    fn label(&self, block: Block) -> Result<Id> {
        match self.function.labels.get(block) {
            Some(id) => Ok(id),
            None => bail!(Loc::UNKNOWN, "a branch cannot go to the first block of a region"),
        }
    }

    fn start_label(&mut self, label: Id) -> Result<()> {
        self.function.current = label;
        self.out.emit(Section::Body, spirv::Op::Label, &[label])
    }

    fn start_block(&mut self, block: Block) -> Result<()> {
        let (ir, label) = (self.ir, self.label(block)?);
        // The arguments of the entry are the function's parameters.
        let args = if self.out.section(Section::Body).is_empty() { &[] } else { ir.args(block) };
        self.start_label(label)?;
        if !args.is_empty() {
            let position = self.out.section(Section::Body).len();
            self.function.joins.push(Join { block, label, position });
            args.iter().for_each(|arg| self.values[arg.index()] = self.out.new_id());
        }
        if let Some(attrs) = ir.terminator(block).and_then(|op| ir.attr(op, Name::SPIRLOW_BLOCK_ATTRS)) {
            for (index, &attrs) in self.list(attrs)?.iter().enumerate().take(1 + args.len()) {
                let id = if index == 0 { label } else { self.values[args[index - 1].index()] };
                self.annotate(id, self.dictionary(attrs)?)?;
            }
        }
        Ok(())
    }

    fn block(&mut self, block: Block, merge: Option<Merge>) -> Result<()> {
        let ir = self.ir;
        let Some((&terminator, ops)) = ir.ops(block).split_last() else { bail!(Loc::UNKNOWN, "a block is empty") };
        let at_end = |error: spirlow_ir::Diagnostic| error.or_at(ir.loc(terminator));
        let mut merge =
            merge.map_or_else(|| self.declared_merge(terminator).map_err(at_end), |merge| Ok(Some(merge)))?;
        let is_construct = |op: Op| matches!(ir.kind(op), spv::Selection | spv::Loop);

        // The back edge goes to this label, so the declaration cannot wait until after other constructs.
        if let Some(merge) =
            merge.take_if(|merge| merge.opcode == spirv::Op::LoopMerge && ops.iter().copied().any(is_construct))
        {
            let rest = self.out.new_id();
            self.out.emit(Section::Body, merge.opcode, &merge.words)?;
            self.out.emit(Section::Body, spirv::Op::Branch, &[rest])?;
            self.start_label(rest)?;
        }
        let trails =
            |&&op: &&Op| ir.kind(op) == spv::raw::Inst && ir.attr(op, Name::SPIRLOW_AFTER_TERMINATOR).is_some();
        let (ops, trailing) = ops.split_at(ops.len() - ops.iter().rev().take_while(trails).count());
        for &op in ops {
            let done = if is_construct(op) { self.construct(op) } else { self.instruction(op) };
            done.map_err(|error| error.or_at(ir.loc(op)))?;
        }
        self.function.in_prologue = false;
        match ir.successors(terminator) {
            [] => self.instruction(terminator).map_err(at_end)?,
            _ => self.branch(terminator, merge).map_err(at_end)?,
        }
        trailing.iter().try_for_each(|&op| self.instruction(op).map_err(|error| error.or_at(ir.loc(op))))
    }

    fn declared_merge(&mut self, terminator: Op) -> Result<Option<Merge>> {
        let Some(spelled) = self.ir.attr(terminator, Name::SPIRLOW_MERGE) else { return Ok(None) };
        let (instruction, arguments) = self.spelled_parts(spelled)?;
        let (opcode, labels) = match spirv::Op::from_u32(instruction.opcode.into()) {
            Some(opcode @ spirv::Op::SelectionMerge) if !arguments.is_empty() => (opcode, 1),
            Some(opcode @ spirv::Op::LoopMerge) if arguments.len() >= 2 => (opcode, 2),
            _ => return Err(self.misfit(spelled, "an OpSelectionMerge or an OpLoopMerge with its labels")),
        };
        let mut words =
            arguments[..labels].iter().map(|&number| self.numbered_label(number, false)).collect::<Result<_>>()?;
        self.push_inputs(&mut words, instruction, labels, Source::of(&arguments[labels..]))?;
        Ok(Some(Merge { opcode, words }))
    }

    fn branch(&mut self, op: Op, merge: Option<Merge>) -> Result<()> {
        let ir = self.ir;
        // A phi has one value for each block before it. A second edge with other values gets a block of its own.
        let mut detours = Vec::new();
        let mut targets = Words::new();
        let mut passed: FxHashMap<Id, &[Value]> = FxHashMap::default();
        let repeats = match ir.successors(op) {
            [_] => false,
            [a, b] => a == b,
            _ => true,
        };
        for (block, values) in ir.edges(op) {
            let to = self.label(block)?;
            let mut target = to;
            if !values.is_empty() {
                match passed.get(&to) {
                    None => self.function.edges.push(Edge { from: self.function.current, to, values }),
                    Some(earlier) if self.same_values(earlier, values) => {}
                    Some(_) => {
                        target = self.out.new_id();
                        self.function.edges.push(Edge { from: target, to, values });
                        detours.push((target, to));
                    }
                }
                if repeats {
                    passed.entry(to).or_insert(values);
                }
            }
            targets.push(target);
        }

        let (opcode, words) = self.branch_operands(op, targets)?;
        self.line(Section::Body, op)?;
        if let Some(merge) = merge {
            self.out.emit(Section::Body, merge.opcode, &merge.words)?;
        }
        self.out.emit(Section::Body, opcode, &words)?;
        for (detour, to) in detours {
            self.start_label(detour)?;
            self.out.emit(Section::Body, spirv::Op::Branch, &[to])?;
        }
        Ok(())
    }

    fn same_values(&self, a: &[Value], b: &[Value]) -> bool {
        a.iter().zip(b).all(|(&a, &b)| a == b || self.value(a).is_ok_and(|id| self.value(b) == Ok(id)))
    }

    fn branch_operands(&mut self, op: Op, mut words: Words) -> Result<(spirv::Op, Words)> {
        let ir = self.ir;
        match ir.kind(op) {
            spv::Branch => Ok((spirv::Op::Branch, words)),
            spv::BranchConditional => {
                words.insert(0, self.value(ir.operand(op, 0))?);
                if let Some(weights) = ir.attr(op, Name::BRANCH_WEIGHTS) {
                    self.push_literals(&mut words, weights)?;
                }
                Ok((spirv::Op::BranchConditional, words))
            }
            spv::Switch => {
                let (selector, cases) = (ir.operand(op, 0), &words[1..]);
                limit::check(cases.len(), limit::CASES, "cases in a switch")?;
                let literals =
                    ir.attr(op, Name::LITERALS).and_then(|literals| self.cx.int_list(literals)).unwrap_or_default();
                let mut operands = Words::from_slice(&[self.value(selector)?, words[0]]);
                for (&literal, &label) in literals.iter().zip(cases) {
                    self.push_number(&mut operands, ir.type_of(selector), literal as u64)?;
                    operands.push(label);
                }
                Ok((spirv::Op::Switch, operands))
            }
            kind => bail!(Loc::UNKNOWN, "'{}' has no SPIR-V instruction", spirlow_dialects::op_name(self.cx, kind)),
        }
    }
}
