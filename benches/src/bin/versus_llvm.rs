//! Whole-process time and peak memory of `spirlow compile` beside LLVM's pipeline, in turns.

use std::error::Error;
use std::ffi::OsString;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use clap::Parser;
use spirlow_benches::{median, workload};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const PIPELINE: &str =
    "--pass-pipeline=builtin.module(convert-gpu-to-spirv,spirv.module(spirv-lower-abi-attrs,spirv-update-vce))";
const WORKLOADS: [(&str, usize, usize); 3] =
    [("one small kernel", 1, 12), ("1,000 kernels", 1000, 12), ("one long kernel", 1, 5000)];
const TURNS: usize = 7;

/// Times `spirlow compile` and `mlir-opt` on the same inputs
#[derive(Parser)]
struct Arguments {
    /// A release build of the `spirlow` program
    spirlow: PathBuf,
    /// Also draw the times into this SVG file
    #[arg(long)]
    chart: Option<PathBuf>,
}

fn run(command: &[OsString]) -> Result<()> {
    let status = Command::new(&command[0]).args(&command[1..]).status();
    let status = status.map_err(|error| format!("cannot start {}: {error}", command[0].display()))?;
    if status.success() { Ok(()) } else { Err(format!("{} failed", command[0].display()).into()) }
}

fn milliseconds(command: &[OsString]) -> Result<f64> {
    let start = Instant::now();
    run(command)?;
    Ok(start.elapsed().as_secs_f64() * 1e3)
}

/// By GNU `time`, in a run of its own, since starting that would add to a short timing.
fn megabytes(command: &[OsString], folder: &Path) -> Result<f64> {
    let report = folder.join("peak");
    run(&[&["time".into(), "-f%M".into(), "-o".into(), report.clone().into()], command].concat())?;
    Ok(std::fs::read_to_string(report)?.trim().parse::<f64>()? / 1024.0)
}

fn main() -> Result<()> {
    let (arguments, folder) = (Arguments::parse(), tempfile::tempdir()?);
    let [input, output] = ["input.mlir", "output"].map(|name| OsString::from(folder.path().join(name)));
    let ours = [arguments.spirlow.into(), "compile".into(), input.clone(), "-o".into(), output.clone()];
    // LLVM is spared its verifier, the printing of text, and the second program that would serialize.
    let flags = ["mlir-opt", PIPELINE, "--verify-each=false", "--emit-bytecode", "-o"].map(OsString::from);
    let theirs = [&flags[..], &[output, input.clone()]].concat();

    println!("| Input | Spirlow | LLVM | Faster | Spirlow's memory | LLVM's memory |\n|---|--:|--:|--:|--:|--:|");
    let mut rows = Vec::new();
    for (name, kernels, stages) in WORKLOADS {
        std::fs::write(&input, workload(kernels, stages))?;
        let turns = (0..TURNS).map(|_| Ok((milliseconds(&ours)?, milliseconds(&theirs)?)));
        let (our_times, their_times): (Vec<f64>, Vec<f64>) = turns.collect::<Result<_>>()?;
        let (we, they) = (median(our_times), median(their_times));
        let (our_peak, their_peak) = (megabytes(&ours, folder.path())?, megabytes(&theirs, folder.path())?);
        println!("| {name} | {we:.1} ms | {they:.0} ms | {:.0}× | {our_peak:.0} MB | {their_peak:.0} MB |", they / we);
        rows.push((name, we, they));
    }
    if let Some(path) = arguments.chart {
        std::fs::write(path, chart(&rows)?)?;
    }
    Ok(())
}

/// A pair of bars for each input, scaled so that LLVM's is the full width.
fn chart(rows: &[(&str, f64, f64)]) -> Result<String> {
    let height = 40 + 60 * rows.len();
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 700 {height}" font-family="sans-serif" font-size="13">
<rect width="700" height="{height}" fill="#fff"/>
<text x="12" y="22" font-weight="bold">Time to compile, as a share of LLVM's</text>
"##
    );
    for (row, &(name, we, they)) in rows.iter().enumerate() {
        let top = 40 + 60 * row;
        writeln!(svg, r#"<text x="12" y="{}">{name}</text>"#, top + 26)?;
        for (y, who, time, colour) in [(top, "LLVM", they, "#9aa0a6"), (top + 22, "Spirlow", we, "#1a73e8")] {
            let width = 420.0 * time / they;
            writeln!(svg, r#"<rect x="140" y="{y}" width="{width:.1}" height="18" fill="{colour}"/>"#)?;
            writeln!(svg, r#"<text x="{:.1}" y="{}">{who} {time:.1} ms</text>"#, 146.0 + width, y + 14)?;
        }
    }
    Ok(svg + "</svg>\n")
}
