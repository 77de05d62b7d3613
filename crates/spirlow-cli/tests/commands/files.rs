//! Inputs as people save them, and outputs that appear whole or not at all.

use std::os::unix::fs::PermissionsExt;

use crate::sandbox::{SAXPY, Sandbox};
use crate::{Test, tests};

pub const TESTS: &[Test] = tests![
    every_way_of_saving_gives_the_same_binary,
    what_is_not_text_is_named,
    an_endless_input_meets_the_limit,
    a_failure_leaves_the_outputs_as_they_were,
    a_write_that_is_cut_short_leaves_the_old_file,
    an_input_is_never_overwritten,
    links_and_permissions_are_kept,
    devices_and_pipes_are_written_in_place,
];

fn every_way_of_saving_gives_the_same_binary(sandbox: &Sandbox) {
    let clean = sandbox.run("compile k.mlir").succeeds();
    let variants = [
        SAXPY.replace('\n', "\r\n").into_bytes(),
        format!("\u{feff}{SAXPY}").into_bytes(),
        SAXPY.replace("  ", "\t").into_bytes(),
        SAXPY.trim_end().into(),
        SAXPY.replace("// saxpy", "// naïve 計算").into_bytes(),
        [b"// na\xefve\n", SAXPY.as_bytes()].concat(),
    ];
    for variant in variants {
        sandbox.write("mon noyau é.mlir", variant);
        sandbox.run("compile 'mon noyau é.mlir' -o 'résultat final.spv'").succeeds();
        assert_eq!(sandbox.read("résultat final.spv"), clean);
    }
}

fn what_is_not_text_is_named(sandbox: &Sandbox) {
    let utf16 = format!("\u{feff}{SAXPY}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let cases = [
        (Vec::new(), "empty"),
        (sandbox.run("compile k.mlir").succeeds(), "SPIR-V binary"),
        (b"ML\xefR\x0dMLIR22".to_vec(), "mlir-opt"),
        (utf16, "UTF-16"),
    ];
    for (contents, words) in cases {
        sandbox.write("input", contents);
        sandbox.run("compile input").fails(1, words);
    }
    sandbox.run("compile missing.mlir").fails(1, "cannot read missing.mlir");
    sandbox.run("compile .").fails(1, "cannot read .");
}

fn an_endless_input_meets_the_limit(sandbox: &Sandbox) {
    sandbox.run("compile /dev/zero").fails(1, "over the limit of");
}

fn a_failure_leaves_the_outputs_as_they_were(sandbox: &Sandbox) {
    sandbox.write("k.spv", "old");
    sandbox.run("compile k.mlir -o k.spv --workgroup-size 9").fails(1, "error");
    sandbox.run("compile k.mlir -o k.spv --reflect missing/k.json").fails(1, "cannot write missing/k.json");
    sandbox.run("compile k.mlir -o k.spv --reflect .").fails(1, "cannot write .");
    sandbox.run("compile k.mlir -o k.spv --reflect /dev/full").fails(1, "No space left");
    assert_eq!(sandbox.read("k.spv"), b"old");
    assert_eq!(sandbox.list("."), ["k.mlir", "k.spv"]);
}

/// Past its limit on the size of a file, a process is killed. If it ignores that, the write fails as on a full disk.
fn a_write_that_is_cut_short_leaves_the_old_file(sandbox: &Sandbox) {
    sandbox.write("k.txt", "old");
    let compile = "ulimit -c 0; ulimit -f 1; \"$SPIRLOW\" compile k.mlir --emit mlir -o k.txt";
    sandbox.shell(&format!("trap '' XFSZ; {compile}")).fails(1, "cannot write k.txt");
    assert_eq!(sandbox.list("."), ["k.mlir", "k.txt"]);
    assert_eq!(sandbox.shell(&format!("{compile}; kill -l $?")).stdout_text(), "XFSZ\n");
    assert_eq!(sandbox.read("k.txt"), b"old");
}

fn an_input_is_never_overwritten(sandbox: &Sandbox) {
    std::os::unix::fs::symlink("k.mlir", sandbox.path("link")).unwrap();
    for outputs in ["-o ./k.mlir", "-o link", "-o k.spv --reflect k.mlir", "-o same --reflect same"] {
        sandbox.run(&format!("compile k.mlir {outputs}")).fails(2, "would overwrite");
    }
    assert_eq!(sandbox.read("k.mlir"), SAXPY.as_bytes());
}

fn links_and_permissions_are_kept(sandbox: &Sandbox) {
    let mode = || sandbox.path("real/k.spv").metadata().unwrap().permissions().mode() & 0o777;
    sandbox.shell("mkdir real && ln -s real/k.spv link && umask 027 && \"$SPIRLOW\" compile k.mlir -o link").succeeds();
    assert_eq!(mode(), 0o640);
    sandbox.shell("chmod 604 real/k.spv && \"$SPIRLOW\" compile k.mlir --emit asm -o link").succeeds();
    assert!(
        mode() == 0o604 && sandbox.path("link").is_symlink() && sandbox.read("real/k.spv").starts_with(b"; SPIR-V")
    );
}

fn devices_and_pipes_are_written_in_place(sandbox: &Sandbox) {
    let binary = sandbox.run("compile k.mlir").succeeds();
    assert_eq!(sandbox.run("compile k.mlir -o /dev/null --reflect /dev/null").succeeds(), b"");
    assert_eq!(sandbox.run("compile k.mlir -o /dev/stdout").succeeds(), binary);
    sandbox.write("log", "old");
    sandbox.run("compile k.mlir -o /dev/stdout >> log").succeeds();
    assert_eq!(sandbox.read("log"), [b"old", &binary[..]].concat());

    // The pipe's one reader is gone before the command starts.
    let closed = "mkfifo pipe; exec 3<>pipe 4>pipe 3<&-; \"$SPIRLOW\" inspect k.mlir >&4";
    sandbox.shell(closed).succeeds();
}
