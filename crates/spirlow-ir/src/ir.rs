//! The arenas of ops, values, blocks and regions.
//!
//! An op that no block lists is simply out of the program. Nothing is freed, but an op may be released for reuse.

use std::ops::Range;

use smallvec::SmallVec;

use crate::{Attr, Block, Context, Entity, Loc, Name, NamedAttr, NewOp, Op, OpKind, Region, Type, Value, ValueRange};
use crate::{KindSet, Result, Types, Values, bail, limits};

const NONE: u32 = u32::MAX;

/// A run of entries in one of the pools.
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    len: u32,
}

impl Run {
    #[inline(always)]
    fn append<T: Copy>(pool: &mut Vec<T>, items: &[T]) -> Self {
        let start = pool.len() as u32;
        // Runs are short, so a loop beats a call to `memcpy`.
        for &item in items {
            pool.push(item);
        }
        Self { start, len: items.len() as u32 }
    }

    #[inline]
    fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }
}

#[derive(Clone, Copy)]
struct OpData {
    kind: OpKind,
    loc: Loc,
    operands: Run,
    results: Run,
    attrs: Run,
    /// An index into `Ir::links`, since few ops have regions or successors.
    links: u32,
    parent: u32,
}

const _: () = assert!(size_of::<OpData>() == 40);

#[derive(Clone, Copy)]
struct Links {
    regions: Run,
    successors: Run,
}

#[derive(Clone, Copy)]
struct ValueData {
    ty: Type,
    /// An op, or a block with `ARGUMENT` set.
    owner: u32,
}

const ARGUMENT: u32 = 1 << 31;

/// Where a value comes from.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum ValueDef {
    Result(Op),
    Argument(Block),
    /// A stand-in for a value that a reader has not met yet.
    Placeholder,
}

#[derive(Clone)]
struct BlockData {
    ops: SmallVec<[Op; 4]>,
    args: Values,
    parent: u32,
}

#[derive(Clone)]
struct RegionData {
    blocks: SmallVec<[Block; 2]>,
    parent: u32,
}

#[derive(Clone, Default)]
pub struct Ir {
    ops: Vec<OpData>,
    values: Vec<ValueData>,
    blocks: Vec<BlockData>,
    regions: Vec<RegionData>,
    links: Vec<Links>,
    operands: Vec<Value>,
    attrs: Vec<NamedAttr>,
    owned_regions: Vec<Region>,
    successors: Vec<Block>,
    /// Ops that were released, whose places new ones take.
    vacant: Vec<Op>,
    made: KindSet,
    has_graphs: bool,
    /// Stands in for [`limits::OPS`].
    op_limit: Option<usize>,
}

fn present(index: u32) -> Option<u32> {
    (index != NONE).then_some(index)
}

/// Ops.
impl Ir {
    /// An arena that [`Ir::check_size`] holds to fewer ops than usual.
    pub fn with_op_limit(limit: usize) -> Self {
        Self { op_limit: Some(limit), ..Self::default() }
    }

    /// How many ops take up room, in the program or not.
    pub fn op_count(&self) -> usize {
        self.ops.len()
    }

    /// Refuses more ops than [`limits::OPS`]. Whatever makes ops without bound calls it as it goes.
    #[inline]
    pub fn check_size(&self, loc: Loc) -> Result<()> {
        let limit = self.op_limit.unwrap_or(limits::OPS);
        if self.ops.len() > limit {
            bail!(loc, "the module grows past the limit of {limit} ops here");
        }
        Ok(())
    }

    /// Whether an op with a row and of such a kind was ever made. If not, there is no need to look for one.
    pub fn has_made(&self, wanted: impl Fn(OpKind) -> bool) -> bool {
        self.made.iter().any(wanted)
    }

    /// Whether `root` or an op inside it has a row and is of such a kind.
    pub fn holds(&self, root: Op, wanted: impl Fn(OpKind) -> bool) -> bool {
        self.has_made(&wanted) && self.walk(root).any(|op| wanted(self.kind(op)))
    }

