//! Kernels that are compiled, checked by `spirv-val` and run on real drivers. Each module adds its tests to a
//! [`Suite`].

mod arithmetic;
mod graphs;
mod harness;
mod lanes;
mod launch;
mod lowering;
mod memory;
mod parts;

use harness::Suite;

fn main() -> std::process::ExitCode {
    let mut suite = Suite::default();
    arithmetic::add(&mut suite);
    graphs::add(&mut suite);
    launch::add(&mut suite);
    lowering::add(&mut suite);
    memory::add(&mut suite);
    parts::add(&mut suite);
    lanes::add(&mut suite);
    suite.run()
}
