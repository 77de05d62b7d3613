//! The types that `vector` ops derive from their operands. The parser infers them and the verifier checks them.

use spirlow_ir::{AffineExpr, AffineMap, Context, Type, TypeKind, VectorType};

/// The size of a dimension, and whether it is scalable. Past its rank, a vector has dimensions of size 1.
pub fn dimension(vector: &VectorType, axis: usize) -> (i64, bool) {
    (vector.shape.get(axis).copied().unwrap_or(1), axis < 64 && vector.scalable >> axis & 1 != 0)
}

fn from_dimensions(cx: &Context, dimensions: impl IntoIterator<Item = (i64, bool)>, element: Type) -> Type {
    let mut vector = VectorType { shape: Default::default(), scalable: 0, element };
    for (size, scalable) in dimensions {
        vector.scalable |= u64::from(scalable).unbounded_shl(vector.shape.len() as u32);
        vector.shape.push(size);
    }
    cx.intern_type(TypeKind::Vector(vector))
}

pub(super) fn with_last_size(cx: &Context, ty: Type, resize: fn(i64) -> Option<i64>) -> Option<Type> {
    let vector = cx.as_vector(ty)?;
    let mut shape = vector.shape.clone();
    let last = resize(shape.pop().unwrap_or(1))?;
    shape.push(last);
    Some(cx.intern_type(TypeKind::Vector(VectorType { shape, ..*vector })))
}

/// What `vector.shuffle` gives when it picks this many rows from vectors like `source`.
pub fn shuffle_type(cx: &Context, source: Type, rows: usize) -> Option<Type> {
    let source = cx.as_vector(source).filter(|_| rows > 0)?;
    let inner = (1..source.shape.len()).map(|axis| dimension(source, axis));
    Some(from_dimensions(cx, std::iter::once((rows as i64, false)).chain(inner), source.element))
}

/// What `vector.outerproduct` gives for a vector of rank 1, and another or a scalar.
pub fn outer_product_type(cx: &Context, lhs: Type, rhs: Type) -> Option<Type> {
    let column = cx.as_vector(lhs).filter(|column| column.shape.len() == 1)?;
    let Some(row) = cx.as_vector(rhs) else { return Some(lhs) };
    (row.shape.len() == 1).then(|| from_dimensions(cx, [dimension(column, 0), dimension(row, 0)], column.element))
}

/// The mask of a transfer. It has the dimensions that are not broadcast, in the order that they have in memory.
pub fn transfer_mask_type(cx: &Context, vector: &VectorType, permutation: &AffineMap) -> Type {
    let in_memory = |(axis, result): (usize, &AffineExpr)| match *result {
        AffineExpr::Dim(place) => Some((place, dimension(vector, axis))),
        _ => None,
    };
    let mut dimensions: Vec<_> = permutation.results.iter().enumerate().filter_map(in_memory).collect();
    dimensions.sort_unstable();
    let lone = dimensions.is_empty().then_some((1, false));
    from_dimensions(cx, dimensions.into_iter().map(|(_, dimension)| dimension).chain(lone), Type::I1)
}
