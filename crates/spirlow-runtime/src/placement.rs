//! Moving the items of a packed host array to where a kernel expects them, and back.

use spirlow::ScalarType;
use spirlow::reflection::Element;

use crate::{Array, DType};

/// Where each item of one argument lies in its buffer. The planner has checked that all of it is inside `size`.
pub(crate) struct Placement {
    pub dtype: DType,
    pub element: Element,
    /// Without the lanes.
    pub shape: Vec<usize>,
    pub strides: Vec<i64>,
    pub offset: i64,
}

impl Placement {
    fn lanes(&self) -> usize {
        self.element.lanes.iter().map(|&lanes| lanes as usize).product()
    }

    fn lane_bits(&self) -> usize {
        self.element.scalar.stored_bits() as usize
    }

    fn element_bits(&self) -> usize {
        (8 * self.element.stride as usize).max(self.lanes() * self.lane_bits())
    }

    /// The lowest and the highest element that is addressed; nothing if there is no element.
    pub fn span(&self) -> Option<(i128, i128)> {
        let (mut low, mut high) = (i128::from(self.offset), i128::from(self.offset));
        for (&size, &stride) in self.shape.iter().zip(&self.strides) {
            let reach = size.checked_sub(1)? as i128 * i128::from(stride);
            (low, high) = (low + reach.min(0), high + reach.max(0));
        }
        Some((low, high))
    }

    /// The bytes up to the end of the highest element.
    pub fn size(&self) -> u128 {
        self.span().map_or(0, |(_, high)| ((high as u128 + 1).saturating_mul(self.element_bits() as u128)).div_ceil(8))
    }

    /// Whether the buffer holds the host's bytes as they are.
    fn is_packed(&self) -> bool {
        self.offset == 0
            && self.element.scalar != ScalarType::I1
            && self.lane_bits() == 8 * self.dtype.size()
            && self.element_bits() == self.lanes() * self.lane_bits()
            && self.strides == row_major_strides(&self.shape)
    }

    /// The bit at which each item starts, in the host's order.
    fn positions(&self) -> impl Iterator<Item = usize> {
        let (lanes, lane_bits, element_bits) = (self.lanes(), self.lane_bits(), self.element_bits());
        (0..self.shape.iter().product()).flat_map(move |mut number: usize| {
            let mut element = self.offset;
            for (&size, &stride) in self.shape.iter().zip(&self.strides).rev() {
                element += (number % size) as i64 * stride;
                number /= size;
            }
            (0..lanes).map(move |lane| element as usize * element_bits + lane * lane_bits)
        })
    }

    /// Writes `array` into `buffer`. It fails with the first item that the kernel's type cannot hold.
    pub fn scatter(&self, array: &Array, buffer: &mut [u8]) -> Result<(), i128> {
        if self.is_packed() {
            buffer[..array.bytes().len()].copy_from_slice(array.bytes());
            return Ok(());
        }
        let bits = self.lane_bits();
        for (item, position) in array.bytes().chunks_exact(self.dtype.size()).zip(self.positions()) {
            let mut value = extend(little_endian(item), 8 * item.len(), self.dtype.is_signed());
            if self.dtype == DType::Bool {
                value = (value != 0).into();
            }
            if extend(value as u64, bits, self.dtype.is_signed()) != value {
                return Err(value);
            }
            let bytes = &mut buffer[position / 8..];
            if bits < 8 {
                let mask = ((1 << bits) - 1) << (position % 8);
                bytes[0] = bytes[0] & !mask | (value as u8) << (position % 8) & mask;
            } else {
                bytes[..bits / 8].copy_from_slice(&value.to_le_bytes()[..bits / 8]);
            }
        }
        Ok(())
    }

    /// The array that `buffer` holds, with the shape and type that came in.
    pub fn gather(&self, buffer: &[u8]) -> Array {
        let lanes = self.element.lanes.iter().map(|&lanes| lanes as usize);
        let shape: Vec<usize> = self.shape.iter().copied().chain(lanes).collect();
        let length = shape.iter().product::<usize>() * self.dtype.size();
        let mut bytes = Vec::with_capacity(length);
        if self.is_packed() {
            bytes.extend_from_slice(&buffer[..length]);
        } else {
            let bits = if self.dtype == DType::Bool { 1 } else { self.lane_bits() };
            for position in self.positions() {
                let stored = little_endian(&buffer[position / 8..][..bits.div_ceil(8)]) >> (position % 8);
                let value = extend(stored, bits, self.dtype.is_signed());
                bytes.extend_from_slice(&value.to_le_bytes()[..self.dtype.size()]);
            }
        }
        Array::from_bytes(self.dtype, &shape, bytes).expect("one item was gathered for each place in the shape")
    }
}

pub(crate) fn row_major_strides(shape: &[usize]) -> Vec<i64> {
    let mut strides = vec![1i64; shape.len()];
    for axis in (1..shape.len()).rev() {
        strides[axis - 1] = strides[axis].saturating_mul(shape[axis] as i64);
    }
    strides
}

fn little_endian(bytes: &[u8]) -> u64 {
    bytes.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

/// The number that the low `bits` of `value` stand for.
fn extend(value: u64, bits: usize, signed: bool) -> i128 {
    let top = value << (64 - bits);
    if signed { (top as i64 >> (64 - bits)).into() } else { (top >> (64 - bits)).into() }
}
