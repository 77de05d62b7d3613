//! Ops whose rows give their syntax, and which LLVM 17 to 21 spelled in another way.

use spirlow_dialects::spv::attrs;
use spirlow_ir::{Name, Result, Type};

use super::memory::storage_class;
use crate::{OpState, Parser, Syntax};

/// Reads the older spelling where `is_older` finds it, which may read ahead, and else the row's.
fn either(
    p: &mut Parser<'_>,
    state: &mut OpState,
    is_older: fn(&mut Parser<'_>) -> Result<bool>,
    older: fn(&mut Parser<'_>, &mut OpState) -> Result<()>,
) -> Result<()> {
    let start = p.loc();
    let is_older = is_older(p).unwrap_or(false);
    p.rewind(start);
    if is_older { older(p, state) } else { p.by_row(state) }
}

const fn reading(parse: fn(&mut Parser<'_>, &mut OpState) -> Result<()>) -> Syntax {
    Syntax { parse, print: |p, op| p.by_row(op) }
}

/// `%value : type`
fn typed_operand(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    let (operand, ty) = (p.operand()?, p.colon_type()?);
    p.add_operand(state, operand, ty)
}

fn at_quote(p: &mut Parser<'_>) -> Result<bool> {
    Ok(p.at("\""))
}

/// `"Workgroup" "ClusteredReduce" %value cluster_size(%four) : f32`
pub(super) const REDUCTION: Syntax = reading(|p, state| {
    either(p, state, at_quote, |p, state| {
        state.set(Name::EXECUTION_SCOPE, p.quoted_enum(attrs::SCOPE)?);
        state.set(Name::GROUP_OPERATION, p.quoted_enum(attrs::GROUP_OPERATION)?);
        let (value, size) = (p.operand()?, p.optional_call("cluster_size", Parser::operand)?);
        let ty = p.colon_type()?;
        state.results.push(ty);
        p.add_operand(state, value, ty)?;
        p.add_operands_of(state, size.as_slice(), Type::I32)
    })
});

/// `"StorageBuffer" %pointer : vector<2xi32>`
pub(super) const BLOCK_READ: Syntax = reading(|p, state| {
    either(p, state, at_quote, |p, state| {
        let (class, pointer, ty) = (storage_class(p)?, p.operand()?, p.colon_type()?);
        state.results.push(ty);
        p.add_operand(state, pointer, p.cx.pointer_type(p.cx.lane_type(ty), class))
    })
});

/// `[0 : i32, 2 : i32] %a : vector<2xf32>, %b : vector<2xf32> -> vector<2xf32>`
pub(super) const SHUFFLE: Syntax = reading(|p, state| {
    let is_older = |p: &mut Parser<'_>| p.attr().and_then(|_| p.operand()).map(|_| p.at(":"));
    either(p, state, is_older, |p, state| {
        state.set(p.cx.name("components"), p.attr()?);
        for after in [",", "->"] {
            typed_operand(p, state)?;
            p.expect(after)?;
        }
        p.ty().map(|ty| state.results.push(ty))
    })
});

/// `%format, %a, %b : (!spirv.ptr<i8, UniformConstant>, (i32, f32)) -> i32`
pub(super) const PRINTF: Syntax = reading(|p, state| {
    let is_older = |p: &mut Parser<'_>| p.operand().map(|_| p.at(","));
    either(p, state, is_older, |p, state| {
        let operands = p.operands()?;
        p.eat(",");
        p.optional_attr_dict(state)?;
        p.expect(":")?;
        p.expect("(")?;
        let format = p.ty()?;
        p.expect(",")?;
        let mut types = p.parenthesized_types()?;
        types.insert(0, format);
        p.expect(")")?;
        p.expect("->")?;
        state.results.push(p.ty()?);
        p.add_operands(state, &operands, &types)
    })
});

/// `%image : !spirv.sampled_image<...>, %at : vector<2xf32>, %depth : f32 ["Nontemporal"] -> vector<4xf32>`
pub(super) const GATHER: Syntax = reading(|p, state| {
    let is_older = |p: &mut Parser<'_>| p.operand().map(|_| p.at(":"));
    either(p, state, is_older, |p, state| {
        p.comma_list(|p| typed_operand(p, state))?;
        if p.eat("[") {
            state.set(p.cx.name("image_operands"), p.quoted_enum(attrs::IMAGE_OPERANDS)?);
            p.expect("]")?;
        }
        if p.eat("(") {
            p.typed_operands(state)?;
            p.expect(")")?;
        }
        p.optional_attr_dict(state)?;
        p.expect("->")?;
        p.ty().map(|ty| state.results.push(ty))
    })
});

/// `%a, %b {format = #spirv.packed_vector_format<...>} : (i32, i32) -> i32`
pub(super) const INTEGER_DOT: Syntax = reading(|p, state| {
    let is_older =
        |p: &mut Parser<'_>| p.operands().and_then(|_| p.optional_dictionary()).map(|_| p.eat(":") && p.at("("));
    either(p, state, is_older, |p, state| {
        let operands = p.operands()?;
        p.optional_attr_dict(state)?;
        p.expect(":")?;
        let signature = p.function_type()?;
        state.results.extend_from_slice(&signature.results);
        p.add_operands(state, &operands, &signature.inputs)
    })
});
