//! Prints the custom form of an op as the syntax of its row says.

use smallvec::SmallVec;
use spirlow_dialects::operand_group;
use spirlow_dialects::row::{Arity, AttrForm, Presence, Slot};
use spirlow_ir::{Attr, AttrKind, Name, Op, Values};

use super::Printer;
use crate::plan::{AttrPiece, Piece, Plan, SlotIndex, Style};

struct Progress<'p> {
    op: Op,
    plan: &'p Plan,
    /// The attributes that have a place of their own in this op's text.
    placed: SmallVec<[Name; 8]>,
    regions: usize,
    successors: usize,
    last: Last,
}

/// What was printed last, which decides whether a space follows.
#[derive(Clone, Copy, PartialEq)]
enum Last {
    Word,
    Punctuation,
    /// An opening bracket, or a piece that says how to space.
    Glue,
}

impl Printer<'_> {
    /// Prints what the syntax of the op's row says, for hand-written syntax that only differs in reading.
    pub fn by_row(&mut self, op: Op) -> Option<()> {
        self.by_plan(op, self.plans.of(self.ir.kind(op))?)
    }

    pub(super) fn by_plan(&mut self, op: Op, plan: &Plan) -> Option<()> {
        let mut progress = Progress { op, plan, placed: SmallVec::new(), regions: 0, successors: 0, last: Last::Word };
        if !self.ir.attrs(op).is_empty() {
            self.place_attrs(&plan.pieces, &mut progress);
        }
        self.pieces(&plan.pieces, &mut progress)?;
        let shown = |&entry| self.goes_without_saying(plan, entry) || progress.placed.contains(&entry.0);
        (self.dictionary_printed || self.ir.attrs(op).iter().all(shown)).then_some(())
    }

    fn place_attrs(&self, pieces: &[Piece], progress: &mut Progress<'_>) {
        for piece in pieces {
            match piece {
                Piece::Attr(attr) => progress.placed.push(attr.name),
                Piece::Group(group) if self.has_group(group, progress) => self.place_attrs(group, progress),
                _ => {}
            }
        }
    }

    fn has_group(&self, group: &[Piece], progress: &Progress<'_>) -> bool {
        let (ir, op) = (self.ir, progress.op);
        let worth_saying =
            |name| ir.attr(op, name).filter(|&attr| !self.goes_without_saying(progress.plan, (name, attr)));
        let present = |piece: &Piece| match piece {
            Piece::Operand(slot) | Piece::Type(slot) => Some(!self.slot_values(*slot, progress).is_empty()),
            Piece::AllOperands => Some(!ir.operands(op).is_empty()),
            Piece::ResultTypes => Some(ir.results(op).len() > 0),
            Piece::Attr(piece) => Some(worth_saying(piece.name).is_some()),
            Piece::Region => ir.regions(op).get(progress.regions).map(|&region| ir.entry(region).is_some()),
            _ => None,
        };
        group.iter().find_map(present).unwrap_or(false)
    }

    fn slot_values(&self, slot: SlotIndex, progress: &Progress<'_>) -> Values {
        let (row, results) = (progress.plan.row, self.ir.results(progress.op));
        let Some(index) = slot.checked_sub(row.operands.len()) else {
            return Values::from_slice(operand_group(self.cx, self.ir, progress.op, slot));
        };
        let spare = (results.len() + 1).saturating_sub(row.results.len());
        let size = |slot: &Slot| if slot.arity == Arity::One { 1 } else { spare };
        results.skip(row.results[..index].iter().map(size).sum()).take(size(&row.results[index])).collect()
    }

    fn space(&mut self, progress: &mut Progress<'_>) {
        if std::mem::replace(&mut progress.last, Last::Word) != Last::Glue {
            self.text(" ");
        }
    }

    fn punctuation(&mut self, byte: u8, progress: &mut Progress<'_>) {
        let opens = matches!(byte, b'(' | b'[' | b'<' | b'{');
        if !(matches!(byte, b')' | b']' | b'>' | b'}' | b',') || opens && progress.last == Last::Word) {
            self.space(progress);
        }
        self.out.push(byte.into());
        progress.last = if opens { Last::Glue } else { Last::Punctuation };
    }

    fn pieces(&mut self, pieces: &[Piece], progress: &mut Progress<'_>) -> Option<()> {
        let (ir, op) = (self.ir, progress.op);
        for piece in pieces {
            match piece {
                Piece::Punctuation(byte) => self.punctuation(*byte, progress),
                Piece::Literal(token) => {
                    self.space(progress);
                    self.text(token);
                    progress.last = if *token == "->" { Last::Punctuation } else { Last::Word };
                }
                Piece::Space(wanted) => {
                    self.text(if *wanted { " " } else { "" });
                    progress.last = Last::Glue;
                }
                Piece::Group(group) if self.has_group(group, progress) => self.pieces(group, progress)?,
                Piece::Group(_) => {}
                Piece::Attr(piece) => self.attr_piece(piece, progress)?,
                Piece::Dictionary => self.attr_dict(op, &progress.placed),
                Piece::Signature => {
                    self.space(progress);
                    self.op_signature(op);
                }
                Piece::Region => {
                    let region = *ir.regions(op).get(progress.regions)?;
                    progress.regions += 1;
                    self.space(progress);
                    self.region(region);
                }
                Piece::Successor(slot) => {
                    let block = *ir.successors(op).get(progress.successors)?;
                    progress.successors += 1;
                    self.space(progress);
                    self.successor_with_operands(block, &self.slot_values(*slot, progress));
                }
                _ => self.values_piece(piece, progress),
            }
        }
        Some(())
    }

    /// Operands, or the types of operands or results.
    fn values_piece(&mut self, piece: &Piece, progress: &mut Progress<'_>) {
        let values = match piece {
            Piece::Operand(slot) | Piece::Type(slot) => self.slot_values(*slot, progress),
            Piece::ResultTypes => self.ir.results(progress.op).collect(),
            _ => Values::from_slice(self.ir.operands(progress.op)),
        };
        if values.is_empty() {
            return;
        }
        self.space(progress);
        match piece {
            Piece::Operand(_) | Piece::AllOperands => self.values(&values),
            _ => self.types_of(values),
        }
    }

    fn attr_piece(&mut self, piece: &AttrPiece, progress: &mut Progress<'_>) -> Option<()> {
        let attr = self.ir.attr(progress.op, piece.name);
        if piece.slot.form == AttrForm::Unit && (attr.is_none() || piece.style == Style::Implied) {
            return Some(());
        }
        self.space(progress);
        let Some(cases) = piece.cases.filter(|_| piece.style != Style::Full) else {
            return self.short_attr(piece, attr?);
        };
        let value = match (attr, piece.slot.presence) {
            (None, Presence::Default(value)) => value,
            _ => self.cx.enum_value(attr?)?,
        };
        let (open, close) = match piece.style {
            Style::Bracketed => ("<", ">"),
            Style::Quoted => ("\"", "\""),
            _ => ("", ""),
        };
        self.text(open);
        cases.spell(value, &mut self.out);
        self.text(close);
        Some(())
    }

    fn short_attr(&mut self, piece: &AttrPiece, attr: Attr) -> Option<()> {
        match (piece.slot.form, self.cx.attr(attr)) {
            _ if piece.style == Style::Full => self.attr(attr),
            (AttrForm::Unit, _) => self.text(piece.slot.name),
            (AttrForm::Int(_), _) => self.attr_without_type(attr),
            (AttrForm::SymbolName, AttrKind::String(name)) => self.symbol(*name),
            (AttrForm::IntArray(_) | AttrForm::DenseArray(_), _) => self.integers(attr)?,
            _ => self.attr(attr),
        }
        Some(())
    }
}
