//! Checks arguments against a kernel's reflection, and turns them into the bytes that either API is handed.

use std::borrow::Cow;
use std::collections::BTreeMap;

use spirlow::reflection::{Argument, ArgumentKind, Element, Extent, Kernel, Slot};
use spirlow::{ScalarType, StorageClass};

use crate::error::{Error, ErrorKind, Result, within_limit};
use crate::placement::{Placement, row_major_strides};
use crate::{Array, DType, Value};

/// Everything that one launch passes to a driver.
pub(crate) struct Plan {
    pub workgroup_size: [u32; 3],
    pub grid: [u32; 3],
    pub buffers: Vec<Buffer>,
    pub push_constants: Vec<u8>,
    /// OpenCL's parameters that are not buffers, by index.
    pub parameters: BTreeMap<u32, Parameter>,
    /// For each argument, how to read it back.
    pub results: Vec<Option<Readback>>,
}

pub(crate) struct Buffer {
    /// The first argument that lives in it.
    pub argument: usize,
    pub slot: Slot,
    /// Whether it is a uniform buffer, or constant memory.
    pub uniform: bool,
    /// Whole words, and at least one.
    pub contents: Vec<u8>,
}

impl Buffer {
    pub fn within_limit(&self, limit: u64, limit_name: &str) -> Result<()> {
        let what = format_args!("the size in bytes of argument {}", self.argument);
        within_limit(what, self.contents.len() as u64, limit, limit_name)
    }

    pub fn misplaced(&self, api: &str) -> Error {
        ErrorKind::Arguments.error(format!("{api} cannot pass argument {} in {}", self.argument, self.slot))
    }
}

pub(crate) enum Parameter {
    Value(Vec<u8>),
    WorkgroupBytes(usize),
}

pub(crate) enum Readback {
    Buffer(usize, Placement),
    /// The host never sees the kernel's copy.
    Unchanged(Array),
}

/// What is wrong with one argument.
type Mismatch<T> = std::result::Result<T, String>;

impl Plan {
    /// `largest_buffer` is the device's limit, which is checked before a buffer is laid out on the host.
    pub fn new(kernel: &Kernel, grid: [u32; 3], values: &[Value], largest_buffer: u64) -> Result<Self> {
        let refuse = |message: String| ErrorKind::Arguments.error(message);
        let (name, wanted) = (&kernel.name, kernel.arguments.len());
        if values.len() != wanted {
            let types: Vec<String> = kernel.arguments.iter().map(ToString::to_string).collect();
            let (types, given) = (types.join(", "), values.len());
            return Err(refuse(format!("kernel '{name}' takes {wanted} argument(s) ({types}), but {given} came")));
        }
        let workgroup_size = kernel
            .workgroup_size
            .ok_or_else(|| refuse(format!("kernel '{name}' has no workgroup size; give one when you compile it")))?;
        let mut plan = Self {
            workgroup_size,
            grid,
            buffers: Vec::new(),
            push_constants: vec![0; (kernel.push_constant_bytes as usize).next_multiple_of(4)],
            parameters: BTreeMap::new(),
            results: Vec::new(),
        };
        // Backwards, so that the first of the arguments that share a binding decides what it holds.
        for (index, (argument, value)) in kernel.arguments.iter().zip(values).enumerate().rev() {
            let blame = |problem| refuse(format!("argument {index} of '{name}' ({argument}): {problem}"));
            let array = as_array(argument, value).map_err(blame)?;
            let placement = plan.place(argument, &array).map_err(blame)?;
            let size = u64::try_from(placement.size()).unwrap_or(u64::MAX);
            let what = format_args!("the size in bytes of argument {index}");
            within_limit(what, size, largest_buffer, "the largest allocation")?;
            let result = plan.pass(index, argument, &array, placement).map_err(blame)?;
            plan.results.push((argument.kind == ArgumentKind::Memref).then_some(result));
        }
        plan.results.reverse();
        Ok(plan)
    }

    /// How many invocations one workgroup has.
    pub fn invocations(&self) -> u64 {
        self.workgroup_size.iter().fold(1, |product, &size| product.saturating_mul(size.into()))
    }

