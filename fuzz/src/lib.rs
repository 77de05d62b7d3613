//! What the fuzz targets share.

mod mutator;
mod validator;

pub use mutator::mutate_mlir;
pub use validator::{validate, validate_once};
