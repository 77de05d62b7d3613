//! The runtime itself: how arguments reach a kernel and come back, and what is refused before a launch.

use std::process::Command;

use spirlow::{Binary, IndexWidth, Reflection, Scalars};
use spirlow_runtime::{Array, DType, Device, ErrorKind, Value};

use crate::harness::{Driver, EVERYWHERE, NATIVE, OPENCL, Suite, VULKAN, array, pipe, row};

pub fn add(suite: &mut Suite) {
    suite.add("launch::scalars_of_every_width", NATIVE, scalars_of_every_width);
    suite.add("launch::open_sizes_strides_and_offset", EVERYWHERE, open_sizes_strides_and_offset);
    suite.add("launch::fixed_strides_and_padded_vectors", NATIVE, fixed_strides_and_padded_vectors);
    suite.add("launch::narrow_and_index_elements", EVERYWHERE, narrow_and_index_elements);
    suite.add("launch::lanes_lie_where_the_reflection_says", EVERYWHERE, lanes_lie_where_the_reflection_says);
    suite.add("launch::sets_uniforms_addresses_and_aliases", &[VULKAN], sets_uniforms_addresses_and_aliases);
    suite.add("launch::repeats_and_resets", NATIVE, repeats_and_resets);
    suite.add("launch::empty_arrays_and_grids", NATIVE, empty_arrays_and_grids);
    suite.add("launch::mismatches_name_the_argument", NATIVE, mismatches_name_the_argument);
    suite.add("launch::an_image_is_refused", &[VULKAN], an_image_is_refused);
    suite.add("launch::variables_follow_the_arguments", &[VULKAN], variables_follow_the_arguments);
    suite.add("launch::limits_are_named", NATIVE, limits_are_named);
    suite.add("launch::devices_are_chosen_by_name", NATIVE, devices_are_chosen_by_name);
    suite.add("launch::an_untrue_reflection_is_caught", &[VULKAN], an_untrue_reflection_is_caught);
    suite.add_using(&["spirv-as"], "launch::assembly_is_exact", &[VULKAN, OPENCL], assembly_is_exact);
    suite.add_using(&["glslang"], "launch::a_shader_from_glslang", &[VULKAN], a_shader_from_glslang);
}

/// A kernel of one invocation a workgroup, in which `%x` and `%y` are the workgroup's place in the grid.
fn kernel(arguments: &str, body: &str) -> String {
    format!(
        "gpu.module @m {{
           gpu.func @k({arguments}) kernel attributes {{known_block_size = array<i32: 1, 1, 1>}} {{
             %x = gpu.block_id x
             %y = gpu.block_id y
             {body}
             gpu.return
           }}
         }}"
    )
}

fn add_to_each() -> String {
    kernel(
        "%step: i32, %data: memref<?xi32>",
        "%old = memref.load %data[%x] : memref<?xi32>
         %new = arith.addi %old, %step : i32
         memref.store %new, %data[%x] : memref<?xi32>",
    )
}

fn scalars_of_every_width(driver: &Driver) {
    let types = ["i1", "i8", "i16", "i32", "i64", "index", "f32", "f64", "vector<3xf32>"];
    let arguments = types.iter().enumerate().map(|(n, ty)| format!("%v{n}: {ty}, %m{n}: memref<1x{ty}>"));
    let stores = types.iter().enumerate().map(|(n, ty)| format!("memref.store %v{n}, %m{n}[%x] : memref<1x{ty}>\n"));
    let text = kernel(&arguments.collect::<Vec<_>>().join(", "), &stores.collect::<String>());
    let pairs: [[Value; 2]; 9] = [
        [true.into(), row(&[false])],
        [200.into(), row(&[0u8])],
        [(-300).into(), row(&[0i16])],
        [u32::MAX.into(), row(&[0i32])],
        [i64::MIN.into(), row(&[0i64])],
        [(-5).into(), row(&[0i64])],
        [3.into(), row(&[0f32])],
        [0.1.into(), row(&[0f64])],
        [row(&[1f32, 2.0, 3.0]), array(&[1, 3], &[0f32; 3])],
    ];
    for scalars in [Scalars::Buffers, Scalars::PushConstants] {
        let binary = driver.compile_with(&text, &driver.options().scalars(scalars));
        let out = driver.launch(&binary, [1; 3], pairs.as_flattened());
        assert_eq!((out.get(1), out.get(3), out.get(5)), (vec![true], vec![200u8], vec![-300i16]));
        assert_eq!((out.get(7), out.get(9), out.get(11)), (vec![-1i32], vec![i64::MIN], vec![-5i64]));
        assert_eq!((out.get(13), out.get(15), out.get(17)), (vec![3f32], vec![0.1f64], vec![1f32, 2.0, 3.0]));
    }
}

