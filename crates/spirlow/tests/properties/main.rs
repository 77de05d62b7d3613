//! Properties of IR that is generated from the op tables, so that a new op needs no new code here.

mod dice;
mod leaves;
mod ops;
mod spaces;
mod validity;

use libtest_mimic::{Arguments, Trial};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use spirlow_dialects::{Family, all_rows, family, op_name, spell_attr, spv};
use spirlow_ir::{Context, Ir, Op, OpKind};
use spirlow_text::{ParseOptions, PrintOptions, parse, parse_attribute, print};

use crate::dice::Dice;
use crate::leaves::Leaves;

const GENERIC: PrintOptions = PrintOptions { generic: true, no_aliases: false };

fn main() -> std::process::ExitCode {
    let trial = |name: &str, property: fn()| {
        Trial::test(name, move || {
            property();
            Ok(())
        })
    };
    let has_validator = std::process::Command::new("spirv-val").arg("--version").output().is_ok();
    let trials = vec![
        trial("print_then_parse", printing_then_parsing_gives_the_same_op),
        trial("encode_then_decode", encoding_then_decoding_gives_the_same_op),
        trial("spell_then_parse", spelling_then_parsing_gives_the_same_attribute),
        trial("map_spaces", spaces::mapping_is_whole_and_stable_and_can_be_undone),
        trial("what_compiles_is_valid", validity::what_compiles_is_valid)
            .with_ignored_flag(!has_validator && std::env::var_os("CI").is_none()),
    ];
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override these.
fn config(cases: u32) -> Config {
    let fixed = Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    proptest::test_runner::contextualize_config(fixed)
}

/// Calls `check` with a valid module around an op of each kind that `wanted` accepts. Gives the kinds that it made
/// no such module for.
fn for_each_op(seed: u64, wanted: fn(OpKind) -> bool, check: fn(&Context, &Ir, Op, OpKind)) -> Vec<&'static str> {
    let (cx, mut dice) = (Context::new(), Dice::new(seed));
    let leaves = Leaves::new(&cx);
    let mut missed = Vec::new();
    for (kind, row) in all_rows().filter(|&(kind, row)| ops::stands_alone(row) && wanted(kind)) {
        match ops::valid_module(&leaves, &mut dice, kind, row) {
            Some((ir, module)) => check(&cx, &ir, module, kind),
            None => missed.push(row.name),
        }
    }
    missed
}

fn reads_back(cx: &Context, ir: &Ir, module: Op, _: OpKind) {
    let expected = print(cx, ir, module, &GENERIC);
    for text in [&expected, &print(cx, ir, module, &PrintOptions::default())] {
        let mut again = Ir::default();
        let options = ParseOptions { no_implicit_module: true, ..ParseOptions::default() };
        let parsed = parse(cx, &mut again, text, &options).unwrap_or_else(|error| panic!("{error:?}\n{text}"));
        assert!(print(cx, &again, parsed, &GENERIC) == expected, "{text}\ndoes not read back as\n{expected}");
    }
}

fn decodes_back(cx: &Context, ir: &Ir, module: Op, kind: OpKind) {
    let text = print(cx, ir, module, &PrintOptions::default());
    let encode =
        |ir: &Ir, module| spirlow_codec::encode(cx, ir, module).unwrap_or_else(|error| panic!("{error:?}\n{text}"));
    let words = encode(ir, module);
    let (bytes, mut again) = (words.iter().flat_map(|word| word.to_le_bytes()).collect::<Vec<_>>(), Ir::default());
    let decoded = spirlow_codec::decode(cx, &mut again, &bytes, spirlow_verify::fits);
    let decoded = decoded.unwrap_or_else(|error| panic!("{error:?}\n{text}"));
    let shown = print(cx, &again, decoded, &PrintOptions::default());
    // What has no operand may be a constant, which the decoder is free to declare in the module.
    let may_move = spirlow_dialects::row(kind).is_some_and(|row| row.operands.is_empty() && !row.results.is_empty());
    // The decoder keeps an instruction raw where LLVM would refuse its op or a type, such as a cast from `ui32` to `i32`: both
    // decode as `i32`.
    let may_stay_raw = shown.contains("!spirlow.type<")
        || family(kind) == Some(Family::SpirvImage)
        || matches!(
            kind,
            spv::Bitcast
                | spv::GroupNonUniformBroadcast
                | spv::AccessChain
                | spv::Variable
                | spv::Select
                | spv::gl::FindUMsb
        );
    assert!(
        may_move || may_stay_raw || again.walk(decoded).any(|op| again.kind(op) == kind),
        "no {} in\n{shown}\nfrom\n{text}",
        op_name(cx, kind)
    );
    let words_again = encode(&again, decoded);
    assert!(
        words_again == words || (may_move || may_stay_raw) && opcodes(&words_again) == opcodes(&words),
        "{shown}\nencodes otherwise than\n{text}"
    );
}

/// The first word of each instruction, sorted.
fn opcodes(words: &[u32]) -> Vec<u32> {
    let starts = std::iter::successors(Some(5), |&at| Some(at + (words.get(at)? >> 16) as usize));
    let mut firsts: Vec<u32> = starts.filter_map(|at| words.get(at).copied()).collect();
    firsts.sort_unstable();
    firsts
}

/// Some ops need a symbol, a certain parent or attributes that agree with their types, which dice seldom give.
fn assert_most_were_made(missed: &[&str], wanted: fn(OpKind) -> bool) {
    let all = all_rows().filter(|&(kind, row)| ops::stands_alone(row) && wanted(kind)).count();
    assert!(missed.len() * 100 <= all * 10, "of {all} ops, these were never valid: {missed:?}");
}

proptest! {
    #![proptest_config(Config { max_shrink_iters: 0, ..config(4) })]

    fn printing_then_parsing_gives_the_same_op(seed: u64) {
        assert_most_were_made(&for_each_op(seed, |_| true, reads_back), |_| true);
    }

    fn encoding_then_decoding_gives_the_same_op(seed: u64) {
        // A raw op names its instruction in a string, which dice do not spell.
        let is_spirv = |kind| family(kind).is_some_and(|family| family.is_spirv() && family != Family::SpirvRaw);
        assert_most_were_made(&for_each_op(seed, is_spirv, decodes_back), is_spirv);
    }
}

proptest! {
    #![proptest_config(config(200))]

    fn spelling_then_parsing_gives_the_same_attribute(seed: u64) {
        let (cx, mut dice) = (Context::new(), Dice::new(seed));
        let leaves = Leaves::new(&cx);
        for _ in 0..50 {
            let attr = leaves.any_attr(&mut dice, 3);
            let text = spell_attr(&cx, attr).to_string();
            prop_assert_eq!(parse_attribute(&cx, &text), Ok(attr), "{}", text);
        }
    }
}
