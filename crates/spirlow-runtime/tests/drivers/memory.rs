//! Views, layouts, globals and buffers of elements that the target lacks.

use crate::harness::{Driver, EMULATED, EVERYWHERE, OPENCL, Suite, VULKAN, array, row};

pub fn add(suite: &mut Suite) {
    suite.add("memory::views_of_views", EVERYWHERE, views_of_views);
    suite.add("memory::metadata", EVERYWHERE, metadata);
    suite.add("memory::swapped_buffers", EVERYWHERE, swapped_buffers);
    suite.add("memory::copy_between_layouts", EVERYWHERE, copy_between_layouts);
    suite.add("memory::constant_tables", EVERYWHERE, constant_tables);
    suite.add("memory::packed_tables", EVERYWHERE, packed_tables);
    suite.add("memory::nibbles", EVERYWHERE, nibbles);
    suite.add("memory::vector_elements", EVERYWHERE, vector_elements);
    suite.add("memory::aligned_vectors", EVERYWHERE, aligned_vectors);
    suite.add("memory::narrow_scalars", EVERYWHERE, narrow_scalars);
    suite.add("memory::uniform_bytes", &[VULKAN, EMULATED], uniform_bytes);
    suite.add("memory::device_addresses", &[VULKAN], device_addresses);
    suite.add("memory::generic_pointers", &[OPENCL], generic_pointers);
    suite.add("memory::contended_atomics", EVERYWHERE, contended_atomics);
    suite.add("memory::loop_counters", EVERYWHERE, loop_counters);
}

/// A kernel whose body can use `%i`, its global id, and the indices `%c0` to `%c3`.
fn kernel(before: &str, arguments: &str, threads: usize, body: &str) -> String {
    let constants: String = (0..4).map(|n| format!("%c{n} = arith.constant {n} : index\n")).collect();
    format!(
        "gpu.module @m {{ {before}
         gpu.func @main({arguments}) kernel attributes {{known_block_size = array<i32: {threads}, 1, 1>}} {{
         %i = gpu.global_id x\n{constants}{body}\ngpu.return }} }}"
    )
}

fn counting(count: i32) -> Vec<i32> {
    (0..count).collect()
}

fn views_of_views(driver: &Driver) {
    let body = "
        %rows = memref.dim %in, %c0 : memref<?x6xi32>
        %cube = memref.expand_shape %in [[0], [1, 2]] output_shape [%rows, 2, 3] : memref<?x6xi32> into memref<?x2x3xi32>
        %tall = memref.collapse_shape %cube [[0, 1], [2]] : memref<?x2x3xi32> into memref<?x3xi32>
        %wide = memref.transpose %tall (a, b) -> (b, a) : memref<?x3xi32> to memref<3x?xi32, strided<[1, 3]>>
        %line = memref.subview %wide[%c2, 1] [1, 4] [1, 2] : memref<3x?xi32, strided<[1, 3]>> to memref<4xi32, strided<[6], offset: ?>>
        %a = memref.load %line[%i] : memref<4xi32, strided<[6], offset: ?>>
        memref.store %a, %out[%c0, %i] : memref<2x4xi32>
        %back = memref.reinterpret_cast %line to offset: [20], sizes: [4], strides: [-3]
            : memref<4xi32, strided<[6], offset: ?>> to memref<4xi32, strided<[-3], offset: 20>>
        %b = memref.load %back[%i] : memref<4xi32, strided<[-3], offset: 20>>
        memref.store %b, %out[%c1, %i] : memref<2x4xi32>";
    let text = kernel("", "%in: memref<?x6xi32>, %out: memref<2x4xi32>", 4, body);
    let results = driver.run(&text, [1; 3], &[array(&[4, 6], &counting(24)), array(&[2, 4], &[0; 8])]);
    assert_eq!(results.get::<i32>(1), [5, 11, 17, 23, 20, 17, 14, 11]);
}

fn metadata(driver: &Driver) {
    let body = "
        %part = memref.subview %in[1, 2] [2, %c2] [2, 1] : memref<?x?xi32> to memref<2x?xi32, strided<[?, 1], offset: ?>>
        %base, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %part
            : memref<2x?xi32, strided<[?, 1], offset: ?>> -> memref<i32>, index, index, index, index, index
        %size = memref.dim %in, %i : memref<?x?xi32>
        %numbers = vector.from_elements %offset, %sizes#1, %strides#0, %size : vector<4xindex>
        %words = arith.index_cast %numbers : vector<4xindex> to vector<4xi32>
        vector.store %words, %out[%i, %c0] : memref<2x4xi32>, vector<4xi32>";
    let text = kernel("", "%in: memref<?x?xi32>, %out: memref<2x4xi32>", 2, body);
    let results = driver.run(&text, [1; 3], &[array(&[4, 5], &counting(20)), array(&[2, 4], &[0; 8])]);
    assert_eq!(results.get::<i32>(1), [7, 2, 10, 4, 7, 2, 10, 5]);
}

