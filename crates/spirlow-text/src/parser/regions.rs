//! Regions, blocks, their arguments, and the labels that branches name.

use rustc_hash::FxHashMap;
use spirlow_dialects::row::Traits;
use spirlow_dialects::{row, traits};
use spirlow_ir::{Attr, Block, Loc, NewOp, OpKind, Region, Result, Type, bail, limits};

use super::values::ValueName;
use super::{OpState, Parser};

/// An argument of a region's entry block that is named before the region.
#[derive(Clone, Copy)]
pub(crate) struct Argument {
    /// Absent in the signature of a function that is only declared.
    pub(super) name: Option<ValueName>,
    pub ty: Type,
    /// A dictionary.
    pub attrs: Option<Attr>,
}

/// The blocks of the region being read. One that is named but not defined yet has the place of its first use.
#[derive(Default)]
pub(super) struct Labels<'a>(FxHashMap<&'a str, (Block, Option<Loc>)>);

impl Parser<'_> {
    /// `%name`, with a type that the caller knows, or sets once it does.
    pub fn argument_of(&mut self, ty: Type) -> Result<Argument> {
        Ok(Argument { name: Some(self.value_name()?), ty, attrs: None })
    }

    /// `%name: type {attributes} loc(...)`
    pub fn argument(&mut self) -> Result<Argument> {
        let name = Some(self.value_name()?);
        self.expect(":")?;
        Ok(Argument { name, ..self.unnamed_argument()? })
    }

    /// `type {attributes} loc(...)`
    pub(super) fn unnamed_argument(&mut self) -> Result<Argument> {
        let (ty, attrs) = (self.ty()?, self.optional_dictionary()?);
        self.optional_location()?;
        Ok(Argument { name: None, ty, attrs })
    }

    /// `{ ... }`. With no `arguments`, the entry block may have a label that lists its own, and `{}` has no block.
    pub fn region(&mut self, arguments: &[Argument]) -> Result<Region> {
        if !self.at("{") {
            return self.expected("'{' to begin a region");
        }
        self.enter_region()?;
        let (mark, outer_labels) = (self.values.mark(), std::mem::take(&mut self.labels));
        let region = self.ir.new_region(&[]);
        let outcome = self.blocks(region, arguments);
        self.values.leave(mark);
        self.labels = outer_labels;
        self.region_depth -= 1;
        outcome?;
        self.host.note_region(region, self.previous_end);
        Ok(region)
    }

    fn enter_region(&mut self) -> Result<()> {
        if self.region_depth == limits::REGION_DEPTH {
            self.host.give_up();
            return self.error(format!("regions are nested deeper than the limit of {}", limits::REGION_DEPTH));
        }
        self.region_depth += 1;
        self.expect("{")
    }

    fn blocks(&mut self, region: Region, arguments: &[Argument]) -> Result<()> {
        let mut current = self.entry_block(region, arguments)?;
        self.window(current)?;
        loop {
            match (self.peek(), current) {
                (b'}', _) => break,
                (b'^', _) | (_, None) => current = Some(self.labelled_block(region)?),
                (_, Some(block)) => self.op(block)?,
            }
        }
        self.check_labels()?;
        self.expect("}")
    }

    /// The entry block, unless it has a label or the region is empty.
    fn entry_block(&mut self, region: Region, arguments: &[Argument]) -> Result<Option<Block>> {
        let named = arguments.iter().any(|argument| argument.name.is_some());
        match self.peek() {
            b'^' if named => return self.error("invalid block name in region with named arguments"),
            b'^' => return Ok(None),
            b'}' if arguments.is_empty() => return Ok(None),
            _ => {}
        }
        let block = self.ir.new_block(&[]);
        self.ir.push_block(region, block);
        for argument in arguments {
            let Some(name) = argument.name else { continue };
            let value = self.ir.add_arg(block, argument.ty);
            self.define(name, value, 1)?;
        }
        Ok(Some(block))
    }

    /// `^name(%argument: type):`
    fn labelled_block(&mut self, region: Region) -> Result<Block> {
        let loc = self.loc();
        let name = self.sigil_name("block name")?;
        let (block, used) = self.labels.0.entry(name).or_insert_with(|| (self.ir.new_block(&[]), Some(loc)));
        if used.take().is_none() {
            bail!(loc, "redefinition of block '^{name}'");
        }
        let block = *block;
        self.ir.push_block(region, block);
        if self.at("(") {
            self.list("(", ")", |p| {
                let name = p.value_name()?;
                let ty = p.colon_type()?;
                p.optional_location()?;
                let value = p.ir.add_arg(block, ty);
                p.define(name, value, 1)
            })?;
        }
        if self.eat(":") { Ok(block) } else { self.expected("':' after block name") }
    }

    pub(super) fn check_labels(&self) -> Result<()> {
        match self.labels.0.iter().filter_map(|(name, (_, used))| Some(((*used)?, name))).min() {
            Some((loc, name)) if !self.host.is_lenient() => bail!(loc, "reference to an undefined block '^{name}'"),
            _ => Ok(()),
        }
    }

    /// `^name`
    pub fn successor(&mut self) -> Result<Block> {
        let loc = self.loc();
        if self.peek() != b'^' {
            return self.expected("block name");
        }
        let name = self.sigil_name("block name")?;
        Ok(self.labels.0.entry(name).or_insert_with(|| (self.ir.new_block(&[]), Some(loc))).0)
    }

    /// Reads `^name(%a, %b : i32, f32)` and adds the successor and the operands. Gives their number.
    pub fn successor_with_operands(&mut self, state: &mut OpState) -> Result<usize> {
        state.successors.push(self.successor()?);
        if !self.eat("(") {
            return Ok(0);
        }
        let count = self.typed_operands(state)?;
        self.expect(")").map(|()| count)
    }

    /// The last block of a region, which is given one if it has none.
    pub fn ensure_block(&mut self, region: Region) -> Block {
        self.ir.blocks(region).last().copied().unwrap_or_else(|| {
            let block = self.ir.new_block(&[]);
            self.ir.push_block(region, block);
            block
        })
    }

    /// Ends a region with an op of this kind, unless it ends with a terminator.
    pub fn ensure_terminator(&mut self, region: Region, kind: OpKind, loc: Loc) {
        let block = self.ensure_block(region);
        let last = self.ir.terminator(block).map(|last| self.ir.kind(last));
        if !last.is_some_and(|last| row(last).is_some() && traits(last).contains(Traits::TERMINATOR)) {
            let terminator = self.ir.create(NewOp::of(kind), loc);
            self.ir.push_op(block, terminator);
        }
    }
}
