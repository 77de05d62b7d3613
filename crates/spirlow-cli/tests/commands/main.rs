//! `compile`, `run`, `inspect` and `devices`, as a user runs them. A test that needs a driver and has none is reported
//! as ignored, or fails when `CI` is set.

mod compile;
mod files;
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
    let left_out = !has_drivers && std::env::var_os("CI").is_none();
    let on_drivers = run::ON_DRIVERS.iter().map(|test| trial(test).with_ignored_flag(left_out));
    let trials = [compile::TESTS, files::TESTS, run::TESTS].into_iter().flatten().map(trial).chain(on_drivers);
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit_code()
}
