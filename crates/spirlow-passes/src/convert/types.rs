//! Which SPIR-V type holds a source type, as a value and in memory.
//!
//! A scalar that the target lacks is *emulated*: an integer sits in the low bits of a wider one, whose other bits
//! mean nothing; `f16` and `bf16` are the `f32` of the same value; an 8-bit float is its bits, held like an `i8`.
//! Nothing is ever narrowed.

use spirlow_dialects::spell_type;
use spirlow_dialects::target::{Api, TargetEnv};
use spirlow_ir::{Context, CooperativeMatrixType, DYNAMIC, Diagnostic, EntityMap, FloatKind, Loc, MemRefType, Result};
use spirlow_ir::{StorageClass, StructType, Type, TypeKind, VectorType};
use spirv::Capability;

use super::ConvertOptions;

pub(crate) struct TypeConverter<'a> {
    pub(crate) cx: &'a Context,
    pub(crate) env: &'a TargetEnv,
    pub(crate) options: ConvertOptions,
    /// What `index` becomes.
    pub(crate) index: Type,
    converted: EntityMap<Type, Type>,
    buffers: EntityMap<Type, Buffer>,
}

/// What an access needs to know about a memref type.
#[derive(Clone, Copy)]
pub(crate) struct Buffer {
    pub(crate) class: StorageClass,
    pub(crate) cells: Cells,
    pub(crate) cell_pointer: Type,
}

/// How the elements of a memref lie in its array.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) struct Cells {
    pub(crate) ty: Type,
    /// The bits of one element, when a cell is a 32-bit word that holds several.
    pub(crate) packed_bits: Option<u32>,
    /// Bytes from one cell to the next.
    pub(crate) stride: u32,
}

impl<'a> TypeConverter<'a> {
    pub(crate) fn new(cx: &'a Context, env: &'a TargetEnv, options: ConvertOptions) -> Self {
        Self {
            cx,
            env,
            options,
            index: cx.int_type(options.index_width),
            converted: EntityMap::default(),
            buffers: EntityMap::default(),
        }
    }

    #[inline]
    pub(crate) fn convert(&mut self, ty: Type) -> Result<Type> {
        if let Some(converted) = self.converted.get(ty) {
            return Ok(converted);
        }
        let converted = self.convert_anew(ty)?;
        self.converted.insert(ty, converted);
        Ok(converted)
    }

    pub(crate) fn buffer(&mut self, memref: Type) -> Result<Buffer> {
        if let Some(buffer) = self.buffers.get(memref) {
            return Ok(buffer);
        }
        let class = self.class_of(memref)?;
        let cells = self.cells(self.cx.element_type(memref).unwrap_or(memref), class)?;
        let buffer = Buffer { class, cells, cell_pointer: self.cx.pointer_type(cells.ty, class) };
        self.buffers.insert(memref, buffer);
        Ok(buffer)
    }

    /// Whether the target computes on this scalar type as it is. `index` is native.
    pub(crate) fn is_native(&self, scalar: Type) -> bool {
        self.env.allows(match *self.cx.ty(scalar) {
            TypeKind::Int { width: 1 | 32, .. } | TypeKind::Float(FloatKind::F32) | TypeKind::Index => return true,
            TypeKind::Int { width: 8, .. } => Capability::Int8,
            TypeKind::Int { width: 16, .. } => Capability::Int16,
            TypeKind::Int { width: 64, .. } => Capability::Int64,
            TypeKind::Float(FloatKind::F16) => Capability::Float16,
            TypeKind::Float(FloatKind::F64) => Capability::Float64,
            _ => return false,
        })
    }

    /// Whether memory of this class can hold this scalar type as it is.
    pub(crate) fn is_storable(&self, scalar: Type, class: StorageClass) -> bool {
        use {Capability as C, StorageClass as S};
        let bits = match *self.cx.ty(scalar) {
            TypeKind::Int { width: 1, .. } => return false,
            TypeKind::Int { width, .. } => width,
            TypeKind::Float(FloatKind::F16) => 16,
            _ => return self.is_native(scalar),
        };
        self.env.allows(match (class, bits) {
            (S::StorageBuffer | S::PhysicalStorageBuffer, 8) => C::StorageBuffer8BitAccess,
            (S::StorageBuffer | S::PhysicalStorageBuffer, 16) => C::StorageBuffer16BitAccess,
            (S::Uniform, 8) => C::UniformAndStorageBuffer8BitAccess,
            (S::Uniform, 16) => C::UniformAndStorageBuffer16BitAccess,
            (S::PushConstant, 8) => C::StoragePushConstant8,
            (S::PushConstant, 16) => C::StoragePushConstant16,
            (S::Input | S::Output, 16) => C::StorageInputOutput16,
            _ => return self.is_native(scalar),
        })
    }

    fn refuse<T>(&self, ty: Type, reason: &str) -> Result<T> {
        Err(Diagnostic::error(Loc::UNKNOWN, format!("'{}' {reason}", spell_type(self.cx, ty))))
    }

