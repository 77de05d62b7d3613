//! A pure-Rust compiler from MLIR to SPIR-V, for Vulkan and OpenCL.
