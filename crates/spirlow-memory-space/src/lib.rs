//! Maps between MLIR memory spaces and SPIR-V storage classes.
