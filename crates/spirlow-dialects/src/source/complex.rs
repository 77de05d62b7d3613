//! The `complex` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Complex;
    CREATE = Row::EMPTY.named("complex.create");
}
