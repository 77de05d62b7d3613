use std::process::Command;

#[test]
fn a_wrong_kernel_fails_the_build_with_its_place() {
    let build = Command::new(env!("CARGO")).arg("build").env("KERNELS", "wrong").output().unwrap();
    let said = String::from_utf8_lossy(&build.stderr);
    assert!(!build.status.success());
    assert!(said.contains("square.mlir:3:3: error: failed to legalize memory space 2"), "{said}");
}