    /// Makes room for about this many more ops.
    pub fn reserve(&mut self, ops: usize) {
        self.ops.reserve(ops);
        self.values.reserve(ops);
        self.operands.reserve(2 * ops);
        self.attrs.reserve(ops);
    }

    /// Makes an op that is in no block yet. It takes over its regions.
    #[inline(always)]
    pub fn create(&mut self, new: NewOp<'_>, loc: Loc) -> Op {
        let op = self.vacant.pop().unwrap_or(Op(self.ops.len() as u32));
        let results = Run { start: self.values.len() as u32, len: new.results.len() as u32 };
        for &ty in new.results {
            self.values.push(ValueData { ty, owner: op.0 });
        }
        let is_leaf = new.regions.is_empty() && new.successors.is_empty();
        let links = if is_leaf { NONE } else { self.link(op, new.regions, new.successors) };
        self.made.insert(new.kind);
        let operands = Run::append(&mut self.operands, new.operands);
        let attrs = Run::append(&mut self.attrs, new.attrs);
        let data = OpData { kind: new.kind, loc, operands, results, attrs, links, parent: NONE };
        match self.ops.get_mut(op.index()) {
            Some(place) => *place = data,
            None => self.ops.push(data),
        }
        op
    }

    fn link(&mut self, op: Op, regions: &[Region], successors: &[Block]) -> u32 {
        regions.iter().for_each(|region| self.regions[region.index()].parent = op.0);
        let regions = Run::append(&mut self.owned_regions, regions);
        self.links.push(Links { regions, successors: Run::append(&mut self.successors, successors) });
        self.links.len() as u32 - 1
    }

    /// Lets a later op take the place of one that is out of the program for good. Its results keep their types.
    #[inline]
    pub fn release(&mut self, op: Op) {
        self.values[self.ops[op.index()].results.range()].iter_mut().for_each(|value| value.owner = NONE);
        self.vacant.push(op);
    }

    #[inline]
    pub fn kind(&self, op: Op) -> OpKind {
        self.ops[op.index()].kind
    }

    pub fn set_kind(&mut self, op: Op, kind: OpKind) {
        self.made.insert(kind);
        self.ops[op.index()].kind = kind;
    }

    #[inline]
    pub fn loc(&self, op: Op) -> Loc {
        self.ops[op.index()].loc
    }

    #[inline]
    pub fn operands(&self, op: Op) -> &[Value] {
        &self.operands[self.ops[op.index()].operands.range()]
    }

    #[inline]
    pub fn operands_mut(&mut self, op: Op) -> &mut [Value] {
        &mut self.operands[self.ops[op.index()].operands.range()]
    }

    #[inline]
    pub fn operand(&self, op: Op, index: usize) -> Value {
        self.operands(op)[index]
    }

    #[inline]
    pub fn operand_type(&self, op: Op, index: usize) -> Type {
        self.type_of(self.operand(op, index))
    }

    pub fn set_operands(&mut self, op: Op, operands: &[Value]) {
        self.ops[op.index()].operands = Run::append(&mut self.operands, operands);
    }

    #[inline]
    pub fn results(&self, op: Op) -> ValueRange {
        let Run { start, len } = self.ops[op.index()].results;
        ValueRange(start..start + len)
    }

    /// The first result of an op that has one.
    #[inline]
    pub fn result(&self, op: Op) -> Value {
        let results = self.ops[op.index()].results;
        debug_assert!(results.len > 0, "the op has no result");
        Value(results.start)
    }

    #[inline]
    pub fn result_type(&self, op: Op) -> Type {
        self.type_of(self.result(op))
    }

    /// Makes `value`, which was taken from a block, the one result of `op` in place of a result that has no use.
    pub fn set_result(&mut self, op: Op, value: Value) {
        self.ops[op.index()].results = Run { start: value.0, len: 1 };
        self.values[value.index()].owner = op.0;
    }

    pub fn result_types(&self, op: Op) -> Types {
        self.results(op).map(|result| self.type_of(result)).collect()
    }

    /// Inherent and discardable attributes alike, in no particular order. The op's row tells them apart.
    #[inline]
    pub fn attrs(&self, op: Op) -> &[NamedAttr] {
        &self.attrs[self.ops[op.index()].attrs.range()]
    }

