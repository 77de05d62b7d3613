//! The `ub` dialect.

use super::classes::any;
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Row, Traits};

rows! { Ub;
    POISON = Row {
        name: "ub.poison",
        results: &[any("result")],
        attrs: &[AttrSlot::optional("value", AttrForm::Any)],
        traits: Traits::PURE,
        ..Row::EMPTY
    };
    UNREACHABLE = Row { name: "ub.unreachable", traits: Traits::TERMINATOR, syntax: "{}", ..Row::EMPTY };
}
