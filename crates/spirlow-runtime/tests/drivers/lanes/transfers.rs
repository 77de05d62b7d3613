//! Vectors on their way from and to memory.

use super::batch::{Batch, Lanes, counting, grid, lanes};
use crate::harness::{Driver, EVERYWHERE, NATIVE, Suite, array};

pub fn add(suite: &mut Suite) {
    suite.add("vector::reads", NATIVE, reads);
    suite.add("vector::writes", NATIVE, writes);
    suite.add("vector::elements_that_are_vectors", NATIVE, elements_that_are_vectors);
    suite.add("vector::ragged_tiles_of_bytes", EVERYWHERE, ragged_tiles_of_bytes);
}

const PADDING: i32 = -1;

/// Ops that fill `%m`, a memref of 4 by 6 whose type `$m` does not say so, with `%a`.
fn with_memory(ops: &str) -> String {
    format!(
        "%pad = arith.constant {PADDING} : i32
         %own = memref.alloca() : memref<4x6xi32, 6>
         vector.store %a, %own[%c0, %c0] : memref<4x6xi32, 6>, $a
         %m = memref.cast %own : memref<4x6xi32, 6> to $m
         {ops}"
    )
    .replace("$m", "memref<?x?xi32, 6>")
}

/// What the memory holds at first.
fn held(row: usize, column: usize) -> i32 {
    if row < 4 && column < 6 { (row * 6 + column) as i32 } else { PADDING }
}

fn map(results: &str) -> String {
    format!("permutation_map = affine_map<(i, j) -> ({results})>")
}

fn reads(driver: &Driver) {
    let (mut batch, memory) = (Batch::single(), counting("4x6xi32", 0));
    let mut case = |op: &str, operands: &[&Lanes], ty: &str, expected: Vec<i32>| {
        batch.case(&with_memory(&format!("%r = {op}")), &[&[&memory], operands].concat(), lanes(ty, expected));
    };
    let read = |rest: &str| format!("vector.transfer_read %m[%n2, %n3], %pad {rest} : $m, $r");
    case("vector.load %m[%n1, %n1] : $m, $r", &[], "2x5xi32", grid(2, 5, |i, j| held(1 + i, 1 + j)));
    case("vector.load %m[%n1, %n2] : $m, $r", &[], "xi32", vec![held(1, 2)]);
    case(&read(""), &[], "xi32", vec![held(2, 3)]);
    case(&read(""), &[], "5xi32", grid(1, 5, |_, j| held(2, 3 + j)));
    case(&read("{in_bounds = [true, false]}"), &[], "2x4xi32", grid(2, 4, |i, j| held(2 + i, 3 + j)));
    case(
        "vector.transfer_read %own[%c3, %c4], %pad : memref<4x6xi32, 6>, $r",
        &[],
        "2x3xi32",
        grid(2, 3, |i, j| held(3 + i, 4 + j)),
    );
    case(&read(&format!("{{{}}}", map("i"))), &[], "3xi32", grid(3, 1, |i, _| held(2 + i, 3)));
    case(&read(&format!("{{{}}}", map("j, i"))), &[], "4x3xi32", grid(4, 3, |j, i| held(2 + i, 3 + j)));
    let repeated = format!("{{in_bounds = [false, true], {}}}", map("i, 0"));
    case(&read(&repeated), &[], "3x2xi32", grid(3, 2, |i, _| held(2 + i, 3)));
    case(&read(&format!(", %b {repeated}")), &[&lanes("3xi1", [0, 1, 1])], "3x2xi32", vec![-1, -1, 21, 21, -1, -1]);

    // A mask has the order of the memref, not of the vector.
    let is_set = |i: usize, j: usize| !(i + 2 * j).is_multiple_of(3);
    let mask = lanes("3x4xi1", grid(3, 4, |i, j| i32::from(is_set(i, j))));
    let masked = grid(4, 3, |j, i| if is_set(i, j) { held(2 + i, 3 + j) } else { PADDING });
    case(&read(&format!(", %b {{{}}}", map("j, i"))), &[&mask], "4x3xi32", masked.clone());
    case(
        &format!("vector.mask %b {{ {} }} : $b -> $r", read(&format!("{{{}}}", map("j, i")))),
        &[&mask],
        "4x3xi32",
        masked,
    );

    let (mask, other) = (lanes("5xi1", [1, 0, 1, 1, 0]), counting("5xi32", 100));
    case(
        &format!("vector.mask %b, %c {{ {} }} : $b -> $r", read("")),
        &[&mask, &other],
        "5xi32",
        vec![15, 101, 17, -1, 104],
    );
    case(
        "vector.maskedload %m[%n3, %n2], %b, %c : $m, $b, $c into $r",
        &[&mask, &other],
        "5xi32",
        vec![20, 101, 22, 23, 104],
    );
    case(
        "vector.expandload %m[%n3, %n2], %b, %c : $m, $b, $c into $r",
        &[&mask, &other],
        "5xi32",
        vec![20, 101, 21, 22, 104],
    );
    let offsets = lanes("5xi8", [3, 99, -1, 0, -99]);
    let gather = "vector.gather %m[%n1, %n2][%d], %b, %c : $m, $d, $b, $c into $r";
    case(gather, &[&mask, &other, &offsets], "5xi32", vec![11, 101, 7, 8, 104]);
    batch.check(driver);
}

