//! Kernels that are compiled, checked by `spirv-val` and run on real drivers. Each module adds its tests to a
//! [`Suite`].

mod harness;
mod launch;
mod memory;

use harness::Suite;

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    launch::add(&mut suite);
    memory::add(&mut suite);
    suite.run()
}
