//! The `index` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Index;
    CONSTANT = Row::EMPTY.named("index.constant");
}
