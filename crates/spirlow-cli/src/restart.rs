//! A setting that PoCL takes only from the environment, which safe Rust can change only for a new program.

/// PoCL 7.1 repeats a load after a barrier, though the memory may have changed. This starts the command anew with that
/// turned off. It returns if the variable has a value already, or if starting fails.
#[cfg(unix)]
pub fn for_pocl() {
    use std::os::unix::process::CommandExt;

    const VARIABLE: &str = "POCL_PREGION_VALUE_REMAT";
    if let (None, Ok(program)) = (std::env::var_os(VARIABLE), std::env::current_exe()) {
        let _ = std::process::Command::new(program).args(std::env::args_os().skip(1)).env(VARIABLE, "0").exec();
    }
}

#[cfg(not(unix))]
pub fn for_pocl() {}
