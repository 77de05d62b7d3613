//! `spirlow compile`, and the compiling that `run` and `inspect` share.

use std::io::IsTerminal;
use std::path::Path;

use spirlow::{Api, Binary, BuiltinMap, Module, Options};

use crate::args::{self, CompileOptions, Emit};
use crate::failure::{Failure, Result};
use crate::input::{Input, InputName};
use crate::output;

/// An input with the options to compile it by.
pub struct Job {
    name: InputName,
    text: String,
    pub options: Options,
}

impl Job {
    pub fn new(input: Input, flags: &CompileOptions) -> Result<Self> {
        let (name, text) = input.into_text()?;
        let mut job = Self { name, text, options: options(flags) };
        if let Some(map) = &flags.memory_map {
            job.options = job.with_memory_map(map)?;
        }
        Ok(job)
    }

    /// The API that it compiles for, which the input may decide.
    pub fn api(&self) -> Result<Api> {
        Ok(self.blame(self.parse()?.target(&self.options))?.api())
    }

    pub fn compile(&self) -> Result<Binary> {
        self.blame(spirlow::compile(&self.text, &self.options))
    }

    fn parse(&self) -> Result<Module> {
        self.blame(Module::parse_for(&self.text, &self.options))
    }

    fn blame<T>(&self, outcome: std::result::Result<T, spirlow::Error>) -> Result<T> {
        outcome.map_err(|error| self.name.refuse(error))
    }

    fn with_memory_map(&self, map: &Path) -> Result<Options> {
        let options = self.options.clone();
        if let Some(builtin) = map.to_str().and_then(BuiltinMap::named) {
            return Ok(options.memory_map(builtin));
        }
        if map.extension().is_none() && map != "-" && !map.exists() {
            let map = map.display();
            return Err(Failure::Usage(format!(
                "--memory-map takes vulkan, opencl, extended or a TOML file, not '{map}'"
            )));
        }
        let (api, (name, text)) = (self.api()?, Input::read(map)?.into_text()?);
        Ok(options.memory_map(spirlow::memory_map_from_toml(&text, api).map_err(|error| name.refuse(error))?))
    }
}

fn options(flags: &CompileOptions) -> Options {
    fn set<T>(options: Options, value: Option<T>, setter: fn(Options, T) -> Options) -> Options {
        value.into_iter().fold(options, setter)
    }
    let scalars = flags.scalars.map(|scalars| match scalars {
        args::Scalars::Buffers => spirlow::Scalars::Buffers,
        args::Scalars::PushConstants => spirlow::Scalars::PushConstants,
    });
    let index_width = flags.index_width.map(|width| match width {
        args::IndexWidth::Bits32 => spirlow::IndexWidth::Bits32,
        args::IndexWidth::Bits64 => spirlow::IndexWidth::Bits64,
    });
    let options = set(Options::new(), flags.target, Options::target);
    let options = set(options, flags.module.clone(), Options::module);
    let options = set(options, flags.workgroup_size, Options::workgroup_size);
    set(set(options, scalars, Options::scalars), index_width, Options::index_width)
}

/// The binary that a file holds, which no compiler option can change.
pub fn read_binary(input: &Input, flags: &CompileOptions) -> Result<Binary> {
    if *flags != CompileOptions::default() {
        return Err(Failure::Usage("the input is already a SPIR-V binary, so compiler options do not apply".into()));
    }
    Binary::from_bytes(&input.bytes).map_err(|error| input.name.refuse(error))
}

fn check_paths(args: &args::Compile) -> Result {
    if args.emit == Emit::Spv && output::is_standard_output(&args.output) && std::io::stdout().is_terminal() {
        return Err(Failure::Usage("a binary would garble the terminal: pass `-o FILE.spv`, or `--emit asm`".into()));
    }
    let mut taken = vec![args.file.as_path()];
    taken.extend(args.options.memory_map.as_deref());
    for path in std::iter::once(&args.output).chain(&args.reflect) {
        if let Some(other) = taken.iter().find(|other| output::would_replace(path, other)) {
            return Err(Failure::Usage(format!("writing {} would overwrite {}", path.display(), other.display())));
        }
        taken.push(path);
    }
    Ok(())
}

pub fn main(args: &args::Compile) -> Result {
    check_paths(args)?;
    let job = Job::new(Input::read(&args.file)?, &args.options)?;
    if args.emit == Emit::Spv && args.reflect.is_none() {
        let mut words = job.blame(spirlow::internal::compile_and_leak(&job.text, &job.options))?;
        words.iter_mut().for_each(|word| *word = word.to_le());
        return output::write(&args.output, bytemuck::cast_slice(&words));
    }

    let (result, binary) = match args.emit {
        Emit::Spv => job.compile().map(|binary| (binary.to_bytes(), binary))?,
        Emit::Asm => {
            let binary = job.compile()?;
            (job.blame(binary.disassemble())?.into_bytes(), binary)
        }
        Emit::Mlir => {
            let module = job.blame(job.parse()?.lower(&job.options))?;
            (module.to_string().into_bytes(), job.blame(module.to_binary())?)
        }
    };
    let reflection = args.reflect.as_deref().map(|path| (path, binary.reflection.to_json()));
    let mut outputs = vec![(args.output.as_path(), &result[..])];
    outputs.extend(reflection.as_ref().map(|(path, json)| (*path, json.as_bytes())));
    output::write_all(&outputs)
}
