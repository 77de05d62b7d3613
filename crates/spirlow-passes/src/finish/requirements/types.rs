//! What types need. An 8-bit or 16-bit scalar needs one capability to be kept in a buffer and another to be computed with.

use spirlow_dialects::grammar::Kind;
use spirlow_dialects::spv;
use spirlow_dialects::target::Api;
use spirlow_ir::{FloatKind, ImageType, Op, Result, StorageClass, Type, TypeKind};
use spirv::{Capability as C, Decoration, Dim, Op as Code};

use super::Deducer;
use super::ledger::{Cause, Subject};
use crate::finish::Facts;
use crate::finish::survey::Holds;

const ARITHMETIC: [(Holds, C); 3] = [(Holds::INT8, C::Int8), (Holds::INT16, C::Int16), (Holds::FLOAT16, C::Float16)];

/// The capabilities that allow 8-bit and 16-bit scalars in a storage class.
fn storage(class: StorageClass) -> (Option<C>, Option<C>) {
    match class {
        StorageClass::StorageBuffer | StorageClass::PhysicalStorageBuffer => {
            (Some(C::StorageBuffer8BitAccess), Some(C::StorageBuffer16BitAccess))
        }
        StorageClass::Uniform => {
            (Some(C::UniformAndStorageBuffer8BitAccess), Some(C::UniformAndStorageBuffer16BitAccess))
        }
        StorageClass::PushConstant => (Some(C::StoragePushConstant8), Some(C::StoragePushConstant16)),
        StorageClass::Input | StorageClass::Output => (None, Some(C::StorageInputOutput16)),
        _ => (None, None),
    }
}

