//! Ops that move lanes, and vectors on their way through other dialects.

use super::batch::{Batch, Lanes, counting, grid, lanes};
use crate::harness::{Driver, EVERYWHERE, NATIVE, Suite};

pub fn add(suite: &mut Suite) {
    for lane in ["i32", "i8", "f16"] {
        suite.add(&format!("vector::rearranging_{lane}"), EVERYWHERE, move |driver| rearranging(driver, lane));
    }
    suite.add("vector::positions", NATIVE, positions);
    suite.add("vector::masks_and_constants", NATIVE, masks_and_constants);
    suite.add("vector::bitcasts", EVERYWHERE, bitcasts);
    suite.add("vector::wide_bitcasts", NATIVE, wide_bitcasts);
    suite.add("vector::elementwise", EVERYWHERE, elementwise);
    suite.add("vector::through_regions_and_calls", NATIVE, through_regions_and_calls);
}

fn rearranging(driver: &Driver, lane: &str) {
    let mut batch = Batch::single();
    // The lanes of `%a` count from 0, and those of `%b` from 50.
    let mut case = |op: &str, shapes: &[&str], shape: &str, expected: Vec<usize>| {
        let operands: Vec<_> =
            shapes.iter().zip([0, 50]).map(|(shape, first)| counting(&format!("{shape}{lane}"), first)).collect();
        let result = lanes(&format!("{shape}{lane}"), expected.into_iter().map(|value| value as i32));
        batch.case(&op.replace("$lane", lane), &operands.iter().collect::<Vec<_>>(), result);
    };
    let broadcast = "vector.broadcast %a : $a to $r";
    case("vector.broadcast %b : $b to $r", &["", ""], "2x5x", vec![50; 10]);
    case("vector.broadcast %b : $b to $r", &["", "x"], "3x", vec![50; 3]);
    case(broadcast, &["6x"], "2x6x", grid(2, 6, |_, j| j));
    case(broadcast, &["3x1x"], "2x3x5x", grid(6, 5, |i, _| i % 3));
    case("vector.shape_cast %a : $a to $r", &["3x10x"], "5x2x3x", (0..30).collect());
    case("vector.transpose %a, [1, 0] : $a to $r", &["5x7x"], "7x5x", grid(7, 5, |i, j| j * 7 + i));
    case("vector.transpose %a, [2, 0, 1] : $a to $r", &["2x3x4x"], "4x2x3x", grid(4, 6, |i, j| j * 4 + i));
    case("vector.shuffle %a, %b [3, 0, 4] : $a, $b", &["2x", "3x"], "3x", vec![51, 0, 52]);
    case("vector.shuffle %a, %b [9, 8, 0, 4, 13, 1] : $a, $b", &["9x", "5x"], "6x", vec![50, 8, 0, 4, 54, 1]);
    case("vector.shuffle %a, %b [2, 1] : $a, $b", &["2x3x", "1x3x"], "2x3x", vec![50, 51, 52, 3, 4, 5]);
    case("vector.shuffle %a, %b [1, 0] : $a, $b", &["x", "x"], "2x", vec![50, 0]);
    case("vector.interleave %a, %b : $a -> $r", &["2x", "2x"], "4x", vec![0, 50, 1, 51]);
    case("vector.interleave %a, %b : $a -> $r", &["2x3x", "2x3x"], "2x6x", grid(6, 2, |i, j| i + 50 * j));
    case("%r, %odd = vector.deinterleave %a : $a -> $r", &["4x"], "2x", vec![0, 2]);
    case("%even, %r = vector.deinterleave %a : $a -> $r", &["2x10x"], "2x5x", (1..20).step_by(2).collect());
    let slice = |list: &str| format!("vector.extract_strided_slice %a {{{list}}} : $a to $r");
    case(&slice("offsets = [1], sizes = [2], strides = [1]"), &["4x"], "2x", vec![1, 2]);
    case(&slice("offsets = [1], sizes = [2], strides = [1]"), &["4x3x"], "2x3x", (3..9).collect());
    case(
        &slice("offsets = [1, 3], sizes = [2, 5], strides = [1, 1]"),
        &["4x9x"],
        "2x5x",
        grid(2, 5, |i, j| 12 + 9 * i + j),
    );
    let insert = |list: &str| format!("vector.insert_strided_slice %b, %a {{{list}}} : $b into $a");
    case(&insert("offsets = [1], strides = [1]"), &["4x", "2x"], "4x", vec![0, 50, 51, 3]);
    let patched = grid(6, 6, |i, j| if i > 3 && j > 2 { 50 + (i - 4) * 3 + j - 3 } else { i * 6 + j });
    case(&insert("offsets = [1, 1, 3], strides = [1, 1]"), &["2x3x6x", "2x3x"], "2x3x6x", patched);
    let elements = "%e:6 = vector.to_elements %a : $a\n%r = vector.from_elements %e#5, %b, %e#0, %e#3, %e#3 : $r";
    case(elements, &["2x3x", ""], "5x", vec![5, 50, 0, 3, 3]);
    case("vector.extract %a[1, 2] : $r from $a", &["2x3x5x"], "5x", (25..30).collect());
    case("vector.insert %b, %a[1, 4] : $b into $a", &["2x5x", ""], "2x5x", (0..9).chain([50]).collect());
    batch.check(driver);
}

