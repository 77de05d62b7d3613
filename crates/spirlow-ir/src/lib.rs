//! Core types of the Spirlow compiler: types, attributes, ops and diagnostics.
