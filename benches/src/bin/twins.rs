//! Each kernel in `twins/` beside a hand-written GLSL twin, on one Vulkan device, timed by that device in turns.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use clap::Parser;
use half::f16;
use spirlow::{Api, Binary, Options, Scalars};
use spirlow_benches::median;
use spirlow_runtime::{Array, DType, Device, Value};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Long enough for a GPU to raise its clocks.
const WARM_UP: Duration = Duration::from_millis(700);
const TURNS: usize = 31;

/// Times Spirlow's code beside glslang's on a Vulkan device, and checks that the results agree
#[derive(Parser)]
struct Arguments {
    /// A part of the device's name
    #[arg(long)]
    device: Option<String>,
    /// Use sizes that a CPU driver finishes quickly
    #[arg(long)]
    small: bool,
    /// The device's memory bandwidth in GB/s, to give each memory-bound kernel's share of it
    #[arg(long)]
    bandwidth: Option<f64>,
    /// Where the twins' binaries go. Without glslang, those that are there are used.
    #[arg(long, default_value = "target/twins")]
    binaries: PathBuf,
}

/// The last argument is the result.
struct Twin {
    name: &'static str,
    mlir: &'static str,
    glsl: &'static str,
    grid: [usize; 2],
    arguments: Vec<Value>,
    /// The floats that one launch must move, for a kernel that memory bounds.
    traffic: Option<usize>,
}

macro_rules! twin {
    ($name:literal, $grid:expr, $traffic:expr, [$($argument:expr),*]) => {
        Twin {
            name: $name,
            mlir: include_str!(concat!("../../twins/", $name, ".mlir")),
            glsl: include_str!(concat!("../../twins/", $name, ".comp")),
            grid: $grid,
            arguments: vec![$($argument.into()),*],
            traffic: $traffic,
        }
    };
}

fn samples(shape: &[usize]) -> impl Iterator<Item = f32> {
    (0..shape.iter().product::<usize>() as u32).map(|n| (n.wrapping_mul(2_654_435_761) >> 24) as f32 / 128.0 - 1.0)
}

fn floats(shape: &[usize]) -> Array {
    Array::new(shape, &samples(shape).collect::<Vec<_>>()).expect("the shape holds the samples")
}

fn halves(shape: &[usize]) -> Array {
    let bytes = samples(shape).flat_map(|sample| f16::from_f32(sample).to_le_bytes()).collect();
    Array::from_bytes(DType::F16, shape, bytes).expect("the shape holds the samples")
}

/// Each is made when its turn comes, since the buffers are large. `side` is that of the largest matrix.
const TWINS: [fn(side: usize) -> Twin; 8] = [
    |side| {
        twin!(
            "saxpy",
            [side * side / 256, 1],
            Some(3 * side * side),
            [0.5, floats(&[side * side]), floats(&[side * side])]
        )
    },
    |side| {
        twin!(
            "saxpy_vectors",
            [side * side / 1024, 1],
            Some(3 * side * side),
            [0.5, floats(&[side * side]), floats(&[side * side])]
        )
    },
    |side| twin!("transpose", [side / 32; 2], Some(2 * side * side), [floats(&[side; 2]), floats(&[side; 2])]),
    |side| {
        twin!(
            "tree_reduce",
            [side * side / 2048, 1],
            Some(side * side),
            [floats(&[side * side]), floats(&[side * side / 2048])]
        )
    },
    |side| {
        twin!(
            "softmax",
            [4 * side, 1],
            Some(2 * side * side),
            [floats(&[4 * side, side / 4]), floats(&[4 * side, side / 4])]
        )
    },
    |side| {
        twin!(
            "convolution",
            [side / 32; 2],
            None,
            [floats(&[side / 2 + 4; 2]), floats(&[5, 5]), floats(&[side / 2; 2])]
        )
    },
    |side| {
        twin!(
            "matmul_tiled",
            [side / 64; 2],
            None,
            [floats(&[side / 4; 2]), floats(&[side / 4; 2]), floats(&[side / 4; 2])]
        )
    },
    |_| twin!("matmul_cooperative", [128; 2], None, [halves(&[4096; 2]), halves(&[4096; 2]), floats(&[4096; 2])]),
];

