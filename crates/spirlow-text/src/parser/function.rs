//! The parts that all kinds of function share.

use spirlow_ir::{Attr, Context, Name, Result, Types, bail};

use super::{Argument, OpState, Parser};

/// `(%a: i32 {attributes}, ...) -> (f32 {attributes}, ...)`
#[derive(Default)]
pub(crate) struct Signature {
    pub arguments: Vec<Argument>,
    pub results: Vec<Argument>,
}

impl Signature {
    /// Sets `function_type`, and `arg_attrs` and `res_attrs` where there are any.
    pub fn apply(&self, cx: &Context, state: &mut OpState) {
        let types = |list: &[Argument]| list.iter().map(|item| item.ty).collect::<Types>();
        let ty = cx.function_type(&types(&self.arguments), &types(&self.results));
        state.set(Name::FUNCTION_TYPE, cx.type_attr(ty));
        for (name, list) in [(Name::ARG_ATTRS, &self.arguments), (Name::RES_ATTRS, &self.results)] {
            if let Some(attrs) = Argument::attrs_of(cx, list) {
                state.set(name, attrs);
            }
        }
    }
}

impl Argument {
    /// An array with each argument's dictionary; nothing if all are empty.
    pub fn attrs_of(cx: &Context, list: &[Argument]) -> Option<Attr> {
        list.iter().find_map(|item| cx.as_dictionary(item.attrs?)?.first())?;
        let empty = cx.dictionary_attr(Vec::new());
        Some(cx.array_attr(list.iter().map(|item| item.attrs.unwrap_or(empty)).collect::<Vec<_>>()))
    }
}

impl Parser<'_> {
    /// Reads `private`, `public` or `nested` into `sym_visibility`.
    pub fn optional_visibility(&mut self, state: &mut OpState) {
        if let Some(word) = ["private", "public", "nested"].into_iter().find(|word| self.eat(word)) {
            state.set(Name::SYM_VISIBILITY, self.cx.string_attr(word));
        }
    }

    /// Either all arguments have names or none has.
    pub fn signature(&mut self) -> Result<Signature> {
        let mut signature = Signature::default();
        self.list("(", ")", |p| {
            match signature.arguments.first().map(|first| first.name.is_some()) {
                Some(true) if !p.at_operand() => return p.error("expected SSA identifier"),
                Some(false) if p.at_operand() => return p.error("expected type instead of SSA identifier"),
                _ => signature.arguments.push(if p.at_operand() { p.argument()? } else { p.unnamed_argument()? }),
            }
            Ok(())
        })?;
        if self.eat("->") {
            if self.at("(") {
                self.list("(", ")", |p| p.unnamed_argument().map(|result| signature.results.push(result)))?;
            } else {
                signature.results.push(Argument { name: None, ty: self.ty()?, attrs: None });
            }
        }
        Ok(signature)
    }

    /// Adds the region of a function, which has no block if no body follows.
    pub fn optional_body(&mut self, state: &mut OpState, arguments: &[Argument]) -> Result<()> {
        let (loc, defined) = (self.loc(), self.at("{"));
        let region = if defined { self.region(arguments)? } else { self.ir.new_region(&[]) };
        if defined && self.ir.blocks(region).is_empty() {
            bail!(loc, "expected non-empty function body");
        }
        state.regions.push(region);
        Ok(())
    }
}
