//! Ops that make a view of a view, or ask about one.

use spirlow_dialects::arith::IntPredicate;
use spirlow_dialects::target::Api;
use spirlow_dialects::{memref, op_name};
use spirlow_ir::{AffineExpr, Builder, Name, Op, Result, Shape, Type, Values, bail};

use super::Flattener;
use super::view::{Axes, Pick, View, row_major};
use crate::convert::check_space_cast;
use crate::emit::{Emit, Mixed};
use crate::rewrite::Outcome;

impl Flattener<'_> {
    pub(super) fn reshape(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let (cx, kind) = (b.cx, b.ir.kind(op));
        let refuse = |b: &Builder<'_>| bail!(b.loc, "cannot lower '{}': it has no form in SPIR-V", op_name(cx, kind));
        let Some(mut view) = b.ir.operands(op).first().and_then(|source| self.views.get(source)).cloned() else {
            return refuse(b);
        };
        let mut results: Values = b.ir.results(op).collect();
        match kind {
            memref::DIM => return Ok(Outcome::value(size(b, &view, op).value(b))),
            memref::RANK => return Ok(Outcome::value(b.index(view.sizes.len() as i64))),
            memref::CAST | memref::ASSUME_ALIGNMENT => {}
            memref::MEMORY_SPACE_CAST => self.cast_space(b, &mut view, op)?,
            memref::SUBVIEW => subview(b, &mut view, op),
            memref::REINTERPRET_CAST => {
                let [offsets, sizes, strides] = offsets_sizes_strides(b, op);
                view = View { offset: offsets[0], sizes, strides, ..view };
            }
            memref::EXPAND_SHAPE => expand(b, &mut view, op),
            memref::COLLAPSE_SHAPE => collapse(b, &mut view, op),
            memref::TRANSPOSE => transpose(b, &mut view, op),
            memref::EXTRACT_STRIDED_METADATA => {
                let numbers = [view.offset].into_iter().chain(view.sizes.drain(..)).chain(view.strides.drain(..));
                results[1..].iter_mut().zip(numbers).for_each(|(result, number)| *result = number.value(b));
                view.offset = Mixed::Known(0);
            }
            _ => return refuse(b),
        }
        if let Some(&made) = results.first() {
            if let Some(memref) = cx.as_memref(b.type_of(made)) {
                if memref.shape.len() != view.sizes.len() {
                    bail!(b.loc, "a memref of rank {} is cast to rank {}", view.sizes.len(), memref.shape.len());
                }
                view.refine(memref);
            }
            self.views.insert(made, view);
        }
        Ok(Outcome::Replace(results))
    }

    /// A root that is chosen at run time keeps its own class, which is what any valid cast comes back to.
    fn cast_space(&self, b: &mut Builder<'_>, view: &mut View, op: Op) -> Result<()> {
        let [from, to] = [b.ir.operand_type(op, 0), b.ir.result_type(op)].map(|ty| self.types.class_of(ty));
        let (from, to, is_opencl) = (from?, to?, self.types.env.api() == Api::OpenCl);
        check_space_cast(is_opencl, from, to).or_else(|reason| bail!(b.loc, "{reason}"))?;
        if let Pick::Known { buffer, .. } = &mut view.pick
            && let Some(flat) = b.cx.as_memref(b.type_of(*buffer))
            && self.types.class_of(b.type_of(*buffer))? == from
            && from != to
        {
            let ty = b.cx.memref_type(&flat.shape, flat.element, Some(b.cx.storage_class_attr(to)));
            *buffer = b.value(memref::MEMORY_SPACE_CAST, ty, &[*buffer]);
        }
        Ok(())
    }
}

fn size(b: &mut Builder<'_>, view: &View, op: Op) -> Mixed {
    let axis = b.ir.operand(op, 1);
    if let Mixed::Known(axis) = Mixed::of(b, axis) {
        return view.sizes.get(axis as usize).copied().unwrap_or(Mixed::Known(0));
    }
    let mut found = b.index(0);
    for (size, number) in view.sizes.iter().zip(0..) {
        let (number, size) = (b.index(number), size.value(b));
        let is_asked = b.cmpi(IntPredicate::Eq, axis, number);
        found = b.select(is_asked, size, found);
    }
    Mixed::Open(found)
}

