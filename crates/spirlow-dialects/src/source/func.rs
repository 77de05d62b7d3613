//! The `func` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Func;
    FUNC = Row::EMPTY.named("func.func");
}
