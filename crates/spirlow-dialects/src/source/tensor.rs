//! The `tensor` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Tensor;
    EXTRACT = Row::EMPTY.named("tensor.extract");
}
