//! The options of `compile` and `inspect`, diagnostics, and wrong usage.

use crate::sandbox::{SAXPY, Sandbox};
use crate::{Test, tests};

pub const TESTS: &[Test] = tests![
    each_form_is_emitted,
    options_reach_the_compiler,
    one_of_several_modules_is_picked,
    a_map_file_gives_a_space_its_class,
    a_diagnostic_has_the_place_and_the_line,
    colour_follows_the_environment,
    wrong_usage_is_status_2,
    help_has_examples,
    inspect_describes_text_and_binaries,
];

fn each_form_is_emitted(sandbox: &Sandbox) {
    sandbox.run("compile k.mlir -o k.spv --reflect k.json").succeeds();
    assert_eq!(sandbox.read("k.spv")[..4], [0x03, 0x02, 0x23, 0x07]);
    assert_eq!(sandbox.run("compile - < k.mlir").succeeds(), sandbox.read("k.spv"));
    assert_eq!(sandbox.run("inspect k.mlir --json").succeeds(), sandbox.read("k.json"));
    assert!(sandbox.run("compile k.mlir --emit asm").prints().contains("OpEntryPoint GLCompute"));

    sandbox.run("compile k.mlir --emit mlir -o lowered.mlir").succeeds();
    assert_eq!(sandbox.run("translate --serialize-spirv lowered.mlir").succeeds(), sandbox.read("k.spv"));
}

fn options_reach_the_compiler(sandbox: &Sandbox) {
    let cases = [
        ("--target opencl2.0", "for OpenCL"),
        ("--scalars push-constants", "push constants: 12 bytes"),
        ("--scalars push-constants --index-width 64", "push constants: 24 bytes"),
        ("--workgroup-size 2", "workgroup size: 2 x 1 x 1"),
    ];
    for (options, words) in cases {
        let table = sandbox.run(&format!("inspect k.mlir {options}")).prints();
        assert!(table.contains(words), "{options}: {table}");
    }
    sandbox.run("compile k.mlir --workgroup-size 3,1,1").fails(1, "k.mlir:3:");
    sandbox.run("compile k.mlir --memory-map opencl").fails(1, "CrossWorkgroup");
}

fn one_of_several_modules_is_picked(sandbox: &Sandbox) {
    let host = "func.func @main() {\n  %x = acme.launch @m with <8 x threads>\n  return\n}\n";
    sandbox.write(
        "two.mlir",
        format!("{host}{}{SAXPY}", SAXPY.replace("@m ", "@other ").replace("arith.addf", "arith.subf")),
    );
    sandbox.run("compile two.mlir").fails(1, "other, m");
    assert_eq!(sandbox.run("compile two.mlir --module m").succeeds(), sandbox.run("compile k.mlir").succeeds());
}

fn a_map_file_gives_a_space_its_class(sandbox: &Sandbox) {
    sandbox.write("acme.mlir", SAXPY.replace("4xf32>", "4xf32, #acme.space<tile>>"));
    sandbox.write("map.toml", "base = \"vulkan\"\n[spaces]\n'#acme.space<tile>' = \"Uniform\"\n");
    assert!(sandbox.run("inspect acme.mlir --memory-map map.toml").prints().contains("Uniform"));
    sandbox.run("compile acme.mlir").fails(1, "#acme.space<tile>");

    sandbox.write("map.toml", "[spaces]\n7 = \"Shared\"\n");
    sandbox.run("compile acme.mlir --memory-map map.toml").fails(1, "map.toml:2:5: error: unknown storage class");
    sandbox.run("compile acme.mlir --memory-map missing.toml").fails(1, "cannot read missing.toml");
}

fn a_diagnostic_has_the_place_and_the_line(sandbox: &Sandbox) {
    sandbox.write("k.mlir", SAXPY.replace("%ax, %yv", "%ax, %typo"));
    let said = sandbox.run("compile k.mlir").fails(1, "k.mlir:11:30: error: ");
    assert!(
        said.ends_with("11 |       %sum = arith.addf %ax, %typo : f32\n   |                              ^^^^^\n"),
        "{said}"
    );
    sandbox.run("compile - < k.mlir").fails(1, "<stdin>:11:30: ");
}

fn colour_follows_the_environment(sandbox: &Sandbox) {
    sandbox.write("k.mlir", "oops");
    for (environment, colored) in [("", false), ("CLICOLOR_FORCE=1", true), ("CLICOLOR_FORCE=1 NO_COLOR=1", false)] {
        let said = sandbox.shell(&format!("{environment} \"$SPIRLOW\" compile k.mlir")).fails(1, "error:");
        assert_eq!(said.contains('\x1b'), colored, "{environment}");
    }
}

fn wrong_usage_is_status_2(sandbox: &Sandbox) {
    let cases = [
        ("", "Usage"),
        ("compile", "<FILE>"),
        ("compile k.mlir --target vulkan2", "vulkan1.4, opencl1.2"),
        ("compile k.mlir --workgroup-size 0,1,1", "'0' is not a whole number"),
        ("compile k.mlir --workgroup-size 1,1,1,1", "three dimensions"),
        ("compile k.mlir --index-width 16", "32, 64"),
        ("compile k.mlir --memory-map metal", "vulkan, opencl, extended"),
        ("run k.mlir", "--grid"),
        ("run k.mlir --grid 1 --repeat 0", "--repeat"),
        ("inspect k.mlir --json --dot", "cannot be used with"),
    ];
    for (arguments, words) in cases {
        sandbox.run(arguments).fails(2, words);
    }
}

fn help_has_examples(sandbox: &Sandbox) {
    for command in ["", "compile", "run", "inspect"] {
        assert!(
            sandbox.run(&format!("{command} --help")).prints().contains(&format!("Examples:\n  spirlow {command}"))
        );
    }
}

fn inspect_describes_text_and_binaries(sandbox: &Sandbox) {
    let table = sandbox.run("inspect k.mlir").prints();
    let expected = "
saxpy (GLCompute)
  workgroup size: 2 x 1 x 1
  workgroup memory: 0 bytes
  push constants: 4 bytes
  arg  type           stride  storage class  access       passed in
  0    f32                    StorageBuffer  read         set 0, binding 0
  1    i32                    StorageBuffer  read         set 0, binding 1
  2    memref<4xf32>  4       StorageBuffer  read         set 0, binding 2
  3    memref<?xf32>  4       StorageBuffer  read, write  set 0, binding 3
         size 0                                           push constants 0+4
";
    assert!(table.ends_with(expected), "{table}");

    let binary = sandbox.run("compile k.mlir").succeeds();
    sandbox.write("k.spv", &binary);
    sandbox.write("swapped.spv", binary.chunks(4).flat_map(|word| word.iter().rev()).copied().collect::<Vec<_>>());
    let table = sandbox.run("inspect k.spv").prints();
    assert!(table.contains("saxpy_arg_2  memref<4xf32>"), "{table}");
    assert_eq!(sandbox.run("inspect swapped.spv").prints(), table);
    assert!(sandbox.run("inspect k.spv --dot").prints().starts_with("digraph"));

    sandbox.run("inspect k.spv --target vulkan1.1").fails(2, "already a SPIR-V binary");
    sandbox.write("k.spv", &binary[..26]);
    sandbox.run("inspect k.spv").fails(1, "k.spv: error: at word offset 6");
}