fn swapped_buffers(driver: &Driver) {
    let body = "
        %last:2 = scf.for %k = %c0 to %c3 step %c1 iter_args(%from = %a, %to = %b) -> (memref<?xi32>, memref<?xi32>) {
          %v = memref.load %from[%i] : memref<?xi32>
          %twice = arith.addi %v, %v : i32
          memref.store %twice, %to[%i] : memref<?xi32>
          scf.yield %to, %from : memref<?xi32>, memref<?xi32>
        }
        %n = memref.dim %last#0, %c0 : memref<?xi32>
        %length = arith.index_cast %n : index to i32
        memref.store %length, %last#1[%i] : memref<?xi32>";
    let text = kernel("", "%a: memref<?xi32>, %b: memref<?xi32>", 2, body);
    let results = driver.run(&text, [1; 3], &[row(&[1, 5]), row(&[0, 0, 9])]);
    assert_eq!((results.get::<i32>(0), results.get::<i32>(1)), (vec![3, 3], vec![8, 40, 9]));
}

fn copy_between_layouts(driver: &Driver) {
    let body = "
        %scratch = memref.alloca() : memref<2x3xi16>
        memref.copy %in, %scratch : memref<2x3xi16> to memref<2x3xi16>
        %turned = memref.transpose %scratch (a, b) -> (b, a) : memref<2x3xi16> to memref<3x2xi16, strided<[1, 3]>>
        memref.copy %turned, %out : memref<3x2xi16, strided<[1, 3]>> to memref<?x?xi16>";
    let text = kernel("", "%in: memref<2x3xi16>, %out: memref<?x?xi16>", 1, body);
    let results = driver.run(&text, [1; 3], &[array(&[2, 3], &[1i16, -2, 3, 4, 5, -6]), array(&[3, 2], &[0i16; 6])]);
    assert_eq!(results.get::<i16>(1), [1, 4, -2, 5, 3, -6]);
}

fn constant_tables(driver: &Driver) {
    let tables = r#"
        memref.global "private" constant @bytes : memref<2x2xi8> = dense<[[1, -2], [3, -4]]>
        memref.global "private" constant @halves : memref<2xbf16> = dense<[0.5, -8.0]>
        memref.global "private" constant @same : memref<2xf32> = dense<100.0>"#;
    let body = "
        %bytes = memref.get_global @bytes : memref<2x2xi8>
        %halves = memref.get_global @halves : memref<2xbf16>
        %same = memref.get_global @same : memref<2xf32>
        %byte = memref.load %bytes[%i, %c1] : memref<2x2xi8>
        %half = memref.load %halves[%i] : memref<2xbf16>
        %z = memref.load %same[%i] : memref<2xf32>
        %x = arith.sitofp %byte : i8 to f32
        %y = arith.extf %half : bf16 to f32
        %sum = math.fma %x, %y, %z : f32
        memref.store %sum, %out[%i] : memref<2xf32>";
    let results = driver.run(&kernel(tables, "%out: memref<2xf32>", 2, body), [1; 3], &[row(&[0f32; 2])]);
    assert_eq!(results.get::<f32>(0), [99.0, 132.0]);
}

fn packed_tables(driver: &Driver) {
    let tables = r#"
        memref.global "private" constant @each : memref<10xi4> = dense<[-1, 2, -8, 7, 0, -3, 1, 5, -2, 6]>
        memref.global "private" constant @same : memref<10xi4> = dense<-5>"#;
    let copy = |(row, name)| {
        format!(
            "%{name} = memref.get_global @{name} : memref<10xi4>
             %narrow{row} = memref.load %{name}[%i] : memref<10xi4>
             %wide{row} = arith.extsi %narrow{row} : i4 to i32
             memref.store %wide{row}, %out[%c{row}, %i] : memref<2x10xi32>\n"
        )
    };
    let text = kernel(tables, "%out: memref<2x10xi32>", 10, &[(0, "each"), (1, "same")].map(copy).concat());
    let results = driver.run(&text, [1; 3], &[array(&[2, 10], &[0; 20])]);
    assert_eq!(results.get::<i32>(0), [[-1, 2, -8, 7, 0, -3, 1, 5, -2, 6], [-5; 10]].concat());
}

