//! Ops of the geometry, task and mesh stages.

use spirv::Op;

use super::classes::*;
use super::instructions;
use super::shapes::*;
use crate::row::{Row, Traits};

const BARE: Row = Row { syntax: "{}", ..Row::EMPTY };

instructions! { SpirvStage {
    EmitVertex = BARE;
    EndPrimitive = BARE;
} {
    EXTEmitMeshTasks = Row {
        operands: &[
            slot("x", UNSIGNED32),
            slot("y", UNSIGNED32),
            slot("z", UNSIGNED32),
            slot("payload", TASK_PAYLOAD).optional(),
        ],
        traits: Traits::TERMINATOR,
        syntax: "%x , %y , %z [[ , %payload ]] {} : type(x) , type(y) , type(z) [[ , type(payload) ]]",
        ..Row::EMPTY
    }
    .instruction("spirv.EXT.EmitMeshTasks", Op::EmitMeshTasksEXT);
    EXTSetMeshOutputs = Row {
        operands: &[slot("vertices", UNSIGNED32), slot("primitives", UNSIGNED32)],
        syntax: "%vertices , %primitives {} : type(vertices) , type(primitives)",
        ..Row::EMPTY
    }
    .instruction("spirv.EXT.SetMeshOutputs", Op::SetMeshOutputsEXT);
} }
