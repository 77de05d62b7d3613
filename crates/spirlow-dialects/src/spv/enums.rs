//! The enums of the `spirv` dialect. Names are the grammar's, except where LLVM knows a value by another.

use super::attrs::*;
use crate::Enum;
use crate::grammar::Kind;

const CAPABILITIES: &[(&str, u32)] = &[
    ("StorageTensorArrayDynamicIndexingEXT", 4175),
    ("StorageTensorArrayNonUniformIndexingEXT", 4176),
    ("StorageUniform16", 4434),
    ("ComputeDerivativeGroupQuadsNV", 5288),
    ("GroupNonUniformPartitionedNV", 5297),
    ("ComputeDerivativeGroupLinearNV", 5350),
    ("FPGAMemoryAttributesINTEL", 5824),
    ("ArbitraryPrecisionIntegersINTEL", 5844),
    ("ArbitraryPrecisionFloatingPointINTEL", 5845),
    ("FPGALoopControlsINTEL", 5888),
    ("FPGAMemoryAccessesINTEL", 5898),
    ("FPGAClusterAttributesINTEL", 5904),
    ("LoopFuseINTEL", 5906),
    ("FPGABufferLocationINTEL", 5920),
    ("ArbitraryPrecisionFixedPointINTEL", 5922),
    ("USMStorageClassesINTEL", 5935),
    ("IOPipesINTEL", 5943),
    ("FPGARegINTEL", 5948),
    ("LongConstantCompositeINTEL", 6089),
    ("OptNoneINTEL", 6094),
    ("Bfloat16ConversionINTEL", 6115),
];

const DECORATIONS: &[(&str, u32)] = &[
    ("RegisterINTEL", 5825),
    ("MemoryINTEL", 5826),
    ("NumbanksINTEL", 5827),
    ("BankwidthINTEL", 5828),
    ("MaxPrivateCopiesINTEL", 5829),
    ("SinglepumpINTEL", 5830),
    ("DoublepumpINTEL", 5831),
    ("MaxReplicatesINTEL", 5832),
    ("SimpleDualPortINTEL", 5833),
    ("MergeINTEL", 5834),
    ("BankBitsINTEL", 5835),
    ("ForcePow2DepthINTEL", 5836),
    ("BurstCoalesceINTEL", 5899),
    ("CacheSizeINTEL", 5900),
    ("DontStaticallyCoalesceINTEL", 5901),
    ("PrefetchINTEL", 5902),
    ("StallEnableINTEL", 5905),
    ("FuseLoopsInFunctionINTEL", 5907),
    ("BufferLocationINTEL", 5921),
    ("IOPipeStorageINTEL", 5944),
];

const LOOP_CONTROLS: &[(&str, u32)] = &[
    ("InitiationIntervalINTEL", 1 << 16),
    ("MaxConcurrencyINTEL", 1 << 17),
    ("DependencyArrayINTEL", 1 << 18),
    ("PipelineEnableINTEL", 1 << 19),
    ("LoopCoalesceINTEL", 1 << 20),
    ("MaxInterleavingINTEL", 1 << 21),
    ("SpeculatedIterationsINTEL", 1 << 22),
    ("NoFusionINTEL", 1 << 23),
];

const VENDORS: &[(&str, u32)] = &[
    ("AMD", 0),
    ("Apple", 1),
    ("ARM", 2),
    ("Broadcom", 3),
    ("Imagination", 4),
    ("Intel", 5),
    ("NVIDIA", 6),
    ("Qualcomm", 7),
    ("SwiftShader", 8),
    ("Unknown", UNKNOWN),
];

