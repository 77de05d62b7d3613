//! `#name = ...` and `!name = ...`, and the limits that hold once aliases are written out.

use rustc_hash::FxHashMap;
use spirlow_ir::{Attr, Loc, Result, bail, limits};

use super::Parser;

/// The bytes that all uses of aliases in one file may stand for.
const EXPANDED_BYTES: usize = 4 * limits::INPUT_BYTES;

struct Alias {
    /// A type is held as its attribute.
    attr: Attr,
    depth: usize,
    parts: usize,
    bytes: usize,
}

#[derive(Default)]
pub(super) struct Aliases<'a> {
    /// By their names with the sigil.
    defined: FxHashMap<&'a str, Alias>,
    /// How many types and attributes are open.
    pub depth: usize,
    deepest: usize,
    /// The size so far of the outermost type or attribute.
    parts: usize,
    pub expanded_bytes: usize,
}

impl Parser<'_> {
    pub(super) fn alias_definition(&mut self) -> Result<()> {
        let (start, loc, is_type) = (self.position, self.loc(), self.peek() == b'!');
        let what = if is_type { "type" } else { "attribute" };
        let name = self.sigil_name("alias name")?;
        let key = self.text_since(start);
        if name.contains('.') {
            bail!(loc, "{what} names with a '.' are reserved for dialect-defined names");
        } else if self.is_alias(key) {
            bail!(loc, "redefinition of {what} alias id '{name}'");
        } else if !self.eat("=") {
            return self.expected(format_args!("'=' in {what} alias definition"));
        }
        let expanded_before = self.aliases.expanded_bytes;
        (self.aliases.deepest, self.aliases.parts) = (0, 0);
        let attr = if is_type { self.cx.type_attr(self.ty()?) } else { self.attr()? };
        let bytes = self.previous_end - start + self.aliases.expanded_bytes - expanded_before;
        let alias = Alias { attr, depth: self.aliases.deepest, parts: self.aliases.parts, bytes };
        self.aliases.defined.insert(key, alias);
        Ok(())
    }

    pub(super) fn is_alias(&self, key: &str) -> bool {
        self.aliases.defined.contains_key(key)
    }

    /// What the alias `key`, which is used at `loc`, stands for.
    pub(super) fn alias(&mut self, key: &str, loc: Loc) -> Result<Attr> {
        let Some(&Alias { attr, depth, parts, bytes }) = self.aliases.defined.get(key) else {
            bail!(loc, "undefined symbol alias id '{}'", &key[1..]);
        };
        self.reach_depth(self.aliases.depth + depth.saturating_sub(1), loc)?;
        self.aliases.parts += parts;
        self.aliases.expanded_bytes += bytes;
        if self.aliases.parts > limits::EXPANDED_PARTS {
            bail!(loc, "with its aliases written out, this exceeds the limit of {} parts", limits::EXPANDED_PARTS);
        } else if self.aliases.expanded_bytes > EXPANDED_BYTES {
            bail!(loc, "with its aliases written out, the input exceeds the limit of {} MiB", EXPANDED_BYTES >> 20);
        }
        Ok(attr)
    }

    pub(super) fn reach_depth(&mut self, depth: usize, loc: Loc) -> Result<()> {
        if depth > limits::TYPE_DEPTH {
            bail!(loc, "types, attributes or expressions are nested deeper than the limit of {}", limits::TYPE_DEPTH);
        }
        self.aliases.deepest = self.aliases.deepest.max(depth);
        Ok(())
    }

    /// Reads something that may hold more of its kind, within the limit on nesting.
    #[inline]
    pub fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        self.reach_depth(self.aliases.depth + 1, self.loc())?;
        self.aliases.parts = if self.aliases.depth == 0 { 1 } else { self.aliases.parts + 1 };
        self.aliases.depth += 1;
        let outcome = read(self);
        self.aliases.depth -= 1;
        outcome
    }
}
