//! Modules, functions, globals, constants and entry points.

use spirlow_dialects::spv::{self, attrs};
use spirlow_ir::{AttrKind, Name, NewOp, Op, Result, Type, TypeKind, bail};

use super::{attributes, memory};
use crate::{OpState, Parser, Printer, Syntax};

/// `@name Logical GLSL450 requires #spirv.vce<...> attributes {...} { ... }`
pub(super) const MODULE: Syntax = Syntax {
    parse: |p, state| {
        if p.at("@") {
            state.set(Name::SYM_NAME, p.symbol_name()?);
        }
        state.set(Name::ADDRESSING_MODEL, p.bare_enum(attrs::ADDRESSING_MODEL)?);
        state.set(Name::MEMORY_MODEL, p.bare_enum(attrs::MEMORY_MODEL)?);
        if p.eat("requires") {
            state.set(Name::VCE_TRIPLE, attributes::record(p, attrs::VCE)?);
        }
        p.optional_keyword_attr_dict(state)?;
        let region = p.region(&[])?;
        p.ensure_block(region);
        state.regions.push(region);
        Ok(())
    },
    print: |p, op| {
        _ = p.symbol_of(op, Name::SYM_NAME);
        for (name, mnemonic) in
            [(Name::ADDRESSING_MODEL, attrs::ADDRESSING_MODEL), (Name::MEMORY_MODEL, attrs::MEMORY_MODEL)]
        {
            let case = p.case_of(op, name)?;
            p.text(" ");
            p.enum_value(mnemonic, case);
        }
        if let Some(triple) = p.ir.attr(op, Name::VCE_TRIPLE) {
            p.text(" requires ");
            p.attr(triple);
        }
        p.keyword_attr_dict(op, &[Name::SYM_NAME, Name::ADDRESSING_MODEL, Name::MEMORY_MODEL, Name::VCE_TRIPLE]);
        p.text(" ");
        p.region(*p.ir.regions(op).first()?);
        Some(())
    },
};

/// `@name(%a: i32) -> i32 "Inline" attributes {...} { ... }`. A graph has no function control.
pub(super) const FUNCTION: Syntax = Syntax { parse: parse_function, print: print_function };

fn parse_function(p: &mut Parser<'_>, state: &mut OpState) -> Result<()> {
    state.set(Name::SYM_NAME, p.symbol_name()?);
    let signature = p.signature()?;
    signature.apply(p.cx, state);
    if state.kind == spv::Func {
        state.set(Name::FUNCTION_CONTROL, p.quoted_enum(attrs::FUNCTION_CONTROL)?);
    }
    p.optional_keyword_attr_dict(state)?;
    p.optional_body(state, &signature.arguments)
}

fn print_function(p: &mut Printer<'_>, op: Op) -> Option<()> {
    p.symbol_of(op, Name::SYM_NAME)?;
    p.signature(op)?;
    let shown = [Name::SYM_NAME, Name::FUNCTION_TYPE, Name::ARG_ATTRS, Name::RES_ATTRS, Name::FUNCTION_CONTROL];
    let has_control = p.ir.kind(op) == spv::Func;
    if has_control {
        p.quoted_case(attrs::FUNCTION_CONTROL, p.case_of(op, Name::FUNCTION_CONTROL)?);
    }
    p.keyword_attr_dict(op, &shown[..4 + usize::from(has_control)]);
    p.optional_body(op);
    Some(())
}

/// `@name initializer(@constant) bind(0, 1) {...} : !spirv.ptr<...>`
pub(super) const GLOBAL_VARIABLE: Syntax = Syntax {
    parse: |p, state| {
        state.set(Name::SYM_NAME, p.symbol_name()?);
        state.set_optional(Name::INITIALIZER, p.optional_call("initializer", Parser::symbol_ref)?);
        let ty = memory::parse_decorations_and_type(p, state)?;
        state.set(Name::TYPE, p.cx.type_attr(ty));
        Ok(())
    },
    print: |p, op| {
        p.symbol_of(op, Name::SYM_NAME)?;
        if let Some(initializer) = p.ir.attr(op, Name::INITIALIZER) {
            p.text(" initializer(");
            p.attr(initializer);
            p.text(")");
        }
        memory::print_decorations(p, op, &[Name::SYM_NAME, Name::INITIALIZER, Name::TYPE]);
        p.colon_type(p.cx.type_value(p.ir.attr(op, Name::TYPE)?)?);
        Some(())
    },
};

/// The type of a constant's value, if that is the constant's own. A tensor or a list only fills one.
fn own_type(cx: &spirlow_ir::Context, value: spirlow_ir::Attr) -> Option<Type> {
    cx.attr_type(value).filter(|&ty| !matches!(cx.ty(ty), TypeKind::Tensor { .. }))
}

/// `1 : i32`, or `[1 : i32] : !spirv.array<1 x i32>`
pub(super) const CONSTANT: Syntax = Syntax {
    parse: |p, state| {
        let value = p.attr()?;
        state.set(Name::VALUE, value);
        state.results.push(match own_type(p.cx, value) {
            Some(ty) if !(matches!(p.cx.ty(ty), TypeKind::Parametric { .. }) && p.at(":")) => ty,
            _ => p.colon_type()?,
        });
        Ok(())
    },
    print: |p, op| {
        let (value, ty) = (p.ir.attr(op, Name::VALUE)?, p.ir.result_type(op));
        p.text(" ");
        p.attr(value);
        let Some(own) = own_type(p.cx, value) else {
            p.colon_type(ty);
            return Some(());
        };
        (own == ty).then_some(())
    },
};

