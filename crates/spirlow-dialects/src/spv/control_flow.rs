//! Branches, calls, returns and structured constructs.

use spirlow_ir::Type;
use spirv::Op;

use super::classes::*;
use super::shapes::*;
use super::{attrs, instructions};
use crate::row::{ANY, AttrForm, AttrSlot, Count, Row, Traits};

const TERMINATOR: Row = Row { traits: Traits::TERMINATOR, syntax: "{}", ..Row::EMPTY };
const BRANCH: Row = Row::EMPTY.with_traits(Traits::TERMINATOR.union(Traits::SEGMENTED));
const CONSTRUCT: Row = Row { results: &[slot("results", ANY).variadic()], regions: Count::Exactly(1), ..Row::EMPTY };

instructions! { SpirvControlFlow {
    Branch = Row {
        operands: &[slot("target", PASSED).variadic()],
        successors: Count::Exactly(1),
        syntax: "^target {}",
        ..TERMINATOR
    };
    BranchConditional = Row {
        operands: &[
            slot("condition", BOOL).fixed(Type::I1),
            slot("true_target", PASSED).variadic(),
            slot("false_target", PASSED).variadic(),
        ],
        attrs: &[AttrSlot::optional("branch_weights", AttrForm::IntArray(Type::I32))],
        successors: Count::Exactly(2),
        syntax: "%condition [[ @branch_weights ]] , ^true_target , ^false_target",
        ..BRANCH
    };
    /// The default is the first successor. `literals` is a dense vector of the selector's type, absent with no cases.
    Switch = Row {
        operands: &[slot("selector", INT), slot("default", ANY).variadic(), slot("targets", ANY).variadic()],
        attrs: &[
            AttrSlot::optional("literals", AttrForm::Typed),
            AttrSlot::required("case_operand_segments", AttrForm::DenseArray(Type::I32)),
        ],
        successors: Count::AtLeast(1),
        ..BRANCH
    };
    FunctionCall = Row {
        operands: &[slot("arguments", VALUE).variadic()],
        results: &[result(VALUE).optional()],
        attrs: &[AttrSlot::required("callee", AttrForm::SymbolRef), ARG_ATTRS, RES_ATTRS],
        syntax: "@callee ( %arguments ) {} : signature",
        ..Row::EMPTY
    };
    Return = TERMINATOR;
    ReturnValue = Row { operands: &[slot("value", VALUE)], syntax: "%value {} : type(value)", ..TERMINATOR };
    Kill = TERMINATOR;
    Unreachable = TERMINATOR;
} {
    /// Its blocks are the header, the branches, and last the merge block.
    Selection = Row {
        name: "spirv.mlir.selection",
        attrs: &[choice("selection_control", attrs::SELECTION_CONTROL)],
        traits: Traits::RECURSIVE_EFFECTS,
        ..CONSTRUCT
    };
    /// Its blocks are an entry that only branches, the header, the body, the continue block and the merge block.
    Loop = Row { name: "spirv.mlir.loop", attrs: &[choice("loop_control", attrs::LOOP_CONTROL)], ..CONSTRUCT };
    /// All that a merge block holds. Its operands are the results of the construct.
    Merge = Row {
        name: "spirv.mlir.merge",
        operands: &[slot("values", ANY).variadic()],
        syntax: "{} [[ %values : type(values) ]]",
        ..TERMINATOR.with_traits(Traits::PURE)
    };
    KHRAssumeTrue = Row { operands: &[slot("condition", BOOL).fixed(Type::I1)], syntax: "%condition {}", ..Row::EMPTY }
        .instruction("spirv.KHR.AssumeTrue", Op::AssumeTrueKHR);
} }
