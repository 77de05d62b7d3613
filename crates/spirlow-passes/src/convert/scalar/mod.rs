//! Rules for the `scalar` ops.

use spirlow_ir::{Op, Result};

use super::Converter;

pub(super) fn convert(c: &mut Converter<'_>, _op: Op) -> Result<()> {
    c.no_rule()
}
