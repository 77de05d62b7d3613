//! Spirlow's verifier.