fn positions(driver: &Driver) {
    let mut batch = Batch::single();
    for (ty, position, part, start, count) in [
        ("3xi32", "%n2", "i32", 2, 1),
        ("4xi32", "%n1", "i32", 1, 1),
        ("4xi32", "3", "i32", 3, 1),
        ("1xi32", "%n0", "i32", 0, 1),
        ("xi32", "", "i32", 0, 1),
        ("9xi32", "%n8", "i32", 8, 1),
        ("9xi32", "%c5", "i32", 5, 1),
        ("3x6xi32", "%n1", "6xi32", 6, 6),
        ("3x6xi32", "%n2, %n3", "i32", 15, 1),
        ("3x1xi32", "%n1", "1xi32", 1, 1),
        ("2x3x5xi32", "1, %n1", "5xi32", 20, 5),
        ("2x3x5xi32", "%n1, 0, %n4", "i32", 19, 1),
        ("2x3x5xi32", "1", "3x5xi32", 15, 15),
    ] {
        let (whole, new) = (counting(ty, 0), counting(part, 100));
        batch.case(&format!("vector.extract %a[{position}] : $r from $a"), &[&whole], counting(part, start));
        let lane = |at: i32| if (start..start + count).contains(&at) { 100 + at - start } else { at };
        let inserted = lanes(ty, (0..whole.values.len() as i32).map(lane));
        batch.case(&format!("vector.insert %b, %a[{position}] : $b into $a"), &[&whole, &new], inserted);
    }
    batch.check(driver);
}

fn masks_and_constants(driver: &Driver) {
    let mut batch = Batch::single();
    let corner = |rows, columns| lanes("3x6xi1", grid(3, 6, |i, j| i32::from(i < rows && j < columns)));
    batch.case("vector.constant_mask [2, 5] : $r", &[], corner(2, 5));
    batch.case("vector.constant_mask [0, 0] : $r", &[], corner(0, 0));
    batch.case("vector.constant_mask [1] : $r", &[], lanes("xi1", [1]));
    batch.case("vector.create_mask %n1, %n9 : $r", &[], corner(1, 6));
    batch.case("vector.create_mask %a : $r", &[&counting("index", -2)], lanes("3xi1", [0; 3]));
    batch.case("vector.create_mask %n2 : $r", &[], lanes("3xi1", [1, 1, 0]));
    batch.case("vector.step : $r", &[], counting("7xindex", 0));
    batch.case("arith.constant dense<[[1, 2, 3, 4, 5], [6, 7, 8, 9, 10]]> : $r", &[], counting("2x5xi32", 1));
    batch.case("arith.constant dense<2.5> : $r", &[], lanes("2x7xf32", [2.5; 14]));
    let filled = "%p = ub.poison : $r\n%r = vector.insert %a, %p[0] : $a into $r";
    batch.case(filled, &[&counting("5xi32", 1)], counting("1x5xi32", 1));
    let passed = "vector.mask %a, %b { vector.yield %c : $c } : $a -> $r";
    let operands = [&lanes("5xi1", [1, 0, 0, 1, 0]), &counting("5xi32", 10), &counting("5xi32", 20)];
    batch.case(passed, &operands, lanes("5xi32", [20, 11, 12, 23, 14]));
    batch.check(driver);
}

fn bitcasts(driver: &Driver) {
    let mut batch = Batch::single();
    let mut both_ways = |narrow: Lanes, wide: Lanes| {
        batch.case("vector.bitcast %a : $a to $r", &[&narrow], lanes(&wide.ty, wide.values.clone()));
        batch.case("vector.bitcast %a : $a to $r", &[&wide], narrow);
    };
    let bytes: Vec<i8> = (0..24).map(|at: i32| (at * 37 - 100) as i8).collect();
    let words =
        |count: usize| bytes[..count * 4].chunks(4).map(|it| i32::from_le_bytes([0, 1, 2, 3].map(|at| it[at] as u8)));
    both_ways(lanes("4xi8", bytes[..4].to_vec()), lanes("1xi32", words(1)));
    both_ways(lanes("2x12xi8", bytes.clone()), lanes("2x3xi32", words(6)));
    both_ways(lanes("4xi16", [1, -2, -3, 4]), lanes("2xi32", [1 - (2 << 16), (4 << 16) + 0xfffd]));
    both_ways(lanes("8xi1", [1, 0, 1, 1, 0, 0, 0, 1]), lanes("1xi8", [0x8d_u8 as i8]));
    both_ways(lanes("4xi4", [1, -1, 7, 2]), lanes("2xi8", [-15, 0x27]));
    both_ways(lanes("3xi8", [0x21, 0x43, 0x65]), lanes("2xi12", [0x321, 0x654]));
    both_ways(lanes("2xf16", [1.0, -2.0]), lanes("1xi32", [0xc000_3c00_u32 as i32]));
    both_ways(lanes("6xbf16", [0.0, 1.5, 0.0, -2.0, 0.0, 3.0]), lanes("3xf32", [1.5, -2.0, 3.0]));
    both_ways(lanes("5xf32", [1.0; 5]), lanes("5xi32", [0x3f80_0000; 5]));
    batch.check(driver);
}

