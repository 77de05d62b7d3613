//! Variables, loads, stores and access chains.

use smallvec::SmallVec;
use spirlow_dialects::spell_type;
use spirlow_dialects::spv::{self, attrs};
use spirlow_ir::{Context, Name, Op, Result, StorageClass, Type, Value, bail};
use spirv::MemoryAccess;

use crate::{OpState, Parser, Printer, Syntax};

/// `bind(0, 1) built_in("Position") {...} : !spirv.ptr<...>`
pub(super) fn parse_decorations_and_type(p: &mut Parser<'_>, state: &mut OpState) -> Result<Type> {
    p.optional_call("bind", |p| {
        state.set(Name::DESCRIPTOR_SET, p.word_attr()?);
        p.expect(",")?;
        p.word_attr().map(|binding| state.set(Name::BINDING, binding))
    })?;
    state.set_optional(Name::BUILT_IN, p.optional_call("built_in", Parser::string_attr)?);
    p.optional_attr_dict(state)?;
    p.expect(":")?;
    match (p.loc(), p.ty()?) {
        (_, ty) if p.cx.as_pointer(ty).is_some() => Ok(ty),
        (loc, ty) => bail!(loc, "a variable has a !spirv.ptr type, not '{}'", spell_type(p.cx, ty)),
    }
}

/// LLVM reads either `bind` or `built_in`, so a variable with both keeps the second in its dictionary.
pub(super) fn print_decorations(p: &mut Printer<'_>, op: Op, shown: &[Name]) {
    let mut shown = SmallVec::<[Name; 6]>::from_slice(shown);
    let number = |name| p.cx.int_value(p.ir.attr(op, name)?);
    if let Some((set, binding)) = number(Name::DESCRIPTOR_SET).zip(number(Name::BINDING)) {
        write!(p, " bind({set}, {binding})");
        shown.extend([Name::DESCRIPTOR_SET, Name::BINDING]);
    } else if let Some(built_in) = p.ir.attr(op, Name::BUILT_IN) {
        p.text(" built_in(");
        p.attr(built_in);
        p.text(")");
        shown.push(Name::BUILT_IN);
    }
    p.attr_dict(op, &shown);
}

/// `init(%value) {...} : !spirv.ptr<f32, Function>`
pub(super) const VARIABLE: Syntax = Syntax {
    parse: |p, state| {
        let initializer = p.optional_call("init", Parser::operand)?;
        let ty = parse_decorations_and_type(p, state)?;
        state.results.push(ty);
        let Some((pointee, class)) = p.cx.as_pointer(ty) else { return Ok(()) };
        state.set(Name::STORAGE_CLASS, p.cx.storage_class_attr(class));
        p.add_operands_of(state, initializer.as_slice(), pointee)
    },
    print: |p, op| {
        let ty = p.ir.result_type(op);
        if let Some(&initializer) = p.ir.operands(op).first() {
            (p.cx.as_pointer(ty)?.0 == p.ir.type_of(initializer)).then_some(())?;
            p.text(" init(");
            p.value(initializer);
            p.text(")");
        }
        print_decorations(p, op, &[Name::STORAGE_CLASS]);
        p.colon_type(ty);
        Some(())
    },
};

pub(super) fn storage_class(p: &mut Parser<'_>) -> Result<StorageClass> {
    let (loc, number) = (p.loc(), p.quoted_enum_value(attrs::STORAGE_CLASS)?);
    StorageClass::from_u32(number).map_or_else(|| bail!(loc, "Spirlow does not support this storage class"), Ok)
}

/// ` "Function" %pointer`. Gives the pointee type.
fn print_pointer(p: &mut Printer<'_>, pointer: Value) -> Option<Type> {
    let (pointee, class) = p.cx.as_pointer(p.ir.type_of(pointer))?;
    p.quoted_case(attrs::STORAGE_CLASS, class as u32);
    p.text(" ");
    p.value(pointer);
    Some(pointee)
}

/// The attributes that hold the flags and the alignment of one access.
type AccessNames = [Name; 2];

