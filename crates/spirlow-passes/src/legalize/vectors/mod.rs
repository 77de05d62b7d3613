//! Splits vectors of any length and rank into *pieces* that every target has: scalars, and rows of 2 to 4 lanes.
//!
//! Each row of the last dimension is cut into fours, and what is left is one more piece. Afterwards the only `vector`
//! ops are those that move or bitcast the lanes of pieces, and `vector.fma`.

mod flow;
mod folds;
mod pieces;
mod positions;

use spirlow_dialects::arith::IntPredicate;
use spirlow_dialects::row::Traits;
use spirlow_dialects::{Family, arith, family, gpu, math, traits, ub, vector};
use spirlow_ir::{Attr, AttrKind, Builder, Context, Ir, Name, NewOp, Op, Result, Types, Value, Values};

use self::pieces::{Lane, Pieces, cuts, is_split, piece_type};
use super::transfers::unmask;
use crate::convert::TypeConverter;
use crate::emit::Emit;
use crate::rewrite::{Outcome, Rewriter, Rule};
use crate::{lanes, signature};

pub(crate) fn run(cx: &Context, ir: &mut Ir, module: Op, types: &TypeConverter<'_>) -> Result<()> {
    if !ir.has_made(|kind| family(kind) == Some(Family::Vector)) && !cx.types().any(|ty| is_split(cx, ty)) {
        return Ok(());
    }
    let mut functions = signature::functions(ir, module);
    functions.retain(|&function| has_work(cx, ir, function));
    let mut rewriter = Rewriter::new(cx, ir);
    let mut splitter = Splitter { pieces: Pieces::default(), types };
    functions.into_iter().try_for_each(|function| {
        splitter.signature(&mut rewriter.b, function)?;
        rewriter.inside(function, &mut splitter)
    })
}

/// Every vector in a function is an argument or a result, or has the type of one.
fn has_work(cx: &Context, ir: &Ir, function: Op) -> bool {
    let in_signature = signature::of(cx, ir, function)
        .is_some_and(|signature| signature.inputs.iter().chain(&signature.results).any(|&ty| is_split(cx, ty)));
    let has_vectors = |op| {
        family(ir.kind(op)) == Some(Family::Vector) || ir.results(op).any(|result| is_split(cx, ir.type_of(result)))
    };
    in_signature || ir.walk(function).any(has_vectors)
}

struct Splitter<'a> {
    pieces: Pieces,
    types: &'a TypeConverter<'a>,
}

impl Rule for Splitter<'_> {
    fn rewrite(&mut self, r: &mut Rewriter<'_>, op: Op) -> Result<Outcome> {
        let (kind, splits) = (r.b.ir.kind(op), has_split_values(&r.b, op)?);
        match kind {
            vector::MASK => {
                let mask = r.b.ir.operand(op, 0);
                unmask(r, op, |b, inner| has_split_values(b, inner).and_then(|_| self.fold(b, inner, Some(mask))))
            }
            vector::REDUCTION | vector::MULTI_REDUCTION | vector::CONTRACT | vector::OUTERPRODUCT => {
                self.fold(&mut r.b, op, None)
            }
            vector::SCAN => self.scan(&mut r.b, op),
            vector::CREATE_MASK | vector::CONSTANT_MASK => self.mask(&mut r.b, op),
            vector::STEP => {
                let steps = lanes::steps(r.b.cx, r.b.ir.result_type(op));
                self.constant(&mut r.b, op, steps)
            }
            _ if flow::passes_values(kind) => self.flow(r, op, splits),
            _ if splits => self.split(&mut r.b, op),
            _ => Ok(Outcome::Keep),
        }
    }
}

/// Whether an op takes or gives a vector that must be split. It refuses one that cannot be.
fn has_split_values(b: &Builder<'_>, op: Op) -> Result<bool> {
    let types = b.ir.operands(op).iter().copied().chain(b.ir.results(op)).map(|value| b.type_of(value));
    types.filter(|&ty| is_split(b.cx, ty)).try_fold(false, |_, ty| lanes::check(b.cx, ty).map(|()| true))
}

