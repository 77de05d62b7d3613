//! Turns every `vector` op that touches a memref into loads and stores of single elements.
//!
//! An element that may be masked off or out of bounds gets an `scf.if` of its own, so it is never touched. Vulkan has
//! no wider access to an array of scalars anyway.

use smallvec::SmallVec;
use spirlow_dialects::arith::IntPredicate;
use spirlow_dialects::{Family, arith, family, memref, op_name, operand_group, vector};
use spirlow_ir::{AffineExpr, Attr, Builder, Context, Ir, Op, OpKind, Result, Shape, Type, Value, Values, bail};

use crate::convert::TypeConverter;
use crate::emit::{Emit, Mixed, joined, known_int};
use crate::lanes;
use crate::rewrite::{Outcome, Rewriter};
use crate::signature;

pub(crate) fn run(cx: &Context, ir: &mut Ir, module: Op, _: &TypeConverter<'_>) -> Result<()> {
    let functions = signature::functions_with(ir, module, |kind| touches_memory(kind) || kind == vector::MASK);
    let mut rewriter = Rewriter::new(cx, ir);
    functions.into_iter().try_for_each(|function| rewriter.inside(function, &mut rewrite))
}

fn touches_memory(kind: OpKind) -> bool {
    use vector::*;
    family(kind) == Some(Family::Vector)
        && [
            LOAD,
            MASKEDLOAD,
            EXPANDLOAD,
            GATHER,
            TRANSFER_READ,
            STORE,
            MASKEDSTORE,
            COMPRESSSTORE,
            SCATTER,
            TRANSFER_WRITE,
            TYPE_CAST,
        ]
        .contains(&kind)
}

fn rewrite(r: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
    let kind = r.b.ir.kind(op);
    if kind == vector::MASK {
        return masked(r, op);
    }
    if touches_memory(kind) {
        return access(&mut r.b, op, None);
    }
    match r.b.ir.operands(op).iter().any(|&operand| cast_source(r.b.ir, operand).is_some()) {
        true if kind == memref::LOAD || kind == memref::STORE => access(&mut r.b, op, None),
        true => bail!(
            r.b.loc,
            "'{}' cannot take the result of a 'vector.type_cast'; only loads and stores can",
            op_name(r.b.cx, kind)
        ),
        false => Ok(Outcome::Keep),
    }
}

/// What a `vector.mask` says about the op inside it.
#[derive(Clone, Copy)]
struct Masking {
    mask: Value,
    passthru: Option<Value>,
}

/// Takes an access out of its `vector.mask`. Any other op stays inside, and only the passthru moves out.
fn masked(r: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
    let masking = Masking { mask: r.b.ir.operand(op, 0), passthru: r.b.ir.operands(op).get(1).copied() };
    if r.b.ir.children(op).iter().any(|&inner| touches_memory(r.b.ir.kind(inner))) {
        return unmask(r, op, |b, inner| access(b, inner, Some(masking)));
    }
    let Some(passthru) = masking.passthru else { return Ok(Outcome::Keep) };
    let (cx, result) = (r.b.cx, r.b.ir.result(op));
    if cx.shape(r.b.type_of(result)) != cx.shape(r.b.type_of(masking.mask)) {
        bail!(r.b.loc, "a passthru needs a mask with the shape of the result");
    }
    r.b.ir.set_operands(op, &[masking.mask]);
    r.b.ir.push_op(r.b.block, op);
    r.inside(op, &mut rewrite)?;
    Ok(Outcome::value(r.b.select(masking.mask, result, passthru)))
}

/// Replaces a `vector.mask` by what `rule` makes of the op inside it.
pub(super) fn unmask(
    r: &mut Rewriter<'_>,
    op: Op,
    mut rule: impl FnMut(&mut Builder<'_>, Op) -> Result<Outcome>,
) -> Result<Outcome> {
    let mut yielded = Values::new();
    let Some(body) = r.b.ir.body(op) else { return Ok(Outcome::Keep) };
    r.splice(body, &mut |r: &mut Rewriter<'_>, inner: Op| {
        if r.b.ir.kind(inner) != vector::YIELD {
            return rule(&mut r.b, inner);
        }
        yielded = Values::from_slice(r.b.ir.operands(inner));
        Ok(Outcome::erase())
    })?;
    Ok(Outcome::Replace(yielded))
}