const ACCESS: AccessNames = [Name::MEMORY_ACCESS, Name::ALIGNMENT];

fn source_access(cx: &Context) -> AccessNames {
    [cx.name("source_memory_access"), cx.name("source_alignment")]
}

/// `["Volatile|Aligned", 4]`, if that comes next.
fn parse_access(p: &mut Parser<'_>, state: &mut OpState, [flags, alignment]: AccessNames) -> Result<()> {
    if !p.eat("[") {
        return Ok(());
    }
    let access = p.quoted_enum_value(attrs::MEMORY_ACCESS)?;
    state.set(flags, p.cx.enum_attr(attrs::MEMORY_ACCESS, access));
    if access & MemoryAccess::ALIGNED.bits() != 0 {
        p.expect(",")?;
        state.set(alignment, p.word_attr()?);
    }
    p.expect("]")
}

fn print_access(p: &mut Printer<'_>, op: Op, before: &str, [flags, alignment]: AccessNames) {
    let Some(access) = p.case_of(op, flags) else { return };
    write!(p, "{before} [\"");
    p.enum_value(attrs::MEMORY_ACCESS, access);
    p.text("\"");
    if let Some(bytes) = p.ir.attr(op, alignment) {
        p.text(", ");
        p.attr_without_type(bytes);
    }
    p.text("]");
}

/// `"Function" %pointer ["Volatile"] {...} : f32`
pub(super) const LOAD: Syntax = Syntax {
    parse: |p, state| {
        let (class, pointer) = (storage_class(p)?, p.operand()?);
        parse_access(p, state, ACCESS)?;
        p.optional_attr_dict(state)?;
        let ty = p.colon_type()?;
        state.results.push(ty);
        p.add_operand(state, pointer, p.cx.pointer_type(ty, class))
    },
    print: |p, op| {
        let ty = print_pointer(p, p.ir.operand(op, 0))?;
        print_access(p, op, "", ACCESS);
        p.attr_dict(op, &ACCESS);
        p.colon_type(ty);
        Some(())
    },
};

/// `"Function" %pointer, %value ["Volatile"] : f32`
pub(super) const STORE: Syntax = Syntax {
    parse: |p, state| {
        let (class, pointer) = (storage_class(p)?, p.operand()?);
        p.expect(",")?;
        let value = p.operand()?;
        parse_access(p, state, ACCESS)?;
        let ty = p.colon_type()?;
        // LLVM prints a dictionary here but cannot read it, so a store that needs one is printed in generic form.
        p.optional_attr_dict(state)?;
        p.add_operands(state, &[pointer, value], &[p.cx.pointer_type(ty, class), ty])
    },
    print: |p, op| {
        let ty = print_pointer(p, p.ir.operand(op, 0))?;
        p.text(", ");
        p.value(p.ir.operand(op, 1));
        print_access(p, op, "", ACCESS);
        p.colon_type(ty);
        Some(())
    },
};

/// `"Function" %target, "Private" %source ["Volatile"], ["Aligned", 4] : f32 {...}`
pub(super) const COPY: Syntax = Syntax {
    parse: |p, state| {
        let (target_class, target) = (storage_class(p)?, p.operand()?);
        p.expect(",")?;
        let (source_class, source) = (storage_class(p)?, p.operand()?);
        parse_access(p, state, ACCESS)?;
        if p.eat(",") {
            parse_access(p, state, source_access(p.cx))?;
        }
        // LLVM prints the dictionary before the type, and reads it after.
        p.optional_attr_dict(state)?;
        let ty = p.colon_type()?;
        p.optional_attr_dict(state)?;
        p.add_operands(
            state,
            &[target, source],
            &[target_class, source_class].map(|class| p.cx.pointer_type(ty, class)),
        )
    },
    print: |p, op| {
        let ty = print_pointer(p, p.ir.operand(op, 0))?;
        p.text(",");
        print_pointer(p, p.ir.operand(op, 1))?;
        let source = source_access(p.cx);
        print_access(p, op, "", ACCESS);
        print_access(p, op, ",", source);
        p.colon_type(ty);
        p.attr_dict(op, [ACCESS, source].as_flattened());
        Some(())
    },
};

