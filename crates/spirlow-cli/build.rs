//! Starting the process takes longer than compiling a small kernel, so the program is linked to start quickly.

use std::process::{Command, Stdio};

fn variable(name: &str) -> String {
    std::env::var(name).unwrap_or_default()
}

/// Whether an empty program links with this argument.
fn linker_takes(argument: &str) -> std::io::Result<bool> {
    let source = format!("{}/empty.rs", variable("OUT_DIR"));
    std::fs::write(&source, "fn main() {}")?;
    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args([&source, "--out-dir", &variable("OUT_DIR"), "--target", &variable("TARGET")]);
    rustc.args(variable("CARGO_ENCODED_RUSTFLAGS").split_terminator('\x1f'));
    rustc.args(std::env::var("RUSTC_LINKER").map(|linker| format!("-Clinker={linker}")));
    Ok(rustc.arg(format!("-Clink-arg={argument}")).stderr(Stdio::null()).status()?.success())
}

fn main() {
    println!("cargo::rerun-if-changed=link-order.ld");
    if !variable("TARGET").ends_with("-linux-gnu") || variable("CARGO_CFG_TARGET_FEATURE").contains("crt-static") {
        return;
    }
    // At a fixed address, the loader need not patch the pointers in our tables.
    println!("cargo::rustc-link-arg-bins=-no-pie");
    // With the unwinder inside, there is one shared library less to load.
    println!("cargo::rustc-link-arg-bins=-Wl,--push-state,--whole-archive,-lgcc_eh,--pop-state");
    // With the usual functions side by side, fewer pages are mapped. Not every linker reads such a script.
    let order = format!("-T{}/link-order.ld", variable("CARGO_MANIFEST_DIR"));
    if variable("PROFILE") == "release" && linker_takes(&order).unwrap_or(false) {
        println!("cargo::rustc-link-arg-bins={order}");
    }
}
