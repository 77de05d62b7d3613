//! The parser: recursive descent straight over the bytes, with no token stream.
//!
//! The cursor always stands at the start of a token. Each method reads one construct and the blanks after it. One
//! named `optional_...` or `eat` reads nothing if its construct does not start there.

mod affine;
mod aliases;
mod attributes;
mod by_row;
mod cursor;
mod dense;
mod dialects;
mod familiar;
mod function;
mod host;
mod literals;
mod ops;
mod regions;
mod resources;
mod types;
mod values;
mod window;

use spirlow_dialects::builtin;
use spirlow_ir::{Attr, Block, Context, Ir, Loc, Name, NewOp, Op, Result, bail, limits};

pub(crate) use affine::AffineInputs;
pub(crate) use ops::OpState;
pub(crate) use regions::Argument;
pub(crate) use values::{Operand, Operands};
pub use window::Window;

use crate::plan::Plans;

#[derive(Clone, Copy, Default, Debug)]
pub struct ParseOptions<'a> {
    /// The byte at which to start, so that a part of a file has the locations of the whole.
    pub start: usize,
    /// Only device modules must be well formed. Around them, an op that cannot be read becomes an op with no row
    /// that keeps its name, its attributes and its regions, and a value from such an op has the type `none`.
    pub lenient_host: bool,
    /// With `lenient_host`, the one device module that counts. Others are treated as host code.
    pub module: Option<&'a str>,
    /// Refuses ops, types and attributes of a dialect that LLVM does not have either.
    pub registered_dialects_only: bool,
    /// A text with no op is an error, not an empty module.
    pub refuse_empty: bool,
    /// The text must be one op, which is not wrapped in a module.
    pub no_implicit_module: bool,
    /// Keeps `dense_resource` attributes as they are written. Otherwise they become the elements that they name.
    pub keep_resources: bool,
    /// Reads only these ops of their block. It does not go with `lenient_host`.
    pub window: Option<&'a Window>,
}

pub(crate) struct Parser<'a> {
    pub cx: &'a Context,
    pub ir: &'a mut Ir,
    options: &'a ParseOptions<'a>,
    plans: &'a Plans<'a>,
    text: &'a str,
    position: usize,
    /// Where the last token ended.
    previous_end: usize,
    values: values::Scopes<'a>,
    labels: regions::Labels<'a>,
    aliases: aliases::Aliases<'a>,
    spelled_types: types::SpelledTypes<'a>,
    familiar: familiar::Familiar<'a>,
    resources: resources::Resources<'a>,
    host: host::Host,
    /// Until its block is reached.
    window: Option<&'a Window>,
    /// The dialect of ops that are named without one.
    default_dialect: &'static str,
    region_depth: usize,
    /// The identified structs whose bodies are being read.
    pub open_structs: Vec<Name>,
}

/// Reads a file into `ir` and gives its outermost op. Locations are byte offsets into `text`.
pub fn parse(cx: &Context, ir: &mut Ir, text: &str, options: &ParseOptions<'_>) -> Result<Op> {
    if text.len() > limits::INPUT_BYTES {
        bail!(Loc::UNKNOWN, "the input is larger than the limit of {} MiB", limits::INPUT_BYTES >> 20);
    }
    let plans = Plans::new(cx);
    let mut parser = Parser::new(cx, ir, &plans, text, options);
    if options.refuse_empty && parser.at_end() {
        bail!(Loc::at(0), "the input is empty: it holds no MLIR operation");
    }
    parser.file()
}

/// Reads a text that is one attribute.
pub fn parse_attribute(cx: &Context, text: &str) -> Result<Attr> {
    let (mut ir, plans, options) = (Ir::default(), Plans::new(cx), ParseOptions::default());
    let mut parser = Parser::new(cx, &mut ir, &plans, text, &options);
    let attr = parser.attr()?;
    if parser.at_end() { Ok(attr) } else { parser.error("expected nothing after the attribute") }
}

impl<'a> Parser<'a> {
    fn new(
        cx: &'a Context,
        ir: &'a mut Ir,
        plans: &'a Plans<'a>,
        text: &'a str,
        options: &'a ParseOptions<'a>,
    ) -> Self {
        let mut parser = Self {
            cx,
            ir,
            options,
            plans,
            text,
            position: 0,
            previous_end: 0,
            values: values::Scopes::new(),
            labels: Default::default(),
            aliases: Default::default(),
            spelled_types: Default::default(),
            familiar: familiar::Familiar::new(),
            resources: Default::default(),
            host: host::Host::new(options.lenient_host),
            window: options.window,
            default_dialect: "builtin",
            region_depth: 0,
            open_structs: Vec::new(),
        };
        parser.advance_to(text.len() - text[options.start..].trim_start_matches('\u{feff}').len());
        parser.previous_end = parser.position;
        parser
    }

    fn file(&mut self) -> Result<Op> {
        let body = self.ir.new_block(&[]);
        while !self.at_end() {
            match self.peek() {
                b'#' | b'!' => self.alias_definition()?,
                b'{' if self.rest().starts_with(b"{-#") => self.file_metadata()?,
                _ => self.op(body)?,
            }
        }
        self.check_labels()?;
        self.resolve_forward_references(body)?;
        let root = self.outermost_op(body)?;
        self.attach_file_metadata(root);
        Ok(root)
    }

    fn outermost_op(&mut self, body: Block) -> Result<Op> {
        match *self.ir.ops(body) {
            [only] if self.options.no_implicit_module || self.ir.kind(only) == builtin::MODULE => Ok(only),
            ref ops if self.options.no_implicit_module => {
                let loc = ops.get(1).map_or(Loc::at(self.options.start), |&second| self.ir.loc(second));
                bail!(loc, "source must contain a single top-level operation, found: {}", ops.len())
            }
            _ => {
                let regions = &[self.ir.new_region(&[body])];
                Ok(self.ir.create(NewOp { regions, ..NewOp::of(builtin::MODULE) }, Loc::at(self.options.start)))
            }
        }
    }
}