/// `"StorageBuffer" %pointer, %value : vector<2xi32>`. LLVM needs the storage class, but does not print it.
pub(super) const BLOCK_WRITE: Syntax = Syntax {
    parse: |p, state| {
        let class = p.at("\"").then(|| storage_class(p)).transpose()?;
        let (operands, ty) = (p.operands()?, p.colon_type()?);
        let known = || Some(p.cx.as_pointer(p.ir.type_of(operands.first()?.value?))?.1);
        let Some(class) = class.or_else(known) else { bail!(state.loc, "expected a storage class, then a pointer") };
        p.add_operands(state, &operands, &[p.cx.pointer_type(p.cx.lane_type(ty), class), ty])
    },
    print: |p, op| {
        print_pointer(p, p.ir.operand(op, 0))?;
        p.text(", ");
        p.typed_values(&p.ir.operands(op)[1..]);
        Some(())
    },
};

/// `%base[%i, %j] {...} : !spirv.ptr<...>, i32, i32 -> !spirv.ptr<...>`
///
/// The element of a pointer chain comes first in the brackets, with no comma after it. Before version 20, LLVM wrote
/// that comma and no result type.
pub(super) const CHAIN: Syntax = Syntax {
    parse: |p, state| {
        let mut operands = SmallVec::<[_; 8]>::from_slice(&[p.operand()?]);
        p.expect("[")?;
        if state.kind != spv::AccessChain {
            operands.push(p.operand()?);
            p.eat(",");
        }
        let first_index = operands.len();
        if !p.at("]") {
            p.comma_list(|p| p.operand().map(|index| operands.push(index)))?;
        }
        p.expect("]")?;
        p.optional_attr_dict(state)?;
        let mut types = SmallVec::<[_; 8]>::from_slice(&[p.colon_type()?]);
        if operands.len() > 1 && !p.at(",") {
            return p.expected("',' and the types of the indices");
        }
        // LLVM prints the comma even before no types, which it cannot read.
        while p.eat(",") && !p.at("->") {
            types.push(p.ty()?);
        }
        p.add_operands(state, &operands, &types)?;
        let ty = if p.eat("->") { p.ty()? } else { chain_type(p, state, first_index)? };
        state.results.push(ty);
        Ok(())
    },
    print: |p, op| {
        // LLVM cannot read the custom form of a chain with no index.
        let (&base, mut indices) = p.ir.operands(op).split_first().filter(|(_, indices)| !indices.is_empty())?;
        p.text(" ");
        p.value(base);
        p.text("[");
        if p.ir.kind(op) != spv::AccessChain {
            p.value(*indices.split_off_first()?);
            p.text(if indices.is_empty() { "" } else { " " });
        }
        p.values(indices);
        p.text("]");
        p.attr_dict(op, &[]);
        p.text(" : ");
        p.types_of(p.ir.operands(op));
        p.text(" -> ");
        p.ty(p.ir.result_type(op));
        Some(())
    },
};

/// The result type of a chain that does not spell it.
fn chain_type(p: &Parser<'_>, state: &OpState, first_index: usize) -> Result<Type> {
    let (cx, ir) = (p.cx, &*p.ir);
    let Some((mut ty, class)) = cx.as_pointer(ir.type_of(state.operands[0])) else {
        bail!(state.loc, "the base of an access chain must be a !spirv.ptr")
    };
    for &index in &state.operands[first_index..] {
        let constant = ir.defining_op(index).and_then(|op| cx.int_value(ir.attr(op, Name::VALUE)?));
        if constant.is_none() && cx.struct_body(ty).is_some() {
            bail!(state.loc, "index into a struct must be an integer spirv.Constant");
        }
        let Some(part) = cx.member_type(ty, constant.unwrap_or(0) as usize) else {
            bail!(state.loc, "an index of the access chain names no part of '{}'", spell_type(cx, ty))
        };
        ty = part;
    }
    Ok(cx.pointer_type(super::types::as_element(p, state.loc, ty)?, class))
}
