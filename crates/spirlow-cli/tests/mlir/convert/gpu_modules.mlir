// RUN: spirlow opt %s --convert-gpu-to-spirv | check
// RUN: spirlow opt %s --convert-gpu-to-spirv | mlir-opt | check

// CHECK: spirv.module @__spv__shaders Logical GLSL450
// CHECK: spirv.func @scale(
// CHECK-SAME: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>}
// CHECK-SAME: {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 7)>}
// CHECK-SAME: {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 2)>}
// CHECK: gpu.module @shaders
// CHECK-NEXT: gpu.func @scale
gpu.module @shaders {
  gpu.func @scale(%a: f32, %x: memref<4xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 7)>}, %y: memref<4xf32>)
      kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
    gpu.return
  }
}

// CHECK: gpu.module @kernels
// CHECK-NEXT: spirv.module @__spv__kernels Physical32 OpenCL
// CHECK: func.func @fill(%{{.*}}: memref<4xf32>) attributes {gpu.kernel}
gpu.module @kernels [#spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>] {
  gpu.func @fill(%x: memref<4xf32>) kernel attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
    gpu.return
  }
}
