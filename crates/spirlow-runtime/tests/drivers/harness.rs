//! Compiling MLIR text for a driver, validating it, running it, and reading the results back as Rust values.
//!
//! A test fails by panicking. One whose tools are missing is reported as ignored, or fails when `CI` is set.
//!
//! Each API gets a process of its own. lavapipe and PoCL bring different versions of LLVM, whose libraries share some
//! symbols once both are loaded, and then crash.

use std::io::Write;
use std::process::{Command, ExitCode, Stdio};
use std::sync::{Arc, OnceLock};

use libtest_mimic::{Arguments, Trial};
use spirlow::reflection::ArgumentKind;
use spirlow::{Api, Binary, DeviceProfile, Options, Target, Version};
use spirlow_runtime::{Array, Device, Scalar, Value};

/// A target to compile for, which also decides the driver.
#[derive(Clone, Copy)]
pub struct Setup {
    pub name: &'static str,
    pub target: Target,
    /// The only optional Vulkan features to use. Without a list, all that the device has.
    pub features: Option<&'static [&'static str]>,
}

pub const VULKAN: Setup = Setup { name: "vulkan", target: Target::Vulkan1_3, features: None };
/// Vulkan with 32-bit types only and no subgroup operations, so that the rest is emulated or refused.
pub const EMULATED: Setup = Setup { name: "emulated", target: Target::Vulkan1_1, features: Some(&[]) };
pub const OPENCL: Setup = Setup { name: "opencl", target: Target::OpenCl2_2, features: None };

pub const NATIVE: &[Setup] = &[VULKAN, OPENCL];
pub const EVERYWHERE: &[Setup] = &[VULKAN, EMULATED, OPENCL];

/// Names the API whose tests this process runs.
const API_VARIABLE: &str = "SPIRLOW_TEST_API";

pub struct Suite {
    /// Absent in the first process, which only starts the others.
    api: Option<String>,
    trials: Vec<Trial>,
}

impl Default for Suite {
    fn default() -> Self {
        Self { api: std::env::var(API_VARIABLE).ok(), trials: Vec::new() }
    }
}

impl Suite {
    /// Adds `test` once for each setup.
    pub fn add(&mut self, name: &str, setups: &[Setup], test: impl Fn(&Driver) + Send + Sync + 'static) {
        self.add_using(&[], name, setups, test);
    }

    /// Like [`Suite::add`], for a test that also starts these programs.
    pub fn add_using(
        &mut self,
        programs: &[&str],
        name: &str,
        setups: &[Setup],
        test: impl Fn(&Driver) + Send + Sync + 'static,
    ) {
        static HAS_VALIDATOR: OnceLock<Result<(), String>> = OnceLock::new();
        let test = Arc::new(test);
        for &setup in setups.iter().filter(|setup| self.api == Some(setup.target.api().to_string())) {
            let device = HAS_VALIDATOR
                .get_or_init(|| find_program("spirv-val"))
                .clone()
                .and_then(|()| programs.iter().try_for_each(|program| find_program(program)))
                .and_then(|()| device(setup.target.api()));
            let (left_out, test) = (device.is_err() && std::env::var_os("CI").is_none(), Arc::clone(&test));
            let run = move || {
                let device = device.map_err(|missing| format!("{missing}; `cargo xtask tools` installs it"))?;
                test(&Driver { device, setup });
                Ok(())
            };
            self.trials.push(Trial::test(format!("{name}::{}", setup.name), run).with_ignored_flag(left_out));
        }
    }

    pub fn run(self) -> ExitCode {
        if self.api.is_some() {
            return libtest_mimic::run(&Arguments::from_args(), self.trials).exit_code();
        }
        let passed = [Api::Vulkan, Api::OpenCl].map(|api| {
            let mut child = Command::new(std::env::current_exe().unwrap());
            let status = child.args(std::env::args_os().skip(1)).env(API_VARIABLE, api.to_string()).status().unwrap();
            if status.code().is_none() {
                println!("\ntest the process for {api}, which ended with {status} ... FAILED");
            }
            status.success()
        });
        if passed == [true; 2] { ExitCode::SUCCESS } else { ExitCode::FAILURE }
    }
}

