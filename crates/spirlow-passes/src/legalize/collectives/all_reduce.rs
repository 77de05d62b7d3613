//! `gpu.all_reduce` as a tree in workgroup memory.
//!
//! It uses no subgroup op, so the order of its terms, and with it the rounding, is the same on every device.

use spirlow_dialects::arith::IntPredicate;
use spirlow_dialects::gpu::{Dimension, ReduceKind};
use spirlow_dialects::{arith, gpu, memref};
use spirlow_ir::{
    Attr, Builder, Copier, Diagnostic, Name, NewOp, Op, OpKind, Result, StorageClass, Type, Value, Values, bail,
};

use super::{UNIFORM, WORKGROUP_MEMORY_ONLY};
use crate::emit::{Emit, Mixed, yielded};
use crate::rewrite::{Outcome, Rewriter, Rule};
use crate::{kernels, lanes};

/// The most values that lie in memory at once. A larger workgroup folds into them in rounds.
const MOST_SLOTS: i64 = 256;

#[derive(Default)]
pub(super) struct AllReduce {
    size: Option<[u32; 3]>,
    /// One allocation for each type serves all the reductions of a function.
    scratch: Vec<(Type, Op)>,
    copier: Copier,
}

impl AllReduce {
    pub(super) fn expand_all(&mut self, r: &mut Rewriter<'_>, function: Op) -> Result<()> {
        self.size = kernels::stated_size(r.b.cx, r.b.ir, function);
        r.inside(function, self)?;
        let allocations: Vec<Op> = self.scratch.drain(..).map(|entry| entry.1).collect();
        r.b.ir.body(function).into_iter().for_each(|entry| r.b.ir.insert_ops(entry, 0, &allocations));
        Ok(())
    }

    fn scratch(&mut self, b: &mut Builder<'_>, element: Type, slots: i64) -> Value {
        let found = self.scratch.iter().find(|entry| entry.0 == element).map(|entry| entry.1);
        let allocation = found.unwrap_or_else(|| {
            let results =
                &[b.cx.memref_type(&[slots], element, Some(b.cx.storage_class_attr(StorageClass::Workgroup)))];
            let attrs = &[(Name::OPERAND_SEGMENT_SIZES, b.cx.dense_array_attr(Type::I32, &[0, 0]))];
            let allocation = b.ir.create(NewOp { results, attrs, ..NewOp::of(memref::ALLOC) }, b.loc);
            self.scratch.push((element, allocation));
            allocation
        });
        b.ir.result(allocation)
    }

