//! Functions: their parameters, and the graph of their blocks as the binary has it.

use std::ops::Range;

use smallvec::SmallVec;
use spirlow_dialects::grammar::Kind;
use spirlow_dialects::spv;
use spirlow_ir::{Attr, Block, Loc, Name, NewOp, Op, Result, Types, Value, bail};

use super::annotations::Target;
use super::{Attrs, Decoder, What, located, misplaced};
use crate::binary::Instruction;

/// A block of the binary. Blocks go by their index in the function, and instructions by theirs in the binary.
pub(super) struct Node {
    pub label: u32,
    /// All that follows the block before, up to the terminator.
    pub body: Range<usize>,
    pub terminator: usize,
    /// Where the debug instructions that follow the terminator end.
    pub end: usize,
    pub phis: SmallVec<[u32; 2]>,
    /// The index of its merge instruction.
    pub merge: Option<usize>,
    /// In the order of the terminator's operands.
    pub successors: SmallVec<[u32; 2]>,
    /// Its merge block, and the continue target of a loop.
    pub declared: SmallVec<[u32; 2]>,
}

/// A value that a phi of the block `to` has when control comes from the block `from`.
#[derive(Clone, Copy)]
pub(super) struct Passed {
    pub from: u32,
    pub to: u32,
    pub value: u32,
}

#[derive(Default)]
pub(super) struct State {
    /// From `OpFunction` to `OpFunctionEnd`.
    range: Range<usize>,
    /// The constants and the references to globals, for the start of the entry block.
    pub prologue: Vec<Op>,
    /// The ids defined in the regions that are open, with the last instruction that needs each.
    pub defined: Vec<(u32, usize)>,
    /// For each id that a phi takes, the terminator that passes it last.
    pub passed_last: rustc_hash::FxHashMap<u32, usize>,
    pub open_regions: usize,
}

impl State {
    #[inline]
    pub fn start(&self) -> u32 {
        self.range.start as u32
    }

    pub fn holds(&self, index: usize) -> bool {
        self.range.contains(&index)
    }
}

impl<'a> Decoder<'a> {
    #[inline]
    pub(super) fn define(&mut self, id: u32, value: Value) {
        let function = self.function.start();
        let entry = self.entry_mut(id);
        (entry.what, entry.value) = (What::Local, Some((function, value)));
        if self.function.open_regions > 0 {
            let last = self.binary.last_use(id).max(self.function.passed_last.get(&id).copied());
            self.function.defined.extend(last.map(|last| (id, last)));
        }
    }

    /// Decodes a function, and gives the index of what follows it.
    pub(super) fn function(&mut self, instruction: &Instruction<'a>) -> Result<usize> {
        let cx = self.cx;
        let (parameters, mut nodes) = self.scan(instruction.index)?;
        let ty = self.ty(instruction.inputs[1])?;
        let Some(signature) = cx.as_function(ty) else {
            bail!(Loc::UNKNOWN, "%{} is not a function type", instruction.inputs[1])
        };
        let types = parameters.iter().map(|&id| self.ty(self.definition(id).ty)).collect::<Result<Types>>()?;
        if types != signature.inputs
            || self.ty(instruction.ty)? != signature.results.first().copied().unwrap_or(spirlow_ir::Type::NONE)
        {
            bail!(Loc::UNKNOWN, "the result and the parameters are not those of the function's type");
        }

        let control = cx.enum_attr(spv::attrs::FUNCTION_CONTROL, instruction.inputs[0]);
        let mut attrs =
            Attrs::from_slice(&[(Name::FUNCTION_TYPE, cx.type_attr(ty)), (Name::FUNCTION_CONTROL, control)]);
        self.symbol_attrs(&mut attrs, instruction.id)?;
        attrs.extend(self.dictionaries(&parameters, Target::Parameter)?.map(|list| (Name::ARG_ATTRS, list)));
        let region = self.ir.new_region(&[]);
        self.push(self.body, NewOp { attrs: &attrs, regions: &[region], ..NewOp::of(spv::Func) }, instruction.loc());
        if !nodes.is_empty() {
            let entry = self.ir.new_block(&types);
            self.define_args(entry, &parameters);
            let passed = self.connect(&mut nodes)?;
            self.blocks(region, entry, &nodes, &passed)?;
            let prologue = &self.function.prologue;
            self.ir.insert_ops(entry, 0, prologue);
            self.function.prologue.clear();
        }
        self.line = None;
        Ok(std::mem::take(&mut self.function.range).end + 1)
    }

    pub(super) fn define_args(&mut self, block: Block, ids: &[u32]) {
        for (index, &id) in ids.iter().enumerate() {
            self.define(id, self.ir.args(block)[index]);
        }
    }

    /// A dictionary of attributes for each id, unless none of them has notes.
    pub(super) fn dictionaries(&mut self, ids: &[u32], target: Target) -> Result<Option<Attr>> {
        if ids.iter().all(|&id| self.entry(id).notes == 0) {
            return Ok(None);
        }
        let mut list = Vec::with_capacity(ids.len());
        for &id in ids {
            let mut attrs = Attrs::new();
            self.annotate(&mut attrs, id, target)?;
            list.push(self.cx.dictionary_attr(attrs.into_vec()));
        }
        Ok(Some(self.cx.array_attr(list)))
    }

