//! Ops that combine lanes: reductions, contractions, outer products and scans.
//!
//! All but the scan are one loop nest, unrolled a piece of the result at a time. Terms join the accumulator in
//! row-major order, so a sum of floats is the same on every target.

use smallvec::SmallVec;
use spirlow_dialects::vector::CombiningKind;
use spirlow_dialects::{arith, math, op_name, spell_type, vector};
use spirlow_ir::{
    AffineExpr, Attr, Builder, Name, Op, Result, Shape, Sign, Type, TypeKind, Value, Values, bail, limits,
};

use super::Splitter;
use super::pieces::{cuts, piece_type};
use crate::emit::Emit;
use crate::lanes::{self, Offsets};
use crate::rewrite::Outcome;

/// For each dimension of a vector, the loop that runs along it.
type Loops = SmallVec<[usize; 4]>;

struct Nest {
    /// The one value that is reduced, or the two whose products are.
    factors: SmallVec<[(Value, Loops); 2]>,
    result: Loops,
    accumulator: Option<Value>,
}

impl Nest {
    fn of(b: &Builder<'_>, op: Op) -> Option<Self> {
        let (cx, operands) = (b.cx, b.ir.operands(op));
        let rank = |position: usize| lanes::shape(cx, b.type_of(operands[position])).len();
        let (factors, result): (SmallVec<[Loops; 2]>, Loops) = match b.ir.kind(op) {
            vector::REDUCTION => ([(0..rank(0)).collect()].into_iter().collect(), Loops::new()),
            vector::MULTI_REDUCTION => {
                let mut kept = vec![true; rank(0)];
                lanes::int_list(cx, b.ir, op, "reduction_dims")
                    .iter()
                    .try_for_each(|&axis| kept.get_mut(axis as usize).map(|it| *it = false))?;
                ([(0..rank(0)).collect()].into_iter().collect(), (0..rank(0)).filter(|&axis| kept[axis]).collect())
            }
            vector::OUTERPRODUCT => ([(0..1).collect(), (1..1 + rank(1)).collect()].into(), (0..1 + rank(1)).collect()),
            vector::CONTRACT => {
                let &[lhs, rhs, result] = cx.as_array(b.ir.attr(op, cx.name("indexing_maps"))?)? else { return None };
                let along =
                    |result: &AffineExpr| if let AffineExpr::Dim(dim) = *result { Some(dim as usize) } else { None };
                let loops = |map| cx.as_affine_map(map)?.results.iter().map(along).collect::<Option<Loops>>();
                ([loops(lhs)?, loops(rhs)?].into(), loops(result)?)
            }
            _ => return None,
        };
        let accumulator = operands.get(factors.len()).copied();
        Some(Self { factors: operands.iter().copied().zip(factors).collect(), result, accumulator })
    }

    /// How often each loop runs.
    fn sizes(&self, b: &Builder<'_>) -> Shape {
        let all = self.factors.iter().flat_map(|(_, loops)| loops).chain(&self.result);
        let mut sizes = Shape::from_elem(1, all.max().map_or(0, |last| last + 1));
        for (value, loops) in &self.factors {
            loops.iter().zip(lanes::shape(b.cx, b.type_of(*value))).for_each(|(&along, &size)| sizes[along] = size);
        }
        sizes
    }
}

/// A value inside a nest. Its lane at a point is the sum of one entry of each list.
struct Indexed {
    value: Value,
    by_result: Offsets,
    by_term: Offsets,
}

impl Indexed {
    fn new(b: &Builder<'_>, value: Value, loops: &[usize], sizes: &[i64], result: &[usize]) -> Self {
        let mut axes: SmallVec<[(i64, i64); 4]> = sizes.iter().map(|&size| (size, 0)).collect();
        loops
            .iter()
            .zip(lanes::strides(lanes::shape(b.cx, b.type_of(value))))
            .for_each(|(&along, step)| axes[along].1 = step);
        // Taking a loop of the result leaves one that runs once, so the rest are the loops of the terms.
        let by_result = lanes::offsets(0, result.iter().map(|&along| std::mem::replace(&mut axes[along], (1, 0))));
        Self { value, by_result, by_term: lanes::offsets(0, axes.into_iter()) }
    }
}

