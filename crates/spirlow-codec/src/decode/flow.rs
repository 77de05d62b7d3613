//! The blocks of a function, as blocks and regions of the IR. Phis become block arguments.

use smallvec::SmallVec;
use spirlow_dialects::spv;
use spirlow_ir::{Attr, Block, Loc, Name, NamedAttr, NewOp, Op, Region, Result, Type, Types, Values, bail};

use super::annotations::Target;
use super::function::{Node, Passed};
use super::structure::{Facts, raised_after};
use super::{Attrs, Decoder, located, misplaced};
use crate::binary::Instruction;

/// The block of the IR that is being filled.
struct Open {
    region: Region,
    block: Block,
    /// What its terminator will say about its label and its arguments.
    attrs: SmallVec<[NamedAttr; 2]>,
}

/// A selection or a loop that is being filled.
struct Construct {
    op: Op,
    merge: usize,
    around: Open,
    /// How many of the function's `defined` are from outside it.
    outer_values: usize,
}

struct Graph<'g> {
    nodes: &'g [Node],
    passed: &'g [Passed],
    facts: Vec<Facts>,
    blocks: Vec<Block>,
    /// Operands that are passed from code that cannot be reached, before their definition: op, position and id.
    late: Vec<(Op, usize, u32)>,
}

impl Decoder<'_> {
    pub(super) fn blocks(&mut self, region: Region, entry: Block, nodes: &[Node], passed: &[Passed]) -> Result<()> {
        let mut blocks = vec![entry];
        for node in &nodes[1..] {
            let phis = node.phis.iter().map(|&phi| self.definition(phi));
            let types = phis.map(|phi| self.ty(phi.ty).map_err(located(&phi))).collect::<Result<Types>>()?;
            blocks.push(self.ir.new_block(&types));
        }
        let mut graph = Graph { nodes, passed, facts: self.structure(nodes, passed), blocks, late: Vec::new() };
        let mut constructs = Vec::<Construct>::new();
        let mut region = region;
        for (index, node) in nodes.iter().enumerate() {
            let mut open = self.start_block(&graph, index, region)?;
            if let Some(construct) = constructs.pop_if(|construct| construct.merge == index) {
                open = self.close(construct, open, node)?;
            }
            self.block_body(open.block, node.body.clone())?;
            if let Some(header) = raised_after(nodes, &graph.facts, index) {
                let construct;
                (construct, open) = self.open(&nodes[header], open);
                constructs.push(construct);
            }
            region = open.region;
            self.after_terminator(open.block, node)?;
            let terminator = self.binary.at(node.terminator);
            self.terminator(&mut graph, index, &terminator, open).map_err(located(&terminator))?;
        }
        for (op, position, id) in graph.late {
            self.ir.operands_mut(op)[position] = self.value(id).map_err(|error| error.or_at(self.ir.loc(op)))?;
        }
        Ok(())
    }

    fn start_block(&mut self, graph: &Graph<'_>, index: usize, region: Region) -> Result<Open> {
        let (node, facts, block) = (&graph.nodes[index], &graph.facts[index], graph.blocks[index]);
        self.ir.push_block(region, block);
        self.define_args(block, &node.phis);
        let mut attrs = SmallVec::new();
        // A number also keeps the encoder from leaving out a block that nothing reaches.
        if facts.named || !facts.reachable {
            attrs.push((Name::SPIRLOW_LABEL, self.label_number(index as u32)));
        }
        let ids = || [node.label].into_iter().chain(node.phis.iter().copied());
        if ids().any(|id| self.entry(id).notes != 0) {
            let list = self.dictionaries(&ids().collect::<Vec<_>>(), Target::Result(&[]))?;
            attrs.extend(list.map(|list| (Name::SPIRLOW_BLOCK_ATTRS, list)));
        }
        Ok(Open { region, block, attrs })
    }

    fn label_number(&self, node: u32) -> Attr {
        self.cx.int_attr(Type::I64, node.into())
    }

    fn block_body(&mut self, block: Block, body: std::ops::Range<usize>) -> Result<()> {
        use spirv::Op;
        for instruction in self.binary.range(body) {
            match instruction.op() {
                Op::Label | Op::FunctionParameter | Op::Phi | Op::SelectionMerge | Op::LoopMerge => Ok(()),
                Op::Line | Op::NoLine => self.note_line(&instruction),
                Op::Branch | Op::BranchConditional | Op::Switch => Err(misplaced("in the middle of a block")),
                _ => self.instruction(block, &instruction, None),
            }
            .map_err(located(&instruction))?;
        }
        Ok(())
    }

    /// Nothing follows a terminator in the IR, so these instructions come before it, with a mark.
    fn after_terminator(&mut self, block: Block, node: &Node) -> Result<()> {
        let (line, first) = (self.line.take(), self.ir.ops(block).len());
        self.block_body(block, node.terminator + 1..node.end)?;
        for position in first..self.ir.ops(block).len() {
            let op = self.ir.ops(block)[position];
            if self.ir.kind(op) != spv::raw::Inst {
                bail!(self.ir.loc(op), "only a debug instruction can follow the terminator of a block");
            }
            self.ir.set_attr(op, Name::SPIRLOW_AFTER_TERMINATOR, Attr::UNIT);
        }
        self.line = line;
        Ok(())
    }

    /// Starts the region of a construct. Its first block gets the terminator at hand.
    fn open(&mut self, header: &Node, around: Open) -> (Construct, Open) {
        let merge = self.binary.at(header.merge.unwrap_or(header.terminator));
        let control = merge.inputs[header.declared.len()];
        let (kind, control) = match header.declared.len() {
            1 => (spv::Selection, (Name::SELECTION_CONTROL, self.cx.enum_attr(spv::attrs::SELECTION_CONTROL, control))),
            _ => (spv::Loop, (Name::LOOP_CONTROL, self.cx.enum_attr(spv::attrs::LOOP_CONTROL, control))),
        };
        let block = self.ir.new_block(&[]);
        let region = self.ir.new_region(&[block]);
        let op =
            self.push(around.block, NewOp { attrs: &[control], regions: &[region], ..NewOp::of(kind) }, merge.loc());
        self.function.open_regions += 1;
        let construct =
            Construct { op, merge: header.declared[0] as usize, around, outer_values: self.function.defined.len() };
        (construct, Open { region, block, attrs: SmallVec::new() })
    }

    /// Ends a region in its merge block. It yields the values that are needed from there on.
    fn close(&mut self, construct: Construct, last: Open, merge: &Node) -> Result<Open> {
        let Construct { op, around, outer_values, .. } = construct;
        self.function.open_regions -= 1;
        let inner = self.function.defined.drain(outer_values..);
        let yielded: SmallVec<[u32; 4]> =
            inner.filter(|&(_, last)| last >= merge.body.start).map(|(id, _)| id).collect();
        let values = yielded.iter().map(|&id| self.value(id)).collect::<Result<Values>>()?;
        let loc = self.definition(merge.label).loc();
        self.push(last.block, NewOp { operands: &values, attrs: &last.attrs, ..NewOp::of(spv::Merge) }, loc);
        if !values.is_empty() {
            // An op cannot gain results, so one that has them takes over the region.
            self.ir.truncate_ops(around.block, self.ir.ops(around.block).len() - 1);
            let (results, attrs) = (self.ir.types_of(&values), Attrs::from_slice(self.ir.attrs(op)));
            let new =
                NewOp { results: &results, attrs: &attrs, regions: &[last.region], ..NewOp::of(self.ir.kind(op)) };
            let op = self.push(around.block, new, self.ir.loc(op));
            yielded.iter().zip(self.ir.results(op)).for_each(|(&id, result)| self.define(id, result));
        }
        Ok(around)
    }

    fn terminator(
        &mut self,
        graph: &mut Graph<'_>,
        index: usize,
        instruction: &Instruction<'_>,
        open: Open,
    ) -> Result<()> {
        let (cx, node) = (self.cx, &graph.nodes[index]);
        if node.successors.is_empty() {
            return self.instruction(open.block, instruction, Some(&open.attrs));
        }
        let mut attrs = Attrs::from_slice(&open.attrs);
        self.take_line(&mut attrs);
        if let Some(merge) = node.merge.filter(|_| !graph.facts[index].raised) {
            let labels: SmallVec<[Attr; 2]> = node.declared.iter().map(|&node| self.label_number(node)).collect();
            attrs.push((Name::SPIRLOW_MERGE, self.spelled(&self.binary.at(merge), labels.len(), &labels)?));
        }

        let mut operands = Values::new();
        if !instruction.is(spirv::Op::Branch) {
            operands.push(self.value(instruction.inputs[0])?);
        }
        let (mut counts, mut late) = (SmallVec::<[i64; 2]>::new(), Vec::new());
        for &to in &node.successors {
            let values = passed_along(graph, index as u32, to)?;
            counts.push(values.len() as i64);
            for (&Passed { value: id, .. }, position) in values.iter().zip(0..) {
                let place = self.binary.place(id);
                operands.push(if self.function.holds(place) && place > node.terminator {
                    late.push((operands.len(), id));
                    self.ir.args(graph.blocks[to as usize])[position]
                } else {
                    self.value(id)?
                });
            }
        }

        let segments = |sizes: &[i64]| (Name::OPERAND_SEGMENT_SIZES, cx.dense_array_attr(Type::I32, sizes));
        let kind = match (instruction.op(), &counts[..]) {
            (spirv::Op::BranchConditional, &[yes, no]) => {
                attrs.push(if yes + no == 0 {
                    (Name::OPERAND_SEGMENT_SIZES, self.bare_branch)
                } else {
                    segments(&[1, yes, no])
                });
                let weights: SmallVec<[i64; 2]> = instruction.inputs[3..].iter().map(|&weight| weight.into()).collect();
                if !weights.is_empty() {
                    attrs.push((Name::BRANCH_WEIGHTS, cx.int_array_attr(Type::I32, &weights)));
                }
                spv::BranchConditional
            }
            (spirv::Op::Switch, &[default, ref cases @ ..]) => {
                attrs.push(segments(&[1, default, cases.iter().sum()]));
                attrs.push((Name::CASE_OPERAND_SEGMENTS, cx.dense_array_attr(Type::I32, cases)));
                attrs.extend(
                    self.case_literals(instruction, self.ir.type_of(operands[0]))?.map(|list| (Name::LITERALS, list)),
                );
                spv::Switch
            }
            _ => spv::Branch,
        };
        let successors: SmallVec<[Block; 2]> = node.successors.iter().map(|&to| graph.blocks[to as usize]).collect();
        let new = NewOp { operands: &operands, attrs: &attrs, successors: &successors, ..NewOp::of(kind) };
        let op = self.push(open.block, new, instruction.loc());
        graph.late.extend(late.into_iter().map(|(position, id)| (op, position, id)));
        Ok(())
    }

    fn case_literals(&self, switch: &Instruction<'_>, selector: Type) -> Result<Option<Attr>> {
        let Some(width @ 2..) = self.cx.int_width(selector) else {
            bail!(Loc::UNKNOWN, "the selector is not an integer of 8, 16, 32 or 64 bits");
        };
        let cases = switch.inputs[2..].chunks_exact(if width > 32 { 3 } else { 2 });
        let bits: Vec<u64> = cases
            .map(|case| case[..case.len() - 1].iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word)))
            .collect();
        Ok((!bits.is_empty()).then(|| self.cx.dense_attr(self.cx.vector_type(&[bits.len() as i64], selector), bits)))
    }
}

/// What the phis of the block `to` take from the block `from`.
fn passed_along<'g>(graph: &Graph<'g>, from: u32, to: u32) -> Result<&'g [Passed]> {
    let target = &graph.nodes[to as usize];
    let rest = &graph.passed[graph.passed.partition_point(|passed| (passed.from, passed.to) < (from, to))..];
    let values = &rest[..rest.partition_point(|passed| (passed.from, passed.to) == (from, to))];
    if values.len() != target.phis.len() {
        bail!(Loc::UNKNOWN, "the phis of the block %{} do not each have one value for this branch", target.label);
    }
    Ok(values)
}
