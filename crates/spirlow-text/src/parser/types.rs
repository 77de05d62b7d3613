//! Types.

use rustc_hash::FxHashMap;
use spirlow_dialects::spell_type;
use spirlow_dialects::spv::raw;
use spirlow_ir::{Attr, AttrKind, DYNAMIC, FloatKind, FunctionType, Loc, MemRefType, MmaMatrixType, Result, Shape};
use spirlow_ir::{Sign, Type, TypeKind, Types, VectorType, bail};

use super::Parser;

/// The longest spelling that is remembered.
const REMEMBERED_BYTES: usize = 512;
const MAX_INTEGER_WIDTH: u32 = (1 << 24) - 1;

/// The types in angle brackets that were read so far, by their spelling.
#[derive(Default)]
pub(super) struct SpelledTypes<'a> {
    all: FxHashMap<&'a [u8], Type>,
    last: Option<(&'a [u8], Type)>,
}

impl<'a> Parser<'a> {
    pub fn ty(&mut self) -> Result<Type> {
        let (ty, length) = match *self.rest() {
            [b'f', b'3', b'2', ..] => (Type::F32, 3),
            [b'i', b'3', b'2', ..] => (Type::I32, 3),
            [b'i', b'n', b'd', b'e', b'x', ..] => (Type::INDEX, 5),
            [b'f', b'1', b'6', ..] => (Type::F16, 3),
            [b'i', b'6', b'4', ..] => (Type::I64, 3),
            [b'm' | b'v' | b't' | b'!', ..] if self.aliases.depth == 0 => return self.remembered_type(),
            _ => return self.nested(Self::any_type),
        };
        let end = self.position + length;
        if self.word_end(end) != end {
            return self.nested(Self::any_type);
        }
        self.advance_to(end);
        Ok(ty)
    }

    /// Programs spell the same few shaped types again and again, and comparing is cheaper than reading.
    #[inline(never)]
    fn remembered_type(&mut self) -> Result<Type> {
        let (start, expanded_before) = (self.position, self.aliases.expanded_bytes);
        let last = self.spelled_types.last.filter(|last| self.rest().starts_with(last.0));
        let spelling = last.map_or_else(|| bracketed_prefix(self.rest()), |last| last.0);
        if let Some(ty) = last.map(|last| last.1).or_else(|| self.spelled_types.all.get(spelling).copied()) {
            self.spelled_types.last = Some((spelling, ty));
            self.advance_to(start + spelling.len());
            return Ok(ty);
        }
        let ty = self.nested(Self::any_type)?;
        let expansion = self.aliases.expanded_bytes - expanded_before;
        if self.previous_end == start + spelling.len() && expansion <= REMEMBERED_BYTES {
            self.spelled_types.all.insert(spelling, ty);
        }
        Ok(ty)
    }

    /// Whether a type starts at the next token.
    pub fn at_type(&self) -> bool {
        let word = self.peek_keyword();
        matches!(self.peek(), b'(' | b'!')
            || matches!(word, "f32" | "index" | "none" | "complex" | "tuple" | "vector" | "tensor" | "memref")
            || integer_keyword(word).is_some()
            || FloatKind::from_name(word).is_some()
    }

    /// `: type`
    #[inline]
    pub fn colon_type(&mut self) -> Result<Type> {
        self.expect(":")?;
        self.ty()
    }