    fn convert_anew(&self, ty: Type) -> Result<Type> {
        let cx = self.cx;
        match cx.ty(ty) {
            TypeKind::Int { .. } | TypeKind::Float(_) | TypeKind::Index => self.scalar(ty),
            TypeKind::Vector(vector) => self.vector(ty, vector, self.scalar(vector.element)?),
            &TypeKind::Complex(part) if self.is_native(part) => Ok(cx.vector_type(&[2], part)),
            TypeKind::Tensor { shape: Some(shape), element, .. } => {
                let count = shape.iter().try_fold(1u32, |count, &size| count.checked_mul(u32::try_from(size).ok()?));
                let Some(length @ 1..) = count else { return self.refuse(ty, "has no fixed number of elements") };
                Ok(cx.intern_type(TypeKind::Array { element: self.scalar(*element)?, length, stride: 0 }))
            }
            TypeKind::MemRef(memref) => self.memref(ty, memref),
            TypeKind::MmaMatrix(matrix) => {
                let (Ok(rows), Ok(columns)) = (matrix.rows.try_into(), matrix.columns.try_into()) else {
                    return self.refuse(ty, "is too large");
                };
                let usage = match cx.text(matrix.operand) {
                    "AOp" => spirv::CooperativeMatrixUse::MatrixAKHR,
                    "BOp" => spirv::CooperativeMatrixUse::MatrixBKHR,
                    _ => spirv::CooperativeMatrixUse::MatrixAccumulatorKHR,
                };
                let (element, scope) = (matrix.element, spirv::Scope::Subgroup);
                Ok(cx.intern_type(TypeKind::CooperativeMatrix(CooperativeMatrixType {
                    element,
                    rows,
                    columns,
                    scope,
                    usage,
                })))
            }
            TypeKind::Pointer { .. }
            | TypeKind::Array { .. }
            | TypeKind::RuntimeArray { .. }
            | TypeKind::Struct(_)
            | TypeKind::IdentifiedStruct(_)
            | TypeKind::Matrix { .. }
            | TypeKind::CooperativeMatrix(_)
            | TypeKind::Image(_)
            | TypeKind::SampledImage(_)
            | TypeKind::Parametric { .. } => Ok(ty),
            _ => self.refuse(ty, "has no SPIR-V type"),
        }
    }

    fn scalar(&self, ty: Type) -> Result<Type> {
        let wider = |width, sign| Ok(self.cx.intern_type(TypeKind::Int { width, sign }));
        match *self.cx.ty(ty) {
            TypeKind::Index => Ok(self.index),
            _ if self.is_native(ty) => Ok(ty),
            TypeKind::Float(kind) if kind.width() == 8 && self.options.emulate_small_floats => self.scalar(Type::I8),
            TypeKind::Float(FloatKind::F64) => self.refuse(ty, "needs the Float64 capability, which the target lacks"),
            TypeKind::Int { width: 33..=64, sign } if self.is_native(Type::I64) => wider(64, sign),
            TypeKind::Int { width: 33..=64, .. } => {
                self.refuse(ty, "needs the Int64 capability, which the target lacks")
            }
            TypeKind::Int { width: 2 | 4, sign } => wider(32, sign),
            _ if !self.options.emulate_narrow_scalars => self.refuse(ty, "is not native to the target"),
            TypeKind::Int { width: 2..=31, sign } => wider(32, sign),
            TypeKind::Float(FloatKind::F16 | FloatKind::BF16) => Ok(Type::F32),
            _ => self.refuse(ty, "has no SPIR-V type"),
        }
    }

    /// Whether the target has vectors of this one's shape.
    pub(crate) fn has_vector(&self, ty: Type) -> bool {
        self.cx.as_vector(ty).is_some_and(|vector| self.vector(ty, vector, vector.element).is_ok())
    }

    fn vector(&self, ty: Type, vector: &VectorType, lane: Type) -> Result<Type> {
        match (vector.scalable, vector.lanes(), vector.shape.len()) {
            (0, 1, _) => Ok(lane),
            (0, 2..=4, 1) => Ok(self.cx.with_lane_type(ty, lane)),
            (0, 8 | 16, 1) if self.env.allows(Capability::Vector16) => Ok(self.cx.with_lane_type(ty, lane)),
            _ => self.refuse(ty, "is not a vector that SPIR-V has"),
        }
    }

    /// The storage class of a memref whose space has been mapped.
    pub(crate) fn class_of(&self, ty: Type) -> Result<StorageClass> {
        match self.cx.as_memref(ty).map(|memref| memref.space.and_then(|space| self.cx.as_storage_class(space))) {
            Some(Some(class)) => Ok(class),
            Some(None) => self.refuse(ty, "has a memory space that is not mapped to a storage class"),
            None => self.refuse(ty, "has no rank"),
        }
    }

