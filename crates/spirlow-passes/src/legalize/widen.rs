//! Turns a storage buffer of scalars into one of four-lane vectors, when that is how it is always accessed.
//!
//! Vulkan cannot load a vector from an array of scalars, and NVIDIA's driver does not merge the four loads, which halves
//! the bandwidth. The bytes stay the same. A buffer with any other access stays as it is, since the last vector of
//! a buffer whose length is not a multiple of four would be out of bounds.

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use spirlow_dialects::row::Traits;
use spirlow_dialects::{Family, arith, family, memref, scf, traits, vector};
use spirlow_ir::{
    Block, Builder, Context, DYNAMIC, Ir, NewOp, Op, Result, StorageClass, Type, Value, ValueDef, Values,
};

use crate::convert::{TypeConverter, extent};
use crate::emit::{Emit, Mixed, known_int};
use crate::rewrite::{Outcome, Rewriter};
use crate::{kernels, signature};

/// How far an index is followed back through arithmetic.
const DEPTH: u32 = 10;

/// Four accesses that follow each other, to one aligned vector.
type Run = [Op; 4];

pub(crate) fn run(cx: &Context, ir: &mut Ir, module: Op, types: &TypeConverter<'_>) -> Result<()> {
    let mut functions = signature::functions_with(ir, module, |kind| family(kind) == Some(Family::Vector));
    functions.retain(|&function| kernels::is_kernel(ir, function));
    let mut rewriter = Rewriter::new(cx, ir);
    functions.into_iter().try_for_each(|kernel| widen(&mut rewriter, kernel, types))
}

fn widen(r: &mut Rewriter<'_>, kernel: Op, types: &TypeConverter<'_>) -> Result<()> {
    let (cx, ir) = (r.b.cx, &*r.b.ir);
    let (Some(entry), Some(signature)) = (ir.body(kernel), signature::of(cx, ir, kernel)) else { return Ok(()) };
    let mut widened: FxHashMap<Value, Type> =
        ir.args(entry).iter().filter_map(|&arg| Some((arg, wide_type(types, ir.type_of(arg))?))).collect();
    let blocks = ir.walk(kernel).flat_map(|op| ir.regions(op)).flat_map(|&region| ir.blocks(region));
    let mut runs: Vec<Run> = blocks.flat_map(|&block| runs_in(cx, ir, block)).collect();
    let covered: FxHashSet<Op> = runs.iter().flatten().copied().collect();
    for op in ir.walk(kernel).filter(|op| !covered.contains(op)) {
        ir.operands(op).iter().for_each(|operand| _ = widened.remove(operand));
    }
    runs.retain(|run| buffer_and_indices(ir, run[0]).is_some_and(|(buffer, _)| widened.contains_key(&buffer)));
    if runs.is_empty() {
        return Ok(());
    }

    let runs: FxHashMap<Op, Run> = runs.iter().flat_map(|&run| run.map(|op| (op, run))).collect();
    let used: FxHashSet<Value> = runs.keys().filter_map(|&op| Some(buffer_and_indices(ir, op)?.0)).collect();
    let mut inputs = signature.inputs.clone();
    let mut buffers = FxHashMap::default();
    for (position, old) in r.b.ir.take_args(entry).into_iter().enumerate() {
        match widened.get(&old).filter(|_| used.contains(&old)) {
            Some(&ty) => (inputs[position], _) = (ty, buffers.insert(old, r.b.ir.add_arg(entry, ty))),
            None => r.b.ir.push_arg(entry, old),
        }
    }
    signature::set_inputs(cx, r.b.ir, kernel, &inputs, |_, _| None);
    r.inside(kernel, &mut |r: &mut Rewriter<'_>, op: Op| match (runs.get(&op), buffer_and_indices(r.b.ir, op)) {
        (Some(run), Some((buffer, _))) => Ok(rewrite(r, op, run, buffers[&buffer])),
        _ => Ok(Outcome::Keep),
    })
}

/// The first load of a run loads for all four, and the last store stores for all four.
fn rewrite(r: &mut Rewriter<'_>, op: Op, run: &Run, buffer: Value) -> Outcome {
    let Some(ty) = r.b.cx.element_type(r.b.type_of(buffer)) else { return Outcome::Keep };
    if r.b.ir.kind(op) == memref::STORE {
        if op == run[3] {
            let (lanes, index) = (run.map(|store| r.b.ir.operand(store, 0)), vector_index(&mut r.b, op));
            let value = r.b.value(vector::FROM_ELEMENTS, ty, &lanes);
            r.b.store(value, buffer, &[index]);
        }
        return Outcome::erase();
    }
    if op == run[0] {
        let index = vector_index(&mut r.b, op);
        let (operands, results) = (&[r.b.load(buffer, &[index])], &[r.b.ir.result_type(op); 4]);
        let lanes = r.b.op(NewOp { operands, results, ..NewOp::of(vector::TO_ELEMENTS) });
        run.iter().zip(r.b.ir.results(lanes)).for_each(|(&load, lane)| r.replace(r.b.ir.result(load), lane));
    }
    Outcome::value(r.b.ir.result(op))
}

