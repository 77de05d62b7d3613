// RUN: compile-cases %s

// -----
// The row count of a buffer with one dynamic dimension is available in the kernel, for instance from the length of its runtime array (SPIR-V, OpArrayLength).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpTypeRuntimeArray
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%io: memref<?x4xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.global_id x
      %c0 = arith.constant 0 : index
      %rows = memref.dim %io, %c0 : memref<?x4xf32>
      %inside = arith.cmpi ult, %i, %rows : index
      scf.if %inside {
        %v = arith.constant 1.0 : f32
        memref.store %v, %io[%i, %c0] : memref<?x4xf32>
      }
      gpu.return
    }
  }
}

// -----
// A subview is folded into the indices of its accesses, because logical addressing has no pointer arithmetic (SPIR-V 2.16.1).
// TARGET: vulkan1.1
// EXPECT: valid
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %grid: memref<8x32xf32>,
      %dst: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %r = gpu.block_id x
      %src = memref.subview %grid[%r, 0] [1, 32] [1, 1] : memref<8x32xf32> to memref<32xf32, strided<[1], offset: ?>>
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32, strided<[1], offset: ?>>
      memref.store %v, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}
