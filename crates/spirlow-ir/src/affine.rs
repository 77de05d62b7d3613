//! Affine expressions, maps and sets.

use crate::{DYNAMIC, Shape};

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum AffineOp {
    Add,
    Mul,
    Mod,
    FloorDiv,
    CeilDiv,
}

/// As in MLIR, `a - b` is `a + b * -1`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum AffineExpr {
    Dim(u32),
    Symbol(u32),
    Constant(i64),
    Binary(AffineOp, Box<[AffineExpr; 2]>),
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct AffineMap {
    pub dims: u32,
    pub symbols: u32,
    pub results: Vec<AffineExpr>,
}

/// The points where each result of `map` is zero (its flag in `equalities` is set) or at least zero.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct IntegerSet {
    pub map: AffineMap,
    pub equalities: Vec<bool>,
}

impl AffineOp {
    /// Nothing on overflow, or for a divisor that is not positive.
    pub fn apply(self, lhs: i64, rhs: i64) -> Option<i64> {
        match self {
            Self::Add => lhs.checked_add(rhs),
            Self::Mul => lhs.checked_mul(rhs),
            _ if rhs <= 0 => None,
            Self::Mod => Some(lhs.rem_euclid(rhs)),
            Self::FloorDiv => Some(lhs.div_euclid(rhs)),
            Self::CeilDiv => Some(lhs.div_euclid(rhs) + i64::from(lhs.rem_euclid(rhs) != 0)),
        }
    }
}

impl AffineExpr {
    /// The value for the given inputs; nothing if one that it needs is missing.
    pub fn evaluate(&self, dims: &[Option<i64>], symbols: &[Option<i64>]) -> Option<i64> {
        match self {
            Self::Dim(index) => *dims.get(*index as usize)?,
            Self::Symbol(index) => *symbols.get(*index as usize)?,
            Self::Constant(value) => Some(*value),
            Self::Binary(op, sides) => op.apply(sides[0].evaluate(dims, symbols)?, sides[1].evaluate(dims, symbols)?),
        }
    }

    pub fn uses_dims(&self) -> bool {
        match self {
            Self::Dim(_) => true,
            Self::Binary(_, sides) => sides.iter().any(Self::uses_dims),
            _ => false,
        }
    }

    /// Adds `factor` times this expression to a linear form: one coefficient for each dimension, then a constant.
    fn accumulate(&self, factor: i64, form: &mut [i64]) -> Option<()> {
        let combine = |op: AffineOp, a, b| if a == DYNAMIC || b == DYNAMIC { Some(DYNAMIC) } else { op.apply(a, b) };
        let value = |expr: &Self| expr.evaluate(&[], &[]).unwrap_or(DYNAMIC);
        let (slot, term) = match self {
            Self::Dim(index) => (*index as usize, factor),
            _ if !self.uses_dims() => (form.len() - 1, combine(AffineOp::Mul, factor, value(self))?),
            Self::Binary(AffineOp::Add, sides) => {
                return sides.iter().try_for_each(|side| side.accumulate(factor, form));
            }
            Self::Binary(AffineOp::Mul, sides) => {
                let scale = sides.iter().position(|side| !side.uses_dims())?;
                return sides[1 - scale].accumulate(combine(AffineOp::Mul, factor, value(&sides[scale]))?, form);
            }
            _ => return None,
        };
        *form.get_mut(slot)? = combine(AffineOp::Add, *form.get(slot)?, term)?;
        Some(())
    }
}

impl AffineMap {
    pub fn identity(dims: u32) -> Self {
        Self { dims, symbols: 0, results: (0..dims).map(AffineExpr::Dim).collect() }
    }

    pub fn is_identity(&self) -> bool {
        let in_place = |(index, result): (usize, &AffineExpr)| *result == AffineExpr::Dim(index as u32);
        self.results.len() == self.dims as usize && self.results.iter().enumerate().all(in_place)
    }

    /// Reads a one-result map that is linear in its dimensions as a layout. Symbols give [`DYNAMIC`] parts.
    pub fn as_strides_and_offset(&self) -> Option<(Shape, i64)> {
        let [result] = self.results.as_slice() else { return None };
        let mut form = Shape::from_elem(0, self.dims as usize + 1);
        result.accumulate(1, &mut form)?;
        let offset = form.pop()?;
        Some((form, offset))
    }
}

#[cfg(test)]
mod tests {
    use super::AffineExpr::{Constant, Dim, Symbol};
    use super::*;

    fn binary(op: AffineOp, lhs: AffineExpr, rhs: AffineExpr) -> AffineExpr {
        AffineExpr::Binary(op, Box::new([lhs, rhs]))
    }

    #[test]
    fn division_rounds_as_named_on_negatives() {
        assert_eq!(AffineOp::FloorDiv.apply(-7, 2), Some(-4));
        assert_eq!(AffineOp::CeilDiv.apply(-7, 2), Some(-3));
        assert_eq!(AffineOp::Mod.apply(-7, 2), Some(1));
    }

    #[test]
    fn only_linear_maps_are_strided() {
        let map = |result| AffineMap { dims: 2, symbols: 1, results: vec![result] };
        let row = binary(AffineOp::Add, binary(AffineOp::Mul, Dim(0), Constant(8)), Dim(1));
        let strided = map(binary(AffineOp::Add, row, Symbol(0))).as_strides_and_offset();
        assert_eq!(strided, Some((Shape::from_slice(&[8, 1]), DYNAMIC)));
        assert_eq!(map(binary(AffineOp::Mod, Dim(0), Constant(8))).as_strides_and_offset(), None);
    }
}
