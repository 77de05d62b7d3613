//! The scalar types of generated kernels, and their values as bits.

use half::{bf16, f16};
use spirlow_ir::Type;
use spirlow_runtime::DType;

use crate::random::Random;

#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Lane {
    I1,
    I8,
    I16,
    I32,
    I64,
    F16,
    Bf16,
    F32,
    F64,
    Index,
}

impl Lane {
    /// The types that have a buffer among a kernel's arguments.
    pub const STORED: [Self; 9] =
        [Self::I1, Self::I8, Self::I16, Self::I32, Self::I64, Self::F16, Self::Bf16, Self::F32, Self::F64];
    pub const FLOATS: [Self; 4] = [Self::F16, Self::Bf16, Self::F32, Self::F64];

    const TABLE: [(Self, &str, u32, Type, DType); 10] = [
        (Self::I1, "i1", 1, Type::I1, DType::Bool),
        (Self::I8, "i8", 8, Type::I8, DType::U8),
        (Self::I16, "i16", 16, Type::I16, DType::U16),
        (Self::I32, "i32", 32, Type::I32, DType::U32),
        (Self::I64, "i64", 64, Type::I64, DType::U64),
        (Self::F16, "f16", 16, Type::F16, DType::F16),
        (Self::Bf16, "bf16", 16, Type::BF16, DType::U16),
        (Self::F32, "f32", 32, Type::F32, DType::F32),
        (Self::F64, "f64", 64, Type::F64, DType::F64),
        (Self::Index, "index", 64, Type::INDEX, DType::U64),
    ];

    pub fn of(ty: Type) -> Self {
        Self::TABLE.iter().find(|row| row.3 == ty).expect("the generator uses no other scalar type").0
    }

    pub fn name(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    pub fn width(self) -> u32 {
        Self::TABLE[self as usize].2
    }

    pub fn dtype(self) -> DType {
        Self::TABLE[self as usize].4
    }

    pub fn is_float(self) -> bool {
        Self::FLOATS.contains(&self)
    }

    pub fn wrap(self, bits: u64) -> u64 {
        bits & u64::MAX >> (64 - self.width())
    }

    pub fn signed(self, bits: u64) -> i64 {
        (bits << (64 - self.width())) as i64 >> (64 - self.width())
    }

    pub fn to_float(self, bits: u64) -> f64 {
        match self {
            Self::F16 => f16::from_bits(bits as u16).to_f64(),
            Self::Bf16 => bf16::from_bits(bits as u16).to_f64(),
            Self::F32 => f32::from_bits(bits as u32).into(),
            _ => f64::from_bits(bits),
        }
    }

    pub fn round(self, value: f64) -> u64 {
        match self {
            Self::F16 => f16::from_f64(value).to_bits().into(),
            Self::Bf16 => bf16::from_f64(value).to_bits().into(),
            Self::F32 => (value as f32).to_bits().into(),
            _ => value.to_bits(),
        }
    }

    /// A value that generated code may hold: see the invariants in [`crate::generate`].
    pub fn sample(self, random: &mut Random) -> u64 {
        let top = 1 << (self.width() - 1);
        match self {
            Self::Index => random.next() & 255,
            _ if self.is_float() => self.round((random.below(63) as f64 - 31.0) / 4.0),
            _ if random.one_in(2) => self.wrap(random.next()),
            _ => self.wrap(random.choose(&[0, 1, 2, 3, 7, u64::MAX, u64::MAX - 2, top, top - 1, top + 1])),
        }
    }
}
