//! A memref value as numbers.

use smallvec::SmallVec;
use spirlow_dialects::spell_type;
use spirlow_ir::{Builder, Context, DYNAMIC, Loc, MemRefType, Result, Shape, Type, Value, Values, bail};

use crate::emit::Mixed;
use crate::interface::Part;

pub(super) type Axes = SmallVec<[Mixed; 4]>;

/// Which root a view looks into.
#[derive(Clone, Copy)]
pub(super) enum Pick {
    /// `buffer` is the root's own, or a cast of it to another storage class.
    Known { root: usize, buffer: Value },
    /// `selector` holds the number of some root in `group`.
    Open { group: usize, selector: Value },
}

/// The offset and the strides count elements from the start of the root.
#[derive(Clone)]
pub(super) struct View {
    pub(super) pick: Pick,
    pub(super) offset: Mixed,
    pub(super) sizes: Axes,
    pub(super) strides: Axes,
}

/// The strides and the offset that a type states. Nothing when they follow from its sizes.
fn stated_layout(cx: &Context, memref: &MemRefType) -> Option<(Shape, i64)> {
    let is_identity = cx.as_affine_map(memref.layout?).is_some_and(|map| map.is_identity());
    if is_identity { None } else { memref.strides_and_offset(cx) }
}

/// What a type leaves to run time, in the order in which it travels: sizes, strides, offset.
pub(crate) fn open_parts(cx: &Context, ty: Type) -> Vec<Part> {
    let Some(memref) = cx.as_memref(ty).filter(|_| super::is_buffer(cx, ty)) else { return Vec::new() };
    let open =
        |entries: &[i64]| -> Vec<usize> { (0..entries.len()).filter(|&axis| entries[axis] == DYNAMIC).collect() };
    let (strides, offset) = stated_layout(cx, memref).unwrap_or_default();
    let sizes = open(&memref.shape).into_iter().map(Part::Size);
    sizes
        .chain(open(&strides).into_iter().map(Part::Stride))
        .chain((offset == DYNAMIC).then_some(Part::Offset))
        .collect()
}

/// The type of a memref whose addresses are sums of strides.
pub(super) fn strided(cx: &Context, ty: Type) -> Result<&MemRefType> {
    match cx.as_memref(ty) {
        Some(memref) if memref.layout.is_none() || memref.strides_and_offset(cx).is_some() => Ok(memref),
        Some(_) => bail!(Loc::UNKNOWN, "the layout of '{}' is not strided", spell_type(cx, ty)),
        None => bail!(Loc::UNKNOWN, "'{}' has no rank, so its sizes cannot travel with it", spell_type(cx, ty)),
    }
}

/// The strides of `sizes` in row-major order, when the last one is `innermost`.
pub(super) fn row_major(b: &mut Builder<'_>, sizes: &[Mixed], innermost: Mixed) -> Axes {
    let mut strides = Axes::from_elem(innermost, sizes.len());
    for axis in (1..sizes.len()).rev() {
        strides[axis - 1] = strides[axis].mul(b, sizes[axis]);
    }
    strides
}

impl View {
    /// The view that the type of `value` describes, given the values of its [`open_parts`].
    pub(super) fn of_type(b: &mut Builder<'_>, value: Value, pick: Pick, open: &[Value]) -> Result<Self> {
        let memref = strided(b.cx, b.type_of(value))?;
        let mut open = open.iter().map(|&value| Mixed::Open(value));
        let mut fill = |&entry: &i64| Mixed::or_open(entry, || open.next().unwrap_or(Mixed::Known(0)));
        let sizes: Axes = memref.shape.iter().map(&mut fill).collect();
        let (strides, offset) = match stated_layout(b.cx, memref) {
            Some((strides, offset)) => (strides.iter().map(&mut fill).collect(), fill(&offset)),
            None => (row_major(b, &sizes, Mixed::Known(1)), Mixed::Known(0)),
        };
        Ok(Self { pick, offset, sizes, strides })
    }

    /// The values of the [`open_parts`] of `ty`, which is this view's type.
    pub(super) fn open_values(&self, b: &mut Builder<'_>, ty: Type) -> Values {
        let part = |part| match part {
            Part::Size(axis) => self.sizes[axis],
            Part::Stride(axis) => self.strides[axis],
            Part::Offset => self.offset,
        };
        open_parts(b.cx, ty).into_iter().map(|open| part(open).value(b)).collect()
    }

    /// Takes over the sizes that a type knows.
    pub(super) fn refine(&mut self, memref: &MemRefType) {
        self.sizes.iter_mut().zip(&memref.shape).for_each(|(size, &known)| *size = Mixed::or_open(known, || *size));
    }

    /// The place of an element in the root.
    pub(super) fn linear_index(&self, b: &mut Builder<'_>, indices: &[Value]) -> Value {
        let mut sum = self.offset;
        for (&index, &stride) in indices.iter().zip(&self.strides) {
            let term = Mixed::of(b, index).mul(b, stride);
            sum = sum.add(b, term);
        }
        sum.value(b)
    }
}
