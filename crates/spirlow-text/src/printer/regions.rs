//! Regions, blocks and branches.

use rustc_hash::FxHashMap;
use spirlow_dialects::row::Traits;
use spirlow_dialects::traits;
use spirlow_ir::{Block, Region, Value};

use super::Printer;

const INDENT: usize = 2;

impl Printer<'_> {
    /// `{ ... }`, with a label on the entry block if that has arguments.
    pub fn region(&mut self, region: Region) {
        let labelled = self.ir.entry(region).is_some_and(|entry| !self.ir.args(entry).is_empty());
        self.blocks(region, labelled, true);
    }

    /// `{ ... }` for a region whose arguments were printed before it. Without `terminator`, the one that ends its
    /// only block is left out, provided that it has no operand and no attribute.
    pub fn region_body(&mut self, region: Region, terminator: bool) {
        self.blocks(region, false, terminator);
    }

    /// Tells a region with an empty block from one with none.
    pub(super) fn generic_region(&mut self, region: Region) {
        let ir = self.ir;
        let labelled = ir.entry(region).is_some_and(|entry| !ir.args(entry).is_empty() || ir.ops(entry).is_empty());
        self.blocks(region, labelled, true);
    }

    fn blocks(&mut self, region: Region, label_entry: bool, terminator: bool) {
        let ir = self.ir;
        let blocks = ir.blocks(region);
        let mut predecessors = FxHashMap::<Block, Vec<Block>>::default();
        for &block in blocks {
            for &successor in ir.terminator(block).map_or(&[][..], |last| ir.successors(last)) {
                predecessors.entry(successor).or_default().push(block);
            }
        }
        self.text("{");
        for (index, &block) in blocks.iter().enumerate() {
            let mut ops = ir.ops(block);
            if index > 0 || label_entry || ops.is_empty() && blocks.len() > 1 && ir.args(block).is_empty() {
                self.label(block, index == 0, predecessors.get(&block).map_or(&[], Vec::as_slice));
            }
            if let [rest @ .., last] = ops
                && !terminator
                && blocks.len() == 1
                && traits(ir.kind(*last)).contains(Traits::TERMINATOR)
                && ir.operands(*last).is_empty()
                && ir.attrs(*last).is_empty()
            {
                ops = rest;
            }
            self.indent += INDENT;
            for &op in ops {
                self.newline();
                self.op(op);
            }
            self.indent -= INDENT;
        }
        self.newline();
        self.text("}");
    }

    fn label(&mut self, block: Block, is_entry: bool, predecessors: &[Block]) {
        let args = self.ir.args(block);
        self.newline();
        self.successor(block);
        if !args.is_empty() {
            self.text("(");
            self.list(args.iter().copied(), Self::argument);
            self.text(")");
        }
        self.text(":");
        match predecessors.len() {
            0 if is_entry => {}
            0 => self.text("  // no predecessors"),
            1 => self.text("  // pred: "),
            count => write!(self, "  // {count} preds: "),
        }
        self.list(predecessors.iter().copied(), Self::successor);
    }

    /// `%arg0: i32`
    pub fn argument(&mut self, value: Value) {
        self.value(value);
        self.text(": ");
        self.type_of(value);
    }

    /// `^bb1(%0, %1 : i32, f32)`
    pub fn successor_with_operands(&mut self, block: Block, operands: &[Value]) {
        self.successor(block);
        if !operands.is_empty() {
            self.text("(");
            self.typed_values(operands);
            self.text(")");
        }
    }
}
