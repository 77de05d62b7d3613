//! The hand-written syntax of the source dialects.

use spirlow_ir::OpKind;

use crate::Syntax;

pub(crate) fn syntax(_kind: OpKind) -> Option<Syntax> {
    None
}
