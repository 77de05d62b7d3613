//! What the SPIR-V specification asks of each instruction and type, beyond what LLVM checks.
//!
//! `compile` applies it to a `spirv.module` that was written by hand. Scopes, memory semantics, layouts and all else that
//! depends on the client API are checked when the module is finished.

mod group;
mod image;
mod types;

use rustc_hash::FxHashSet;
use spirlow_dialects::grammar::Kind;
use spirlow_dialects::spv::classes::{is_signed, lanes};
use spirlow_dialects::spv::{self, cl, gl};
use spirlow_dialects::{Family, family};
use spirlow_ir::{Attr, AttrKind, Context, Ir, Name, Op, Result, StorageClass, Type, TypeKind};
use spirv::MemoryAccess;

use super::composite::{part_count, part_type};
use super::{constant, memory, structure};
use crate::Strictness;
use crate::subject::{Subject, ensure, refuse};
use crate::symbols::Symbols;

/// Checks a `spirv.module` that [`verify`](crate::verify) has accepted against the specification's type rules.
pub fn check_specification(cx: &Context, ir: &Ir, module: Op) -> Result<()> {
    let mut symbols = Symbols::default();
    symbols.read(cx, ir, module)?;
    let mut types = types::Types::default();
    ir.walk(module).try_for_each(|op| {
        let s = &Subject { cx, ir, op, symbols: &symbols, strictness: Strictness::Full, quiet: false };
        types.check_op(s)?;
        match family(s.kind()) {
            Some(Family::SpirvGroup) => group::op(s),
            Some(Family::SpirvImage) => image::op(s),
            Some(Family::SpirvStructure) => declaration(s),
            Some(family) if family.is_spirv() => instruction(s),
            _ => refuse!(s, "is not an op of the spirv dialect that Spirlow knows"),
        }
    })
}

fn expect_unsigned(s: &Subject<'_>, what: &str, ty: Type) -> Result<()> {
    ensure!(s, !is_signed(s.cx, s.cx.lane_type(ty)), "{what} must be signless or unsigned, but is '{}'", s.spell(ty));
    Ok(())
}

fn declaration(s: &Subject<'_>) -> Result<()> {
    match s.kind() {
        spv::Constant | spv::EXTConstantCompositeReplicate => {
            let (value, mut ty) = (s.ir.attr(s.op, Name::VALUE).unwrap_or(Attr::UNIT), s.result_type());
            if s.kind() == spv::Constant {
                return complete_lists(s, value, ty);
            }
            while s.cx.attr_type(value) != Some(ty) && constant::expect_value(s, value, ty).is_err() {
                ty = uniform_part(s, ty)?;
            }
            Ok(())
        }
        spv::EXTSpecConstantCompositeReplicate => {
            uniform_part(s, constant::declared_type(s, s.op).unwrap_or(Type::NONE)).map(drop)
        }
        spv::GlobalVariable => {
            let pointee = s.pointer(structure::variable_type(s, s.op).unwrap_or(Type::NONE)).0;
            if let Some(initializer) = s.attr("initializer") {
                s.expect_type("the initializer", constant::referenced_type(s, initializer)?, pointee)?;
            }
            memory::expect_aliasing(s, pointee)
        }
        spv::ExecutionMode => {
            let mode = s.case("execution_mode").and_then(|mode| Kind::ExecutionMode.enumerant(mode));
            let parameters = mode.map_or(&[][..], |mode| mode.parameters());
            let literal = parameters.iter().all(|parameter| !matches!(parameter.kind, Kind::IdRef | Kind::IdScope));
            ensure!(s, literal, "cannot give an execution mode that takes ids; use the one that takes numbers");
            s.expect_count("values", s.ints("values").len(), parameters.len())
        }
        _ => Ok(()),
    }
}

/// The one type of all the parts of a composite.
fn uniform_part(s: &Subject<'_>, ty: Type) -> Result<Type> {
    let members = s.cx.struct_body(ty).map_or(&[][..], |body| &body.members);
    match part_type(s.cx, ty, 0) {
        Some(part) if members.iter().all(|member| member.ty == part) && !types::is_unsized(s.cx, ty) => Ok(part),
        _ => refuse!(s, "cannot fill '{}' with copies of one value", s.spell(ty)),
    }
}

fn complete_lists(s: &Subject<'_>, value: Attr, ty: Type) -> Result<()> {
    let AttrKind::Array(items) = s.cx.attr(value) else { return Ok(()) };
    s.expect_count("values in a list", items.len(), part_count(s.cx, ty).unwrap_or(0) as usize)?;
    let mut parts = items.iter().enumerate();
    parts.try_for_each(|(index, &item)| complete_lists(s, item, part_type(s.cx, ty, index).unwrap_or(Type::NONE)))
}