fn nibbles(driver: &Driver) {
    let body = "
        %shared = memref.alloc() : memref<12xi4, 3>
        %wide = memref.load %io[%i] : memref<12xi32>
        %nibble = arith.trunci %wide : i32 to i4
        memref.store %nibble, %shared[%i] : memref<12xi4, 3>
        gpu.barrier
        %other = arith.xori %i, %c1 : index
        %theirs = memref.load %shared[%other] : memref<12xi4, 3>
        %back = arith.extsi %theirs : i4 to i32
        memref.store %back, %io[%i] : memref<12xi32>";
    let results = driver.run(&kernel("", "%io: memref<12xi32>", 12, body), [1; 3], &[row(&counting(12))]);
    assert_eq!(results.get::<i32>(0), [1, 0, 3, 2, 5, 4, 7, 6, -7, -8, -5, -6]);
}

fn vector_elements(driver: &Driver) {
    for (shape, axes) in [("1", &[1][..]), ("3", &[3]), ("4", &[4]), ("5", &[5]), ("2x3", &[2, 3])] {
        let ty = format!("vector<{shape}xi8>");
        let body = format!(
            "%v = memref.load %io[%i] : memref<?x{ty}>
             %square = arith.muli %v, %v : {ty}
             memref.store %square, %io[%i] : memref<?x{ty}>"
        );
        let input: Vec<i8> = (0..3 * axes.iter().product::<usize>() as i8).map(|n| n - 4).collect();
        let text = kernel("", &format!("%io: memref<?x{ty}>"), 3, &body);
        let results = driver.run(&text, [1; 3], &[array(&[&[3], axes].concat(), &input)]);
        assert_eq!(results.get::<i8>(0), input.iter().map(|n| n.wrapping_mul(*n)).collect::<Vec<_>>(), "{ty}");
    }
}

fn aligned_vectors(driver: &Driver) {
    let body = "
        %c8 = arith.constant 8 : index
        %c16 = arith.constant 16 : index
        scf.for %k = %c0 to %c16 step %c8 {
          %v = vector.load %in[%i, %k] : memref<2x16xi32>, vector<8xi32>
          %turned = vector.shuffle %v, %v [7, 6, 5, 4, 3, 2, 1, 0] : vector<8xi32>, vector<8xi32>
          %at = affine.apply affine_map<(i, k) -> (i * 16 + k)>(%i, %k)
          vector.store %turned, %out[%at] : memref<?xi32>, vector<8xi32>
        }";
    let text = kernel("", "%in: memref<2x16xi32>, %out: memref<?xi32>", 2, body);
    let results = driver.run(&text, [1; 3], &[array(&[2, 16], &counting(32)), row(&[-1; 33])]);
    assert_eq!(results.get::<i32>(1), (0..32).map(|n| n ^ 7).chain([-1]).collect::<Vec<_>>());
}

fn narrow_scalars(driver: &Driver) {
    let body = "
        %x = arith.sitofp %byte : i8 to f32
        %y = arith.extf %half : f16 to f32
        %z = arith.extf %brain : bf16 to f32
        %sum = math.fma %x, %y, %z : f32
        %chosen = arith.select %flag, %sum, %x : f32
        memref.store %chosen, %out[] : memref<f32>";
    let text = kernel("", "%flag: i1, %byte: i8, %half: f16, %brain: bf16, %out: memref<f32>", 1, body);
    let results = driver.run(&text, [1; 3], &[1.into(), (-3).into(), 1.5.into(), 64.0.into(), array(&[], &[0f32])]);
    assert_eq!(results.get::<f32>(4), [59.5]);
}

fn uniform_bytes(driver: &Driver) {
    let body = "
        %byte = memref.load %bytes[%i] : memref<3xi8, 4>
        %word = memref.load %words[%i] : memref<3xi32, 4>
        %wide = arith.extsi %byte : i8 to i32
        %sum = arith.addi %wide, %word : i32
        memref.store %sum, %out[%i] : memref<3xi32>";
    let text = kernel("", "%bytes: memref<3xi8, 4>, %words: memref<3xi32, 4>, %out: memref<3xi32>", 3, body);
    let results = driver.run(&text, [1; 3], &[row(&[1i8, -2, 3]), row(&[10, 20, 30]), row(&[0; 3])]);
    assert_eq!(results.get::<i32>(2), [11, 18, 33]);
}

