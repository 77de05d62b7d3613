//! The codec from both ends: MLIR that is encoded, other compilers' binaries that make a round trip, and damaged
//! words. A test that needs an outside tool is left out where that is missing.

mod damage;
mod encoding;
mod foreign;
mod meaning;
mod scale;
mod steps;
mod tools;

fn main() -> std::process::ExitCode {
    let trials = [encoding::trials(), foreign::trials(), damage::trials(), scale::trials()].into_iter().flatten();
    libtest_mimic::run(&libtest_mimic::Arguments::from_args(), trials.collect()).exit_code()
}
