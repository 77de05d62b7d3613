//! The rules of the `spirv` dialect.

use spirlow_ir::{Attr, Result, Type};

use crate::subject::Subject;

/// The op's own rule, once it follows its row. It looks at nothing around the op.
pub(crate) fn op(_: &Subject<'_>) -> Result<()> {
    Ok(())
}

/// What the op asks of the ops around it, and of the symbols that it names.
pub(crate) fn surroundings(_: &Subject<'_>) -> Result<()> {
    Ok(())
}

/// What the op asks of its regions, once the ops in them are checked.
pub(crate) fn regions(_: &Subject<'_>) -> Result<()> {
    Ok(())
}

/// A `spirv.*` attribute on an op of any dialect, whose row may not have been checked.
pub(crate) fn attribute(_: &Subject<'_>, _name: &str, _: Attr) -> Result<()> {
    Ok(())
}

/// A `spirv.*` attribute on an argument, of this type, of any function.
pub(crate) fn argument_attribute(_: &Subject<'_>, _: Type, _name: &str, _: Attr) -> Result<()> {
    Ok(())
}

/// A `spirv.*` attribute on a result of any function.
pub(crate) fn result_attribute(_: &Subject<'_>, _name: &str) -> Result<()> {
    Ok(())
}
