//! Whether an op is what its row says.

use std::ops::Range;

use smallvec::SmallVec;
use spirlow_dialects::row::{Arity, AttrForm, Count, Link, Place, Presence, Row, Slot, Traits};
use spirlow_dialects::{find_enum, spell_attr};
use spirlow_ir::{Attr, AttrKind, Context, Name, Result, Type};

use crate::subject::{Subject, ensure, refuse};

/// Which of the operands, or of the results, fill each slot.
type Ranges = SmallVec<[Range<usize>; 6]>;

pub(crate) fn check(s: &Subject<'_>, row: &Row) -> Result<()> {
    count(s, "regions", s.ir.regions(s.op).len(), row.regions)?;
    count(s, "successors", s.ir.successors(s.op).len(), row.successors)?;
    attributes(s, row)?;

    let (operands, results) = (s.ir.types_of(s.operands()), s.ir.result_types(s.op));
    let operand_ranges = match row.traits.contains(Traits::SEGMENTED) {
        true => segments(s, row.operands, operands.len())?,
        false => deal(s, "operands", row.operands, operands.len())?,
    };
    let result_ranges = deal(s, "results", row.results, results.len())?;
    let filling = |place: Place| match place {
        Place::Operand(slot) => (&row.operands[slot as usize], &operands[operand_ranges[slot as usize].clone()]),
        Place::Result(slot) => (&row.results[slot as usize], &results[result_ranges[slot as usize].clone()]),
    };
    let places =
        (0..row.operands.len() as u8).map(Place::Operand).chain((0..row.results.len() as u8).map(Place::Result));
    let role = |place| if let Place::Operand(_) = place { "operand" } else { "result" };

    // All classes come first, so that a derivation may count on the class of what it derives from.
    for place in places.clone() {
        let (Slot { name, class, .. }, types) = filling(place);
        if let Some(&ty) = types.iter().find(|&&ty| !(class.contains)(s.cx, ty)) {
            refuse!(s, "{} '{name}' must be {}, but got '{}'", role(place), class.what, s.spell(ty));
        }
    }
    for place in places {
        let (Slot { name, link, .. }, types) = filling(place);
        let (expected, relation, other) = match *link {
            Link::Free => continue,
            Link::Fixed(ty) => (Some(ty), "", ""),
            Link::OfAttr(attr) => (s.attr(attr).and_then(|value| s.cx.attr_type(value)), "of the type of", attr),
            Link::Same(other) => match filling(other) {
                (slot, [ty, ..]) => (Some(*ty), "of the same type as", slot.name),
                _ => continue,
            },
            Link::Derived(other, derivation) => match filling(other) {
                (slot, [ty, ..]) => ((derivation.derive)(s.cx, *ty), derivation.what, slot.name),
                _ => continue,
            },
        };
        let Some(&found) = types.iter().find(|&&ty| Some(ty) != expected) else { continue };
        let wanted = match expected {
            Some(ty) if other.is_empty() => format!("'{}'", s.spell(ty)),
            Some(ty) => format!("{relation} '{other}', which is '{}'", s.spell(ty)),
            None => format!("{relation} '{other}'"),
        };
        refuse!(s, "{} '{name}' must be {wanted}, but got '{}'", role(place), s.spell(found));
    }
    Ok(())
}

fn count(s: &Subject<'_>, what: &str, found: usize, wanted: Count) -> Result<()> {
    match wanted {
        Count::Exactly(wanted) => s.expect_count(what, found, wanted.into()),
        Count::AtLeast(least) => {
            ensure!(s, found >= least.into(), "has too few {what}: expected at least {least}, but found {found}");
            Ok(())
        }
    }
}

/// Gives each slot one value, and the first open slot whatever is over.
fn deal(s: &Subject<'_>, what: &str, slots: &[Slot], found: usize) -> Result<Ranges> {
    let least = slots.iter().filter(|slot| slot.arity == Arity::One).count();
    count(
        s,
        what,
        found,
        if least == slots.len() { Count::Exactly(least as u8) } else { Count::AtLeast(least as u8) },
    )?;
    let (mut spare, mut start) = (found - least, 0);
    let ranges = slots.iter().map(|slot| {
        let length = match slot.arity {
            Arity::One => 1,
            Arity::Optional => spare.min(1),
            Arity::Variadic => spare,
        };
        spare -= if slot.arity == Arity::One { 0 } else { length };
        start += length;
        start - length..start
    });
    let ranges = ranges.collect();
    ensure!(s, start == found, "has too many {what}: expected at most {start}, but found {found}");
    Ok(ranges)
}

