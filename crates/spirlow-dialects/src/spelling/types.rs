//! The builtin types.

use spirlow_ir::{Attr, DYNAMIC, Sign, Type, TypeKind};

use super::Speller;

impl Speller<'_> {
    pub fn ty(&mut self, ty: Type) {
        let cx = self.cx;
        match cx.ty(ty) {
            TypeKind::Int { width, sign } => {
                self.text(match sign {
                    Sign::Signless => "i",
                    Sign::Signed => "si",
                    Sign::Unsigned => "ui",
                });
                self.unsigned(u64::from(*width));
            }
            TypeKind::Index => self.text("index"),
            TypeKind::Float(kind) => self.text(kind.name()),
            TypeKind::None => self.text("none"),
            TypeKind::Complex(part) => self.shaped("complex<", Some(&[]), *part, [None; 2]),
            TypeKind::Tuple(types) => {
                self.text("tuple<");
                self.types(types);
                self.text(">");
            }
            TypeKind::Function(function) => self.function_type(&function.inputs, &function.results),
            TypeKind::Vector(vector) => {
                self.text("vector<");
                for (axis, size) in vector.shape.iter().enumerate() {
                    if axis < 64 && vector.scalable >> axis & 1 != 0 {
                        write!(self, "[{size}]x");
                    } else {
                        write!(self, "{size}x");
                    }
                }
                self.ty(vector.element);
                self.text(">");
            }
            TypeKind::Tensor { shape, element, encoding } => {
                self.text("tensor<");
                self.dimensions(shape.as_deref());
                self.ty(*element);
                if let Some(encoding) = *encoding {
                    self.text(", ");
                    self.attr(encoding);
                }
                self.text(">");
            }
            TypeKind::MemRef(memref) => {
                self.shaped("memref<", Some(&memref.shape), memref.element, [memref.layout, memref.space]);
            }
            TypeKind::UnrankedMemRef { element, space } => self.shaped("memref<", None, *element, [None, *space]),
            TypeKind::MmaMatrix(matrix) => {
                self.text("!gpu.mma_matrix<");
                self.dimensions(Some(&[matrix.rows, matrix.columns]));
                self.ty(matrix.element);
                self.text(", ");
                self.string(cx.text(matrix.operand));
                self.text(">");
            }
            TypeKind::Opaque(text) => write!(self, "!{}", cx.text(*text)),
            _ => self.spirv_type(ty),
        }
    }

    /// `i32, f32`
    pub fn types(&mut self, types: &[Type]) {
        self.list(types.iter().copied(), Self::ty);
    }

    /// `(i32, f32) -> i1`
    pub fn function_type(&mut self, inputs: &[Type], results: &[Type]) {
        self.text("(");
        self.types(inputs);
        self.text(") -> ");
        self.result_types(results);
    }

    /// What follows an arrow: one type as it is, and any other number in parentheses.
    pub fn result_types(&mut self, results: &[Type]) {
        match *results {
            [only] if self.cx.as_function(only).is_none() => self.ty(only),
            _ => {
                self.text("(");
                self.types(results);
                self.text(")");
            }
        }
    }

    /// A size, stride or offset, which is `?` when it is dynamic.
    pub fn size(&mut self, size: i64) {
        if size == DYNAMIC { self.text("?") } else { self.signed(size) }
    }

    /// `4x?x`, or `*x` for no shape.
    pub fn dimensions(&mut self, shape: Option<&[i64]>) {
        let Some(shape) = shape else { return self.text("*x") };
        for &size in shape {
            self.size(size);
            self.text("x");
        }
    }

    fn shaped(&mut self, opening: &str, shape: Option<&[i64]>, element: Type, attrs: [Option<Attr>; 2]) {
        self.text(opening);
        self.dimensions(shape);
        self.ty(element);
        for attr in attrs.into_iter().flatten() {
            self.text(", ");
            self.attr_in_list(attr);
        }
        self.text(">");
    }
}
