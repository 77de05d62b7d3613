//! Properties of interface lists and layouts, each held against a plain model of its own.

use std::collections::BTreeSet;
use std::fmt::Write;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use spirlow_dialects::spv;
use spirlow_dialects::target::{Target, TargetEnv};
use spirlow_ir::{Context, Ir, Name, Op, Result, Type, TypeKind};

const ABI: &str = "attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>}";

/// Name, type and what else declares it. The first two are inputs.
const VARIABLES: [(&str, &str, &str); 6] = [
    ("index", "!spirv.ptr<i32, Input>", "built_in(\"LocalInvocationIndex\")"),
    ("group", "!spirv.ptr<vector<3xi32>, Input>", "built_in(\"WorkgroupId\")"),
    ("own", "!spirv.ptr<i32, Private>", ""),
    ("tile", "!spirv.ptr<i32, Workgroup>", ""),
    ("buffer", "!spirv.ptr<!spirv.struct<(i32)>, StorageBuffer>", "bind(0, 0)"),
    ("pushed", "!spirv.ptr<!spirv.struct<(i32)>, PushConstant>", ""),
];

fn finished(cx: &Context, ir: &mut Ir, text: &str) -> Result<Op> {
    let root = spirlow_text::parse(cx, ir, text, &spirlow_text::ParseOptions::default())?;
    let module = crate::select_module(cx, ir, root, None)?;
    super::finish(cx, ir, module, &TargetEnv::of(Target::Vulkan1_3)).map(|_| module)
}

#[derive(Clone, Debug)]
struct Function {
    variables: Vec<usize>,
    /// Positions among the functions that are no entry points.
    callees: Vec<usize>,
}

