//! How LLVM's ops and types correspond to the grammar, where both directions must agree.

use spirlow_dialects::grammar::{Category, Kind};
use spirlow_dialects::row::{AttrForm, AttrSlot};
use spirlow_dialects::spv::attrs::{MEMORY_SEMANTICS, SCOPE};
use spirlow_ir::{FloatKind, StorageClass, StructType};
use spirv::{Decoration, Op};

pub(crate) const GL: &str = "GLSL.std.450";
pub(crate) const CL: &str = "OpenCL.std";

/// The floating-point formats of SPIR-V, with the `FPEncoding` of those that are not IEEE's.
pub(crate) const FLOATS: [(FloatKind, Option<u32>); 6] = [
    (FloatKind::F32, None),
    (FloatKind::F16, None),
    (FloatKind::F64, None),
    (FloatKind::BF16, Some(spirv::FPEncoding::BFloat16KHR as u32)),
    (FloatKind::F8E4M3FN, Some(spirv::FPEncoding::Float8E4M3EXT as u32)),
    (FloatKind::F8E5M2, Some(spirv::FPEncoding::Float8E5M2EXT as u32)),
];

/// Whether LLVM makes a struct a `Block` because a pointer of this class points to it.
pub(crate) fn implies_block(class: StorageClass, pointee: &StructType) -> bool {
    use StorageClass::{PhysicalStorageBuffer, PushConstant, StorageBuffer, Uniform};
    matches!(class, PhysicalStorageBuffer | PushConstant | StorageBuffer | Uniform)
        && !pointee.has(Decoration::Block)
        && !pointee.has(Decoration::BufferBlock)
}

/// Deals the attributes of a row out to the operands of its instruction.
pub(crate) struct Slots {
    rest: &'static [AttrSlot],
    /// How many more plain ids come before one that is an attribute.
    ids_before_attr: Option<u8>,
}

impl Slots {
    #[inline]
    pub fn new(opcode: Op, attrs: &'static [AttrSlot]) -> Self {
        let ids_before_attr = match opcode {
            Op::FunctionCall | Op::CooperativeMatrixLengthKHR => Some(0),
            Op::CooperativeMatrixLoadKHR => Some(1),
            Op::CooperativeMatrixStoreKHR => Some(2),
            _ => None,
        };
        Self { rest: attrs, ids_before_attr }
    }

    /// The attribute that holds the next operand, which is of this kind; nothing if none does.
    #[inline]
    pub fn take(&mut self, kind: Kind) -> Option<&'static AttrSlot> {
        let is_enum = |slot: &AttrSlot| matches!(slot.form, AttrForm::Enum(_) | AttrForm::IntEnum(..));
        let position = match kind {
            Kind::IdRef => {
                let before = self.ids_before_attr?;
                self.ids_before_attr = before.checked_sub(1);
                (before == 0).then_some(0)
            }
            Kind::IdScope | Kind::IdMemorySemantics => {
                let fits = matches!(self.rest.first()?.form, AttrForm::Enum(SCOPE | MEMORY_SEMANTICS));
                fits.then_some(0)
            }
            _ if kind.category() == Category::Literal => (!is_enum(self.rest.first()?)).then_some(0),
            // This passes over the alignment of an access that had none.
            _ => self.rest.iter().position(is_enum),
        }?;
        let (slot, rest) = self.rest[position..].split_first()?;
        self.rest = rest;
        Some(slot)
    }

    pub fn rest(&self) -> &'static [AttrSlot] {
        self.rest
    }
}

/// Whether a symbol, such as `_12`, stands for an id that has no name.
pub(crate) fn is_anonymous(symbol: &str) -> bool {
    symbol
        .strip_prefix('_')
        .is_some_and(|digits| !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()))
}
