//! Modules, functions, globals and entry points.

use rustc_hash::FxHashSet;
use spirlow_dialects::spv::{self, attrs, raw};
use spirlow_dialects::{op_name, spell_attr};
use spirlow_ir::{Attr, AttrKind, Diagnostic, Name, Op, Result, StorageClass, Type};
use spirv::{Decoration, LinkageType};

use super::constant;
use super::control_flow::expect_in_function;
use super::memory::holds_physical_pointer;
use crate::subject::{Subject, ensure, refuse};
use crate::{Strictness, symbols};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    let value = || s.ir.attr(s.op, Name::VALUE).unwrap_or(Attr::UNIT);
    match s.kind() {
        spv::Constant => constant::expect_value(s, value(), s.result_type()),
        spv::EXTConstantCompositeReplicate => constant::replicated(s, value()),
        spv::SpecConstant => constant::spec_constant(s),
        spv::GlobalVariable => match variable_type(s, s.op).and_then(|ty| s.cx.as_pointer(ty)) {
            None => refuse!(s, "must have a !spirv.ptr type"),
            Some((_, class @ (StorageClass::Generic | StorageClass::Function))) => {
                refuse!(s, "storage class cannot be '{class:?}'")
            }
            Some(_) => Ok(()),
        },
        spv::Module => s.expect_count("block arguments", s.ir.body(s.op).map_or(0, |body| s.ir.args(body).len()), 0),
        spv::Func => function(s),
        spv::EntryPoint => expect_symbols(s, "interface"),
        _ => Ok(()),
    }
}

pub(super) fn expect_symbols(s: &Subject<'_>, name: &str) -> Result<()> {
    let items = s.attr(name).and_then(|list| s.cx.as_array(list)).unwrap_or_default();
    let symbols = items.iter().all(|&item| matches!(s.cx.attr(item), AttrKind::Symbol(_)));
    ensure!(s, symbols, "attribute '{name}' must hold only symbol references");
    Ok(())
}

pub(super) fn variable_type(s: &Subject<'_>, op: Op) -> Option<Type> {
    s.cx.type_value(s.ir.attr(op, Name::TYPE)?).filter(|_| s.ir.kind(op) == spv::GlobalVariable)
}

fn function(s: &Subject<'_>) -> Result<()> {
    let Some(signature) = s.signature() else { return Ok(()) };
    ensure!(s, signature.results.len() <= 1, "cannot have more than one result");
    if s.strictness == Strictness::Lenient {
        return Ok(());
    }
    let dictionaries = s.ir.attr(s.op, Name::ARG_ATTRS).and_then(|list| s.cx.as_array(list)).unwrap_or_default();
    for (index, &ty) in signature.inputs.iter().enumerate() {
        let written = dictionaries.get(index).and_then(|&entries| s.cx.field(entries, attrs::DECORATION));
        let decoration = written.and_then(|attr| attrs::as_decoration(s.cx, attr));
        let says_own = matches!(decoration, Some(Decoration::Aliased | Decoration::Restrict));
        let says_held = matches!(decoration, Some(Decoration::AliasedPointer | Decoration::RestrictPointer));
        let (decorated, what, either) = match s.cx.as_pointer(ty) {
            // LLVM asks for the first pair of decorations on a pointer to an array of such pointers.
            Some((pointee, _)) if holds_physical_pointer(s.cx, pointee) => (
                says_held || says_own && s.cx.as_pointer(pointee).is_none(),
                "points to a physical buffer pointer",
                "'AliasedPointer' or 'RestrictPointer'",
            ),
            _ if holds_physical_pointer(s.cx, ty) => {
                (says_own, "is a physical buffer pointer", "'Aliased' or 'Restrict'")
            }
            _ => continue,
        };
        if !decorated {
            let fault = s.error(format_args!("argument #{index} {what}, so it must be decorated either {either}"));
            return Err(fault.with_help("give the argument a {spirv.decoration = #spirv.decoration<...>}"));
        }
    }
    Ok(())
}

pub(super) fn expect_in_module(s: &Subject<'_>) -> Result<()> {
    let in_module = s.ir.parent_op(s.op).is_some_and(|parent| symbols::is_table(s.ir, parent));
    ensure!(s, in_module, "must appear directly in a module");
    Ok(())
}

