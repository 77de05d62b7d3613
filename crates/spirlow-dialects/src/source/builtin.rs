//! The `builtin` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Builtin;
    MODULE = Row::EMPTY.named("builtin.module");
}