pub(crate) static ENUMS: &[Enum] = &[
    Enum::grammar(STORAGE_CLASS, Kind::StorageClass).renamed(&[("DeviceOnlyINTEL", 5936), ("HostOnlyINTEL", 5937)]),
    Enum::grammar(SCOPE, Kind::Scope),
    Enum::grammar(MEMORY_SEMANTICS, Kind::MemorySemantics).renamed(&[("None", 0)]),
    Enum::grammar(MEMORY_ACCESS, Kind::MemoryAccess),
    Enum::grammar(CAPABILITY, Kind::Capability).renamed(CAPABILITIES),
    Enum::grammar(DECORATION, Kind::Decoration).renamed(DECORATIONS),
    Enum::grammar(FUNCTION_CONTROL, Kind::FunctionControl).renamed(&[("OptNoneINTEL", 1 << 16)]),
    Enum::grammar(SELECTION_CONTROL, Kind::SelectionControl),
    Enum::grammar(LOOP_CONTROL, Kind::LoopControl).renamed(LOOP_CONTROLS),
    Enum::grammar(GROUP_OPERATION, Kind::GroupOperation).renamed(&[
        ("PartitionedReduceNV", 6),
        ("PartitionedInclusiveScanNV", 7),
        ("PartitionedExclusiveScanNV", 8),
    ]),
    Enum::grammar(ADDRESSING_MODEL, Kind::AddressingModel),
    Enum::grammar(MEMORY_MODEL, Kind::MemoryModel),
    Enum::grammar(EXECUTION_MODEL, Kind::ExecutionModel),
    Enum::grammar(EXECUTION_MODE, Kind::ExecutionMode)
        .renamed(&[("DerivativeGroupQuadsNV", 5289), ("DerivativeGroupLinearNV", 5290)]),
    Enum::grammar(BUILT_IN, Kind::BuiltIn),
    Enum::grammar(LINKAGE_TYPE, Kind::LinkageType),
    Enum::grammar(PACKED_VECTOR_FORMAT, Kind::PackedVectorFormat),
    Enum::grammar(FP_ENCODING, Kind::FPEncoding),
    Enum::grammar(FP_ROUNDING_MODE, Kind::FPRoundingMode),
    Enum::grammar(FAST_MATH_MODE, Kind::FPFastMathMode)
        .renamed(&[("AllowContractFastINTEL", 1 << 16), ("AllowReassocINTEL", 1 << 17)]),
    Enum::grammar(COOP_MATRIX_LAYOUT, Kind::CooperativeMatrixLayout).renamed(&[("RowMajor", 0), ("ColumnMajor", 1)]),
    Enum::grammar(COOP_MATRIX_USE, Kind::CooperativeMatrixUse).renamed(&[
        ("MatrixA", 0),
        ("MatrixB", 1),
        ("MatrixAcc", 2),
    ]),
    Enum::grammar(COOP_MATRIX_OPERANDS, Kind::CooperativeMatrixOperands).renamed(&[
        ("None", 0),
        ("ASigned", 1),
        ("BSigned", 2),
        ("CSigned", 4),
        ("ResultSigned", 8),
        ("AccSat", 16),
    ]),
    Enum::grammar(LOAD_CACHE_CONTROL, Kind::LoadCacheControl).renamed(&[
        ("Uncached", 0),
        ("Cached", 1),
        ("Streaming", 2),
        ("InvalidateAfterR", 3),
        ("ConstCached", 4),
    ]),
    Enum::grammar(STORE_CACHE_CONTROL, Kind::StoreCacheControl).renamed(&[
        ("Uncached", 0),
        ("WriteThrough", 1),
        ("WriteBack", 2),
        ("Streaming", 3),
    ]),
    Enum::grammar(DIM, Kind::Dim).renamed(&[("Dim1D", 0), ("Dim2D", 1), ("Dim3D", 2)]),
    Enum::grammar(IMAGE_FORMAT, Kind::ImageFormat),
    Enum::grammar(IMAGE_OPERANDS, Kind::ImageOperands),
    Enum::cases(IMAGE_DEPTH, &[("NoDepth", 0), ("IsDepth", 1), ("DepthUnknown", 2)]),
    Enum::cases(IMAGE_ARRAYED, &[("NonArrayed", 0), ("Arrayed", 1)]),
    Enum::cases(IMAGE_SAMPLING, &[("SingleSampled", 0), ("MultiSampled", 1)]),
    Enum::cases(IMAGE_SAMPLER_USE, &[("SamplerUnknown", 0), ("NeedSampler", 1), ("NoSampler", 2)]),
    Enum::cases(VERSION, &[("v1.0", 0), ("v1.1", 1), ("v1.2", 2), ("v1.3", 3), ("v1.4", 4), ("v1.5", 5), ("v1.6", 6)]),
    Enum::cases(CLIENT_API, &[("Metal", 0), ("OpenCL", 1), ("Vulkan", 2), ("WebGPU", 3), ("Unknown", UNKNOWN)]),
    Enum::cases(VENDOR, VENDORS),
    Enum::cases(
        DEVICE_TYPE,
        &[("CPU", 0), ("DiscreteGPU", 1), ("IntegratedGPU", 2), ("Other", 3), ("Unknown", UNKNOWN)],
    ),
];

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_other_name_stands_for_a_value_of_the_grammar() {
        for known in ENUMS {
            let Some(kind) = known.kind() else { continue };
            for (name, value) in known.all() {
                assert!(kind.enumerant(value).is_some(), "{name}");
                assert!(kind.enumerant_named(name).is_none_or(|listed| listed.value == value), "{name}");
            }
        }
    }
}
