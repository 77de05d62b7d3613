//! What no `.mlir` file can hold: inputs at the limits, and files as editors save them.

use spirlow_ir::{Context, Ir, limits};

use crate::{ParseOptions, PrintOptions, parse, print};

const STRICT: bool = false;
const LENIENT: bool = true;

/// The printed text or the message, from a thread with the smallest stack that we support.
fn reprint(text: &str, lenient_host: bool) -> Result<String, String> {
    let work = || {
        let (cx, mut ir) = (Context::new(), Ir::default());
        let options = ParseOptions { lenient_host, refuse_empty: lenient_host, ..ParseOptions::default() };
        let parsed = parse(&cx, &mut ir, text, &options);
        parsed.map(|op| print(&cx, &ir, op, &PrintOptions::default())).map_err(|error| error.message().to_owned())
    };
    let small = std::thread::Builder::new().stack_size(2 << 20);
    std::thread::scope(|scope| small.spawn_scoped(scope, work).unwrap().join().unwrap())
}

fn nest(open: &str, core: &str, close: &str, depth: usize) -> String {
    [&open.repeat(depth), core, &close.repeat(depth)].concat()
}

fn with_attr(attr: &str) -> String {
    format!("\"t.op\"() {{a = {attr}}} : () -> ()\n")
}

const REGIONS: [(&str, &str); 4] = [
    ("\"t.op\"() ({\n", "}) : () -> ()\n"),
    ("scf.if %c {\n", "}\n"),
    ("spirv.mlir.selection {\n", "}\n"),
    ("module {\n", "}\n"),
];

const BRACKETS: [(&str, &str, &str); 7] = [
    ("[", "1", "]"),
    ("{a = ", "1", "}"),
    ("tuple<", "i8", ">"),
    ("() -> (", "i8", ")"),
    ("memref<", "i8", ">"),
    ("!spirv.ptr<", "i8", ", Function>"),
    ("!spirv.struct<(", "i8", ")>"),
];

#[test]
fn the_deepest_type_fits_in_the_deepest_region() {
    for (open, close) in REGIONS {
        for (type_open, core, type_close) in BRACKETS {
            let op = with_attr(&nest(type_open, core, type_close, limits::TYPE_DEPTH - 2));
            let text = format!("%c = arith.constant true\n{}", nest(open, &op, close, limits::REGION_DEPTH));
            for mode in [STRICT, LENIENT] {
                assert!(reprint(&text, mode).unwrap().contains(&type_open.repeat(2)), "{open} {type_open}");
            }
        }
    }
}

#[test]
fn endless_nesting_names_the_limit() {
    const DEPTH: usize = 200_000;
    for (open, _) in REGIONS {
        for mode in [STRICT, LENIENT] {
            assert!(reprint(&open.repeat(DEPTH), mode).unwrap_err().contains("limit of 256"), "{open}");
        }
    }
    assert!(reprint(&"acme.loop {\n".repeat(DEPTH), LENIENT).unwrap_err().contains("limit of 256"));
    assert!(reprint(&with_attr(&nest("#t.a<", "", ">", DEPTH)), STRICT).unwrap_err().contains("limit of 1024"));
    let brackets = BRACKETS.map(|(open, core, close)| nest(open, core, close, DEPTH));
    let others = [
        format!("dense<{}> : tensor<1xi8>", nest("[", "1", "]", DEPTH)),
        format!("affine_map<(i) -> ({})>", nest("(", "i", ")", DEPTH)),
        format!("affine_map<(i) -> ({}i)>", "-".repeat(DEPTH)),
        format!("affine_map<(i) -> (i{})>", " + i".repeat(DEPTH)),
    ];
    for attr in brackets.iter().chain(&others) {
        assert!(reprint(&with_attr(attr), STRICT).unwrap_err().contains("limit of 128"), "{}", &attr[..20]);
    }
}

#[test]
fn aliases_count_as_what_they_stand_for() {
    let chain = |body: &str, length: usize| {
        let link = |index: usize| format!("#a{} = {}\n", index + 1, body.replace('#', &format!("#a{index}")));
        String::from("#a0 = 1\n") + &(0..length).map(link).collect::<String>()
    };
    assert!(reprint(&chain("[#]", 1000), STRICT).unwrap_err().contains("limit of 128"));
    assert!(reprint(&chain("[#, #]", 60), STRICT).unwrap_err().contains("with its aliases written out"));
    let often = chain("[#, #]", 16) + &with_attr("#a16").repeat(10_000);
    assert!(reprint(&often, STRICT).unwrap_err().contains("with its aliases written out"));
}

#[test]
fn a_host_op_that_fails_after_its_region_is_read_once() {
    let text = nest("scf.if %unknown {\n", "", "} else oops\n", 200);
    assert_eq!(reprint(&text, LENIENT).unwrap().matches("\"scf.if\"").count(), 200);
}

#[test]
fn a_broken_target_environment_is_never_skipped() {
    let text = "acme.variant attributes {spirv.target_env = #spirv.target_env<oops>} {\n}";
    assert!(reprint(text, LENIENT).is_err());
}

#[test]
fn line_ends_marks_and_tabs_change_nothing() {
    let clean = "// déjà vu\nfunc.func @f(%x: i32) -> i32 {\n  %0 = arith.addi %x, %x : i32\n  return %0 : i32\n}\n";
    let saved = format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n").replace(' ', "\t"));
    assert_eq!(reprint(&saved, STRICT).unwrap(), reprint(clean, STRICT).unwrap());
}

#[test]
fn an_empty_file_is_refused_on_request() {
    assert_eq!(reprint("// nothing\n", STRICT).unwrap(), "module {\n}\n");
    assert!(reprint("// nothing\n", LENIENT).unwrap_err().contains("empty"));
}

#[test]
fn no_prefix_of_a_file_panics() {
    let text = "#m = affine_map<(i)[n] -> (i + n)>\nacme.op é<\"é\"> {a = dense<[(1, 2)]> : tensor<1xcomplex<i8>>} {\n\
                ^b(%é: !t.x<é>): %0:2 = \"t.op\"(%a#1)[^b] <{s = @\"é\"::@b}> ({}) : (i1) -> (f32, memref<?xf32, #m>)\n}";
    for (end, _) in text.char_indices().skip(text.find("acme").unwrap() + 1) {
        assert!(reprint(&text[..end], STRICT).is_err());
        reprint(&text[..end], LENIENT).ok();
    }
}

#[test]
fn an_older_name_does_not_replace_todays() {
    let text = "%v = ub.poison : vector<2xf32>
        %x = \"vector.extract\"(%v) {position = [1], static_position = array<i64: 0>} : (vector<2xf32>) -> f32";
    let printed = reprint(text, STRICT).unwrap();
    assert!(printed.contains("[0] {position = [1]} : f32"), "{printed}");
}

#[test]
fn an_inferred_pointer_is_one_that_can_be_written() {
    let text = "!record = !spirv.ptr<!spirv.struct<(vector<5xf32>)>, Private>
        %record = spirv.Undef : !record
        %first = spirv.Constant 0 : i32
        %member = spirv.AccessChain %record[%first] : !record, i32";
    assert!(reprint(text, STRICT).unwrap_err().contains("unlike 'vector<5xf32>'"));
}
