//! The `scf` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Scf;
    FOR = Row::EMPTY.named("scf.for");
}
