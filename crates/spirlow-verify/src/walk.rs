//! The one walk over a program, with the checks of blocks and of dominance.

use spirlow_dialects::row::{Row, Traits};
use spirlow_dialects::{family, row};
use spirlow_ir::cfg::Dominators;
use spirlow_ir::{Block, Context, Diagnostic, Entity, Ir, Op, Region, Result, Value, ValueDef};

use crate::outline::{Outline, Outlines};
use crate::subject::{Subject, ensure, refuse};
use crate::symbols::{self, Symbols};
use crate::{Strictness, source, spirv, traits};

/// A region that the walk is in.
struct Frame {
    region: Region,
    block: Block,
    /// The order of its ops means nothing.
    is_graph: bool,
    is_isolated: bool,
    dominators: Option<Box<Dominators>>,
}

struct Walk<'a> {
    cx: &'a Context,
    ir: &'a Ir,
    strictness: Strictness,
    symbols: Symbols,
    frames: Vec<Frame>,
    /// For each value, the visit of a block that has defined it, or 0.
    visit_of: Vec<u32>,
    /// For each visit that is still going on, the number of isolated ops around its block plus 1; else 0.
    level_of: Vec<u32>,
    level: u32,
    /// LLVM looks at dominance after all else, so its first fault waits.
    undominated: Option<Diagnostic>,
    /// Ops that follow their rows. Most ops are like an earlier one.
    accepted: Outlines,
}

pub(crate) fn verify(cx: &Context, ir: &Ir, root: Op, strictness: Strictness) -> Result<()> {
    let mut walk = Walk {
        cx,
        ir,
        strictness,
        symbols: Symbols::default(),
        frames: Vec::new(),
        visit_of: vec![0; ir.value_count()],
        level_of: vec![0],
        level: 1,
        undominated: None,
        accepted: Outlines::new(),
    };
    if let Some(table) = ir.ancestors(root).find(|&op| symbols::is_table(ir, op)) {
        walk.symbols.read(cx, ir, table)?;
    }
    walk.op(root)?;
    walk.undominated.map_or(Ok(()), Err)
}