fn open_sizes_strides_and_offset(driver: &Driver) {
    let (from, to) = ("memref<?x?xi32, strided<[?, ?], offset: ?>>", "memref<?x?xi32>");
    let body = format!("%v = memref.load %from[%y, %x] : {from}\nmemref.store %v, %to[%x, %y] : {to}");
    let text = kernel(&format!("%from: {from}, %to: {to}"), &body);
    let has_int64 = driver.setup.features.is_none();
    for width in [IndexWidth::Bits32].into_iter().chain(has_int64.then_some(IndexWidth::Bits64)) {
        let binary = driver.compile_with(&text, &driver.options().index_width(width));
        let out = driver.launch(&binary, [3, 2, 1], &[array(&[2, 3], &[1, 2, 3, 4, 5, 6]), array(&[3, 2], &[0; 6])]);
        assert_eq!(out.get::<i32>(1), [1, 4, 2, 5, 3, 6]);
    }
}

fn fixed_strides_and_padded_vectors(driver: &Driver) {
    let (from, to) = (
        "memref<2x?xvector<3xi32>, strided<[1, ?], offset: 5>>",
        "memref<2x2xvector<3xi32>, strided<[-7, 2], offset: 8>>",
    );
    let body = format!("%v = memref.load %from[%y, %x] : {from}\nmemref.store %v, %to[%x, %y] : {to}");
    let items: Vec<i32> = (0..12).collect();
    let arguments = [array(&[2, 2, 3], &items), array(&[2, 2, 3], &[0; 12])];
    let out = driver.run(&kernel(&format!("%from: {from}, %to: {to}"), &body), [2, 2, 1], &arguments);
    assert_eq!(out.get::<i32>(0), items);
    assert_eq!(out.get::<i32>(1), [0, 1, 2, 6, 7, 8, 3, 4, 5, 9, 10, 11]);
}

fn narrow_and_index_elements(driver: &Driver) {
    let text = kernel(
        "%nibbles: memref<3xi4>, %places: memref<3xindex>, %signs: memref<3xi1>",
        "%n = memref.load %nibbles[%x] : memref<3xi4>
         %wide = arith.extsi %n : i4 to i32
         %place = arith.index_cast %wide : i32 to index
         memref.store %place, %places[%x] : memref<3xindex>
         %zero = arith.constant 0 : i32
         %negative = arith.cmpi slt, %wide, %zero : i32
         memref.store %negative, %signs[%x] : memref<3xi1>",
    );
    let out = driver.run(&text, [3, 1, 1], &[row(&[-8i8, 7, -1]), row(&[0i64; 3]), row(&[false, true, false])]);
    assert_eq!((out.get(0), out.get(1), out.get(2)), (vec![-8i8, 7, -1], vec![-8i64, 7, -1], vec![true, false, true]));
}

