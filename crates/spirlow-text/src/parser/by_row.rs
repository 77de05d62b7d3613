//! Reads the custom form of an op as the syntax of its row says.

use smallvec::SmallVec;
use spirlow_dialects::row::{Arity, AttrForm, Link, Traits};
use spirlow_dialects::spell_type;
use spirlow_ir::{Attr, Result, Shape, Type, bail};

use super::{OpState, Operand, Parser};
use crate::plan::{AttrPiece, MAX_SLOTS, Origin, Piece, Plan, SlotIndex, Style};

#[derive(Clone, Copy, Default)]
struct Run {
    start: u32,
    count: u32,
}

impl Run {
    #[inline]
    fn between(start: usize, end: usize) -> Self {
        Self { start: start as u32, count: (end - start) as u32 }
    }

    #[inline]
    fn of<T>(self, items: &[T]) -> &[T] {
        &items[self.start as usize..(self.start + self.count) as usize]
    }
}

/// The operands and the types in the text, and the runs of them that belong to each slot.
#[derive(Default)]
struct Found {
    operands: SmallVec<[Operand; 8]>,
    types: SmallVec<[Type; 8]>,
    operand_runs: [Run; MAX_SLOTS],
    type_runs: [Run; MAX_SLOTS],
    /// The types of all operands, if they came as one list.
    operand_types: Option<Run>,
}

