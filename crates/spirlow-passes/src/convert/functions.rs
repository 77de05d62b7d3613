//! Functions, calls and returns. Several results travel as one struct.

use spirlow_dialects::spv::attrs::{self, InterfaceVarAbi};
use spirlow_dialects::{func, gpu, spv};
use spirlow_ir::{Attr, Name, NamedAttr, NewOp, Op, Result, StorageClass, StructType, Type, TypeKind, Types, Values};

use super::Converter;
use crate::{kernels, signature};

pub(super) fn convert(c: &mut Converter<'_>, op: Op) -> Result<()> {
    match c.b.ir.kind(op) {
        func::FUNC | gpu::FUNC => function(c, op),
        func::RETURN | gpu::RETURN => return_(c, op),
        func::CALL => call(c, op),
        _ => c.no_rule(),
    }
}

/// No type, or the one type that holds all these results.
fn returned(c: &mut Converter<'_>, results: &[Type]) -> Result<Types> {
    let results = c.tys(results)?;
    Ok(match results.len() {
        0 | 1 => results,
        _ => Types::from_slice(&[c.cx.intern_type(TypeKind::Struct(StructType::of(results)))]),
    })
}

fn function(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let Some(source) = signature::of(c.cx, c.b.ir, op) else { return c.no_rule() };
    let (inputs, results) = (c.tys(&source.inputs)?, returned(c, &source.results)?);
    let attrs = function_attrs(c, op, &inputs, &results)?;
    let (body, entry) = (c.b.ir.regions(op)[0], c.b.ir.body(op));
    let attributions = entry.map(|entry| c.b.ir.types_of(&c.b.ir.args(entry)[inputs.len()..])).unwrap_or_default();
    attributions.iter().try_for_each(|&ty| super::memory::check_allocation(c, ty))?;

    c.workgroup_size = kernels::stated_size(c.cx, c.b.ir, op);
    c.b.op(NewOp { attrs: &attrs, regions: &[body], ..NewOp::of(spv::Func) });
    let Some(entry) = entry else { return Ok(()) };
    c.function_scope_with(body, |c| {
        for (position, old) in c.b.ir.take_args(entry).into_iter().enumerate() {
            let new = match inputs.get(position) {
                Some(&ty) => c.b.ir.add_arg(entry, ty),
                None => super::memory::allocate(c, c.b.type_of(old))?,
            };
            c.define(old, new);
        }
        Ok(())
    })
}

fn function_attrs(c: &mut Converter<'_>, op: Op, inputs: &[Type], results: &[Type]) -> Result<Vec<NamedAttr>> {
    let (cx, ir) = (c.cx, &*c.b.ir);
    let is_kernel = kernels::is_kernel(ir, op) && ir.kind(op) == gpu::FUNC;
    if is_kernel && ir.attr(op, Name::SPIRV_ENTRY_POINT_ABI).is_none() {
        return c.decline("missing 'spirv.entry_point_abi' attribute");
    }
    // `compile` keeps only what SPIR-V can say. `opt` keeps all that a later pass may look for.
    let is_carried = |name: Name| {
        let text = cx.text(name);
        text.starts_with("spirv.") || (c.is_partial() && text.contains('.') && name != Name::GPU_KERNEL)
    };
    let mut new: Vec<NamedAttr> =
        ir.attrs(op).iter().copied().filter(|&(name, _)| name == Name::SYM_NAME || is_carried(name)).collect();
    new.push((Name::FUNCTION_TYPE, cx.type_attr(cx.function_type(inputs, results))));
    new.push((Name::FUNCTION_CONTROL, cx.enum_attr(attrs::FUNCTION_CONTROL, 0)));

    let needs_bindings =
        ir.attr(op, Name::SPIRV_ENTRY_POINT_ABI).is_some() && !c.is_opencl() && (is_kernel || !c.is_partial());
    let argument = |(position, &ty): (usize, &Type)| -> Attr {
        let mut entries = signature::argument_attrs(cx, ir, op, position).to_vec();
        entries.retain(|&(name, _)| is_carried(name));
        if needs_bindings && entries.iter().all(|entry| entry.0 != Name::SPIRV_INTERFACE_VAR_ABI) {
            let class = cx.bit_width(ty).is_some().then_some(StorageClass::StorageBuffer);
            let abi = InterfaceVarAbi { descriptor_set: 0, binding: position as u32, storage_class: class };
            entries.push((Name::SPIRV_INTERFACE_VAR_ABI, abi.attr(cx)));
        }
        cx.dictionary_attr(entries)
    };
    if !inputs.is_empty() && (needs_bindings || ir.attr(op, Name::ARG_ATTRS).is_some()) {
        new.push((Name::ARG_ATTRS, cx.array_attr(inputs.iter().enumerate().map(argument).collect::<Vec<_>>())));
    }

    let linkage = match ir.body(op) {
        None if !c.is_partial() => Some(spirv::LinkageType::Import),
        Some(_) if c.module.is_library && signature::is_public(cx, ir, op) => Some(spirv::LinkageType::Export),
        _ => None,
    };
    if let (Some(kind), Some(name)) = (linkage, ir.symbol_name(cx, op)) {
        new.push((Name::LINKAGE_ATTRIBUTES, attrs::Linkage { name, kind }.attr(cx)));
    }
    Ok(new)
}

fn return_(c: &mut Converter<'_>, op: Op) -> Result<()> {
    // As in LLVM, a plain return converts even where its function could not.
    let is_converted = c.b.ir.parent_op(op).is_some_and(|function| c.b.ir.kind(function) == spv::Func);
    if !is_converted && (c.b.ir.kind(op) == gpu::RETURN || c.b.ir.operands(op).len() > 1) {
        return c.decline("its function was not converted");
    }
    let mut values = c.operands(op)?;
    if values.len() > 1 {
        let ty = returned(c, &c.b.ir.types_of(c.b.ir.operands(op)))?[0];
        values = Values::from_slice(&[c.b.value(spv::CompositeConstruct, ty, &values)]);
    }
    c.b.effect(if values.is_empty() { spv::Return } else { spv::ReturnValue }, &values);
    Ok(())
}

fn call(c: &mut Converter<'_>, op: Op) -> Result<()> {
    let Some(callee) = c.b.ir.attr(op, Name::CALLEE) else { return c.no_rule() };
    let sources = c.b.ir.result_types(op);
    let (operands, results) = (&c.operands(op)?, &returned(c, &sources)?);
    let call = c.b.op(NewOp { operands, results, attrs: &[(Name::CALLEE, callee)], ..NewOp::of(spv::FunctionCall) });
    let mut values: Values = c.b.ir.results(call).collect();
    if sources.len() > 1 {
        let (whole, members) = (values[0], c.tys(&sources)?);
        values = members.iter().zip(0..).map(|(&ty, member)| super::memory::extract(c, ty, whole, member)).collect();
    }
    c.done_with(op, &values)
}
