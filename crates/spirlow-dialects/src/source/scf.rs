//! The `scf` dialect.

use spirlow_ir::Type;

use super::classes::*;
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Count, Row, Slot, Traits};

const NESTING: Row =
    Row { results: &[values("outputs")], regions: Count::Exactly(1), traits: STRUCTURED, ..Row::EMPTY };

rows! { Scf;
    /// The arguments of its body are the induction variable and the carried values.
    FOR = Row {
        name: "scf.for",
        operands: &[
            Slot::new("lower_bound", SIGNLESS_OR_INDEX),
            like("upper_bound", FIRST),
            like("step", FIRST),
            values("inits"),
        ],
        attrs: &[unit("unsignedCmp")],
        ..NESTING
    };
    /// With no `else`, its second region has no block.
    IF = Row { name: "scf.if", operands: &[fixed("condition", Type::I1)], regions: Count::Exactly(2), ..NESTING };
    /// The first region ends in `scf.condition`, and the second in `scf.yield`.
    WHILE = Row { name: "scf.while", operands: &[values("inits")], regions: Count::Exactly(2), ..NESTING };
    CONDITION = Row {
        name: "scf.condition",
        operands: &[fixed("condition", Type::I1), values("values")],
        syntax: "( %condition ) {} [[ %values : type(values) ]]",
        ..super::classes::YIELD
    };
    /// The first region is the default, and the others follow `cases`.
    INDEX_SWITCH = Row {
        name: "scf.index_switch",
        operands: &[index("selector")],
        attrs: &[i64_list("cases")],
        regions: Count::AtLeast(1),
        ..NESTING
    };
    EXECUTE_REGION =
        Row { name: "scf.execute_region", attrs: &[unit("no_inline")], traits: Traits::RECURSIVE_EFFECTS, ..NESTING };
    YIELD = super::classes::YIELD.named("scf.yield");

    PARALLEL = Row {
        name: "scf.parallel",
        operands: &[indices("lower_bounds"), indices("upper_bounds"), indices("steps"), values("inits")],
        attrs: &[SEGMENTS],
        ..NESTING.with_traits(Traits::SEGMENTED)
    };
    /// Ends the body of `scf.parallel`, with a region for each value that combines two of its kind.
    REDUCE = Row {
        name: "scf.reduce",
        operands: &[values("values")],
        regions: Count::AtLeast(0),
        traits: STRUCTURED.union(Traits::TERMINATOR),
        ..Row::EMPTY
    };
    REDUCE_RETURN = Row {
        name: "scf.reduce.return",
        operands: &[any("value")],
        syntax: "%value {} : type(value)",
        ..super::classes::YIELD
    };
    /// Each `DYNAMIC` in a static list takes the next operand of its slot.
    FORALL = Row {
        name: "scf.forall",
        operands: &[
            indices("lower_bounds"),
            indices("upper_bounds"),
            indices("steps"),
            Slot::new("shared_outs", RANKED_TENSOR).variadic(),
        ],
        attrs: &[
            i64_list("staticLowerBound"),
            i64_list("staticUpperBound"),
            i64_list("staticStep"),
            AttrSlot::optional("mapping", AttrForm::Array),
            SEGMENTS,
        ],
        ..NESTING.with_traits(Traits::SEGMENTED)
    };
    FORALL_IN_PARALLEL = Row {
        name: "scf.forall.in_parallel",
        regions: Count::Exactly(1),
        traits: STRUCTURED.union(Traits::TERMINATOR).union(Traits::NO_TERMINATOR),
        ..Row::EMPTY
    };
}
