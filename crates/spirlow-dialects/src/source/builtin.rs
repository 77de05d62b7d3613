//! The `builtin` dialect.

use super::classes::{MODULE_LIKE, SYM_VISIBILITY, values};
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Count, Row, Traits};

rows! { Builtin;
    MODULE = Row {
        name: "builtin.module",
        attrs: &[AttrSlot::optional("sym_name", AttrForm::SymbolName), SYM_VISIBILITY],
        regions: Count::Exactly(1),
        traits: MODULE_LIKE,
        ..Row::EMPTY
    };
    UNREALIZED_CONVERSION_CAST = Row {
        name: "builtin.unrealized_conversion_cast",
        operands: &[values("inputs")],
        results: &[values("outputs")],
        traits: Traits::PURE,
        syntax: "[[ %inputs : type(inputs) ]] to type(outputs) {}",
        ..Row::EMPTY
    };
}