    /// Finds the parameters, the blocks and the end of the function that starts here.
    fn scan(&mut self, start: usize) -> Result<(SmallVec<[u32; 8]>, Vec<Node>)> {
        use spirv::Op;
        let (mut parameters, mut nodes) = (SmallVec::new(), Vec::<Node>::new());
        for index in start + 1..self.binary.instruction_count() {
            let opcode = self.binary.opcode(index);
            // Debug instructions may follow a terminator, so that is the last of the others.
            let (instruction, node) = match (opcode, nodes.last_mut()) {
                (Op::Line | Op::NoLine, _) | (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, None) => continue,
                (Op::ExtInst | Op::ExtInstWithForwardRefsKHR, Some(node)) => {
                    node.end = index + 1;
                    continue;
                }
                (Op::Label | Op::FunctionEnd | Op::FunctionParameter | Op::Function, node)
                | (Op::Phi | Op::SelectionMerge | Op::LoopMerge, node)
                | (_, node @ None) => (self.binary.at(index), node),
                (_, Some(node)) => {
                    (node.terminator, node.end) = (index, index + 1);
                    continue;
                }
            };
            match (opcode, node) {
                (Op::FunctionParameter, None) => parameters.push(instruction.id),
                (Op::Phi, Some(node)) => node.phis.push(instruction.id),
                (Op::SelectionMerge | Op::LoopMerge, Some(node)) if node.merge.is_none() => node.merge = Some(index),
                (Op::Label | Op::FunctionEnd, node) => {
                    let first = match node {
                        Some(node) if node.terminator == 0 => {
                            bail!(instruction.loc(), "the block %{} has no terminator", node.label)
                        }
                        Some(node) => {
                            node.body.end = node.terminator;
                            node.end
                        }
                        None => start + 1,
                    };
                    if opcode == Op::FunctionEnd {
                        self.function.range = start..index;
                        return Ok((parameters, nodes));
                    }
                    self.entries[index].what = What::Label(nodes.len() as u32);
                    let (phis, successors, declared) = Default::default();
                    nodes.push(Node {
                        label: instruction.id,
                        body: first..first,
                        terminator: 0,
                        end: 0,
                        phis,
                        merge: None,
                        successors,
                        declared,
                    });
                }
                _ => return Err(located(&instruction)(misplaced("at this place of a function"))),
            }
        }
        bail!(Loc::at(self.binary.words().len()), "the binary is truncated: a function has no OpFunctionEnd")
    }

    fn node_of(&self, label: u32) -> Result<u32> {
        match self.entry(label).what {
            What::Label(node) if self.function.holds(self.binary.place(label)) => Ok(node),
            _ => bail!(Loc::UNKNOWN, "%{label} is not a block of this function"),
        }
    }

    /// The blocks that an instruction names among these inputs. The entry block can be none of them.
    fn targets(&self, instruction: &Instruction<'_>, among: Range<usize>) -> Result<SmallVec<[u32; 2]>> {
        let inputs = instruction.inputs[among.clone()].iter().zip(&instruction.kinds[among]);
        let nodes = inputs.filter(|(_, kind)| **kind == Kind::IdRef).map(|(&label, _)| match self.node_of(label)? {
            0 => bail!(Loc::UNKNOWN, "it names the first block of the function"),
            node => Ok(node),
        });
        nodes.collect::<Result<_>>().map_err(located(instruction))
    }

    /// Fills in the edges, and gives what the phis take along them, sorted by edge.
    fn connect(&mut self, nodes: &mut [Node]) -> Result<Vec<Passed>> {
        use spirv::Op;
        let mut passed = Vec::new();
        for (node, to) in nodes.iter_mut().zip(0..) {
            let terminator = self.binary.at(node.terminator);
            match terminator.op() {
                Op::Branch => node.successors = self.targets(&terminator, 0..1)?,
                Op::BranchConditional | Op::Switch => {
                    node.successors = self.targets(&terminator, 1..terminator.inputs.len())?
                }
                _ => {}
            }
            if let Some(merge) = node.merge.map(|merge| self.binary.at(merge)) {
                if node.successors.is_empty() || merge.index > node.terminator {
                    return Err(located(&merge)(misplaced("anywhere but before a branch")));
                }
                let labels = if merge.is(Op::LoopMerge) { 2 } else { 1 };
                node.declared = self.targets(&merge, 0..labels)?;
            }
            for phi in node.phis.iter().map(|&phi| self.definition(phi)) {
                if to == 0 || phi.index > node.terminator {
                    return Err(located(&phi)(misplaced("at this place of a function")));
                }
                for &[value, parent] in phi.inputs.as_chunks().0 {
                    passed.push(Passed { from: self.node_of(parent).map_err(located(&phi))?, to, value });
                }
            }
        }
        passed.sort_by_key(|passed| (passed.from, passed.to));
        self.function.passed_last =
            passed.iter().map(|passed| (passed.value, nodes[passed.from as usize].terminator)).collect();
        Ok(passed)
    }
}
