//! The constructors that the generated tables are written in.

pub(super) use super::{Availability, Category, Class, Enumerant, Instruction, InstructionSet, Kind, Operand, Version};
use super::{Quantifier, tables};

/// A piece of `tables::TEXT`: its start and length.
#[derive(Clone, Copy, Debug)]
pub(super) struct T(pub u32, pub u8);

impl T {
    pub fn get(self) -> &'static str {
        &tables::TEXT[self.0 as usize..][..self.1.into()]
    }
}

/// A run of rows in another table: its start and length.
#[derive(Clone, Copy, Debug)]
pub(super) struct R(pub u16, pub u16);

impl R {
    #[inline]
    pub fn of<Row>(self, table: &'static [Row]) -> &'static [Row] {
        &table[self.0.into()..][..self.1.into()]
    }

    /// The position that this run of `tables::NAMES` gives for a name.
    pub fn position_of(self, name: &str) -> Option<usize> {
        let names = self.of(&tables::NAMES);
        names.binary_search_by(|entry| entry.0.get().cmp(name)).ok().map(|found| names[found].1.into())
    }
}

pub(super) struct KindRow {
    pub kind: Kind,
    pub name: T,
    pub category: Category,
    pub enumerants: R,
    pub names: R,
}

pub(super) const fn one(kind: Kind) -> Operand {
    Operand { kind, quantifier: Quantifier::One }
}

pub(super) const fn optional(kind: Kind) -> Operand {
    Operand { kind, quantifier: Quantifier::Optional }
}

pub(super) const fn any(kind: Kind) -> Operand {
    Operand { kind, quantifier: Quantifier::Any }
}

pub(super) const fn availability(
    min_version: Option<Version>,
    last_version: Option<Version>,
    capabilities: R,
    extensions: R,
) -> Availability {
    Availability { min_version, last_version, capabilities, extensions }
}

pub(super) const fn enumerant(value: u32, name: T, parameters: R, availability: u16) -> Enumerant {
    Enumerant { value, name, parameters, availability }
}

pub(super) const fn kind(kind: Kind, name: T, category: Category, enumerants: R, names: R) -> KindRow {
    KindRow { kind, name, category, enumerants, names }
}

pub(super) const fn instruction(opcode: u16, name: T, class: Class, operands: R, availability: u16) -> Instruction {
    Instruction { opcode, class, name, operands, availability }
}

pub(super) const fn set(key: T, instructions: R, names: R) -> InstructionSet {
    InstructionSet { key, instructions, names }
}
