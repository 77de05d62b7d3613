//! Differential testing: random kernels must give the same results on Vulkan, on OpenCL and in a reference interpreter.

mod generate;
mod interpret;
mod lane;
mod random;
mod trial;

use std::error::Error;
use std::path::PathBuf;
use std::process::{Command, ExitCode};

use clap::Parser;
use spirlow_runtime::Device;

use crate::generate::Case;
use crate::trial::{VARIANTS, Variant};

/// Runs random kernels on Vulkan, on OpenCL and in a reference interpreter, and shrinks those that disagree
#[derive(Parser)]
struct Arguments {
    /// The number of the first kernel
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// How many kernels to run
    #[arg(long, default_value_t = 100)]
    count: u64,
    /// How many kernels share one entry point, which spreads a driver's cost for each program
    #[arg(long, default_value_t = 4, value_parser = clap::value_parser!(u64).range(1..=32))]
    bundle: u64,
    /// Use only the variants whose names start so, such as `vulkan` or `opencl-emulated`
    #[arg(long, default_value = "")]
    only: String,
    /// Stop after this many disagreements
    #[arg(long, default_value_t = 5)]
    most_failures: usize,
    /// Print the kernels, and run nothing
    #[arg(long)]
    print: bool,
    /// Where shrunk kernels go
    #[arg(long, default_value = "target/difftest")]
    out_dir: PathBuf,
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(0) => return ExitCode::SUCCESS,
        Ok(_) => {}
        Err(error) => eprintln!("error: {error}"),
    }
    ExitCode::FAILURE
}

/// Returns the number of disagreements.
fn run(arguments: &Arguments) -> Result<usize, Box<dyn Error>> {
    let cases: Vec<Case> =
        (0..arguments.count).map(|n| Case { seed: arguments.seed.wrapping_add(n), ..Case::default() }).collect();
    if arguments.print {
        print!("{}", generate::module(&cases, ""));
        return Ok(0);
    }
    let chosen = |variant: &&Variant| variant.name.starts_with(&arguments.only);
    let variants: Vec<&Variant> = VARIANTS.iter().filter(chosen).collect();
    let api = variants.first().ok_or_else(|| format!("no variant starts with '{}'", arguments.only))?.api();
    if variants.iter().any(|variant| variant.api() != api) {
        return run_each_api();
    }
    let device = Device::open(api, None)?;
    let (mut tried, mut failures) = (0, 0);
    for bundle in cases.chunks(arguments.bundle as usize) {
        tried += bundle.len();
        let variant = variants[random::mix(bundle[0].seed, 0) as usize % variants.len()];
        if let Err(complaint) = variant.check(&device, bundle, &trial::reference(bundle)?) {
            failures += 1;
            report(arguments, &device, variant, bundle, complaint)?;
        }
        if failures >= arguments.most_failures {
            break;
        }
    }
    println!("{tried} kernels, {failures} disagreements, on {}", device.info().name);
    Ok(failures)
}

/// Drivers that each bring their own LLVM, as lavapipe and PoCL do, crash when they share a process.
fn run_each_api() -> Result<usize, Box<dyn Error>> {
    let start =
        |api| Command::new(std::env::current_exe()?).args(std::env::args_os().skip(1)).args(["--only", api]).spawn();
    let mut failures = 0;
    for mut child in [start("vulkan")?, start("opencl")?] {
        let status = child.wait()?;
        if status.code().is_none() {
            eprintln!("error: a driver ended the run with {status}");
        }
        failures += usize::from(!status.success());
    }
    Ok(failures)
}

/// Shrinks a failure to the fewest statements that fail in the same way, and saves it.
fn report(
    arguments: &Arguments,
    device: &Device,
    variant: &Variant,
    bundle: &[Case],
    mut complaint: String,
) -> std::io::Result<()> {
    let kind = |complaint: &str| complaint.split(':').next().map(str::to_owned);
    let wanted = kind(&complaint);
    let mut still_fails = |cases: &[Case]| {
        let found = trial::reference(cases).and_then(|expected| variant.check(device, cases, &expected)).err();
        found.filter(|found| kind(found) == wanted).map(|found| complaint = found).is_some()
    };
    let mut cases = bundle.chunks(1).find(|&alone| bundle.len() > 1 && still_fails(alone)).unwrap_or(bundle).to_vec();
    for position in 0..cases.len() {
        // Later statements go first, since earlier ones feed them.
        for statement in generate::statements(&cases[position]).into_iter().rev() {
            cases[position].skipped.insert(statement);
            if !still_fails(&cases) {
                cases[position].skipped.remove(&statement);
            }
        }
    }
    let path = arguments.out_dir.join(format!("{}-{}.mlir", cases[0].seed, variant.name));
    println!("kernel {} as {}: {complaint}\n  saved as {}", cases[0].seed, variant.name, path.display());
    std::fs::create_dir_all(&arguments.out_dir)?;
    std::fs::write(path, format!("// {}\n{}", complaint.replace('\n', "\n// "), variant.text(&cases)))
}
