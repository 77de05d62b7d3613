//! The `spirlow` command.

fn main() {}
