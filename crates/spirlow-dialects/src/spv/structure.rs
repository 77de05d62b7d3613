//! Modules, functions, globals and constants.

use crate::registry::rows;
use crate::row::Row;

rows! { SpirvStructure;
    Module = Row::EMPTY.named("spirv.module");
}