    /// The invocation's number within the workgroup, and how many there are.
    fn own_and_count(&self, b: &mut Builder<'_>) -> (Value, Mixed) {
        let (mut own, mut count) = (Mixed::Known(0), Mixed::Known(1));
        for &axis in Dimension::ALL {
            let query = |b: &mut Builder<'_>, kind: OpKind| {
                Mixed::Open(b.value_with(kind, Type::INDEX, &[], &[(Name::DIMENSION, axis.attr(b.cx))]))
            };
            let size =
                self.size.map_or_else(|| query(b, gpu::BLOCK_DIM), |size| Mixed::Known(size[axis as usize].into()));
            if size != Mixed::Known(1) {
                let skipped = query(b, gpu::THREAD_ID).mul(b, count);
                (own, count) = (own.add(b, skipped), count.mul(b, size));
            }
        }
        (own.value(b), count)
    }

    fn combine(&mut self, b: &mut Builder<'_>, op: Op, lhs: Value, rhs: Value) -> Value {
        if let Some(kind) = ReduceKind::of(b.cx, b.ir, op, b.cx.name("op")) {
            return lanes::combine(b, kind.combining(), lhs, rhs);
        }
        let Some(body) = b.ir.body(op) else { return lhs };
        b.ir.args(body).iter().zip([lhs, rhs]).for_each(|(&arg, value)| self.copier.values.insert(arg, value));
        for position in 0..b.ir.ops(body).len() - 1 {
            let copy = self.copier.op(b.ir, b.ir.ops(body)[position]);
            b.ir.push_op(b.block, copy);
        }
        self.copier.values.resolve(yielded(b.ir, body)[0])
    }

    /// Where `condition` holds, combines the value that `other` gives into a slot. Then all wait.
    fn step(
        &mut self,
        b: &mut Builder<'_>,
        op: Op,
        condition: Value,
        [scratch, slot]: [Value; 2],
        other: impl Fn(&mut Builder<'_>) -> Value,
    ) {
        when(b, condition, |b| {
            let (held, other) = (b.load(scratch, &[slot]), other(b));
            let combined = self.combine(b, op, held, other);
            b.store(combined, scratch, &[slot]);
        });
        barrier(b);
    }

    fn expand(&mut self, b: &mut Builder<'_>, op: Op) -> Value {
        let (value, (own, count)) = (b.ir.operand(op, 0), self.own_and_count(b));
        let (slots, has_rounds) = match count {
            Mixed::Known(1) => return value,
            Mixed::Known(count @ ..=MOST_SLOTS) => (count, false),
            _ => (MOST_SLOTS, true),
        };
        let scratch = self.scratch(b, b.type_of(value), slots);
        let (zero, one, count, slot_count) = (b.index(0), b.index(1), count.value(b), b.index(slots));

        let is_first = if has_rounds { b.cmpi(IntPredicate::Ult, own, slot_count) } else { b.int(Type::I1, 1) };
        when(b, is_first, |b| b.store(value, scratch, &[own]));
        barrier(b);
        if has_rounds {
            b.for_loop([slot_count, count, slot_count], &[], |b, start, _| {
                let slot = b.binary(arith::SUBI, own, start);
                let is_due = b.cmpi(IntPredicate::Ult, slot, slot_count);
                self.step(b, op, is_due, [scratch, slot], |_| value);
                Values::new()
            });
        }

        let levels = (slots as u64).next_power_of_two().ilog2();
        let (level_count, widest) = (b.index(levels.into()), b.index(1 << levels >> 1));
        b.for_loop([zero, level_count, one], &[], |b, level, _| {
            let distance = b.binary(arith::SHRUI, widest, level);
            let partner = b.binary(arith::ADDI, own, distance);
            let (is_low, exists) =
                (b.cmpi(IntPredicate::Ult, own, distance), b.cmpi(IntPredicate::Ult, partner, count));
            let is_due = b.binary(arith::ANDI, is_low, exists);
            self.step(b, op, is_due, [scratch, own], |b| b.load(scratch, &[partner]));
            Values::new()
        });
        let result = b.load(scratch, &[zero]);
        // The next reduction must not write before all have read.
        barrier(b);
        result
    }
}

impl Rule for AllReduce {
    fn rewrite(&mut self, r: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
        if r.b.ir.kind(op) != gpu::ALL_REDUCE {
            return Ok(Outcome::Keep);
        }
        if r.b.ir.attr(op, r.b.cx.name(UNIFORM)).is_none() {
            let message = "'gpu.all_reduce' needs every invocation of the workgroup, and some may not reach it";
            let help = "move it out of the branch or the loop that depends on the invocation, or mark it 'uniform' if all or none reach it";
            return Err(Diagnostic::error(r.b.loc, message).with_help(help));
        }
        if r.b.ir.blocks(r.b.ir.regions(op)[0]).len() > 1 {
            bail!(r.b.loc, "the branches in the body of 'gpu.all_reduce' do not form loops and selections");
        }
        Ok(Outcome::value(self.expand(&mut r.b, op)))
    }
}

fn when(b: &mut Builder<'_>, condition: Value, mut body: impl FnMut(&mut Builder<'_>)) {
    b.if_else(condition, |b, taken| {
        if taken {
            body(b);
        }
        Values::new()
    });
}

fn barrier(b: &mut Builder<'_>) {
    b.op(NewOp { attrs: &[(b.cx.name(WORKGROUP_MEMORY_ONLY), Attr::UNIT)], ..NewOp::of(gpu::BARRIER) });
}
