//! Keeps the passes that nest regions within the depth that recursive walks rely on.

use spirlow_ir::{Diagnostic, Ir, Loc, Op, Result, limits};

pub(super) fn too_deep(loc: Loc) -> Diagnostic {
    Diagnostic::error(
        loc,
        format!("once lowered, regions are nested deeper than the limit of {}", limits::REGION_DEPTH),
    )
}

/// Refuses a function whose regions are nested too deeply.
pub(super) fn check(ir: &Ir, function: Op) -> Result<()> {
    let mut pending = vec![(function, 1)];
    while let Some((op, depth)) = pending.pop() {
        if depth > limits::REGION_DEPTH {
            return Err(too_deep(ir.loc(op)));
        }
        let inside = ir.regions(op).iter().flat_map(|&region| ir.blocks(region)).flat_map(|&block| ir.ops(block));
        pending.extend(inside.filter(|&&inner| !ir.regions(inner).is_empty()).map(|&inner| (inner, depth + 1)));
    }
    Ok(())
}
