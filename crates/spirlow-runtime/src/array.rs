//! The values that go into a kernel and come out of it.

use std::fmt;

use crate::error::{ErrorKind, Result};

/// The type of the items of an [`Array`], as NumPy has them. `bf16` travels as `U16` bits, and `i4` as one 8-bit
/// integer an item.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is the Rust type of its name")]
pub enum DType {
    Bool,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F16,
    F32,
    F64,
}

impl DType {
    /// The bytes of one item.
    pub fn size(self) -> usize {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 | Self::F16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub(crate) fn is_signed(self) -> bool {
        matches!(self, Self::I8 | Self::I16 | Self::I32 | Self::I64)
    }
}

/// NumPy's name for it.
impl fmt::Display for DType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let family = match self {
            Self::Bool => return f.write_str("bool"),
            Self::F16 | Self::F32 | Self::F64 => "float",
            _ if self.is_signed() => "int",
            _ => "uint",
        };
        write!(f, "{family}{}", 8 * self.size())
    }
}

mod sealed {
    pub trait Bytes {
        fn write(self, bytes: &mut Vec<u8>);
        fn read(bytes: &[u8]) -> Self;
    }
}

/// A Rust type that an [`Array`] can hold: `bool`, the integers up to 64 bits, `half::f16`, `half::bf16`, `f32` and
/// `f64`.
pub trait Scalar: Copy + sealed::Bytes {
    /// The type of an array of these.
    const DTYPE: DType;
}

macro_rules! scalars {
    ($($rust:ty: $dtype:ident),*) => {$(
        impl Scalar for $rust {
            const DTYPE: DType = DType::$dtype;
        }

        impl sealed::Bytes for $rust {
            fn write(self, bytes: &mut Vec<u8>) {
                bytes.extend_from_slice(&self.to_le_bytes());
            }

            fn read(bytes: &[u8]) -> Self {
                Self::from_le_bytes(bytes.try_into().expect("the bytes of one item"))
            }
        }
    )*};
}

scalars!(i8: I8, u8: U8, i16: I16, u16: U16, i32: I32, u32: U32, i64: I64, u64: U64);
scalars!(half::f16: F16, half::bf16: U16, f32: F32, f64: F64);

impl Scalar for bool {
    const DTYPE: DType = DType::Bool;
}

impl sealed::Bytes for bool {
    fn write(self, bytes: &mut Vec<u8>) {
        bytes.push(self.into());
    }

    fn read(bytes: &[u8]) -> Self {
        bytes != [0]
    }
}

/// A packed, row-major array on the host. For a memref of vectors, the lanes are its last axes.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Array {
    dtype: DType,
    shape: Vec<usize>,
    bytes: Vec<u8>,
}

impl Array {
    /// An array of `items`, which must be as many as `shape` holds.
    pub fn new<T: Scalar>(shape: &[usize], items: &[T]) -> Result<Self> {
        let mut bytes = Vec::with_capacity(size_of_val(items));
        items.iter().for_each(|item| item.write(&mut bytes));
        Self::from_bytes(T::DTYPE, shape, bytes)
    }

    /// An array of little-endian items.
    pub fn from_bytes(dtype: DType, shape: &[usize], bytes: Vec<u8>) -> Result<Self> {
        if shape.iter().try_fold(dtype.size(), |size, &axis| size.checked_mul(axis)) != Some(bytes.len()) {
            let items = bytes.len() / dtype.size();
            return Err(ErrorKind::Arguments.error(format!("{items} items of {dtype} do not have shape {shape:?}")));
        }
        Ok(Self { dtype, shape: shape.to_vec(), bytes })
    }

    /// The type of its items.
    pub fn dtype(&self) -> DType {
        self.dtype
    }

    /// The size of each axis, outermost first.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// Its items, little-endian.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// Its items in row-major order, if they are of type `T`.
    pub fn to_vec<T: Scalar>(&self) -> Result<Vec<T>> {
        if T::DTYPE != self.dtype {
            return Err(ErrorKind::Arguments.error(format!("the array holds {}, not {}", self.dtype, T::DTYPE)));
        }
        Ok(self.bytes.chunks_exact(self.dtype.size()).map(T::read).collect())
    }
}

/// One argument of a launch.
#[derive(Clone, PartialEq, Debug)]
#[non_exhaustive]
pub enum Value {
    /// For an integer that it fits as signed or as unsigned, or for a float.
    Int(i128),
    /// For a float of any width, to which it is rounded.
    Float(f64),
    /// For a memref, for a vector, or with no axes for a scalar.
    Array(Array),
}

macro_rules! values {
    ($variant:ident: $($rust:ty),*) => {$(
        impl From<$rust> for Value {
            fn from(value: $rust) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

values!(Int: bool, i8, u8, i16, u16, i32, u32, i64, u64);
values!(Float: f32, f64);
values!(Array: Array);