/// For each vector type, the kernel copies the last lane of each of three elements to a memref of scalars.
fn lanes_lie_where_the_reflection_says(driver: &Driver) {
    let vectors: [(&[usize], &str, DType); 11] = [
        (&[3], "i1", DType::Bool),
        (&[3], "i4", DType::U8),
        (&[8], "i4", DType::U8),
        (&[3], "i8", DType::U8),
        (&[2], "i8", DType::U8),
        (&[2, 3], "i16", DType::U16),
        (&[3], "bf16", DType::U16),
        (&[3], "f16", DType::F16),
        (&[1], "i32", DType::I32),
        (&[5], "i32", DType::I32),
        (&[8], "i32", DType::I32),
    ];
    let (mut inputs, mut body, mut arguments, mut expected) = (Vec::new(), String::new(), Vec::new(), Vec::new());
    for (n, (lanes, scalar, dtype)) in vectors.into_iter().enumerate() {
        let vector = format!("vector<{}{scalar}>", lanes.iter().map(|lanes| format!("{lanes}x")).collect::<String>());
        let last = format!("{:?}", lanes.iter().map(|lanes| lanes - 1).collect::<Vec<_>>());
        inputs.push(format!("%from{n}: memref<3x{vector}>, %to{n}: memref<3x{scalar}>"));
        body += &format!(
            "%v{n} = memref.load %from{n}[%x] : memref<3x{vector}>
             %s{n} = vector.extract %v{n}{last} : {scalar} from {vector}
             memref.store %s{n}, %to{n}[%x] : memref<3x{scalar}>\n"
        );
        // The number is in the highest byte, so that no float is subnormal.
        let item = |number: usize| {
            let value = if dtype == DType::Bool { number % 2 } else { number % 11 + 4 };
            (1..=dtype.size()).map(move |byte| if byte == dtype.size() { value as u8 } else { 0 })
        };
        let count: usize = lanes.iter().product();
        let from = Array::from_bytes(dtype, &[&[3], lanes].concat(), (0..3 * count).flat_map(item).collect());
        let to = Array::from_bytes(dtype, &[3], vec![0; 3 * dtype.size()]);
        arguments.extend([from, to].map(|array| Value::from(array.unwrap())));
        expected.push((1..=3).flat_map(|element| item(element * count - 1)).collect::<Vec<_>>());
    }
    let binary = driver.compile(&kernel(&inputs.join(", "), &body));
    let mut launch = driver.device.prepare(&binary, "k", [3, 1, 1], &arguments).unwrap();
    launch.run().unwrap();
    for (n, expected) in expected.iter().enumerate() {
        assert_eq!(launch.read(2 * n + 1).unwrap().bytes(), expected, "{}", inputs[n]);
    }
}

fn sets_uniforms_addresses_and_aliases(driver: &Driver) {
    let text = kernel(
        "%table: memref<3xi32, 4> {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 7)>},
         %far: memref<?xi32, 11>,
         %pushed: memref<3xi32, 7>,
         %data: memref<3xi32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>},
         %alias: memref<3xi32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}",
        "%a = memref.load %table[%x] : memref<3xi32, 4>
         %b = memref.load %far[%x] : memref<?xi32, 11>
         %c = memref.load %pushed[%x] : memref<3xi32, 7>
         %d = memref.load %alias[%x] : memref<3xi32>
         %ab = arith.addi %a, %b : i32
         %cd = arith.addi %c, %d : i32
         %sum = arith.addi %ab, %cd : i32
         memref.store %sum, %data[%x] : memref<3xi32>
         memref.store %a, %far[%x] : memref<?xi32, 11>",
    );
    let arguments = [[1, 2, 3], [10, 20, 30], [100, 200, 300], [1000, 2000, 3000], [0; 3]].map(|items| row(&items));
    let out = driver.run(&text, [3, 1, 1], &arguments);
    assert_eq!(out.get::<i32>(1), [1, 2, 3]);
    assert_eq!(out.get::<i32>(3), [1111, 2222, 3333]);
    assert_eq!(out.get::<i32>(4), [1111, 2222, 3333]);
}

fn repeats_and_resets(driver: &Driver) {
    let compiled = driver.compile(&add_to_each());
    let stored = Binary::new(compiled.words, Reflection::from_json(&compiled.reflection.to_json()).unwrap());
    let mut launch = driver.device.prepare(&stored, "k", [2, 1, 1], &[10.into(), row(&[1, 2])]).unwrap();
    launch.run().unwrap();
    launch.run().unwrap();
    assert_eq!(launch.read(1).unwrap().to_vec::<i32>().unwrap(), [21, 22]);
    launch.reset().unwrap();
    launch.run().unwrap();
    assert_eq!(launch.read(1).unwrap().to_vec::<i32>().unwrap(), [11, 12]);
    assert_eq!(launch.read(0).unwrap_err().to_string(), "argument 0 is not a memref");
}

fn empty_arrays_and_grids(driver: &Driver) {
    assert_eq!(driver.run(&add_to_each(), [0, 1, 1], &[1.into(), row::<i32>(&[])]).get::<i32>(1), [0; 0]);
}

