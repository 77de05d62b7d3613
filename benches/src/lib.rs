//! The input of the compile-time benchmarks.

use std::fmt::Write;

const MATRIX: &str = "memref<512x128xf32>";

/// A module of `kernels` fused kernels with `stages` stages each, in ops that LLVM 22's own pipeline takes.
pub fn workload(kernels: usize, stages: usize) -> String {
    let env = "#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>";
    let mut text =
        format!("module attributes {{gpu.container_module}} {{\ngpu.module @fused [#spirv.target_env<{env}>] {{\n");
    for kernel in 0..kernels {
        let _ = write!(
            text,
            "gpu.func @kernel{kernel}(%input: {MATRIX}, %weights: {MATRIX}, %output: {MATRIX}) kernel
    attributes {{spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [16, 4, 1]>}} {{
  %first = arith.constant 0 : index
  %step = arith.constant 1 : index
  %mask = arith.constant 511 : index
  %row = gpu.global_id y
  %column = gpu.global_id x
  %x0 = memref.load %input[%row, %column] : {MATRIX}\n"
        );
        (0..stages)
            .for_each(|number| stage(&mut text, number, (kernel * stages + number).wrapping_mul(2_654_435_761) >> 7));
        let _ = write!(text, "  memref.store %x{stages}, %output[%row, %column] : {MATRIX}\n  gpu.return\n}}\n");
    }
    text + "}\n}\n"
}

/// Scales a neighbouring row, and joins it to `%x{n}` in one of three ways, which gives `%x{n + 1}`.
fn stage(text: &mut String, n: usize, choice: usize) {
    let (next, distance, gain) = (n + 1, 1 + choice % 127, 0.25 + (choice % 100_000) as f32 / 65_536.0);
    let _ = write!(
        text,
        "  %distance{n} = arith.constant {distance} : index
  %far{n} = arith.addi %row, %distance{n} : index
  %near{n} = arith.andi %far{n}, %mask : index
  %raw{n} = memref.load %input[%near{n}, %column] : {MATRIX}
  %gain{n} = arith.constant {gain:.5} : f32
  %y{n} = arith.mulf %raw{n}, %gain{n} : f32\n"
    );
    let _ = match choice % 3 {
        0 => writeln!(text, "  %x{next} = arith.subf %x{n}, %y{n} : f32"),
        1 => writeln!(
            text,
            "  %is_larger{n} = arith.cmpf ogt, %y{n}, %x{n} : f32
  %x{next} = scf.if %is_larger{n} -> (f32) {{
    %ratio{n} = arith.divf %x{n}, %y{n} : f32
    scf.yield %ratio{n} : f32
  }} else {{
    scf.yield %x{n} : f32
  }}"
        ),
        _ => writeln!(
            text,
            "  %x{next} = scf.for %k{n} = %first to %distance{n} step %step iter_args(%sum{n} = %x{n}) -> (f32) {{
    %weight{n} = memref.load %weights[%row, %k{n}] : {MATRIX}
    %term{n} = arith.mulf %weight{n}, %y{n} : f32
    %more{n} = arith.addf %sum{n}, %term{n} : f32
    scf.yield %more{n} : f32
  }}"
        ),
    };
}

/// The middle one of some measurements.
pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
