//! Types and attributes as MLIR spells them, for the printer and for messages.

use std::fmt::{self, Display};

use spirlow_ir::{Attr, Context, Type};

pub fn spell_type(cx: &Context, ty: Type) -> impl Display {
    fmt::from_fn(move |out| write!(out, "{:?}", cx.ty(ty)))
}

pub fn spell_attr(cx: &Context, attr: Attr) -> impl Display {
    fmt::from_fn(move |out| write!(out, "{:?}", cx.attr(attr)))
}
