//! Reading a file or standard input, up to the limit on its size.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use spirlow::ErrorKind;
use spirlow::internal::{Source, locate};
use spirlow_ir::{Diagnostic, limits};

use crate::failure::{Failure, Result};

/// What diagnostics call an input.
#[derive(Clone)]
pub struct InputName(String);

impl InputName {
    /// Blames the input for an error of the library.
    pub fn refuse(&self, error: spirlow::Error) -> Failure {
        Failure::Input { file: self.0.clone(), error }
    }

    /// Blames the input for a diagnostic whose places are offsets into `source`.
    pub fn refuse_at(&self, diagnostic: &Diagnostic, source: Source<'_>) -> Failure {
        self.refuse(locate(ErrorKind::Parse, diagnostic, source))
    }

    fn refuse_whole(&self, message: &str, help: &str) -> Failure {
        self.refuse_at(&Diagnostic::error(spirlow_ir::Loc::UNKNOWN, message).with_help(help), Source::Unknown)
    }
}

pub struct Input {
    pub name: InputName,
    pub bytes: Vec<u8>,
}

impl Input {
    /// `-` is standard input.
    pub fn read(path: &Path) -> Result<Self> {
        let name = if path == "-" { "<stdin>".into() } else { path.display().to_string() };
        let too_large = limits::INPUT_BYTES as u64 + 1;
        let mut bytes = Vec::new();
        let read = if path == "-" {
            std::io::stdin().lock().take(too_large).read_to_end(&mut bytes)
        } else {
            File::open(path).and_then(|file| {
                bytes.reserve_exact(file.metadata()?.len().min(too_large) as usize + 1);
                file.take(too_large).read_to_end(&mut bytes)
            })
        };
        match read {
            Err(error) => Err(Failure::Message(format!("cannot read {name}: {error}"))),
            Ok(length) if length > limits::INPUT_BYTES => {
                let limit = limits::INPUT_BYTES >> 20;
                Err(Failure::Message(format!("{name} is over the limit of {limit} MiB for one input")))
            }
            Ok(_) => Ok(Self { name: InputName(name), bytes }),
        }
    }

    pub fn is_spirv(&self) -> bool {
        let magic = spirv::MAGIC_NUMBER;
        self.bytes.starts_with(&magic.to_le_bytes()) || self.bytes.starts_with(&magic.to_be_bytes())
    }

    /// The input as text. Stray bytes, such as Latin-1 accents in a comment, become U+FFFD.
    pub fn into_text(self) -> Result<(InputName, String)> {
        if self.is_spirv() {
            let help = "`spirlow inspect` describes it, and `spirlow translate --deserialize-spirv` makes MLIR of it";
            return Err(self.name.refuse_whole("this is a SPIR-V binary, where text belongs", help));
        }
        if self.bytes.starts_with(b"ML\xefR") {
            let help = format!("turn it into text with `mlir-opt {} -o text.mlir`", self.name.0);
            return Err(self.name.refuse_whole("this is MLIR bytecode, where text belongs", &help));
        }
        if self.bytes.iter().take(16).any(|&byte| byte == 0) {
            let message = "this is a binary or a UTF-16 file, where text belongs";
            return Err(self.name.refuse_whole(message, "save it as UTF-8"));
        }
        let text = String::from_utf8(self.bytes);
        Ok((self.name, text.unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into_owned())))
    }
}
