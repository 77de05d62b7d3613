//! The `cf` dialect.

use spirlow_ir::Type;

use super::classes::{INT, SEGMENTS, fixed, values};
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Count, Row, Slot, Traits};

rows! { Cf;
    BR = Row {
        name: "cf.br",
        operands: &[values("dest")],
        successors: Count::Exactly(1),
        traits: Traits::TERMINATOR,
        syntax: "^dest {}",
        ..Row::EMPTY
    };
    COND_BR = Row {
        name: "cf.cond_br",
        operands: &[fixed("condition", Type::I1), values("true_dest"), values("false_dest")],
        attrs: &[AttrSlot::optional("branch_weights", AttrForm::DenseArray(Type::I32)), SEGMENTS],
        successors: Count::Exactly(2),
        traits: Traits::TERMINATOR.union(Traits::SEGMENTED),
        syntax: "%condition [[ weights ( @branch_weights ) ]] , ^true_dest , ^false_dest {}",
        ..Row::EMPTY
    };
    /// The first successor is the default. `case_values` is a dense vector, and absent when there is no case.
    SWITCH = Row {
        name: "cf.switch",
        operands: &[Slot::new("flag", INT), values("default_operands"), values("case_operands")],
        attrs: &[
            AttrSlot::optional("case_values", AttrForm::Typed),
            AttrSlot::required("case_operand_segments", AttrForm::DenseArray(Type::I32)),
            SEGMENTS,
        ],
        successors: Count::AtLeast(1),
        traits: Traits::TERMINATOR.union(Traits::SEGMENTED),
        ..Row::EMPTY
    };
    ASSERT = Row {
        name: "cf.assert",
        operands: &[fixed("condition", Type::I1)],
        attrs: &[AttrSlot::required("msg", AttrForm::String)],
        syntax: "%condition , @msg {}",
        ..Row::EMPTY
    };
}
