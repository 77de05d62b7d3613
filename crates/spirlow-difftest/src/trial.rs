//! Running cases on a driver, and comparing what they leave with the reference.

use std::io::Write;
use std::process::{Command, Stdio};

use spirlow::{Api, Binary, IndexWidth, Options, Scalars, Target};
use spirlow_runtime::{Array, Device, Value};

use crate::generate::{self, COLUMNS, Case, NEAR_SLOTS, SEEN_SLOTS, THREADS, WORKGROUP};
use crate::interpret::{self, Data};
use crate::lane::Lane;
use crate::random::{Random, mix};

/// A way to compile. `capabilities` narrows the target, so that what it leaves out is emulated.
pub struct Variant {
    pub name: &'static str,
    pub target: Target,
    capabilities: Option<&'static str>,
    options: fn(Options) -> Options,
}

const fn variant(name: &'static str, target: Target, capabilities: Option<&'static str>) -> Variant {
    Variant { name, target, capabilities, options: |options| options }
}

pub static VARIANTS: [Variant; 8] = [
    variant("vulkan", Target::Vulkan1_3, None),
    variant("vulkan-emulated", Target::Vulkan1_1, Some("Shader")),
    variant("vulkan-narrow-arithmetic", Target::Vulkan1_2, Some("Shader, Int8, Int16, Float16")),
    variant(
        "vulkan-narrow-storage",
        Target::Vulkan1_2,
        Some("Shader, StorageBuffer8BitAccess, StorageBuffer16BitAccess"),
    ),
    Variant {
        options: |options| options.index_width(IndexWidth::Bits64).scalars(Scalars::PushConstants),
        ..variant("vulkan-wide-index", Target::Vulkan1_3, None)
    },
    variant("opencl", Target::OpenCl2_2, None),
    variant("opencl-emulated", Target::OpenCl2_2, Some("Kernel, Addresses, Int8")),
    Variant {
        options: |options| options.index_width(IndexWidth::Bits32),
        ..variant("opencl-narrow-index", Target::OpenCl2_2, None)
    },
];

/// The position of `%near` among the arguments.
const NEAR: usize = 3;

/// For f16, bf16, f32 and f64: how far an inexact result may be from the reference, as a share of one plus its size.
const BOUNDS: [f64; 4] = [4e-3, 2e-2, 1e-5, 1e-12];

impl Variant {
    pub fn text(&self, cases: &[Case]) -> String {
        let env = self.capabilities.map(|listed| {
            let triple =
                format!("#spirv.vce<v{}, [{listed}, Int64, Int64Atomics, Float64], []>", self.target.version());
            format!("[#spirv.target_env<{triple}, #spirv.resource_limits<>>]")
        });
        generate::module(cases, &env.unwrap_or_default())
    }

    fn compile(&self, device: &Device, text: &str, target: Target) -> Result<Binary, String> {
        let options = (self.options)(Options::new().target(target).device(device.info().profile.clone()));
        match spirlow::compile(text, &options) {
            Ok(binary) => validate(&binary.to_bytes(), target).map(|()| binary),
            // Atomics of 64 bits need OpenCL 3.0.
            Err(error) if target == Target::OpenCl2_2 && error.to_string().contains("Int64Atomics") => {
                self.compile(device, text, Target::OpenCl3_0)
            }
            Err(error) => Err(format!("refused: {error}")),
        }
    }

    /// The first way in which this variant's results differ from `expected`, or why it has none.
    pub fn check(&self, device: &Device, cases: &[Case], expected: &[Data]) -> Result<(), String> {
        let binary = self.compile(device, &self.text(cases), self.target)?;
        let values: Vec<Value> = arguments(cases).iter().map(to_value).collect();
        let grid = [(THREADS / WORKGROUP) as u32, 1, 1];
        let failed = |error| format!("launch: {error}");
        let mut launch = device.prepare(&binary, "main", grid, &values).map_err(failed)?;
        launch.run().map_err(failed)?;
        for (position, expected) in expected.iter().enumerate().filter(|(_, argument)| argument.shape.is_some()) {
            let read = launch.read(position).map_err(failed)?;
            let cells = read.bytes().chunks(read.dtype().size());
            let actual = cells.map(|bytes| bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte)));
            let differs =
                |(at, (actual, wanted)): &(usize, (u64, &u64))| !agree(position, *at, expected.lane, *actual, **wanted);
            if let Some((at, (actual, wanted))) = actual.zip(&expected.bits).enumerate().find(differs) {
                return Err(format!("wrong: element {at} of argument {position} is {actual:#x}, not {wanted:#x}"));
            }
        }
        Ok(())
    }

    pub fn api(&self) -> Api {
        self.target.api()
    }
}

fn agree(argument: usize, element: usize, lane: Lane, actual: u64, expected: u64) -> bool {
    if !lane.is_float() {
        return actual == expected;
    }
    let (actual, expected) = (lane.to_float(actual), lane.to_float(expected));
    let bound = if argument == NEAR { BOUNDS[element % NEAR_SLOTS / 2] } else { 0.0 };
    (actual - expected).abs() <= bound * (1.0 + expected.abs())
}

pub fn reference(cases: &[Case]) -> Result<Vec<Data>, String> {
    interpret::run(&generate::module(cases, ""), &arguments(cases))
}

/// A case gets the same data in any company, so that it fails alone as it did among others.
fn arguments(cases: &[Case]) -> Vec<Data> {
    let scalar = |lane, bits| Data { lane, shape: None, bits: vec![bits] };
    let zeros = |lane, slots| Data {
        lane,
        shape: Some(vec![cases.len(), THREADS, slots]),
        bits: vec![0; cases.len() * THREADS * slots],
    };
    let data = |lane: Lane| {
        let part = |case: &Case| {
            let mut random = Random(mix(case.seed, lane as u64));
            (0..(THREADS + 1) * COLUMNS).map(move |_| lane.sample(&mut random))
        };
        Data { lane, shape: Some(vec![cases.len(), THREADS + 1, COLUMNS]), bits: cases.iter().flat_map(part).collect() }
    };
    let fixed = [
        scalar(Lane::I32, 0x9234_5677),
        scalar(Lane::I8, 0xc5),
        zeros(Lane::I32, SEEN_SLOTS),
        zeros(Lane::F64, NEAR_SLOTS),
    ];
    fixed.into_iter().chain(Lane::STORED.map(data)).collect()
}

fn to_value(data: &Data) -> Value {
    let Some(shape) = &data.shape else { return Value::Int(data.bits[0].into()) };
    let bytes = data.bits.iter().flat_map(|bits| bits.to_le_bytes().into_iter().take(data.lane.dtype().size()));
    Array::from_bytes(data.lane.dtype(), shape, bytes.collect()).expect("the shape holds the elements").into()
}

fn validate(binary: &[u8], target: Target) -> Result<(), String> {
    // `spirv-val` knows OpenCL up to 2.2, and the universal rules hold for 3.0.
    let environment = if target == Target::OpenCl3_0 { "spv1.6" } else { target.name() };
    let run = || {
        let mut command = Command::new("spirv-val");
        command.args(["--target-env", environment, "-"]).stdin(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn()?;
        child.stdin.take().map_or(Ok(()), |mut input| input.write_all(binary))?;
        child.wait_with_output()
    };
    match run() {
        Ok(done) if done.status.success() => Ok(()),
        Ok(done) => Err(format!("invalid: {}", String::from_utf8_lossy(&done.stderr).trim())),
        Err(error) => Err(format!("cannot run spirv-val: {error}")),
    }
}
