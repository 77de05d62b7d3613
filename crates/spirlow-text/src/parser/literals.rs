//! Numbers, strings, symbols and enum cases.

use std::borrow::Cow;

use smallvec::SmallVec;
use spirlow_dialects::{Enum, find_enum, spell_type};
use spirlow_ir::{Attr, AttrKind, Diagnostic, FloatKind, Loc, Name, Result, Sign, Type, TypeKind, bail};

use super::Parser;

/// A number as it is written. What it means depends on a type that comes later.
#[derive(Clone, Copy)]
pub(super) struct Number<'a> {
    pub loc: Loc,
    negative: bool,
    pub form: Form,
    /// Without the sign and the `0x`.
    digits: &'a str,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    Decimal,
    Hexadecimal,
    Float,
}

impl Number<'_> {
    fn magnitude(&self) -> Option<u128> {
        match self.form {
            Form::Decimal if self.digits.len() < 20 => {
                Some(self.digits.bytes().fold(0, |value, digit| value * 10 + u64::from(digit - b'0')).into())
            }
            Form::Decimal => self.digits.parse().ok(),
            Form::Hexadecimal => u128::from_str_radix(self.digits, 16).ok(),
            Form::Float => None,
        }
    }

    fn to_i128(self) -> Option<i128> {
        let magnitude = self.magnitude()?;
        if self.negative { 0i128.checked_sub_unsigned(magnitude) } else { magnitude.try_into().ok() }
    }

    /// The number with its sign, in decimal if it fits 128 bits.
    pub fn spelling(&self) -> String {
        let sign = if self.negative { "-" } else { "" };
        match (self.magnitude(), self.form) {
            (Some(magnitude), Form::Decimal) => format!("{sign}{magnitude}"),
            (_, Form::Hexadecimal) => format!("{sign}0x{}", self.digits),
            _ => format!("{sign}{}", self.digits),
        }
    }
}

impl<'a> Parser<'a> {
    #[inline]
    pub(super) fn at_number(&self) -> bool {
        self.peek().is_ascii_digit() || self.at("-")
    }

