//! Vectors that pass through regions, branches and calls. Each becomes as many values as it has pieces.

use smallvec::SmallVec;
use spirlow_dialects::{cf, func, gpu, memref, scf};
use spirlow_ir::{Block, Builder, Context, Name, NewOp, Op, OpKind, Region, Result, Shape, Type, Types, Value, Values};

use super::Splitter;
use super::pieces::{cuts, is_split, piece_type};
use crate::rewrite::{Outcome, Rewriter};
use crate::{kernels, lanes, signature};

/// Where values pass.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Edge {
    Local,
    /// Other modules may be on the far side, so a vector that the target has stays as it is written.
    Call,
}

fn edge(kind: OpKind) -> Option<Edge> {
    match kind {
        func::CALL | func::RETURN | gpu::RETURN => Some(Edge::Call),
        scf::FOR | scf::IF | scf::WHILE | scf::INDEX_SWITCH | scf::EXECUTE_REGION | scf::CONDITION | scf::YIELD => {
            Some(Edge::Local)
        }
        cf::BR | cf::COND_BR | cf::SWITCH | memref::ALLOCA_SCOPE | memref::ALLOCA_SCOPE_RETURN => Some(Edge::Local),
        _ => None,
    }
}

pub(super) fn passes_values(kind: OpKind) -> bool {
    edge(kind).is_some()
}

impl Splitter<'_> {
    fn spreads(&self, cx: &Context, ty: Type, edge: Edge) -> bool {
        is_split(cx, ty) && (edge == Edge::Local || !self.types.has_vector(ty))
    }

    /// The types of the values that pass for one of type `ty`.
    fn spread(&self, cx: &Context, ty: Type, edge: Edge) -> Types {
        if self.spreads(cx, ty, edge) {
            cuts(cx, ty).map(|cut| piece_type(cx, ty, cut.len())).collect()
        } else {
            Types::from_slice(&[ty])
        }
    }

    /// The arguments of a kernel are its interface, so they are never split.
    pub(super) fn signature(&mut self, b: &mut Builder<'_>, function: Op) -> Result<()> {
        let (cx, body) = (b.cx, b.ir.regions(function)[0]);
        b.loc = b.ir.loc(function);
        let Some(written) = signature::of(cx, b.ir, function) else { return Ok(()) };
        written
            .inputs
            .iter()
            .chain(&written.results)
            .try_for_each(|&ty| lanes::check(cx, ty))
            .map_err(|error| error.or_at(b.loc))?;
        let blocks = b.ir.blocks(body).to_vec();
        let Some((&entry, others)) = blocks.split_first() else { return Ok(()) };
        others.iter().try_for_each(|&block| self.arguments(b, block, Edge::Local))?;
        if kernels::is_kernel(b.ir, function) {
            return Ok(());
        }
        self.arguments(b, entry, Edge::Call)?;
        let lists = [(&written.inputs, Name::ARG_ATTRS), (&written.results, Name::RES_ATTRS)];
        let [inputs, results] = lists.map(|(types, name)| {
            let groups: Vec<Types> = types.iter().map(|&ty| self.spread(cx, ty, Edge::Call)).collect();
            if let Some(attrs) = b.ir.attr(function, name).and_then(|attrs| cx.as_array(attrs)) {
                let repeated =
                    attrs.iter().zip(&groups).flat_map(|(&attr, group)| std::iter::repeat_n(attr, group.len()));
                b.ir.set_attr(function, name, cx.array_attr(repeated.collect::<Vec<_>>()));
            }
            groups.into_iter().flatten().collect::<Types>()
        });
        b.ir.set_attr(function, Name::FUNCTION_TYPE, cx.type_attr(cx.function_type(&inputs, &results)));
        Ok(())
    }

    fn arguments(&mut self, b: &mut Builder<'_>, block: Block, edge: Edge) -> Result<()> {
        for old in b.ir.take_args(block) {
            let ty = b.type_of(old);
            if !self.spreads(b.cx, ty, edge) {
                b.ir.push_arg(block, old);
                continue;
            }
            lanes::check(b.cx, ty)?;
            let pieces: Values = self.spread(b.cx, ty, edge).into_iter().map(|ty| b.ir.add_arg(block, ty)).collect();
            self.pieces.define(b, old, &pieces)?;
        }
        Ok(())
    }

    /// `splits` says whether an operand or a result is to be split.
    pub(super) fn flow(&mut self, r: &mut Rewriter<'_>, op: Op, splits: bool) -> Result<Outcome> {
        let (b, regions) = (&mut r.b, |b: &Builder<'_>| SmallVec::<[Region; 2]>::from_slice(b.ir.regions(op)));
        let (cx, regions, edge) = (b.cx, regions(b), edge(b.ir.kind(op)).unwrap_or(Edge::Local));
        for &region in &regions {
            for position in 0..b.ir.blocks(region).len() {
                self.arguments(b, b.ir.blocks(region)[position], Edge::Local)?;
            }
        }
        if !splits {
            return Ok(Outcome::Keep);
        }
        let (new, counts) = self.widened(b, op, &regions, edge);
        recount(b, new, &counts);
        let mut new_results = b.ir.results(new);
        let result = |old: Value| {
            let pieces: Values = new_results.by_ref().take(self.spread(cx, b.type_of(old), edge).len()).collect();
            if self.spreads(cx, b.type_of(old), edge) { self.pieces.define(b, old, &pieces) } else { Ok(pieces[0]) }
        };
        let results = b.ir.results(op).map(result).collect::<Result<_>>()?;
        r.inside(new, self)?;
        Ok(Outcome::Replace(results))
    }

    /// The same op on pieces, and how many operands stand for each old one.
    fn widened(&mut self, b: &mut Builder<'_>, op: Op, regions: &[Region], edge: Edge) -> (Op, Shape) {
        let (mut operands, mut counts) = (Values::new(), Shape::new());
        for old in Values::from_slice(b.ir.operands(op)) {
            let before = operands.len();
            if self.spreads(b.cx, b.type_of(old), edge) {
                operands.extend(self.pieces.all(b, old));
            } else {
                operands.push(self.pieces.whole(b, old));
            }
            counts.push((operands.len() - before) as i64);
        }
        let results: Types = b.ir.result_types(op).into_iter().flat_map(|ty| self.spread(b.cx, ty, edge)).collect();
        let (kind, attrs, successors) = (b.ir.kind(op), &b.ir.attrs(op).to_vec(), &b.ir.successors(op).to_vec());
        (b.op(NewOp { kind, operands: &operands, results: &results, attrs, regions, successors }), counts)
    }
}

/// Brings the sizes of a branch's operand groups up to date. Both lists of sizes end with the last operand.
fn recount(b: &mut Builder<'_>, op: Op, counts: &[i64]) {
    for name in [Name::OPERAND_SEGMENT_SIZES, Name::CASE_OPERAND_SEGMENTS] {
        let Some(mut sizes) = b.ir.attr(op, name).and_then(|sizes| b.cx.int_list(sizes)) else { continue };
        let mut counts = counts.iter().rev();
        sizes.iter_mut().rev().for_each(|size| *size = counts.by_ref().take(*size as usize).sum());
        b.ir.set_attr(op, name, b.cx.dense_array_attr(Type::I32, &sizes));
    }
}
