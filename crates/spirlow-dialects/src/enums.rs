//! The spelling of enums, found by the mnemonic that an `AttrKind::Enum` carries.

use std::fmt::Write;

use crate::grammar::{Category, Kind};

/// The names of one enum's cases or flags.
#[derive(Clone, Copy)]
pub struct Enum {
    /// The dialect, a dot and the enum's own name, as in `gpu.address_space`.
    pub mnemonic: &'static str,
    /// These come before the grammar's. Of two names for one value, the first is printed.
    names: &'static [(&'static str, u32)],
    kind: Option<Kind>,
    separator: Option<&'static str>,
    opaque: bool,
}

impl Enum {
    pub const fn cases(mnemonic: &'static str, names: &'static [(&'static str, u32)]) -> Self {
        Self { mnemonic, names, kind: None, separator: None, opaque: false }
    }

    /// A name may also stand for no flag, or for several.
    pub const fn flags(mnemonic: &'static str, names: &'static [(&'static str, u32)], separator: &'static str) -> Self {
        Self { separator: Some(separator), ..Self::cases(mnemonic, names) }
    }

    /// An enum of SPIR-V. A value that the grammar lacks is spelled as a number.
    pub const fn grammar(mnemonic: &'static str, kind: Kind) -> Self {
        Self { kind: Some(kind), ..Self::cases(mnemonic, &[]) }
    }

    /// MLIR's names where they are not the grammar's.
    pub const fn renamed(self, names: &'static [(&'static str, u32)]) -> Self {
        Self { names, ..self }
    }

    /// Is printed as `#gpu<dim x>`, not as `#gpu.dim<x>`.
    pub const fn opaque(self) -> Self {
        Self { opaque: true, ..self }
    }

    pub fn is_opaque(&self) -> bool {
        self.opaque
    }

    pub fn kind(&self) -> Option<Kind> {
        self.kind
    }

    /// What is printed between two flags; nothing unless the enum is a set of flags.
    pub fn separator(&self) -> Option<&'static str> {
        self.separator.or(self.kind.filter(|kind| kind.category() == Category::BitEnum).map(|_| "|"))
    }

    /// The value of one case or flag.
    pub fn value(&self, name: &str) -> Option<u32> {
        let own = self.names.iter().find(|case| case.0 == name).map(|case| case.1);
        own.or_else(|| Some(self.kind?.enumerant_named(name)?.value))
    }

    /// The one name that stands for exactly this value.
    pub fn name(&self, value: u32) -> Option<&'static str> {
        let own = self.names.iter().find(|case| case.1 == value).map(|case| case.0);
        own.or_else(|| Some(self.kind?.enumerant(value)?.name()))
    }

    /// Every name with its value.
    pub fn all(&self) -> impl Iterator<Item = (&'static str, u32)> + use<> {
        let listed = self.kind.map_or(&[][..], Kind::enumerants);
        self.names.iter().copied().chain(listed.iter().map(|enumerant| (enumerant.name(), enumerant.value)))
    }

    /// Whether `value` is a case, or is made of flags, that has a name.
    pub fn contains(&self, value: u32) -> bool {
        self.parts(value).all(|part| self.name(part).is_some())
    }

    /// Appends the name of a case, or those of a set of flags.
    pub fn spell(&self, value: u32, out: &mut String) {
        for (index, part) in self.parts(value).enumerate() {
            if index > 0 {
                out.push_str(self.separator().unwrap_or_default());
            }
            match self.name(part) {
                Some(name) => out.push_str(name),
                None => _ = write!(out, "{part}"),
            }
        }
    }

    fn parts(&self, value: u32) -> impl Iterator<Item = u32> {
        let whole = self.separator().is_none() || value == 0 || self.name(value).is_some();
        let flags = (0..if whole { 0 } else { u32::BITS }).map(|bit| 1 << bit).filter(move |flag| value & flag != 0);
        whole.then_some(value).into_iter().chain(flags)
    }
}

/// The enum with a mnemonic such as `arith.fastmath` or `spirv.scope`.
pub fn find_enum(mnemonic: &str) -> Option<&'static Enum> {
    let table = if mnemonic.starts_with("spirv.") { crate::spv::enums::ENUMS } else { crate::source::enums::ENUMS };
    table.iter().find(|known| known.mnemonic == mnemonic)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spelled(known: Enum, value: u32) -> String {
        let mut text = String::new();
        known.spell(value, &mut text);
        text
    }

    #[test]
    fn a_name_for_several_flags_wins_over_its_parts() {
        let known = Enum::flags("t.flags", &[("none", 0), ("a", 1), ("b", 2), ("c", 4), ("all", 7)], ", ");
        assert_eq!([0, 5, 7].map(|value| spelled(known, value)), ["none", "a, c", "all"]);
        assert!(known.contains(6) && !known.contains(9));
    }

    #[test]
    fn what_the_grammar_lacks_is_a_number() {
        let access = Enum::grammar("t.access", Kind::MemoryAccess);
        assert_eq!(spelled(access, 0x4000_0003), "Volatile|Aligned|1073741824");
        assert_eq!(spelled(Enum::grammar("t.dim", Kind::Dim).renamed(&[("Dim1D", 0)]), 0), "Dim1D");
    }
}
