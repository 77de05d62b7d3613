//! The ops of the `tensor` dialect that make a tensor or read from one, as constant tables in kernels need.

use spirlow_ir::TypeKind;

use super::classes::*;
use crate::registry::rows;
use crate::row::{Class, Row, Slot, Traits};

const TENSOR: &Class = &Class { what: "a tensor", contains: |cx, ty| matches!(cx.ty(ty), TypeKind::Tensor { .. }) };

const SOURCE: Slot = Slot::new("source", TENSOR);
const MAKER: Row = Row { results: &[Slot::new("result", RANKED_TENSOR)], traits: Traits::PURE, ..Row::EMPTY };
const QUERY: Row = Row { results: &[index("result")], ..MAKER };

rows! { Tensor;
    EXTRACT = Row {
        name: "tensor.extract",
        operands: &[Slot::new("tensor", RANKED_TENSOR), indices("indices")],
        results: &[element_of("result", FIRST)],
        syntax: "%tensor [ %indices ] {} : type(tensor)",
        ..MAKER
    };
    INSERT = Row {
        name: "tensor.insert",
        operands: &[element_of("value", RESULT), like("tensor", RESULT), indices("indices")],
        syntax: "%value into %tensor [ %indices ] {} : type(result)",
        ..MAKER
    };
    FROM_ELEMENTS = Row {
        name: "tensor.from_elements",
        operands: &[element_of("elements", RESULT).variadic()],
        syntax: "%elements {} : type(result)",
        ..MAKER
    };
    SPLAT = Row {
        name: "tensor.splat",
        operands: &[element_of("value", RESULT), indices("dynamic_sizes")],
        syntax: "%value [[ [ %dynamic_sizes ] ]] {} : type(result)",
        ..MAKER
    };
    EMPTY = Row {
        name: "tensor.empty",
        operands: &[indices("dynamic_sizes")],
        syntax: "( %dynamic_sizes ) {} : type(result)",
        ..MAKER
    };
    CAST = Row {
        name: "tensor.cast",
        operands: &[SOURCE],
        results: &[Slot::new("result", TENSOR)],
        syntax: "%source {} : type(source) to type(result)",
        ..MAKER
    };
    DIM = Row {
        name: "tensor.dim",
        operands: &[SOURCE, index("index")],
        syntax: "{} %source , %index : type(source)",
        ..QUERY
    };
    RANK = Row { name: "tensor.rank", operands: &[SOURCE], syntax: "%source {} : type(source)", ..QUERY };
}
