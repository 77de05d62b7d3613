//! The `memref` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { MemRef;
    LOAD = Row::EMPTY.named("memref.load");
}