    pub(super) fn number(&mut self) -> Result<Number<'a>> {
        let (loc, negative) = (self.loc(), self.eat("-"));
        let digits_end = |start| self.end_of(start, |byte| byte.is_ascii_digit());
        let (mut start, mut end, mut form) = (self.position, digits_end(self.position), Form::Decimal);
        if start == end {
            return self.expected("constant integer or floating point value");
        }
        if self.byte_at(end) == b'.' {
            (end, form) = (digits_end(end + 1), Form::Float);
            let exponent = end + 1 + usize::from(matches!(self.byte_at(end + 1), b'+' | b'-'));
            if matches!(self.byte_at(end), b'e' | b'E') && self.byte_at(exponent).is_ascii_digit() {
                end = digits_end(exponent);
            }
        } else if self.rest().starts_with(b"0x") && self.byte_at(start + 2).is_ascii_hexdigit() {
            (start, form) = (start + 2, Form::Hexadecimal);
            end = self.end_of(start, |byte| byte.is_ascii_hexdigit());
        }
        self.advance_to(end);
        Ok(Number { loc, negative, form, digits: &self.text[start..end] })
    }

    /// An integer that fits `T`, which is mostly `i64` or `u32`.
    pub fn integer<T: TryFrom<i128>>(&mut self) -> Result<T> {
        let loc = self.loc();
        T::try_from(self.wide_integer()?).map_err(|_| Diagnostic::error(loc, "integer value too large"))
    }

    pub fn optional_integer<T: TryFrom<i128>>(&mut self) -> Result<Option<T>> {
        self.at_number().then(|| self.integer()).transpose()
    }

    fn wide_integer(&mut self) -> Result<i128> {
        let loc = self.loc();
        match self.at_number().then(|| self.number()).transpose()? {
            Some(number) if number.form != Form::Float => Ok(number.to_i128().unwrap_or(i128::MAX)),
            _ => bail!(loc, "expected integer value"),
        }
    }

    /// The bits of a number as a value of type `ty`; nothing if the type is wider than 64 bits and needs them.
    pub(super) fn number_bits(&self, number: Number<'_>, ty: Type) -> Result<Option<u64>> {
        let (width, sign) = match *self.cx.ty(ty) {
            TypeKind::Float(kind) => return float_bits(number, kind),
            _ if number.form == Form::Float => {
                bail!(number.loc, "floating point value not valid for specified type '{}'", spell_type(self.cx, ty))
            }
            TypeKind::Int { width, sign } => (width, sign),
            TypeKind::Index => (64, Sign::Signed),
            _ => bail!(number.loc, "integer literal not valid for specified type '{}'", spell_type(self.cx, ty)),
        };
        if number.negative && sign == Sign::Unsigned {
            bail!(number.loc, "negative integer literal not valid for unsigned integer type");
        }
        let magnitude = number.magnitude();
        let needed = match magnitude {
            Some(0) => 0,
            Some(magnitude) if number.negative => 129 - (magnitude - 1).leading_zeros(),
            Some(magnitude) => 128 - magnitude.leading_zeros() + u32::from(sign == Sign::Signed),
            None => 129,
        };
        if needed > width {
            bail!(number.loc, "integer constant out of range for attribute of type '{}'", spell_type(self.cx, ty));
        }
        let value = number.to_i128().filter(|&value| width <= 64 || i64::try_from(value).is_ok());
        Ok(value.map(|value| value as u64))
    }

    /// The end of the string literal that starts at `start`.
    pub(super) fn string_end(&self, start: usize) -> Result<usize> {
        let mut position = start + 1;
        loop {
            match self.byte_at(position) {
                b'"' => return Ok(position + 1),
                b'\\' if matches!(self.byte_at(position + 1), b'"' | b'\\') => position += 2,
                byte if position < self.text.len() && !matches!(byte, b'\n' | b'\x0b' | b'\x0c') => position += 1,
                _ => bail!(Loc::at(start), "expected '\"' in string literal"),
            }
        }
    }

    /// A string literal, with its escapes resolved.
    pub(super) fn string_bytes(&mut self) -> Result<Cow<'a, [u8]>> {
        if self.peek() != b'"' {
            return self.error("expected string");
        }
        let (start, end) = (self.position, self.string_end(self.position)?);
        let mut rest = &self.text.as_bytes()[start + 1..end - 1];
        self.advance_to(end);
        if !rest.contains(&b'\\') {
            return Ok(Cow::Borrowed(rest));
        }
        let mut bytes = Vec::with_capacity(rest.len());
        while let Some(&first) = rest.first() {
            let (byte, length) = match *rest {
                [b'\\', escaped @ (b'"' | b'\\'), ..] => (Some(escaped), 2),
                [b'\\', b'n', ..] => (Some(b'\n'), 2),
                [b'\\', b't', ..] => (Some(b'\t'), 2),
                [b'\\', high, low, ..] => (hex_byte(high, low), 3),
                _ => ((first != b'\\').then_some(first), 1),
            };
            let Some(byte) = byte else { bail!(Loc::at(end - 1 - rest.len()), "unknown escape in string literal") };
            bytes.push(byte);
            rest = &rest[length..];
        }
        Ok(Cow::Owned(bytes))
    }

    /// A string literal that holds UTF-8.
    pub fn string(&mut self) -> Result<Name> {
        let loc = self.loc();
        match str::from_utf8(&self.string_bytes()?) {
            Ok(text) => Ok(self.cx.name(text)),
            Err(_) => bail!(loc, "this string must be valid UTF-8"),
        }
    }

    /// A string literal of any bytes, as an attribute.
    pub fn string_attr(&mut self) -> Result<Attr> {
        let bytes = self.string_bytes()?;
        Ok(match str::from_utf8(&bytes) {
            Ok(text) => self.cx.string_attr(text),
            Err(_) => self.cx.intern_attr(AttrKind::Bytes(bytes.into())),
        })
    }

    /// A bare word or a string literal.
    pub fn keyword_or_string(&mut self) -> Result<Name> {
        if self.peek() == b'"' { self.string() } else { Ok(self.cx.name(self.keyword()?)) }
    }

    /// `@name`
    pub fn symbol(&mut self) -> Result<Name> {
        if self.peek() != b'@' {
            return self.error("expected valid '@'-identifier for symbol name");
        }
        self.position += 1;
        if self.peek() != b'"' && self.peek_keyword().is_empty() {
            return self.error("@ identifier expected to start with letter or '_'");
        }
        self.keyword_or_string()
    }

    /// `@name`, as the string attribute that `sym_name` holds.
    pub fn symbol_name(&mut self) -> Result<Attr> {
        let name = self.symbol()?;
        Ok(self.cx.intern_attr(AttrKind::String(name)))
    }

    /// `@root::@nested`
    pub fn symbol_ref(&mut self) -> Result<Attr> {
        let mut path = SmallVec::from_slice(&[self.symbol()?]);
        while self.eat("::") {
            path.push(self.symbol()?);
        }
        Ok(self.cx.intern_attr(AttrKind::Symbol(path)))
    }

    /// The bare case, or flags, of the enum with this mnemonic.
    pub fn enum_value(&mut self, mnemonic: &str) -> Result<u32> {
        self.enum_cases(self.enum_named(mnemonic)?)
    }

    /// The same in quotes: `"Volatile|Aligned"`.
    pub fn quoted_enum_value(&mut self, mnemonic: &str) -> Result<u32> {
        self.quoted_enum_cases(self.enum_named(mnemonic)?)
    }

    /// The same in angle brackets: `<Workgroup>`.
    pub fn bracketed_enum_value(&mut self, mnemonic: &str) -> Result<u32> {
        self.expect("<")?;
        let value = self.enum_value(mnemonic)?;
        self.expect(">").map(|()| value)
    }

    fn enum_named(&self, mnemonic: &str) -> Result<&'static Enum> {
        find_enum(mnemonic).map_or_else(|| self.error(format!("unknown enum '{mnemonic}'")), Ok)
    }

    pub(super) fn enum_cases(&mut self, known: &Enum) -> Result<u32> {
        let mut value = 0;
        loop {
            let (loc, end) = (self.loc(), self.word_end(self.position));
            let word = &self.text[self.position..end];
            if word.is_empty() && self.peek() == b'"' {
                value |= self.quoted_enum_cases(known)?;
            } else {
                value |= enum_case(known, word, loc)?;
                self.advance_to(end);
            }
            if !known.separator().is_some_and(|separator| self.eat(separator.trim())) {
                return Ok(value);
            }
        }
    }

    pub(super) fn quoted_enum_cases(&mut self, known: &Enum) -> Result<u32> {
        let loc = self.loc();
        if self.peek() != b'"' {
            bail!(loc, "expected {} attribute specified as string", own_name(known));
        }
        let bytes = self.string_bytes()?;
        let text = String::from_utf8_lossy(&bytes);
        match known.separator() {
            Some(separator) => {
                text.split(separator.trim()).try_fold(0, |value, flag| Ok(value | enum_case(known, flag.trim(), loc)?))
            }
            None => enum_case(known, &text, loc),
        }
    }
}

