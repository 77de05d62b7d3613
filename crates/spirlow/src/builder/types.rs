//! Types and attributes as plain values, and how they enter the IR.

use spirlow_dialects::find_enum;
use spirlow_dialects::row::AttrForm;
use spirlow_ir::{self as ir, Attr, Context, DYNAMIC, Loc, Result, bail};

use crate::{MemorySpace, ScalarType};

/// A scalar, a vector, or a memref of either: `Type::F32.vector(&[4]).memref(&[None, Some(16)])`.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[must_use]
pub struct Type {
    /// Absent for `index`.
    scalar: Option<ScalarType>,
    lanes: Vec<u32>,
    shape: Option<Vec<Option<u64>>>,
    space: MemorySpace,
}

impl Type {
    /// `index`
    pub const INDEX: Self = Self::of(None);
    /// `i1`
    pub const I1: Self = Self::scalar(ScalarType::I1);
    /// `i32`
    pub const I32: Self = Self::scalar(ScalarType::I32);
    /// `f32`
    pub const F32: Self = Self::scalar(ScalarType::F32);

    const fn of(scalar: Option<ScalarType>) -> Self {
        Self { scalar, lanes: Vec::new(), shape: None, space: MemorySpace::ABSENT }
    }

    /// Any integer or floating-point type.
    pub const fn scalar(scalar: ScalarType) -> Self {
        Self::of(Some(scalar))
    }

    /// A vector of this scalar.
    pub fn vector(self, lanes: &[u32]) -> Self {
        Self { lanes: lanes.to_vec(), ..self }
    }

    /// A memref of this scalar or vector. A size of `None` is dynamic.
    pub fn memref(self, shape: &[Option<u64>]) -> Self {
        Self { shape: Some(shape.to_vec()), ..self }
    }

    /// This memref in another memory space.
    pub fn in_space(self, space: MemorySpace) -> Self {
        Self { space, ..self }
    }

    pub(super) fn intern(&self, cx: &Context) -> Result<ir::Type> {
        let mut ty = match self.scalar {
            None => ir::Type::INDEX,
            Some(ScalarType::I1) => ir::Type::I1,
            Some(ScalarType::F16) => ir::Type::F16,
            Some(ScalarType::Bf16) => ir::Type::BF16,
            Some(ScalarType::F32) => ir::Type::F32,
            Some(ScalarType::F64) => ir::Type::F64,
            Some(integer) => cx.int_type(integer.stored_bits()),
        };
        if self.lanes.contains(&0) {
            bail!(Loc::UNKNOWN, "a vector must have at least one lane in each dimension");
        }
        if !self.lanes.is_empty() {
            ty = cx.vector_type(&self.lanes.iter().map(|&lanes| lanes.into()).collect::<Vec<_>>(), ty);
        }
        let space = match &self.space {
            MemorySpace::Number(0) => None,
            _ if self.shape.is_none() => bail!(Loc::UNKNOWN, "only a memref has a memory space"),
            MemorySpace::Number(number) => Some(cx.int_attr(ir::Type::I64, *number)),
            space => Some(spirlow_text::parse_attribute(cx, &space.to_string())?),
        };
        let Some(shape) = &self.shape else { return Ok(ty) };
        match shape.iter().map(|size| size.map_or(Ok(DYNAMIC), i64::try_from)).collect::<Result<Vec<_>, _>>() {
            Ok(shape) => Ok(cx.memref_type(&shape, ty, space)),
            Err(_) => bail!(Loc::UNKNOWN, "a size of a memref does not fit 63 bits"),
        }
    }
}

/// The value of an op's attribute. The op's definition gives it its type.
#[derive(Clone, Copy, PartialEq, Debug)]
#[non_exhaustive]
pub enum Attribute<'a> {
    /// An attribute that is only present or absent.
    Unit,
    /// An integer or a boolean. As a constant's value, it fills every lane.
    Int(i64),
    /// A constant's value, which fills every lane.
    Float(f64),
    /// A list, such as the mask of `vector.shuffle`.
    Ints(&'a [i64]),
    /// A case of an enum such as `"ult"`, flags with commas between them, a string, or the name of a symbol.
    Name(&'a str),
    /// Any attribute as MLIR spells it, such as an affine map.
    Mlir(&'a str),
}

impl Attribute<'_> {
    /// Nothing if the value does not suit the form. `result` is the type of the op's first result.
    pub(super) fn intern(self, cx: &Context, form: AttrForm, result: Option<ir::Type>) -> Option<Attr> {
        let case = |mnemonic, name: &str| {
            let cases = find_enum(mnemonic)?;
            let names = name.splitn(if cases.separator().is_some() { usize::MAX } else { 1 }, ',');
            names.map(|name| cases.value(name.trim())).try_fold(0, |flags, flag| Some(flags | flag?))
        };
        let splat = |ty, bits| cx.splat_attr(ty, bits);
        Some(match (self, form) {
            (Self::Mlir(text), _) => spirlow_text::parse_attribute(cx, text).ok()?,
            (Self::Unit, AttrForm::Unit | AttrForm::Any) => Attr::UNIT,
            (Self::Int(value), AttrForm::Int(ty)) => cx.int_attr(ty, value),
            (Self::Int(value), AttrForm::Any) => cx.int_attr(ir::Type::I64, value),
            (Self::Int(value @ (0 | 1)), AttrForm::Bool) => cx.int_attr(ir::Type::I1, value),
            (Self::Int(value), AttrForm::Typed) => {
                let lane = cx.lane_type(result?);
                let spare_bits = 64 - if lane == ir::Type::INDEX { 64 } else { cx.int_width(lane)? };
                let fits = value << spare_bits >> spare_bits == value || value.leading_zeros() >= spare_bits;
                fits.then_some(splat(result?, value as u64))?
            }
            (Self::Float(value), AttrForm::Typed) => splat(result?, cx.as_float(cx.lane_type(result?))?.to_bits(value)),
            (Self::Ints(values), AttrForm::DenseArray(element)) => cx.dense_array_attr(element, values),
            (Self::Ints(values), AttrForm::IntArray(element)) => cx.int_array_attr(element, values),
            (Self::Name(name), AttrForm::Enum(mnemonic)) => cx.enum_attr(mnemonic, case(mnemonic, name)?),
            (Self::Name(name), AttrForm::IntEnum(ty, mnemonic)) => cx.int_attr(ty, case(mnemonic, name)?.into()),
            (Self::Name(name), AttrForm::SymbolRef) => cx.symbol_attr(cx.name(name)),
            (Self::Name(name), AttrForm::String | AttrForm::SymbolName | AttrForm::Any) => cx.string_attr(name),
            _ => return None,
        })
    }
}
