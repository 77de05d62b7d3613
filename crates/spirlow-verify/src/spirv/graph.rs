//! Arm's graphs of tensor operations.

use spirlow_dialects::spv;
use spirlow_dialects::spv::classes::arm_tensor_parts;
use spirlow_ir::Result;

use super::structure::{expect_in_module, expect_symbols};
use crate::subject::{Subject, ensure, refuse};

pub(super) fn op(s: &Subject<'_>) -> Result<()> {
    match (s.kind(), s.signature()) {
        (spv::ARMGraph, Some(signature)) => {
            ensure!(s, !signature.results.is_empty(), "must have at least one result");
            match signature.inputs.iter().chain(&signature.results).find(|&&ty| arm_tensor_parts(s.cx, ty).is_none()) {
                Some(&ty) => refuse!(s, "takes and gives only !spirv.arm.tensor, but has '{}'", s.spell(ty)),
                None => Ok(()),
            }
        }
        (spv::ARMGraphEntryPoint, _) => expect_symbols(s, "interface"),
        _ => Ok(()),
    }
}

pub(super) fn surroundings(s: &Subject<'_>) -> Result<()> {
    if matches!(s.kind(), spv::ARMGraph | spv::ARMGraphEntryPoint) {
        return expect_in_module(s);
    }
    let Some(graph) = s.ir.ancestors(s.op).find(|&op| s.ir.kind(op) == spv::ARMGraph) else {
        refuse!(s, "must appear in a 'spirv.ARM.Graph'")
    };
    match s.at(graph).signature() {
        Some(signature) if s.kind() == spv::ARMGraphOutputs => {
            s.expect_types("the outputs of this graph", &s.ir.types_of(s.operands()), &signature.results)
        }
        _ => Ok(()),
    }
}