fn device_addresses(driver: &Driver) {
    let body = "
        %v = memref.load %in[%c1, %i] : memref<?x?xi32, 11>
        %old = memref.atomic_rmw addi %v, %sum[] : (i32, memref<i32, 11>) -> i32";
    let text = kernel("", "%in: memref<?x?xi32, 11>, %sum: memref<i32, 11>", 3, body);
    let results = driver.run(&text, [1; 3], &[array(&[2, 3], &counting(6)), array(&[], &[100])]);
    assert_eq!(results.get::<i32>(1), [112]);
}

fn generic_pointers(driver: &Driver) {
    let body = "
        %shared = memref.alloc() : memref<2xi32, 3>
        %near = memref.memory_space_cast %shared : memref<2xi32, 3> to memref<2xi32, 1>
        %far = memref.memory_space_cast %io : memref<2xi32> to memref<2xi32, 1>
        %v = memref.load %far[%i] : memref<2xi32, 1>
        memref.store %v, %near[%i] : memref<2xi32, 1>
        gpu.barrier
        %other = arith.xori %i, %c1 : index
        %w = memref.load %shared[%other] : memref<2xi32, 3>
        %home = memref.memory_space_cast %far : memref<2xi32, 1> to memref<2xi32>
        memref.store %w, %home[%i] : memref<2xi32>";
    let results = driver.run(&kernel("", "%io: memref<2xi32>", 2, body), [1; 3], &[row(&[7, 9])]);
    assert_eq!(results.get::<i32>(0), [9, 7]);
}

/// 256 invocations update the same few elements, which share words when they are narrow.
fn contended_atomics(driver: &Driver) {
    let body = "
        %slot = arith.remui %i, %c3 : index
        %word = arith.index_cast %i : index to i32
        %byte = arith.trunci %word : i32 to i8
        %odd = arith.constant 3 : i32
        %float = arith.sitofp %word : i32 to f32
        %0 = memref.atomic_rmw addi %byte, %bytes[%slot] : (i8, memref<3xi8>) -> i8
        %1 = memref.atomic_rmw muli %odd, %product[] : (i32, memref<i32>) -> i32
        %2 = memref.atomic_rmw addf %float, %floats[%c0] : (f32, memref<3xf32>) -> f32
        %3 = memref.atomic_rmw maximumf %float, %floats[%c1] : (f32, memref<3xf32>) -> f32
        %4 = memref.generic_atomic_rmw %floats[%c2] : memref<3xf32> {
        ^bb0(%old: f32):
          %less = arith.subf %old, %float : f32
          memref.atomic_yield %less : f32
        }";
    let text = kernel("", "%bytes: memref<3xi8>, %product: memref<i32>, %floats: memref<3xf32>", 32, body);
    let results = driver.run(&text, [8, 1, 1], &[row(&[0u8; 3]), array(&[], &[1]), row(&[0f32; 3])]);
    let sums: Vec<u8> = (0..3).map(|slot| (slot..256).step_by(3).sum::<u32>() as u8).collect();
    assert_eq!(results.get::<u8>(0), sums);
    assert_eq!(results.get::<i32>(1), [3i32.wrapping_pow(256)]);
    assert_eq!(results.get::<f32>(2), [32640.0, 255.0, -32640.0]);
}

/// A loop ends even when its last step would carry the counter past the top of its type.
fn loop_counters(driver: &Driver) {
    let cases = [
        ("", "i32", [i64::from(i32::MAX) - 5, i32::MAX.into(), 4], 2),
        ("", "i8", [-100, 127, 100], 3),
        ("unsigned", "i8", [100, 255, 70], 3),
        ("", "i16", [5, -5, 1], 0),
    ];
    for (sign, ty, [lower, upper, step], trips) in cases {
        let body = format!(
            "%count = scf.for {sign} %k = %lower to %upper step %step iter_args(%n = %c0) -> index : {ty} {{
               %more = arith.addi %n, %c1 : index
               scf.yield %more : index
             }}
             %word = arith.index_cast %count : index to i32
             memref.store %word, %out[] : memref<i32>"
        );
        let text = kernel("", &format!("%lower: {ty}, %upper: {ty}, %step: {ty}, %out: memref<i32>"), 1, &body);
        let results = driver.run(&text, [1; 3], &[lower.into(), upper.into(), step.into(), array(&[], &[-1])]);
        assert_eq!(results.get::<i32>(3), [trips], "{sign} {ty}");
    }
}