impl Walk<'_> {
    fn subject(&self, op: Op) -> Subject<'_> {
        Subject { cx: self.cx, ir: self.ir, op, symbols: &self.symbols, strictness: self.strictness, quiet: false }
    }

    fn op(&mut self, op: Op) -> Result<()> {
        self.enter(op)?;
        let ir = self.ir;
        if ir.regions(op).is_empty() {
            return Ok(());
        }
        if symbols::is_table(ir, op) {
            self.symbols.read(self.cx, ir, op)?;
        }
        for &region in ir.regions(op) {
            self.region(op, region)?;
        }
        match family(ir.kind(op)) {
            Some(family) if family.is_spirv() => spirv::regions(&self.subject(op)),
            Some(family) => source::regions(&self.subject(op), family),
            None => Ok(()),
        }
    }

    /// All that needs no look into the op's regions. It is out of line, to keep the recursion's frames small.
    #[inline(never)]
    fn enter(&mut self, op: Op) -> Result<()> {
        let (ir, kind) = (self.ir, self.ir.kind(op));
        let (Some(row), Some(family)) = (row(kind), family(kind)) else { return dialect_attributes(&self.subject(op)) };
        let is_leaf = ir.regions(op).is_empty() && ir.successors(op).is_empty();
        let outline = if is_leaf { Outline::of(self.cx, ir, op) } else { None };
        if !outline.is_some_and(|outline| self.accepted.contains(&outline)) {
            dialect_attributes(&self.subject(op))?;
            crate::row::check(&self.subject(op), row)?;
            outline.into_iter().for_each(|outline| self.accepted.insert(outline));
        }
        let subject = self.subject(op);
        if !is_leaf || row.traits.intersects(traits::CHECKED) {
            traits::check(&subject, row)?;
        }
        if family.is_spirv() {
            spirv::op(&subject)?;
            spirv::surroundings(&subject)
        } else {
            source::op(&subject, family)
        }
    }

    fn region(&mut self, owner: Op, region: Region) -> Result<()> {
        let ir = self.ir;
        let Some(block) = ir.entry(region) else { return Ok(()) };
        // An op with no row may have any trait that a region of one block allows.
        let (row, alone) = (row(ir.kind(owner)), ir.blocks(region).len() == 1);
        let may_have = |traits| alone && row.is_none_or(|row: &Row| row.traits.contains(traits));
        let is_isolated = row.is_some_and(|row| row.traits.contains(Traits::ISOLATED));
        let is_graph = may_have(Traits::GRAPH_REGIONS);
        self.frames.push(Frame { region, block, is_graph, is_isolated, dominators: None });
        self.level += u32::from(is_isolated);
        for &block in ir.blocks(region) {
            self.block(block)?;
            block_end(&self.subject(owner), region, block, !may_have(Traits::NO_TERMINATOR))?;
        }
        self.level -= u32::from(is_isolated);
        self.frames.pop();
        Ok(())
    }

    fn block(&mut self, block: Block) -> Result<()> {
        let (ir, visit) = (self.ir, self.level_of.len());
        self.level_of.push(self.level);
        if let Some(frame) = self.frames.last_mut() {
            frame.block = block;
        }
        ir.args(block).iter().for_each(|arg| self.visit_of[arg.index()] = visit as u32);
        for &op in ir.ops(block) {
            for (index, &operand) in ir.operands(op).iter().enumerate() {
                if self.level_of[self.visit_of[operand.index()] as usize] != self.level {
                    self.distant_use(op, index, operand)?;
                }
            }
            self.op(op)?;
            ir.results(op).for_each(|result| self.visit_of[result.index()] = visit as u32);
        }
        self.level_of[visit] = 0;
        Ok(())
    }

    /// A use of a value that no block around the user has defined so far.
    #[inline(never)]
    fn distant_use(&mut self, user: Op, index: usize, value: Value) -> Result<()> {
        let ir = self.ir;
        let home = match ir.def(value) {
            ValueDef::Result(op) => ir.parent_block(op),
            ValueDef::Argument(block) => Some(block),
            ValueDef::Placeholder => None,
        };
        let region = home.and_then(|block| ir.parent_region(block));
        let depth = self.frames.iter().rposition(|frame| Some(frame.region) == region);
        let dominates = match depth.zip(home) {
            Some((depth, _)) if self.frames[depth + 1..].iter().any(|frame| frame.is_isolated) => {
                refuse!(self.subject(user), "uses a value that is defined outside the isolated region around it")
            }
            Some((depth, home)) => {
                let frame = &mut self.frames[depth];
                let tree = || Box::new(Dominators::of(ir, frame.region));
                match home == frame.block {
                    true => frame.is_graph,
                    false => frame.dominators.get_or_insert_with(tree).dominates(home, frame.block),
                }
            }
            None => false,
        };
        if !dominates && self.undominated.is_none() {
            let fault = Diagnostic::error(ir.loc(user), format!("operand #{index} does not dominate this use"));
            self.undominated = Some(match ir.defining_op(value) {
                Some(definition) => fault.with_note(ir.loc(definition), "the operand is defined here"),
                None => fault,
            });
        }
        Ok(())
    }
}

#[inline(never)]
fn block_end(owner: &Subject<'_>, region: Region, block: Block, needs_terminator: bool) -> Result<()> {
    let ir = owner.ir;
    let Some((&last, others)) = ir.ops(block).split_last() else {
        ensure!(owner, !needs_terminator, "has an empty block: expected at least a terminator");
        return Ok(());
    };
    // A branch with a row is a terminator, and has been found in its place.
    if let Some(&early) = others.iter().find(|&&op| row(ir.kind(op)).is_none() && !ir.successors(op).is_empty()) {
        refuse!(owner.at(early), "has successors, so it must end its block");
    }
    let may_terminate = row(ir.kind(last)).is_none_or(|row| row.traits.contains(Traits::TERMINATOR));
    ensure!(owner.at(last), may_terminate || !needs_terminator, "ends a block with no terminator");
    for &target in ir.successors(last) {
        ensure!(owner.at(last), ir.parent_region(target) == Some(region), "branches to a block of another region");
        ensure!(owner, Some(target) != ir.entry(region), "has a branch to the entry block of a region");
    }
    Ok(())
}

fn dialect_attributes(s: &Subject<'_>) -> Result<()> {
    s.ir.attrs(s.op).iter().try_for_each(|&(name, value)| match s.cx.text(name) {
        name if name.starts_with("spirv.") => spirv::attribute(s, name, value),
        name if name.starts_with("gpu.") => source::gpu_attribute(s, name, value),
        _ => Ok(()),
    })
}
