//! The hand-written syntax of the `spirv` dialect.

use spirlow_ir::{Attr, OpKind, Result, Type};

use crate::{Parser, Syntax};

pub(crate) fn syntax(_kind: OpKind) -> Option<Syntax> {
    None
}

/// What follows `!spirv.` and a mnemonic such as `ptr`.
pub(crate) fn parse_type(p: &mut Parser<'_>, mnemonic: &str) -> Result<Type> {
    p.error(format!("unknown SPIR-V type: {mnemonic}"))
}

/// What follows `#spirv.` and a mnemonic such as `vce` that names no enum.
pub(crate) fn parse_attr(p: &mut Parser<'_>, mnemonic: &str) -> Result<Attr> {
    p.error(format!("unknown SPIR-V attribute: {mnemonic}"))
}