    /// One type or more, with commas between them.
    pub fn types(&mut self) -> Result<Types> {
        let mut types = Types::new();
        self.comma_list(|p| p.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    /// `: type, type`
    pub fn colon_types(&mut self) -> Result<Types> {
        self.expect(":")?;
        self.types()
    }

    /// `(type, type)`, which may be empty.
    pub fn parenthesized_types(&mut self) -> Result<Types> {
        let mut types = Types::new();
        self.list("(", ")", |p| p.ty().map(|ty| types.push(ty)))?;
        Ok(types)
    }

    /// What follows an arrow: one type, or any number in parentheses.
    pub fn result_types(&mut self) -> Result<Types> {
        if self.at("(") { self.parenthesized_types() } else { Ok(Types::from_slice(&[self.ty()?])) }
    }

    /// `-> type`, `-> (type, type)`, or nothing.
    pub fn optional_arrow_types(&mut self) -> Result<Types> {
        if self.eat("->") { self.result_types() } else { Ok(Types::new()) }
    }

    /// A type that must be a function type.
    pub fn function_type(&mut self) -> Result<&'a FunctionType> {
        let (loc, ty) = (self.loc(), self.ty()?);
        match self.cx.as_function(ty) {
            Some(function) => Ok(function),
            None => bail!(loc, "invalid kind of type specified: expected a function type"),
        }
    }

    #[inline(never)]
    fn any_type(&mut self) -> Result<Type> {
        let loc = self.loc();
        let kind = match self.peek_keyword() {
            "" if self.peek() == b'!' => return self.dialect_type(),
            "" if self.peek() == b'(' => self.signature_type()?,
            word @ ("complex" | "tuple" | "vector" | "tensor" | "memref") => {
                self.advance_to(self.position + word.len());
                self.expect("<")?;
                let kind = match word {
                    "complex" => self.complex_type()?,
                    "tuple" => TypeKind::Tuple(if self.at(">") { Types::new() } else { self.types()? }),
                    "vector" => self.vector_type(loc)?,
                    "tensor" => self.tensor_type()?,
                    _ => self.memref_type(loc)?,
                };
                self.expect(">").map(|()| kind)?
            }
            word => self.scalar_type(word)?,
        };
        Ok(self.cx.intern_type(kind))
    }

    fn scalar_type(&mut self, word: &str) -> Result<TypeKind> {
        let kind = match (word, integer_keyword(word)) {
            ("index", _) => TypeKind::Index,
            ("none", _) => TypeKind::None,
            (_, Some((sign, digits))) => match digits.parse() {
                Ok(width @ ..=MAX_INTEGER_WIDTH) => TypeKind::Int { width, sign },
                _ => return self.error(format!("integer bitwidth is limited to {MAX_INTEGER_WIDTH} bits")),
            },
            _ => TypeKind::Float(FloatKind::from_name(word).map_or_else(|| self.expected("non-function type"), Ok)?),
        };
        self.advance_to(self.position + word.len());
        Ok(kind)
    }

    fn signature_type(&mut self) -> Result<TypeKind> {
        let inputs = self.parenthesized_types()?;
        if !self.eat("->") {
            return self.expected("'->' in function type");
        }
        Ok(TypeKind::Function(FunctionType { inputs, results: self.result_types()? }))
    }

    fn complex_type(&mut self) -> Result<TypeKind> {
        let (loc, part) = (self.loc(), self.ty()?);
        if self.cx.bit_width(part).is_none() {
            bail!(loc, "invalid element type for complex");
        }
        Ok(TypeKind::Complex(part))
    }

    /// `4x?x`: sizes, each with the `x` after it.
    pub fn dimensions(&mut self) -> Result<Shape> {
        let mut shape = Shape::new();
        while self.peek().is_ascii_digit() || self.at("?") {
            shape.push(if self.eat("?") { DYNAMIC } else { self.dimension()? });
            self.expect_x()?;
        }
        Ok(shape)
    }

    /// A size in decimal, so that `0x4` is two sizes.
    pub fn dimension(&mut self) -> Result<i64> {
        let end = self.end_of(self.position, |byte| byte.is_ascii_digit());
        let Ok(size) = self.text[self.position..end].parse() else { return self.error("invalid dimension") };
        self.advance_to(end);
        Ok(size)
    }

    /// The `x` after a size, which the next size or a type may follow with no space.
    pub fn expect_x(&mut self) -> Result<()> {
        if self.peek() != b'x' {
            return self.expected("'x' in dimension list");
        }
        self.advance_to(self.position + 1);
        Ok(())
    }

    /// The same, or `*x` for no shape.
    pub fn dimensions_or_star(&mut self) -> Result<Option<Shape>> {
        if self.eat("*") { self.expect_x().map(|()| None) } else { self.dimensions().map(Some) }
    }

    fn vector_type(&mut self, loc: Loc) -> Result<TypeKind> {
        let (mut shape, mut scalable) = (Shape::new(), 0);
        while self.peek().is_ascii_digit() || self.at("[") {
            let bracketed = self.eat("[");
            if bracketed && shape.len() >= 64 {
                return self.error("only the first 64 dimensions of a vector may be scalable");
            }
            scalable |= u64::from(bracketed) << (shape.len() % 64);
            shape.push(self.dimension()?);
            if bracketed {
                self.expect("]")?;
            }
            self.expect_x()?;
        }
        let element = self.ty()?;
        if shape.contains(&0) {
            bail!(loc, "vector types must have positive constant sizes");
        }
        if !matches!(
            self.cx.ty(element),
            TypeKind::Int { .. } | TypeKind::Index | TypeKind::Float(_) | TypeKind::Opaque(_)
        ) {
            bail!(loc, "vector elements must be int/index/float type, not '{}'", spell_type(self.cx, element));
        }
        Ok(TypeKind::Vector(VectorType { shape, scalable, element }))
    }

    fn tensor_type(&mut self) -> Result<TypeKind> {
        let shape = self.dimensions_or_star()?;
        let (loc, element) = (self.loc(), self.ty()?);
        let encoding = self.eat(",").then(|| self.attr()).transpose()?;
        use TypeKind::{Function, MemRef, Tensor, Tuple, UnrankedMemRef};
        if matches!(self.cx.ty(element), Function(_) | MemRef(_) | UnrankedMemRef { .. } | Tensor { .. } | Tuple(_))
            || element == Type::NONE
        {
            bail!(loc, "invalid tensor element type: '{}'", spell_type(self.cx, element));
        } else if shape.is_none() && encoding.is_some() {
            bail!(loc, "cannot apply encoding to unranked tensor");
        }
        Ok(TypeKind::Tensor { shape, element, encoding })
    }

    fn memref_type(&mut self, loc: Loc) -> Result<TypeKind> {
        let shape = self.dimensions_or_star()?;
        let (element_loc, element) = (self.loc(), self.ty()?);
        use TypeKind::{Function, Tensor, Tuple};
        if matches!(self.cx.ty(element), Function(_) | Tensor { .. } | Tuple(_) | TypeKind::None) {
            bail!(element_loc, "invalid memref element type");
        }
        let (mut layout, mut space) = (None, None);
        while self.eat(",") {
            let attr = self.attr()?;
            match (self.layout_rank(attr), &shape) {
                (None, _) if space.is_some() => bail!(loc, "multiple memory spaces specified in memref type"),
                (None, _) => space = Some(attr),
                (Some(_), None) => bail!(loc, "cannot have affine map for unranked memref type"),
                (Some(_), _) if space.is_some() => bail!(loc, "expected memory space to be last in memref type"),
                (Some(rank), Some(shape)) if rank != shape.len() => match self.cx.as_affine_map(attr) {
                    Some(_) => {
                        bail!(loc, "memref layout mismatch between rank and affine map: {} != {rank}", shape.len())
                    }
                    None => bail!(loc, "expected the number of strides to match the rank"),
                },
                (Some(_), _) => layout = Some(attr),
            }
        }
        let layout = layout.filter(|&layout| !self.cx.as_affine_map(layout).is_some_and(|map| map.is_identity()));
        let space = space.filter(|&space| self.cx.int_value(space) != Some(0));
        Ok(match shape {
            Some(shape) => TypeKind::MemRef(MemRefType { shape, element, layout, space }),
            None => TypeKind::UnrankedMemRef { element, space },
        })
    }

    /// The rank that a layout is for; nothing for any other attribute.
    fn layout_rank(&self, attr: Attr) -> Option<usize> {
        match self.cx.attr(attr) {
            AttrKind::AffineMap(map) => Some(map.dims as usize),
            AttrKind::Strided { strides, .. } => Some(strides.len()),
            _ => None,
        }
    }

    fn dialect_type(&mut self) -> Result<Type> {
        let (start, loc) = (self.position, self.loc());
        let Some(symbol) = self.dialect_symbol()? else {
            let aliased = self.alias(self.text_since(start), loc)?;
            return Ok(self.cx.type_value(aliased).unwrap_or(Type::NONE));
        };
        let ty = match (symbol.dialect, symbol.mnemonic) {
            ("spirv", mnemonic) => crate::spirv::parse_type(self, mnemonic)?,
            ("gpu", "mma_matrix") => self.mma_matrix_type(loc)?,
            ("spirlow", "type") => {
                let symbol = self.expect("<").and_then(|()| self.symbol())?;
                self.expect(">").map(|()| raw::declared_type(self.cx, symbol))?
            }
            _ => {
                let text = self.opaque_symbol(&symbol)?;
                return Ok(self.cx.intern_type(TypeKind::Opaque(self.cx.name(&text[1..]))));
            }
        };
        if symbol.bracketed { self.expect(">").map(|()| ty) } else { Ok(ty) }
    }

    /// `<16x16xf16, "AOp">`
    fn mma_matrix_type(&mut self, loc: Loc) -> Result<Type> {
        self.expect("<")?;
        let (shape, element) = (self.dimensions()?, self.ty()?);
        self.expect(",")?;
        let operand = self.string()?;
        self.expect(">")?;
        let [rows @ (0..), columns @ (0..)] = *shape else {
            bail!(loc, "MMAMatrixType must have exactly two dimensions")
        };
        if !matches!(self.cx.text(operand), "AOp" | "BOp" | "COp") {
            bail!(loc, "operand expected to be one of AOp, BOp or COp");
        } else if self.cx.bit_width(element).is_none() {
            bail!(loc, "MMAMatrixType elements must be integers or floats");
        }
        Ok(self.cx.intern_type(TypeKind::MmaMatrix(MmaMatrixType { rows, columns, element, operand })))
    }
}

/// The signedness and the digits of `i32`, `si8` or `ui64`.
pub(super) fn integer_keyword(word: &str) -> Option<(Sign, &str)> {
    let (sign, digits) = match word.split_once('i')? {
        ("", digits) => (Sign::Signless, digits),
        ("s", digits) => (Sign::Signed, digits),
        ("u", digits) => (Sign::Unsigned, digits),
        _ => return None,
    };
    (!digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())).then_some((sign, digits))
}

/// The text up to the `>` that seems to close its first `<`; empty if the line has none nearby.
fn bracketed_prefix(text: &[u8]) -> &[u8] {
    let mut depth = 0;
    for (index, &byte) in text.iter().enumerate().take(REMEMBERED_BYTES) {
        match byte {
            b'<' => depth += 1,
            b'>' if text[index - 1] == b'-' => {}
            b'>' if depth <= 1 => return &text[..=index],
            b'>' => depth -= 1,
            b'\n' => break,
            _ => {}
        }
    }
    &[]
}