fn wide_bitcasts(driver: &Driver) {
    let mut batch = Batch::single();
    batch.case("vector.bitcast %a : $a to $r", &[&lanes("2xi64", [5, -6])], lanes("4xi32", [5, 0, -6, -1]));
    batch.case(
        "vector.bitcast %a : $a to $r",
        &[&lanes("6xi32", [0, 0x3ff0_0000, 0, 0, 0, 1 << 30])],
        lanes("3xf64", [1, 0, 2]),
    );
    batch.check(driver);
}

fn elementwise(driver: &Driver) {
    let mut batch = Batch::single();
    for (shape, count) in [("x", 1), ("3x", 3), ("5x", 5), ("2x7x", 14)] {
        let ty = |lane: &str| format!("{shape}{lane}");
        let (floats, ints) = (counting(&ty("f32"), -3), counting(&ty("i8"), -3));
        let each = |lane, of: fn(i32) -> i32| lanes(&ty(lane), (-3..count - 3).map(of));
        batch.case("vector.fma %a, %a, %a : $a", &[&floats], each("f32", |x| x * x + x));
        batch.case("math.absf %a : $a", &[&floats], each("f32", i32::abs));
        batch.case("arith.uitofp %a : $a to $r", &[&ints], each("f32", |x| x & 255));
        batch.case(
            "%low, %r = arith.mului_extended %a, %a : $a",
            &[&ints],
            each("i8", |x| (((x & 255).pow(2)) >> 8) as i8 as i32),
        );
        let lesser =
            "%n = arith.negf %a : $a\n%less = arith.cmpf olt, %a, %n : $a\n%r = arith.select %less, %a, %n : MASK, $a";
        let mask = format!("vector<{}i1>", shape.trim_start_matches('x'));
        batch.case(&lesser.replace("MASK", &mask), &[&floats], each("f32", |x| -x.abs()));
        batch.case("arith.select %a, %b, %c : $b", &[&lanes("i1", [0]), &each("i8", |_| 9), &ints], each("i8", |x| x));
    }
    batch.check(driver);
}

fn through_regions_and_calls(driver: &Driver) {
    let mut batch = Batch::single();
    let (a, b) = (counting("2x5xi32", 0), counting("2x5xi32", 10));
    let each = |of: fn(i32) -> i32| lanes("2x5xi32", (0..10).map(of));
    let swapping = "%s:3 = scf.for %i = %c0 to %n3 step %c1 iter_args(%x = %a, %k = %c0, %y = %b) -> ($a, index, $a) {
                      %sum = arith.addi %x, %y : $a
                      scf.yield %y, %i, %sum : $a, index, $a
                    }
                    %r = arith.subi %s#2, %a : $a";
    batch.case(swapping, &[&a, &b], each(|x| 4 * x + 30));
    let choosing = "%no = arith.cmpi eq, %n1, %c0 : index
                    %r = scf.if %no -> $a { scf.yield %a : $a } else { scf.yield %b : $a }";
    batch.case(choosing, &[&a, &b], each(|x| x + 10));
    let switching = "scf.index_switch %n2 -> $a case 2 { scf.yield %a : $a } default { scf.yield %b : $a }";
    batch.case(switching, &[&a, &b], each(|x| x));
    let doubling = "scf.while (%x = %a) : ($a) -> $a {
                      %last = vector.extract %x[1, 4] : i32 from $a
                      %limit = arith.constant 50 : i32
                      %more = arith.cmpi slt, %last, %limit : i32
                      scf.condition(%more) %x : $a
                    } do {
                    ^body(%y: $a):
                      %twice = arith.addi %y, %y : $a
                      scf.yield %twice : $a
                    }";
    batch.case(doubling, &[&a], each(|x| 8 * x));
    for (name, shape, count) in [("grid", "2x5x", 10), ("eight", "8x", 8), ("one", "1x", 1), ("tile", "9x5x", 45)] {
        batch.functions += &format!(
            "func.func private @{name}(%x: $v, %flag: i1, %y: $v) -> (i1, $v) {{
               cf.cond_br %flag, ^join(%x : $v), ^join(%y : $v)
             ^join(%z: $v):
               %sum = arith.addi %z, %x : $v
               return %flag, %sum : i1, $v
             }}\n"
        )
        .replace("$v", &format!("vector<{shape}i32>"));
        let ty = format!("{shape}i32");
        let call = format!(
            "%f, %once = func.call @{name}(%a, %c, %b) : ($a, i1, $a) -> (i1, $a)
             %g, %r = func.call @{name}(%once, %f, %b) : ($a, i1, $a) -> (i1, $a)"
        );
        batch.case(
            &call,
            &[&counting(&ty, 0), &counting(&ty, 10), &lanes("i1", [0])],
            lanes(&ty, (0..count).map(|x| 3 * x + 20)),
        );
    }
    batch.check(driver);
}
