//! The `vector` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Vector;
    EXTRACT = Row::EMPTY.named("vector.extract");
}
