//! The symbol tables of a program.

use rustc_hash::{FxHashMap, FxHashSet};
use spirlow_dialects::row::Traits;
use spirlow_dialects::traits;
use spirlow_ir::{Attr, AttrKind, Context, Diagnostic, Ir, Name, Op, Result};

#[derive(Default)]
pub(crate) struct Symbols {
    /// By table and name.
    entries: FxHashMap<(Op, Name), Op>,
    tables: FxHashSet<Op>,
}

pub(crate) fn is_table(ir: &Ir, op: Op) -> bool {
    traits(ir.kind(op)).contains(Traits::SYMBOL_TABLE)
}

impl Symbols {
    /// Reads `table` and the tables directly in it, so that a use may come before its definition.
    pub(crate) fn read(&mut self, cx: &Context, ir: &Ir, table: Op) -> Result<()> {
        if !self.tables.insert(table) {
            return Ok(());
        }
        for &op in ir.children(table) {
            if let Some(name) = ir.symbol_name(cx, op)
                && let Some(first) = self.entries.insert((table, name), op)
            {
                let message = format!("redefinition of symbol named '{}'", cx.text(name));
                return Err(Diagnostic::error(ir.loc(op), message).with_note(ir.loc(first), "it is first defined here"));
            }
            if is_table(ir, op) {
                self.read(cx, ir, op)?;
            }
        }
        Ok(())
    }

    pub(crate) fn resolve(&self, cx: &Context, ir: &Ir, user: Op, reference: Attr) -> Option<Op> {
        let path = match cx.attr(reference) {
            AttrKind::Symbol(path) => path.as_slice(),
            AttrKind::String(name) => std::slice::from_ref(name),
            _ => return None,
        };
        let table = ir.ancestors(user).skip(1).find(|&op| is_table(ir, op))?;
        path.iter().try_fold(table, |table, &name| self.entries.get(&(table, name)).copied())
    }
}
