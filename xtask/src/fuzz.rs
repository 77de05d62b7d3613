//! Runs the targets in `fuzz/` on the stable toolchain, seeded from the project's own tests.

use std::fs;
use std::path::{Path, PathBuf};

use crate::shell::{self, cargo, command, root, succeeds, target_folder};
use crate::{Result, tools};

const MAP_SEED: &str = "base = \"vulkan\"\n[spaces]\n'#acme.space<tile>' = \"Workgroup\"\n'\"constants\"' = \"Uniform\"\n42 = \"Private\"\n";

/// With no `names`, every target runs.
pub fn run(names: &[String], seconds: u32) -> Result {
    if !succeeds(&mut cargo("fuzz --version")) {
        shell::run(cargo("install --locked cargo-fuzz --root").arg(tools::prefix().join("cargo")))?;
    }
    let all = shell::output(&mut cargo("fuzz list"))?;
    let seeds = write_seeds()?;
    for name in
        if names.is_empty() { all.lines().collect() } else { names.iter().map(String::as_str).collect::<Vec<_>>() }
    {
        let corpus = root().join("fuzz/corpus").join(name);
        fs::create_dir_all(&corpus)?;
        let kind = match name {
            "map_file" => "maps",
            "decode" | "binary_round_trip" => "binaries",
            _ => "texts",
        };
        // Sanitizers need a nightly compiler, and safe Rust has little use for them.
        let mut fuzz = cargo("fuzz run --sanitizer none --debug-assertions --release");
        fuzz.arg(name).args([corpus, seeds.join(kind)]).arg("--").arg(format!("-max_total_time={seconds}"));
        shell::run(fuzz.args([
            "-timeout=60",
            "-rss_limit_mb=2048",
            "-max_len=16384",
            "-verbosity=0",
            "-print_final_stats=1",
        ]))?;
    }
    Ok(())
}

/// The inputs in a test file: its cases, each in the file's frame if that has one, and each device module alone.
fn chunks(file: &str) -> Vec<String> {
    const BODY: &str = "// BODY\n";
    let mut cases = file.split("// -----\n").peekable();
    let frame = cases.next_if(|first| first.contains(BODY));
    let inputs = |case: &str| match (frame, case.split_once("\ngpu.module ")) {
        (Some(frame), _) => {
            let (declarations, body) = case.split_once(BODY).unwrap_or((case, ""));
            vec![frame.replace(BODY, body).replace("// DECLARATIONS\n", declarations)]
        }
        (None, Some((aliases, modules))) => {
            modules.split("\ngpu.module ").map(|module| format!("{aliases}\ngpu.module {module}")).collect()
        }
        (None, None) => vec![case.into()],
    };
    cases.flat_map(inputs).collect()
}

/// Each chunk of each `.mlir` file, the binaries of those that compile, and a map file.
fn write_seeds() -> Result<PathBuf> {
    let seeds = target_folder().join("fuzz-seeds");
    ["texts", "binaries", "maps"].iter().try_for_each(|kind| fs::create_dir_all(seeds.join(kind)))?;
    fs::write(seeds.join("maps/spaces.toml"), MAP_SEED)?;
    shell::run(&mut cargo("build --package spirlow-cli"))?;
    let spirlow = target_folder().join("debug/spirlow");
    for (number, file) in shell::output(command("git").args(["ls-files", "*.mlir"]))?.lines().enumerate() {
        for (part, chunk) in chunks(&fs::read_to_string(root().join(file))?).iter().enumerate() {
            let [text, binary] = ["texts", "binaries"].map(|kind| seeds.join(format!("{kind}/{number}-{part}")));
            fs::write(
                &text,
                chunk.lines().filter(|line| !line.trim_start().starts_with("//")).collect::<Vec<_>>().join("\n"),
            )?;
            let writes = |arguments: &[&str]| {
                succeeds(command(&spirlow).args(arguments).args([&text, Path::new("-o"), &binary]))
            };
            let _ = writes(&["compile"]) || writes(&["translate", "--no-implicit-module", "--serialize-spirv"]);
        }
    }
    Ok(seeds)
}
