//! The `arith` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Arith;
    CONSTANT = Row::EMPTY.named("arith.constant");
}
