//! The `spirv.*` attributes that any op, and any function's arguments, may carry.

use spirlow_dialects::spv::{self, attrs};
use spirlow_ir::{Attr, Diagnostic, Result, Type};

use crate::subject::Subject;

fn refusal(s: &Subject<'_>, message: String) -> Result<()> {
    Err(Diagnostic::error(s.ir.loc(s.op), message))
}

fn expect_record(s: &Subject<'_>, mnemonic: &str, value: Attr) -> Result<()> {
    if attrs::is_record(s.cx, value, mnemonic) {
        return Ok(());
    }
    refusal(s, format!("'{mnemonic}' attribute must be a #{mnemonic}<...>"))
}

/// A `spirv.*` attribute on an op of any dialect, whose row may not have been checked.
pub(crate) fn attribute(s: &Subject<'_>, name: &str, value: Attr) -> Result<()> {
    match name {
        attrs::ENTRY_POINT_ABI | attrs::TARGET_ENV => expect_record(s, name, value),
        _ => refusal(s, format!("found unsupported '{name}' attribute on operation"))
            .map_err(|fault| fault.with_help("an op can carry 'spirv.entry_point_abi' and 'spirv.target_env'")),
    }
}

/// A `spirv.*` attribute on an argument, of this type, of any function.
pub(crate) fn argument_attribute(s: &Subject<'_>, ty: Type, name: &str, value: Attr) -> Result<()> {
    match name {
        attrs::INTERFACE_VAR_ABI => {
            expect_record(s, name, value)?;
            let is_scalar = ty == Type::INDEX || s.cx.bit_width(ty).is_some();
            if is_scalar || s.cx.field(value, "storage_class").is_none() {
                return Ok(());
            }
            refusal(s, format!("'{name}' attribute cannot specify storage class when attaching to a non-scalar value"))
                .map_err(|fault| fault.with_help("leave the storage class out: it comes from the argument's type"))
        }
        attrs::DECORATION if attrs::as_decoration(s.cx, value).is_some() => Ok(()),
        attrs::DECORATION => refusal(s, format!("'{name}' attribute must be a #{name}<...>")),
        _ => refusal(s, format!("found unsupported '{name}' attribute on region argument"))
            .map_err(|fault| fault.with_help("an argument can carry 'spirv.interface_var_abi' and 'spirv.decoration'")),
    }
}

/// The same on a result. Only those of a graph are part of an interface.
pub(crate) fn result_attribute(s: &Subject<'_>, ty: Type, name: &str, value: Attr) -> Result<()> {
    if s.kind() == spv::ARMGraph {
        return argument_attribute(s, ty, name, value);
    }
    refusal(s, format!("cannot attach SPIR-V attributes to region result, as '{name}' is"))
}
