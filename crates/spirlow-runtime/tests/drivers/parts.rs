//! A module with so many kernels that it is compiled in parts and linked.

use crate::harness::{Driver, EVERYWHERE, Suite, row};

const KERNELS: i32 = 100;

pub fn add(suite: &mut Suite) {
    suite.add("parts::each_kernel_keeps_its_own", EVERYWHERE, each_kernel_keeps_its_own);
}

fn width(number: i32) -> i32 {
    8 << (number / 30 % 3)
}

/// Reverses `%from` through workgroup memory, and adds a constant that the number picks.
fn kernel(number: i32) -> String {
    let (ty, addend) = (format!("i{}", width(number)), number % 45);
    let [narrow, widen] = ["trunci", "extsi"].map(|op| if ty == "i32" { "bitcast" } else { op });
    format!(
        "gpu.func @k{number}(%from: memref<?xi32>, %to: memref<4xi32>) workgroup(%shared: memref<4x{ty}, 3>)
             kernel attributes {{known_block_size = array<i32: 4, 1, 1>}} {{
           %i = gpu.thread_id x
           %read = memref.load %from[%i] : memref<?xi32>
           %narrow = arith.{narrow} %read : i32 to {ty}
           memref.store %narrow, %shared[%i] : memref<4x{ty}, 3>
           gpu.barrier
           %last = arith.constant 3 : index
           %j = arith.subi %last, %i : index
           %other = memref.load %shared[%j] : memref<4x{ty}, 3>
           %wide = arith.{widen} %other : {ty} to i32
           %addend = arith.constant {addend} : i32
           %sum = arith.addi %wide, %addend : i32
           %size = math.absi %sum : i32
           memref.store %size, %to[%i] : memref<4xi32>
           gpu.return
         }}\n"
    )
}

fn each_kernel_keeps_its_own(driver: &Driver) {
    let input: [i32; 4] = [1, -60, 200, 70_000];
    let binary = driver.compile(&format!("gpu.module @m {{\n{}}}", (0..KERNELS).map(kernel).collect::<String>()));
    for number in [0, 31, 32, 65, KERNELS - 1] {
        let arguments = [row(&input), row(&[0; 4])];
        let mut launch = driver.device.prepare(&binary, &format!("k{number}"), [1; 3], &arguments).unwrap();
        launch.run().unwrap();
        let spare = 32 - width(number);
        let expected: Vec<i32> = input.iter().rev().map(|x| ((x << spare >> spare) + number % 45).abs()).collect();
        assert_eq!(launch.read(1).unwrap().to_vec::<i32>().unwrap(), expected, "k{number}");
    }
}
