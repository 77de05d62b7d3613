//! Reading and changing the signature of a function of any dialect.

use spirlow_dialects::row::Traits;
use spirlow_dialects::traits;
use spirlow_ir::{Attr, Context, FunctionType, Ir, Name, NamedAttr, Op, OpKind, Type};

/// The functions directly inside a module, declarations included.
pub(crate) fn functions(ir: &Ir, module: Op) -> Vec<Op> {
    ir.children(module).iter().copied().filter(|&op| traits(ir.kind(op)).contains(Traits::FUNCTION)).collect()
}

/// Those of the [`functions`] that hold an op of such a kind.
pub(crate) fn functions_with(ir: &Ir, module: Op, wanted: impl Fn(OpKind) -> bool) -> Vec<Op> {
    let mut functions = if ir.has_made(&wanted) { functions(ir, module) } else { Vec::new() };
    functions.retain(|&function| ir.walk(function).any(|op| wanted(ir.kind(op))));
    functions
}

pub(crate) fn of<'cx>(cx: &'cx Context, ir: &Ir, function: Op) -> Option<&'cx FunctionType> {
    cx.as_function(cx.type_value(ir.attr(function, Name::FUNCTION_TYPE)?)?)
}

pub(crate) fn is_public(cx: &Context, ir: &Ir, symbol: Op) -> bool {
    let visibility = ir.attr(symbol, Name::SYM_VISIBILITY).and_then(|visibility| cx.name_value(visibility));
    visibility.is_none_or(|visibility| cx.text(visibility) == "public")
}

pub(crate) fn argument_attrs<'cx>(cx: &'cx Context, ir: &Ir, function: Op, position: usize) -> &'cx [NamedAttr] {
    let all = ir.attr(function, Name::ARG_ATTRS).and_then(|all| cx.as_array(all));
    all.and_then(|all| cx.as_dictionary(*all.get(position)?)).unwrap_or_default()
}

/// Sets the argument types. Arguments keep their attributes by position, and `added` may give each one more.
pub(crate) fn set_inputs(
    cx: &Context,
    ir: &mut Ir,
    function: Op,
    inputs: &[Type],
    mut added: impl FnMut(usize, &[NamedAttr]) -> Option<NamedAttr>,
) {
    let results = of(cx, ir, function).map_or(&[][..], |signature| &signature.results);
    ir.set_attr(function, Name::FUNCTION_TYPE, cx.type_attr(cx.function_type(inputs, results)));
    let dictionary = |position| -> Attr {
        let written = argument_attrs(cx, ir, function, position);
        cx.dictionary_attr(written.iter().copied().chain(added(position, written)).collect())
    };
    let all = cx.array_attr((0..inputs.len()).map(dictionary).collect::<Vec<_>>());
    ir.set_attr(function, Name::ARG_ATTRS, all);
}
