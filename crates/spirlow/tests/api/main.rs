//! The supported API, as a downstream crate sees it.

mod builder;
mod growth;
mod map_files;
mod reflection;
mod steps;

use spirlow::{Binary, Options};

/// A module with one kernel, `k`, of one invocation a workgroup.
fn kernel(arguments: &str, body: &str) -> String {
    let size = "known_block_size = array<i32: 1, 1, 1>";
    format!("gpu.module @m {{\ngpu.func @k({arguments}) kernel attributes {{{size}}} {{\n{body}\ngpu.return\n}}\n}}")
}

#[track_caller]
fn compile(text: &str, options: &Options) -> Binary {
    spirlow::compile(text, options).unwrap_or_else(|error| panic!("{}", error.report("kernel")))
}