/// `@name spec_id(3) = 1 : i32`
pub(super) const SPEC_CONSTANT: Syntax = Syntax {
    parse: |p, state| {
        state.set(Name::SYM_NAME, p.symbol_name()?);
        state.set_optional(p.cx.name("spec_id"), p.optional_call("spec_id", Parser::attr)?);
        p.expect("=")?;
        state.set(p.cx.name("default_value"), p.attr()?);
        Ok(())
    },
    print: |p, op| {
        let shown @ [_, spec_id, default_value] = [Name::SYM_NAME, p.cx.name("spec_id"), p.cx.name("default_value")];
        p.ir.attrs(op).iter().all(|entry| shown.contains(&entry.0)).then_some(())?;
        p.symbol_of(op, Name::SYM_NAME)?;
        if let Some(id) = p.ir.attr(op, spec_id) {
            let AttrKind::Int { ty: Type::I64 | Type::I32, value } = *p.cx.attr(id) else { return None };
            write!(p, " spec_id({value})");
        }
        let value = p.ir.attr(op, default_value)?;
        p.text(" = ");
        p.attr(value);
        // This prints nothing, but tells the printer that `spec_id` is not lost.
        p.attr_dict(op, &shown);
        Some(())
    },
};

/// `@name (@a, @b) : vector<2xf32>`
pub(super) const SPEC_CONSTANT_COMPOSITE: Syntax = Syntax {
    parse: |p, state| {
        state.set(Name::SYM_NAME, p.symbol_name()?);
        let mut constituents = Vec::new();
        p.list("(", ")", |p| p.symbol_ref().map(|constituent| constituents.push(constituent)))?;
        state.set(p.cx.name("constituents"), p.cx.array_attr(constituents));
        state.set(Name::TYPE, p.cx.type_attr(p.colon_type()?));
        Ok(())
    },
    print: |p, op| {
        let constituents = p.cx.as_array(p.ir.attr(op, p.cx.name("constituents"))?).filter(|list| !list.is_empty())?;
        p.symbol_of(op, Name::SYM_NAME)?;
        p.text(" (");
        p.list(constituents, |p, &constituent| p.attr(constituent));
        p.text(")");
        p.colon_type(p.cx.type_value(p.ir.attr(op, Name::TYPE)?)?);
        Some(())
    },
};

/// `wraps "spirv.IAdd"(%a, %b) : (i32, i32) -> i32 {...}`
pub(super) const SPEC_CONSTANT_OPERATION: Syntax = Syntax {
    parse: |p, state| {
        p.expect("wraps")?;
        let wrapped = p.generic_op()?;
        let Some(result) = p.ir.results(wrapped).next() else { bail!(state.loc, "the wrapped op must have a result") };
        let end = p.ir.create(NewOp { operands: &[result], ..NewOp::of(spv::Yield) }, state.loc);
        let block = p.ir.new_block(&[]);
        p.ir.insert_ops(block, 0, &[wrapped, end]);
        state.regions.push(p.ir.new_region(&[block]));
        state.results.push(p.ir.type_of(result));
        p.optional_attr_dict(state)
    },
    print: |p, op| {
        let &[wrapped, end] = p.ir.children(op) else { return None };
        p.ir.attrs(end).is_empty().then_some(())?;
        p.text(" wraps ");
        p.generic_op(wrapped);
        p.attr_dict(op, &[]);
        Some(())
    },
};

/// `"GLCompute" @main, @variable`. That of a graph has no execution model.
pub(super) const ENTRY_POINT: Syntax = Syntax {
    parse: |p, state| {
        if state.kind == spv::EntryPoint {
            state.set(Name::EXECUTION_MODEL, p.quoted_enum(attrs::EXECUTION_MODEL)?);
        }
        state.set(Name::FN, p.symbol_ref()?);
        state.set(Name::INTERFACE, p.trailing_list(Parser::symbol_ref)?);
        Ok(())
    },
    print: |p, op| {
        if p.ir.kind(op) == spv::EntryPoint {
            p.quoted_case(attrs::EXECUTION_MODEL, p.case_of(op, Name::EXECUTION_MODEL)?);
        }
        p.symbol_of(op, Name::FN)?;
        print_trailing_list(p, op, Name::INTERFACE)
    },
};

/// `@main "LocalSize", 32, 1, 1`
pub(super) const EXECUTION_MODE: Syntax = Syntax {
    parse: |p, state| {
        state.set(Name::FN, p.symbol_ref()?);
        state.set(Name::EXECUTION_MODE, p.quoted_enum(attrs::EXECUTION_MODE)?);
        state.set(Name::VALUES, p.trailing_list(Parser::word_attr)?);
        Ok(())
    },
    print: |p, op| {
        p.symbol_of(op, Name::FN)?;
        p.quoted_case(attrs::EXECUTION_MODE, p.case_of(op, Name::EXECUTION_MODE)?);
        print_trailing_list(p, op, Name::VALUES)
    },
};

fn print_trailing_list(p: &mut Printer<'_>, op: Op, name: Name) -> Option<()> {
    for &item in p.cx.as_array(p.ir.attr(op, name)?)? {
        p.text(", ");
        p.attr_without_type(item);
    }
    Some(())
}
