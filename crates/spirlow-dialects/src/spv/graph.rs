//! Arm's graphs of tensor operations.

use spirlow_ir::Type;
use spirv::Op;

use super::classes::*;
use super::shapes::*;
use crate::registry::rows;
use crate::row::{AttrForm, AttrSlot, Count, Row, Traits};

rows! { SpirvGraph;
    ARMGraph = Row {
        attrs: &[FUNCTION_TYPE, ARG_ATTRS, RES_ATTRS, AttrSlot::optional("entry_point", AttrForm::Bool), SYM_NAME],
        regions: Count::Exactly(1),
        traits: Traits::SYMBOL.union(Traits::FUNCTION).union(Traits::ISOLATED),
        ..Row::EMPTY
    }
    .instruction("spirv.ARM.Graph", Op::GraphARM);
    ARMGraphConstant = Row {
        results: &[result(TENSOR)],
        attrs: &[AttrSlot::required("graph_constant_id", AttrForm::Int(Type::I32))],
        syntax: "{} : type(result)",
        ..PURE
    }
    .instruction("spirv.ARM.GraphConstant", Op::GraphConstantARM);
    ARMGraphEntryPoint = Row {
        attrs: &[AttrSlot::required("fn", AttrForm::SymbolRef), AttrSlot::required("interface", AttrForm::Array)],
        ..Row::EMPTY
    }
    .instruction("spirv.ARM.GraphEntryPoint", Op::GraphEntryPointARM);
    /// Stands for one `OpGraphSetOutputARM` for each operand.
    ARMGraphOutputs = Row {
        operands: &[slot("values", TENSOR).variadic()],
        syntax: "{} %values : type(values)",
        ..PURE.with_traits(Traits::TERMINATOR)
    }
    .instruction("spirv.ARM.GraphOutputs", Op::GraphSetOutputARM);
}
