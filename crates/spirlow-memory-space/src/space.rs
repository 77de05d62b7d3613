//! A memory space as a map sees it: a plain value that needs no IR.

use std::fmt;

use spirlow_ir::{Attr, AttrKind, Context};

/// The memory-space attribute of a memref. It prints as MLIR spells it.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
#[non_exhaustive]
pub enum MemorySpace {
    /// An integer of any type. A memref with no memory space is in space 0, as in MLIR.
    Number(i64),
    /// A string, such as `"scratch"`.
    String(String),
    /// An attribute of a dialect, known or not, such as `#acme.space<tile, 2>`.
    Dialect(DialectAttribute),
    /// Any other attribute, such as a dictionary, as MLIR prints it.
    Other(String),
}

/// An attribute of a dialect: a name, and the parameters between its angle brackets.
#[derive(Clone, PartialEq, Eq, Hash, Debug)]
pub struct DialectAttribute {
    name: String,
    parameters: Vec<String>,
}

impl DialectAttribute {
    /// The dialect and the mnemonic, such as `acme.space`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What stands between the commas. Outside strings, spaces are left only between words: `bank = 2` is `bank=2`.
    pub fn parameters(&self) -> Vec<&str> {
        self.parameters.iter().map(String::as_str).collect()
    }
}

impl MemorySpace {
    /// The space of a memref that names none.
    pub const ABSENT: Self = Self::Number(0);

    /// `#name<parameters>`, as in `MemorySpace::dialect("acme.space", ["tile", "2"])`.
    pub fn dialect(name: &str, parameters: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let parameters = parameters.into_iter().flat_map(|text| split_parameters(text.as_ref())).collect();
        Self::Dialect(DialectAttribute { name: name.into(), parameters })
    }

    /// The parameters, if this is the dialect attribute called `name`.
    ///
    /// ```
    /// # use spirlow_memory_space::MemorySpace;
    /// let space = MemorySpace::dialect("acme.space", ["tile", "2"]);
    /// assert!(matches!(space.parameters_of("acme.space").as_deref(), Some(["tile", _])));
    /// ```
    pub fn parameters_of(&self, name: &str) -> Option<Vec<&str>> {
        match self {
            Self::Dialect(attribute) if attribute.name == name => Some(attribute.parameters()),
            _ => None,
        }
    }

    #[doc(hidden)]
    pub fn from_attr(cx: &Context, attr: Option<Attr>) -> Self {
        let Some(attr) = attr else { return Self::ABSENT };
        match *cx.attr(attr) {
            AttrKind::Int { value, .. } => Self::Number(value),
            AttrKind::String(text) => Self::String(cx.text(text).into()),
            AttrKind::Opaque { text, ty: None } => Self::from_text(cx.text(text)),
            _ => Self::from_text(&spirlow_dialects::spell_attr(cx, attr).to_string()),
        }
    }

    fn from_text(text: &str) -> Self {
        let dialect_attribute = || {
            let (name, body) = split_name(text.strip_prefix('#')?)?;
            if name.contains('.') {
                return Some(Self::dialect(name, [body]));
            }
            // `#acme<space<tile>>` is the long way to write `#acme.space<tile>`.
            Some(match split_name(body.trim()).filter(|(mnemonic, _)| !mnemonic.is_empty()) {
                Some((mnemonic, body)) => Self::dialect(&format!("{name}.{mnemonic}"), [body]),
                None => Self::dialect(name, [body]),
            })
        };
        dialect_attribute().unwrap_or_else(|| Self::Other(text.into()))
    }
}

fn in_word(letter: char) -> bool {
    letter.is_alphanumeric() || "_$.".contains(letter)
}

/// The name and the body of `name` or `name<body>`.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = text.split_at(text.find(|letter| !in_word(letter)).unwrap_or(text.len()));
    if rest.is_empty() {
        Some((name, ""))
    } else {
        Some((name, rest.trim_start().strip_prefix('<')?.strip_suffix('>')?))
    }
}

/// Splits at the commas that are outside brackets and strings, and drops the spaces that mean nothing.
fn split_parameters(body: &str) -> Vec<String> {
    let (mut parameters, mut current) = (Vec::new(), String::new());
    let (mut depth, mut after_space, mut letters) = (0usize, false, body.chars());
    while let Some(letter) = letters.next() {
        match letter {
            ',' if depth == 0 => parameters.push(std::mem::take(&mut current)),
            _ if letter.is_whitespace() => {}
            '"' => {
                current.push(letter);
                while let Some(quoted) = letters.next() {
                    current.push(quoted);
                    match quoted {
                        '"' => break,
                        '\\' => current.extend(letters.next()),
                        _ => {}
                    }
                }
            }
            _ => {
                match letter {
                    '<' | '(' | '[' | '{' => depth += 1,
                    '>' if current.ends_with('-') => {}
                    '>' | ')' | ']' | '}' => depth = depth.saturating_sub(1),
                    _ if after_space && in_word(letter) && current.ends_with(in_word) => current.push(' '),
                    _ => {}
                }
                current.push(letter);
            }
        }
        after_space = letter.is_whitespace();
    }
    if !(current.is_empty() && parameters.is_empty()) {
        parameters.push(current);
    }
    parameters
}

impl fmt::Display for MemorySpace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::String(text) => {
                let cx = Context::new();
                write!(f, "{}", spirlow_dialects::spell_attr(&cx, cx.string_attr(text)))
            }
            Self::Dialect(DialectAttribute { name, parameters }) if parameters.is_empty() => write!(f, "#{name}"),
            Self::Dialect(DialectAttribute { name, parameters }) => write!(f, "#{name}<{}>", parameters.join(", ")),
            Self::Other(text) => f.write_str(text),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_attribute_are_equal() {
        let expected = MemorySpace::dialect("acme.space", ["tile", "2"]);
        for text in ["#acme.space<tile, 2>", "#acme.space< tile,\n\t2 >", "#acme<space<tile,2>>"] {
            assert_eq!(MemorySpace::from_text(text), expected, "{text}");
        }
        assert_eq!(expected.to_string(), "#acme.space<tile, 2>");
        assert_ne!(MemorySpace::from_text("#acme.space<tile 2>"), MemorySpace::from_text("#acme.space<tile2>"));
    }

    #[test]
    fn commas_inside_brackets_and_strings_do_not_split() {
        let space = MemorySpace::from_text(r#"#acme.space<[1, 2], "a, \" b", map = (d0, d1) -> (d0), last>"#);
        let expected = vec!["[1,2]", r#""a, \" b""#, "map=(d0,d1)->(d0)", "last"];
        assert_eq!(space.parameters_of("acme.space"), Some(expected));
        assert_eq!(space.parameters_of("acme.other"), None);
    }

    #[test]
    fn an_attribute_may_have_no_parameters_or_no_mnemonic() {
        assert_eq!(MemorySpace::from_text("#acme.local").parameters_of("acme.local"), Some(vec![]));
        assert_eq!(MemorySpace::from_text(r#"#acme<"x y">"#).parameters_of("acme"), Some(vec![r#""x y""#]));
        assert_eq!(MemorySpace::from_text("{bank = 1}"), MemorySpace::Other("{bank = 1}".into()));
    }
}