    #[inline]
    pub fn attr(&self, op: Op, name: Name) -> Option<Attr> {
        self.attrs(op).iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    pub fn set_attr(&mut self, op: Op, name: Name, attr: Attr) {
        let run = &mut self.ops[op.index()].attrs;
        if let Some(entry) = self.attrs[run.range()].iter_mut().find(|entry| entry.0 == name) {
            entry.1 = attr;
            return;
        }
        if run.range().end != self.attrs.len() {
            let start = self.attrs.len() as u32;
            self.attrs.extend_from_within(run.range());
            run.start = start;
        }
        self.attrs.push((name, attr));
        run.len += 1;
    }

    pub fn remove_attr(&mut self, op: Op, name: Name) -> Option<Attr> {
        let run = &mut self.ops[op.index()].attrs;
        let entries = &mut self.attrs[run.range()];
        let position = entries.iter().position(|entry| entry.0 == name)?;
        let removed = entries[position].1;
        entries[position..].rotate_left(1);
        run.len -= 1;
        Some(removed)
    }

    /// The name under which an op is a symbol.
    pub fn symbol_name(&self, cx: &Context, op: Op) -> Option<Name> {
        cx.name_value(self.attr(op, Name::SYM_NAME)?)
    }

    #[inline]
    pub fn regions(&self, op: Op) -> &[Region] {
        self.links
            .get(self.ops[op.index()].links as usize)
            .map_or(&[], |links| &self.owned_regions[links.regions.range()])
    }

    /// The entry block of the first region, if there is one.
    pub fn body(&self, op: Op) -> Option<Block> {
        self.entry(*self.regions(op).first()?)
    }

    #[inline]
    pub fn successors(&self, op: Op) -> &[Block] {
        self.links
            .get(self.ops[op.index()].links as usize)
            .map_or(&[], |links| &self.successors[links.successors.range()])
    }

    /// Each successor of a verified branch, with the values that it is passed. These are the trailing operands.
    pub fn edges(&self, op: Op) -> impl Iterator<Item = (Block, &[Value])> {
        let passed: usize = self.successors(op).iter().map(|&block| self.args(block).len()).sum();
        let mut rest = &self.operands(op)[self.operands(op).len().saturating_sub(passed)..];
        self.successors(op).iter().map(move |&block| {
            let (own, others) = rest.split_at(self.args(block).len().min(rest.len()));
            rest = others;
            (block, own)
        })
    }

    /// The block that the op was last put into.
    #[inline]
    pub fn parent_block(&self, op: Op) -> Option<Block> {
        present(self.ops[op.index()].parent).map(Block)
    }

    pub fn parent_op(&self, op: Op) -> Option<Op> {
        self.region_owner(self.parent_region(self.parent_block(op)?)?)
    }

    /// The op itself, then each op around it.
    pub fn ancestors(&self, op: Op) -> impl Iterator<Item = Op> {
        std::iter::successors(Some(op), |&op| self.parent_op(op))
    }
}

/// Values.
impl Ir {
    pub fn value_count(&self) -> usize {
        self.values.len()
    }

    pub fn placeholder(&mut self, ty: Type) -> Value {
        self.new_value(ty, NONE)
    }

    fn new_value(&mut self, ty: Type, owner: u32) -> Value {
        self.values.push(ValueData { ty, owner });
        Value(self.values.len() as u32 - 1)
    }

    #[inline]
    pub fn type_of(&self, value: Value) -> Type {
        self.values[value.index()].ty
    }

    pub fn types_of(&self, values: &[Value]) -> Types {
        values.iter().map(|&value| self.type_of(value)).collect()
    }

    pub fn set_type(&mut self, value: Value, ty: Type) {
        self.values[value.index()].ty = ty;
    }

    #[inline]
    pub fn def(&self, value: Value) -> ValueDef {
        match self.values[value.index()].owner {
            NONE => ValueDef::Placeholder,
            owner if owner & ARGUMENT != 0 => ValueDef::Argument(Block(owner & !ARGUMENT)),
            owner => ValueDef::Result(Op(owner)),
        }
    }

