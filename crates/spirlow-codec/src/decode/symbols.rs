//! Symbols and struct names: the binary's own names, made unique.

use spirlow_ir::{EntityMap, Name, TypeKind};
use spirv::Op;

use super::Decoder;
use crate::correspondence::is_anonymous;

/// A symbol is written out at each use, so a longer name is only kept in an attribute.
const LONGEST: usize = 120;

#[derive(Default)]
pub(super) struct Symbols {
    taken: EntityMap<Name, ()>,
    structs: EntityMap<Name, ()>,
}

impl Decoder<'_> {
    /// LLVM names an entry point after its function, so those functions choose first.
    pub(super) fn claim_entry_point_names(&mut self, end: usize) {
        for entry_point in self.binary.range(0..end).take_while(|next| !next.is(Op::Name) && !next.is(Op::Decorate)) {
            if entry_point.is(Op::EntryPoint) && self.entry(entry_point.inputs[1]).symbol.is_none() {
                self.choose_symbol(entry_point.inputs[1], &entry_point.string(2).0);
            }
        }
    }

    pub(super) fn symbol(&mut self, id: u32) -> Name {
        match self.entry(id).symbol {
            Some(symbol) => symbol,
            None => self.choose_symbol(id, &self.first_name(id).map(|name| name.string(1).0).unwrap_or_default()),
        }
    }

    fn choose_symbol(&mut self, id: u32, wish: &[u8]) -> Name {
        let wish = str::from_utf8(wish).unwrap_or_default();
        let symbol = self.unique(id, wish, |name| self.symbols.taken.get(name).is_some());
        self.symbols.taken.insert(symbol, ());
        self.entry_mut(id).symbol = Some(symbol);
        symbol
    }

    /// A name for the struct `id`, which has to be a bare identifier.
    pub(super) fn struct_name(&mut self, id: u32) -> Name {
        let mut wish = self.first_name(id).map(|name| name.string(1).0).unwrap_or_default();
        for (index, byte) in wish.iter_mut().enumerate() {
            if !(byte.is_ascii_alphabetic() || index > 0 && matches!(byte, b'0'..=b'9' | b'.' | b'$')) {
                *byte = b'_';
            }
        }
        let cx = self.cx;
        let defined = |name| cx.struct_body(cx.intern_type(TypeKind::IdentifiedStruct(name))).is_some();
        let wish = str::from_utf8(&wish).unwrap_or_default();
        let name = self.unique(id, wish, |name| self.symbols.structs.get(name).is_some() || defined(name));
        self.symbols.structs.insert(name, ());
        name
    }

    fn unique(&self, id: u32, wish: &str, is_taken: impl Fn(Name) -> bool) -> Name {
        let wish = if wish.len() > LONGEST || is_anonymous(wish) { "" } else { wish };
        if let Some(name) = (!wish.is_empty()).then(|| self.cx.name(wish)).filter(|&name| !is_taken(name)) {
            return name;
        }
        let mut text = format!("{wish}_{id}");
        loop {
            match self.cx.name(&text) {
                name if is_taken(name) => text.push('0'),
                name => return name,
            }
        }
    }
}
