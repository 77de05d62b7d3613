//! What each SPIR-V capability and extension asks of a device, by the names that its API uses.
//!
//! The facts are those of the SPIR-V environment chapters of the Vulkan and OpenCL specifications.

use spirv::Capability::{self, *};

use crate::{Api, Version};

/// A capability, and the features and extensions that allow it. A capability with no row is one that we cannot tell
/// a device has.
type Row = (Capability, &'static [&'static str]);

pub fn capabilities(api: Api) -> &'static [Row] {
    match api {
        Api::Vulkan => VULKAN_CAPABILITIES,
        Api::OpenCl => OPENCL_CAPABILITIES,
    }
}

const VULKAN_CAPABILITIES: &[Row] = &[
    (Matrix, &[]),
    (Shader, &[]),
    (InputAttachment, &[]),
    (Sampled1D, &[]),
    (Image1D, &[]),
    (SampledBuffer, &[]),
    (ImageBuffer, &[]),
    (ImageQuery, &[]),
    (DerivativeControl, &[]),
    (StorageImageExtendedFormats, &[]),
    (Float64, &["shaderFloat64"]),
    (Int64, &["shaderInt64"]),
    (Int16, &["shaderInt16"]),
    (Float16, &["shaderFloat16", "VK_KHR_shader_float16_int8"]),
    (Int8, &["shaderInt8", "VK_KHR_shader_float16_int8"]),
    (BFloat16TypeKHR, &["shaderBFloat16Type"]),
    (BFloat16DotProductKHR, &["shaderBFloat16DotProduct"]),
    (BFloat16CooperativeMatrixKHR, &["shaderBFloat16CooperativeMatrix"]),
    (StorageBuffer16BitAccess, &["storageBuffer16BitAccess"]),
    (UniformAndStorageBuffer16BitAccess, &["uniformAndStorageBuffer16BitAccess"]),
    (StoragePushConstant16, &["storagePushConstant16"]),
    (StorageInputOutput16, &["storageInputOutput16"]),
    (StorageBuffer8BitAccess, &["storageBuffer8BitAccess"]),
    (UniformAndStorageBuffer8BitAccess, &["uniformAndStorageBuffer8BitAccess"]),
    (StoragePushConstant8, &["storagePushConstant8"]),
    (VariablePointersStorageBuffer, &["variablePointersStorageBuffer"]),
    (VariablePointers, &["variablePointers", "variablePointersStorageBuffer"]),
    (PhysicalStorageBufferAddresses, &["bufferDeviceAddress"]),
    (VulkanMemoryModel, &["vulkanMemoryModel"]),
    (VulkanMemoryModelDeviceScope, &["vulkanMemoryModelDeviceScope"]),
    (WorkgroupMemoryExplicitLayoutKHR, &["workgroupMemoryExplicitLayout"]),
    (WorkgroupMemoryExplicitLayout8BitAccessKHR, &["workgroupMemoryExplicitLayout8BitAccess"]),
    (WorkgroupMemoryExplicitLayout16BitAccessKHR, &["workgroupMemoryExplicitLayout16BitAccess"]),
    (Int64Atomics, &["shaderBufferInt64Atomics", "shaderSharedInt64Atomics", "VK_KHR_shader_atomic_int64"]),
    (AtomicFloat16AddEXT, &["shaderBufferFloat16AtomicAdd", "shaderSharedFloat16AtomicAdd"]),
    (AtomicFloat32AddEXT, &["shaderBufferFloat32AtomicAdd", "shaderSharedFloat32AtomicAdd"]),
    (AtomicFloat64AddEXT, &["shaderBufferFloat64AtomicAdd", "shaderSharedFloat64AtomicAdd"]),
    (AtomicFloat16MinMaxEXT, &["shaderBufferFloat16AtomicMinMax", "shaderSharedFloat16AtomicMinMax"]),
    (AtomicFloat32MinMaxEXT, &["shaderBufferFloat32AtomicMinMax", "shaderSharedFloat32AtomicMinMax"]),
    (AtomicFloat64MinMaxEXT, &["shaderBufferFloat64AtomicMinMax", "shaderSharedFloat64AtomicMinMax"]),
    (GroupNonUniform, &["VK_SUBGROUP_FEATURE_BASIC_BIT"]),
    (GroupNonUniformVote, &["VK_SUBGROUP_FEATURE_VOTE_BIT"]),
    (GroupNonUniformArithmetic, &["VK_SUBGROUP_FEATURE_ARITHMETIC_BIT"]),
    (GroupNonUniformBallot, &["VK_SUBGROUP_FEATURE_BALLOT_BIT"]),
    (GroupNonUniformShuffle, &["VK_SUBGROUP_FEATURE_SHUFFLE_BIT"]),
    (GroupNonUniformShuffleRelative, &["VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT"]),
    (GroupNonUniformClustered, &["VK_SUBGROUP_FEATURE_CLUSTERED_BIT"]),
    (GroupNonUniformQuad, &["VK_SUBGROUP_FEATURE_QUAD_BIT"]),
    (GroupNonUniformRotateKHR, &["shaderSubgroupRotate"]),
    (SubgroupBallotKHR, &["VK_EXT_shader_subgroup_ballot"]),
    (SubgroupVoteKHR, &["VK_EXT_shader_subgroup_vote"]),
    (DotProduct, &["shaderIntegerDotProduct"]),
    (DotProductInputAll, &["shaderIntegerDotProduct"]),
    (DotProductInput4x8Bit, &["shaderIntegerDotProduct"]),
    (DotProductInput4x8BitPacked, &["shaderIntegerDotProduct"]),
    (CooperativeMatrixKHR, &["cooperativeMatrix"]),
    (ExpectAssumeKHR, &["shaderExpectAssume"]),
    (FloatControls2, &["shaderFloatControls2"]),
    (ReplicatedCompositesEXT, &["shaderReplicatedComposites"]),
    (ShaderClockKHR, &["shaderSubgroupClock"]),
    (DenormPreserve, &["shaderDenormPreserveFloat32"]),
    (DenormFlushToZero, &["shaderDenormFlushToZeroFloat32"]),
    (
        SignedZeroInfNanPreserve,
        &[
            "shaderSignedZeroInfNanPreserveFloat16",
            "shaderSignedZeroInfNanPreserveFloat32",
            "shaderSignedZeroInfNanPreserveFloat64",
        ],
    ),
    (RoundingModeRTE, &["shaderRoundingModeRTEFloat32"]),
    (RoundingModeRTZ, &["shaderRoundingModeRTZFloat32"]),
    (Geometry, &["geometryShader"]),
    (Tessellation, &["tessellationShader"]),
    (GeometryPointSize, &["shaderTessellationAndGeometryPointSize"]),
    (TessellationPointSize, &["shaderTessellationAndGeometryPointSize"]),
    (GeometryStreams, &["geometryStreams", "VK_EXT_transform_feedback"]),
    (TransformFeedback, &["transformFeedback", "VK_EXT_transform_feedback"]),
    (ImageGatherExtended, &["shaderImageGatherExtended"]),
    (StorageImageMultisample, &["shaderStorageImageMultisample"]),
    (ImageMSArray, &["shaderStorageImageMultisample"]),
    (StorageImageReadWithoutFormat, &["shaderStorageImageReadWithoutFormat"]),
    (StorageImageWriteWithoutFormat, &["shaderStorageImageWriteWithoutFormat"]),
    (ImageCubeArray, &["imageCubeArray"]),
    (SampledCubeArray, &["imageCubeArray"]),
    (SparseResidency, &["shaderResourceResidency"]),
    (MinLod, &["shaderResourceMinLod"]),
    (ClipDistance, &["shaderClipDistance"]),
    (CullDistance, &["shaderCullDistance"]),
    (SampleRateShading, &["sampleRateShading"]),
    (InterpolationFunction, &["sampleRateShading"]),
    (MultiViewport, &["multiViewport"]),
    (MultiView, &["multiview"]),
    (DrawParameters, &["shaderDrawParameters"]),
    (ShaderLayer, &["shaderOutputLayer"]),
    (ShaderViewportIndex, &["shaderOutputViewportIndex"]),
    (DemoteToHelperInvocation, &["shaderDemoteToHelperInvocation"]),
    (FragmentBarycentricKHR, &["fragmentShaderBarycentric"]),
    (UniformBufferArrayDynamicIndexing, &["shaderUniformBufferArrayDynamicIndexing"]),
    (SampledImageArrayDynamicIndexing, &["shaderSampledImageArrayDynamicIndexing"]),
    (StorageBufferArrayDynamicIndexing, &["shaderStorageBufferArrayDynamicIndexing"]),
    (StorageImageArrayDynamicIndexing, &["shaderStorageImageArrayDynamicIndexing"]),
    (RuntimeDescriptorArray, &["runtimeDescriptorArray"]),
    (UniformBufferArrayNonUniformIndexing, &["shaderUniformBufferArrayNonUniformIndexing"]),
    (SampledImageArrayNonUniformIndexing, &["shaderSampledImageArrayNonUniformIndexing"]),
    (StorageBufferArrayNonUniformIndexing, &["shaderStorageBufferArrayNonUniformIndexing"]),
    (StorageImageArrayNonUniformIndexing, &["shaderStorageImageArrayNonUniformIndexing"]),
    (MeshShadingEXT, &["meshShader"]),
    (RayQueryKHR, &["rayQuery"]),
    (RayTracingKHR, &["rayTracingPipeline"]),
];

