//! The `ub` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Ub;
    POISON = Row::EMPTY.named("ub.poison");
}
