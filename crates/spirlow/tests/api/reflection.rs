//! What the reflection says, and its stored form.

use spirlow::reflection::{Extent, Slot};
use spirlow::{Binary, Options, Reflection, Scalars, Target};

use crate::{compile, kernel};

fn scale() -> String {
    let ty = "memref<?xvector<3xf32>>";
    let body = format!(
        "%i = gpu.global_id x\n%v = memref.load %data[%i] : {ty}\n%f = vector.broadcast %factor : f32 to vector<3xf32>
         %w = arith.mulf %v, %f : vector<3xf32>\nmemref.store %w, %data[%i] : {ty}"
    );
    kernel(&format!("%factor: f32, %data: {ty}"), &body)
}

/// The file is what the first release wrote. It must never change, since every release reads it.
#[test]
fn the_stored_form_is_read_and_written() {
    let (stored, binary) =
        (include_str!("scale-v1.json"), compile(&scale(), &Options::new().scalars(Scalars::PushConstants)));
    let read = Reflection::from_json(stored).unwrap();
    assert_eq!(read.kernels, binary.reflection.kernels);
    assert_eq!(read.to_json(), stored);

    let with_more = stored.replacen('{', "\u{feff}{\"added_later\": [1],", 1);
    assert_eq!(Reflection::from_json(&with_more), Ok(read));
    let error = Reflection::from_json(r#"{"format_version": 2}"#).unwrap_err();
    assert!(error.message().contains("format version 2"), "{error}");
}

#[test]
fn on_opencl_open_parts_are_trailing_parameters() {
    let text = kernel("%n: i16, %m: memref<2x?xf32, strided<[?, 1], offset: 3>>", "");
    let binary = compile(&text, &Options::new().target(Target::OpenCl2_2));
    let [number, memref] = &binary.reflection.kernels[0].arguments[..] else { panic!("two arguments") };
    let open = |index| Extent::Open(Slot::Parameter { index, size: 8 });
    assert_eq!((number.slot, number.storage_class), (Slot::Parameter { index: 0, size: 2 }, None));
    assert_eq!((&memref.shape, memref.offset), (&vec![Extent::Fixed(2), open(2)], Extent::Fixed(3)));
    assert_eq!(memref.strides, Some(vec![open(3), Extent::Fixed(1)]));

    let from_words = Binary::from_words(binary.words).unwrap().reflection;
    let slots: Vec<_> = from_words.kernels[0].arguments.iter().map(|argument| argument.slot.to_string()).collect();
    assert_eq!(slots, ["parameter 0", "parameter 1", "parameter 2", "parameter 3"]);
}

#[test]
fn features_follow_the_memory_that_an_atomic_is_used_on() {
    let features = |ty: &str, arguments: &str, setup: &str| {
        let body = format!(
            "{setup}\n%one = arith.constant 1 : i64\n%old = memref.atomic_rmw addi %one, %m[] : (i64, {ty}) -> i64"
        );
        compile(&kernel(arguments, &body), &Options::new()).reflection.device_features
    };
    assert_eq!(features("memref<i64>", "%m: memref<i64>", ""), ["shaderBufferInt64Atomics", "shaderInt64"]);
    let shared = features("memref<i64, 3>", "", "%m = memref.alloc() : memref<i64, 3>");
    assert_eq!(shared, ["shaderInt64", "shaderSharedInt64Atomics"]);
}

const TWO_KERNELS: &str = r#"
    spirv.module Logical GLSL450 {
      spirv.GlobalVariable @small : !spirv.ptr<f32, Workgroup>
      spirv.GlobalVariable @large : !spirv.ptr<!spirv.array<10 x vector<3xf32>>, Workgroup>
      spirv.func @helper() "None" {
        %p = spirv.mlir.addressof @large : !spirv.ptr<!spirv.array<10 x vector<3xf32>>, Workgroup>
        %v = spirv.Load "Workgroup" %p : !spirv.array<10 x vector<3xf32>>
        spirv.Store "Workgroup" %p, %v : !spirv.array<10 x vector<3xf32>>
        spirv.Return
      }
      spirv.func @first() "None" {
        %p = spirv.mlir.addressof @small : !spirv.ptr<f32, Workgroup>
        %one = spirv.Constant 1.0 : f32
        spirv.Store "Workgroup" %p, %one : f32
        spirv.Return
      }
      spirv.func @"a\22b\\N\0A&lt;"() "None" {
        spirv.FunctionCall @helper() : () -> ()
        spirv.Return
      }
      spirv.EntryPoint "GLCompute" @first
      spirv.EntryPoint "GLCompute" @"a\22b\\N\0A&lt;"
      spirv.ExecutionMode @first "LocalSize", 1, 2, 3
      spirv.ExecutionMode @"a\22b\\N\0A&lt;" "LocalSize", 4, 1, 1
    }"#;

#[test]
fn each_kernel_counts_what_its_own_call_tree_uses() {
    let reflection = compile(TWO_KERNELS, &Options::new()).reflection;
    let facts: Vec<_> =
        reflection.kernels.iter().map(|it| (it.workgroup_size.unwrap(), it.workgroup_memory_bytes)).collect();
    assert_eq!(facts, [([1, 2, 3], 4), ([4, 1, 1], 160)]);
}

#[test]
fn names_stay_text_in_json_and_dot() {
    let binary = compile(TWO_KERNELS, &Options::new());
    assert_eq!(Reflection::from_json(&binary.reflection.to_json()).unwrap().kernels[1].name, "a\"b\\N\n&lt;");

    let dot = binary.call_graph().unwrap();
    assert!(dot.contains(r#"entry1 [label="a\"b\\N\\n&amp;lt;\nGLCompute entry point""#), "{dot}");
    let node =
        |label: &str| dot.lines().find_map(|line| line.split_once(&format!(" [label=\"{label}"))).unwrap().0.trim();
    let reaches = |entry: &str, variable| dot.contains(&format!("{entry} -> {} [style=dashed];", node(variable)));
    assert!(reaches("entry0", "small") && reaches("entry1", "large") && !reaches("entry0", "large"), "{dot}");
    assert!(dot.contains(&format!(" -> {};", node("helper"))), "{dot}");
}
