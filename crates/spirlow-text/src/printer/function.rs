//! The parts that all kinds of function share.

use spirlow_ir::{Attr, Name, Op};

use super::Printer;

impl Printer<'_> {
    /// The attributes that [`Printer::signature`] and [`Printer::visibility_and_name`] print.
    pub const FUNCTION_ATTRS: [Name; 5] =
        [Name::SYM_NAME, Name::SYM_VISIBILITY, Name::FUNCTION_TYPE, Name::ARG_ATTRS, Name::RES_ATTRS];

    /// ` private @name`
    pub fn visibility_and_name(&mut self, op: Op) -> Option<()> {
        let cx = self.cx;
        if let Some(visibility) = self.name_attr(op, Name::SYM_VISIBILITY) {
            write!(self, " {}", cx.text(visibility));
        }
        let name = self.name_attr(op, Name::SYM_NAME)?;
        self.text(" ");
        self.symbol(name);
        Some(())
    }

    /// `(%arg0: i32 {attributes}) -> f32`. The arguments of a declaration have no names.
    pub fn signature(&mut self, op: Op) -> Option<()> {
        let (cx, ir) = (self.cx, self.ir);
        let function = cx.as_function(cx.type_value(ir.attr(op, Name::FUNCTION_TYPE)?)?)?;
        let attrs = |name| ir.attr(op, name).and_then(|list| cx.as_array(list)).unwrap_or_default();
        let (arg_attrs, res_attrs) = (attrs(Name::ARG_ATTRS), attrs(Name::RES_ATTRS));
        let args = ir.body(op).map_or(&[][..], |entry| ir.args(entry));
        self.text("(");
        self.list(function.inputs.iter().enumerate(), |p, (index, &ty)| {
            match args.get(index) {
                Some(&arg) => p.argument(arg),
                None => p.ty(ty),
            }
            p.argument_attrs(arg_attrs.get(index).copied());
        });
        self.text(")");
        if function.results.is_empty() {
            return Some(());
        }
        self.text(" -> ");
        if res_attrs.is_empty() {
            self.result_types(&function.results);
        } else {
            self.text("(");
            self.list(function.results.iter().enumerate(), |p, (index, &ty)| {
                p.ty(ty);
                p.argument_attrs(res_attrs.get(index).copied());
            });
            self.text(")");
        }
        Some(())
    }

    /// ` {name = value}`, unless the dictionary is absent or empty.
    pub fn argument_attrs(&mut self, dictionary: Option<Attr>) {
        self.optional_dictionary(" ", dictionary.and_then(|attr| self.cx.as_dictionary(attr)).unwrap_or_default());
    }

    /// ` { ... }`, unless the function is only declared.
    pub fn optional_body(&mut self, op: Op) {
        if let Some(&region) = self.ir.regions(op).first().filter(|_| self.ir.body(op).is_some()) {
            self.text(" ");
            self.region_body(region, true);
        }
    }
}