/// One element of a memref, and the condition under which it is touched.
#[derive(Clone)]
struct Site {
    indices: Values,
    guard: Option<Value>,
}

impl Site {
    fn only_if(&mut self, b: &mut Builder<'_>, condition: Value) {
        self.guard = match (self.guard, known_int(b.cx, b.ir, condition)) {
            (guard, Some(1)) => guard,
            (Some(guard), None) => Some(b.binary(arith::ANDI, guard, condition)),
            _ => Some(condition),
        };
    }

    /// The values of `touch` where the guard holds, and `otherwise` where it does not.
    fn guarded(
        &self,
        b: &mut Builder<'_>,
        otherwise: &[Value],
        mut touch: impl FnMut(&mut Builder<'_>) -> Values,
    ) -> Values {
        let Some(guard) = self.guard else { return touch(b) };
        b.if_else(guard, |b, taken| if taken { touch(b) } else { Values::from_slice(otherwise) })
    }
}

/// A dimension of the vector, as it runs through the memref.
#[derive(Clone, Copy)]
struct Axis {
    /// Nothing for one that repeats the same elements.
    along: Option<usize>,
    size: i64,
    in_bounds: bool,
}

/// The operands of an access, under one set of names.
struct Access {
    buffer: Value,
    origin: Values,
    /// The type of what is read or written.
    ty: Type,
    stored: Option<Value>,
    offsets: Option<Value>,
    mask: Option<Value>,
    /// What stands for an element that is not read: the padding, or a whole vector to take it from.
    otherwise: Option<Value>,
}

impl Access {
    fn of(cx: &Context, ir: &Ir, op: Op) -> Self {
        let one = |slot: Option<usize>| operand_group(cx, ir, op, slot?).first().copied();
        let [stored, offsets, mask, otherwise] = match ir.kind(op) {
            vector::STORE | memref::STORE => [Some(0), None, None, None],
            vector::TRANSFER_WRITE => [Some(0), None, Some(3), None],
            vector::TRANSFER_READ => [None, None, Some(3), Some(2)],
            vector::MASKEDLOAD | vector::EXPANDLOAD => [None, None, Some(2), Some(3)],
            vector::MASKEDSTORE | vector::COMPRESSSTORE => [Some(3), None, Some(2), None],
            vector::GATHER => [None, Some(2), Some(3), Some(4)],
            vector::SCATTER => [Some(4), Some(2), Some(3), None],
            _ => [None; 4],
        };
        let base = usize::from(stored == Some(0));
        Self {
            buffer: ir.operand(op, base),
            origin: Values::from_slice(operand_group(cx, ir, op, base + 1)),
            ty: ir.type_of(one(stored).unwrap_or_else(|| ir.result(op))),
            stored: one(stored),
            offsets: one(offsets),
            mask: one(mask),
            otherwise: one(otherwise),
        }
    }
}

fn access(b: &mut Builder<'_>, op: Op, masking: Option<Masking>) -> Result<Outcome> {
    let (cx, kind) = (b.cx, b.ir.kind(op));
    if kind == vector::TYPE_CAST {
        return type_cast(b, op);
    }
    let access = Access::of(cx, b.ir, op);
    let Some(memref) = cx.as_memref(b.type_of(access.buffer)) else {
        bail!(b.loc, "'{}' on a tensor has no form in SPIR-V; bufferize the kernel first", op_name(cx, kind));
    };
    lanes::check(cx, access.ty)?;
    let outer = lanes::shape(cx, access.ty).strip_suffix(lanes::shape(cx, memref.element)).unwrap_or_default();
    let masks: SmallVec<[Value; 2]> = access.mask.into_iter().chain(masking.map(|masking| masking.mask)).collect();
    let masks: SmallVec<[Values; 2]> = masks.into_iter().map(|mask| lanes::unpack(b, mask)).collect();

    let is_run = matches!(kind, vector::EXPANDLOAD | vector::COMPRESSSTORE);
    let (mut sites, order) = match access.offsets {
        Some(offsets) => scattered_sites(b, &access.origin, offsets),
        None if is_run => packed_sites(b, &access.origin, &masks[0]),
        None => {
            let axes = axes(b, op, outer, memref.shape.len());
            box_sites(b, access.buffer, &access.origin, &axes)
        }
    };
    for mask in &masks {
        if mask.len() != sites.len() {
            bail!(b.loc, "the mask has {} lanes for {} elements", mask.len(), sites.len());
        }
        sites.iter_mut().zip(mask).for_each(|(site, &lane)| site.only_if(b, lane));
    }

    let width = lanes::count(cx, memref.element);
    if let Some(stored) = access.stored {
        for (element, &site) in lanes::unpack(b, stored).chunks(width).zip(&order) {
            sites[site].guarded(b, &[], |b| {
                store(b, element, access.buffer, &sites[site].indices);
                Values::new()
            });
        }
        return Ok(Outcome::erase());
    }
    let otherwise = access.otherwise.map(|otherwise| lanes::unpack(b, otherwise)).unwrap_or_default();
    let mut otherwise = otherwise.chunks(width).cycle();
    let mut read =
        |site: &Site| site.guarded(b, otherwise.next().unwrap_or_default(), |b| load(b, access.buffer, &site.indices));
    let elements: Vec<Values> = sites.iter().map(&mut read).collect();
    let mut result: Values = order.iter().flat_map(|&site| elements[site].iter().copied()).collect();
    if let (Some(passthru), Some(mask)) = (masking.and_then(|masking| masking.passthru), masks.last()) {
        for (lane, passed) in lanes::unpack(b, passthru).into_iter().enumerate() {
            result[lane] = b.select(mask[order[lane / width]], result[lane], passed);
        }
    }
    Ok(Outcome::value(lanes::pack(b, access.ty, &result)))
}

/// The axes that a transfer's map gives, or for any other op the last dimensions of the memref.
fn axes(b: &Builder<'_>, op: Op, sizes: &[i64], rank: usize) -> SmallVec<[Axis; 4]> {
    let attr = |name| b.ir.attr(op, b.cx.name(name));
    let map = attr("permutation_map").and_then(|map| b.cx.as_affine_map(map));
    let in_bounds = attr("in_bounds").and_then(|flags| b.cx.as_array(flags));
    let axis = |(position, &size): (usize, &i64)| {
        let along = match map.map(|map| map.results.get(position)) {
            Some(Some(&AffineExpr::Dim(dim))) => Some(dim as usize),
            Some(_) => None,
            None => (position + rank).checked_sub(sizes.len()),
        };
        Axis { along, size, in_bounds: in_bounds.is_none_or(|flags| flags.get(position) == Some(&Attr::TRUE)) }
    };
    sizes.iter().enumerate().map(axis).collect()
}

/// The sites of an access in the order of its mask, and for each element of the vector which site it has.
type Sites = (Vec<Site>, lanes::Offsets);

fn box_sites(b: &mut Builder<'_>, buffer: Value, origin: &[Value], axes: &[Axis]) -> Sites {
    let mut by_dimension: SmallVec<[(usize, usize); 4]> =
        axes.iter().enumerate().filter_map(|(position, axis)| Some((axis.along?, position))).collect();
    by_dimension.sort_unstable();
    let mut sites = vec![Site { indices: Values::from_slice(origin), guard: None }];
    for &(dimension, position) in &by_dimension {
        let Axis { size, in_bounds, .. } = axes[position];
        let bound = (!in_bounds).then(|| dimension_size(b, buffer, dimension));
        let step = |step| {
            let index = b.binary_int(arith::ADDI, origin[dimension], step);
            (index, bound.map(|bound| is_below(b, index, bound)))
        };
        let steps: Vec<(Value, Option<Value>)> = (0..size).map(step).collect();
        let pairs = sites.iter().flat_map(|site| steps.iter().map(move |&step| (site.clone(), step)));
        let moved = |(mut site, (index, inside)): (Site, (Value, Option<Value>))| {
            site.indices[dimension] = index;
            inside.into_iter().for_each(|inside| site.only_if(b, inside));
            site
        };
        sites = pairs.map(moved).collect();
    }
    let (mut steps, mut step) = (Shape::from_elem(0, axes.len()), 1);
    for &(_, position) in by_dimension.iter().rev() {
        (steps[position], step) = (step, step * axes[position].size);
    }
    (sites, lanes::offsets(0, axes.iter().map(|axis| axis.size).zip(steps)))
}

fn dimension_size(b: &mut Builder<'_>, buffer: Value, dimension: usize) -> Mixed {
    Mixed::or_open(b.cx.shape(b.type_of(buffer)).map_or(0, |shape| shape[dimension]), || {
        let operands = [buffer, b.index(dimension as i64)];
        Mixed::Open(b.value(memref::DIM, Type::INDEX, &operands))
    })
}

/// The comparison is unsigned, so that a negative index is out of bounds too.
fn is_below(b: &mut Builder<'_>, index: Value, bound: Mixed) -> Value {
    if let (Mixed::Known(index), Mixed::Known(bound)) = (Mixed::of(b, index), bound) {
        return b.int(Type::I1, (0..bound).contains(&index).into());
    }
    let bound = bound.value(b);
    b.cmpi(IntPredicate::Ult, index, bound)
}

/// One site for each lane, at its distance along the last dimension.
fn sites_at(b: &mut Builder<'_>, origin: &[Value], distances: &[Value]) -> Sites {
    let site = |&distance: &Value| {
        let mut indices = Values::from_slice(origin);
        if let Some(last) = indices.last_mut() {
            *last = b.binary(arith::ADDI, *last, distance);
        }
        Site { indices, guard: None }
    };
    (distances.iter().map(site).collect(), (0..distances.len()).collect())
}

fn scattered_sites(b: &mut Builder<'_>, origin: &[Value], offsets: Value) -> Sites {
    let offsets = b.cast(arith::INDEX_CAST, offsets, Type::INDEX);
    let distances = lanes::unpack(b, offsets);
    sites_at(b, origin, &distances)
}

/// Each lane that is set takes the next element.
fn packed_sites(b: &mut Builder<'_>, origin: &[Value], mask: &[Value]) -> Sites {
    let mut distances = Values::from_slice(&[b.index(0)]);
    for (lane, &is_set) in mask[..mask.len() - 1].iter().enumerate() {
        let taken = b.cast(arith::INDEX_CASTUI, is_set, Type::INDEX);
        distances.push(b.binary(arith::ADDI, distances[lane], taken));
    }
    sites_at(b, origin, &distances)
}

/// The op goes, since each access looks through it.
fn type_cast(b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
    let rank = |ty| b.cx.shape(ty).map_or(0, <[i64]>::len);
    if rank(b.ir.result_type(op)) > rank(b.ir.operand_type(op, 0)) {
        bail!(b.loc, "'vector.type_cast' can join elements into vectors, but cannot take vectors apart");
    }
    if let Some(source) = cast_source(b.ir, b.ir.operand(op, 0)) {
        b.ir.operands_mut(op)[0] = source;
    }
    Ok(Outcome::value(b.ir.result(op)))
}

fn cast_source(ir: &Ir, buffer: Value) -> Option<Value> {
    ir.defining_op(buffer).filter(|&op| ir.kind(op) == vector::TYPE_CAST).map(|cast| ir.operand(cast, 0))
}

/// The memref behind any casts, and the indices of its elements that make up one element of `buffer`.
fn parts(b: &mut Builder<'_>, buffer: Value, indices: &[Value]) -> (Value, SmallVec<[Values; 1]>) {
    let source = cast_source(b.ir, buffer).unwrap_or(buffer);
    let mut parts = SmallVec::from_buf([Values::from_slice(indices)]);
    for &size in &b.cx.shape(b.type_of(source)).unwrap_or_default()[indices.len()..] {
        let steps: Values = (0..size).map(|step| b.index(step)).collect();
        parts = parts.iter().flat_map(|outer| steps.iter().map(|&step| joined(outer, &[step]))).collect();
    }
    (source, parts)
}

/// The lanes of one element.
fn load(b: &mut Builder<'_>, buffer: Value, indices: &[Value]) -> Values {
    let (source, parts) = parts(b, buffer, indices);
    let part = |indices: &Values| {
        let element = b.load(source, indices);
        lanes::unpack(b, element)
    };
    parts.iter().flat_map(part).collect()
}

fn store(b: &mut Builder<'_>, element: &[Value], buffer: Value, indices: &[Value]) {
    let (source, parts) = parts(b, buffer, indices);
    let ty = b.cx.element_type(b.type_of(source)).unwrap_or(Type::NONE);
    for (indices, lanes) in parts.iter().zip(element.chunks(element.len() / parts.len())) {
        let part = lanes::pack(b, ty, lanes);
        b.store(part, source, indices);
    }
}