pub(super) fn surroundings(s: &Subject<'_>) -> Result<()> {
    let reference = |name| s.attr(name).unwrap_or(Attr::UNIT);
    match s.kind() {
        spv::Func | spv::EntryPoint | spv::ExecutionMode | spv::SpecConstant => expect_in_module(s),
        spv::SpecConstantComposite | spv::EXTSpecConstantCompositeReplicate => {
            expect_in_module(s)?;
            constant::spec_composite(s)
        }
        spv::GlobalVariable => {
            expect_in_module(s)?;
            s.attr("initializer").map_or(Ok(()), |initializer| constant::referenced_type(s, initializer).map(drop))
        }
        spv::AddressOf => {
            expect_in_function(s)?;
            let variable = reference("variable");
            let Some(ty) = s.symbol(variable).and_then(|op| variable_type(s, op)) else {
                refuse!(s, "names {}, which is not a spirv.GlobalVariable", spell_attr(s.cx, variable))
            };
            s.expect_type("the result", s.result_type(), ty)
        }
        spv::ReferenceOf => {
            s.expect_type("the result", s.result_type(), constant::referenced_type(s, reference("spec_const"))?)
        }
        spv::SpecConstantOperation => expect_in_function(s).map(drop),
        spv::Yield => {
            let wrapped = s.parent_kind() == Some(spv::SpecConstantOperation);
            ensure!(s, wrapped, "must appear directly in a 'spirv.SpecConstantOperation'");
            Ok(())
        }
        _ => Ok(()),
    }
}

pub(super) fn regions(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        spv::Module => module(s),
        spv::SpecConstantOperation => constant::spec_operation(s),
        _ => Ok(()),
    }
}

fn module(s: &Subject<'_>) -> Result<()> {
    let ir = s.ir;
    let mut entry_points = FxHashSet::default();
    for &op in ir.children(s.op) {
        expect_own_dialect(s, op, "'spirv.module'")?;
        match ir.kind(op) {
            spv::EntryPoint => {
                entry_point(&s.at(op))?;
                let key = [Name::FN, Name::EXECUTION_MODEL].map(|name| ir.attr(op, name));
                // A binary may give one function several names.
                let is_new = entry_points.insert(key) || ir.attrs(op).len() > 3;
                ensure!(s.at(op), is_new, "repeats an earlier entry point");
            }
            spv::Func => {
                let linkage = ir.attr(op, Name::LINKAGE_ATTRIBUTES).and_then(|attr| attrs::Linkage::read(s.cx, attr));
                let imported = linkage.is_some_and(|linkage| linkage.kind == LinkageType::Import);
                ensure!(
                    s.at(op),
                    imported || ir.body(op).is_some() || ir.attr(op, Name::SPIRLOW_ANNOTATIONS).is_some(),
                    "has no body, so it needs 'Import' linkage_attributes"
                );
                let mut inner = ir.blocks(ir.regions(op)[0]).iter().flat_map(|&block| ir.ops(block));
                inner.try_for_each(|&inner| expect_own_dialect(s, inner, "functions in 'spirv.module'"))?;
            }
            _ => {}
        }
    }
    Ok(())
}

#[inline]
fn expect_own_dialect(s: &Subject<'_>, op: Op, holder: &str) -> Result<()> {
    let name = op_name(s.cx, s.ir.kind(op));
    if name.starts_with("spirv.") {
        return Ok(());
    }
    Err(Diagnostic::error(s.ir.loc(op), format!("{holder} can only contain spirv.* ops, and this is '{name}'")))
}

fn entry_point(s: &Subject<'_>) -> Result<()> {
    let kind_of = |reference| s.symbol(reference).map(|op| s.ir.kind(op));
    let function = s.ir.attr(s.op, Name::FN).unwrap_or(Attr::UNIT);
    ensure!(s, kind_of(function) == Some(spv::Func), "names {}, which is not a spirv.func", spell_attr(s.cx, function));
    for &variable in s.ir.attr(s.op, Name::INTERFACE).and_then(|list| s.cx.as_array(list)).unwrap_or_default() {
        let is_variable = matches!(kind_of(variable), Some(spv::GlobalVariable | raw::Global));
        ensure!(s, is_variable, "lists {}, which is not a spirv.GlobalVariable", spell_attr(s.cx, variable));
    }
    Ok(())
}
