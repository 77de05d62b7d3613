//! Spirlow's encoder and decoder for SPIR-V binaries.