fn find_program(name: &str) -> Result<(), String> {
    Command::new(name).arg("--version").output().map(drop).map_err(|_| format!("{name} is missing"))
}

fn device(api: Api) -> Result<&'static Device, String> {
    static DEVICE: OnceLock<Result<Device, String>> = OnceLock::new();
    let open = || Device::open_validated(api, None).map_err(|error| error.to_string());
    DEVICE.get_or_init(open).as_ref().map_err(Clone::clone)
}

/// An open device. On Vulkan, a complaint of the validation layer fails the call that caused it.
pub struct Driver {
    pub device: &'static Device,
    pub setup: Setup,
}

impl Driver {
    /// The setup's target and features.
    pub fn options(&self) -> Options {
        let own = &self.device.info().profile;
        let narrowed = |features: &[&str]| {
            let version = self.setup.target.name().trim_start_matches("vulkan").parse::<Version>().unwrap();
            DeviceProfile::vulkan(version, features.iter().copied().filter(|name| own.has(name)))
        };
        Options::new().target(self.setup.target).device(self.setup.features.map_or_else(|| own.clone(), narrowed))
    }

    /// A binary that `spirv-val` accepts for the setup's target.
    #[track_caller]
    pub fn compile(&self, text: &str) -> Binary {
        self.compile_with(text, &self.options())
    }

    #[track_caller]
    pub fn compile_with(&self, text: &str, options: &Options) -> Binary {
        let binary = spirlow::compile(text, options).unwrap_or_else(|error| panic!("{}", error.report("kernel")));
        // `spirv-val` knows OpenCL up to 2.2, and the universal rules hold for 3.0.
        let environment = if self.setup.target == Target::OpenCl3_0 { "spv1.6" } else { self.setup.target.name() };
        pipe(Command::new("spirv-val").args(["--target-env", environment, "-"]), &binary.to_bytes());
        binary
    }

    /// Compiles `text` and launches its first kernel on a grid of workgroups.
    #[track_caller]
    pub fn run(&self, text: &str, grid: [u32; 3], arguments: &[Value]) -> Results {
        self.launch(&self.compile(text), grid, arguments)
    }

    /// Launches the first kernel of `binary`.
    #[track_caller]
    pub fn launch(&self, binary: &Binary, grid: [u32; 3], arguments: &[Value]) -> Results {
        let kernel = &binary.reflection.kernels[0];
        let launched = self.device.prepare(binary, &kernel.name, grid, arguments).and_then(|mut launch| {
            launch.run()?;
            let read =
                |index: usize| (kernel.arguments[index].kind == ArgumentKind::Memref).then(|| launch.read(index));
            (0..arguments.len()).map(read).map(Option::transpose).collect()
        });
        Results(launched.unwrap_or_else(|error| panic!("{error}")))
    }
}

/// What the memref arguments held after a launch.
pub struct Results(Vec<Option<Array>>);

impl Results {
    /// The items of an argument, in row-major order.
    #[track_caller]
    pub fn get<T: Scalar>(&self, argument: usize) -> Vec<T> {
        self.0[argument].as_ref().expect("the argument is a memref").to_vec().unwrap()
    }
}

/// An argument for a memref. Lanes of vector elements are further axes.
#[track_caller]
pub fn array<T: Scalar>(shape: &[usize], items: &[T]) -> Value {
    Array::new(shape, items).unwrap().into()
}

/// An argument for a memref with one dimension.
pub fn row<T: Scalar>(items: &[T]) -> Value {
    array(&[items.len()], items)
}

/// Feeds `input` to a program that must succeed, and returns what it prints.
#[track_caller]
pub fn pipe(command: &mut Command, input: &[u8]) -> Vec<u8> {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input).unwrap();
    let done = child.wait_with_output().unwrap();
    let complaint = [done.stderr.as_slice(), &done.stdout].map(String::from_utf8_lossy).concat();
    assert!(done.status.success(), "{}: {complaint}", command.get_program().display());
    done.stdout
}
