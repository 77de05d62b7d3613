//! Numbers, strings and names.

use spirlow_ir::{FloatKind, Name, Sign, Type, TypeKind};

use super::Speller;

/// Whether a name needs no quotes.
pub fn is_bare_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_alphabetic() || first == '_')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'.'))
}

impl Speller<'_> {
    pub fn unsigned(&mut self, mut value: u64) {
        let (mut digits, mut start) = ([0; 20], 20);
        while value > 0 || start == 20 {
            start -= 1;
            digits[start] = b'0' + (value % 10) as u8;
            value /= 10;
        }
        self.out.extend(digits[start..].iter().map(|&digit| char::from(digit)));
    }

    pub fn signed(&mut self, value: i64) {
        self.text(if value < 0 { "-" } else { "" });
        self.unsigned(value.unsigned_abs());
    }

    /// The integer, boolean or float of type `ty` that has these bits.
    pub fn scalar(&mut self, ty: Type, bits: u64) {
        match *self.cx.ty(ty) {
            _ if ty == Type::I1 => self.text(if bits & 1 != 0 { "true" } else { "false" }),
            TypeKind::Float(kind) => self.float(kind, bits),
            TypeKind::Int { sign: Sign::Unsigned, .. } => self.unsigned(self.cx.wrap_int(ty, bits as i64) as u64),
            _ => self.signed(self.cx.wrap_int(ty, bits as i64)),
        }
    }

    /// Six digits where they give the value back, else enough digits, else its bits.
    fn float(&mut self, kind: FloatKind, bits: u64) {
        let value = kind.to_f64(bits);
        if value.is_finite() {
            let sign = if value.is_sign_negative() { "-" } else { "" };
            let short = format!("{:.5e}", value.abs());
            if short.parse::<f64>().is_ok_and(|short| kind.to_bits(short.copysign(value)) == bits) {
                let (mantissa, exponent) = split_exponent(&short);
                return write!(self, "{sign}{mantissa}0e{exponent:+03}");
            }
            if let Some(text) = long_decimal(value.abs(), kind.width()) {
                return write!(self, "{sign}{text}");
            }
        }
        write!(self, "0x{:X}", if kind == FloatKind::TF32 { bits >> 13 } else { bits });
    }

    pub fn string(&mut self, text: &str) {
        self.bytes(text.as_bytes());
    }

    /// A string literal. All but printable ASCII is escaped.
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.text("\"");
        for &byte in bytes {
            match byte {
                b'\\' => self.text("\\\\"),
                b' '..=b'~' if byte != b'"' => self.out.push(byte.into()),
                _ => {
                    self.text("\\");
                    self.hex_byte(byte);
                }
            }
        }
        self.text("\"");
    }

    pub(super) fn hex_byte(&mut self, byte: u8) {
        self.out.extend([byte >> 4, byte & 15].map(|digit| char::from(b"0123456789ABCDEF"[usize::from(digit)])));
    }

    /// A name as it is where that reads back, else in quotes.
    pub fn name(&mut self, name: Name) {
        let text = self.cx.text(name);
        if is_bare_name(text) { self.text(text) } else { self.string(text) }
    }

    /// `@name`
    pub fn symbol(&mut self, name: Name) {
        self.text("@");
        self.name(name);
    }
}

fn split_exponent(scientific: &str) -> (&str, i32) {
    let (mantissa, exponent) = scientific.split_once('e').unwrap_or((scientific, "0"));
    (mantissa, exponent.parse().unwrap_or(0))
}

/// All the digits that tell floats of a width apart. A whole number of that many digits or fewer has no such form,
/// as it would have no point, except in the widths whose bits we do not hold.
fn long_decimal(magnitude: f64, width: u32) -> Option<String> {
    let precision: i32 = if width <= 32 { 9 } else { 17 };
    let scientific = format!("{magnitude:.*e}", precision as usize - 1);
    let (mantissa, exponent) = split_exponent(&scientific);
    let digits = mantissa.replace('.', "");
    let digits = digits.trim_end_matches('0');
    let trailing_zeros = exponent + 1 - digits.len() as i32;
    if exponent < -3 || trailing_zeros > 3 || exponent >= precision || width > 64 {
        let (first, rest) = digits.split_at_checked(1)?;
        Some(format!("{first}.{rest:0<1}E{exponent:+}"))
    } else if exponent < 0 {
        Some(format!("0.{}{digits}", "0".repeat((-exponent - 1) as usize)))
    } else {
        let (whole, fraction) = digits.split_at_checked(exponent as usize + 1).filter(|_| trailing_zeros < 0)?;
        Some(format!("{whole}.{fraction}"))
    }
}

#[cfg(test)]
mod tests {
    use spirlow_ir::{Context, Type};

    use crate::spell_attr;

    #[test]
    fn floats_take_the_shortest_of_their_forms() {
        let cx = Context::new();
        let spelled = |value| spell_attr(&cx, cx.float_attr(Type::F32, value)).to_string();
        assert_eq!(spelled(-0.0), "-0.000000e+00 : f32");
        assert_eq!(spelled(0.1), "1.000000e-01 : f32");
        assert_eq!(spelled(1.0 / 3.0), "0.333333343 : f32");
        assert_eq!(spelled(f32::MAX.into()), "3.40282347E+38 : f32");
        assert_eq!(spelled(16_777_215.0), "0x4B7FFFFF : f32");
        assert_eq!(spelled(f64::NEG_INFINITY), "0xFF800000 : f32");
    }
}
