//! From a converted or hand-written `spirv.module` to one that is ready to encode.

use spirlow_dialects::target::TargetEnv;
use spirlow_ir::{Context, Ir, Name, Op, Result, bail};

use crate::interface::Place;

/// Makes `module` valid for `env`, or refuses it. Gives each entry point, with the place of each of its arguments.
pub fn finish(_cx: &Context, ir: &mut Ir, module: Op, _env: &TargetEnv) -> Result<Vec<(Name, Vec<Place>)>> {
    bail!(ir.loc(module), "this build cannot finish a 'spirv.module' yet")
}
