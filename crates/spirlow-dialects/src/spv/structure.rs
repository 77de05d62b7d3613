//! Modules, functions, globals and constants.

use spirlow_ir::Type;
use spirv::Op;

use super::classes::*;
use super::shapes::*;
use super::{attrs, instructions};
use crate::row::{ANY, AttrForm, AttrSlot, Count, Row, Traits};

const TYPE: AttrSlot = AttrSlot::required("type", AttrForm::Type);
const FN: AttrSlot = AttrSlot::required("fn", AttrForm::SymbolRef);
const LINKAGE: AttrSlot = AttrSlot::optional("linkage_attributes", AttrForm::Record(attrs::LINKAGE_ATTRIBUTES));
const ANY_VALUE: &[AttrSlot] = &[AttrSlot::required("value", AttrForm::Any)];
const SYMBOL: Row = Row::EMPTY.with_traits(Traits::SYMBOL);

const fn number(name: &'static str) -> AttrSlot {
    AttrSlot::optional(name, AttrForm::Int(Type::I32))
}

instructions! { SpirvStructure {
    /// Its value is a scalar, dense elements, or an array of values.
    Constant = Row { results: &[result(VALUE)], attrs: ANY_VALUE, ..PURE.with_traits(Traits::CONSTANT) };
    ConstantNull = Row { results: &[result(VALUE)], ..PURE }.own();
    Undef = Row { results: &[result(VALUE)], syntax: "{} : type(result)", ..PURE };
    SpecConstant = Row { attrs: &[SYM_NAME, AttrSlot::required("default_value", AttrForm::Typed)], ..SYMBOL };
    SpecConstantComposite =
        Row { attrs: &[TYPE, SYM_NAME, AttrSlot::required("constituents", AttrForm::Array)], ..SYMBOL };
    EntryPoint = Row {
        attrs: &[
            choice("execution_model", attrs::EXECUTION_MODEL),
            FN,
            AttrSlot::required("interface", AttrForm::Array),
        ],
        ..Row::EMPTY
    };
    ExecutionMode = Row {
        attrs: &[
            FN,
            choice("execution_mode", attrs::EXECUTION_MODE),
            AttrSlot::required("values", AttrForm::IntArray(Type::I32)),
        ],
        ..Row::EMPTY
    };
} {
    Module = Row {
        name: "spirv.module",
        attrs: &[
            choice("addressing_model", attrs::ADDRESSING_MODEL),
            choice("memory_model", attrs::MEMORY_MODEL),
            AttrSlot::optional("vce_triple", AttrForm::Record(attrs::VCE)),
            AttrSlot::optional("sym_name", AttrForm::SymbolName),
        ],
        regions: Count::Exactly(1),
        traits: Traits::SYMBOL
            .union(Traits::SYMBOL_TABLE)
            .union(Traits::ISOLATED)
            .union(Traits::NO_TERMINATOR)
            .union(Traits::SINGLE_BLOCK),
        ..Row::EMPTY
    };
    Func = Row {
        attrs: &[
            FUNCTION_TYPE,
            ARG_ATTRS,
            RES_ATTRS,
            SYM_NAME,
            choice("function_control", attrs::FUNCTION_CONTROL),
            LINKAGE,
        ],
        regions: Count::Exactly(1),
        ..SYMBOL.with_traits(Traits::FUNCTION.union(Traits::ISOLATED))
    }
    .instruction("spirv.func", Op::Function);
    /// `built_in` is a string. Any other decoration is an attribute named after it, in snake case.
    GlobalVariable = Row {
        attrs: &[
            TYPE,
            SYM_NAME,
            AttrSlot::optional("initializer", AttrForm::SymbolRef),
            number("location"),
            number("binding"),
            number("descriptor_set"),
            AttrSlot::optional("built_in", AttrForm::String),
            LINKAGE,
        ],
        ..SYMBOL
    }
    .instruction("spirv.GlobalVariable", Op::Variable);
    AddressOf = Row {
        name: "spirv.mlir.addressof",
        results: &[result(POINTER)],
        attrs: &[AttrSlot::required("variable", AttrForm::SymbolRef)],
        syntax: "@variable {} : type(result)",
        ..PURE
    };
    ReferenceOf = Row {
        name: "spirv.mlir.referenceof",
        results: &[result(VALUE)],
        attrs: &[AttrSlot::required("spec_const", AttrForm::SymbolRef)],
        syntax: "@spec_const {} : type(result)",
        ..PURE
    };
    /// Its region holds one op on constants, and a yield of that op's result.
    SpecConstantOperation = Row {
        results: &[result(ANY)],
        regions: Count::Exactly(1),
        ..PURE.with_traits(Traits::SINGLE_BLOCK)
    }
    .instruction("spirv.SpecConstantOperation", Op::SpecConstantOp);
    Yield = Row {
        name: "spirv.mlir.yield",
        operands: &[slot("operand", ANY)],
        syntax: "{} %operand : type(operand)",
        ..PURE.with_traits(Traits::TERMINATOR)
    };
    EXTConstantCompositeReplicate = Row {
        results: &[result(COMPOSITE)],
        attrs: ANY_VALUE,
        syntax: "_ [ @#value ] : type(result) {}",
        ..PURE
    }
    .instruction("spirv.EXT.ConstantCompositeReplicate", Op::ConstantCompositeReplicateEXT);
    EXTSpecConstantCompositeReplicate = Row {
        attrs: &[TYPE, SYM_NAME, AttrSlot::required("constituent", AttrForm::SymbolRef)],
        syntax: "@sym_name _ ( @constituent ) : @type",
        ..SYMBOL
    }
    .instruction("spirv.EXT.SpecConstantCompositeReplicate", Op::SpecConstantCompositeReplicateEXT);
} }
