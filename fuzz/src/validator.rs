//! `spirv-val`, as the judge of what the fuzz targets produce.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::Mutex;

/// The validator's complaint, if it has one.
pub fn validate(binary: &[u8], environment: &str) -> Result<(), String> {
    let mut command = Command::new("spirv-val");
    command.args(["--target-env", environment, "-"]).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().expect("spirv-val is installed");
    child.stdin.take().expect("its input is piped").write_all(binary).expect("spirv-val reads all of its input");
    let done = child.wait_with_output().expect("spirv-val ends");
    if done.status.success() { Ok(()) } else { Err(String::from_utf8_lossy(&done.stderr).into_owned()) }
}

/// Like [`validate`], but passes a binary that it has seen. Most changes to a text leave its binary as it was.
pub fn validate_once(binary: &[u8], environment: &str) -> Result<(), String> {
    static SEEN: Mutex<BTreeSet<u64>> = Mutex::new(BTreeSet::new());
    let mut hasher = DefaultHasher::new();
    (binary, environment).hash(&mut hasher);
    if SEEN.lock().expect("nothing panics under the lock").insert(hasher.finish()) {
        validate(binary, environment)
    } else {
        Ok(())
    }
}
