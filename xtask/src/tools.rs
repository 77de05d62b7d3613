//! The outside tools that tests use: installing them, and making them visible.
//!
//! LLVM and the two loaders come from Debian. The rest come from conda-forge, whose builds are new enough, and go
//! under `$SPIRLOW_TOOLS` or `~/.cache/spirlow-tools`. None is a server.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use crate::Result;
use crate::shell::{command, output, run, succeeds};

const DEBIAN_PACKAGES: [&str; 5] = ["mlir-22-tools", "llvm-22-tools", "libvulkan1", "ocl-icd-libopencl1", "time"];
const LLVM_PROGRAMS: &str = "/usr/lib/llvm-22/bin";
/// Each has an environment of its own, since they depend on different versions of SPIRV-Tools and LLVM.
const CONDA_ENVIRONMENTS: [(&str, &[&str]); 4] = [
    ("spirv", &["spirv-tools>=2026"]),
    ("glslang", &["glslang", "spirv-headers"]),
    ("vulkan", &["mesa-lavapipe", "vulkan-validation-layers"]),
    ("opencl", &["pocl-cpu>=7"]),
];
const LAYERS: &str = "vulkan/share/vulkan/explicit_layer.d";

pub fn prefix() -> PathBuf {
    let default = || env::home_dir().unwrap_or_default().join(".cache/spirlow-tools");
    env::var_os("SPIRLOW_TOOLS").map_or_else(default, PathBuf::from)
}

pub fn grammar_folder() -> PathBuf {
    prefix().join("glslang/include/spirv/unified1")
}

/// The variables through which programs and loaders find what is installed. A driver that the user chose stays.
pub fn environment() -> Vec<(&'static str, OsString)> {
    let prefix = prefix();
    // glslang's environment has an older `spirv-val`, so it comes after ours.
    let programs =
        [prefix.join("spirv/bin"), LLVM_PROGRAMS.into(), prefix.join("glslang/bin"), prefix.join("cargo/bin")];
    let inherited = env::var_os("PATH").unwrap_or_default();
    let path = programs.into_iter().filter(|folder| folder.exists()).chain(env::split_paths(&inherited));
    let drivers = [
        ("VK_ICD_FILENAMES", format!("vulkan/share/vulkan/icd.d/lvp_icd.{}.json", env::consts::ARCH)),
        ("VK_ADD_LAYER_PATH", LAYERS.into()),
        ("OCL_ICD_VENDORS", "opencl/etc/OpenCL/vendors".into()),
    ];
    let drivers = drivers.into_iter().map(|(name, place)| (name, prefix.join(place)));
    let drivers = drivers.filter(|(name, place)| env::var_os(name).is_none() && place.exists());
    let path = env::join_paths(path).unwrap_or(inherited.clone());
    drivers.map(|(name, place)| (name, place.into())).chain([("PATH", path)]).collect()
}

pub fn print_environment() -> Result {
    for (name, value) in environment() {
        println!("export {name}='{}'", value.to_string_lossy().replace('\'', r"'\''"));
    }
    Ok(())
}

pub fn install() -> Result {
    install_from_conda_forge()?;
    install_from_debian()?;
    println!(
        "The tools are installed. `cargo xtask` finds them; a shell does after: eval \"$(cargo xtask tools --env)\""
    );
    Ok(())
}

fn install_from_conda_forge() -> Result {
    for (name, packages) in CONDA_ENVIRONMENTS {
        let folder = prefix().join(name);
        let is_installed = |package: &&str| {
            let record = format!("{}-", package.split('>').next().unwrap_or(package));
            let mut records = fs::read_dir(folder.join("conda-meta")).into_iter().flatten().flatten();
            records.any(|entry| entry.file_name().to_string_lossy().starts_with(&record))
        };
        if packages.iter().all(is_installed) {
            continue;
        }
        let manager =
            ["micromamba", "mamba", "conda"].into_iter().find(|name| succeeds(command(name).arg("--version")));
        let manager = manager.ok_or("the tools come from conda-forge: install micromamba, mamba or conda first")?;
        let verb = if folder.join("conda-meta").exists() { "install" } else { "create" };
        let flags = [verb, "--yes", "--quiet", "--override-channels", "--channel", "conda-forge", "--prefix"];
        run(command(manager).args(flags).arg(&folder).args(packages))?;
    }
    anchor_layer(&prefix().join(LAYERS).join("VkLayer_khronos_validation.json"))
}

/// The layer's manifest names its library without a folder, where the loader would not find it.
fn anchor_layer(manifest: &Path) -> Result {
    let mut layer: serde_json::Value = serde_json::from_str(&fs::read_to_string(manifest)?)?;
    let library = &mut layer["layer"]["library_path"];
    let named = Path::new(library.as_str().ok_or("the validation layer's manifest names no library")?);
    if named.is_relative() {
        *library = prefix().join("vulkan/lib").join(named).to_string_lossy().into();
        fs::write(manifest, serde_json::to_string_pretty(&layer)?)?;
    }
    Ok(())
}

fn install_from_debian() -> Result {
    if succeeds(command("dpkg").arg("--status").args(DEBIAN_PACKAGES)) {
        return Ok(());
    }
    if !succeeds(command("apt-get").arg("--version")) {
        let packages = DEBIAN_PACKAGES.join(", ");
        return Err(format!("there is no apt-get: install your system's equivalents of {packages}").into());
    }
    let is_root = output(command("id").arg("-u"))?.trim() == "0";
    let apt_get = |arguments: &[&str]| {
        let mut apt_get = Command::new(if is_root { "env" } else { "sudo" });
        run(apt_get.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet"]).args(arguments))
    };
    apt_get(&["update"])?;
    apt_get(&[&["install", "--yes"][..], &DEBIAN_PACKAGES].concat())
}
