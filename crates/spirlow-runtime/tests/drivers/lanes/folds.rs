//! Reductions, contractions, outer products and scans.

use super::batch::{Batch, KINDS, Lanes, counting, grid, lane_type, lanes, mixed, terms};
use crate::harness::{Driver, EVERYWHERE, NATIVE, Suite};

pub fn add(suite: &mut Suite) {
    suite.add("vector::reductions", NATIVE, reductions);
    suite.add("vector::reductions_of_other_lanes", EVERYWHERE, reductions_of_other_lanes);
    suite.add("vector::contractions", EVERYWHERE, contractions);
    suite.add("vector::outer_products", NATIVE, outer_products);
    suite.add("vector::scans", NATIVE, scans);
}

fn reductions(driver: &Driver) {
    let mut batch = Batch::single();
    for kind @ &(name, _, combine) in KINDS {
        let (lane, values) = (lane_type(kind), terms(kind, 30));
        let of = |shape: &str, count: usize| lanes(&format!("{shape}{lane}"), values[..count].to_vec());
        let fold = |picked: &mut dyn Iterator<Item = usize>| picked.map(|at| values[at]).reduce(combine).unwrap();

        let plain = format!("vector.reduction <{name}>, %a : $a into $r");
        batch.case(&plain, &[&of("3x", 3)], lanes(lane, [fold(&mut (0..3))]));
        let with_start = format!("vector.reduction <{name}>, %a, %b : $a into $r");
        batch.case(&with_start, &[&of("9x", 9), &lanes(lane, [values[9]])], lanes(lane, [fold(&mut (0..10))]));
        let masked = format!("vector.mask %b {{ {plain} }} : $b -> $r");
        let operands = [&of("7x", 7), &lanes("7xi1", [0, 1, 0, 1, 0, 0, 1])];
        batch.case(&masked, &operands, lanes(lane, [fold(&mut [1, 3, 6].into_iter())]));

        let across = |axes| format!("vector.multi_reduction <{name}>, %a, %b [{axes}] : $a to $r");
        let columns = grid(2, 5, |i, j| fold(&mut (0..3).map(|k| i * 15 + k * 5 + j).chain([i * 5 + j])));
        batch.case(&across("1"), &[&of("2x3x5x", 30), &of("2x5x", 10)], lanes(&format!("2x5x{lane}"), columns));
        let middles = (0..3).map(|k| fold(&mut (0..30).filter(|at| at / 5 % 3 == k).chain([k])));
        batch.case(&across("0, 2"), &[&of("2x3x5x", 30), &of("3x", 3)], lanes(&format!("3x{lane}"), middles));
    }
    batch.check(driver);
}

fn reductions_of_other_lanes(driver: &Driver) {
    let mut batch = Batch::single();
    let mut case = |kind: &str, source: Lanes, result: Lanes| {
        batch.case(&format!("vector.reduction <{kind}>, %a : $a into $r"), &[&source], result);
    };
    case("add", lanes("5xi8", [100; 5]), lanes("i8", [500_i32 as i8]));
    case("maxui", lanes("3xi8", [5, -3, 100]), lanes("i8", [-3]));
    case("add", lanes("3xi1", [1, 1, 1]), lanes("i1", [1]));
    case("and", lanes("6xi1", [1, 1, 1, 1, 1, 0]), lanes("i1", [0]));
    case("minsi", lanes("5xindex", [4, -2, 9, 0, 1]), lanes("index", [-2]));
    case("add", lanes("xf32", [7]), lanes("f32", [7]));
    // Each step rounds, in the order of the lanes.
    case("add", lanes("3xbf16", [256, 1, 1]), lanes("bf16", [256]));
    let all = "vector.mask %c { vector.multi_reduction <add>, %a, %b [0, 1] : $a to $r } : $c -> $r";
    batch.case(
        all,
        &[&counting("2x3xi32", 1), &lanes("i32", [100]), &lanes("2x3xi1", [1, 0, 0, 0, 1, 1])],
        lanes("i32", [112]),
    );
    // `arith` has no signed or unsigned types, but these ops take them.
    let unsigned = "%bytes = vector.bitcast %a : $a to vector<8xui8>
                    %sum = vector.mask %b { vector.reduction <maxui>, %bytes : vector<8xui8> into ui8 } : $b -> ui8
                    %both = vector.broadcast %sum : ui8 to vector<2xui8>
                    %r = vector.bitcast %both : vector<2xui8> to $r";
    let operands = [&lanes("2xi32", [0x0190_0203, 0xff]), &lanes("8xi1", [1, 1, 1, 1, 0, 1, 1, 1])];
    batch.case(unsigned, &operands, lanes("2xi8", [0x90_u8 as i8; 2]));
    batch.check(driver);
}

fn filled(ty: &str, seed: usize) -> Lanes {
    lanes(ty, (0..counting(ty, 0).values.len()).map(|at| mixed(seed, at)))
}

/// A contraction over the loops `i`, `j` and `k`, of which those that the last map lacks are reduced.
fn contract(loops: &str, maps: [&str; 3], kind: &str) -> String {
    let role = |name| if maps[2].contains(name) { "\"parallel\"" } else { "\"reduction\"" };
    let roles: Vec<_> = loops.split(", ").map(role).collect();
    let maps = maps.map(|map| format!("affine_map<({loops}) -> ({map})>"));
    format!(
        "vector.contract {{indexing_maps = [{}], iterator_types = [{}], kind = #vector.kind<{kind}>}} %a, %b, %c : $a, $b into $r",
        maps.join(", "),
        roles.join(", ")
    )
}

