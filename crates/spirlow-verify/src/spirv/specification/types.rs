//! Whether each type that a module uses is one that SPIR-V can declare.

use spirlow_dialects::spv::classes::{is_float, is_number, is_spirv_type, lanes};
use spirlow_dialects::spv::raw;
use spirlow_ir::{Context, EntityMap, Name, Result, Type, TypeKind};

use crate::subject::{Subject, ensure, refuse};

/// The types that were found good.
#[derive(Default)]
pub(super) struct Types(EntityMap<Type, ()>);

impl Types {
    pub(super) fn check_op(&mut self, s: &Subject<'_>) -> Result<()> {
        let ir = s.ir;
        let blocks = ir.regions(s.op).iter().flat_map(|&region| ir.blocks(region));
        for value in ir.results(s.op).chain(blocks.flat_map(|&block| ir.args(block).iter().copied())) {
            self.check(s, ir.type_of(value))?;
            let ty = ir.type_of(value);
            ensure!(s, !is_unsized(s.cx, ty), "cannot have a value of type '{}', which has no size", s.spell(ty));
        }
        let declared = ir.attr(s.op, Name::TYPE).and_then(|attr| s.cx.type_value(attr));
        let signature = s.signature().into_iter().flat_map(|function| function.inputs.iter().chain(&function.results));
        signature.copied().chain(declared).try_for_each(|ty| self.check(s, ty))
    }

    #[inline]
    fn check(&mut self, s: &Subject<'_>, ty: Type) -> Result<()> {
        if self.0.get(ty).is_some() { Ok(()) } else { self.check_new(s, ty) }
    }

    fn check_new(&mut self, s: &Subject<'_>, whole: Type) -> Result<()> {
        let (cx, mut pending) = (s.cx, vec![whole]);
        while let Some(ty) = pending.pop() {
            if self.0.get(ty).is_some() {
                continue;
            }
            self.0.insert(ty, ());
            if let Some(fault) = fault(cx, ty) {
                refuse!(s, "uses the type '{}', {fault}", s.spell(ty));
            }
            match *cx.ty(ty) {
                TypeKind::Pointer { pointee: part, .. } | TypeKind::SampledImage(part) => pending.push(part),
                _ => pending.extend(cx.element_type(ty)),
            }
            pending.extend(cx.struct_body(ty).iter().flat_map(|body| &body.members).map(|member| member.ty));
        }
        Ok(())
    }
}

fn fault(cx: &Context, ty: Type) -> Option<&'static str> {
    if !is_spirv_type(cx, ty) && raw::type_symbol(cx, ty).is_none() {
        return Some("which SPIR-V does not have");
    }
    match *cx.ty(ty) {
        TypeKind::Matrix { column, .. } if lanes(cx, column) == 1 || !is_float(cx, cx.lane_type(column)) => {
            Some("whose columns are not vectors of 16/32/64-bit floats")
        }
        TypeKind::CooperativeMatrix(matrix)
            if !is_number(cx, matrix.element) || matrix.rows.min(matrix.columns) == 0 =>
        {
            Some("which is not one or more rows and columns of numbers")
        }
        TypeKind::IdentifiedStruct(_) if contains_itself(cx, ty) => Some("which holds itself, not a pointer to itself"),
        _ => None,
    }
}

fn contains_itself(cx: &Context, whole: Type) -> bool {
    let (mut pending, mut seen) = (vec![whole], rustc_hash::FxHashSet::default());
    while let Some(ty) = pending.pop() {
        let members = cx.struct_body(ty).into_iter().flat_map(|body| &body.members).map(|member| member.ty);
        for part in members.chain(cx.element_type(ty)) {
            if part == whole {
                return true;
            }
            pending.extend(seen.insert(part).then_some(part));
        }
    }
    false
}

/// Whether a type is a runtime array, or a struct that ends in one.
pub(super) fn is_unsized(cx: &Context, ty: Type) -> bool {
    let last_member = |&ty: &Type| Some(cx.struct_body(ty)?.members.last()?.ty);
    let mut ends = std::iter::successors(Some(ty), last_member).take(spirlow_ir::limits::TYPE_DEPTH);
    ends.any(|ty| matches!(cx.ty(ty), TypeKind::RuntimeArray { .. }))
}
