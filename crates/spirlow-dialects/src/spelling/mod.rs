//! Types and attributes as MLIR spells them, for the printer and for messages.

mod affine;
mod attributes;
mod literals;
mod spirv;
mod types;

use std::fmt::{self, Display, Write};

use spirlow_ir::{Attr, Context, Name, Type};

pub use affine::{AffineInput, Aliases};
pub use literals::is_bare_name;

/// Appends spellings to a string. `write!(speller, ...)` works on it and cannot fail.
pub struct Speller<'a> {
    pub cx: &'a Context,
    pub out: String,
    /// When there is such a table, affine maps and sets are spelled by their aliases in it.
    pub aliases: Option<Aliases>,
    /// The identified structs whose bodies are being spelled. A recursive use gives only the name.
    open_structs: Vec<Name>,
}

impl<'a> Speller<'a> {
    pub fn new(cx: &'a Context) -> Self {
        Self { cx, out: String::new(), aliases: None, open_structs: Vec::new() }
    }

    #[inline]
    pub fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    pub fn write_fmt(&mut self, arguments: fmt::Arguments<'_>) {
        _ = self.out.write_fmt(arguments);
    }

    /// Spells each item, with commas between them.
    pub fn list<T>(&mut self, items: impl IntoIterator<Item = T>, mut spell: impl FnMut(&mut Self, T)) {
        for (index, item) in items.into_iter().enumerate() {
            if index > 0 {
                self.text(", ");
            }
            spell(self, item);
        }
    }
}

fn spelled(cx: &Context, spell: impl Fn(&mut Speller<'_>)) -> impl Display {
    fmt::from_fn(move |out| {
        let mut speller = Speller::new(cx);
        spell(&mut speller);
        out.pad(&speller.out)
    })
}

pub fn spell_type(cx: &Context, ty: Type) -> impl Display {
    spelled(cx, move |speller| speller.ty(ty))
}

pub fn spell_attr(cx: &Context, attr: Attr) -> impl Display {
    spelled(cx, move |speller| speller.attr(attr))
}
