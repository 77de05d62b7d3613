//! The `gpu` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Gpu;
    MODULE = Row::EMPTY.named("gpu.module");
}
