//! Functions. A body is written once, and its variables and phis are then spliced in.

use rustc_hash::FxHashMap;
use spirlow_ir::{Block, Entity, EntityMap, Loc, Name, Op, Result, Type, Value, bail};

use super::Encoder;
use super::output::{Id, Section, Words};
use crate::limit;

/// A branch that passes values.
pub(super) struct Edge<'a> {
    pub from: Id,
    pub to: Id,
    pub values: &'a [Value],
}

/// A block with arguments.
pub(super) struct Join {
    pub block: Block,
    pub label: Id,
    /// Where its phis go in the body.
    pub position: usize,
}

#[derive(Default)]
pub(super) struct State<'a> {
    /// The label of the block that is being written.
    pub current: Id,
    pub labels: EntityMap<Block, Id>,
    /// The ids of the numbers that merge declarations go by, and whether a block has each number.
    pub numbered: FxHashMap<i64, (Id, bool)>,
    pub edges: Vec<Edge<'a>>,
    pub joins: Vec<Join>,
    /// Whether a variable may stay where it is.
    pub in_prologue: bool,
    variables_end: usize,
    variables: usize,
}

impl Encoder<'_> {
    pub(super) fn function(&mut self, op: Op, id: Id) -> Result<()> {
        let (cx, ir) = (self.cx, self.ir);
        let ty = self.type_attr(op, Name::FUNCTION_TYPE)?;
        let Some(signature) = cx.as_function(ty) else { bail!(Loc::UNKNOWN, "a function needs a function type") };
        let type_id = self.type_id(ty)?;
        let result = self.type_id(signature.results.first().copied().unwrap_or(Type::NONE))?;
        let body = ir.body(op);
        let section = if body.is_some() { Section::Definitions } else { Section::Declarations };
        let control = ir.attr(op, Name::FUNCTION_CONTROL).map_or(Ok(0), |control| self.word(control))?;
        self.line(section, op)?;
        self.out.emit(section, spirv::Op::Function, &[result, id, control, type_id])?;

        let attrs = ir.attr(op, Name::ARG_ATTRS).and_then(|attrs| cx.as_array(attrs)).unwrap_or_default();
        for (index, &input) in signature.inputs.iter().enumerate() {
            let words = [self.type_id(input)?, self.out.new_id()];
            self.out.emit(section, spirv::Op::FunctionParameter, &words)?;
            if let Some(&arg) = body.and_then(|body| ir.args(body).get(index)) {
                self.define(arg, words[1]);
            }
            if let Some(&attrs) = attrs.get(index) {
                self.annotate(words[1], self.dictionary(attrs)?)?;
            }
        }
        if body.is_some() {
            self.body(op)?;
        }
        self.out.emit(section, spirv::Op::FunctionEnd, &[])
    }

    fn body(&mut self, op: Op) -> Result<()> {
        const LABEL_WORDS: usize = 2;
        self.function.variables = 0;
        self.function.variables_end = LABEL_WORDS;
        self.function.in_prologue = true;
        self.function_blocks(self.ir.regions(op)[0])?;
        let unknown = self.function.numbered.iter().filter(|(_, (_, defined))| !defined).map(|entry| *entry.0).min();
        if let Some(number) = unknown {
            bail!(Loc::UNKNOWN, "a merge declaration names the label {number}, which no block of the function has");
        }
        if !self.function.numbered.is_empty() {
            self.function.numbered = FxHashMap::default();
        }
        self.splice()
    }

    pub(super) fn variable(&mut self, op: Op, opcode: u16, words: &[u32]) -> Result<()> {
        self.function.variables += 1;
        limit::check(self.function.variables, limit::LOCAL_VARIABLES, "variables in a function")?;
        let section = if self.function.in_prologue { Section::Body } else { Section::Variables };
        self.line(section, op)?;
        self.out.emit_parts(section, opcode, &[], words)?;
        if self.function.in_prologue {
            self.function.variables_end = self.out.section(Section::Body).len();
        }
        Ok(())
    }

    /// Moves the body to its section. Only now does every value that a branch passes have an id.
    fn splice(&mut self) -> Result<()> {
        let mut body = std::mem::take(self.out.section(Section::Body));
        let mut variables = std::mem::take(self.out.section(Section::Variables));
        let (mut edges, mut joins) =
            (std::mem::take(&mut self.function.edges), std::mem::take(&mut self.function.joins));
        edges.sort_by_key(|edge| edge.to);

        let mut copied = self.function.variables_end;
        self.out.section(Section::Definitions).extend_from_slice(&body[..copied]);
        self.out.section(Section::Definitions).append(&mut variables);
        for join in joins.drain(..) {
            self.out.section(Section::Definitions).extend_from_slice(&body[copied..join.position]);
            copied = join.position;
            let incoming = &edges[edges.partition_point(|edge| edge.to < join.label)..];
            self.phis(join.block, &incoming[..incoming.partition_point(|edge| edge.to == join.label)])?;
        }
        self.out.section(Section::Definitions).extend_from_slice(&body[copied..]);

        // The buffers serve the next function.
        body.clear();
        edges.clear();
        (*self.out.section(Section::Body), *self.out.section(Section::Variables)) = (body, variables);
        (self.function.edges, self.function.joins) = (edges, joins);
        Ok(())
    }

    fn phis(&mut self, block: Block, incoming: &[Edge<'_>]) -> Result<()> {
        for (index, &arg) in self.ir.args(block).iter().enumerate() {
            let mut words = Words::from_slice(&[self.type_id(self.ir.type_of(arg))?, self.values[arg.index()]]);
            for edge in incoming {
                let Some(&value) = edge.values.get(index) else {
                    bail!(Loc::UNKNOWN, "a branch passes too few values")
                };
                words.extend([self.value(value)?, edge.from]);
            }
            self.out.emit(Section::Definitions, spirv::Op::Phi, &words)?;
        }
        Ok(())
    }
}