const OPENCL_CAPABILITIES: &[Row] = &[
    (Addresses, &[]),
    (Kernel, &[]),
    (Linkage, &[]),
    (Float16Buffer, &[]),
    (Int8, &[]),
    (Int16, &[]),
    (Vector16, &[]),
    (Int64, &["__opencl_c_int64"]),
    (Float16, &["cl_khr_fp16"]),
    (Float64, &["cl_khr_fp64"]),
    (Int64Atomics, &["cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics"]),
    (GenericPointer, &["__opencl_c_generic_address_space"]),
    (Groups, &["__opencl_c_work_group_collective_functions"]),
    (ImageBasic, &["__opencl_c_images"]),
    (ImageReadWrite, &["__opencl_c_read_write_images"]),
    (DeviceEnqueue, &["__opencl_c_device_enqueue"]),
    (Pipes, &["__opencl_c_pipes"]),
    (SubgroupDispatch, &["__opencl_c_subgroups"]),
    (GroupNonUniform, &["__opencl_c_subgroups"]),
    (GroupNonUniformVote, &["cl_khr_subgroup_non_uniform_vote"]),
    (GroupNonUniformArithmetic, &["cl_khr_subgroup_non_uniform_arithmetic"]),
    (GroupNonUniformBallot, &["cl_khr_subgroup_ballot"]),
    (GroupNonUniformShuffle, &["cl_khr_subgroup_shuffle"]),
    (GroupNonUniformShuffleRelative, &["cl_khr_subgroup_shuffle_relative"]),
    (GroupNonUniformClustered, &["cl_khr_subgroup_clustered_reduce"]),
    (GroupNonUniformRotateKHR, &["cl_khr_subgroup_rotate"]),
    (SubgroupShuffleINTEL, &["cl_intel_subgroups"]),
    (SubgroupBufferBlockIOINTEL, &["cl_intel_subgroups"]),
    (BitInstructions, &["cl_khr_extended_bit_ops"]),
    (ExpectAssumeKHR, &["cl_khr_expect_assume"]),
    (DotProduct, &["cl_khr_integer_dot_product"]),
    (DotProductInput4x8BitPacked, &["cl_khr_integer_dot_product"]),
    (AtomicFloat32AddEXT, &["__opencl_c_ext_fp32_global_atomic_add", "__opencl_c_ext_fp32_local_atomic_add"]),
    (AtomicFloat64AddEXT, &["__opencl_c_ext_fp64_global_atomic_add", "__opencl_c_ext_fp64_local_atomic_add"]),
    (
        AtomicFloat32MinMaxEXT,
        &["__opencl_c_ext_fp32_global_atomic_min_max", "__opencl_c_ext_fp32_local_atomic_min_max"],
    ),
    (
        AtomicFloat64MinMaxEXT,
        &["__opencl_c_ext_fp64_global_atomic_min_max", "__opencl_c_ext_fp64_local_atomic_min_max"],
    ),
];