fn own_name(known: &Enum) -> &'static str {
    known.mnemonic.split_once('.').map_or(known.mnemonic, |(_, name)| name)
}

fn enum_case(known: &Enum, word: &str, loc: Loc) -> Result<u32> {
    known.value(word).or_else(|| known.kind().and(word.parse().ok())).ok_or_else(|| {
        const SHOWN: usize = 24;
        let mut names: Vec<_> = known.all().map(|case| case.0).take(SHOWN + 1).collect();
        names.iter_mut().skip(SHOWN).for_each(|name| *name = "...");
        Diagnostic::error(loc, format!("invalid {} attribute specification: \"{word}\"", own_name(known)))
            .with_help(format!("expected one of: {}", names.join(", ")))
    })
}

pub(super) fn hex_byte(high: u8, low: u8) -> Option<u8> {
    Some((char::from(high).to_digit(16)? << 4 | char::from(low).to_digit(16)?) as u8)
}

fn float_bits(number: Number<'_>, kind: FloatKind) -> Result<Option<u64>> {
    match number.form {
        Form::Float => {
            let Ok(value) = number.digits.parse::<f64>() else { bail!(number.loc, "invalid floating point literal") };
            Ok(Some(kind.to_bits(if number.negative { -value } else { value })))
        }
        Form::Decimal => {
            Err(Diagnostic::error(number.loc, "unexpected decimal integer literal for a floating point value")
                .with_help("add a trailing dot to make the literal a float"))
        }
        Form::Hexadecimal if number.negative => {
            bail!(number.loc, "hexadecimal float literal should not have a leading minus")
        }
        Form::Hexadecimal => match number.magnitude().filter(|bits| 128 - bits.leading_zeros() <= kind.width()) {
            None => bail!(number.loc, "hexadecimal float constant out of range for type"),
            Some(_) if kind.width() > 64 => Ok(None),
            Some(bits) => Ok(Some((bits as u64) << if kind == FloatKind::TF32 { 13 } else { 0 })),
        },
    }
}
