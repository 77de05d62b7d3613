//! The command line's grammar and help.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, ValueEnum};
use spirlow::Target;

/// Compile MLIR kernels to SPIR-V for Vulkan and OpenCL, run them, and read SPIR-V back
#[derive(Parser)]
#[command(
    name = "spirlow",
    version,
    after_help = "\
Examples:
  spirlow compile saxpy.mlir -o saxpy.spv
  spirlow run saxpy.mlir --grid 16,1,1 --arg 2.5 --arg 1000 --arg x.npy --arg y.npy --out-dir out
  spirlow inspect saxpy.spv
  spirlow translate --deserialize-spirv saxpy.spv

`-` is standard input or output. The exit status is 0 for success, 1 for refused input or a failed run, and 2 for
wrong usage."
)]
pub enum Command {
    /// Compile a gpu.module or a spirv.module to a valid binary, or say why not
    #[command(after_help = "\
Examples:
  spirlow compile saxpy.mlir -o saxpy.spv --reflect saxpy.json
  spirlow compile saxpy.mlir --target opencl2.2 --emit asm
  spirlow compile program.mlir --module kernels --memory-map spaces.toml -o kernels.spv")]
    Compile(Compile),

    /// Compile a kernel for a device, launch it, and save its memrefs as .npy files
    #[command(after_help = "\
Examples:
  spirlow run saxpy.mlir --grid 16,1,1 --arg 2.5 --arg 1000 --arg x.npy --arg y.npy --out-dir out
  spirlow run scale.mlir --grid 4096 --arg x.npy --target opencl3.0 --device nvidia --repeat 100")]
    Run(Run),

    /// Show the kernels of MLIR text or of any SPIR-V binary, and how to launch them
    #[command(after_help = "\
Examples:
  spirlow inspect saxpy.mlir --scalars push-constants
  spirlow inspect shader.spv --json
  spirlow inspect shader.spv --dot | dot -Tsvg > calls.svg")]
    Inspect(Inspect),

    /// List the devices that `run` can use
    Devices,

    /// Run passes on MLIR text, with mlir-opt's flags
    #[command(disable_help_flag = true)]
    Opt(OwnFlags),

    /// Turn the spirv dialect into a binary or back, with mlir-translate's flags
    #[command(disable_help_flag = true)]
    Translate(OwnFlags),
}

/// LLVM's flags may have one dash or two, so these commands read their own.
#[derive(Args)]
pub struct OwnFlags {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    pub words: Vec<OsString>,
}

#[derive(Args)]
pub struct Compile {
    /// MLIR text
    pub file: PathBuf,
    /// Where the result goes
    #[arg(short, long, value_name = "OUT", default_value = "-")]
    pub output: PathBuf,
    /// What the result is
    #[arg(long, value_name = "FORM", default_value = "spv")]
    pub emit: Emit,
    /// Also write, as JSON, what a host needs to launch the kernels
    #[arg(long, value_name = "OUT.json")]
    pub reflect: Option<PathBuf>,
    #[command(flatten)]
    pub options: CompileOptions,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Emit {
    /// A SPIR-V binary
    Spv,
    /// The spirv dialect
    Mlir,
    /// SPIR-V assembly
    Asm,
}

#[derive(Args)]
pub struct Run {
    /// MLIR text, or a SPIR-V binary
    pub file: PathBuf,
    /// The number of workgroups; a missing Y or Z is 1
    #[arg(long, value_name = "X,Y,Z", value_parser = dimensions)]
    pub grid: [u32; 3],
    /// The kernel to launch, where there are several
    #[arg(long, value_name = "NAME")]
    pub kernel: Option<String>,
    /// The next argument of the kernel: a number, true, false, or a file that NumPy saved
    #[arg(long = "arg", value_name = "VALUE|FILE.npy", allow_hyphen_values = true)]
    pub arguments: Vec<PathBuf>,
    /// The folder that gets argN.npy for each memref
    #[arg(long, value_name = "DIR", default_value = ".")]
    pub out_dir: PathBuf,
    /// A part of the device's name, as `spirlow devices` lists it [default: a GPU before a CPU]
    #[arg(long, value_name = "NAME")]
    pub device: Option<String>,
    /// Launch N more times on the same arguments, and print the device's timing
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    pub repeat: Option<u32>,
    #[command(flatten)]
    pub options: CompileOptions,
}

#[derive(Args)]
pub struct Inspect {
    /// MLIR text, or a SPIR-V binary
    pub file: PathBuf,
    /// Print what `compile --reflect` writes
    #[arg(long, conflicts_with = "dot")]
    pub json: bool,
    /// Print the call graph, with the variables that each entry point reaches, for Graphviz
    #[arg(long)]
    pub dot: bool,
    #[command(flatten)]
    pub options: CompileOptions,
}

#[derive(Args, Default, PartialEq)]
#[command(next_help_heading = "Compiler options")]
pub struct CompileOptions {
    /// The API and version to compile for [default: what the input implies, else vulkan1.3]
    #[arg(long, value_name = "T", value_parser = target())]
    pub target: Option<Target>,
    /// The module to compile, where there are several
    #[arg(long, value_name = "NAME")]
    pub module: Option<String>,
    /// For kernels that give none; a missing Y or Z is 1
    #[arg(long, value_name = "X,Y,Z", value_parser = dimensions)]
    pub workgroup_size: Option<[u32; 3]>,
    /// How memory spaces become storage classes [default: the map of the target's API]
    #[arg(long, value_name = "vulkan|opencl|extended|FILE.toml")]
    pub memory_map: Option<PathBuf>,
    /// How scalar arguments travel on Vulkan [default: buffers]
    #[arg(long, value_name = "HOW")]
    pub scalars: Option<Scalars>,
    /// The bits of `index` [default: 32 on Vulkan, 64 on OpenCL]
    #[arg(long, value_name = "BITS")]
    pub index_width: Option<IndexWidth>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Scalars {
    Buffers,
    PushConstants,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum IndexWidth {
    #[value(name = "32")]
    Bits32,
    #[value(name = "64")]
    Bits64,
}

fn target() -> impl TypedValueParser<Value = Target> {
    PossibleValuesParser::new(Target::ALL.iter().map(|target| target.name())).try_map(|name| name.parse::<Target>())
}

fn dimensions(text: &str) -> Result<[u32; 3], String> {
    let (mut sizes, mut parts) = ([1; 3], text.split(','));
    for (size, part) in sizes.iter_mut().zip(&mut parts) {
        let number = part.trim().parse().ok().filter(|&number| number > 0);
        *size = number.ok_or_else(|| format!("'{part}' is not a whole number from 1 to {}", u32::MAX))?;
    }
    if parts.next().is_some() { Err("there are only three dimensions".into()) } else { Ok(sizes) }
}