/// A SPIR-V extension, and the extension of the API that allows it.
pub fn extensions(api: Api) -> &'static [(&'static str, &'static str)] {
    match api {
        Api::Vulkan => VULKAN_EXTENSIONS,
        Api::OpenCl => OPENCL_EXTENSIONS,
    }
}

const VULKAN_EXTENSIONS: &[(&str, &str)] = &[
    ("SPV_KHR_storage_buffer_storage_class", "VK_KHR_storage_buffer_storage_class"),
    ("SPV_KHR_16bit_storage", "VK_KHR_16bit_storage"),
    ("SPV_KHR_8bit_storage", "VK_KHR_8bit_storage"),
    ("SPV_KHR_variable_pointers", "VK_KHR_variable_pointers"),
    ("SPV_KHR_float_controls", "VK_KHR_shader_float_controls"),
    ("SPV_KHR_float_controls2", "VK_KHR_shader_float_controls2"),
    ("SPV_KHR_physical_storage_buffer", "VK_KHR_buffer_device_address"),
    ("SPV_EXT_physical_storage_buffer", "VK_EXT_buffer_device_address"),
    ("SPV_KHR_vulkan_memory_model", "VK_KHR_vulkan_memory_model"),
    ("SPV_KHR_non_semantic_info", "VK_KHR_shader_non_semantic_info"),
    ("SPV_KHR_integer_dot_product", "VK_KHR_shader_integer_dot_product"),
    ("SPV_KHR_subgroup_rotate", "VK_KHR_shader_subgroup_rotate"),
    ("SPV_KHR_expect_assume", "VK_KHR_shader_expect_assume"),
    ("SPV_KHR_cooperative_matrix", "VK_KHR_cooperative_matrix"),
    ("SPV_KHR_bfloat16", "VK_KHR_shader_bfloat16"),
    ("SPV_KHR_shader_clock", "VK_KHR_shader_clock"),
    ("SPV_KHR_shader_ballot", "VK_EXT_shader_subgroup_ballot"),
    ("SPV_KHR_subgroup_vote", "VK_EXT_shader_subgroup_vote"),
    ("SPV_KHR_workgroup_memory_explicit_layout", "VK_KHR_workgroup_memory_explicit_layout"),
    ("SPV_EXT_replicated_composites", "VK_EXT_shader_replicated_composites"),
    ("SPV_EXT_shader_atomic_float_add", "VK_EXT_shader_atomic_float"),
    ("SPV_EXT_shader_atomic_float16_add", "VK_EXT_shader_atomic_float2"),
    ("SPV_EXT_shader_atomic_float_min_max", "VK_EXT_shader_atomic_float2"),
    ("SPV_EXT_descriptor_indexing", "VK_EXT_descriptor_indexing"),
    ("SPV_EXT_demote_to_helper_invocation", "VK_EXT_shader_demote_to_helper_invocation"),
    ("SPV_EXT_fragment_shader_interlock", "VK_EXT_fragment_shader_interlock"),
    ("SPV_EXT_shader_stencil_export", "VK_EXT_shader_stencil_export"),
    ("SPV_EXT_shader_viewport_index_layer", "VK_EXT_shader_viewport_index_layer"),
    ("SPV_EXT_mesh_shader", "VK_EXT_mesh_shader"),
    ("SPV_KHR_multiview", "VK_KHR_multiview"),
    ("SPV_KHR_device_group", "VK_KHR_device_group"),
    ("SPV_KHR_shader_draw_parameters", "VK_KHR_shader_draw_parameters"),
    ("SPV_KHR_terminate_invocation", "VK_KHR_shader_terminate_invocation"),
    ("SPV_KHR_fragment_shader_barycentric", "VK_KHR_fragment_shader_barycentric"),
    ("SPV_KHR_fragment_shading_rate", "VK_KHR_fragment_shading_rate"),
    ("SPV_KHR_ray_query", "VK_KHR_ray_query"),
    ("SPV_KHR_ray_tracing", "VK_KHR_ray_tracing_pipeline"),
];