    #[inline]
    pub fn defining_op(&self, value: Value) -> Option<Op> {
        if let ValueDef::Result(op) = self.def(value) { Some(op) } else { None }
    }
}

/// Blocks and regions.
impl Ir {
    /// Makes a block that is in no region yet.
    pub fn new_block(&mut self, args: &[Type]) -> Block {
        let block = Block(self.blocks.len() as u32);
        self.blocks.push(BlockData { ops: SmallVec::new(), args: Values::new(), parent: NONE });
        args.iter().for_each(|&ty| _ = self.add_arg(block, ty));
        block
    }

    #[inline]
    pub fn args(&self, block: Block) -> &[Value] {
        &self.blocks[block.index()].args
    }

    pub fn add_arg(&mut self, block: Block, ty: Type) -> Value {
        let arg = self.new_value(ty, block.0 | ARGUMENT);
        self.blocks[block.index()].args.push(arg);
        arg
    }

    /// Leaves the block with no arguments. The values keep their types.
    pub fn take_args(&mut self, block: Block) -> Values {
        std::mem::take(&mut self.blocks[block.index()].args)
    }

    /// Makes `arg`, which was taken from some block, the next argument of this one.
    pub fn push_arg(&mut self, block: Block, arg: Value) {
        self.values[arg.index()].owner = block.0 | ARGUMENT;
        self.blocks[block.index()].args.push(arg);
    }

    #[inline]
    pub fn ops(&self, block: Block) -> &[Op] {
        &self.blocks[block.index()].ops
    }

    /// The last op of a block.
    pub fn terminator(&self, block: Block) -> Option<Op> {
        self.ops(block).last().copied()
    }

    #[inline]
    pub fn push_op(&mut self, block: Block, op: Op) {
        self.ops[op.index()].parent = block.0;
        self.blocks[block.index()].ops.push(op);
    }

    /// Puts `ops` before the op at `position`. It shifts the rest, so insert many at a time.
    pub fn insert_ops(&mut self, block: Block, position: usize, ops: &[Op]) {
        ops.iter().for_each(|op| self.ops[op.index()].parent = block.0);
        self.blocks[block.index()].ops.insert_from_slice(position, ops);
    }

    /// Empties a block, so that a pass can fill it anew.
    pub fn take_ops(&mut self, block: Block) -> SmallVec<[Op; 4]> {
        std::mem::take(&mut self.blocks[block.index()].ops)
    }

    /// Keeps the first `count` ops of a block.
    pub fn truncate_ops(&mut self, block: Block, count: usize) {
        self.blocks[block.index()].ops.truncate(count);
    }

    #[inline]
    pub fn parent_region(&self, block: Block) -> Option<Region> {
        present(self.blocks[block.index()].parent).map(Region)
    }

    /// Makes a region of these blocks that belongs to no op yet.
    pub fn new_region(&mut self, blocks: &[Block]) -> Region {
        let region = Region(self.regions.len() as u32);
        self.regions.push(RegionData { blocks: SmallVec::with_capacity(blocks.len()), parent: NONE });
        blocks.iter().for_each(|&block| self.push_block(region, block));
        region
    }

    #[inline]
    pub fn blocks(&self, region: Region) -> &[Block] {
        &self.regions[region.index()].blocks
    }

    #[inline]
    pub fn entry(&self, region: Region) -> Option<Block> {
        self.blocks(region).first().copied()
    }

    pub fn push_block(&mut self, region: Region, block: Block) {
        self.blocks[block.index()].parent = region.0;
        let blocks = &mut self.regions[region.index()].blocks;
        self.has_graphs |= !blocks.is_empty();
        blocks.push(block);
    }

    /// Whether any region ever had more than one block.
    pub fn has_graphs(&self) -> bool {
        self.has_graphs
    }

    pub fn take_blocks(&mut self, region: Region) -> SmallVec<[Block; 2]> {
        std::mem::take(&mut self.regions[region.index()].blocks)
    }

    #[inline]
    pub fn region_owner(&self, region: Region) -> Option<Op> {
        present(self.regions[region.index()].parent).map(Op)
    }
}
