//! Attributes and dictionaries of them.

use rustc_hash::FxHashSet;
use spirlow_dialects::{find_enum, spell_attr, spell_type};
use spirlow_ir::{Attr, AttrKind, DYNAMIC, Diagnostic, Loc, Name, NamedAttr, Result, Shape, Type, bail};

use super::literals::Form;
use super::{OpState, Parser};

/// Up to this many entries, a search is the quickest way to find a duplicate.
const SEARCHED_ENTRIES: usize = 16;

impl Parser<'_> {
    /// An attribute in full.
    #[inline]
    pub fn attr(&mut self) -> Result<Attr> {
        if self.at_number() { self.number_attr(None) } else { self.nested(|p| p.any_attr(None)) }
    }

    /// An attribute whose type is known, so that no `: type` follows a number or elements.
    pub fn attr_of_type(&mut self, ty: Type) -> Result<Attr> {
        self.nested(|p| p.any_attr(Some(ty)))
    }

    /// Whether an attribute starts at the next token.
    pub fn at_attr(&self) -> bool {
        const KEYWORDS: &str =
            "true false unit dense sparse dense_resource array strided affine_map affine_set distinct";
        matches!(self.peek(), b'"' | b'@' | b'[' | b'{' | b'#')
            || self.at_number()
            || self.at_type()
            || KEYWORDS.split(' ').any(|keyword| self.at(keyword))
    }

    fn any_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        match self.peek() {
            b'"' => self.typed_string(ty),
            b'@' => self.symbol_ref(),
            b'#' => self.dialect_attr(ty),
            b'{' => self.dictionary(),
            b'[' => {
                let mut items = Vec::new();
                self.list("[", "]", |p| p.attr().map(|item| items.push(item)))?;
                Ok(self.cx.array_attr(items))
            }
            _ if self.at_number() => self.number_attr(ty),
            _ if self.at_type() => Ok(self.cx.type_attr(self.ty()?)),
            _ => self.keyword_attr(ty),
        }
    }

    fn keyword_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let (start, before) = (self.position, self.previous_end);
        match self.optional_keyword().unwrap_or_default() {
            "true" => Ok(Attr::TRUE),
            "false" => Ok(Attr::FALSE),
            "unit" => Ok(Attr::UNIT),
            "dense" => self.dense_attr(start, ty),
            "dense_resource" => self.resource_attr(start, ty),
            "array" => self.dense_array_attr(),
            "strided" => self.strided_attr(),
            "affine_map" | "affine_set" => self.affine_attr(self.text_since(start)),
            "distinct" => self.distinct_attr(),
            "sparse" if self.at("<") => {
                self.skip_brackets()?;
                let text = self.text_since(start);
                let ty = self.elements_type(ty)?;
                Ok(self.opaque_attr(text, Some(ty)))
            }
            "loc" if self.at("(") => self.skip_brackets().map(|()| self.opaque_attr("loc(unknown)", None)),
            _ => bail!(Loc::at(before), "expected attribute value"),
        }
    }

    pub(super) fn opaque_attr(&self, text: &str, ty: Option<Type>) -> Attr {
        self.cx.intern_attr(AttrKind::Opaque { text: self.cx.name(text), ty })
    }

    /// The type that the caller knows, or else the one after a colon.
    #[inline]
    fn trailing_type(&mut self, known: Option<Type>) -> Result<Option<Type>> {
        if known.is_none() && self.eat(":") { self.ty().map(Some) } else { Ok(known) }
    }

    fn number_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let number = self.number()?;
        let ty = self.trailing_type(ty)?.unwrap_or(if number.form == Form::Float { Type::F64 } else { Type::I64 });
        if number.form == Form::Float && self.cx.as_float(ty).is_none() {
            // LLVM blames the token after the type.
            let cause = format!("floating point value not valid for specified type '{}'", spell_type(self.cx, ty));
            return Err(Diagnostic::error(self.loc(), cause).with_note(number.loc, "this is the value"));
        }
        Ok(match self.number_bits(number, ty)? {
            Some(bits) => self.cx.scalar_attr(ty, bits),
            None if self.cx.as_float(ty).is_some() => self.opaque_attr(&number.spelling(), Some(ty)),
            None => self.cx.intern_attr(AttrKind::BigInt { ty, digits: self.cx.name(&number.spelling()) }),
        })
    }

    fn typed_string(&mut self, known: Option<Type>) -> Result<Attr> {
        let string = self.string_attr()?;
        Ok(match self.trailing_type(known)? {
            Some(ty) if known.is_none() => self.opaque_attr(&spell_attr(self.cx, string).to_string(), Some(ty)),
            _ => string,
        })
    }

    fn dialect_attr(&mut self, ty: Option<Type>) -> Result<Attr> {
        let (start, loc) = (self.position, self.loc());
        let Some(symbol) = self.dialect_symbol()? else { return self.alias(self.text_since(start), loc) };
        let attr = match find_enum(&[symbol.dialect, symbol.mnemonic].join(".")) {
            Some(known) => {
                let bracketed = !symbol.bracketed || self.at("<");
                let value =
                    if bracketed { self.bracketed_enum_value(known.mnemonic)? } else { self.enum_cases(known)? };
                self.cx.enum_attr(known.mnemonic, value)
            }
            None if symbol.dialect == "spirv" => crate::spirv::parse_attr(self, symbol.mnemonic)?,
            None => {
                let text = self.opaque_symbol(&symbol)?;
                let written = self.trailing_type(ty)?.filter(|_| ty.is_none());
                return Ok(self.opaque_attr(&text, written));
            }
        };
        if symbol.bracketed { self.expect(">").map(|()| attr) } else { Ok(attr) }
    }

    /// `[0]<attribute>`
    fn distinct_attr(&mut self) -> Result<Attr> {
        self.expect("[")?;
        let id: u64 = self.integer()?;
        self.expect("]")?;
        self.expect("<")?;
        let inner = if self.at(">") { Attr::UNIT } else { self.attr()? };
        self.expect(">")?;
        let inner = if inner == Attr::UNIT { String::new() } else { spell_attr(self.cx, inner).to_string() };
        Ok(self.opaque_attr(&format!("distinct[{id}]<{inner}>"), None))
    }

    /// `<[8, 1], offset: ?>`
    fn strided_attr(&mut self) -> Result<Attr> {
        let size = |p: &mut Self| if p.eat("?") { Ok(DYNAMIC) } else { p.integer() };
        let (mut strides, mut offset) = (Shape::new(), 0);
        self.expect("<")?;
        self.list("[", "]", |p| size(p).map(|stride| strides.push(stride)))?;
        if self.eat(",") {
            self.expect("offset")?;
            self.expect(":")?;
            offset = size(self)?;
        }
        self.expect(">")?;
        Ok(self.cx.intern_attr(AttrKind::Strided { strides, offset }))
    }

    /// Reads `loc(...)` if it comes next, and drops it. Messages point into the text itself.
    #[inline(always)]
    pub fn optional_location(&mut self) -> Result<()> {
        if self.peek() == b'l' && self.eat("loc") {
            return if self.at("(") { self.skip_brackets() } else { self.expected("'(' in location") };
        }
        Ok(())
    }

    fn dictionary(&mut self) -> Result<Attr> {
        let entries = self.entries(&[])?;
        Ok(self.cx.dictionary_attr(entries))
    }

    /// `{...}` as a dictionary attribute.
    pub fn optional_dictionary(&mut self) -> Result<Option<Attr>> {
        self.at("{").then(|| self.dictionary()).transpose()
    }

    /// `{flag, name = value}`, with no name that is there twice or is in `taken`.
    pub(super) fn entries(&mut self, taken: &[NamedAttr]) -> Result<Vec<NamedAttr>> {
        let (mut entries, mut many) = (Vec::<NamedAttr>::new(), FxHashSet::<Name>::default());
        if taken.len() > SEARCHED_ENTRIES {
            many.extend(taken.iter().map(|entry| entry.0));
        }
        self.list("{", "}", |p| {
            let loc = p.loc();
            if p.peek() != b'"' && p.peek_keyword().is_empty() {
                return p.expected("attribute name");
            }
            let name = p.keyword_or_string()?;
            let among_first = |list: &[NamedAttr]| list.iter().take(SEARCHED_ENTRIES).any(|entry| entry.0 == name);
            let crowded = entries.len().max(taken.len()) >= SEARCHED_ENTRIES;
            if p.cx.text(name).is_empty() {
                bail!(loc, "expected valid attribute name");
            } else if among_first(&entries) || among_first(taken) || crowded && !many.insert(name) {
                bail!(loc, "duplicate key '{}' in dictionary attribute", p.cx.text(name));
            }
            entries.push((name, if p.eat("=") { p.attr()? } else { Attr::UNIT }));
            Ok(())
        })?;
        Ok(entries)
    }

    /// Adds the attributes in `{...}` to the op, if that comes next.
    #[inline]
    pub fn optional_attr_dict(&mut self, state: &mut OpState) -> Result<()> {
        if self.at("{") { self.attr_dict(state) } else { Ok(()) }
    }

    /// The same for `attributes {...}`.
    pub fn optional_keyword_attr_dict(&mut self, state: &mut OpState) -> Result<()> {
        if self.eat("attributes") { self.attr_dict(state) } else { Ok(()) }
    }

    fn attr_dict(&mut self, state: &mut OpState) -> Result<()> {
        let entries = self.entries(&state.attrs)?;
        state.attrs.extend(entries);
        Ok(())
    }
}
