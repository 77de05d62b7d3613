// Types and attributes are printed as they are written here.
// RUN: spirlow opt %s | check
// RUN: llvm-agrees %s

// CHECK: {test.x = !spirv.ptr<!spirv.rtarray<vector<3xbf16>, stride=8>, DeviceOnlyINTEL>}
module attributes {test.x = !spirv.ptr<!spirv.rtarray<vector<3xbf16>, stride=8>, DeviceOnlyINTEL>} {}
// CHECK: {test.x = !spirv.array<4294967295 x !spirv.array<1 x si8>, stride=3>}
module attributes {test.x = !spirv.array<4294967295 x !spirv.array<1 x si8>, stride=3>} {}
// CHECK: {test.x = !spirv.struct<()>}
module attributes {test.x = !spirv.struct<()>} {}
// CHECK: {test.x = !spirv.struct<(i8 [0, NonWritable, Location=3], !spirv.matrix<3 x vector<2xf64>> [16, RowMajor, MatrixStride=32]), Block>}
module attributes {test.x = !spirv.struct<(i8 [0, NonWritable, Location=3], !spirv.matrix<3 x vector<2xf64>> [16, RowMajor, MatrixStride=32]), Block>} {}
// CHECK: {test.x = !spirv.struct<(f32 [UserSemantic="a \22b\22"], i1)>}
module attributes {test.x = !spirv.struct<(f32 [UserSemantic="a \22b\22"], i1)>} {}
// CHECK: {test.x = !spirv.struct<list.node, (i8, !spirv.ptr<!spirv.struct<list.node>, Generic>), CPacked>}
module attributes {test.x = !spirv.struct<list.node, (i8, !spirv.ptr<!spirv.struct<list.node>, Generic>), CPacked>} {}
// CHECK: {test.x = !spirv.coopmatrix<4x32xui8, QueueFamily, MatrixAcc>}
module attributes {test.x = !spirv.coopmatrix<4x32xui8, QueueFamily, MatrixAcc>} {}
// CHECK: {test.x = !spirv.image<i64, Cube, DepthUnknown, Arrayed, MultiSampled, NoSampler, R64ui>}
module attributes {test.x = !spirv.image<i64, Cube, DepthUnknown, Arrayed, MultiSampled, NoSampler, R64ui>} {}
// CHECK: {test.x = !spirv.sampled_image<!spirv.image<f16, Dim1D, IsDepth, NonArrayed, SingleSampled, SamplerUnknown, Unknown>>}
module attributes {test.x = !spirv.sampled_image<!spirv.image<f16, Dim1D, IsDepth, NonArrayed, SingleSampled, SamplerUnknown, Unknown>>} {}
// CHECK: {test.x = !spirv.arm.tensor<*xi1>}
module attributes {test.x = !spirv.arm.tensor<*xi1>} {}
// CHECK: {test.x = !spirv.arm.tensor<?x?xf16>}
module attributes {test.x = !spirv.arm.tensor<?x?xf16>} {}
// CHECK: {test.x = !spirv.arm.tensor<3x5xi8>}
module attributes {test.x = !spirv.arm.tensor<3x5xi8>} {}
// CHECK: {test.x = #spirv.vce<v1.6, [Kernel, OptNoneINTEL, Bfloat16ConversionINTEL], [SPV_KHR_8bit_storage, SPV_KHR_expect_assume]>}
module attributes {test.x = #spirv.vce<v1.6, [Kernel, OptNoneINTEL, Bfloat16ConversionINTEL], [SPV_KHR_8bit_storage, SPV_KHR_expect_assume]>} {}
// CHECK: {test.x = #spirv.target_env<#spirv.vce<v1.1, [], []>, #spirv.resource_limits<>>}
module attributes {test.x = #spirv.target_env<#spirv.vce<v1.1, [], []>, #spirv.resource_limits<>>} {}
// CHECK: {test.x = #spirv.target_env<#spirv.vce<v1.1, [], []>, api=WebGPU, Intel:CPU:4294967295, #spirv.resource_limits<subgroup_size = 4>>}
module attributes {test.x = #spirv.target_env<#spirv.vce<v1.1, [], []>, api=WebGPU, Intel:CPU:4294967295, #spirv.resource_limits<subgroup_size = 4>>} {}
// CHECK: {test.x = #spirv.resource_limits<max_compute_shared_memory_size = 100, max_compute_workgroup_size = [2, 3, 4], max_subgroup_size = 8>}
module attributes {test.x = #spirv.resource_limits<max_compute_shared_memory_size = 100, max_compute_workgroup_size = [2, 3, 4], max_subgroup_size = 8>} {}
// CHECK: {test.x = #spirv.coop_matrix_props_khr<m_size = 1, n_size = 2, k_size = 4, a_type = i8, b_type = ui8, c_type = i16, result_type = i64, acc_sat = false, scope = <Workgroup>>}
module attributes {test.x = #spirv.coop_matrix_props_khr<m_size = 1, n_size = 2, k_size = 4, a_type = i8, b_type = ui8, c_type = i16, result_type = i64, acc_sat = false, scope = <Workgroup>>} {}
// CHECK: {test.x = #spirv.coop_matrix_props_nv<m_size = 1, n_size = 2, k_size = 4, a_type = f16, b_type = f16, c_type = f64, result_type = f64, scope = <Device>>}
module attributes {test.x = #spirv.coop_matrix_props_nv<m_size = 1, n_size = 2, k_size = 4, a_type = f16, b_type = f16, c_type = f64, result_type = f64, scope = <Device>>} {}
// CHECK: {test.x = #spirv.entry_point_abi<workgroup_size = [7, 5], target_width = 16>}
module attributes {test.x = #spirv.entry_point_abi<workgroup_size = [7, 5], target_width = 16>} {}
// CHECK: {test.x = #spirv.interface_var_abi<(4, 5), PushConstant>}
module attributes {test.x = #spirv.interface_var_abi<(4, 5), PushConstant>} {}
// CHECK: {test.x = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <LinkOnceODR>>}
module attributes {test.x = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <LinkOnceODR>>} {}
// CHECK: {test.x = #spirv.cache_control_load_intel<cache_level = 2, load_cache_control = InvalidateAfterR>}
module attributes {test.x = #spirv.cache_control_load_intel<cache_level = 2, load_cache_control = InvalidateAfterR>} {}
// CHECK: {test.x = #spirv.cache_control_store_intel<cache_level = 0, store_cache_control = WriteBack>}
module attributes {test.x = #spirv.cache_control_store_intel<cache_level = 0, store_cache_control = WriteBack>} {}
// CHECK: {test.x = #spirv.memory_semantics<None>}
module attributes {test.x = #spirv.memory_semantics<None>} {}
// CHECK: {test.x = #spirv.memory_access<Volatile|Nontemporal>}
module attributes {test.x = #spirv.memory_access<Volatile|Nontemporal>} {}
// CHECK: {test.x = #spirv.ext<SPV_KHR_multiview>}
module attributes {test.x = #spirv.ext<SPV_KHR_multiview>} {}

// Fields and decorations are put in order, and what is unknown about a device is left out.
// CHECK: #spirv.entry_point_abi<workgroup_size = [1], subgroup_size = 2>
module attributes {test.x = #spirv.entry_point_abi<subgroup_size = 2, workgroup_size = [1]>} {}
// CHECK: !spirv.struct<(i8 [Flat, Location=1])>
module attributes {test.x = !spirv.struct<(i8 [Location=1, Flat])>} {}
// CHECK: #spirv.target_env<#spirv.vce<v1.0, [], []>, ARM, #spirv.resource_limits<>>
module attributes {
  test.x = #spirv.target_env<#spirv.vce<v1.0, [], []>, api=Unknown, ARM:Unknown:7, #spirv.resource_limits<>>
} {}
