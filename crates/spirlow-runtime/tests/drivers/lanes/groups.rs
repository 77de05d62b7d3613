//! Ids, barriers, and what the invocations of a subgroup or a workgroup compute together.

use spirlow::Target;

use super::batch::{Batch, KINDS, Lanes, grid, lane_type, lanes, mixed, terms};
use crate::harness::{Driver, EVERYWHERE, NATIVE, OPENCL, Setup, Suite, VULKAN, array, row};

pub fn add(suite: &mut Suite) {
    suite.add("gpu::ids", EVERYWHERE, ids);
    suite.add("gpu::barriers_order_buffers", EVERYWHERE, barriers_order_buffers);
    suite.add("gpu::shuffles", WITH_SUBGROUPS, shuffles);
    suite.add("gpu::subgroup_reductions", NATIVE, subgroup_reductions);
    suite.add("gpu::clusters", NATIVE, clusters);
    suite.add("gpu::only_active_lanes_count", &[VULKAN], only_active_lanes_count);
    suite.add("gpu::workgroup_reductions", EVERYWHERE, workgroup_reductions);
    suite.add("gpu::workgroups_of_any_size", NATIVE, workgroups_of_any_size);
}

/// OpenCL 3.0 shuffles with other instructions than 2.2.
const WITH_SUBGROUPS: &[Setup] = &[VULKAN, OPENCL, Setup { name: "opencl3", target: Target::OpenCl3_0, ..OPENCL }];

const INVOCATIONS: usize = 64;

/// How many lanes the driver gives a subgroup. The other tests rely on lanes being numbered like invocations.
fn subgroup_size(driver: &Driver) -> usize {
    let text = "gpu.module @m {
      gpu.func @k(%out: memref<64x4xindex>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
        %t = gpu.thread_id x
        %c0 = arith.constant 0 : index
        %size = gpu.subgroup_size : index
        %count = gpu.num_subgroups : index
        %id = gpu.subgroup_id : index
        %lane = gpu.lane_id
        %all = vector.from_elements %size, %count, %id, %lane : vector<4xindex>
        vector.store %all, %out[%t, %c0] : memref<64x4xindex>, vector<4xindex>
        gpu.return
      }
    }";
    let found = driver.run(text, [1; 3], &[array(&[64, 4], &[0i32; 256])]).get::<i32>(0);
    let size = found[0] as usize;
    assert_eq!(
        found,
        grid(INVOCATIONS, 4, |t, which| [size, INVOCATIONS.div_ceil(size), t / size, t % size][which] as i32)
    );
    size
}

fn ids(driver: &Driver) {
    let queries = ["thread_id", "block_id", "block_dim", "grid_dim", "global_id"];
    let defined =
        queries.map(|query| ["x", "y", "z"].map(|axis| format!("%{query}.{axis} = gpu.{query} {axis}\n")).concat());
    let listed = queries.map(|query| format!("%{query}.x, %{query}.y, %{query}.z"));
    let text = format!(
        "gpu.module @m {{
           gpu.func @k(%out: memref<8x6x2x15xi32>) kernel attributes {{known_block_size = array<i32: 2, 3, 2>}} {{
             {}
             %all = vector.from_elements {} : vector<15xindex>
             %words = arith.index_cast %all : vector<15xindex> to vector<15xi32>
             %c0 = arith.constant 0 : index
             vector.store %words, %out[%global_id.z, %global_id.y, %global_id.x, %c0] : memref<8x6x2x15xi32>, vector<15xi32>
             gpu.return
           }}
         }}",
        defined.concat(),
        listed.join(", ")
    );
    let (size, groups) = ([2, 3, 2], [1, 2, 4]);
    let expected = grid(96, 15, |place, entry| {
        let (axis, global) = (entry % 3, [place % 2, place / 2 % 6, place / 12][entry % 3]);
        [global % size[axis], global / size[axis], size[axis], groups[axis], global][entry / 3] as i32
    });
    let results = driver.run(&text, groups.map(|it| it as u32), &[array(&[8, 6, 2, 15], &[0i32; 1440])]);
    assert_eq!(results.get::<i32>(0), expected);
}

fn barriers_order_buffers(driver: &Driver) {
    let text = "gpu.module @m {
      gpu.func @k(%data: memref<64xi32>, %copy: memref<64xi32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
        %t = gpu.thread_id x
        %mirror = affine.apply affine_map<()[t] -> (63 - t)>()[%t]
        %own = memref.load %data[%t] : memref<64xi32>
        memref.store %own, %copy[%t] : memref<64xi32>
        gpu.barrier
        %other = memref.load %copy[%mirror] : memref<64xi32>
        memref.store %other, %data[%t] : memref<64xi32>
        gpu.return
      }
    }";
    let results = driver.run(text, [1; 3], &[row(&Vec::from_iter(0..64)), row(&[0; 64])]);
    assert_eq!(results.get::<i32>(0), Vec::from_iter((0..64).rev()));
}

