// A whole pipeline, as it is written for LLVM's tools.
// RUN: spirlow opt %s --pass-pipeline='builtin.module(spirv-attach-target{module=^ker ver=v1.3 caps={Shader,Int8} \
// RUN:   exts=SPV_KHR_storage_buffer_storage_class client_api=Vulkan vendor=AMD device_type=DiscreteGPU device_id=3}, \
// RUN:   lower-affine, convert-gpu-to-spirv, spirv.module(spirv-lower-abi-attrs, spirv-update-vce))' | mlir-opt | check
// RUN: not spirlow opt %s --spirv-attach-target=caps=Shaders | check ERROR

// CHECK: spirv.module @__spv__kernels Logical GLSL450 requires #spirv.vce<v1.0, [Shader
// CHECK: spirv.GlobalVariable @fill_arg_0 bind(0, 0)
// CHECK: spirv.mlir.loop
// CHECK: spirv.EntryPoint "GLCompute" @fill
// CHECK: gpu.module @kernels [#spirv.target_env<#spirv.vce<v1.3, [Shader, Int8], [SPV_KHR_storage_buffer_storage_class]>,
// CHECK-SAME: api=Vulkan, AMD:DiscreteGPU:3, #spirv.resource_limits<>>]
// CHECK: scf.for
// CHECK: gpu.module @others {
// ERROR: 'Shaders' is not a value of the option caps
gpu.module @kernels {
  gpu.func @fill(%out: memref<8xf32>) kernel
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
    %one = arith.constant 1.0 : f32
    affine.for %i = 0 to 8 {
      affine.store %one, %out[%i] : memref<8xf32>
    }
    gpu.return
  }
}

gpu.module @others {
}