    pub(crate) fn cells(&self, element: Type, class: StorageClass) -> Result<Cells> {
        let cx = self.cx;
        let in_memory = |scalar: Type| match cx.bit_width(scalar) {
            None if scalar == Type::INDEX => self.index,
            Some(1) => cx.int_type(self.options.bool_bits),
            Some(8) if cx.as_float(scalar).is_some() && self.options.emulate_small_floats => Type::I8,
            _ => scalar,
        };
        let (lane, lanes) = match cx.ty(element) {
            TypeKind::Vector(vector) => (in_memory(vector.element), vector.lanes()),
            &TypeKind::Complex(part) => (part, 2),
            _ => (in_memory(element), 1),
        };
        let Some(bits) = cx.bit_width(lane) else { return self.refuse(element, "cannot be an element of a buffer") };
        let may_pack = self.options.emulate_narrow_scalars || bits < 8 || element == Type::I1;
        let (ty, packed_bits, bytes) = if self.is_storable(lane, class) {
            let ty = match cx.ty(element) {
                TypeKind::Vector(vector) => self.vector(element, vector, lane)?,
                _ if lanes == 2 => cx.vector_type(&[2], lane),
                _ => lane,
            };
            (ty, None, bits / 8 * lanes.next_power_of_two() as u32)
        } else if lanes == 1 && matches!(bits, 2 | 4 | 8 | 16) && may_pack {
            let word = match *cx.ty(lane) {
                TypeKind::Int { sign, .. } => cx.intern_type(TypeKind::Int { width: 32, sign }),
                _ => Type::F32,
            };
            (word, Some(bits), 4)
        } else {
            self.scalar(lane)?;
            return self.refuse(element, &format!("cannot be stored in {class:?} memory on this target"));
        };
        let padded = class == StorageClass::Uniform && self.options.pad_uniform_arrays;
        Ok(Cells { ty, packed_bits, stride: if padded { bytes.next_multiple_of(16) } else { bytes } })
    }

    fn memref(&self, ty: Type, memref: &MemRefType) -> Result<Type> {
        let (cx, class) = (self.cx, self.class_of(ty)?);
        if class == StorageClass::Image {
            return super::images::image_pointer(cx, memref).map_or_else(|| self.refuse(ty, "fits no image"), Ok);
        }
        let Cells { ty: element, packed_bits, stride } = self.cells(memref.element, class)?;
        let written_stride = if is_laid_out(class) { stride } else { 0 };
        let array = match extent(cx, memref) {
            Some(0) => return self.refuse(ty, "is empty, and a SPIR-V array cannot be"),
            Some(count) => {
                let cells = packed_bits.map_or(count, |bits| count.div_ceil(u64::from(32 / bits)));
                match u32::try_from(cells) {
                    Ok(length) if cells * u64::from(stride) <= u64::from(u32::MAX) => {
                        cx.intern_type(TypeKind::Array { element, length, stride: written_stride })
                    }
                    _ => return self.refuse(ty, "is too large: its size in bytes does not fit 32 bits"),
                }
            }
            None if self.env.api() == Api::OpenCl => element,
            None => cx.intern_type(TypeKind::RuntimeArray { element, stride: written_stride }),
        };
        if self.env.api() == Api::OpenCl {
            return Ok(cx.pointer_type(array, class));
        }
        let mut block = StructType::of([array]);
        block.members[0].offset = is_laid_out(class).then_some(0);
        Ok(cx.pointer_type(cx.intern_type(TypeKind::Struct(block)), class))
    }
}

fn is_laid_out(class: StorageClass) -> bool {
    use StorageClass::{PhysicalStorageBuffer, PushConstant, ShaderRecordBufferKHR, StorageBuffer, Uniform};
    matches!(class, StorageBuffer | Uniform | PushConstant | PhysicalStorageBuffer | ShaderRecordBufferKHR)
}

/// How many elements the array behind a memref has, if its type says. It saturates.
pub(crate) fn extent(cx: &Context, memref: &MemRefType) -> Option<u64> {
    if !memref.has_static_shape() {
        return None;
    }
    let count = memref.shape.iter().fold(1u64, |count, &size| count.saturating_mul(size as u64));
    if memref.layout.is_none() || count == 0 {
        return Some(count);
    }
    let (strides, offset) = memref.strides_and_offset(cx)?;
    if offset == DYNAMIC || strides.contains(&DYNAMIC) {
        return None;
    }
    let axes = || memref.shape.iter().zip(&strides).map(|(&size, &stride)| (size as u64, stride.max(0) as u64));
    let last = axes().fold(0u64, |last, (size, stride)| last.saturating_add((size - 1).saturating_mul(stride)));
    // LLVM counts the padding after the last row too, and `opt` must give the same type.
    let with_padding = axes().map(|(size, stride)| size.saturating_mul(stride)).max().unwrap_or(0);
    Some(last.saturating_add(1).max(with_padding).saturating_add(offset.max(0) as u64))
}