impl Parser<'_> {
    /// Reads what the syntax of the op's row says, for hand-written syntax that only adds to it.
    pub fn by_row(&mut self, state: &mut OpState) -> Result<()> {
        self.plans.of(state.kind).map_or(Ok(()), |plan| self.by_plan(plan, state))
    }

    pub(super) fn by_plan(&mut self, plan: &Plan, state: &mut OpState) -> Result<()> {
        let mut found = Found::default();
        self.pieces(plan, &plan.pieces, state, &mut found)?;
        self.settle(plan, state, &mut found)
    }

    fn pieces(&mut self, plan: &Plan, pieces: &[Piece], state: &mut OpState, found: &mut Found) -> Result<()> {
        for piece in pieces {
            match *piece {
                Piece::Punctuation(byte) if self.peek() == byte => self.advance_to(self.position + 1),
                Piece::Operand(slot) => self.slot_operands(plan.slot(slot).arity, slot, found)?,
                Piece::Type(slot) => self.slot_types(plan, slot, found)?,
                Piece::Dictionary => self.optional_attr_dict(state)?,
                Piece::Group(ref group) if !self.at_group(group) => {}
                _ => self.uncommon_piece(plan, piece, state, found)?,
            }
        }
        Ok(())
    }

    fn uncommon_piece(&mut self, plan: &Plan, piece: &Piece, state: &mut OpState, found: &mut Found) -> Result<()> {
        match *piece {
            Piece::Punctuation(byte) => self.expect(char::from(byte).encode_utf8(&mut [0; 4]))?,
            Piece::Literal(token) => self.expect(token)?,
            Piece::Group(ref group) => self.pieces(plan, group, state, found)?,
            Piece::Attr(ref piece) => {
                if let Some(attr) = self.attr_piece(piece)? {
                    state.set(piece.name, attr);
                }
            }
            Piece::Region => state.regions.push(self.region(&[])?),
            Piece::Successor(slot) => self.successor_piece(plan, slot, state, found)?,
            Piece::AllOperands => self.all_operands(plan, state, found)?,
            Piece::ResultTypes => state.results = self.types()?,
            Piece::Signature => self.signature_piece(state, found)?,
            Piece::Space(_) | Piece::Operand(_) | Piece::Type(_) | Piece::Dictionary => {}
        }
        Ok(())
    }

    #[inline]
    fn at_group(&self, group: &[Piece]) -> bool {
        group.iter().find(|piece| !matches!(piece, Piece::Space(_))).is_some_and(|first| self.at_piece(first))
    }

    /// Whether the group that starts with this piece is there.
    #[inline(always)]
    pub(super) fn at_piece(&self, piece: &Piece) -> bool {
        match piece {
            Piece::Punctuation(byte) => self.peek() == *byte,
            Piece::Literal(token) => self.peek() == token.as_bytes()[0] && self.at(token),
            Piece::Operand(_) | Piece::AllOperands => self.at_operand(),
            Piece::Attr(piece) => self.at_attr_piece(piece),
            Piece::Type(_) | Piece::ResultTypes | Piece::Signature => self.at_type(),
            Piece::Region | Piece::Dictionary => self.at("{"),
            Piece::Successor(_) => self.peek() == b'^',
            Piece::Space(_) | Piece::Group(_) => true,
        }
    }

    #[inline]
    fn slot_operands(&mut self, arity: Arity, slot: SlotIndex, found: &mut Found) -> Result<()> {
        let start = found.operands.len();
        if arity == Arity::One || self.at_operand() {
            found.operands.push(self.operand()?);
            while arity == Arity::Variadic && self.eat_comma_before_operand() {
                found.operands.push(self.operand()?);
            }
        }
        found.operand_runs[slot] = Run::between(start, found.operands.len());
        Ok(())
    }

    #[inline]
    fn slot_types(&mut self, plan: &Plan, slot: SlotIndex, found: &mut Found) -> Result<()> {
        let (start, arity) = (found.types.len(), plan.slot(slot).arity);
        if arity == Arity::One || found.operand_runs[slot].count > 0 || self.at_type() {
            found.types.push(self.ty()?);
            while arity == Arity::Variadic && self.eat(",") {
                found.types.push(self.ty()?);
            }
        }
        found.type_runs[slot] = Run::between(start, found.types.len());
        Ok(())
    }

    fn successor_piece(&mut self, plan: &Plan, slot: SlotIndex, state: &mut OpState, found: &mut Found) -> Result<()> {
        state.successors.push(self.successor()?);
        if !self.eat("(") {
            return Ok(());
        }
        self.slot_operands(Arity::Variadic, slot, found)?;
        if self.eat(":") {
            self.slot_types(plan, slot, found)?;
        }
        self.expect(")")
    }

    /// One list that is dealt out to the slots. A slot that is not single takes what the others leave.
    fn all_operands(&mut self, plan: &Plan, state: &OpState, found: &mut Found) -> Result<()> {
        let operands = self.operands()?;
        let single = plan.row.operands.iter().filter(|slot| slot.arity == Arity::One).count();
        if operands.len() < single || operands.len() > single && single == plan.row.operands.len() {
            let (name, given) = (plan.row.name, operands.len());
            bail!(state.loc, "custom op '{name}' expected {single} operands, but found {given}");
        }
        let (mut start, mut spare) = (found.operands.len(), operands.len() - single);
        for (run, slot) in found.operand_runs.iter_mut().zip(plan.row.operands) {
            let count = if slot.arity == Arity::One { 1 } else { std::mem::take(&mut spare) };
            *run = Run::between(start, start + count);
            start += count;
        }
        found.operands.extend(operands);
        Ok(())
    }

    fn signature_piece(&mut self, state: &mut OpState, found: &mut Found) -> Result<()> {
        let (start, function) = (found.types.len(), self.function_type()?);
        found.types.extend_from_slice(&function.inputs);
        found.operand_types = Some(Run::between(start, found.types.len()));
        state.results.extend_from_slice(&function.results);
        Ok(())
    }

    /// Gives every operand and result its type.
    #[inline]
    fn settle(&mut self, plan: &Plan, state: &mut OpState, found: &mut Found) -> Result<()> {
        let operand_slots = plan.row.operands.len();
        if let Some(all) = found.operand_types {
            if all.count as usize != found.operands.len() {
                return self.add_operands(state, &found.operands, all.of(&found.types));
            }
            let mut start = all.start;
            for (types, operands) in found.type_runs.iter_mut().zip(&found.operand_runs[..operand_slots]) {
                *types = Run { start, count: operands.count };
                start += operands.count;
            }
        }
        for slot in 0..operand_slots {
            let (operands, types) = (found.operand_runs[slot].of(&found.operands), found.type_runs[slot]);
            match *operands {
                [operand] if types.count <= 1 => {
                    let ty = self.slot_type(plan, slot, state, found)?;
                    self.add_operand(state, operand, ty)?;
                }
                [_, ..] if types.count == 0 && !matches!(plan.origins[slot], Origin::Link(Link::Free)) => {
                    let ty = self.slot_type(plan, slot, state, found)?;
                    self.add_operands_of(state, operands, ty)?;
                }
                _ => self.add_operands(state, operands, types.of(&found.types))?,
            }
        }
        if state.results.is_empty() {
            for (slot, result) in (operand_slots..).zip(plan.row.results) {
                match result.arity {
                    Arity::One => state.results.push(self.slot_type(plan, slot, state, found)?),
                    _ => state.results.extend_from_slice(found.type_runs[slot].of(&found.types)),
                }
            }
        }
        if plan.row.traits.contains(Traits::SEGMENTED) {
            state.set_segments(self.cx, &found.operand_runs.map(|run| run.count as usize)[..operand_slots]);
        }
        Ok(())
    }

    /// The type of a slot: the first that the text gives it, or else the one that follows from its link.
    #[inline]
    fn slot_type(&self, plan: &Plan, slot: SlotIndex, state: &OpState, found: &Found) -> Result<Type> {
        let spelled = |slot: SlotIndex| found.type_runs[slot].of(&found.types).first().copied();
        match (spelled(slot), plan.origins[slot]) {
            (Some(ty), _) | (_, Origin::Link(Link::Fixed(ty))) => Ok(ty),
            (_, Origin::Peer(peer)) if let Some(ty) = spelled(peer) => Ok(ty),
            _ => self.inferred_type(plan, slot, state, found),
        }
    }

    fn inferred_type(&self, plan: &Plan, slot: SlotIndex, state: &OpState, found: &Found) -> Result<Type> {
        let (name, own) = (plan.row.name, plan.slot(slot).name);
        let inferred = match plan.origins[slot] {
            Origin::Link(Link::Same(place)) => Some(self.slot_type(plan, plan.index_of(place), state, found)?),
            Origin::Link(Link::Derived(place, derivation)) => {
                let other = plan.index_of(place);
                let ty = self.slot_type(plan, other, state, found)?;
                let Some(derived) = (derivation.derive)(self.cx, ty) else {
                    let (other, ty) = (plan.slot(other), spell_type(self.cx, ty));
                    let loc = spirlow_ir::Loc::at(self.previous_end);
                    bail!(loc, "custom op '{name}' '{}' must be {}, but got '{ty}'", other.name, other.class.what);
                };
                Some(derived)
            }
            Origin::Attr(attr) => state.attr(attr).and_then(|attr| self.cx.attr_type(attr)),
            _ => {
                let operand = found.operand_runs[slot].of(&found.operands).first();
                operand.and_then(|operand| operand.value).map(|value| self.ir.type_of(value))
            }
        };
        match inferred {
            Some(ty) => Ok(ty),
            None => bail!(state.loc, "'{name}' op failed to infer the type of '{own}'"),
        }
    }

    fn at_attr_piece(&self, piece: &AttrPiece) -> bool {
        match (piece.style, piece.slot.form, piece.cases) {
            (Style::Bracketed, ..) => self.at("<"),
            (Style::Quoted, ..) | (Style::Short, AttrForm::String, _) => self.at("\""),
            (Style::Short, _, Some(cases)) => cases.value(self.peek_keyword()).is_some(),
            (Style::Short, AttrForm::Unit, _) => self.at(piece.slot.name),
            (Style::Short, AttrForm::SymbolName | AttrForm::SymbolRef, _) => self.at("@"),
            _ => self.at_attr() && !self.at("{"),
        }
    }

    /// Gives nothing for a unit attribute that is absent.
    pub(super) fn attr_piece(&mut self, piece: &AttrPiece) -> Result<Option<Attr>> {
        let cx = self.cx;
        if let Some(cases) = piece.cases.filter(|_| piece.style != Style::Full && !self.at("#")) {
            // Older versions of LLVM wrote quotes for the brackets.
            let style = if piece.style == Style::Bracketed && self.at("\"") { Style::Quoted } else { piece.style };
            let value = match style {
                Style::Bracketed => self.expect("<").and_then(|()| self.enum_cases(cases))?,
                Style::Quoted => self.quoted_enum_cases(cases)?,
                _ => self.enum_cases(cases)?,
            };
            if style == Style::Bracketed {
                self.expect(">")?;
            }
            return Ok(Some(match piece.slot.form {
                AttrForm::IntEnum(ty, _) => cx.int_attr(ty, value.into()),
                _ => cx.enum_attr(cases.mnemonic, value),
            }));
        }
        let attr = match piece.slot.form {
            _ if piece.style == Style::Full => self.attr()?,
            AttrForm::Unit => {
                return Ok((piece.style == Style::Implied || self.eat(piece.slot.name)).then_some(Attr::UNIT));
            }
            AttrForm::Int(ty) => self.attr_of_type(ty)?,
            AttrForm::Bool => self.attr_of_type(Type::I1)?,
            AttrForm::String => self.string_attr()?,
            AttrForm::SymbolName => self.symbol_name()?,
            AttrForm::SymbolRef => self.symbol_ref()?,
            AttrForm::Type => cx.type_attr(self.ty()?),
            AttrForm::IntArray(ty) if self.at("[") => cx.int_array_attr(ty, &self.integers_of(ty)?),
            AttrForm::DenseArray(ty) if self.at("[") => cx.dense_array_attr(ty, &self.integers_of(ty)?),
            _ => self.attr()?,
        };
        Ok(Some(attr))
    }

    /// `[1, 2]`, where each fits the type `ty`. An item may also spell that type.
    pub fn integers_of(&mut self, ty: Type) -> Result<Shape> {
        let mut values = Shape::new();
        self.list("[", "]", |p| {
            let (loc, attr) = (p.loc(), p.attr_of_type(ty)?);
            match p.cx.int_value(attr) {
                Some(value) if !p.eat(":") || p.ty()? == ty => values.push(value),
                _ => bail!(loc, "expected an integer of type '{}'", spell_type(p.cx, ty)),
            }
            Ok(())
        })?;
        Ok(values)
    }
}
