//! The `math` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Math;
    ABSF = Row::EMPTY.named("math.absf");
}