impl Splitter<'_> {
    fn split(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        match (b.ir.kind(op), b.ir.attr(op, Name::VALUE)) {
            (arith::CONSTANT, Some(value)) => self.constant(b, op, value),
            (vector::EXTRACT, _) => self.extract(b, op),
            (vector::INSERT, _) => self.insert(b, op),
            (vector::BITCAST, _) => self.bitcast(b, op),
            (ub::POISON | gpu::SHUFFLE | gpu::ROTATE | gpu::SUBGROUP_BROADCAST | gpu::SUBGROUP_REDUCE, _) => {
                self.piecewise(b, op)
            }
            (kind, _) if traits(kind).contains(Traits::ELEMENTWISE) => self.piecewise(b, op),
            _ => self.rearrange(b, op),
        }
    }

    /// Ends a rule for an op with one result.
    fn done(&mut self, b: &Builder<'_>, op: Op, pieces: &[Value]) -> Result<Outcome> {
        self.pieces.define(b, b.ir.result(op), pieces).map(Outcome::value)
    }

    /// [`Self::done`] with a scalar for each lane.
    fn done_with_lanes(&mut self, b: &mut Builder<'_>, op: Op, scalars: &[Value]) -> Result<Outcome> {
        let pieces = self.pieces.of_scalars(b, b.ir.result_type(op), scalars);
        self.done(b, op, &pieces)
    }

    /// One copy of the op for each piece. A result that is no vector comes from the first copy.
    fn piecewise(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let (cx, kind, attrs) = (b.cx, b.ir.kind(op), b.ir.attrs(op).to_vec());
        let (operands, results) = (Values::from_slice(b.ir.operands(op)), b.ir.result_types(op));
        let is_vector = |ty| cx.as_vector(ty).is_some();
        // `vector.fma` takes no scalars.
        let (kind, mut copies) = (if kind == vector::FMA { math::FMA } else { kind }, Vec::new());
        for (piece, cut) in cuts(cx, results[0]).enumerate() {
            let operand = |&operand: &Value| {
                if is_vector(b.type_of(operand)) { self.pieces.piece(b, operand, piece) } else { operand }
            };
            let operands: Values = operands.iter().map(operand).collect();
            let results: Types =
                results.iter().map(|&ty| if is_vector(ty) { piece_type(cx, ty, cut.len()) } else { ty }).collect();
            copies.push(b.op(NewOp { operands: &operands, results: &results, attrs: &attrs, ..NewOp::of(kind) }));
        }
        let result = |(position, old): (usize, Value)| {
            let pieces: Values = copies.iter().filter_map(|&copy| b.ir.results(copy).nth(position)).collect();
            self.pieces.define(b, old, &pieces)
        };
        b.ir.results(op).enumerate().map(result).collect::<Result<_>>().map(Outcome::Replace)
    }

    /// The rule for ops that move lanes. Any other op gets its vectors whole, and conversion decides about it.
    fn rearrange(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let (operands, mut results) = (Values::from_slice(b.ir.operands(op)), Values::new());
        for (position, old) in b.ir.results(op).enumerate() {
            let Some(picks) = lanes::picks(b.cx, b.ir, op, position) else { break };
            let lanes: Vec<Lane> =
                picks.iter().map(|pick| self.pieces.lane(b, operands[pick.operand], pick.lane)).collect();
            let pieces: Values = cuts(b.cx, b.type_of(old)).map(|cut| self.pieces.assemble(b, &lanes[cut])).collect();
            results.push(self.pieces.define(b, old, &pieces)?);
        }
        if !results.is_empty() {
            return Ok(Outcome::Replace(results));
        }
        for (position, &operand) in operands.iter().enumerate() {
            b.ir.operands_mut(op)[position] = self.pieces.whole(b, operand);
        }
        Ok(Outcome::Keep)
    }

    fn constant(&mut self, b: &mut Builder<'_>, op: Op, value: Attr) -> Result<Outcome> {
        let AttrKind::Dense { ty, bits } = b.cx.attr(value) else { return Ok(Outcome::Keep) };
        let (cx, mut last) = (b.cx, None);
        let piece = |cut: std::ops::Range<usize>| {
            let (ty, bits) = (piece_type(cx, *ty, cut.len()), if bits.len() == 1 { &bits[..] } else { &bits[cut] });
            let attr = if let [bits] = *bits { cx.splat_attr(ty, bits) } else { cx.dense_attr(ty, bits.to_vec()) };
            let piece = last.filter(|&(same, _)| same == attr).map_or_else(|| b.constant(attr), |(_, piece)| piece);
            last = Some((attr, piece));
            piece
        };
        let pieces: Values = cuts(cx, *ty).map(piece).collect();
        self.done(b, op, &pieces)
    }

    /// A lane is set when each of its coordinates is below the size for its dimension.
    fn mask(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let (cx, ty) = (b.cx, b.ir.result_type(op));
        let shape = Some(lanes::shape(cx, ty)).filter(|shape| !shape.is_empty()).unwrap_or(&[1]);
        if b.ir.kind(op) == vector::CONSTANT_MASK {
            let sizes = lanes::int_list(cx, b.ir, op, "mask_dim_sizes");
            let mut bits = vec![0; lanes::count(cx, ty)];
            lanes::offsets(0, sizes.into_iter().zip(lanes::strides(shape))).into_iter().for_each(|lane| bits[lane] = 1);
            return self.constant(b, op, cx.dense_attr(ty, bits));
        }
        let mut lanes = Values::new();
        for (&length, size) in shape.iter().zip(Values::from_slice(b.ir.operands(op))) {
            let is_inside = |coordinate| {
                let coordinate = b.index(coordinate);
                b.cmpi(IntPredicate::Slt, coordinate, size)
            };
            let inner: Values = (0..length).map(is_inside).collect();
            let pairs = lanes.iter().flat_map(|&outer| inner.iter().map(move |&inner| (outer, inner)));
            lanes = if lanes.is_empty() {
                inner.clone()
            } else {
                pairs.map(|(x, y)| b.binary(arith::ANDI, x, y)).collect()
            };
        }
        self.done_with_lanes(b, op, &lanes)
    }

    fn bitcast(&mut self, b: &mut Builder<'_>, op: Op) -> Result<Outcome> {
        let (cx, source, ty) = (b.cx, b.ir.operand(op, 0), b.ir.result_type(op));
        let (from, to) = (b.type_of(source), cx.lane_type(ty));
        if [from, ty].iter().all(|&ty| lanes::count(cx, ty) == 1 || !is_split(cx, ty)) {
            return self.rearrange(b, op);
        }
        lanes::check_bitcast(cx, cx.lane_type(from), to)?;
        if lanes::count(cx, from) == lanes::count(cx, ty) {
            let pieces: Values =
                self.pieces.all(b, source).into_iter().map(|piece| b.cast(arith::BITCAST, piece, to)).collect();
            return self.done(b, op, &pieces);
        }
        let scalars = self.pieces.scalars(b, source);
        let scalars = lanes::recut(b, &scalars, to);
        self.done_with_lanes(b, op, &scalars)
    }
}