fn mismatches_name_the_argument(driver: &Driver) {
    let binary = driver.compile(&kernel("%a: i8, %b: f32, %m: memref<2x?xvector<2xf32>>", ""));
    let good = array(&[2, 1, 2], &[0f32; 4]);
    let cases: [(Vec<Value>, &str); 7] = [
        (vec![1.into()], "kernel 'k' takes 3 argument(s) (i8, f32, memref<2x?xvector<2xf32>>), but 1 came"),
        (vec![256.into(), 0.into(), good.clone()], "argument 0 of 'k' (i8): 256 does not fit i8"),
        (vec![1.5.into(), 0.into(), good.clone()], "argument 0 of 'k' (i8): wanted an integer, but 1.5 came"),
        (vec![1.into(), 1e39.into(), good], "argument 1 of 'k' (f32): 1e39 does not fit f32"),
        (vec![1.into(), 0.into(), 0.into()], "wanted an array, but a number came"),
        (vec![1.into(), 0.into(), array(&[2, 1, 2], &[0f64; 4])], "wanted dtype float32, but float64 came"),
        (vec![1.into(), 0.into(), array(&[2, 2], &[0f32; 4])], "wanted shape [2, ?, 2], but [2, 2] came"),
    ];
    for (arguments, message) in cases {
        let error = driver.device.prepare(&binary, "k", [1; 3], &arguments).unwrap_err();
        assert!(error.kind() == ErrorKind::Arguments && error.to_string().ends_with(message), "{error}");
    }
    let error = driver.device.prepare(&binary, "other", [1; 3], &[]).unwrap_err();
    assert_eq!(error.to_string(), "there is no kernel 'other'; there are: k");
}

fn an_image_is_refused(driver: &Driver) {
    let image = "memref<1xf32, #spirv.storage_class<Image>>";
    let binary = driver.compile(&kernel(&format!("%m: {image}"), &format!("%v = memref.load %m[%x] : {image}")));
    let error = driver.device.prepare(&binary, "k", [1; 3], &[row(&[0f32])]).unwrap_err();
    assert!(error.kind() == ErrorKind::Arguments && error.to_string().contains("it is an image"), "{error}");
}

fn variables_follow_the_arguments(driver: &Driver) {
    let pointer = |class| format!("!spirv.ptr<!spirv.struct<(f32 [0])>, {class}>");
    let load = |class| {
        let pointer = pointer(class);
        format!(
            "%p{class} = spirv.mlir.addressof @{class} : {pointer}
             %q{class} = spirv.AccessChain %p{class}[%zero] : {pointer}, i32 -> !spirv.ptr<f32, {class}>
             %{class} = spirv.Load \"{class}\" %q{class} : f32"
        )
    };
    let (loads, [buffer, push]) =
        (load("Uniform") + "\n" + &load("PushConstant"), ["Uniform", "PushConstant"].map(pointer));
    let body = format!(
        "%zero = spirv.Constant 0 : i32
         {loads}
         %difference = arith.subf %Uniform, %PushConstant : f32
         memref.store %difference, %out[%x] : memref<1xf32>"
    );
    let variables = format!(
        "spirv.GlobalVariable @Uniform bind(0, 5) : {buffer}
         spirv.GlobalVariable @PushConstant : {push}
         gpu.func"
    );
    let binary = driver.compile(&kernel("%out: memref<1xf32>", &body).replace("gpu.func", &variables));
    assert_eq!(driver.launch(&binary, [1; 3], &[row(&[0f32]), 7.into(), 2.into()]).get::<f32>(0), [5.0]);
}

fn limits_are_named(driver: &Driver) {
    let refusal = |binary: &Binary, arguments: &[Value]| {
        let error = driver.device.prepare(binary, "k", [1; 3], arguments).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Unsupported);
        error.to_string()
    };
    let wide = driver.compile(&kernel("", "").replace("1, 1, 1", "65536, 1, 1"));
    assert!(refusal(&wide, &[]).starts_with("the workgroup size in x is 65536, over the device's limit"));

    let mut greedy = driver.compile(&kernel("", ""));
    greedy.reflection.kernels[0].workgroup_memory_bytes = 1 << 40;
    assert!(refusal(&greedy, &[]).starts_with("workgroup memory in bytes is 1099511627776, over"));
    greedy.reflection.device_features.push("timeTravel".into());
    assert!(refusal(&greedy, &[]).ends_with("lacks what the binary needs: timeTravel"));
}

