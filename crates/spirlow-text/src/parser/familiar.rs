//! The quick way to read most ops.
//!
//! The types of an op follow from its kind, its number of operands and the types that it spells. So an op that agrees
//! in those with an earlier one takes that one's types, and nothing is inferred. At the least doubt, errors included,
//! the op is read again in the usual way.

use spirlow_dialects::row::Arity;
use spirlow_ir::{Block, Entity, NamedAttr, NewOp, Op, Result, Type, Value};

use super::Parser;
use crate::plan::{Piece, Plan};

/// The types that an op spells, the last one first.
type Spelled = [Option<Type>; 3];

const NAME_BUCKETS: usize = 128;
const MODEL_BUCKETS: usize = 256;

pub(super) struct Familiar<'a> {
    /// Op names of less than 16 bytes, each as one number.
    names: [Option<(u128, &'a Plan)>; NAME_BUCKETS],
    models: [Option<(Spelled, Op)>; MODEL_BUCKETS],
    operands: Vec<Value>,
    attrs: Vec<NamedAttr>,
    spelled: Spelled,
}

impl Familiar<'_> {
    pub fn new() -> Self {
        let (operands, attrs, spelled) = Default::default();
        Self { names: [None; NAME_BUCKETS], models: [None; MODEL_BUCKETS], operands, attrs, spelled }
    }
}

fn bucket(key: u64, buckets: usize) -> usize {
    (key.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - buckets.ilog2())) as usize
}

impl<'a> Parser<'a> {
    /// Reads the next op and appends it to `block`, or reads nothing and says so.
    #[inline(never)]
    pub(super) fn familiar_op(&mut self, block: Block) -> Result<bool> {
        let start = (self.position, self.previous_end);
        let name = if self.at_operand() { self.value_name().ok().filter(|_| self.eat("=")) } else { None };
        let (loc, well_named) = (self.loc(), name.is_some() || self.position == start.0);
        self.familiar.operands.clear();
        self.familiar.attrs.clear();
        self.familiar.spelled = Spelled::default();
        let plan = self.familiar_name().filter(|plan| well_named && plan.is_simple);
        let Some(plan) = plan.filter(|plan| self.simple_pieces(plan, &plan.pieces).is_some()) else {
            (self.position, self.previous_end) = start;
            return Ok(false);
        };

        let Familiar { operands, attrs, spelled, models, .. } = &self.familiar;
        let (spelled, ir) = (*spelled, &mut *self.ir);
        let key = spelled.iter().flatten().fold(plan.number, |key, ty| key << 16 ^ ty.index() as u64);
        let place = bucket(key, MODEL_BUCKETS);
        let agrees = |&(types, model): &(Spelled, Op)| {
            types == spelled
                && ir.kind(model) == plan.kind
                && (ir.operands(model).len(), ir.results(model).len()) == (operands.len(), usize::from(name.is_some()))
                && ir.operands(model).iter().zip(operands).all(|(&a, &b)| ir.type_of(a) == ir.type_of(b))
        };
        let Some((_, model)) = models[place].filter(agrees) else {
            (self.position, self.previous_end) = start;
            self.well_formed_op(block)?;
            self.familiar.models[place] = self.ir.terminator(block).map(|op| (spelled, op));
            return Ok(true);
        };

        let result = name.map(|_| ir.result_type(model));
        let op = ir.create(NewOp { operands, attrs, results: result.as_slice(), ..NewOp::of(plan.kind) }, loc);
        ir.push_op(block, op);
        self.optional_location()?;
        name.map_or(Ok(()), |name| self.define(name, self.ir.result(op), 1)).map(|()| true)
    }

    /// Reads the full name of an op that has a row.
    #[inline(always)]
    fn familiar_name(&mut self) -> Option<&'a Plan> {
        const ONES: u128 = u128::MAX / 255;
        let window = u128::from_le_bytes(*self.rest().first_chunk()?);
        let blanks = window.wrapping_sub(ONES * u128::from(b' ' + 1)) & !window & (ONES << 7);
        let length = blanks.trailing_zeros() as usize / 8;
        let key = if length < 16 { window & ((1 << (8 * length)) - 1) } else { 0 };
        let place = bucket(key as u64 ^ ((key >> 64) as u64).rotate_left(8), NAME_BUCKETS);
        if let Some((_, plan)) = self.familiar.names[place].filter(|entry| entry.0 == key) {
            self.advance_to(self.position + length);
            return Some(plan);
        }
        let name = self.optional_keyword()?;
        let plan = self.plans.of(spirlow_dialects::find_op(name)?)?;
        if name.len() == length && length < 16 {
            self.familiar.names[place] = Some((key, plan));
        }
        Some(plan)
    }

    fn simple_pieces(&mut self, plan: &Plan, pieces: &[Piece]) -> Option<()> {
        for piece in pieces {
            match *piece {
                Piece::Punctuation(byte) if self.peek() == byte => self.advance_to(self.position + 1),
                Piece::Operand(slot) => {
                    let arity = plan.slot(slot).arity;
                    let mut more = arity == Arity::One || self.at_operand();
                    while more {
                        let value = self.defined_operand()?;
                        self.familiar.operands.push(value);
                        more = arity == Arity::Variadic && self.eat_comma_before_operand();
                    }
                }
                Piece::Type(slot) => {
                    let ty = self.ty().ok()?;
                    self.note_type(ty).filter(|()| self.peek() != b',' || plan.slot(slot).arity != Arity::Variadic)?;
                }
                Piece::Dictionary if self.peek() != b'{' => {}
                Piece::Group(ref group) if !self.at_piece(&group[0]) => {}
                Piece::Group(ref group) => self.simple_pieces(plan, group)?,
                Piece::Literal(token) if self.eat(token) => {}
                Piece::Space(_) => {}
                Piece::Attr(ref piece) => {
                    let attr = self.attr_piece(piece).ok()??;
                    self.familiar.attrs.push((piece.name, attr));
                    self.cx.attr_type(attr).map_or(Some(()), |ty| self.note_type(ty))?;
                }
                _ => return None,
            }
        }
        Some(())
    }

    #[inline(always)]
    fn note_type(&mut self, ty: Type) -> Option<()> {
        let [first, second, None] = self.familiar.spelled else { return None };
        self.familiar.spelled = [Some(ty), first, second];
        Some(())
    }
}
