//! The builtin attributes, and enums.

use spirlow_ir::{Attr, AttrKind, NamedAttr, Type, TypeKind};

use super::Speller;
use crate::find_enum;

/// Dense elements past this count are spelled as one hexadecimal string.
const LISTED_ELEMENTS: usize = 100;

impl Speller<'_> {
    /// An attribute in full.
    pub fn attr(&mut self, attr: Attr) {
        self.attr_without_type(attr);
        if let Some(ty) = self.cx.attr_type(attr).filter(|_| attr != Attr::TRUE && attr != Attr::FALSE) {
            self.text(" : ");
            self.ty(ty);
        }
    }

    /// An attribute as arrays hold it: without the type that its literal has anyway.
    pub fn attr_in_list(&mut self, attr: Attr) {
        match *self.cx.attr(attr) {
            AttrKind::Int { ty: Type::I64, value } => self.signed(value),
            AttrKind::Float { ty: Type::F64, bits } => {
                let start = self.out.len();
                self.scalar(Type::F64, bits);
                if self.out[start..].starts_with("0x") {
                    self.text(" : f64");
                }
            }
            _ => self.attr(attr),
        }
    }

    /// An attribute without its trailing `: type`.
    pub fn attr_without_type(&mut self, attr: Attr) {
        let cx = self.cx;
        match cx.attr(attr) {
            AttrKind::Unit => self.text("unit"),
            AttrKind::Int { ty, value } => self.scalar(*ty, *value as u64),
            AttrKind::Float { ty, bits } => self.scalar(*ty, *bits),
            AttrKind::BigInt { digits: text, .. } | AttrKind::Opaque { text, .. } => self.text(cx.text(*text)),
            AttrKind::String(text) => self.string(cx.text(*text)),
            AttrKind::Bytes(bytes) => self.bytes(bytes),
            AttrKind::Type(ty) => self.ty(*ty),
            AttrKind::Symbol(path) => {
                for (index, &name) in path.iter().enumerate() {
                    self.text(if index > 0 { "::" } else { "" });
                    self.symbol(name);
                }
            }
            AttrKind::Array(items) => {
                self.text("[");
                self.list(items.iter().copied(), Self::attr_in_list);
                self.text("]");
            }
            AttrKind::Dictionary(entries) => self.dictionary(entries),
            AttrKind::Dense { ty, bits } => self.dense(*ty, bits),
            AttrKind::DenseArray { element, values } => {
                self.text("array<");
                self.ty(*element);
                self.text(if values.is_empty() { "" } else { ": " });
                self.list(values, |speller, &value| speller.scalar(*element, value as u64));
                self.text(">");
            }
            AttrKind::AffineMap(_) | AttrKind::IntegerSet(_) => self.affine_attr(attr),
            AttrKind::Strided { strides, offset } => {
                self.text("strided<[");
                self.list(strides.iter().copied(), Self::size);
                self.text("]");
                if *offset != 0 {
                    self.text(", offset: ");
                    self.size(*offset);
                }
                self.text(">");
            }
            AttrKind::Enum { kind, value } => {
                match kind.split_once('.').filter(|_| find_enum(kind).is_some_and(|known| known.is_opaque())) {
                    Some((dialect, name)) => write!(self, "#{dialect}<{name} "),
                    None => write!(self, "#{kind}<"),
                }
                self.enum_value(kind, *value);
                self.text(">");
            }
            AttrKind::Record { .. } => self.record(attr),
        }
    }

    /// The bare case or flags of the enum with this mnemonic.
    pub fn enum_value(&mut self, mnemonic: &str, value: u32) {
        match find_enum(mnemonic) {
            Some(known) => known.spell(value, &mut self.out),
            None => self.unsigned(value.into()),
        }
    }

    /// `{flag, name = value}`, in the order given.
    pub fn dictionary(&mut self, entries: &[NamedAttr]) {
        self.text("{");
        self.list(entries, |speller, &(name, attr)| {
            speller.name(name);
            if attr != Attr::UNIT {
                speller.text(" = ");
                speller.attr(attr);
            }
        });
        self.text("}");
    }

    fn dense(&mut self, ty: Type, bits: &[u64]) {
        let cx = self.cx;
        let element = cx.element_type(ty).unwrap_or(ty);
        let (part, parts) = if let TypeKind::Complex(part) = cx.ty(element) { (*part, 2) } else { (element, 1) };
        let width = cx.bit_width(part).unwrap_or(64) as usize;
        self.text("dense<");
        if bits.len() == parts {
            self.element(part, bits);
        } else if bits.len() > LISTED_ELEMENTS * parts && matches!(width, 8 | 16 | 32 | 64) {
            self.text("\"0x");
            bits.iter().for_each(|bits| bits.to_le_bytes()[..width / 8].iter().for_each(|&byte| self.hex_byte(byte)));
            self.text("\"");
        } else if !bits.is_empty() {
            let shape = cx.shape(ty).unwrap_or_default();
            let mut position = vec![0; shape.len()];
            let mut closed = shape.len();
            self.list(bits.chunks(parts), |speller, element| {
                speller.out.extend(std::iter::repeat_n('[', closed));
                speller.element(part, element);
                closed = 0;
                for (index, size) in position.iter_mut().zip(shape).rev() {
                    *index += 1;
                    if *index < *size {
                        break;
                    }
                    *index = 0;
                    closed += 1;
                }
                speller.out.extend(std::iter::repeat_n(']', closed));
            });
        }
        self.text(">");
    }

    fn element(&mut self, part: Type, bits: &[u64]) {
        match *bits {
            [real, imaginary] => {
                self.text("(");
                self.scalar(part, real);
                self.text(",");
                self.scalar(part, imaginary);
                self.text(")");
            }
            _ => self.scalar(part, bits[0]),
        }
    }
}