fn functions(count: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Function>> {
    let function = (vec(0..VARIABLES.len(), 0..2), vec(0..12usize, 0..4));
    vec(function.prop_map(|(variables, callees)| Function { variables, callees }), count)
}

fn call_graph_text(minor: u8, kernels: &[Function], helpers: &[Function]) -> String {
    let mut text = format!("spirv.module Logical GLSL450 requires #spirv.vce<v1.{minor}, [Shader], []> {{\n");
    for (name, ty, declaration) in VARIABLES {
        _ = writeln!(text, "spirv.GlobalVariable @{name} {declaration} : {ty}");
    }
    for (prefix, abi, functions) in [("kernel", ABI, kernels), ("helper", "", helpers)] {
        for (index, function) in functions.iter().enumerate() {
            _ = writeln!(text, "spirv.func @{prefix}{index}() \"None\" {abi} {{");
            for (value, &variable) in function.variables.iter().enumerate() {
                _ = writeln!(
                    text,
                    "%{value} = spirv.mlir.addressof @{} : {}",
                    VARIABLES[variable].0, VARIABLES[variable].1
                );
            }
            function
                .callees
                .iter()
                .for_each(|callee| _ = writeln!(text, "spirv.FunctionCall @helper{callee}() : () -> ()"));
            text += "spirv.Return\n}\n";
        }
    }
    text + "}"
}

/// The helpers that `function` calls, directly or not.
fn reachable(function: &Function, helpers: &[Function]) -> BTreeSet<usize> {
    let (mut found, mut pending) = (BTreeSet::new(), function.callees.clone());
    while let Some(helper) = pending.pop() {
        if found.insert(helper) {
            pending.extend(&helpers[helper].callees);
        }
    }
    found
}

fn laid_out_type() -> impl Strategy<Value = String> {
    let scalar = prop::sample::select(&["i8", "f16", "i32", "f32", "f64"][..]);
    let leaf = (scalar, 1..=4u32, 0..=4u32).prop_map(|(scalar, lanes, columns)| match (lanes, columns) {
        (1, _) => scalar.to_owned(),
        (_, 2..) if scalar.starts_with('f') => format!("!spirv.matrix<{columns} x vector<{lanes}x{scalar}>>"),
        _ => format!("vector<{lanes}x{scalar}>"),
    });
    leaf.prop_recursive(4, 24, 4, |part| {
        prop_oneof![
            (1..4u32, part.clone()).prop_map(|(length, element)| format!("!spirv.array<{length} x {element}>")),
            vec(part, 1..5).prop_map(|members| format!("!spirv.struct<({})>", members.join(", "))),
        ]
    })
}

/// Lists the bytes of every scalar and vector in `ty`, which starts at `start`. Asserts that each part is aligned.
fn collect_spans(
    cx: &Context,
    ty: Type,
    start: u32,
    matrix_stride: u32,
    aggregate_align: u32,
    spans: &mut Vec<(u32, u32)>,
) {
    let mut repeat = |element, count, stride| {
        assert!(start.is_multiple_of(aggregate_align) && stride % aggregate_align == 0);
        (0..count).for_each(|index| {
            collect_spans(cx, element, start + index * stride, matrix_stride, aggregate_align, spans)
        });
    };
    match *cx.ty(ty) {
        TypeKind::Array { element, length, stride } => repeat(element, length, stride),
        TypeKind::Matrix { column, columns } => repeat(column, columns, matrix_stride),
        TypeKind::Struct(ref body) => {
            assert_eq!(start % aggregate_align, 0);
            for member in &body.members {
                let stride =
                    member.decorations.iter().find(|decoration| decoration.kind == spirv::Decoration::MatrixStride);
                let stride = stride.and_then(|stride| cx.enum_value(stride.value?)).unwrap_or(0);
                collect_spans(cx, member.ty, start + member.offset.unwrap(), stride, aggregate_align, spans);
            }
        }
        _ => {
            let (lanes, bytes) = (spv::classes::lanes(cx, ty), cx.bit_width(cx.lane_type(ty)).unwrap() / 8);
            assert_eq!(start % (bytes * lanes.next_power_of_two()), 0);
            spans.push((start, start + bytes * lanes));
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_interface_list_is_what_a_plain_walk_finds(minor in 0..=6u8, kernels in functions(1..4), mut helpers in functions(12..13)) {
        helpers.iter_mut().enumerate().for_each(|(index, helper)| helper.callees.retain(|&callee| callee > index));
        let (cx, mut ir) = (Context::new(), Ir::default());
        let module = finished(&cx, &mut ir, &call_graph_text(minor, &kernels, &helpers)).unwrap();
        let entry_points: Vec<_> = ir.children(module).iter().filter(|&&op| ir.kind(op) == spv::EntryPoint).collect();
        prop_assert_eq!(entry_points.len(), kernels.len());
        for (kernel, &entry_point) in kernels.iter().zip(entry_points) {
            let called = reachable(kernel, &helpers).into_iter().map(|helper| &helpers[helper]);
            let used: BTreeSet<usize> = called.chain([kernel]).flat_map(|function| function.variables.clone()).collect();
            let expected: Vec<_> = used.into_iter().filter(|&used| minor >= 4 || used < 2).map(|used| VARIABLES[used].0).collect();
            let listed = cx.as_array(ir.attr(entry_point, Name::INTERFACE).unwrap()).unwrap();
            let listed: Vec<_> = listed.iter().map(|&symbol| cx.text(cx.name_value(symbol).unwrap())).collect();
            prop_assert_eq!(listed, expected);
        }
    }

    #[test]
    fn recursion_is_refused_with_a_cycle_that_is_there(kernels in functions(1..2), mut helpers in functions(12..13)) {
        helpers.iter_mut().skip(4).for_each(|helper| helper.callees.clear());
        let is_recursive = helpers.iter().enumerate().any(|(index, helper)| reachable(helper, &helpers).contains(&index));
        let outcome = finished(&Context::new(), &mut Ir::default(), &call_graph_text(3, &kernels, &helpers));
        prop_assert_eq!(outcome.is_err(), is_recursive);
        if let Err(error) = outcome {
            let names = error.message().split("@helper").skip(1);
            let cycle: Vec<usize> = names.map(|name| name.trim_end_matches(" -> ").parse().unwrap()).collect();
            prop_assert!(cycle.len() >= 2 && cycle.first() == cycle.last());
            prop_assert!(cycle.windows(2).all(|call| helpers[call[0]].callees.contains(&call[1])));
        }
    }

    #[test]
    fn layouts_are_aligned_and_never_overlap(members in vec(laid_out_type(), 1..5), is_uniform in any::<bool>()) {
        let (class, members) = (if is_uniform { "Uniform" } else { "StorageBuffer" }, members.join(", "));
        let text = format!(
            "spirv.module Logical GLSL450 {{
               spirv.GlobalVariable @buffer bind(0, 0) : !spirv.ptr<!spirv.struct<({members})>, {class}>
               spirv.func @main() \"None\" {ABI} {{ spirv.Return }}
             }}"
        );
        let (cx, mut ir) = (Context::new(), Ir::default());
        let module = finished(&cx, &mut ir, &text).unwrap();
        let pointer = super::survey::declared_type(&cx, &ir, ir.children(module)[0]).unwrap();
        let mut spans = Vec::new();
        collect_spans(&cx, cx.as_pointer(pointer).unwrap().0, 0, 0, if is_uniform { 16 } else { 1 }, &mut spans);
        prop_assert!(spans.windows(2).all(|pair| pair[0].1 <= pair[1].0), "{spans:?}");
    }
}