fn writes(driver: &Driver) {
    let (mut batch, memory) = (Batch::single(), counting("4x6xi32", 0));
    // `%b` counts from 100. A change is a place in memory, and the lane that lands there.
    let mut case = |op: &str, ty: &str, operands: &[&Lanes], changes: &[(usize, i32)]| {
        let mut expected = grid(4, 6, held);
        changes.iter().for_each(|&(place, lane)| expected[place] = 100 + lane);
        let ops = with_memory(&format!("{op}\n%r = vector.load %m[%c0, %c0] : $m, $r"));
        batch.case(&ops, &[&[&memory, &counting(ty, 100)], operands].concat(), lanes("4x6xi32", expected));
    };
    let write = |rest: &str| format!("vector.transfer_write %b, %m[%n2, %n4] {rest} : $b, $m");
    case("vector.store %b, %m[%n1, %n3] : $m, $b", "2x2xi32", &[], &[(9, 0), (10, 1), (15, 2), (16, 3)]);
    case(&write(""), "xi32", &[], &[(16, 0)]);
    case(&write(""), "5xi32", &[], &[(16, 0), (17, 1)]);
    case(&write(""), "3x3xi32", &[], &[(16, 0), (17, 1), (22, 3), (23, 4)]);
    case(&write(&format!("{{{}}}", map("i"))), "3xi32", &[], &[(16, 0), (22, 1)]);
    case(&write(&format!("{{{}}}", map("j, i"))), "2x3xi32", &[], &[(16, 0), (22, 1), (17, 3), (23, 4)]);
    let mask = lanes("3x2xi1", [0, 1, 1, 0, 1, 1]);
    case(&write(&format!(", %c {{{}}}", map("j, i"))), "2x3xi32", &[&mask], &[(17, 3), (22, 1)]);
    case(&format!("vector.mask %c {{ {} }} : $c", write("")), "3x2xi32", &[&mask], &[(17, 1), (22, 2)]);

    let mask = lanes("5xi1", [1, 0, 1, 1, 0]);
    case("vector.maskedstore %m[%n1, %n1], %c, %b : $m, $c, $b", "5xi32", &[&mask], &[(7, 0), (9, 2), (10, 3)]);
    case("vector.compressstore %m[%n1, %n1], %c, %b : $m, $c, $b", "5xi32", &[&mask], &[(7, 0), (8, 2), (9, 3)]);
    let offsets = lanes("5xindex", [4, 1, 0, 2, 3]);
    case(
        "vector.scatter %m[%n1, %n1][%d], %c, %b : $m, $d, $c, $b",
        "5xi32",
        &[&mask, &offsets],
        &[(11, 0), (7, 2), (9, 3)],
    );
    batch.check(driver);
}

fn elements_that_are_vectors(driver: &Driver) {
    let mut batch = Batch::single();
    for length in [3, 6, 8] {
        let ops = "%m = memref.alloca() : $m
                   vector.transfer_write %a, %m[%n0] : $a, $m
                   %first = vector.load %m[%n0] : $m, $b
                   vector.store %first, %m[%n1] : $m, $b
                   %r = vector.transfer_read %m[%n1], %b : $m, $r";
        let (rows, padding) = (format!("3x{length}xi32"), counting(&format!("{length}xi32"), 100));
        let expected = lanes(&rows, (0..length).chain(2 * length..3 * length).chain(100..100 + length));
        batch.case(&ops.replace("$m", "memref<3x$b, 6>"), &[&counting(&rows, 0), &padding], expected);
    }
    let cast = "%m = memref.alloca() : memref<2x5xi32, 6>
                %whole = vector.type_cast %m : memref<2x5xi32, 6> to memref<$a, 6>
                memref.store %a, %whole[] : memref<$a, 6>
                memref.store %b, %m[%n1, %n4] : memref<2x5xi32, 6>
                %r = memref.load %whole[] : memref<$a, 6>";
    batch.case(cast, &[&counting("2x5xi32", 0), &lanes("i32", [77])], lanes("2x5xi32", (0..9).chain([77])));
    batch.check(driver);
}

/// Tiles hang over both edges, and where bytes are emulated, neighbours share words.
fn ragged_tiles_of_bytes(driver: &Driver) {
    let text = "gpu.module @m {
      gpu.func @transpose(%from: memref<?x?xi8>, %to: memref<?x?xi8>) kernel
          attributes {known_block_size = array<i32: 3, 3, 1>} {
        %x = gpu.thread_id x
        %y = gpu.thread_id y
        %i = affine.apply affine_map<()[y] -> (y * 3)>()[%y]
        %j = affine.apply affine_map<()[x] -> (x * 5)>()[%x]
        %pad = arith.constant 0 : i8
        %tile = vector.transfer_read %from[%i, %j], %pad : memref<?x?xi8>, vector<3x5xi8>
        vector.transfer_write %tile, %to[%j, %i] {permutation_map = affine_map<(i, j) -> (j, i)>}
          : vector<3x5xi8>, memref<?x?xi8>
        gpu.return
      }
    }";
    let at = |i: usize, j: usize| (i * 11 + j + 90) as i8;
    let results = driver.run(text, [1; 3], &[array(&[7, 11], &grid(7, 11, at)), array(&[11, 7], &[0i8; 77])]);
    assert_eq!(results.get::<i8>(1), grid(11, 7, |j, i| at(i, j)));
}