impl Deducer<'_> {
    pub(super) fn ty(&mut self, ty: Type, op: Op) -> Result<()> {
        let (cx, cause) = (self.facts.cx, Cause { op, subject: Subject::Type(ty) });
        self.held_pointers(ty, cause)?;
        let needed = match *cx.ty(ty) {
            TypeKind::Int { width: 64, .. } => C::Int64,
            TypeKind::Float(FloatKind::F64) => C::Float64,
            TypeKind::Float(FloatKind::BF16) => C::BFloat16TypeKHR,
            TypeKind::Vector(ref vector) if vector.lanes() > 4 => C::Vector16,
            TypeKind::RuntimeArray { .. } => C::Shader,
            TypeKind::Matrix { .. } => C::Matrix,
            TypeKind::CooperativeMatrix(matrix) => {
                self.arithmetic(self.facts.survey.holds(ty), cause)?;
                if matrix.element == Type::BF16 {
                    self.ledger.capability(C::BFloat16CooperativeMatrixKHR, cause)?;
                }
                C::CooperativeMatrixKHR
            }
            TypeKind::Image(image) => return self.image(image, cause),
            TypeKind::Pointer { pointee, class } => return self.pointer(pointee, class, cause),
            _ => {
                let Some(body) = cx.struct_body(ty) else { return Ok(()) };
                let mut decorations =
                    body.members.iter().flat_map(|member| &member.decorations).chain(&body.decorations);
                return decorations.try_for_each(|it| self.ledger.enumerants(Kind::Decoration, it.kind as u32, op));
            }
        };
        self.ledger.capability(needed, cause)
    }

    /// What a pointer points to counts as part of whatever holds the pointer, where no storage capability covers it.
    fn held_pointers(&mut self, ty: Type, cause: Cause) -> Result<()> {
        let Facts { cx, survey, .. } = self.facts;
        let members = cx.struct_body(ty).into_iter().flat_map(|body| &body.members).map(|member| member.ty);
        let parts = members.chain(cx.element_type(ty)).chain(cx.as_pointer(ty).map(|pointer| pointer.0));
        parts.filter_map(|part| cx.as_pointer(part)).try_for_each(|held| self.arithmetic(survey.holds(held.0), cause))
    }

    fn pointer(&mut self, pointee: Type, class: StorageClass, cause: Cause) -> Result<()> {
        let Facts { cx, env, survey, .. } = self.facts;
        self.ledger.enumerants(Kind::StorageClass, class as u32, cause.op)?;
        let mut holds = survey.holds(pointee);
        if env.api() == Api::OpenCl {
            if holds.contains(Holds::FLOAT16) && !env.allows(C::Float16) {
                holds -= Holds::FLOAT16;
                self.ledger.capability(C::Float16Buffer, cause)?;
            }
            return self.arithmetic(holds, cause);
        }
        let mut element = std::iter::successors(Some(pointee), |&ty| cx.element_type(ty));
        if class == StorageClass::Uniform
            && element.any(|ty| cx.struct_body(ty).is_some_and(|it| it.has(Decoration::BufferBlock)))
        {
            return self.kept(holds, storage(StorageClass::StorageBuffer), cause);
        }
        self.kept(holds, storage(class), cause)
    }

    fn kept(&mut self, holds: Holds, (bytes, halves): (Option<C>, Option<C>), cause: Cause) -> Result<()> {
        for (narrow, storage) in [(Holds::INT8, bytes), (Holds::INT16 | Holds::FLOAT16 | Holds::BFLOAT16, halves)] {
            match storage {
                Some(storage) if holds.intersects(narrow) => self.ledger.capability(storage, cause)?,
                _ => self.arithmetic(holds & narrow, cause)?,
            }
        }
        Ok(())
    }

    fn arithmetic(&mut self, holds: Holds, cause: Cause) -> Result<()> {
        let mut needed = ARITHMETIC.into_iter().filter(|entry| holds.contains(entry.0));
        needed.try_for_each(|(_, capability)| self.ledger.capability(capability, cause))
    }

    fn image(&mut self, image: ImageType, cause: Cause) -> Result<()> {
        let (is_storage, is_arrayed) = (image.sampled == 2, image.arrayed == 1);
        self.ledger.enumerants(Kind::ImageFormat, image.format as u32, cause.op)?;
        self.ledger.enumerants(Kind::Dim, image.dim as u32, cause.op)?;
        let needs = [
            (is_storage && image.dim == Dim::Dim1D, C::Image1D),
            (is_storage && image.dim == Dim::DimBuffer, C::ImageBuffer),
            (is_arrayed && image.dim == Dim::DimCube, if is_storage { C::ImageCubeArray } else { C::SampledCubeArray }),
            (is_storage && image.multisampled == 1, C::StorageImageMultisample),
            (is_storage && image.multisampled == 1 && is_arrayed, C::ImageMSArray),
            (self.facts.cx.int_width(image.element) == Some(64), C::Int64ImageEXT),
        ];
        needs.into_iter().filter(|need| need.0).try_for_each(|need| self.ledger.capability(need.1, cause))
    }

    /// With a storage capability alone, a narrow scalar or vector can only be loaded, stored and made wider or narrower.
    pub(super) fn narrow_values(&mut self) -> Result<()> {
        let Facts { cx, ir, env, inventory, survey, .. } = self.facts;
        if ARITHMETIC.iter().all(|&(holds, capability)| !survey.any.contains(holds) || self.ledger.has(capability)) {
            return Ok(());
        }
        for step in &inventory.steps {
            let only_moves = env.api() == Api::Vulkan
                && matches!(step.code, Code::Load | Code::Store | Code::SConvert | Code::UConvert | Code::FConvert);
            for value in ir.results(step.op).chain(ir.operands(step.op).iter().copied()) {
                let ty = ir.type_of(value);
                let holds = survey.holds(ty) & Holds::NARROW;
                let is_plain = || spv::classes::is_scalar(cx, cx.as_vector(ty).map_or(ty, |vector| vector.element));
                if !(holds.is_empty() || only_moves && is_plain()) {
                    self.arithmetic(holds, Cause { op: step.op, subject: Subject::Type(ty) })?;
                }
            }
            if let (Code::CopyMemory, Some(&target)) = (step.code, ir.operands(step.op).first()) {
                let holds = cx.as_pointer(ir.type_of(target)).map_or(Holds::empty(), |pointer| survey.holds(pointer.0));
                self.arithmetic(holds, Cause { op: step.op, subject: Subject::Op })?;
            }
        }
        for function in &inventory.functions {
            let (inputs, results) = function.signature(cx, ir);
            for &ty in inputs.iter().chain(results) {
                self.arithmetic(survey.holds(ty), Cause { op: function.op, subject: Subject::Type(ty) })?;
            }
        }
        // What is left was never computed with. Its type must still be allowed, by either capability.
        let (bytes, halves) = (
            [C::StorageBuffer8BitAccess, C::StoragePushConstant8],
            [C::StorageBuffer16BitAccess, C::StoragePushConstant16],
        );
        for &(ty, op) in survey.types.iter().filter(|entry| cx.bit_width(entry.0).is_some()) {
            let storage: &[C] = if survey.holds(ty) == Holds::INT8 { &bytes } else { &halves };
            let is_kept =
                storage.iter().any(|&it| self.ledger.has(it)) || ty == Type::F16 && self.ledger.has(C::Float16Buffer);
            if !is_kept || inventory.constants.contains(&op) {
                self.arithmetic(survey.holds(ty), Cause { op, subject: Subject::Type(ty) })?;
            }
        }
        Ok(())
    }
}