fn instruction(s: &Subject<'_>) -> Result<()> {
    let cx = s.cx;
    match s.kind() {
        spv::UDiv | spv::UMod | spv::UDot | spv::UDotAccSat | spv::IAddCarry | spv::ISubBorrow | spv::UMulExtended => {
            expect_unsigned(s, "each operand", s.operand_type(0))?;
            expect_unsigned(s, "the result", s.result_type())
        }
        spv::SUDot | spv::SUDotAccSat if lanes(cx, s.operand_type(1)) > 1 => {
            expect_unsigned(s, "the second operand", s.operand_type(1))
        }
        spv::UConvert | spv::ConvertFToU => {
            expect_unsigned(s, "the result", s.result_type())?;
            same_cells(s)
        }
        spv::SConvert | spv::FConvert | spv::ConvertFToS | spv::ConvertSToF | spv::ConvertUToF => same_cells(s),
        spv::Bitcast => {
            let (from, to) = (s.operand_type(0), s.result_type());
            ensure!(s, cx.lane_type(from) != Type::I1 && cx.lane_type(to) != Type::I1, "cannot cast booleans");
            ensure!(s, s.pointer(from).1 == s.pointer(to).1, "cannot change the storage class of a pointer");
            Ok(())
        }
        gl::Cross => s.expect_count("lanes", lanes(cx, s.result_type()) as usize, 3),
        gl::FindILsb => {
            ensure!(s, s.lane_width(s.result_type()) == 32, "takes only 32-bit integers");
            Ok(())
        }
        cl::Printf => {
            let (pointee, class) = s.pointer(s.operand_type(0));
            let character = if let TypeKind::Array { element, .. } = *cx.ty(pointee) { element } else { pointee };
            let is_text = class == StorageClass::UniformConstant && cx.int_width(character) == Some(8);
            ensure!(s, is_text, "format must point to 8-bit integers in UniformConstant");
            ensure!(s, cx.int_width(s.result_type()) == Some(32), "result must be a 32-bit integer");
            Ok(())
        }
        spv::CompositeConstruct if lanes(cx, s.result_type()) > 1 => {
            ensure!(s, s.operands().len() > 1, "builds a vector from at least two constituents");
            Ok(())
        }
        spv::Switch => {
            let mut seen = FxHashSet::default();
            match s.ints("literals").into_iter().find(|&literal| !seen.insert(literal)) {
                Some(literal) => refuse!(s, "has the case {literal} twice"),
                None => Ok(()),
            }
        }
        spv::Variable if !s.operands().is_empty() => {
            s.expect_type("the initializer", s.operand_type(0), s.pointer(s.result_type()).0)
        }
        spv::AccessChain | spv::InBoundsAccessChain => member_indices(s, 1),
        spv::PtrAccessChain | spv::InBoundsPtrAccessChain => member_indices(s, 2),
        spv::Load | spv::Store | spv::CopyMemory => {
            let pointee = s.pointer(s.operand_type(0)).0;
            ensure!(s, !types::is_unsized(cx, pointee), "cannot move '{}', which has no size", s.spell(pointee));
            plain_access(s, "memory_access")?;
            plain_access(s, "source_memory_access")
        }
        spv::KHRCooperativeMatrixLoad | spv::KHRCooperativeMatrixStore => {
            let lane = cx.lane_type(s.pointer(s.operand_type(0)).0);
            ensure!(s, lane != Type::I1, "pointer must point to numbers");
            plain_access(s, "memory_operand")
        }
        _ => Ok(()),
    }
}

/// A conversion keeps the scope and the use of a cooperative matrix.
fn same_cells(s: &Subject<'_>) -> Result<()> {
    let converted = s.cx.with_lane_type(s.operand_type(0), s.cx.lane_type(s.result_type()));
    s.expect_type("the result", s.result_type(), converted)
}

fn member_indices(s: &Subject<'_>, first: usize) -> Result<()> {
    let mut ty = s.pointer(s.operand_type(0)).0;
    for &index in &s.operands()[first..] {
        let is_member = s.cx.struct_body(ty).is_some();
        ensure!(s, !is_member || s.lane_width(s.ir.type_of(index)) == 32, "index into a struct must have 32 bits");
        ty = part_type(s.cx, ty, constant::integer(s, index).unwrap_or(0) as usize).unwrap_or(Type::NONE);
    }
    Ok(())
}

/// The dialect has no place for the scope or the list that some flags of an access take.
fn plain_access(s: &Subject<'_>, name: &str) -> Result<()> {
    let flags = s.case(name).unwrap_or(0) & !MemoryAccess::ALIGNED.bits();
    match Kind::MemoryAccess.parts(flags).flatten().find(|flag| !flag.parameters().is_empty()) {
        Some(flag) => refuse!(s, "cannot be '{}': the op has no place for the operand that it takes", flag.name()),
        None => Ok(()),
    }
}
