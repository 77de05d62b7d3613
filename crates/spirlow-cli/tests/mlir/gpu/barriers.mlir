// RUN: spirlow compile %s --emit mlir -o - | check VULKAN
// RUN: spirlow compile %s --target opencl2.2 --emit mlir -o - | check OPENCL

gpu.module @m {
  // On Vulkan two buffers are two memories, so nothing passes through them. OpenCL's pointers may overlap.
  // VULKAN-LABEL: spirv.func @staged
  // VULKAN: spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
  // OPENCL-LABEL: spirv.func @staged
  // OPENCL: <AcquireRelease|WorkgroupMemory|CrossWorkgroupMemory>
  gpu.func @staged(%from: memref<64xf32>, %to: memref<64xf32>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %t = gpu.thread_id x
    %v = memref.load %from[%t] : memref<64xf32>
    gpu.barrier
    memref.store %v, %to[%t] : memref<64xf32>
    gpu.return
  }

  // VULKAN-LABEL: spirv.func @in_place
  // VULKAN: <AcquireRelease|UniformMemory|WorkgroupMemory>
  gpu.func @in_place(%data: memref<128xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %t = gpu.thread_id x
    %shifted = memref.subview %data[1] [64] [1] : memref<128xf32> to memref<64xf32, strided<[1], offset: 1>>
    %v = memref.load %shifted[%t] : memref<64xf32, strided<[1], offset: 1>>
    gpu.barrier
    memref.store %v, %data[%t] : memref<128xf32>
    gpu.return
  }

  // The store comes before the barrier of the next trip.
  // VULKAN-LABEL: spirv.func @in_a_loop
  // VULKAN: <AcquireRelease|UniformMemory|WorkgroupMemory>
  gpu.func @in_a_loop(%trips: index, %data: memref<64xindex>) kernel
      attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    scf.for %i = %c0 to %trips step %c1 {
      gpu.barrier
      %place = arith.xori %t, %i : index
      memref.store %t, %data[%place] : memref<64xindex>
    }
    gpu.return
  }
}
