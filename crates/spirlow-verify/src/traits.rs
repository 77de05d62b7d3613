//! What an op's traits ask of it.

use spirlow_dialects::row::{Presence, Row, Traits};
use spirlow_dialects::{gpu, operand_range};
use spirlow_ir::{AttrKind, Block, Name, Result, Type, Value};

use crate::subject::{Subject, ensure, refuse};
use crate::{spirv, symbols};

/// The traits that [`check`] looks at. An op that has none of them, and no successors, needs no call.
pub(crate) const CHECKED: Traits = Traits::TERMINATOR
    .union(Traits::SINGLE_BLOCK)
    .union(Traits::SYMBOL)
    .union(Traits::SYMBOL_TABLE)
    .union(Traits::FUNCTION);

pub(crate) fn check(s: &Subject<'_>, row: &Row) -> Result<()> {
    let (ir, has) = (s.ir, |traits| row.traits.contains(traits));
    if has(Traits::TERMINATOR) {
        let last = ir.parent_block(s.op).and_then(|block| ir.terminator(block));
        ensure!(s, last == Some(s.op), "must be the last operation in the parent block");
    }
    for (index, &region) in ir.regions(s.op).iter().enumerate() {
        let blocks = ir.blocks(region).len();
        ensure!(s, !has(Traits::SINGLE_BLOCK) || blocks <= 1, "expects region #{index} to have 0 or 1 blocks");
        ensure!(s, !has(Traits::SYMBOL_TABLE) || blocks == 1, "is a symbol table, and must have exactly one block");
    }
    if has(Traits::SYMBOL) {
        symbol(s, row)?;
    }
    if has(Traits::FUNCTION) {
        function(s)?;
    }
    successors(s, row)
}

fn symbol(s: &Subject<'_>, row: &Row) -> Result<()> {
    let text = |name| match s.cx.attr(s.ir.attr(s.op, name)?) {
        AttrKind::String(text) => Some(s.cx.text(*text)),
        _ => None,
    };
    if text(Name::SYM_NAME).is_none() {
        let may_lack_it = row.attrs.iter().any(|slot| slot.name == "sym_name" && slot.presence == Presence::Optional);
        ensure!(s, may_lack_it, "requires string attribute 'sym_name'");
        return Ok(());
    }
    if s.ir.attr(s.op, Name::SYM_VISIBILITY).is_some() {
        let known = matches!(text(Name::SYM_VISIBILITY), Some("public" | "private" | "nested"));
        ensure!(s, known, "visibility must be \"public\", \"private\" or \"nested\"");
    }
    let known_parent = s.ir.parent_op(s.op).filter(|&parent| spirlow_dialects::row(s.ir.kind(parent)).is_some());
    ensure!(
        s,
        known_parent.is_none_or(|parent| symbols::is_table(s.ir, parent)),
        "is a symbol, so its parent must be a symbol table, such as a module"
    );
    Ok(())
}

fn function(s: &Subject<'_>) -> Result<()> {
    let Some(signature) = s.signature() else { refuse!(s, "requires attribute 'function_type' to be a function type") };
    for (name, role, types) in
        [(Name::ARG_ATTRS, "argument", &signature.inputs), (Name::RES_ATTRS, "result", &signature.results)]
    {
        let Some(list) = s.ir.attr(s.op, name) else { continue };
        let list = s.cx.as_array(list).unwrap_or_default();
        s.expect_count(&format!("{role} attribute dictionaries"), list.len(), types.len())?;
        for (&entries, &ty) in list.iter().zip(types) {
            let Some(entries) = s.cx.as_dictionary(entries) else {
                refuse!(s, "expects {role} attributes in dictionaries")
            };
            for &(key, value) in entries {
                let key = s.cx.text(key);
                ensure!(s, key.contains('.'), "{role}s may only have dialect attributes, and '{key}' names no dialect");
                match (key.starts_with("spirv."), name) {
                    (true, Name::ARG_ATTRS) => spirv::argument_attribute(s, ty, key, value)?,
                    (true, _) => spirv::result_attribute(s, ty, key, value)?,
                    (false, _) => {}
                }
            }
        }
    }
    let Some(entry) = s.ir.body(s.op) else { return Ok(()) };
    let mut arguments = s.ir.types_of(s.ir.args(entry));
    if s.kind() == gpu::FUNC {
        arguments.truncate(signature.inputs.len());
    }
    s.expect_types("the arguments of the entry block", &arguments, &signature.inputs)
}

/// The last operand slots belong to the successors, one each. All the cases of a switch share the very last.
fn successors(s: &Subject<'_>, row: &Row) -> Result<()> {
    let targets = s.ir.successors(s.op);
    let slot = |from_end: usize| match row.operands.len().checked_sub(from_end) {
        Some(slot) => &s.operands()[operand_range(s.cx, s.ir, s.op, slot)],
        None => &[],
    };
    if !row.attrs.iter().any(|slot| slot.name == "case_operand_segments") {
        return targets.iter().enumerate().try_for_each(|(index, &to)| edge(s, index, to, slot(targets.len() - index)));
    }
    let sizes = s.ints("case_operand_segments");
    s.expect_count("successors for 'case_operand_segments'", targets.len(), sizes.len() + 1)?;
    edge(s, 0, targets[0], slot(2))?;
    let mut rest = slot(1);
    for (index, size) in (1..).zip(sizes) {
        let Some(passed) = usize::try_from(size).ok().and_then(|size| rest.split_off(..size)) else {
            refuse!(s, "has fewer case operands than 'case_operand_segments' says")
        };
        edge(s, index, targets[index], passed)?;
    }
    ensure!(s, rest.is_empty(), "has more case operands than 'case_operand_segments' says");
    Ok(())
}

fn edge(s: &Subject<'_>, index: usize, target: Block, passed: &[Value]) -> Result<()> {
    let type_of = |value: &Value| -> Type { s.ir.type_of(*value) };
    if passed.iter().map(type_of).eq(s.ir.args(target).iter().map(type_of)) {
        return Ok(());
    }
    let what = format!("the values passed to successor #{index}");
    s.expect_types(&what, &s.ir.types_of(passed), &s.ir.types_of(s.ir.args(target)))
}
