//! The `affine` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Affine;
    APPLY = Row::EMPTY.named("affine.apply");
}