impl Splitter<'_> {
    /// Where `mask` is not set, the accumulator stays as it is.
    pub(super) fn fold(&mut self, b: &mut Builder<'_>, op: Op, mask: Option<Value>) -> Result<Outcome> {
        let cx = b.cx;
        let Some(nest) = Nest::of(b, op) else {
            bail!(b.loc, "'{}' has no form in SPIR-V here", op_name(cx, b.ir.kind(op)))
        };
        let (ty, sizes) = (b.ir.result_type(op), nest.sizes(b));
        if sizes.iter().fold(1usize, |points, &size| points.saturating_mul(size as usize)) > limits::ADDED_OPS {
            bail!(b.loc, "'{}' has more than the limit of {} terms", op_name(cx, b.ir.kind(op)), limits::ADDED_OPS);
        }
        let kind = CombiningKind::of(cx, b.ir, op, Name::KIND).unwrap_or(CombiningKind::Add);
        let mut factors = SmallVec::<[Indexed; 2]>::new();
        for (value, loops) in &nest.factors {
            let value = self.promote(b, *value, cx.lane_type(ty))?;
            factors.push(Indexed::new(b, value, loops, &sizes, &nest.result));
        }
        let mask = mask.map(|mask| Indexed::new(b, mask, &(0..sizes.len()).collect::<Loops>(), &sizes, &nest.result));

        let mut pieces = Values::new();
        for (position, cut) in cuts(cx, ty).enumerate() {
            let mut sum = match nest.accumulator {
                Some(accumulator) => Some(self.pieces.piece(b, accumulator, position)),
                None => mask.as_ref().map(|_| self.neutral(b, kind, piece_type(cx, ty, cut.len()))),
            };
            for term in 0..factors[0].by_term.len() {
                let mut at = |b: &mut Builder<'_>, it: &Indexed| {
                    self.pieces.gather(
                        b,
                        it.value,
                        it.by_result[cut.clone()].iter().map(|lane| lane + it.by_term[term]),
                    )
                };
                let terms: Values = factors.iter().map(|factor| at(b, factor)).collect();
                let next = accumulate(b, kind, sum, &terms);
                sum = Some(match (&mask, sum) {
                    (Some(mask), Some(sum)) => {
                        let is_set = at(b, mask);
                        b.select(is_set, next, sum)
                    }
                    _ => next,
                });
            }
            pieces.extend(sum);
        }
        self.done(b, op, &pieces)
    }

    /// A factor with lanes of the accumulator's type. A signless integer counts as signed.
    fn promote(&mut self, b: &mut Builder<'_>, value: Value, lane: Type) -> Result<Value> {
        let (cx, from) = (b.cx, b.cx.lane_type(b.type_of(value)));
        if from == lane {
            return Ok(value);
        }
        let widths = (cx.as_float(from).map(|it| it.width()), cx.as_float(lane).map(|it| it.width()));
        if !matches!(widths, (None, None)) && !matches!(widths, (Some(narrow), Some(wide)) if narrow < wide) {
            bail!(b.loc, "'{}' does not extend to the accumulator's '{}'", spell_type(cx, from), spell_type(cx, lane));
        }
        let signed = !matches!(cx.ty(from), TypeKind::Int { sign: Sign::Unsigned, .. });
        let pieces = self.pieces.all(b, value);
        let extend = |piece| {
            if widths.0.is_some() {
                b.cast(arith::EXTF, piece, lane)
            } else {
                lanes::resize_int(b, piece, lane, signed)
            }
        };
        let pieces: Values = pieces.into_iter().map(extend).collect();
        let promoted = b.ir.placeholder(cx.with_lane_type(b.type_of(value), lane));
        self.pieces.define(b, promoted, &pieces)
    }

    /// What a reduction of no terms gives.
    fn neutral(&self, b: &mut Builder<'_>, kind: CombiningKind, ty: Type) -> Value {
        use CombiningKind as K;
        let lane = b.cx.lane_type(ty);
        if b.cx.as_float(lane).is_some() {
            let neutral = match kind {
                K::Add => 0.0,
                K::Mul => 1.0,
                K::MinimumF => f64::INFINITY,
                K::MaximumF => f64::NEG_INFINITY,
                _ => f64::NAN,
            };
            return b.float(ty, neutral);
        }
        let lowest = -1i64 << (b.cx.int_width(lane).unwrap_or(self.types.options.index_width).clamp(1, 64) - 1);
        let neutral = match kind {
            K::Mul => 1,
            K::And | K::MinUI => -1,
            K::MinSI => !lowest,
            K::MaxSI => lowest,
            _ => 0,
        };
        b.int(ty, neutral)
    }

    /// An inclusive scan starts with the first lane, and an exclusive one with the initial value. The second result is
    /// the last slice of the first.
    pub(super) fn scan(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let (cx, source) = (b.cx, b.ir.operand(op, 0));
        let kind = CombiningKind::of(cx, b.ir, op, Name::KIND).unwrap_or(CombiningKind::Add);
        let inclusive = b.ir.attr(op, cx.name("inclusive")) == Some(Attr::TRUE);
        let axis = b.ir.attr(op, cx.name("reduction_dim")).and_then(|axis| cx.int_value(axis)).unwrap_or(0) as usize;
        let shape = lanes::shape(cx, b.type_of(source));
        let Some(&length) = shape.get(axis) else { bail!(b.loc, "the vector has no dimension {}", axis as i64) };
        let (length, step) = (length as usize, lanes::strides(shape)[axis] as usize);

        let (terms, mut last) = (self.pieces.scalars(b, source), self.pieces.scalars(b, b.ir.operand(op, 1)));
        let mut scanned = Values::new();
        for lane in 0..terms.len() {
            let running = &mut last[lane / (length * step) * step + lane % step];
            *running = match (lane / step % length, inclusive) {
                (0, true) => terms[lane],
                (0, false) => *running,
                (_, true) => lanes::combine(b, kind, *running, terms[lane]),
                (_, false) => lanes::combine(b, kind, *running, terms[lane - step]),
            };
            scanned.push(*running);
        }
        let results = b.ir.results(op).zip([scanned, last]);
        let result = |(old, scalars): (Value, Values)| {
            let pieces = self.pieces.of_scalars(b, b.type_of(old), &scalars);
            self.pieces.define(b, old, &pieces)
        };
        results.map(result).collect::<Result<_>>().map(Outcome::Replace)
    }
}

/// Joins the product of `factors` to the sum so far.
fn accumulate(b: &mut Builder<'_>, kind: CombiningKind, sum: Option<Value>, factors: &[Value]) -> Value {
    let ty = b.type_of(factors[0]);
    let term = match (factors, sum) {
        (&[lhs, rhs], Some(sum)) if kind == CombiningKind::Add && b.cx.as_float(b.cx.lane_type(ty)).is_some() => {
            return b.value(math::FMA, ty, &[lhs, rhs, sum]);
        }
        (&[lhs, rhs], _) => lanes::combine(b, CombiningKind::Mul, lhs, rhs),
        _ => factors[0],
    };
    sum.map_or(term, |sum| lanes::combine(b, kind, sum, term))
}
