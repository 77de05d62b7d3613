//! `spirlow opt`: runs passes on MLIR text, with the flags of `mlir-opt`.

use std::ffi::OsString;
use std::fmt::Write;

use spirlow_passes::named::{PASSES, Pipeline};

use crate::failure::{Failure, Result, print_to_stderr};
use crate::llvm_tool::{Flag, Tool};

#[derive(Default)]
struct Job {
    /// The passes that were given as flags.
    listed: Pipeline,
    written: Option<Pipeline>,
    only_verify_ends: bool,
    print_after_all: bool,
    print_after: Vec<String>,
    print_whole_module: bool,
}

impl Job {
    fn take(&mut self, flag: &mut Flag<'_>) -> Result<bool> {
        match flag.name.as_str() {
            "pass-pipeline" | "p" => {
                self.written = Some(Pipeline::parse(&flag.required_text()?).map_err(Failure::Usage)?)
            }
            "verify-each" => self.only_verify_ends = !flag.is_on()?,
            "mlir-print-ir-after-all" => self.print_after_all = flag.is_on()?,
            "mlir-print-ir-after" => self.print_after.extend(flag.required_text()?.split(',').map(String::from)),
            "mlir-print-ir-module-scope" => self.print_whole_module = flag.is_on()?,
            name => self.listed.push(name, flag.value().unwrap_or_default()).map_err(Failure::Usage)?,
        }
        Ok(true)
    }
}

pub fn main(words: Vec<OsString>) -> Result {
    let mut job = Job::default();
    let Some(mut tool) = Tool::from_words(words, &help(), |flag| job.take(flag))? else { return Ok(()) };
    if job.written.is_some() && !job.listed.is_empty() {
        return Err(Failure::Usage("--pass-pipeline cannot be used with individual pass flags".into()));
    }
    let pipeline = job.written.as_ref().unwrap_or(&job.listed);
    tool.parsing.keep_resources = pipeline.is_empty();
    tool.run_on_chunks(|cx, ir, root| {
        spirlow_verify::verify(cx, ir, root)?;
        pipeline.run(cx, ir, root, &mut |pass, ir, op| {
            if !job.only_verify_ends {
                spirlow_verify::verify(cx, ir, op)?;
            }
            if job.print_after_all || job.print_after.iter().any(|name| name == pass.name) {
                let text = tool.print(cx, ir, if job.print_whole_module { root } else { op });
                print_to_stderr(&format!("// -----// IR Dump After {} //----- //\n{text}\n", pass.name));
            }
            Ok(())
        })?;
        if job.only_verify_ends && !pipeline.is_empty() {
            spirlow_verify::verify(cx, ir, root)?;
        }
        Ok((tool.print(cx, ir, root) + "\n").into_bytes())
    })
}

fn help() -> String {
    let mut text = String::from(
        "Run passes on MLIR text, with mlir-opt's flags\n\n\
         Usage: spirlow opt [FLAGS] [FILE]\n\n\
         Passes run in the order of their flags. Options follow as in --pass='name=value name=value'.\n",
    );
    for pass in PASSES {
        _ = writeln!(text, "  --{:<38}{}", pass.name, pass.summary);
        pass.options.iter().for_each(|option| _ = writeln!(text, "      {option}"));
    }
    text + "
Pipelines:
  --pass-pipeline='builtin.module(PASS{OPTIONS}, spirv.module(PASS))'
  --verify-each=false             Verify only before the first pass and after the last
  --mlir-print-ir-after-all       Print to standard error after each pass
  --mlir-print-ir-after=PASS      The same for some passes
  --mlir-print-ir-module-scope    Print the whole input there, not just the op that the pass ran on
"
}
