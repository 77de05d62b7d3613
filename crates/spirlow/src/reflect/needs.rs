//! The features and extensions that a binary needs of a device.

use std::collections::BTreeSet;

use spirv::{Capability, ExecutionMode, Op, StorageClass};

use super::index::{Index, Instruction};
use crate::device::tables;
use crate::{Api, Version};

/// The names of features and extensions alike.
pub fn needs(index: &Index<'_>, api: Api, capabilities: &[Capability]) -> BTreeSet<String> {
    let rows = tables::capabilities(api).iter().filter(|row| capabilities.contains(&row.0));
    let extensions = tables::extensions(api).iter().filter(|row| index.extensions.iter().any(|name| name == row.0));
    let names = rows.flat_map(|row| row.1).chain(extensions.map(|row| &row.1));
    let mut needs: BTreeSet<String> = names.filter(|name| !depends_on_use(name)).map(|&name| name.into()).collect();
    if api == Api::Vulkan {
        let mut need = |names: &[&str]| needs.extend(names.iter().map(|&name| name.into()));
        index.demanding.iter().for_each(|&instruction| of_instruction(index, instruction, &mut need));
        index.execution_modes.values().flatten().for_each(|&mode| of_execution_mode(mode, &mut need));
        // From SPIR-V 1.6 on, subgroups are full without asking.
        if capabilities.contains(&Capability::CooperativeMatrixKHR) && index.version() < Version::V1_6 {
            need(&["computeFullSubgroups", "VK_EXT_subgroup_size_control"]);
        }
    }
    needs
}

/// Vulkan splits some capabilities by the kind of memory or the width that they are used on.
fn depends_on_use(feature: &str) -> bool {
    feature.starts_with("shader")
        && ["Atomic", "Denorm", "Preserve", "RoundingMode"].iter().any(|part| feature.contains(part))
}

fn of_execution_mode(it: Instruction<'_>, need: &mut impl FnMut(&[&str])) {
    use ExecutionMode::*;
    match ExecutionMode::from_u32(it.word(2)) {
        Some(LocalSizeId) => need(&["maintenance4", "VK_KHR_maintenance4"]),
        Some(
            mode @ (DenormPreserve | DenormFlushToZero | SignedZeroInfNanPreserve | RoundingModeRTE | RoundingModeRTZ),
        ) => {
            need(&[&format!("shader{mode:?}Float{}", it.word(3))]);
        }
        _ => {}
    }
}

fn of_instruction(index: &Index<'_>, it: Instruction<'_>, need: &mut impl FnMut(&[&str])) {
    match it.op() {
        Op::Variable if it.word(3) == StorageClass::Workgroup as u32 => {
            need(&["shaderZeroInitializeWorkgroupMemory", "VK_KHR_zero_initialize_workgroup_memory"]);
        }
        Op::Variable => {}
        op => match index.type_of(it.word(if op == Op::AtomicStore { 1 } else { 3 })) {
            pointer if pointer.op() == Op::TypePointer => {
                of_atomic(op, pointer, index.definition(pointer.word(3)), need)
            }
            _ => of_subgroup_operation(index, it, need),
        },
    }
}

fn of_atomic(op: Op, pointer: Instruction<'_>, scalar: Instruction<'_>, need: &mut impl FnMut(&[&str])) {
    let memory = match StorageClass::from_u32(pointer.word(2)) {
        Some(StorageClass::Workgroup | StorageClass::TaskPayloadWorkgroupEXT) => "Shared",
        Some(StorageClass::Image) => "Image",
        _ => "Buffer",
    };
    let width = scalar.word(2);
    if scalar.op() == Op::TypeInt && width == 64 {
        need(&[&format!("shader{memory}Int64Atomics")]);
    } else if scalar.op() == Op::TypeFloat {
        let operation = match op {
            Op::AtomicFAddEXT => "AtomicAdd",
            Op::AtomicFMinEXT | Op::AtomicFMaxEXT => "AtomicMinMax",
            _ => "Atomics",
        };
        need(&[&format!("shader{memory}Float{width}{operation}"), "VK_EXT_shader_atomic_float"]);
        if width == 16 {
            need(&["VK_EXT_shader_atomic_float2"]);
        }
    }
}

fn of_subgroup_operation(index: &Index<'_>, it: Instruction<'_>, need: &mut impl FnMut(&[&str])) {
    let compares = it.op() == Op::GroupNonUniformAllEqual;
    let ty = if compares { index.type_of(it.word(4)) } else { index.definition(it.word(1)) };
    let scalar = if ty.op() == Op::TypeVector { index.definition(ty.word(2)) } else { ty };
    if matches!((scalar.op(), scalar.word(2)), (Op::TypeInt, 8 | 16 | 64) | (Op::TypeFloat, 16)) {
        need(&["shaderSubgroupExtendedTypes", "VK_KHR_shader_subgroup_extended_types"]);
    }
    if it.op() == Op::GroupNonUniformRotateKHR && it.word(6) != 0 {
        need(&["shaderSubgroupRotateClustered"]);
    }
}