fn vector_index(b: &mut Builder<'_>, access: Op) -> Value {
    let (buffer, indices) =
        buffer_and_indices(b.ir, access).map(|(buffer, indices)| (buffer, Values::from(indices))).unzip();
    let memref = buffer.and_then(|buffer| b.cx.as_memref(b.type_of(buffer)));
    let mut sum = Mixed::Known(0);
    for (index, stride) in
        indices.into_iter().flatten().zip(memref.into_iter().flat_map(|memref| memref.row_major_strides()))
    {
        let term = Mixed::of(b, index).mul(b, Mixed::Known(stride));
        sum = sum.add(b, term);
    }
    let sum = sum.value(b);
    b.binary_int(arith::SHRUI, sum, 2)
}

fn wide_type(types: &TypeConverter<'_>, ty: Type) -> Option<Type> {
    let (cx, memref) = (types.cx, types.cx.as_memref(ty)?);
    let class = types.class_of(ty).ok().filter(|&class| class == StorageClass::StorageBuffer)?;
    if memref.layout.is_some() || cx.bit_width(memref.element).is_none() || !types.is_storable(memref.element, class) {
        return None;
    }
    let length =
        extent(cx, memref).map_or(Some(DYNAMIC), |count| count.is_multiple_of(4).then_some(count as i64 / 4))?;
    Some(cx.memref_type(&[length], cx.vector_type(&[4], memref.element), memref.space))
}

fn buffer_and_indices(ir: &Ir, op: Op) -> Option<(Value, &[Value])> {
    let position = [memref::LOAD, memref::STORE].iter().position(|&kind| kind == ir.kind(op))?;
    Some((ir.operand(op, position), &ir.operands(op)[position + 1..]))
}

fn runs_in(cx: &Context, ir: &Ir, block: Block) -> Vec<Run> {
    let effects: Vec<Op> =
        ir.ops(block).iter().copied().filter(|&op| !traits(ir.kind(op)).contains(Traits::PURE)).collect();
    let place = |op: Op| {
        let (buffer, indices) = buffer_and_indices(ir, op).filter(|_| ir.attrs(op).is_empty())?;
        let mut sum = Sum::default();
        for (&index, stride) in indices.iter().zip(cx.as_memref(ir.type_of(buffer))?.row_major_strides()) {
            sum.add(cx, ir, index, stride, DEPTH);
        }
        Some((ir.kind(op), buffer, sum))
    };
    let (mut runs, mut rest) = (Vec::new(), &effects[..]);
    while let Some(run) = rest.first_chunk::<4>() {
        let is_run = place(run[0]).is_some_and(|(kind, buffer, first)| {
            let shifted = |lane| Sum { constant: first.constant.wrapping_add(lane), ..first.clone() };
            first.is_aligned(cx, ir, DEPTH)
                && (1..4).all(|lane| place(run[lane]) == Some((kind, buffer, shifted(lane as i64))))
        });
        runs.extend(is_run.then_some(*run));
        rest = &rest[if is_run { 4 } else { 1 }..];
    }
    runs
}

/// An index as a constant, plus multiples of values that are not followed further. It wraps as the index does.
#[derive(Clone, Default, PartialEq)]
struct Sum {
    constant: i64,
    terms: SmallVec<[(Value, i64); 4]>,
}

impl Sum {
    fn add(&mut self, cx: &Context, ir: &Ir, value: Value, factor: i64, depth: u32) {
        let known = |value| known_int(cx, ir, value);
        if let Some(known) = known(value) {
            self.constant = self.constant.wrapping_add(known.wrapping_mul(factor));
            return;
        }
        match ir.defining_op(value).filter(|_| depth > 0).map(|op| (ir.kind(op), ir.operands(op))) {
            Some((arith::ADDI, &[x, y])) => {
                [x, y].into_iter().for_each(|side| self.add(cx, ir, side, factor, depth - 1))
            }
            Some((arith::MULI, &[x, y])) if let Some(y) = known(y) => {
                self.add(cx, ir, x, factor.wrapping_mul(y), depth - 1)
            }
            Some((arith::MULI, &[x, y])) if let Some(x) = known(x) => {
                self.add(cx, ir, y, factor.wrapping_mul(x), depth - 1)
            }
            Some((arith::SHLI, &[x, y])) if let Some(y @ 0..32) = known(y) => {
                self.add(cx, ir, x, factor << y, depth - 1)
            }
            _ => self.terms.push((value, factor)),
        }
    }

    /// Whether it is always a multiple of four. A loop's counter is, if its start and its step are.
    fn is_aligned(&self, cx: &Context, ir: &Ir, depth: u32) -> bool {
        let is_aligned = |&(value, factor): &(Value, i64)| {
            let ValueDef::Argument(block) = ir.def(value) else { return factor % 4 == 0 };
            let around = ir.parent_region(block).and_then(|region| ir.region_owner(region));
            let counted = around.filter(|&op| ir.kind(op) == scf::FOR && ir.args(block)[0] == value && depth > 0);
            let bound_is_aligned = |op, position| {
                let mut sum = Self::default();
                sum.add(cx, ir, ir.operand(op, position), factor, depth / 2);
                sum.is_aligned(cx, ir, depth / 2)
            };
            factor % 4 == 0 || counted.is_some_and(|op| bound_is_aligned(op, 0) && bound_is_aligned(op, 2))
        };
        self.constant % 4 == 0 && self.terms.iter().all(is_aligned)
    }
}
