//! The rules of `builtin` and `func`.

use spirlow_dialects::{builtin, func, spell_attr};
use spirlow_ir::{AttrKind, FunctionType, Name, Op, Result};

use crate::subject::{Subject, ensure, refuse};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let (cx, ir) = (s.cx, s.ir);
    match s.kind() {
        builtin::MODULE => {
            s.expect_block(0, &[])?;
            for &(name, _) in ir.attrs(s.op) {
                let allowed = matches!(name, Name::SYM_NAME | Name::SYM_VISIBILITY) || cx.text(name).contains('.');
                ensure!(s, allowed, "can only have attributes with a dialect's prefix, not '{}'", cx.text(name));
            }
        }
        builtin::UNREALIZED_CONVERSION_CAST => {
            ensure!(s, ir.results(s.op).len() > 0, "expected at least one result");
        }
        func::FUNC => {
            let visibility = ir.attr(s.op, Name::SYM_VISIBILITY).and_then(|text| cx.name_value(text));
            let is_public = visibility.is_none_or(|text| cx.text(text) == "public");
            if is_public && ir.body(s.op).is_none() {
                let error = s.error("symbol declaration cannot have public visibility");
                return Err(error.with_help("write `func.func private`, or give the function a body"));
            }
        }
        func::RETURN => returns(s, s.expect_parent(&[func::FUNC])?)?,
        func::CALL => {
            // A callee with no function type is refused in its own place.
            s.at(function(s, Name::CALLEE)?).signature().map_or(Ok(()), |callee| call(s, 0, callee))?;
        }
        func::CALL_INDIRECT => cx.as_function(s.operand_type(0)).map_or(Ok(()), |callee| call(s, 1, callee))?,
        func::CONSTANT => {
            let declared = ir.attr(function(s, Name::VALUE)?, Name::FUNCTION_TYPE).and_then(|ty| cx.type_value(ty));
            declared.map_or(Ok(()), |declared| s.expect_type("the result", s.result_type(), declared))?;
        }
        _ => {}
    }
    Ok(())
}

pub(super) fn returns(s: &Subject<'_>, function: Op) -> Result<()> {
    let Some(signature) = s.at(function).signature() else { return Ok(()) };
    s.expect_types("the returned values", &s.ir.types_of(s.operands()), &signature.results)
        .map_err(|error| error.with_note(s.ir.loc(function), "the function is declared here"))
}

/// The op that the attribute `name` refers to with a plain `@symbol`, if it is of this kind.
pub(super) fn referent(s: &Subject<'_>, name: Name, kind: spirlow_ir::OpKind, what: &str) -> Result<Op> {
    let Some(reference) = s.ir.attr(s.op, name) else { refuse!(s, "names no {what}") };
    let is_flat = matches!(s.cx.attr(reference), AttrKind::Symbol(path) if path.len() == 1);
    match s.symbol(reference) {
        Some(found) if is_flat && s.ir.kind(found) == kind => Ok(found),
        _ => refuse!(s, "'{}' does not reference a valid {what} in this module", spell_attr(s.cx, reference)),
    }
}

fn function(s: &Subject<'_>, name: Name) -> Result<Op> {
    referent(s, name, func::FUNC, "function")
}

fn call(s: &Subject<'_>, first_argument: usize, callee: &FunctionType) -> Result<()> {
    s.expect_types("the arguments", &s.ir.types_of(&s.operands()[first_argument..]), &callee.inputs)?;
    s.expect_types("the results", &s.ir.result_types(s.op), &callee.results)
}
