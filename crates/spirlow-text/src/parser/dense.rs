//! `dense<...>` and `array<...>`.

use spirlow_dialects::spell_type;
use spirlow_ir::{Attr, AttrKind, DYNAMIC, FloatKind, Loc, Result, Shape, Type, TypeKind, bail};

use super::Parser;
use super::literals::{Form, hex_byte};

/// The scalars of a literal, in the type that follows it.
struct Elements {
    part: Type,
    complex: bool,
    bits: Vec<u64>,
    /// Some are strings, or need more than 64 bits.
    opaque: bool,
}

impl Parser<'_> {
    /// The type of a literal of elements: the one that the caller knows, or else the one after a colon.
    pub(super) fn elements_type(&mut self, known: Option<Type>) -> Result<Type> {
        let ty = known.map_or_else(|| self.colon_type(), Ok)?;
        let loc = Loc::at(self.previous_end);
        match self.elements_shape(ty) {
            None => bail!(loc, "elements literal must be a shaped type"),
            Some(shape) if shape.contains(&DYNAMIC) => bail!(loc, "elements literal type must have static shape"),
            Some(_) => Ok(ty),
        }
    }

    fn elements_shape(&self, ty: Type) -> Option<Shape> {
        match self.cx.ty(ty) {
            TypeKind::CooperativeMatrix(matrix) => {
                Some(Shape::from_slice(&[matrix.rows.into(), matrix.columns.into()]))
            }
            _ => self.cx.shape(ty).map(Shape::from_slice),
        }
    }

    fn elements_of(&self, ty: Type) -> Elements {
        let element = self.cx.element_type(ty).unwrap_or(ty);
        let part = if let TypeKind::Complex(part) = self.cx.ty(element) { *part } else { element };
        Elements { part, complex: part != element, bits: Vec::new(), opaque: false }
    }

    /// What follows the keyword `dense` at `start`. The type is read first, since it says what the literal means.
    pub(super) fn dense_attr(&mut self, start: usize, known: Option<Type>) -> Result<Attr> {
        if !self.eat("<") {
            return self.expected("'<' after 'dense'");
        }
        let (loc, literal) = (Loc::at(start), self.position);
        self.skip_literal()?;
        let text = self.text_since(start);
        let ty = self.elements_type(known)?;
        let end = self.previous_end;
        let (mut elements, expected) = (self.elements_of(ty), self.elements_shape(ty).unwrap_or_default());

        self.advance_to(literal);
        if self.peek() == b'"' && (self.cx.bit_width(elements.part).is_some() || elements.part == Type::INDEX) {
            let bytes = self.hex_string()?;
            self.expect(">")?;
            self.advance_to(end);
            return Ok(self.elements_from_bytes(&bytes, ty, loc)?.unwrap_or_else(|| self.opaque_attr(text, Some(ty))));
        }
        if !self.at(">") {
            let shape = self.literal(&mut elements)?;
            if !shape.is_empty() && shape != expected {
                bail!(loc, "inferred shape of elements literal ({shape:?}) does not match type ({expected:?})");
            }
        } else if !expected.contains(&0) {
            bail!(loc, "parsed zero elements, but type ({}) expected at least 1", spell_type(self.cx, ty));
        }
        self.expect(">")?;
        self.advance_to(end);
        Ok(if elements.opaque { self.opaque_attr(text, Some(ty)) } else { self.cx.dense_attr(ty, elements.bits) })
    }

    /// Reads up to and past the `>` of a literal.
    fn skip_literal(&mut self) -> Result<()> {
        loop {
            self.advance_to(self.end_of(self.position, |byte| !matches!(byte, b'<' | b'>' | b'"' | b'/' | b':' | 0)));
            if self.peek() == b'"' {
                self.advance_to(self.string_end(self.position)?);
            } else if self.position == self.previous_end || self.at(">") {
                return self.expect(">");
            }
        }
    }

    /// One element or nested lists of them; gives their shape.
    fn literal(&mut self, elements: &mut Elements) -> Result<Shape> {
        if !self.at("[") {
            return self.element(elements).map(|()| Shape::new());
        }
        let (mut inner, mut count) = (None, 0);
        self.nested(|p| {
            p.list("[", "]", |p| {
                let shape = p.literal(elements)?;
                count += 1;
                if *inner.get_or_insert_with(|| shape.clone()) != shape {
                    return p.error("tensor literal is invalid; ranks are not consistent between elements");
                }
                Ok(())
            })
        })?;
        Ok([count].into_iter().chain(inner.unwrap_or_default()).collect())
    }

    fn element(&mut self, elements: &mut Elements) -> Result<()> {
        if !elements.complex {
            return self.scalar_element(elements);
        }
        self.expect("(")?;
        self.scalar_element(elements)?;
        self.expect(",")?;
        self.scalar_element(elements)?;
        self.expect(")")
    }

    fn scalar_element(&mut self, elements: &mut Elements) -> Result<()> {
        let (loc, part) = (self.loc(), elements.part);
        let bits = if self.at_number() {
            let number = self.number()?;
            if number.form == Form::Float && self.cx.as_float(part).is_none() {
                bail!(loc, "expected integer elements, but parsed floating-point");
            }
            self.number_bits(number, part)?
        } else if let Some(value) = ["false", "true"].into_iter().position(|word| self.eat(word)) {
            if self.cx.int_width(part) != Some(1) {
                bail!(loc, "expected i1 type for 'true' or 'false' values");
            }
            Some(value as u64)
        } else if self.peek() == b'"' && self.cx.bit_width(part).is_none() {
            self.string_bytes().map(|_| None)?
        } else {
            return self.error("expected element literal of primitive type");
        };
        elements.opaque |= bits.is_none();
        elements.bits.extend(bits);
        Ok(())
    }

    /// `"0x00FF"`
    pub(super) fn hex_string(&mut self) -> Result<Vec<u8>> {
        let (loc, text) = (self.loc(), self.string_bytes()?);
        let digits = text.strip_prefix(b"0x").filter(|digits| digits.len() % 2 == 0);
        match digits.and_then(|digits| digits.chunks(2).map(|pair| hex_byte(pair[0], pair[1])).collect()) {
            Some(bytes) => Ok(bytes),
            None => bail!(loc, "expected string containing hex digits starting with `0x`"),
        }
    }

    /// The elements of `ty`, or one for all, from little-endian bytes. Nothing if they are wider than 64 bits.
    pub(super) fn elements_from_bytes(&self, bytes: &[u8], ty: Type, loc: Loc) -> Result<Option<Attr>> {
        let Elements { part, complex, .. } = self.elements_of(ty);
        let shape = self.elements_shape(ty).unwrap_or_default();
        let count = shape.iter().fold(1usize, |count, &size| count.saturating_mul(size as usize));
        let (size, parts) = (self.cx.bit_width(part).unwrap_or(64).div_ceil(8) as usize, 1 + usize::from(complex));
        let shift = if self.cx.as_float(part) == Some(FloatKind::TF32) { 13 } else { 0 };
        let bits = match bytes {
            _ if !(1..=8).contains(&size) => return Ok(None),
            [all @ (0 | 0xff)] if part == Type::I1 => vec![u64::from(*all)],
            _ if part == Type::I1 && bytes.len() == count.div_ceil(8) => {
                (0..count).map(|index| u64::from(bytes[index / 8] >> (index % 8))).collect()
            }
            _ if bytes.len() == size * parts || bytes.len() == count.saturating_mul(size * parts) => {
                let scalar = |bytes: &[u8]| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
                bytes.chunks(size).map(|bytes| scalar(bytes) << shift).collect()
            }
            _ => bail!(loc, "elements hex data size is invalid for provided type: {}", spell_type(self.cx, ty)),
        };
        Ok(Some(self.cx.dense_attr(ty, bits)))
    }

    /// What follows the keyword `array`.
    pub(super) fn dense_array_attr(&mut self) -> Result<Attr> {
        self.expect("<")?;
        let (loc, part) = (self.loc(), self.ty()?);
        if !matches!(self.cx.bit_width(part), Some(1 | 8 | 16 | 32 | 64)) {
            bail!(loc, "expected integer or float type of 1, 8, 16, 32 or 64 bits");
        }
        let mut elements = self.elements_of(part);
        if self.eat(":") {
            self.comma_list(|p| p.scalar_element(&mut elements))?;
        }
        self.expect(">")?;
        let values = elements.bits.iter().map(|&bits| self.cx.wrap_int(part, bits as i64)).collect();
        Ok(self.cx.intern_attr(AttrKind::DenseArray { element: part, values }))
    }
}
