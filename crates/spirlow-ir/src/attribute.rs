//! Attributes: the constant data on ops and in types.

use smallvec::SmallVec;
use spirv::StorageClass;

use crate::{AffineMap, Context, IntegerSet, Name, Shape, Sign, Type, TypeKind};

/// An interned attribute: equal attributes have equal handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Attr(pub(crate) u32);

pub type NamedAttr = (Name, Attr);

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum AttrKind {
    Unit,
    /// Made by [`Context::int_attr`], which puts the value into its one form.
    Int {
        ty: Type,
        value: i64,
    },
    /// An integer of a type wider than 64 bits that `Int` cannot hold, in decimal.
    BigInt {
        ty: Type,
        digits: Name,
    },
    Float {
        ty: Type,
        bits: u64,
    },
    String(Name),
    /// A string that is not UTF-8.
    Bytes(Box<[u8]>),
    Type(Type),
    /// `@root::@nested`; never empty.
    Symbol(SmallVec<[Name; 2]>),
    Array(Box<[Attr]>),
    /// Sorted by the text of the names.
    Dictionary(Box<[NamedAttr]>),
    /// `dense<...>`: the bits of each element, zero-extended, and only one when all are equal. A complex element
    /// takes two entries. Made by [`Context::dense_attr`].
    Dense {
        ty: Type,
        bits: Box<[u64]>,
    },
    /// `array<i32: ...>`. Floats are held as their bits.
    DenseArray {
        element: Type,
        values: Shape,
    },
    AffineMap(AffineMap),
    IntegerSet(IntegerSet),
    Strided {
        strides: Shape,
        offset: i64,
    },
    /// A case, or a set of flags, of the enum with a mnemonic such as `gpu.address_space` or `spirv.scope`.
    Enum {
        kind: &'static str,
        value: u32,
    },
    /// A structured attribute of a known dialect, such as `spirv.target_env`. Absent fields are left out.
    Record {
        kind: &'static str,
        fields: Box<[(&'static str, Attr)]>,
    },
    /// An attribute that we carry without knowing it: all of its text, the `#` included, and its trailing type.
    Opaque {
        text: Name,
        ty: Option<Type>,
    },
}

impl Attr {
    pub const UNIT: Attr = Attr(0);
    pub const FALSE: Attr = Attr(1);
    pub const TRUE: Attr = Attr(2);

    pub(crate) const KNOWN: [AttrKind; 3] =
        [AttrKind::Unit, AttrKind::Int { ty: Type::I1, value: 0 }, AttrKind::Int { ty: Type::I1, value: 1 }];
}

const STORAGE_CLASS: &str = "spirv.storage_class";

impl Context {
    /// `value` wrapped to the width of `ty`: zero-extended for `i1` and unsigned types, else sign-extended.
    pub fn wrap_int(&self, ty: Type, value: i64) -> i64 {
        match *self.ty(ty) {
            TypeKind::Int { width: 0, .. } => 0,
            TypeKind::Int { width: width @ 1..64, sign } if sign == Sign::Unsigned || ty == Type::I1 => {
                value & (u64::MAX >> (64 - width)) as i64
            }
            TypeKind::Int { width: width @ 1..64, .. } => value << (64 - width) >> (64 - width),
            _ => value,
        }
    }

    pub fn int_attr(&self, ty: Type, value: i64) -> Attr {
        self.intern_attr(AttrKind::Int { ty, value: self.wrap_int(ty, value) })
    }

    /// The value of the floating-point type `ty` that is nearest to `value`.
    pub fn float_attr(&self, ty: Type, value: f64) -> Attr {
        let bits = self.as_float(ty).map_or(value.to_bits(), |kind| kind.to_bits(value));
        self.intern_attr(AttrKind::Float { ty, bits })
    }

    /// The scalar of type `ty` that has these bits.
    pub fn scalar_attr(&self, ty: Type, bits: u64) -> Attr {
        match self.as_float(ty) {
            Some(_) => self.intern_attr(AttrKind::Float { ty, bits }),
            None => self.int_attr(ty, bits as i64),
        }
    }

    /// The elements of the shaped type `ty`: all of them, or one that stands for all.
    pub fn dense_attr(&self, ty: Type, mut bits: Vec<u64>) -> Attr {
        let element = self.element_type(ty).unwrap_or(ty);
        let (part, parts) = if let TypeKind::Complex(part) = self.ty(element) { (*part, 2) } else { (element, 1) };
        if let Some(width @ 1..64) = self.int_width(part) {
            bits.iter_mut().for_each(|bits| *bits &= u64::MAX >> (64 - width));
        }
        if bits.len() > parts && bits.chunks(parts).all(|element| element == &bits[..parts]) {
            bits.truncate(parts);
        }
        self.intern_attr(AttrKind::Dense { ty, bits: bits.into() })
    }

    /// A scalar with these bits, or a vector with them in every lane.
    pub fn splat_attr(&self, ty: Type, bits: u64) -> Attr {
        if self.lane_type(ty) == ty { self.scalar_attr(ty, bits) } else { self.dense_attr(ty, vec![bits]) }
    }

    pub fn string_attr(&self, text: &str) -> Attr {
        self.intern_attr(AttrKind::String(self.name(text)))
    }

    pub fn type_attr(&self, ty: Type) -> Attr {
        self.intern_attr(AttrKind::Type(ty))
    }

    pub fn symbol_attr(&self, name: Name) -> Attr {
        self.intern_attr(AttrKind::Symbol(SmallVec::from_slice(&[name])))
    }

    pub fn array_attr(&self, items: impl Into<Box<[Attr]>>) -> Attr {
        self.intern_attr(AttrKind::Array(items.into()))
    }

    /// `[1 : i32, 2 : i32]`
    pub fn int_array_attr(&self, element: Type, values: &[i64]) -> Attr {
        self.array_attr(values.iter().map(|&value| self.int_attr(element, value)).collect::<Vec<_>>())
    }

    /// `array<i32: 1, 2>`
    pub fn dense_array_attr(&self, element: Type, values: &[i64]) -> Attr {
        self.intern_attr(AttrKind::DenseArray { element, values: Shape::from_slice(values) })
    }

    pub fn dictionary_attr(&self, mut entries: Vec<NamedAttr>) -> Attr {
        entries.sort_by_key(|&(name, _)| self.text(name));
        self.intern_attr(AttrKind::Dictionary(entries.into()))
    }

    pub fn enum_attr(&self, kind: &'static str, value: u32) -> Attr {
        self.intern_attr(AttrKind::Enum { kind, value })
    }

    pub fn storage_class_attr(&self, class: StorageClass) -> Attr {
        self.enum_attr(STORAGE_CLASS, class as u32)
    }

    #[inline]
    pub fn int_value(&self, attr: Attr) -> Option<i64> {
        if let AttrKind::Int { value, .. } = self.attr(attr) { Some(*value) } else { None }
    }

    /// The value of an enum of any kind, also where MLIR holds it as a plain integer.
    #[inline]
    pub fn enum_value(&self, attr: Attr) -> Option<u32> {
        match *self.attr(attr) {
            AttrKind::Enum { value, .. } => Some(value),
            AttrKind::Int { value, .. } => u32::try_from(value).ok(),
            _ => None,
        }
    }

    pub fn as_storage_class(&self, attr: Attr) -> Option<StorageClass> {
        match *self.attr(attr) {
            AttrKind::Enum { kind: STORAGE_CLASS, value } => StorageClass::from_u32(value),
            _ => None,
        }
    }

    /// The text of a string, or the last name of a symbol reference.
    pub fn name_value(&self, attr: Attr) -> Option<Name> {
        match self.attr(attr) {
            AttrKind::String(name) => Some(*name),
            AttrKind::Symbol(path) => path.last().copied(),
            _ => None,
        }
    }

    pub fn type_value(&self, attr: Attr) -> Option<Type> {
        if let AttrKind::Type(ty) = self.attr(attr) { Some(*ty) } else { None }
    }

    pub fn as_array(&self, attr: Attr) -> Option<&[Attr]> {
        if let AttrKind::Array(items) = self.attr(attr) { Some(items) } else { None }
    }

    pub fn as_dictionary(&self, attr: Attr) -> Option<&[NamedAttr]> {
        if let AttrKind::Dictionary(entries) = self.attr(attr) { Some(entries) } else { None }
    }

    pub fn as_affine_map(&self, attr: Attr) -> Option<&AffineMap> {
        if let AttrKind::AffineMap(map) = self.attr(attr) { Some(map) } else { None }
    }

    /// A list of integers in any of its spellings: `array<...>`, `[...]` or `dense<...>`.
    pub fn int_list(&self, attr: Attr) -> Option<Shape> {
        match self.attr(attr) {
            AttrKind::DenseArray { values, .. } => Some(values.clone()),
            AttrKind::Array(items) => items.iter().map(|&item| self.int_value(item)).collect(),
            AttrKind::Dense { ty, bits } => {
                let element = self.element_type(*ty).filter(|&element| self.as_float(element).is_none())?;
                let &[count] = self.shape(*ty)? else { return None };
                let count = usize::try_from(count).ok().filter(|&count| count <= crate::limits::CONSTANT_ELEMENTS)?;
                Some(bits.iter().cycle().take(count).map(|&bits| self.wrap_int(element, bits as i64)).collect())
            }
            _ => None,
        }
    }

    /// A field of a record, or an entry of a dictionary.
    pub fn field(&self, attr: Attr, name: &str) -> Option<Attr> {
        match self.attr(attr) {
            AttrKind::Record { fields, .. } => fields.iter().find(|field| field.0 == name).map(|field| field.1),
            AttrKind::Dictionary(entries) => {
                entries.iter().find(|entry| self.text(entry.0) == name).map(|entry| entry.1)
            }
            _ => None,
        }
    }

    /// The type of an attribute that can be the value of a constant.
    pub fn attr_type(&self, attr: Attr) -> Option<Type> {
        match *self.attr(attr) {
            AttrKind::Int { ty, .. }
            | AttrKind::BigInt { ty, .. }
            | AttrKind::Float { ty, .. }
            | AttrKind::Dense { ty, .. } => Some(ty),
            AttrKind::Opaque { ty, .. } => ty,
            _ => None,
        }
    }
}
