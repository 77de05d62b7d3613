//! Settings that other libraries take only from the environment, which safe Rust can change only for a new program.

use std::path::Path;

/// From this size, huge pages save more than a second start costs.
const LARGE_INPUT: u64 = 4 << 20;

/// PoCL 7.1 repeats a load after a barrier, though the memory may have changed.
pub fn for_pocl() {
    with("POCL_PREGION_VALUE_REMAT", "0");
}

/// Faulting memory in is a quarter of the time on a large input, and glibc can ask for it in huge pages.
pub fn for_large_input(input: &Path) {
    if cfg!(target_env = "gnu") && input.metadata().is_ok_and(|file| file.len() >= LARGE_INPUT) {
        with("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=4194304");
    }
}

/// Starts this command anew with the variable set. It returns if the variable has a value already, or if that fails.
#[cfg(unix)]
fn with(variable: &str, value: &str) {
    use std::os::unix::process::CommandExt;

    if let (None, Ok(program)) = (std::env::var_os(variable), std::env::current_exe()) {
        let _ = std::process::Command::new(program).args(std::env::args_os().skip(1)).env(variable, value).exec();
    }
}

#[cfg(not(unix))]
fn with(_variable: &str, _value: &str) {}
