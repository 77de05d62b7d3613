//! `run` and `devices`.

use crate::sandbox::Sandbox;
use crate::{Test, tests};

pub const TESTS: &[Test] = tests![with_no_driver_it_says_what_to_install];
pub const ON_DRIVERS: &[Test] = tests![
    each_memref_is_saved,
    a_binary_runs_too,
    a_failed_run_writes_nothing,
    repeats_are_timed_and_change_no_result,
    a_load_before_a_barrier_keeps_its_value,
    the_size_of_the_least_integer_wraps
];

/// A row of `f32`s, as `numpy.save` writes it.
fn npy(items: &[f32]) -> Vec<u8> {
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({},), }}", items.len());
    let start = b"\x93NUMPY\x01\x00\x76\x00".iter().copied().chain(format!("{header:117}\n").into_bytes());
    start.chain(items.iter().flat_map(|item| item.to_le_bytes())).collect()
}

/// The arguments that launch `k.mlir`'s kernel.
fn arguments(sandbox: &Sandbox) -> &'static str {
    sandbox.write("x.npy", npy(&[1.0, 2.0, 3.0, 4.0]));
    sandbox.write("y.npy", npy(&[10.0; 5]));
    "--grid 2,1,1 --arg -2 --arg=3 --arg x.npy --arg y.npy --out-dir out/new"
}

const RESULT: [f32; 5] = [8.0, 6.0, 4.0, 10.0, 10.0];

fn each_memref_is_saved(sandbox: &Sandbox) {
    for target in ["vulkan1.1", "opencl2.2"] {
        sandbox.run(&format!("run k.mlir --target {target} --kernel saxpy {}", arguments(sandbox))).succeeds();
        assert_eq!(sandbox.list("out/new"), ["arg2.npy", "arg3.npy"]);
        assert_eq!(sandbox.read("out/new/arg2.npy"), sandbox.read("x.npy"));
        assert_eq!(sandbox.read("out/new/arg3.npy"), npy(&RESULT));
        std::fs::remove_dir_all(sandbox.path("out")).unwrap();
    }
}

fn a_binary_runs_too(sandbox: &Sandbox) {
    sandbox.write("k.mlir", crate::sandbox::SAXPY.replace('?', "5"));
    sandbox.run("compile k.mlir -o k.spv").succeeds();
    sandbox.run(&format!("run k.spv {}", arguments(sandbox))).succeeds();
    assert_eq!(sandbox.read("out/new/arg3.npy"), npy(&RESULT));
}

/// Runs a kernel whose two invocations each have an `%x` from `%data`, and write an `%r` there.
fn rewritten(sandbox: &Sandbox, data: [f32; 2], body: &str) -> Vec<u8> {
    let kernel = format!(
        "gpu.module @m {{ gpu.func @k(%data: memref<2xf32>) kernel {{
           %i = gpu.thread_id x
           %x = memref.load %data[%i] : memref<2xf32>
           {body}
           memref.store %r, %data[%i] : memref<2xf32>
           gpu.return }} }}"
    );
    sandbox.write("k.mlir", kernel);
    sandbox.write("x.npy", npy(&data));
    let run = "run k.mlir --target opencl2.2 --workgroup-size 2,1,1 --grid 1 --arg x.npy --out-dir .";
    sandbox.shell(&format!("unset POCL_PREGION_VALUE_REMAT; POCL_KERNEL_CACHE=0 \"$SPIRLOW\" {run}")).succeeds();
    sandbox.read("arg0.npy")
}

fn a_load_before_a_barrier_keeps_its_value(sandbox: &Sandbox) {
    let body = "gpu.barrier
        %zero = arith.constant 0.0 : f32
        memref.store %zero, %data[%i] : memref<2xf32>
        gpu.barrier
        %r = arith.addf %x, %x : f32";
    assert_eq!(rewritten(sandbox, [1.0, 2.0], body), npy(&[2.0, 4.0]));
}

fn the_size_of_the_least_integer_wraps(sandbox: &Sandbox) {
    let body = "%int = arith.fptosi %x : f32 to i32
        %size = math.absi %int : i32
        %r = arith.sitofp %size : i32 to f32";
    assert_eq!(rewritten(sandbox, [i32::MIN as f32, -3.0], body), npy(&[i32::MIN as f32, 3.0]));
}

fn a_failed_run_writes_nothing(sandbox: &Sandbox) {
    let good = arguments(sandbox);
    let cases = [
        (good.replace("--arg=3", ""), "takes 4 argument(s)"),
        (good.replace("x.npy", "y.npy"), "argument 2 of 'saxpy' (memref<4xf32>): wanted shape [4], but [5] came"),
        (good.replace("x.npy", "k.mlir"), "argument 2: k.mlir: this is not a .npy file"),
        (good.replace("=3", "=three"), "argument 1: three: it is not a number"),
        (good.replace("2,1,1", "2,1,4000000000"), "maxComputeWorkGroupCount"),
        (format!("{good} --kernel axpy"), "there is no kernel 'axpy'; there are: saxpy"),
        (format!("{good} --device abacus"), "no Vulkan device has 'abacus' in its name"),
    ];
    for (arguments, words) in cases {
        sandbox.run(&format!("run k.mlir {arguments}")).fails(1, words);
        assert!(!sandbox.path("out").exists());
    }
}

fn repeats_are_timed_and_change_no_result(sandbox: &Sandbox) {
    let timing = sandbox.run(&format!("run k.mlir --repeat 3 {}", arguments(sandbox))).prints();
    assert!(timing.starts_with("saxpy on ") && timing.contains(" ms over 3 runs"), "{timing}");
    assert_eq!(sandbox.read("out/new/arg3.npy"), npy(&RESULT));
}

fn with_no_driver_it_says_what_to_install(sandbox: &Sandbox) {
    let nowhere = "VK_DRIVER_FILES=$PWD/none VK_ICD_FILENAMES=$PWD/none OCL_ICD_VENDORS=$PWD OCL_ICD_FILENAMES=";
    let run = |arguments: &str| sandbox.shell(&format!("{nowhere} \"$SPIRLOW\" {arguments}"));
    assert!(run("run k.mlir --grid 1").fails(1, "no Vulkan driver found").contains("lavapipe"));
    assert!(run("run k.mlir --grid 1 --target opencl3.0").fails(1, "no OpenCL driver found").contains("PoCL"));
    run("devices").fails(1, "there is no device to run on");
    run("compile k.mlir -o k.spv").succeeds();
}
