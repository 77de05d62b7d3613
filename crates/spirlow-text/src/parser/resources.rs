//! The `{-# ... #-}` section of a file, and the `dense_resource` attributes that name its blobs.

use rustc_hash::FxHashMap;
use spirlow_ir::{Attr, Name, Op, Result, Type, bail};

use super::Parser;

#[derive(Default)]
pub(super) struct Resources<'a> {
    /// The text of each section that was passed.
    sections: Vec<&'a str>,
    /// Where the string of each builtin blob starts. It is looked for at the first use, as blobs come last.
    blobs: Option<FxHashMap<Name, usize>>,
    read: FxHashMap<(Name, Type), Attr>,
}

/// A blob starts with its alignment.
const HEADER_BYTES: usize = 4;

impl Parser<'_> {
    pub(super) fn file_metadata(&mut self) -> Result<()> {
        let start = self.position;
        self.metadata_blobs()?;
        self.resources.sections.push(self.text_since(start));
        Ok(())
    }

    /// `{-# dialect_resources: { builtin: { name: "0x..." } } #-}`
    fn metadata_blobs(&mut self) -> Result<FxHashMap<Name, usize>> {
        let mut blobs = FxHashMap::default();
        let key = |p: &mut Self| p.keyword_or_string().and_then(|key| p.expect(":").map(|()| key));
        self.list("{-#", "#-}", |p| {
            key(p)?;
            p.list("{", "}", |p| {
                let owner = key(p)?;
                p.list("{", "}", |p| {
                    let name = key(p)?;
                    if p.cx.text(owner) == "builtin" {
                        blobs.insert(name, p.position);
                    }
                    if p.peek() == b'"' { p.string_bytes().map(drop) } else { p.keyword().map(drop) }
                })
            })
        })?;
        Ok(blobs)
    }

    pub(super) fn attach_file_metadata(&mut self, root: Op) {
        if self.options.keep_resources && !self.resources.sections.is_empty() {
            let text = self.cx.string_attr(&self.resources.sections.join("\n"));
            self.ir.set_attr(root, self.cx.name(crate::FILE_METADATA), text);
        }
    }

    /// What follows the keyword `dense_resource` at `start`. One whose blob is missing stays opaque.
    pub(super) fn resource_attr(&mut self, start: usize, known: Option<Type>) -> Result<Attr> {
        self.expect("<")?;
        let name = self.keyword_or_string()?;
        self.expect(">")?;
        let text = self.text_since(start);
        let ty = self.elements_type(known)?;
        if let Some(&attr) = self.resources.read.get(&(name, ty)) {
            return Ok(attr);
        }
        let end = self.previous_end;
        let elements = if self.options.keep_resources { None } else { self.blob_elements(name, ty)? };
        self.advance_to(end);
        let attr = elements.unwrap_or_else(|| self.opaque_attr(text, Some(ty)));
        self.resources.read.insert((name, ty), attr);
        Ok(attr)
    }

    fn blob_elements(&mut self, name: Name, ty: Type) -> Result<Option<Attr>> {
        if self.resources.blobs.is_none() {
            let section =
                self.text.rfind("{-#").filter(|&start| start > self.position).map(|start| self.advance_to(start));
            self.resources.blobs = Some(section.and_then(|()| self.metadata_blobs().ok()).unwrap_or_default());
        }
        let Some(&start) = self.resources.blobs.as_ref().and_then(|blobs| blobs.get(&name)) else { return Ok(None) };
        self.advance_to(start);
        let (loc, bytes) = (self.loc(), self.hex_string()?);
        let Some(data) = bytes.get(HEADER_BYTES..) else { bail!(loc, "a blob must start with 4 bytes of alignment") };
        self.elements_from_bytes(data, ty, loc)
    }
}
