//! Cooperative matrices.

use half::f16;
use spirlow_runtime::Value;

use super::batch::{grid, mixed};
use crate::harness::{Driver, Suite, VULKAN, array};

pub fn add(suite: &mut Suite) {
    suite.add("gpu::the_matmul_example", &[VULKAN], the_matmul_example);
    suite.add("gpu::matrices_elementwise", &[VULKAN], matrices_elementwise);
    suite.add("gpu::matrices_of_bytes", &[VULKAN], matrices_of_bytes);
}

/// The side of a tile, and the lanes of a subgroup. These are lavapipe's, or else NVIDIA's.
fn sizes(driver: &Driver) -> (usize, usize) {
    if driver.device.info().name.contains("llvmpipe") { (8, 8) } else { (16, 32) }
}

fn square<T: spirlow_runtime::Scalar>(side: usize, seed: usize, of: fn(i32) -> T) -> Value {
    array(&[side, side], &grid(side, side, |i, j| of(mixed(seed, i * side + j))))
}

fn the_matmul_example(driver: &Driver) {
    let (tile, lanes) = sizes(driver);
    let text = include_str!("../../../../../examples/matmul_coop.mlir");
    let text = (text.replace("16x16", &format!("{tile}x{tile}")).replace("constant 16", &format!("constant {tile}")))
        .replace("32, 1, 1", &format!("{lanes}, 1, 1"));
    let half = |value| f16::from_f32(value as f32);
    let arguments = [square(256, 1, half), square(256, 2, half), square(256, 3, |value| value as f32)];
    let tiles = (256 / tile) as u32;
    let found = driver.run(&text, [tiles, tiles, 1], &arguments).get::<f32>(2);
    let [a, b, c] = [1, 2, 3].map(|seed| grid(256, 256, |i, j| mixed(seed, i * 256 + j)));
    assert_eq!(
        found,
        grid(256, 256, |i, j| (c[i * 256 + j] + (0..256).map(|k| a[i * 256 + k] * b[k * 256 + j]).sum::<i32>()) as f32)
    );
}

/// A kernel of one subgroup. In `body`, `$<f32 C>` is a matrix, `$[f32]` a memref for one, and `$lead` its stride. The
/// memrefs are squares of `depth`, which is also the dimension that a product sums over.
fn kernel(driver: &Driver, depth: usize, elements: [&str; 3], body: &str) -> String {
    let ((side, lanes), [a, b, out]) = (sizes(driver), elements);
    let mut text = format!(
        "gpu.module @m {{
           gpu.func @k(%a: $[{a}], %b: $[{b}], %out: $[{out}]) kernel attributes {{known_block_size = array<i32: {lanes}, 1, 1>}} {{
             %c0 = arith.constant 0 : index
             {body}
             gpu.return
           }}
         }}"
    );
    for element in ["f16", "f32", "i8", "si8", "ui8", "i32"] {
        text = text.replace(&format!("$[{element}]"), &format!("memref<{depth}x{depth}x{element}>"));
        for (role, rows, columns) in [("A", side, depth), ("B", depth, side), ("C", side, side)] {
            text = text.replace(
                &format!("$<{element} {role}>"),
                &format!("!gpu.mma_matrix<{rows}x{columns}x{element}, \"{role}Op\">"),
            );
        }
    }
    text.replace("$lead", &format!("leadDimension = {depth} : index"))
}

fn matrices_elementwise(driver: &Driver) {
    let body = "%x = gpu.subgroup_mma_load_matrix %a[%c0, %c0] {$lead} : $[f32] -> $<f32 C>
                %half = gpu.subgroup_mma_load_matrix %b[%c0, %c0] {$lead, transpose} : $[f16] -> $<f16 C>
                %y = gpu.subgroup_mma_elementwise extf %half : ($<f16 C>) -> $<f32 C>
                %scalar = arith.constant 2.0 : f32
                %two = gpu.subgroup_mma_constant_matrix %scalar : $<f32 C>
                %0 = gpu.subgroup_mma_elementwise mulf %x, %y : $binary
                %1 = gpu.subgroup_mma_elementwise maxf %0, %y : $binary
                %2 = gpu.subgroup_mma_elementwise subf %1, %x : $binary
                %3 = gpu.subgroup_mma_elementwise divf %2, %two : $binary
                %4 = gpu.subgroup_mma_elementwise negatef %3 : ($<f32 C>) -> $<f32 C>
                %5 = gpu.subgroup_mma_elementwise minf %4, %two : $binary
                %own = gpu.subgroup_mma_extract_thread_local %two[%c0] : $<f32 C> -> f32
                %same = gpu.subgroup_mma_insert_thread_local %own, %two[%c0] : f32, $<f32 C> -> $<f32 C>
                %group = gpu.block_id x
                %is_first = arith.cmpi eq, %group, %c0 : index
                %chosen = arith.select %is_first, %same, %x : $<f32 C>
                %6 = gpu.subgroup_mma_elementwise addf %5, %chosen : $binary
                gpu.subgroup_mma_store_matrix %6, %out[%c0, %c0] {$lead, transpose} : $<f32 C>, $[f32]";
    let text = kernel(
        driver,
        sizes(driver).0,
        ["f32", "f16", "f32"],
        &body.replace("$binary", "($<f32 C>, $<f32 C>) -> $<f32 C>"),
    );
    let side = sizes(driver).0;
    let arguments =
        [square(side, 1, |it| it as f32), square(side, 2, |it| f16::from_f32(it as f32)), square(side, 0, |_| 0f32)];
    let expected = grid(side, side, |j, i| {
        let (x, y) = (mixed(1, i * side + j) as f32, mixed(2, j * side + i) as f32);
        (-((x * y).max(y) - x) / 2.0).min(2.0) + 2.0
    });
    assert_eq!(driver.run(&text, [1; 3], &arguments).get::<f32>(2), expected);
}

fn matrices_of_bytes(driver: &Driver) {
    let body = "%x = gpu.subgroup_mma_load_matrix %a[%c0, %c0] {$lead} : $[i8] -> $<BYTE A>
                %y = gpu.subgroup_mma_load_matrix %b[%c0, %c0] {$lead} : $[i8] -> $<BYTE B>
                %z = gpu.subgroup_mma_load_matrix %out[%c0, %c0] {$lead} : $[i32] -> $<i32 C>
                %sum = gpu.subgroup_mma_compute %x, %y, %z : $<BYTE A>, $<BYTE B> -> $<i32 C>
                gpu.subgroup_mma_store_matrix %sum, %out[%c0, %c0] {$lead} : $<i32 C>, $[i32]";
    // On both drivers, a product of bytes is as deep as a subgroup is wide.
    let (side, depth) = sizes(driver);
    for (byte, bits) in [("si8", -1), ("ui8", 255)] {
        let text = kernel(driver, depth, ["i8", "i8", "i32"], &body.replace("BYTE", byte));
        let arguments = [square(depth, 1, |it| it as i8), square(depth, 2, |it| it as i8), square(depth, 3, |it| it)];
        let at = |seed, i: usize, j: usize| mixed(seed, i * depth + j);
        let product = |i, j| (0..depth).map(|k| (at(1, i, k) & bits) * (at(2, k, j) & bits)).sum::<i32>();
        let expected = grid(depth, depth, |i, j| at(3, i, j) + if i.max(j) < side { product(i, j) } else { 0 });
        assert_eq!(driver.run(&text, [1; 3], &arguments).get::<i32>(2), expected, "{byte}");
    }
}
