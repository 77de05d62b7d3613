//! Builds the release archive, and tries it out as someone who downloads it would.

use std::fs;
use std::path::Path;

use crate::Result;
use crate::shell::{self, cargo, command, output, root, target_folder};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const SPIRV_MAGIC: [u8; 4] = 0x0723_0203_u32.to_le_bytes();

pub fn run() -> Result {
    if !has_entry(&fs::read_to_string(root().join("CHANGELOG.md"))?, VERSION) {
        return Err(format!("CHANGELOG.md has no entry for {VERSION}: add a section headed `## {VERSION}`").into());
    }
    let host = output(command("rustc").args(["--print", "host-tuple"]))?;
    let (dist, name) = (target_folder().join("dist"), format!("spirlow-{VERSION}-{}", host.trim()));
    let (contents, archive) = (dist.join(&name), format!("{name}.tar.gz"));
    if contents.exists() {
        fs::remove_dir_all(&contents)?;
    }
    fs::create_dir_all(contents.join("bin"))?;

    // Only the last crate is built with the flag, so the rest of a release build is reused.
    shell::run(&mut cargo("rustc --locked --release --package spirlow-cli --bin spirlow -- -C strip=symbols"))?;
    let program = format!("spirlow{}", std::env::consts::EXE_SUFFIX);
    fs::copy(target_folder().join("release").join(&program), contents.join("bin").join(&program))?;
    shell::run(cargo("run --locked --quiet --package spirlow-cli --example manuals --").arg(contents.join("share")))?;
    for file in ["README.md", "CHANGELOG.md", "LICENSE-APACHE", "LICENSE-MIT"] {
        fs::copy(root().join(file), contents.join(file))?;
    }
    copy_files(&root().join("docs"), &contents.join("docs"))?;
    copy_files(&root().join("examples"), &contents.join("examples"))?;

    shell::run(command("tar").current_dir(&dist).args(["-czf", &archive, &name]))?;
    let checksum = output(command("sha256sum").current_dir(&dist).arg(&archive))
        .or_else(|_| output(command("shasum").current_dir(&dist).args(["-a", "256", &archive])))?;
    fs::write(dist.join(format!("{archive}.sha256")), checksum)?;

    try_out(&dist.join(&archive), &name, &program)?;
    println!("{}", dist.join(archive).display());
    Ok(())
}

/// Whether there is a heading for `version` with something under it.
fn has_entry(changelog: &str, version: &str) -> bool {
    changelog.split("\n## ").skip(1).any(|section| {
        let (heading, body) = section.split_once('\n').unwrap_or((section, ""));
        heading.split_whitespace().next().map(|word| word.trim_matches(['[', ']'])) == Some(version)
            && !body.trim().is_empty()
    })
}

/// Copies the files of a folder, and not its folders.
fn copy_files(from: &Path, to: &Path) -> Result {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if entry.file_type()?.is_file() {
            fs::copy(entry.path(), to.join(entry.file_name()))?;
        }
    }
    Ok(())
}

fn try_out(archive: &Path, name: &str, program: &str) -> Result {
    let elsewhere = tempfile::tempdir()?;
    shell::run(command("tar").current_dir(&elsewhere).arg("-xzf").arg(archive))?;
    let unpacked = elsewhere.path().join(name);
    let mut compile = command(unpacked.join("bin").join(program));
    shell::run(compile.current_dir(&unpacked).args(["compile", "examples/saxpy.mlir", "-o", "saxpy.spv"]))?;
    if !fs::read(unpacked.join("saxpy.spv"))?.starts_with(&SPIRV_MAGIC) {
        return Err("the unpacked binary did not write SPIR-V".into());
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_entry_needs_its_own_heading_and_some_text() {
        let changelog =
            "# Changelog\n\n## 0.3.0\n\n## [0.2.10] - 2027-01-01\n\nFaster.\n\n## 0.1.0\n\nFirst. See 0.4.0.\n";
        assert!(has_entry(changelog, "0.1.0") && has_entry(changelog, "0.2.10"));
        assert!(!has_entry(changelog, "0.3.0") && !has_entry(changelog, "0.2.1") && !has_entry(changelog, "0.4.0"));
    }
}
