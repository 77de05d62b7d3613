//! The types and the structured attributes of the `spirv` dialect.

use spirlow_ir::{Attr, Type};

use super::Speller;

impl Speller<'_> {
    /// A type that starts with `!spirv.`.
    pub(super) fn spirv_type(&mut self, ty: Type) {
        let cx = self.cx;
        write!(self, "{:?} {:?}", cx.ty(ty), self.open_structs.clone());
    }

    /// An `AttrKind::Record` in full, from its `#` on.
    pub(super) fn record(&mut self, attr: Attr) {
        let cx = self.cx;
        write!(self, "{:?}", cx.attr(attr));
    }
}
