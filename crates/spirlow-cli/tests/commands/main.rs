//! `compile`, `run`, `inspect` and `devices`, as a user runs them. A test that lacks its driver or tool is reported
//! as ignored, or fails when `CI` is set.

mod compile;
mod files;
mod ops_page;
mod run;
mod sandbox;

use libtest_mimic::{Arguments, Trial};

use crate::sandbox::Sandbox;

type Test = (&'static str, fn(&Sandbox));

/// The functions, each with its name.
macro_rules! tests {
    ($($test:ident),* $(,)?) => { &[$((concat!(module_path!(), "::", stringify!($test)), $test)),*] };
}
use tests;

fn main() -> std::process::ExitCode {
    let devices = Sandbox::new().run("devices").stdout_text();
    let has_drivers = devices.contains("Vulkan") && devices.contains("OpenCL");
    let trial = |&(name, test): &Test| {
        Trial::test(name.trim_start_matches("commands::"), move || {
            test(&Sandbox::new());
            Ok(())
        })
    };
    let is_ci = std::env::var_os("CI").is_some();
    let left_out = !has_drivers && !is_ci;
    let on_drivers = run::ON_DRIVERS.iter().map(|test| trial(test).with_ignored_flag(left_out));
    let unvalidated = !Sandbox::new().shell("spirv-val --version").stdout_text().contains("SPIRV-Tools");
    let validated = ops_page::TESTS.iter().map(|test| trial(test).with_ignored_flag(unvalidated && !is_ci));
    let trials = [compile::TESTS, files::TESTS, run::TESTS].into_iter().flatten().map(trial);
    let trials = trials.chain(on_drivers).chain(validated);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