fn devices_are_chosen_by_name(driver: &Driver) {
    let (api, info) = (driver.setup.target.api(), driver.device.info());
    assert_eq!(spirlow_runtime::devices(api).unwrap()[0].name, info.name);
    assert_eq!(Device::open(api, Some(&info.name[1..].to_uppercase())).unwrap().info().name, info.name);
    let error = Device::open(api, Some("abacus")).unwrap_err();
    assert!(error.kind() == ErrorKind::Unavailable && error.to_string().contains(&info.name), "{error}");
}

/// This shows that the layer is on, and that a device gets no feature but those that a reflection lists.
fn an_untrue_reflection_is_caught(driver: &Driver) {
    let text = kernel("%v: f64, %m: memref<1xf64>", "memref.store %v, %m[%x] : memref<1xf64>");
    let mut binary = driver.compile(&text);
    binary.reflection.device_features.retain(|feature| feature != "shaderFloat64");
    let fresh = Device::open_validated(spirlow::Api::Vulkan, None).unwrap();
    let error = fresh.prepare(&binary, "k", [1; 3], &[0.into(), row(&[0f64])]).unwrap_err();
    assert!(error.kind() == ErrorKind::Validation && error.to_string().contains("shaderFloat64"), "{error}");
}

fn assembly_is_exact(driver: &Driver) {
    let constants = [
        ("f16", "0.3"),
        ("f16", "0x0001"),
        ("f32", "1.0e-45"),
        ("f32", "-0.0"),
        ("f32", "0xFF800000"),
        ("f32", "0x7FC00123"),
        ("f64", "0.1"),
        ("i8", "-3"),
        ("i64", "-5000000000"),
    ];
    let arguments = constants.iter().enumerate().map(|(n, (ty, _))| format!("%m{n}: memref<{ty}>"));
    let stores = constants.iter().enumerate().map(|(n, (ty, value))| {
        format!("%c{n} = arith.constant {value} : {ty}\nmemref.store %c{n}, %m{n}[] : memref<{ty}>\n")
    });
    let body = stores.collect::<String>()
        + "scf.index_switch %x case 7 { gpu.barrier \n scf.yield } default { scf.yield }
           %old = memref.load %m2[] : memref<f32>
           %root = math.sqrt %old : f32
           memref.store %root, %m3[] : memref<f32>";
    let text = kernel(&arguments.collect::<Vec<_>>().join(", "), &body).replace("@k", r#"@"a \"b\" \\""#);
    let binary = driver.compile_with(&text, &spirlow::Options::new().target(driver.setup.target));

    let mut assembler = Command::new("spirv-as");
    let bytes =
        pipe(assembler.args(["--preserve-numeric-ids", "-o", "-", "-"]), binary.disassemble().unwrap().as_bytes());
    let header_bytes = 20;
    assert_eq!(bytes[header_bytes..], binary.to_bytes()[header_bytes..]);
}

fn a_shader_from_glslang(driver: &Driver) {
    let source = "#version 450
        layout(local_size_x = 2) in;
        layout(push_constant) uniform Push { uint count; double scale; };
        layout(set = 1, binding = 3) buffer Out { float total; vec3 results[]; };
        layout(binding = 0) uniform In { float inputs[4]; };
        shared float tile[2];
        void main() {
            uint i = gl_GlobalInvocationID.x;
            tile[i % 2] = inputs[i];
            barrier();
            if (i < count) results[i] = vec3(tile[1 - i % 2] * float(scale), i, total);
        }";
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shader.spv");
    pipe(Command::new("glslang").args(["--stdin", "-S", "comp", "-V", "-o"]).arg(&path), source.as_bytes());
    let binary = Binary::from_bytes(&std::fs::read(path).unwrap()).unwrap();

    let kernel = &binary.reflection.kernels[0];
    assert_eq!(
        (kernel.workgroup_size, kernel.workgroup_memory_bytes, kernel.push_constant_bytes),
        (Some([2, 1, 1]), 8, 16)
    );
    let names: Vec<_> = kernel.arguments.iter().map(|argument| argument.name.as_deref().unwrap()).collect();
    assert_eq!(names, ["inputs", "total", "results", "count", "scale"]);
    let arguments = [row(&[1f32, 2.0, 3.0, 4.0]), 9.into(), array(&[3, 3], &[0f32; 9]), 3.into(), 10.into()];
    let out = driver.launch(&binary, [2, 1, 1], &arguments);
    assert_eq!(out.get::<f32>(2), [20.0, 0.0, 9.0, 10.0, 1.0, 9.0, 40.0, 2.0, 9.0]);
}
