//! The rules of the source dialects.

use spirlow_dialects::Family;
use spirlow_ir::{Attr, Result};

use crate::subject::Subject;

pub(crate) fn op(_: &Subject<'_>, _: Family) -> Result<()> {
    Ok(())
}

pub(crate) fn regions(_: &Subject<'_>, _: Family) -> Result<()> {
    Ok(())
}

pub(crate) fn gpu_attribute(_: &Subject<'_>, _: &str, _: Attr) -> Result<()> {
    Ok(())
}
