//! `spirlow translate`: the `spirv` dialect to a binary and back, with `mlir-translate`'s flags.

use std::ffi::OsString;

use spirlow::internal::Source;
use spirlow_dialects::{builtin, op_name, spv};
use spirlow_ir::{Context, Diagnostic, Ir, Op};
use spirlow_verify::{Strictness, verify_with};

use crate::failure::{Failure, Result};
use crate::input::Input;
use crate::llvm_tool::Tool;
use crate::output;

const HELP: &str = "\
Turn the spirv dialect into a binary or back, with mlir-translate's flags

Usage: spirlow translate TRANSLATION [FLAGS] [FILE]

Translations:
  --serialize-spirv               A spirv.module to a binary
  --deserialize-spirv             Any SPIR-V binary to a spirv.module
  --test-spirv-roundtrip          A spirv.module to a binary and back
";

#[derive(Clone, Copy, PartialEq)]
enum Translation {
    Serialize,
    Deserialize,
    RoundTrip,
}

pub fn main(words: Vec<OsString>) -> Result {
    let mut translations = Vec::new();
    let tool = Tool::from_words(words, HELP, |flag| {
        translations.push(match flag.name.as_str() {
            "serialize-spirv" => Translation::Serialize,
            "deserialize-spirv" => Translation::Deserialize,
            "test-spirv-roundtrip" => Translation::RoundTrip,
            _ => return Ok(false),
        });
        Ok(true)
    })?;
    let Some(tool) = tool else { return Ok(()) };
    match translations[..] {
        [Translation::Serialize] => tool.run_on_chunks(|cx, ir, root| encode(cx, ir, root)),
        [Translation::RoundTrip] => tool.run_on_chunks(|cx, ir, root| {
            // The place of an error in the words would mean nothing in the text.
            let text = decode(&tool, &encode(cx, ir, root)?);
            Ok(text.map_err(|error| Diagnostic::error(ir.loc(root), error.message()))?.into_bytes())
        }),
        [Translation::Deserialize] => {
            let input = Input::read(&tool.input)?;
            let text = decode(&tool, &input.bytes).map_err(|error| input.name.refuse_at(&error, Source::Binary))?;
            output::write(&tool.output, text.as_bytes())
        }
        _ => {
            Err(Failure::Usage("give one of --serialize-spirv, --deserialize-spirv and --test-spirv-roundtrip".into()))
        }
    }
}

fn encode(cx: &Context, ir: &Ir, root: Op) -> spirlow_ir::Result<Vec<u8>> {
    verify_with(cx, ir, root, Strictness::Lenient)?;
    let module = match ir.children(root) {
        &[only] if ir.kind(root) == builtin::MODULE => only,
        _ => root,
    };
    if ir.kind(module) != spv::Module {
        let message = format!("expected a 'spirv.module' op, got '{}'", op_name(cx, ir.kind(module)));
        return Err(Diagnostic::error(ir.loc(module), message)
            .with_help("`spirlow compile` lowers other dialects, and its --module picks one module of several"));
    }
    Ok(spirlow_codec::encode(cx, ir, module)?.into_iter().flat_map(u32::to_le_bytes).collect())
}

fn decode(tool: &Tool, bytes: &[u8]) -> spirlow_ir::Result<String> {
    let (cx, mut ir) = (Context::new(), Ir::default());
    let module = spirlow_codec::decode(&cx, &mut ir, bytes, spirlow_verify::fits)?;
    verify_with(&cx, &ir, module, Strictness::Lenient)?;
    Ok(tool.print(&cx, &ir, module))
}