fn segments(s: &Subject<'_>, slots: &[Slot], found: usize) -> Result<Ranges> {
    let sizes = s.ir.attr(s.op, Name::OPERAND_SEGMENT_SIZES).map(|sizes| s.cx.attr(sizes));
    let Some(AttrKind::DenseArray { element: Type::I32, values: sizes }) = sizes else {
        refuse!(s, "requires attribute 'operandSegmentSizes', an array<i32>")
    };
    s.expect_count("entries in 'operandSegmentSizes'", sizes.len(), slots.len())?;
    let (mut ranges, mut start) = (Ranges::new(), 0);
    for (slot, &size) in slots.iter().zip(sizes) {
        let allowed = match slot.arity {
            Arity::One => 1..=1,
            Arity::Optional => 0..=1,
            Arity::Variadic => 0..=found as i64,
        };
        ensure!(s, allowed.contains(&size), "cannot have {size} operands for '{}'", slot.name);
        ranges.push(start..start + size as usize);
        start += size as usize;
    }
    ensure!(s, start == found, "has {found} operands, but 'operandSegmentSizes' adds up to {start}");
    Ok(ranges)
}

fn attributes(s: &Subject<'_>, row: &Row) -> Result<()> {
    for slot in row.attrs {
        match s.attr(slot.name) {
            None if slot.presence == Presence::Required => refuse!(s, "requires attribute '{}'", slot.name),
            Some(attr) if !has_form(s.cx, attr, slot.form) => {
                let (wanted, found) = (describe(s, slot.form), spell_attr(s.cx, attr));
                refuse!(s, "attribute '{}' must be {wanted}, but is {found}", slot.name)
            }
            _ => {}
        }
    }
    Ok(())
}

pub(crate) fn has_form(cx: &Context, attr: Attr, form: AttrForm) -> bool {
    match (form, cx.attr(attr)) {
        (AttrForm::Typed, _) => cx.attr_type(attr).is_some(),
        (AttrForm::Int(wanted), AttrKind::Int { ty, .. })
        | (AttrForm::DenseArray(wanted), AttrKind::DenseArray { element: ty, .. }) => *ty == wanted,
        (AttrForm::IntArray(element), AttrKind::Array(items)) => {
            items.iter().all(|&item| has_form(cx, item, AttrForm::Int(element)))
        }
        (AttrForm::Enum(wanted), AttrKind::Enum { kind, .. })
        | (AttrForm::Record(wanted), AttrKind::Record { kind, .. }) => *kind == wanted,
        (AttrForm::IntEnum(wanted, mnemonic), AttrKind::Int { ty, .. }) => {
            let case = cx.enum_value(attr).zip(find_enum(mnemonic));
            *ty == wanted && case.is_some_and(|(value, known)| known.contains(value))
        }
        (AttrForm::Any, _)
        | (AttrForm::Unit, AttrKind::Unit)
        | (AttrForm::Bool, AttrKind::Int { ty: Type::I1, .. })
        | (AttrForm::String, AttrKind::String(_) | AttrKind::Bytes(_))
        | (AttrForm::SymbolName, AttrKind::String(_))
        | (AttrForm::SymbolRef, AttrKind::Symbol(_))
        | (AttrForm::Type, AttrKind::Type(_))
        | (AttrForm::Array, AttrKind::Array(_))
        | (AttrForm::Dictionary, AttrKind::Dictionary(_))
        | (AttrForm::AffineMap, AttrKind::AffineMap(_))
        | (AttrForm::IntegerSet, AttrKind::IntegerSet(_)) => true,
        _ => false,
    }
}

fn describe(s: &Subject<'_>, form: AttrForm) -> String {
    match form {
        AttrForm::Int(ty) => format!("an integer of type {}", s.spell(ty)),
        AttrForm::IntArray(ty) => format!("an array of integers of type {}", s.spell(ty)),
        AttrForm::DenseArray(ty) => format!("an array<{}>", s.spell(ty)),
        AttrForm::Enum(mnemonic) | AttrForm::Record(mnemonic) => format!("a #{mnemonic}"),
        AttrForm::IntEnum(ty, mnemonic) => format!("the number of a case of {mnemonic}, of type {}", s.spell(ty)),
        AttrForm::Any | AttrForm::Typed => "a value with a type".into(),
        AttrForm::Unit => "a unit".into(),
        AttrForm::Bool => "true or false".into(),
        AttrForm::String | AttrForm::SymbolName => "a string".into(),
        AttrForm::SymbolRef => "a symbol reference".into(),
        AttrForm::Type => "a type".into(),
        AttrForm::Array => "an array".into(),
        AttrForm::Dictionary => "a dictionary".into(),
        AttrForm::AffineMap => "an affine map".into(),
        AttrForm::IntegerSet => "an integer set".into(),
    }
}
