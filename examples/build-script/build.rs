//! Compiles each `kernels/NAME.mlir` to `NAME.spv` and `NAME.json` in `OUT_DIR`.
//!
//! A kernel that is wrong fails the build with Spirlow's diagnostic. To see one: `KERNELS=wrong cargo build`.

use std::path::PathBuf;
use std::{env, fs};

use spirlow::{Options, Target};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = env::var("KERNELS").unwrap_or("kernels".into());
    println!("cargo::rerun-if-env-changed=KERNELS");
    println!("cargo::rerun-if-changed={folder}");
    let (out, options) = (PathBuf::from(env::var("OUT_DIR")?), Options::new().target(Target::Vulkan1_1));

    for entry in fs::read_dir(folder)? {
        let source = entry?.path();
        let Some(name) = source.file_name().filter(|_| source.extension() == Some("mlir".as_ref())) else { continue };
        match spirlow::compile(&fs::read_to_string(&source)?, &options) {
            Ok(binary) => {
                fs::write(out.join(name).with_extension("spv"), binary.to_bytes())?;
                fs::write(out.join(name).with_extension("json"), binary.reflection.to_json())?;
            }
            Err(error) => {
                let report = error.report(&source.to_string_lossy()).to_string();
                report.lines().for_each(|line| println!("cargo::error={line}"));
            }
        }
    }
    Ok(())
}
