//! The rules of the source dialects: what an op asks beyond its row.

mod affine;
mod arith;
mod flow;
mod func;
mod gpu;
mod launch;
mod memref;
mod tensor;
mod transfer;
mod vector;
mod views;

use spirlow_dialects::{Family, op_name};
use spirlow_ir::{Block, DYNAMIC, Name, Op, OpKind, Result, Type};

pub(crate) use self::gpu::attribute as gpu_attribute;
use crate::subject::{Subject, ensure, refuse};

/// The op's own rule, once it follows its row. The ops in its regions have not been checked yet.
pub(crate) fn op(s: &Subject<'_>, family: Family) -> Result<()> {
    match family {
        Family::Arith | Family::Math | Family::Index | Family::Complex => arith::op(s),
        Family::MemRef => memref::op(s),
        Family::Scf | Family::Cf => flow::op(s),
        Family::Builtin | Family::Func => func::op(s),
        Family::Affine => affine::op(s),
        Family::Gpu => gpu::op(s),
        Family::Vector => vector::op(s),
        Family::Tensor => tensor::op(s),
        _ => Ok(()),
    }
}

/// What the op asks of its regions, once the ops in them are checked.
pub(crate) fn regions(s: &Subject<'_>, family: Family) -> Result<()> {
    match family {
        Family::Scf => flow::regions(s),
        Family::Affine => affine::regions(s),
        Family::Gpu => gpu::regions(s),
        Family::MemRef => memref::regions(s),
        Family::Vector => transfer::mask_region(s),
        _ => Ok(()),
    }
}

fn dynamic_count(list: &[i64]) -> usize {
    list.iter().filter(|&&entry| entry == DYNAMIC).count()
}

/// Whether two sizes, strides or offsets can be equal at run time.
fn may_equal(a: i64, b: i64) -> bool {
    a == b || a == DYNAMIC || b == DYNAMIC
}

fn may_all_equal(a: &[i64], b: &[i64]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| may_equal(a, b))
}

/// Whether `indices` are distinct, and each is below `limit`.
fn are_distinct_below(indices: impl IntoIterator<Item = i64>, limit: usize) -> bool {
    let mut seen = vec![false; limit];
    let mut mark = |index| Some(std::mem::replace(seen.get_mut(usize::try_from(index).ok()?)?, true));
    indices.into_iter().all(|index| mark(index) == Some(false))
}

/// The questions that many rules of the source dialects ask.
impl<'a> Subject<'a> {
    /// The shape of a vector, a ranked tensor or a ranked memref. Any other type has no dimensions.
    fn shape(&self, ty: Type) -> &'a [i64] {
        self.cx.shape(ty).unwrap_or_default()
    }

    /// Refuses the op unless it has `found` indices for the dimensions of `ty`.
    #[inline]
    fn expect_indices(&self, ty: Type, found: usize) -> Result<()> {
        self.expect_count("indices", found, self.shape(ty).len())
    }

    /// A list of static entries, in which each `DYNAMIC` stands for an operand of `slot`.
    fn mixed_list(&self, name: &str, slot: usize) -> Result<spirlow_ir::Shape> {
        let (list, found) = (self.ints(name), self.group(slot).len());
        let expected = dynamic_count(&list);
        ensure!(self, found == expected, "has {expected} dynamic entries in '{name}', but {found} operands for them");
        Ok(list)
    }

    #[inline]
    fn expect_alignment(&self) -> Result<()> {
        let bytes = self.ir.attr(self.op, Name::ALIGNMENT).and_then(|bytes| self.cx.int_value(bytes)).unwrap_or(1);
        ensure!(self, bytes > 0 && bytes.count_ones() == 1, "alignment must be a power of 2, but is {bytes}");
        Ok(())
    }

    fn expect_parent(&self, kinds: &[OpKind]) -> Result<Op> {
        match self.ir.parent_op(self.op) {
            Some(parent) if kinds.contains(&self.ir.kind(parent)) => Ok(parent),
            _ => {
                let names: Vec<&str> = kinds.iter().map(|&kind| op_name(self.cx, kind)).collect();
                refuse!(self, "expects parent op '{}'", names.join("' or '"))
            }
        }
    }

    /// The entry block of a region that must have one, with these arguments.
    fn expect_block(&self, region: usize, arguments: &[Type]) -> Result<Block> {
        let Some(block) = self.ir.entry(self.ir.regions(self.op)[region]) else {
            refuse!(self, "region #{region} must have a block")
        };
        self.expect_types("the arguments of its region", &self.ir.types_of(self.ir.args(block)), arguments)?;
        Ok(block)
    }

    /// The last op of a block, which must be of this kind.
    fn expect_terminator(&self, block: Block, kind: OpKind) -> Result<Op> {
        match self.ir.terminator(block) {
            Some(last) if self.ir.kind(last) == kind => Ok(last),
            _ => refuse!(self, "expects its region to end with '{}'", op_name(self.cx, kind)),
        }
    }

    /// Refuses the op unless a block ends with an op of this kind that yields these types.
    fn expect_yield(&self, block: Block, kind: OpKind, types: &[Type]) -> Result<()> {
        let last = self.expect_terminator(block, kind)?;
        self.expect_types("the values that its region yields", &self.ir.types_of(self.ir.operands(last)), types)
            .map_err(|error| error.with_note(self.ir.loc(last), "the region ends here"))
    }
}