fn contractions(driver: &Driver) {
    let mut batch = Batch::single();
    let (a, b, c) = (|at| mixed(1, at), |at| mixed(2, at), |at| mixed(3, at));
    let mut case = |op: &str, types: [&str; 3], mask: Option<Lanes>, expected: Vec<i32>| {
        let operands = [filled(types[0], 1), filled(types[1], 2), filled(types[2], 3)];
        let op = if mask.is_some() { format!("vector.mask %d {{ {op} }} : $d -> $r") } else { op.into() };
        batch.case(&op, &operands.iter().chain(&mask).collect::<Vec<_>>(), lanes(types[2], expected));
    };
    let sum = |count, term: &dyn Fn(usize) -> i32| (0..count).map(term).sum::<i32>();
    let matmul = |kind| contract("i, j, k", ["i, k", "k, j", "i, j"], kind);
    let product = grid(2, 5, |i, j| c(i * 5 + j) + sum(3, &|k| a(i * 3 + k) * b(k * 5 + j)));
    for [factor, total] in [["f32", "f32"], ["f16", "f32"], ["i8", "i32"]] {
        case(
            &matmul("add"),
            [&format!("2x3x{factor}"), &format!("3x5x{factor}"), &format!("2x5x{total}")],
            None,
            product.clone(),
        );
    }
    let types = ["2x3xi32", "3x5xi32", "2x5xi32"];
    let largest = grid(2, 5, |i, j| (0..3).map(|k| a(i * 3 + k) * b(k * 5 + j)).fold(c(i * 5 + j), i32::max));
    case(&matmul("maxsi"), types, None, largest);
    let is_set = |i: usize, j: usize, k: usize| i32::from(!(i + j + k).is_multiple_of(3));
    let mask = lanes("2x5x3xi1", grid(10, 3, |row, k| is_set(row / 5, row % 5, k)));
    let partial = grid(2, 5, |i, j| c(i * 5 + j) + sum(3, &|k| is_set(i, j, k) * a(i * 3 + k) * b(k * 5 + j)));
    case(&matmul("add"), types, Some(mask), partial);

    let transposed = grid(5, 2, |j, i| c(j * 2 + i) + sum(3, &|k| a(k * 2 + i) * b(j * 3 + k)));
    case(&contract("k, i, j", ["k, i", "j, k", "j, i"], "add"), ["3x2xf32", "5x3xf32", "5x2xf32"], None, transposed);
    let batched = (0..3).map(|i| c(i) + sum(6, &|k| a(i * 6 + k) * b(k * 3 + i))).collect();
    case(&contract("i, k", ["i, k", "k, i", "i"], "add"), ["3x6xi32", "6x3xi32", "3xi32"], None, batched);
    case(&contract("k", ["k", "k", ""], "add"), ["4xf32", "4xf32", "f32"], None, vec![c(0) + sum(4, &|k| a(k) * b(k))]);
    batch.check(driver);
}

fn outer_products(driver: &Driver) {
    let mut batch = Batch::single();
    let (a, b, c) = (filled("3xf32", 1), filled("6xf32", 2), filled("3x6xf32", 3));
    let each = |of: &dyn Fn(f64, f64, usize) -> f64| {
        lanes("3x6xf32", grid(3, 6, |i, j| of(a.values[i] * b.values[j], c.values[i * 6 + j], j)))
    };
    batch.case("vector.outerproduct %a, %b : $a, $b", &[&a, &b], each(&|product, _, _| product));
    batch.case("vector.outerproduct %a, %b, %c : $a, $b", &[&a, &b, &c], each(&|product, old, _| product + old));
    let least = "vector.outerproduct %a, %b, %c {kind = #vector.kind<minnumf>} : $a, $b";
    batch.case(least, &[&a, &b, &c], each(&|product, old, _| product.min(old)));
    let (masked, mask) =
        ("vector.mask %d { vector.outerproduct %a, %b, %c : $a, $b } : $d -> $r", grid(3, 6, |_, j| j as i32 % 2));
    batch.case(masked, &[&a, &b, &c, &lanes("3x6xi1", mask)], each(&|product, old, j| old + product * (j % 2) as f64));
    let operands = [&counting("5xi32", 0), &lanes("i32", [3]), &counting("5xi32", 10)];
    batch.case("vector.outerproduct %a, %b, %c : $a, $b", &operands, lanes("5xi32", [10, 14, 18, 22, 26]));
    batch.check(driver);
}

fn scans(driver: &Driver) {
    let mut batch = Batch::single();
    let source = counting("2x3xi32", 1);
    for (axis, inclusive, start, scanned, last) in [
        (1, true, "2xi32", [1, 3, 6, 4, 9, 15], &[6, 15][..]),
        (1, false, "2xi32", [10, 11, 13, 11, 15, 20], &[13, 20]),
        (0, true, "3xi32", [1, 2, 3, 5, 7, 9], &[5, 7, 9]),
        (0, false, "3xi32", [10, 11, 12, 11, 13, 15], &[11, 13, 15]),
    ] {
        let scan = format!("vector.scan <add>, %a, %b {{inclusive = {inclusive}, reduction_dim = {axis}}} : $a, $b");
        batch.case(&format!("%r, %last = {scan}"), &[&source, &counting(start, 10)], lanes("2x3xi32", scanned));
        batch.case(&format!("%all, %r = {scan}"), &[&source, &counting(start, 10)], lanes(start, last.to_vec()));
    }
    batch.check(driver);
}