/// The twin takes its arguments where our kernel does, so our description of them serves both.
fn glslang(twin: &Twin, folder: &Path, ours: &Binary) -> Result<Binary> {
    let (source, output) =
        (folder.join(twin.name).with_extension("comp"), folder.join(twin.name).with_extension("spv"));
    std::fs::write(&source, twin.glsl)?;
    match Command::new("glslang").args(["--target-env", "vulkan1.3", "--quiet", "-o"]).args([&output, &source]).status()
    {
        Ok(status) if !status.success() => return Err(format!("glslang refused {}", source.display()).into()),
        Err(error) if !output.exists() => return Err(format!("cannot start glslang: {error}").into()),
        _ => {}
    }
    let bytes = std::fs::read(output)?;
    let mut theirs = Binary::from_words(bytes.as_chunks().0.iter().map(|&word| u32::from_le_bytes(word)).collect())?;
    theirs.reflection.kernels = ours.reflection.kernels.clone();
    Ok(theirs)
}

/// Our median time and the twin's, in microseconds.
fn race(device: &Device, twin: &Twin, binaries: [&Binary; 2]) -> Result<[f64; 2]> {
    let grid = [twin.grid[0] as u32, twin.grid[1] as u32, 1];
    let (mut launches, mut results) = (Vec::new(), Vec::new());
    for binary in binaries {
        let mut launch = device.prepare(binary, "main", grid, &twin.arguments)?;
        launch.run()?;
        results.push(launch.read(twin.arguments.len() - 1)?.to_vec::<f32>()?);
        launches.push(launch);
    }
    let agree = |(ours, theirs): (&f32, &f32)| (ours - theirs).abs() <= 1e-4 * theirs.abs() + 1e-6;
    if let Some(at) = results[0].iter().zip(&results[1]).position(|pair| !agree(pair)) {
        return Err(
            format!("{}: element {at} is {}, but the twin's is {}", twin.name, results[0][at], results[1][at]).into()
        );
    }
    let mut times = [Vec::new(), Vec::new()];
    let start = Instant::now();
    while start.elapsed() < WARM_UP {
        launches.iter_mut().try_for_each(|launch| launch.run().map(drop))?;
    }
    for _ in 0..TURNS {
        for (launch, times) in launches.iter_mut().zip(&mut times) {
            times.push(launch.run()?.as_secs_f64() * 1e6);
        }
    }
    Ok(times.map(median))
}

fn main() -> Result<()> {
    let arguments = Arguments::parse();
    let device = Device::open(Api::Vulkan, arguments.device.as_deref())?;
    let options = Options::new().scalars(Scalars::PushConstants);
    std::fs::create_dir_all(&arguments.binaries)?;
    println!("{}\n\n| Kernel | Spirlow | GLSL | Speed | Memory traffic |\n|---|--:|--:|--:|--:|", device.info().name);
    for make in TWINS {
        let twin = make(if arguments.small { 256 } else { 8192 });
        let ours = spirlow::compile(twin.mlir, &options)?;
        let theirs = glslang(&twin, &arguments.binaries, &ours)?;
        // Its sizes are fixed, and too large for a CPU.
        let is_left_out = arguments.small && twin.name == "matmul_cooperative";
        if is_left_out || !ours.reflection.device_features.iter().all(|feature| device.info().profile.has(feature)) {
            println!("| {} | left out on this device | | | |", twin.name);
            continue;
        }
        let [we, they] = race(&device, &twin, [&ours, &theirs])?;
        let traffic = twin.traffic.map_or(String::new(), |floats| {
            let rate = 4e-3 * floats as f64 / we;
            format!("{rate:.0} GB/s")
                + &arguments.bandwidth.map_or(String::new(), |peak| format!(" ({:.0}%)", 100.0 * rate / peak))
        });
        println!("| {} | {we:.0} µs | {they:.0} µs | {:.0}% | {traffic} |", twin.name, 100.0 * they / we);
    }
    Ok(())
}
