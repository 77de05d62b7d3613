//! Spirlow's parser and printer for MLIR text.
