//! Spirlow's passes from GPU kernels to the spirv dialect.