/// For each invocation, `count` lanes that are those of invocation `source(t)`, or zeros.
fn sent(ty: &str, count: usize, source: impl Fn(usize) -> Option<usize>) -> Lanes {
    let value =
        |t: usize, lane: usize| if ty == "i1" { t.is_multiple_of(3).into() } else { t as i32 - 20 + lane as i32 };
    lanes(ty, grid(INVOCATIONS, count, |t, lane| source(t).map_or(0, |source| value(source, lane))))
}

fn shuffles(driver: &Driver) {
    let (mut batch, size) = (Batch::of([INVOCATIONS, 1, 1]), subgroup_size(driver));
    // `source` gives the lane that a lane reads, which is valid when both are below the width.
    let mut case = |op: &str, (ty, count), width: usize, source: &dyn Fn(usize) -> usize| {
        let ops = format!(
            "%by = arith.constant 3 : i32
             %width = arith.constant {width} : i32
             %moved, %valid = {op} : $a
             %r = arith.select %valid, %moved, %b : $a"
        );
        let read = |t: usize| (t % size < width && source(t % size) < width).then(|| t - t % size + source(t % size));
        batch.case(&ops, &[&sent(ty, count, Some), &sent(ty, count, |_| None)], sent(ty, count, read));
    };
    for width in [size, 4] {
        case("gpu.shuffle xor %a, %by, %width", ("i32", 1), width, &|lane| lane ^ 3);
        case("gpu.shuffle up %a, %by, %width", ("i32", 1), width, &|lane| lane.wrapping_sub(3));
        case("gpu.shuffle down %a, %by, %width", ("i32", 1), width, &|lane| lane + 3);
        case("gpu.shuffle idx %a, %by, %width", ("i32", 1), width, &|_| 3);
        case(&format!("gpu.rotate %a, 3, {width}"), ("f32", 1), width, &|lane| (lane + 3) % width);
    }
    for ty in [("i1", 1), ("i8", 1), ("i64", 1), ("f16", 1), ("f64", 1), ("5xf32", 5), ("2xi16", 2)] {
        case("gpu.shuffle xor %a, %by, %width", ty, size, &|lane| lane ^ 3);
    }
    let specific =
        "%lane = arith.index_cast %n2 : index to i32\n%r = gpu.subgroup_broadcast %a, specific_lane %lane : $a";
    batch.case(specific, &[&sent("6xi32", 6, Some)], sent("6xi32", 6, |t| Some(t - t % size + 2)));
    let first = "gpu.subgroup_broadcast %a, first_active_lane : $a";
    batch.case(first, &[&sent("index", 1, Some)], sent("index", 1, |t| Some(t - t % size)));
    batch.check(driver);
}

/// For each invocation, the reduction over all that `together` puts with it.
fn reduced(values: &[f64], combine: fn(f64, f64) -> f64, together: impl Fn(usize, usize) -> bool) -> Vec<f64> {
    let of =
        |t| (0..values.len()).filter(|&other| together(t, other)).map(|other| values[other]).reduce(combine).unwrap();
    (0..values.len()).map(of).collect()
}

fn subgroup_reductions(driver: &Driver) {
    let (mut batch, size) = (Batch::of([INVOCATIONS, 1, 1]), subgroup_size(driver));
    let mut case = |name: &str, ty: &str, values: Vec<f64>, combine| {
        let expected = lanes(ty, reduced(&values, combine, |t, other| t / size == other / size));
        batch.case(&format!("gpu.subgroup_reduce {name} %a : ($a) -> $a"), &[&lanes(ty, values)], expected);
    };
    for kind @ &(name, on_floats, combine) in KINDS {
        case(name, lane_type(kind), terms(kind, INVOCATIONS), combine);
        if name.starts_with("min") {
            for ty in if on_floats { ["f16", "f64"] } else { ["i8", "i64"] } {
                case(name, ty, terms(kind, INVOCATIONS), combine);
            }
        }
    }
    case("maxnumf", "f32", vec![f64::NAN; INVOCATIONS], f64::max);
    case("add", "i1", (0..INVOCATIONS).map(|t| (t % 3 == 0).into()).collect(), |x, y| (x + y) % 2.0);
    let sums = grid(INVOCATIONS, 5, |t, lane| (0..size).map(|other| mixed(lane, t - t % size + other)).sum::<i32>());
    let terms = lanes("5xi32", grid(INVOCATIONS, 5, |t, lane| mixed(lane, t)));
    batch.case("gpu.subgroup_reduce add %a : ($a) -> $a", &[&terms], lanes("5xi32", sums));
    let sign = "%least = gpu.subgroup_reduce minimumf %a : (f32) -> f32\n%r = arith.bitcast %least : f32 to i32";
    let zeros = lanes("f32", (0..INVOCATIONS).map(|t| if t % 4 == 1 { -0.0 } else { 0.0 }));
    batch.case(sign, &[&zeros], lanes("i32", [i32::MIN; INVOCATIONS]));
    batch.check(driver);
}

