//! Inputs that are deep or large: the stack holds, the text stays in proportion, and limits are refused.

use libtest_mimic::Trial;
use spirv::Op;

use crate::damage::module;
use crate::steps::{bytes, encode, round_trip};
use crate::tools::{Result, trial};

const STACK: usize = 2 << 20;

pub fn trials() -> Vec<Trial> {
    let on_a_small_stack =
        |test: fn() -> Result| move || std::thread::Builder::new().stack_size(STACK).spawn(test)?.join().unwrap();
    vec![
        trial("selections 1000 deep", &[], on_a_small_stack(nested_selections)),
        trial("structs that double 200 times", &[], on_a_small_stack(doubling_structs)),
        trial("a chain of 5000 operations on constants", &[], on_a_small_stack(constant_chain)),
        trial("universal limits", &[], limits),
    ]
}

fn in_proportion(bound: u32, instructions: &[(Op, Vec<u32>)]) -> Result {
    let instructions: Vec<_> = instructions.iter().map(|(opcode, operands)| (*opcode, &operands[..])).collect();
    let binary = bytes(&module(bound, &instructions));
    let (text, _) = round_trip(&binary)?;
    assert!(text.len() < 400 * binary.len(), "{} bytes of text for {}", text.len(), binary.len());
    Ok(())
}

fn nested_selections() -> Result {
    const DEPTH: u32 = 1000;
    let (header, merge) = (|level| 10 + 2 * level, |level| 11 + 2 * level);
    let mut code = vec![
        (Op::TypeVoid, vec![1]),
        (Op::TypeBool, vec![2]),
        (Op::ConstantTrue, vec![2, 3]),
        (Op::TypeFunction, vec![4, 1]),
    ];
    code.push((Op::Function, vec![1, 5, 0, 4]));
    for level in 0..DEPTH {
        code.extend([(Op::Label, vec![header(level)]), (Op::SelectionMerge, vec![merge(level), 0])]);
        code.push((Op::BranchConditional, vec![3, header(level + 1), merge(level)]));
    }
    code.push((Op::Label, vec![header(DEPTH)]));
    code.extend((0..DEPTH).rev().flat_map(|level| [(Op::Branch, vec![merge(level)]), (Op::Label, vec![merge(level)])]));
    code.extend([(Op::Return, vec![]), (Op::FunctionEnd, vec![])]);
    in_proportion(merge(DEPTH), &code)
}

fn doubling_structs() -> Result {
    let mut code = vec![(Op::TypeBool, vec![1])];
    code.extend((2..=200).map(|id| (Op::TypeStruct, vec![id, id - 1, id - 1])));
    code.extend([(Op::TypePointer, vec![201, 6, 200]), (Op::Variable, vec![201, 202, 6])]);
    in_proportion(203, &code)
}

fn constant_chain() -> Result {
    let mut code = vec![(Op::TypeInt, vec![1, 32, 0]), (Op::SpecConstant, vec![1, 2, 7])];
    code.extend((3..5000).map(|id| (Op::SpecConstantOp, vec![1, id, Op::IAdd as u32, id - 1, id - 1])));
    in_proportion(5000, &code)
}

fn limits() -> Result {
    let list = |item: &str, count: usize| vec![item; count].join(", ");
    let structure =
        |count| format!("spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<({})>, Private>", list("f32", count));
    let function = |count| {
        format!(
            "spirv.func @f({}) \"None\" {{ spirv.Return }}",
            (0..count).map(|index| format!("%a{index}: i32")).collect::<Vec<_>>().join(", ")
        )
    };
    let table = |count| {
        format!(
            "spirv.GlobalVariable @v {{spirlow.initializer = dense<1> : tensor<{count}xi32>}} : !spirv.ptr<!spirv.array<{count} x i32>, Private>"
        )
    };
    let name = |length| format!("spirv.GlobalVariable @{} : !spirv.ptr<f32, Private>", "v".repeat(length));
    let cases: [(&dyn Fn(usize) -> String, usize); 4] =
        [(&structure, 16_383), (&function, 255), (&table, 65_532), (&name, 4 * 65_533 - 1)];
    for (body, most) in cases {
        let with = |count| {
            encode(&format!(
                "spirv.module Logical GLSL450 requires #spirv.vce<v1.0, [Shader], []> {{ {} }}",
                body(count)
            ))
        };
        assert_eq!(with(most).err(), None);
        assert!(with(most + 1).is_err_and(|error| error.message().contains("SPIR-V allows at most")), "{most}");
    }
    Ok(())
}
