//! What `opt` and `translate` share with LLVM's tools: their flags, split input files and expected diagnostics.

mod expected;
mod flags;

use std::ffi::OsString;
use std::ops::Range;
use std::path::PathBuf;

use spirlow::internal::Source;
use spirlow_ir::{Context, Ir, Op};
use spirlow_text::{ParseOptions, PrintOptions};

pub use flags::Flag;

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::output;

const SPLIT_MARKER: &str = "// -----";

const COMMON_HELP: &str = "
Flags, each with one dash or two:
  -o FILE                         Write to this file, not to standard output
  --split-input-file[=MARKER]     Treat the parts between '// -----' lines as separate inputs
  --output-split-marker=MARKER    Put this line between the outputs of those parts
  --verify-diagnostics            Succeed if the errors are those of the 'expected-error' comments
  --allow-unregistered-dialect    Take ops, types and attributes of unknown dialects
  --no-implicit-module            Do not wrap the input in a module
  --mlir-print-op-generic         Print every op in the generic form
  --mlir-print-local-scope        Print affine maps and sets without aliases
";

/// One run of a tool, as its common flags set it up.
pub struct Tool {
    pub input: PathBuf,
    pub output: PathBuf,
    pub parsing: ParseOptions<'static>,
    printing: PrintOptions,
    input_marker: Option<String>,
    output_marker: String,
    verify_diagnostics: bool,
}

impl Tool {
    /// Reads a command line. `own_flag` is given each flag that is not a common one, and says whether it knows it.
    /// Gives nothing if the user only asked for the help, which starts with `help`.
    pub fn from_words(
        words: Vec<OsString>,
        help: &str,
        mut own_flag: impl FnMut(&mut Flag<'_>) -> Result<bool>,
    ) -> Result<Option<Self>> {
        let mut tool = Self {
            input: "-".into(),
            output: "-".into(),
            parsing: ParseOptions { registered_dialects_only: true, ..ParseOptions::default() },
            printing: PrintOptions::default(),
            input_marker: None,
            output_marker: SPLIT_MARKER.into(),
            verify_diagnostics: false,
        };
        let (mut words, mut files) = (words.into_iter(), Vec::new());
        while let Some(word) = words.next() {
            let Some(mut flag) = Flag::read(&word, &mut words) else {
                files.push(word);
                continue;
            };
            match flag.name.clone().as_str() {
                "h" | "help" => return output::print(&format!("{help}{COMMON_HELP}")).map(|()| None),
                "version" => return output::print(concat!("spirlow ", env!("CARGO_PKG_VERSION"), "\n")).map(|()| None),
                _ if tool.common_flag(&mut flag)? || own_flag(&mut flag)? => {}
                _ => return Err(Failure::Usage(format!("unknown flag '{}'; --help lists them", word.display()))),
            }
        }
        if let [first, second, ..] = &files[..] {
            return Err(Failure::Usage(format!("there are two inputs: {} and {}", first.display(), second.display())));
        }
        tool.input = files.pop().map_or(tool.input, PathBuf::from);
        Ok(Some(tool))
    }

    fn common_flag(&mut self, flag: &mut Flag<'_>) -> Result<bool> {
        match flag.name.as_str() {
            "o" => self.output = flag.required_value()?.into(),
            "split-input-file" => {
                self.input_marker = Some(flag.value().filter(|text| !text.is_empty()).unwrap_or(SPLIT_MARKER).into());
            }
            "output-split-marker" => self.output_marker = flag.required_text()?,
            "verify-diagnostics" => self.verify_diagnostics = flag.value() == Some("all") || flag.is_on()?,
            "allow-unregistered-dialect" => self.parsing.registered_dialects_only = !flag.is_on()?,
            "no-implicit-module" => self.parsing.no_implicit_module = flag.is_on()?,
            "mlir-print-op-generic" => self.printing.generic = flag.is_on()?,
            "mlir-print-local-scope" => self.printing.no_aliases = flag.is_on()?,
            // These ask for what is so anyway: one thread, and an op's text without a second check or a note.
            "mlir-disable-threading" | "mlir-print-assume-verified" | "mlir-print-op-on-diagnostic" => {
                _ = flag.is_on()?
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub fn print(&self, cx: &Context, ir: &Ir, op: Op) -> String {
        spirlow_text::print(cx, ir, op, &self.printing)
    }

    /// Reads the input as text, parses each part of it, and writes what `process` makes of them. The outputs of the
    /// good parts of a refused input still go to standard output, but to no file.
    pub fn run_on_chunks(
        &self,
        mut process: impl FnMut(&Context, &mut Ir, Op) -> spirlow_ir::Result<Vec<u8>>,
    ) -> Result {
        let (name, text) = Input::read(&self.input)?.into_text()?;
        let (mut written, mut refused) = (Vec::new(), false);
        for (index, chunk) in self.chunks(&text).into_iter().enumerate() {
            if index > 0 && !self.output_marker.is_empty() {
                written.extend([&self.output_marker, "\n"].concat().bytes());
            }
            let (cx, mut ir) = (Context::new(), Ir::default());
            let options = ParseOptions { start: chunk.start, ..self.parsing };
            let parsed = spirlow_text::parse(&cx, &mut ir, &text[..chunk.end], &options);
            let error = parsed.and_then(|op| process(&cx, &mut ir, op)).map(|bytes| written.extend(bytes)).err();
            let errors =
                if self.verify_diagnostics { expected::check(&text, chunk, error) } else { Vec::from_iter(error) };
            refused |= !errors.is_empty();
            errors.iter().for_each(|error| name.refuse_at(error, Source::Text(&text)).print());
        }
        if !refused || output::is_standard_output(&self.output) {
            output::write(&self.output, &written)?;
        }
        if refused { Err(Failure::Reported) } else { Ok(()) }
    }

    /// A part starts at its marker, which is a comment, or else just after it.
    fn chunks(&self, text: &str) -> Vec<Range<usize>> {
        let (mut chunks, mut start) = (Vec::new(), 0);
        for (position, marker) in self.input_marker.iter().flat_map(|marker| text.match_indices(marker.as_str())) {
            // A longer run of dashes is a mere ornament.
            if !text[position + marker.len()..].starts_with('-') {
                chunks.push(start..position);
                start = if marker.starts_with("//") { position } else { position + marker.len() };
            }
        }
        chunks.push(start..text.len());
        chunks
    }
}