fn clusters(driver: &Driver) {
    let mut batch = Batch::of([INVOCATIONS, 1, 1]);
    for kind @ &(name, _, combine) in KINDS.iter().filter(|kind| ["add", "maximumf", "xor"].contains(&kind.0)) {
        for (size, stride) in [(1, 1), (4, 1), (2, 2)] {
            let (ty, values) = (lane_type(kind), terms(kind, INVOCATIONS));
            let expected = reduced(&values, combine, |t, other| (t ^ other) & !((size - 1) * stride) == 0);
            let op = format!("gpu.subgroup_reduce {name} %a cluster(size = {size}, stride = {stride}) : ($a) -> $a");
            batch.case(&op, &[&lanes(ty, values)], lanes(ty, expected));
        }
    }
    batch.check(driver);
}

fn only_active_lanes_count(driver: &Driver) {
    let (mut batch, size) = (Batch::of([INVOCATIONS, 1, 1]), subgroup_size(driver));
    let values: Vec<f64> = (0..INVOCATIONS).map(|t| t as f64).collect();
    let sum: fn(f64, f64) -> f64 = |x, y| x + y;
    for (op, combine) in
        [("subgroup_reduce add %a : (i32) -> i32", sum), ("subgroup_broadcast %a, first_active_lane : i32", f64::min)]
    {
        let ops =
            format!("scf.if %b -> i32 {{\n%all = gpu.{op}\nscf.yield %all : i32\n}} else {{ scf.yield %a : i32 }}");
        let expected =
            reduced(&values, combine, |t, other| t == other || t / size == other / size && t & other & 1 == 1);
        let is_odd = lanes("i1", (0..INVOCATIONS as i32).map(|t| t % 2));
        batch.case(&ops, &[&lanes("i32", values.clone()), &is_odd], lanes("i32", expected));
    }
    batch.check(driver);
}

fn workgroup_reductions(driver: &Driver) {
    let mut batch = Batch::of([5, 3, 2]);
    let mut case = |ops: &str, ty: &str, values: Vec<f64>, combine| {
        let expected = lanes(ty, reduced(&values, combine, |_, _| true));
        batch.case(ops, &[&lanes(ty, values)], expected);
    };
    for kind @ &(name, _, combine) in KINDS {
        case(&format!("gpu.all_reduce {name} %a {{}} : ($a) -> $a"), lane_type(kind), terms(kind, 30), combine);
    }
    let counting: Vec<f64> = (0..30).map(f64::from).collect();
    case("gpu.all_reduce add %a uniform {} : ($a) -> $a", "i8", counting.clone(), |x, y| ((x + y) as i32 as i8).into());
    case("gpu.all_reduce or %a {} : ($a) -> $a", "i1", (0..30).map(|t| (t == 29).into()).collect(), f64::max);
    let body = "gpu.all_reduce %a {
                ^bb0(%x: f32, %y: f32):
                  %less = arith.cmpf olt, %x, %y : f32
                  cf.cond_br %less, ^second, ^first
                ^first:
                  gpu.yield %x : f32
                ^second:
                  gpu.yield %y : f32
                } : (f32) -> f32";
    case(body, "f32", counting.clone(), f64::max);
    let repeated = "scf.for %i = %c0 to %n3 step %c1 iter_args(%x = %a) -> i32 {
                      %sum = gpu.all_reduce add %x {} : (i32) -> i32
                      %next = arith.addi %sum, %a : i32
                      scf.yield %next : i32
                    }";
    batch.case(repeated, &[&lanes("i32", counting)], lanes("i32", (0..30).map(|t| t + 435 * (1 + 30 + 900))));
    batch.check(driver);
}

fn workgroups_of_any_size(driver: &Driver) {
    for count in [1, 2, 256, 600] {
        let mut batch = Batch::of([count as usize, 1, 1]);
        let total = lanes("i32", (0..count).map(|_| count * (count + 1) / 2));
        batch.case("gpu.all_reduce add %a {} : (i32) -> i32", &[&lanes("i32", 1..=count)], total);
        batch.check(driver);
    }
}
