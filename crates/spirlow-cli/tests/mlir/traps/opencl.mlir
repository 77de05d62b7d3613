// RUN: compile-cases %s

// -----
// A dynamically sized OpenCL buffer of three-float vectors is a plain pointer, because OpTypeRuntimeArray needs the Shader capability (SPIR-V, OpTypeRuntimeArray).
// TARGET: opencl2.0
// EXPECT: valid
// LACKS: OpTypeRuntimeArray
// LACKS: OpCapability Shader
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<?xvector<3xf32>>,
      %dst: memref<?xvector<3xf32>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<?xvector<3xf32>>
      memref.store %v, %dst[%i] : memref<?xvector<3xf32>>
      gpu.return
    }
  }
}

// -----
// A gpu.printf becomes the printf extended instruction with its format in UniformConstant memory (OpenCL.std, printf).
// TARGET: opencl2.2
// EXPECT: valid
// HAS: OpExtInst %\S+ %\S+ printf
// HAS: OpVariable %\S+ UniformConstant
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%src: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xi32>
      gpu.printf "got %d\n", %v : i32
      gpu.return
    }
  }
}
