//! The universal limits of the SPIR-V specification.

use spirlow_ir::{Loc, Result, bail};

pub const WORDS: usize = 65_535;
pub const ID_BOUND: usize = 4_194_303;
pub const MEMBERS: usize = 16_383;
pub const PARAMETERS: usize = 255;
pub const INDICES: usize = 255;
pub const CASES: usize = 16_383;
pub const GLOBAL_VARIABLES: usize = 65_535;
pub const LOCAL_VARIABLES: usize = 524_287;

#[inline]
pub fn check(count: usize, limit: usize, what: &str) -> Result<()> {
    if count > limit {
        bail!(Loc::UNKNOWN, "SPIR-V allows at most {limit} {what}, and this needs {count}");
    }
    Ok(())
}
