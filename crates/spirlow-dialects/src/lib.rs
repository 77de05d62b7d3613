//! The ops that Spirlow knows, the SPIR-V grammar and the targets, as data.