const OPENCL_EXTENSIONS: &[(&str, &str)] = &[
    ("SPV_KHR_no_integer_wrap_decoration", "cl_khr_spirv_no_integer_wrap_decoration"),
    ("SPV_KHR_linkonce_odr", "cl_khr_spirv_linkonce_odr"),
    ("SPV_KHR_bit_instructions", "cl_khr_extended_bit_ops"),
    ("SPV_KHR_expect_assume", "cl_khr_expect_assume"),
    ("SPV_KHR_integer_dot_product", "cl_khr_integer_dot_product"),
    ("SPV_KHR_subgroup_rotate", "cl_khr_subgroup_rotate"),
    ("SPV_INTEL_subgroups", "cl_intel_subgroups"),
    ("SPV_EXT_shader_atomic_float_add", "cl_ext_float_atomics"),
    ("SPV_EXT_shader_atomic_float_min_max", "cl_ext_float_atomics"),
];

/// The version of Vulkan that took an extension into its core.
pub fn promoted_in(extension: &str) -> Option<Version> {
    match extension {
        "VK_KHR_storage_buffer_storage_class"
        | "VK_KHR_16bit_storage"
        | "VK_KHR_variable_pointers"
        | "VK_KHR_multiview"
        | "VK_KHR_device_group"
        | "VK_KHR_shader_draw_parameters" => Some(Version::new(1, 1)),
        "VK_KHR_8bit_storage"
        | "VK_KHR_shader_float16_int8"
        | "VK_KHR_shader_atomic_int64"
        | "VK_KHR_shader_float_controls"
        | "VK_KHR_buffer_device_address"
        | "VK_KHR_vulkan_memory_model"
        | "VK_KHR_shader_subgroup_extended_types"
        | "VK_EXT_descriptor_indexing"
        | "VK_EXT_shader_viewport_index_layer" => Some(Version::new(1, 2)),
        "VK_KHR_shader_non_semantic_info"
        | "VK_KHR_shader_integer_dot_product"
        | "VK_KHR_shader_terminate_invocation"
        | "VK_KHR_zero_initialize_workgroup_memory"
        | "VK_KHR_maintenance4"
        | "VK_EXT_subgroup_size_control"
        | "VK_EXT_shader_demote_to_helper_invocation" => Some(Version::new(1, 3)),
        "VK_KHR_shader_float_controls2" | "VK_KHR_shader_subgroup_rotate" | "VK_KHR_shader_expect_assume" => {
            Some(Version::new(1, 4))
        }
        _ => None,
    }
}
