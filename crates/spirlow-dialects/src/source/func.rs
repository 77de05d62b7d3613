//! The `func` dialect.

use super::classes::*;
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Class, Count, Row, Slot, Traits};

const FUNCTION: &Class = &Class { what: "a function type", contains: |cx, ty| cx.as_function(ty).is_some() };

rows! { Func;
    FUNC = Row {
        name: "func.func",
        attrs: &[SYM_NAME, FUNCTION_TYPE, SYM_VISIBILITY, ARG_ATTRS, RES_ATTRS, unit("no_inline")],
        regions: Count::Exactly(1),
        traits: FUNCTION_LIKE,
        ..Row::EMPTY
    };
    RETURN = YIELD.named("func.return");
    CALL = Row {
        name: "func.call",
        operands: &[values("arguments")],
        results: &[values("outputs")],
        attrs: &[AttrSlot::required("callee", AttrForm::SymbolRef), ARG_ATTRS, RES_ATTRS, unit("no_inline")],
        syntax: "@callee ( %arguments ) {} : signature",
        ..Row::EMPTY
    };
    CALL_INDIRECT = Row {
        name: "func.call_indirect",
        operands: &[Slot::new("callee", FUNCTION), values("arguments")],
        results: &[values("outputs")],
        attrs: &[ARG_ATTRS, RES_ATTRS],
        ..Row::EMPTY
    };
    CONSTANT = Row {
        name: "func.constant",
        results: &[any("result")],
        attrs: &[AttrSlot::required("value", AttrForm::SymbolRef)],
        traits: Traits::PURE,
        syntax: "{} @value : type(result)",
        ..Row::EMPTY
    };
}