    /// Matches the array's shape against the argument's, and passes the sizes, strides and offset that are open.
    fn place(&mut self, argument: &Argument, array: &Array) -> Mismatch<Placement> {
        let element = argument.element.clone().ok_or(OPAQUE)?;
        let lanes = element.lanes.iter().map(|&lanes| Extent::Fixed(lanes.into()));
        let wanted: Vec<Extent> = argument.shape.iter().copied().chain(lanes).collect();
        let fits =
            |(wanted, &size): (&Extent, &usize)| !matches!(*wanted, Extent::Fixed(fixed) if fixed != size as i64);
        if wanted.len() != array.shape().len() || !wanted.iter().zip(array.shape()).all(fits) {
            let wanted: Vec<String> = wanted.iter().map(ToString::to_string).collect();
            return Err(format!("wanted shape [{}], but {:?} came", wanted.join(", "), array.shape()));
        }

        let shape = array.shape()[..argument.shape.len()].to_vec();
        let strides = match &argument.strides {
            Some(strides) if strides.len() == shape.len() => choose_strides(strides, &shape),
            Some(_) => return Err("the reflection does not give one stride for each dimension".into()),
            None => row_major_strides(&shape),
        };
        let mut placement = Placement { dtype: array.dtype(), element, shape, strides, offset: 0 };
        placement.offset = match argument.offset {
            Extent::Fixed(offset) => offset,
            // Negative strides walk down from the offset.
            Extent::Open(_) => placement.span().map_or(0, |(low, _)| (-low).min(i64::MAX.into()) as i64),
        };
        let (low, high) = placement.span().unwrap_or_default();
        if low < 0 {
            return Err(format!("its layout reaches element {low}, before the start of its buffer"));
        }

        let sizes = argument.shape.iter().zip(placement.shape.iter().map(|&size| size as i64));
        let strides = argument.strides.iter().flatten().zip(placement.strides.iter().copied());
        for (extent, value) in sizes.chain(strides).chain([(&argument.offset, placement.offset)]) {
            let Extent::Open(slot @ (Slot::PushConstant { size, .. } | Slot::Parameter { size, .. })) = *extent else {
                continue;
            };
            let largest = high.max(value.into());
            if size < 8 && largest > i32::MAX.into() {
                return Err(format!("it needs an index of {largest}; compile with an index width of 64"));
            }
            self.pass_bytes(slot, &value.to_le_bytes()[..size.min(8) as usize])?;
        }
        Ok(placement)
    }

    fn pass(&mut self, index: usize, argument: &Argument, array: &Array, placement: Placement) -> Mismatch<Readback> {
        let size = placement.size() as usize;
        let scatter = |buffer: &mut [u8]| {
            placement.scatter(array, buffer).map_err(|item| format!("{item} does not fit {}", placement.element.scalar))
        };
        match (argument.slot, argument.storage_class) {
            (Slot::Nowhere, _) => {}
            (Slot::Descriptor { .. }, Some(StorageClass::UniformConstant)) => {
                return Err("it is an image, and only buffers can be passed".into());
            }
            (Slot::Parameter { index, .. }, Some(StorageClass::Workgroup)) => {
                self.parameters.insert(index, Parameter::WorkgroupBytes(size.max(1).next_multiple_of(4)));
            }
            (slot @ Slot::PushConstant { .. }, _) | (slot @ Slot::Parameter { .. }, None) => {
                let mut bytes = vec![0; size];
                scatter(&mut bytes)?;
                self.pass_bytes(slot, &bytes)?;
            }
            (slot, class) => {
                let uniform = matches!(class, Some(StorageClass::Uniform | StorageClass::UniformConstant));
                let number = self.buffers.iter().position(|buffer| buffer.slot == slot).unwrap_or_else(|| {
                    self.buffers.push(Buffer { argument: index, slot, uniform, contents: Vec::new() });
                    self.buffers.len() - 1
                });
                let buffer = &mut self.buffers[number];
                buffer.argument = index;
                // A uniform block is read in rows of 16 bytes.
                let size = size.max(buffer.contents.len()).max(1).next_multiple_of(if uniform { 16 } else { 4 });
                buffer.contents.resize(size, 0);
                scatter(&mut buffer.contents)?;
                return Ok(Readback::Buffer(number, placement));
            }
        }
        Ok(Readback::Unchanged(array.clone()))
    }

    /// Fills a push constant or a parameter with `bytes`, then zeros. Padding that does not fit is dropped.
    pub fn pass_bytes(&mut self, slot: Slot, bytes: &[u8]) -> Mismatch<()> {
        let mut parameter = Vec::new();
        let place = match slot {
            Slot::PushConstant { offset, size } => {
                self.push_constants.get_mut(offset as usize..offset as usize + size as usize)
            }
            Slot::Parameter { size: size @ ..=LARGEST_PARAMETER, .. } => {
                parameter.resize(size as usize, 0);
                Some(&mut parameter[..])
            }
            _ => None,
        };
        let (used, padding) = bytes.split_at(bytes.len().min(place.as_ref().map_or(0, |place| place.len())));
        match place {
            Some(place) if padding.iter().all(|&byte| byte == 0) => place[..used.len()].copy_from_slice(used),
            _ => return Err(format!("the reflection leaves no room for it in {slot}")),
        }
        if let Slot::Parameter { index, .. } = slot {
            self.parameters.insert(index, Parameter::Value(parameter));
        }
        Ok(())
    }
}

