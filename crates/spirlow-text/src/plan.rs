//! The syntax of a row, compiled into the form that the parser and the printer run.

use std::cell::OnceCell;

use spirlow_dialects::row::{Arity, AttrForm, AttrSlot, Link, Place, Row, Slot, Traits};
use spirlow_dialects::{Enum, builtin, family, find_enum, func, row};
use spirlow_ir::{Context, Name, OpKind};

use crate::Syntax;

/// The most operand and result slots that a row with a syntax may have.
pub(crate) const MAX_SLOTS: usize = 12;
const MAX_FAMILIES: usize = 64;

/// Slots are numbered through the operands and on through the results.
pub(crate) type SlotIndex = usize;

#[repr(u8)]
pub(crate) enum Piece {
    /// One character of punctuation, which is the common case.
    Punctuation(u8),
    Literal(&'static str),
    Space(bool),
    Operand(SlotIndex),
    AllOperands,
    Attr(AttrPiece),
    Type(SlotIndex),
    ResultTypes,
    Signature,
    Dictionary,
    Region,
    Successor(SlotIndex),
    Group(Box<[Piece]>),
}

pub(crate) struct AttrPiece {
    pub name: Name,
    pub slot: &'static AttrSlot,
    pub style: Style,
    pub cases: Option<&'static Enum>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Style {
    Short,
    Bracketed,
    Quoted,
    Full,
    /// A unit attribute that the keyword of its group stands for.
    Implied,
}

pub(crate) struct Plan {
    pub kind: OpKind,
    /// The kind as a number to hash.
    pub number: u64,
    pub row: &'static Row,
    /// Wins over `pieces`.
    pub syntax: Option<Syntax>,
    pub pieces: Box<[Piece]>,
    /// The pieces are all of its syntax, hold no region or signature, and leave one slot open at most.
    pub is_simple: bool,
    /// The names of the row's attributes.
    pub attr_names: Box<[Name]>,
    /// For each slot, what gives its type when the text does not.
    pub origins: Box<[Origin]>,
    /// The dialect that ops inside this one may leave out.
    pub default_dialect: &'static str,
}

#[derive(Clone, Copy)]
pub(crate) enum Origin {
    Link(Link),
    /// A slot that is linked to this one and whose type is spelled.
    Peer(SlotIndex),
    Attr(Name),
}

/// The plans of one context, each made when its op is first met.
pub(crate) struct Plans<'a> {
    cx: &'a Context,
    families: [OnceCell<FamilyPlans>; MAX_FAMILIES],
}

type FamilyPlans = Box<[OnceCell<Box<Plan>>]>;

impl<'a> Plans<'a> {
    pub fn new(cx: &'a Context) -> Self {
        Self { cx, families: [const { OnceCell::new() }; MAX_FAMILIES] }
    }

    #[inline]
    pub fn of(&self, kind: OpKind) -> Option<&Plan> {
        let (family, position) = kind.position().ok()?;
        let plans = self.families[family].get_or_init(|| (0..=u8::MAX).map(|_| OnceCell::new()).collect());
        let row = row(kind)?;
        Some(plans[position].get_or_init(|| Box::new(Plan::new(self.cx, kind, row))))
    }
}

impl Plan {
    #[cold]
    fn new(cx: &Context, kind: OpKind, row: &'static Row) -> Self {
        let is_spirv = family(kind).is_some_and(|family| family.is_spirv());
        let mut plan = Self {
            kind,
            number: kind.position().map_or(0, |(family, position)| (family << 8 | position) as u64),
            row,
            is_simple: false,
            syntax: if is_spirv { crate::spirv::syntax(kind) } else { crate::source::syntax(kind) },
            pieces: Box::new([]),
            attr_names: row.attrs.iter().map(|slot| cx.name(slot.name)).collect(),
            origins: Box::new([]),
            default_dialect: match kind {
                builtin::MODULE => "builtin",
                func::FUNC => "func",
                _ => "",
            },
        };
        if !row.syntax.is_empty() {
            assert!(plan.slot_count() <= MAX_SLOTS, "{} has too many slots for a syntax", row.name);
            plan.pieces = plan.compile(&mut row.syntax.split_ascii_whitespace(), false);
            plan.origins = (0..plan.slot_count()).map(|slot| plan.origin(cx, slot)).collect();
            plan.is_simple = plan.syntax.is_none()
                && !row.traits.intersects(Traits::SEGMENTED | Traits::GENERIC_ONLY)
                && (0..plan.slot_count()).filter(|&slot| plan.slot(slot).arity != Arity::One).count() <= 1
                && !plan.pieces.iter().any(|piece| matches!(piece, Piece::Region | Piece::Signature));
        }
        plan
    }

