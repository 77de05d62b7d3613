pub fn add(_: &mut crate::harness::Suite) {}
