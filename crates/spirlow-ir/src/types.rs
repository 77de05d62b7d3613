//! Types, and the questions that every layer asks about them.

use smallvec::SmallVec;
use spirv::StorageClass;

use crate::{Attr, AttrKind, Context, CooperativeMatrixType, FloatKind, ImageType, Name, StructType, Types};

/// An interned type: equal types have equal handles.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub struct Type(pub(crate) u32);

/// A size, stride or offset that is only known at run time. MLIR uses the same number in its attributes.
pub const DYNAMIC: i64 = i64::MIN;

pub type Shape = SmallVec<[i64; 4]>;

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Sign {
    Signless,
    Signed,
    Unsigned,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub enum TypeKind {
    Int {
        width: u32,
        sign: Sign,
    },
    Index,
    Float(FloatKind),
    None,
    Complex(Type),
    Tuple(Types),
    Function(FunctionType),
    Vector(VectorType),
    /// An unranked tensor has no shape.
    Tensor {
        shape: Option<Shape>,
        element: Type,
        encoding: Option<Attr>,
    },
    MemRef(MemRefType),
    UnrankedMemRef {
        element: Type,
        space: Option<Attr>,
    },
    MmaMatrix(MmaMatrixType),

    Pointer {
        pointee: Type,
        class: StorageClass,
    },
    /// A stride of 0 means that none is given.
    Array {
        element: Type,
        length: u32,
        stride: u32,
    },
    RuntimeArray {
        element: Type,
        stride: u32,
    },
    Struct(StructType),
    /// A struct known by its name, which may be recursive. See [`Context::struct_body`].
    IdentifiedStruct(Name),
    Matrix {
        column: Type,
        columns: u32,
    },
    CooperativeMatrix(CooperativeMatrixType),
    Image(ImageType),
    SampledImage(Type),

    /// A type that is no more than a name and parameters, such as a SPIR-V type with no variant here. A container's
    /// parameters are its element type and its shape.
    Parametric {
        name: Name,
        parameters: Box<[Attr]>,
    },
    /// A type of a dialect that we do not know: all the text after its `!`.
    Opaque(Name),
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct FunctionType {
    pub inputs: Types,
    pub results: Types,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct VectorType {
    pub shape: Shape,
    /// Bit N is set when dimension N is scalable.
    pub scalable: u64,
    pub element: Type,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct MemRefType {
    pub shape: Shape,
    pub element: Type,
    /// Absent for the identity layout.
    pub layout: Option<Attr>,
    /// Absent for the default space, which is also what the integer 0 means.
    pub space: Option<Attr>,
}

#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct MmaMatrixType {
    pub rows: i64,
    pub columns: i64,
    pub element: Type,
    /// `AOp`, `BOp` or `COp`.
    pub operand: Name,
}

const fn signless(width: u32) -> TypeKind {
    TypeKind::Int { width, sign: Sign::Signless }
}

impl Type {
    pub const I1: Type = Type(0);
    pub const I8: Type = Type(1);
    pub const I16: Type = Type(2);
    pub const I32: Type = Type(3);
    pub const I64: Type = Type(4);
    pub const INDEX: Type = Type(5);
    pub const F16: Type = Type(6);
    pub const BF16: Type = Type(7);
    pub const F32: Type = Type(8);
    pub const F64: Type = Type(9);
    pub const NONE: Type = Type(10);

    pub(crate) const KNOWN: [TypeKind; 11] = [
        signless(1),
        signless(8),
        signless(16),
        signless(32),
        signless(64),
        TypeKind::Index,
        TypeKind::Float(FloatKind::F16),
        TypeKind::Float(FloatKind::BF16),
        TypeKind::Float(FloatKind::F32),
        TypeKind::Float(FloatKind::F64),
        TypeKind::None,
    ];
}

impl VectorType {
    /// The number of lanes over all dimensions. It saturates, so that a limit can be checked on it.
    pub fn lanes(&self) -> usize {
        self.shape.iter().fold(1usize, |lanes, &size| lanes.saturating_mul(size as usize))
    }
}

impl MemRefType {
    pub fn has_static_shape(&self) -> bool {
        !self.shape.contains(&DYNAMIC)
    }

    /// The strides and the offset, in elements; nothing for a layout that is not strided. A stride that does not fit
    /// 64 bits is [`DYNAMIC`].
    pub fn strides_and_offset(&self, cx: &Context) -> Option<(Shape, i64)> {
        match self.layout.map(|layout| cx.attr(layout)) {
            None => Some((self.row_major_strides(), 0)),
            Some(AttrKind::Strided { strides, offset }) => Some((strides.clone(), *offset)),
            Some(AttrKind::AffineMap(map)) if map.is_identity() => Some((self.row_major_strides(), 0)),
            Some(AttrKind::AffineMap(map)) => map.as_strides_and_offset(),
            Some(_) => None,
        }
    }

    pub fn row_major_strides(&self) -> Shape {
        let mut strides = Shape::from_elem(1, self.shape.len());
        for axis in (1..self.shape.len()).rev() {
            let (stride, size) = (strides[axis], self.shape[axis]);
            let open = stride == DYNAMIC || size == DYNAMIC;
            strides[axis - 1] = if open { DYNAMIC } else { stride.checked_mul(size).unwrap_or(DYNAMIC) };
        }
        strides
    }
}

impl Context {
    /// The signless integer type of a width.
    pub fn int_type(&self, width: u32) -> Type {
        match width {
            1 => Type::I1,
            32 => Type::I32,
            64 => Type::I64,
            _ => self.intern_type(signless(width)),
        }
    }

    pub fn vector_type(&self, shape: &[i64], element: Type) -> Type {
        self.intern_type(TypeKind::Vector(VectorType { shape: Shape::from_slice(shape), scalable: 0, element }))
    }

    pub fn function_type(&self, inputs: &[Type], results: &[Type]) -> Type {
        let (inputs, results) = (Types::from_slice(inputs), Types::from_slice(results));
        self.intern_type(TypeKind::Function(FunctionType { inputs, results }))
    }

    /// A memref with the identity layout.
    pub fn memref_type(&self, shape: &[i64], element: Type, space: Option<Attr>) -> Type {
        self.intern_type(TypeKind::MemRef(MemRefType { shape: Shape::from_slice(shape), element, layout: None, space }))
    }

    #[inline]
    pub fn as_vector(&self, ty: Type) -> Option<&VectorType> {
        if let TypeKind::Vector(vector) = self.ty(ty) { Some(vector) } else { None }
    }

    #[inline]
    pub fn as_memref(&self, ty: Type) -> Option<&MemRefType> {
        if let TypeKind::MemRef(memref) = self.ty(ty) { Some(memref) } else { None }
    }

    pub fn as_function(&self, ty: Type) -> Option<&FunctionType> {
        if let TypeKind::Function(function) = self.ty(ty) { Some(function) } else { None }
    }

    #[inline]
    pub fn as_float(&self, ty: Type) -> Option<FloatKind> {
        if let TypeKind::Float(kind) = self.ty(ty) { Some(*kind) } else { None }
    }

    /// The width of an integer type of any signedness. `index` has none.
    #[inline]
    pub fn int_width(&self, ty: Type) -> Option<u32> {
        if let TypeKind::Int { width, .. } = self.ty(ty) { Some(*width) } else { None }
    }

    /// The width of an integer or floating-point type.
    pub fn bit_width(&self, ty: Type) -> Option<u32> {
        self.int_width(ty).or_else(|| self.as_float(ty).map(FloatKind::width))
    }

    /// What a container holds directly; nothing for scalars, structs and pointers.
    pub fn element_type(&self, ty: Type) -> Option<Type> {
        match self.ty(ty) {
            TypeKind::Vector(VectorType { element, .. })
            | TypeKind::MemRef(MemRefType { element, .. })
            | TypeKind::MmaMatrix(MmaMatrixType { element, .. })
            | TypeKind::CooperativeMatrix(CooperativeMatrixType { element, .. })
            | TypeKind::Tensor { element, .. }
            | TypeKind::UnrankedMemRef { element, .. }
            | TypeKind::Array { element, .. }
            | TypeKind::RuntimeArray { element, .. }
            | TypeKind::Matrix { column: element, .. }
            | TypeKind::Complex(element) => Some(*element),
            TypeKind::Parametric { parameters, .. } => self.type_value(*parameters.first()?),
            _ => None,
        }
    }

    /// The type of one lane of a vector, tensor or cooperative matrix; any other type is its own lane.
    #[inline]
    pub fn lane_type(&self, ty: Type) -> Type {
        match self.ty(ty) {
            TypeKind::Vector(VectorType { element, .. })
            | TypeKind::CooperativeMatrix(CooperativeMatrixType { element, .. })
            | TypeKind::Tensor { element, .. } => *element,
            _ => ty,
        }
    }

    /// A type shaped like `ty` whose lanes are `lane`.
    pub fn with_lane_type(&self, ty: Type, lane: Type) -> Type {
        self.intern_type(match self.ty(ty) {
            TypeKind::Vector(vector) => TypeKind::Vector(VectorType { element: lane, ..vector.clone() }),
            TypeKind::CooperativeMatrix(matrix) => {
                TypeKind::CooperativeMatrix(CooperativeMatrixType { element: lane, ..*matrix })
            }
            TypeKind::Tensor { shape, encoding, .. } => {
                TypeKind::Tensor { shape: shape.clone(), element: lane, encoding: *encoding }
            }
            _ => return lane,
        })
    }

    /// The shape of a vector, a ranked tensor or a ranked memref.
    pub fn shape(&self, ty: Type) -> Option<&[i64]> {
        match self.ty(ty) {
            TypeKind::Vector(VectorType { shape, .. }) | TypeKind::MemRef(MemRefType { shape, .. }) => Some(shape),
            TypeKind::Tensor { shape, .. } => shape.as_deref(),
            TypeKind::Parametric { parameters, .. } => match self.attr(*parameters.get(1)?) {
                AttrKind::DenseArray { values, .. } => Some(values),
                _ => None,
            },
            _ => None,
        }
    }
}