    pub fn has_custom_form(&self) -> bool {
        (self.syntax.is_some() || !self.pieces.is_empty()) && !self.row.traits.contains(Traits::GENERIC_ONLY)
    }

    pub fn slot_count(&self) -> usize {
        self.row.operands.len() + self.row.results.len()
    }

    #[inline]
    pub fn slot(&self, index: SlotIndex) -> &'static Slot {
        self.row.operands.get(index).unwrap_or_else(|| &self.row.results[index - self.row.operands.len()])
    }

    #[inline]
    pub fn index_of(&self, place: Place) -> SlotIndex {
        match place {
            Place::Operand(index) => index.into(),
            Place::Result(index) => self.row.operands.len() + usize::from(index),
        }
    }

    fn slot_named(&self, name: &str) -> SlotIndex {
        let found = (0..self.slot_count()).find(|&index| self.slot(index).name == name);
        found.unwrap_or_else(|| panic!("the syntax of {} names no slot: {name}", self.row.name))
    }

    fn compile(&self, words: &mut dyn Iterator<Item = &'static str>, grouped: bool) -> Box<[Piece]> {
        let mut pieces = Vec::new();
        while let Some(word) = words.next().filter(|&word| word != "]]") {
            let piece = match word {
                "[[" => Piece::Group(self.compile(words, true)),
                "~" | "_" => Piece::Space(word == "_"),
                "%*" => Piece::AllOperands,
                "type(results)" => Piece::ResultTypes,
                "signature" => Piece::Signature,
                "{}" => Piece::Dictionary,
                "region" => Piece::Region,
                _ if let Some(name) = word.strip_prefix("type(") => {
                    Piece::Type(self.slot_named(name.trim_end_matches(')')))
                }
                _ if let Some(name) = word.strip_prefix('%') => Piece::Operand(self.slot_named(name)),
                _ if let Some(name) = word.strip_prefix('^') => Piece::Successor(self.slot_named(name)),
                _ if let Some(name) = word.strip_prefix('@') => {
                    let after_keyword = grouped && matches!(pieces.last(), Some(Piece::Literal(_)));
                    let attr = self.attr_piece(name, after_keyword);
                    if after_keyword && attr.style == Style::Bracketed {
                        pieces.push(Piece::Space(false));
                    }
                    Piece::Attr(attr)
                }
                _ => match *word.as_bytes() {
                    [byte] if byte.is_ascii_punctuation() => Piece::Punctuation(byte),
                    _ => Piece::Literal(word),
                },
            };
            pieces.push(piece);
        }
        pieces.into()
    }

    fn attr_piece(&self, word: &str, after_keyword: bool) -> AttrPiece {
        let name = word.trim_matches(['<', '>', '"', '#']);
        let Some(index) = self.row.attrs.iter().position(|slot| slot.name == name) else {
            panic!("the syntax of {} names no attribute: {name}", self.row.name)
        };
        let slot = &self.row.attrs[index];
        let style = match word.as_bytes()[0] {
            b'<' => Style::Bracketed,
            b'"' => Style::Quoted,
            b'#' => Style::Full,
            _ if after_keyword && slot.form == AttrForm::Unit => Style::Implied,
            _ => Style::Short,
        };
        let cases = match slot.form {
            AttrForm::Enum(mnemonic) | AttrForm::IntEnum(_, mnemonic) => find_enum(mnemonic),
            _ => None,
        };
        AttrPiece { name: self.attr_names[index], slot, style, cases }
    }

    fn origin(&self, cx: &Context, slot: SlotIndex) -> Origin {
        let root = |mut index| {
            while let Link::Same(place) = self.slot(index).link {
                index = self.index_of(place);
            }
            index
        };
        let spelled = |index| self.pieces.iter().any(|piece| matches!(piece, Piece::Type(slot) if *slot == index));
        let peer = (0..self.slot_count()).find(|&other| other != slot && root(other) == root(slot) && spelled(other));
        match (self.slot(slot).link, peer) {
            (Link::Fixed(ty), _) => Origin::Link(Link::Fixed(ty)),
            (_, Some(peer)) => Origin::Peer(peer),
            (Link::OfAttr(name), _) => Origin::Attr(cx.name(name)),
            (link, _) => Origin::Link(link),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_has_a_custom_form_or_says_that_it_has_none() {
        let cx = Context::new();
        let plans = Plans::new(&cx);
        let lacking = |(kind, row): &(OpKind, &Row)| {
            !plans.of(*kind).unwrap().has_custom_form() && !row.traits.contains(Traits::GENERIC_ONLY)
        };
        let names: Vec<_> = spirlow_dialects::all_rows().filter(lacking).map(|(_, row)| row.name).collect();
        assert_eq!(names, [""; 0]);
    }
}