/// Lists whose dynamic entries are the operands after the first, in order.
fn mixed_lists<const N: usize>(b: &Builder<'_>, op: Op, names: [Name; N]) -> [Axes; N] {
    let mut operands = b.ir.operands(op)[1..].iter().map(|&operand| Mixed::of(b, operand));
    names.map(|name| {
        let entries = b.ir.attr(op, name).and_then(|list| b.cx.int_list(list)).unwrap_or_default();
        entries.iter().map(|&entry| Mixed::or_open(entry, || operands.next().unwrap_or(Mixed::Known(0)))).collect()
    })
}

fn offsets_sizes_strides(b: &Builder<'_>, op: Op) -> [Axes; 3] {
    mixed_lists(b, op, [Name::STATIC_OFFSETS, Name::STATIC_SIZES, Name::STATIC_STRIDES])
}

fn subview(b: &mut Builder<'_>, view: &mut View, op: Op) {
    let [offsets, sizes, steps] = offsets_sizes_strides(b, op);
    let written = b.ir.attr(op, Name::STATIC_SIZES).and_then(|sizes| b.cx.int_list(sizes)).unwrap_or_default();
    let mut kept = b.cx.shape(b.ir.result_type(op)).unwrap_or_default().iter().peekable();
    let stated =
        b.cx.as_memref(b.ir.result_type(op)).and_then(|memref| memref.strides_and_offset(b.cx)).unwrap_or_default().0;
    view.sizes.clear();
    for (axis, stride) in std::mem::take(&mut view.strides).into_iter().enumerate() {
        let skipped = offsets[axis].mul(b, stride);
        view.offset = view.offset.add(b, skipped);
        // Axes of size one may be dropped. The stated stride tells which, where several could be.
        if kept.next_if_eq(&&written[axis]).is_some() {
            let stated = stated.get(view.sizes.len()).copied().unwrap_or(spirlow_ir::DYNAMIC);
            view.sizes.push(sizes[axis]);
            view.strides.push(Mixed::or_open(stated, || stride.mul(b, steps[axis])));
        }
    }
}

/// For each axis of the lower rank, the axes of the higher rank that make it up.
fn reassociation(b: &Builder<'_>, op: Op) -> Vec<Shape> {
    let groups = b.ir.attr(op, Name::REASSOCIATION).and_then(|groups| b.cx.as_array(groups)).unwrap_or_default();
    groups.iter().filter_map(|&group| b.cx.int_list(group)).collect()
}

fn expand(b: &mut Builder<'_>, view: &mut View, op: Op) {
    let [sizes] = mixed_lists(b, op, [Name::STATIC_OUTPUT_SHAPE]);
    let mut strides = Axes::new();
    for (group, &stride) in reassociation(b, op).iter().zip(&view.strides) {
        let own = &sizes[strides.len()..][..group.len()];
        strides.extend(row_major(b, own, stride));
    }
    strides.resize(sizes.len(), Mixed::Known(1));
    (view.sizes, view.strides) = (sizes, strides);
}

fn collapse(b: &mut Builder<'_>, view: &mut View, op: Op) {
    let (mut sizes, mut strides) = (Axes::new(), Axes::new());
    for group in reassociation(b, op) {
        let (mut size, mut stride) = (Mixed::Known(1), view.strides[group[0] as usize]);
        // The stride is that of the last axis that is longer than one; the others' strides mean nothing.
        for axis in group.iter().map(|&axis| axis as usize) {
            stride = match view.sizes[axis] {
                Mixed::Known(1) => stride,
                Mixed::Open(length) if size != Mixed::Known(1) && view.strides[axis] != Mixed::Known(1) => {
                    let (one, outer, inner) = (b.int(Type::INDEX, 1), stride.value(b), view.strides[axis].value(b));
                    let is_single = b.cmpi(IntPredicate::Eq, length, one);
                    Mixed::Open(b.select(is_single, outer, inner))
                }
                _ => view.strides[axis],
            };
            size = size.mul(b, view.sizes[axis]);
        }
        sizes.push(size);
        strides.push(stride);
    }
    (view.sizes, view.strides) = (sizes, strides);
}

fn transpose(b: &Builder<'_>, view: &mut View, op: Op) {
    let results =
        b.ir.attr(op, Name::PERMUTATION).and_then(|map| b.cx.as_affine_map(map)).map_or(&[][..], |map| &map.results);
    let axes = results
        .iter()
        .filter_map(|result| if let AffineExpr::Dim(axis) = result { Some(*axis as usize) } else { None });
    (view.sizes, view.strides) = axes.map(|axis| (view.sizes[axis], view.strides[axis])).unzip();
}
