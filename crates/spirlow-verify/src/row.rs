//! Whether an op is what its row says.

use std::fmt;

use spirlow_dialects::row::{Arity, AttrForm, Count, Link, Place, Presence, Row, Slot, Traits};
use spirlow_dialects::{find_enum, spell_attr};
use spirlow_ir::{Attr, AttrKind, Context, Name, Result, Type};

use crate::subject::{Subject, ensure, refuse};

/// The most operand and result slots that a row has together.
const MOST_SLOTS: usize = 20;

/// Where each slot starts among an op's operands followed by its results, and where the last one ends.
type Bounds = [u32; MOST_SLOTS + 1];

pub(crate) fn check(s: &Subject<'_>, row: &Row) -> Result<()> {
    count(s, "regions", s.ir.regions(s.op).len(), row.regions)?;
    count(s, "successors", s.ir.successors(s.op).len(), row.successors)?;
    attributes(s, row)?;

    let (operands, results, inputs) = (s.operands(), s.ir.results(s.op), row.operands.len());
    let mut bounds: Bounds = [0; _];
    match row.traits.contains(Traits::SEGMENTED) {
        true => segments(s, row.operands, operands.len(), &mut bounds)?,
        false => deal(s, "operands", row.operands, operands.len(), &mut bounds)?,
    }
    deal(s, "results", row.results, results.len(), &mut bounds[inputs..])?;

    let type_at = |position: u32| match operands.get(position as usize) {
        Some(&operand) => s.ir.type_of(operand),
        None => {
            results.clone().nth(position as usize - operands.len()).map_or(Type::NONE, |result| s.ir.type_of(result))
        }
    };
    let types = |index: usize| (bounds[index]..bounds[index + 1]).map(type_at);
    let slots = || row.operands.iter().chain(row.results).enumerate();
    let first_of = |place| match place {
        Place::Operand(index) => (row.operands[usize::from(index)].name, types(index.into()).next()),
        Place::Result(index) => (row.results[usize::from(index)].name, types(inputs + usize::from(index)).next()),
    };
    let role = |index| if index < inputs { "operand" } else { "result" };

    // All classes come first, so that a derivation may count on the class of what it derives from.
    for (index, Slot { name, class, .. }) in slots() {
        if let Some(ty) = types(index).find(|&ty| !(class.contains)(s.cx, ty)) {
            refuse!(s, "{} '{name}' must be {}, but got '{}'", role(index), class.what, s.spell(ty));
        }
    }
    for (index, Slot { name, link, .. }) in slots() {
        let (expected, relation, other) = match *link {
            Link::Free => continue,
            Link::Fixed(ty) => (Some(ty), "", ""),
            Link::OfAttr(attr) => (s.attr(attr).and_then(|value| s.cx.attr_type(value)), "of the type of", attr),
            Link::Same(other) => match first_of(other) {
                (other, Some(ty)) => (Some(ty), "of the same type as", other),
                _ => continue,
            },
            Link::Derived(other, derivation) => match first_of(other) {
                (other, Some(ty)) => ((derivation.derive)(s.cx, ty), derivation.what, other),
                _ => continue,
            },
        };
        let Some(found) = types(index).find(|&ty| Some(ty) != expected) else { continue };
        let wanted = fmt::from_fn(|out| match expected {
            Some(ty) if other.is_empty() => write!(out, "'{}'", s.spell(ty)),
            Some(ty) => write!(out, "{relation} '{other}', which is '{}'", s.spell(ty)),
            None => write!(out, "{relation} '{other}'"),
        });
        refuse!(s, "{} '{name}' must be {wanted}, but got '{}'", role(index), s.spell(found));
    }
    Ok(())
}

#[inline]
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
#[inline(always)]
fn deal(s: &Subject<'_>, what: &str, slots: &[Slot], found: usize, bounds: &mut [u32]) -> Result<()> {
    let least = slots.iter().filter(|slot| slot.arity == Arity::One).count();
    let wanted = if least == slots.len() { Count::Exactly(least as u8) } else { Count::AtLeast(least as u8) };
    count(s, what, found, wanted)?;
    let (mut spare, mut dealt) = (found - least, 0);
    for (index, slot) in slots.iter().enumerate() {
        let length = match slot.arity {
            Arity::One => 1,
            Arity::Optional => spare.min(1),
            Arity::Variadic => spare,
        };
        spare -= if slot.arity == Arity::One { 0 } else { length };
        dealt += length;
        bounds[index + 1] = bounds[0] + dealt as u32;
    }
    ensure!(s, dealt == found, "has too many {what}: expected at most {dealt}, but found {found}");
    Ok(())
}

fn segments(s: &Subject<'_>, slots: &[Slot], found: usize, bounds: &mut Bounds) -> Result<()> {
    let sizes = s.ir.attr(s.op, Name::OPERAND_SEGMENT_SIZES).map(|sizes| s.cx.attr(sizes));
    let Some(AttrKind::DenseArray { element: Type::I32, values: sizes }) = sizes else {
        refuse!(s, "requires attribute 'operandSegmentSizes', an array<i32>")
    };
    s.expect_count("entries in 'operandSegmentSizes'", sizes.len(), slots.len())?;
    let mut start = 0;
    for ((slot, &size), end) in slots.iter().zip(sizes).zip(&mut bounds[1..]) {
        let allowed = match slot.arity {
            Arity::One => 1..=1,
            Arity::Optional => 0..=1,
            Arity::Variadic => 0..=found as i64,
        };
        ensure!(s, allowed.contains(&size), "cannot have {size} operands for '{}'", slot.name);
        start += size as usize;
        *end = start as u32;
    }
    ensure!(s, start == found, "has {found} operands, but 'operandSegmentSizes' adds up to {start}");
    Ok(())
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

#[cfg(test)]
mod tests {
    #[test]
    fn every_row_has_room_for_its_slots() {
        for (_, row) in spirlow_dialects::all_rows() {
            assert!(row.operands.len() + row.results.len() <= super::MOST_SLOTS, "{}", row.name);
        }
    }
}
