//! Host code, which may use dialects whose syntax we do not know.
//!
//! Each op is first read as usual. If that fails, its tokens are skipped up to the line that starts another op, and
//! only its attribute dictionaries and regions are read. So the device modules, target environments, launches and
//! constants inside it survive.

use spirlow_dialects::{builtin, gpu, spv};
use spirlow_ir::{Block, Diagnostic, OpKind, Region, Result, Type, bail};

use super::cursor::starts_word;
use super::ops::ResultNames;
use super::{OpState, Parser};

pub(super) struct Host {
    lenient: bool,
    /// The error on its way up is one that no skipping may hide.
    fatal: bool,
    /// The finished regions of the ops being read, with their ends. They are never read a second time.
    regions: Vec<(Region, usize)>,
}

impl Host {
    pub fn new(lenient: bool) -> Self {
        Self { lenient, fatal: false, regions: Vec::new() }
    }

    #[inline]
    pub fn is_lenient(&self) -> bool {
        self.lenient
    }

    pub fn give_up(&mut self) {
        self.fatal = true;
    }

    pub fn note_region(&mut self, region: Region, end: usize) {
        if self.lenient {
            self.regions.push((region, end));
        }
    }
}

impl Parser<'_> {
    pub(super) fn host_op(&mut self, block: Block) -> Result<()> {
        let (start, first_region) = (self.loc(), self.host.regions.len());
        let strict = self.at_device_module();
        self.host.lenient = !strict;
        let outcome = self.well_formed_op(block);
        self.host.lenient = true;
        if let Err(error) = outcome {
            self.host.fatal |= strict;
            if self.host.fatal {
                return Err(error);
            }
            self.rewind(start);
            self.opaque_op(block, first_region, error).inspect_err(|_| self.host.give_up())?;
        }
        self.host.regions.truncate(first_region);
        Ok(())
    }

    fn at_device_module(&mut self) -> bool {
        let (before, generic) = ((self.position, self.previous_end), self.peek() == b'"');
        let name = self.keyword_or_string().map(|name| self.cx.text(name));
        let kind = name.ok().and_then(|name| self.op_named(name));
        let mut wanted = kind == Some(gpu::MODULE) || kind == Some(spv::Module);
        if wanted && !generic && self.peek() == b'@' {
            let name = self.symbol().map(|name| self.cx.text(name)).ok();
            // A `gpu.module` may wrap the `spirv.module` that is asked for; that one is then found in its turn.
            wanted = self.options.module.is_none_or(|chosen| Some(chosen.strip_prefix('@').unwrap_or(chosen)) == name);
        }
        (self.position, self.previous_end) = before;
        wanted
    }

    /// Reads an op that failed with `error`. That error stands if the text is no op at all.
    fn opaque_op(&mut self, block: Block, first_region: usize, error: Diagnostic) -> Result<()> {
        let mut names = ResultNames::new();
        let named = self.result_names(&mut names);
        let mut state = OpState::new(builtin::MODULE, self.loc());
        let Ok(name) = named.and_then(|()| self.keyword_or_string()) else { return Err(error) };
        if self.op_named(self.cx.text(name)) == Some(builtin::MODULE) {
            return Err(error);
        }
        state.kind = OpKind::unregistered(name);
        self.skip_op(&mut state, first_region)?;
        let op = self.create(&state);
        self.ir.push_op(block, op);
        for (name, _) in names {
            let unknown = self.ir.placeholder(Type::NONE);
            self.define(name, unknown, u32::MAX)?;
        }
        Ok(())
    }

    fn skip_op(&mut self, state: &mut OpState, first_region: usize) -> Result<()> {
        let (mut depth, mut next_region) = (0usize, first_region);
        while !(self.at_end() || self.peek() == b'}' || depth == 0 && self.at_next_op()) {
            match self.peek() {
                b'{' if self.at_dictionary() => self.opaque_attributes(state)?,
                b'{' if next_region < self.host.regions.len() => {
                    let (region, end) = self.host.regions[next_region];
                    state.regions.push(region);
                    next_region += 1;
                    self.advance_to(end.max(self.position + 1));
                }
                b'{' => {
                    state.regions.push(self.region(&[])?);
                    next_region += 1;
                }
                b'"' => self.advance_to(self.string_end(self.position)?),
                b'<' if self.position == self.previous_end => self.skip_angle_brackets(),
                byte => {
                    depth = depth.saturating_add_signed(isize::from(b"([".contains(&byte)));
                    depth = depth.saturating_sub(usize::from(b")]".contains(&byte)));
                    self.advance_to(self.text.ceil_char_boundary(self.word_end(self.position + 1).max(self.position)));
                }
            }
        }
        if depth > 0 {
            bail!(state.loc, "this operation has a bracket that is never closed");
        }
        Ok(())
    }

    fn skip_angle_brackets(&mut self) {
        if self.skip_brackets().is_err() {
            self.advance_to(self.position + 1);
        }
    }

    /// Whether the next token starts a line and looks like the start of an op, a block or a definition.
    fn at_next_op(&mut self) -> bool {
        if !self.text[self.previous_end..self.position].contains(['\n', '\r']) {
            return false;
        }
        let before = (self.position, self.previous_end);
        let found = match self.peek() {
            b'%' => self.result_names(&mut ResultNames::new()).is_ok() && !self.at_operand(),
            b'"' => self.string().is_ok() && self.at("("),
            b'#' | b'!' => self.sigil_name("alias").is_ok() && self.at("="),
            b'^' => self.sigil_name("block").is_ok() && (!self.at("(") || self.skip_brackets().is_ok()) && self.at(":"),
            b'{' => !self.at("{"),
            _ => self.optional_keyword().is_some_and(|word| word.contains('.') || self.op_named(word).is_some()),
        };
        (self.position, self.previous_end) = before;
        found
    }

    /// Whether the `{` that comes next opens a dictionary rather than a region.
    fn at_dictionary(&mut self) -> bool {
        let before = (self.position, self.previous_end);
        let found = self.eat("{")
            && (starts_word(self.peek()) || self.peek() == b'"')
            && self.keyword_or_string().is_ok()
            && matches!(self.peek(), b'=' | b',');
        (self.position, self.previous_end) = before;
        found
    }

    fn opaque_attributes(&mut self, state: &mut OpState) -> Result<()> {
        let start = self.position;
        let Err(error) = self.entries(&[]).map(|entries| state.attrs.extend(entries)) else { return Ok(()) };
        self.position = start;
        // Dropping a target environment would change what the device code may use.
        if self.skip_brackets().is_err() || self.text_since(start).contains("spirv.target_env") {
            return Err(error);
        }
        Ok(())
    }
}
