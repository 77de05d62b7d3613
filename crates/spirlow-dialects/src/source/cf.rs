//! The `cf` dialect.

use crate::registry::rows;
use crate::row::Row;

rows! { Cf;
    BR = Row::EMPTY.named("cf.br");
}