const OPAQUE: &str = "only scalars, vectors and arrays of them can be passed";
const LARGEST_PARAMETER: u32 = 1 << 20;

/// Fixed strides as they are. Each open one, innermost first, steps over all that is laid out so far, which is
/// row-major when the fixed ones are.
fn choose_strides(strides: &[Extent], shape: &[usize]) -> Vec<i64> {
    let reach = |stride: i64, size: usize| stride.saturating_abs().saturating_mul(size.saturating_sub(1) as i64);
    let fixed = |stride: &Extent| if let Extent::Fixed(stride) = *stride { Some(stride) } else { None };
    let mut chosen = row_major_strides(shape);
    if strides.iter().zip(&chosen).all(|(stride, &row_major)| fixed(stride).is_none_or(|stride| stride == row_major)) {
        return chosen;
    }
    let fixed_reaches = strides.iter().zip(shape).filter_map(|(stride, &size)| Some(reach(fixed(stride)?, size)));
    let mut extent = fixed_reaches.fold(1, i64::saturating_add);
    for axis in (0..shape.len()).rev() {
        chosen[axis] = fixed(&strides[axis]).unwrap_or_else(|| {
            let stride = extent;
            extent = extent.saturating_add(reach(stride, shape[axis]));
            stride
        });
    }
    chosen
}

/// The types of array that an element takes.
fn accepted(element: &Element) -> &'static [DType] {
    match element.scalar {
        _ if element.index => &[DType::I64, DType::U64, DType::I32, DType::U32],
        ScalarType::I1 => &[DType::Bool],
        ScalarType::I4 | ScalarType::I8 => &[DType::I8, DType::U8],
        ScalarType::I16 => &[DType::I16, DType::U16],
        ScalarType::I32 => &[DType::I32, DType::U32],
        ScalarType::I64 => &[DType::I64, DType::U64],
        ScalarType::F16 => &[DType::F16],
        ScalarType::Bf16 => &[DType::U16, DType::I16],
        ScalarType::F32 => &[DType::F32],
        ScalarType::F64 => &[DType::F64],
        _ => &[],
    }
}

/// The value as an array of a type that the argument takes. A number becomes an array with no axes.
fn as_array<'a>(argument: &Argument, value: &'a Value) -> Mismatch<Cow<'a, Array>> {
    let element = argument.element.as_ref().ok_or(OPAQUE)?;
    let scalar = element.scalar;
    let array = match *value {
        Value::Array(ref array) if accepted(element).contains(&array.dtype()) => {
            return Ok(Cow::Borrowed(array));
        }
        Value::Array(ref array) => {
            let names: Vec<String> = accepted(element).iter().map(ToString::to_string).collect();
            let bits = if scalar == ScalarType::Bf16 { " that holds the bits" } else { "" };
            return Err(format!("wanted dtype {}{bits}, but {} came", names.join(" or "), array.dtype()));
        }
        _ if argument.kind != ArgumentKind::Value || !element.lanes.is_empty() => {
            return Err("wanted an array, but a number came".into());
        }
        Value::Int(number) if scalar.is_float() => float(scalar, number as f64)?,
        Value::Float(number) if scalar.is_float() => float(scalar, number)?,
        Value::Float(number) => return Err(format!("wanted an integer, but {number:?} came")),
        Value::Int(number @ (0 | 1)) if scalar == ScalarType::I1 => Array::new(&[], &[number == 1]),
        Value::Int(number) => match (i64::try_from(number), u64::try_from(number)) {
            (_, Ok(number)) if scalar != ScalarType::I1 => Array::new(&[], &[number]),
            (Ok(number), _) if scalar != ScalarType::I1 => Array::new(&[], &[number]),
            _ => return Err(format!("{number} does not fit {scalar}")),
        },
    };
    array.map(Cow::Owned).map_err(|error| error.to_string())
}

fn float(scalar: ScalarType, number: f64) -> Mismatch<Result<Array>> {
    let (half, brain) = (half::f16::from_f64(number), half::bf16::from_f64(number));
    let (array, finite) = match scalar {
        ScalarType::F16 => (Array::new(&[], &[half]), half.is_finite()),
        ScalarType::Bf16 => (Array::new(&[], &[brain]), brain.is_finite()),
        ScalarType::F32 => (Array::new(&[], &[number as f32]), (number as f32).is_finite()),
        _ => (Array::new(&[], &[number]), true),
    };
    if number.is_finite() && !finite { Err(format!("{number:e} does not fit {scalar}")) } else { Ok(array) }
}
