//! A scratch folder to run the command in.

use std::path::PathBuf;
use std::process::{Command, Output};

/// `y = a * x + y` on the first `n` of four numbers.
pub const SAXPY: &str = "\
// saxpy
gpu.module @m {
  gpu.func @saxpy(%a: f32, %n: index, %x: memref<4xf32>, %y: memref<?xf32>)
      kernel attributes {known_block_size = array<i32: 2, 1, 1>} {
    %i = gpu.global_id x
    %inside = arith.cmpi ult, %i, %n : index
    scf.if %inside {
      %xv = memref.load %x[%i] : memref<4xf32>
      %yv = memref.load %y[%i] : memref<?xf32>
      %ax = arith.mulf %a, %xv : f32
      %sum = arith.addf %ax, %yv : f32
      memref.store %sum, %y[%i] : memref<?xf32>
    }
    gpu.return
  }
}
";

/// It starts with [`SAXPY`] in `k.mlir`.
pub struct Sandbox(tempfile::TempDir);

impl Sandbox {
    pub fn new() -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("k.mlir", SAXPY);
        sandbox
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        std::fs::write(self.path(name), contents).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    /// The names in a folder, sorted.
    pub fn list(&self, folder: &str) -> Vec<String> {
        let entries = std::fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Runs `spirlow` with the rest of a shell command.
    pub fn run(&self, arguments: &str) -> Outcome {
        self.shell(&format!("\"$SPIRLOW\" {arguments}"))
    }

    /// Runs a shell command, in which `$SPIRLOW` is the program.
    pub fn shell(&self, script: &str) -> Outcome {
        let mut shell = Command::new("sh");
        shell.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").env("SPIRLOW", env!("CARGO_BIN_EXE_spirlow"));
        Outcome(shell.current_dir(&self.0).args(["-c", script]).output().unwrap())
    }
}

pub struct Outcome(Output);

impl Outcome {
    pub fn stdout_text(&self) -> String {
        String::from_utf8_lossy(&self.0.stdout).into_owned()
    }

    /// Standard output, after a success that had nothing to complain of.
    #[track_caller]
    pub fn succeeds(self) -> Vec<u8> {
        assert!(self.0.status.success() && self.0.stderr.is_empty(), "{}", String::from_utf8_lossy(&self.0.stderr));
        self.0.stdout
    }

    #[track_caller]
    pub fn prints(self) -> String {
        String::from_utf8(self.succeeds()).unwrap()
    }

    /// Standard error, which must hold `words`, after this exit status and no output.
    #[track_caller]
    pub fn fails(self, status: i32, words: &str) -> String {
        let said = String::from_utf8_lossy(&self.0.stderr).into_owned();
        assert!(self.0.status.code() == Some(status) && said.contains(words), "{}: {said}", self.0.status);
        assert_eq!(self.0.stdout, b"");
        said
    }
}
