// RUN: spirlow compile %s --target vulkan1.1 -o - | spirv-val --target-env vulkan1.1 | spirv-dis | check VULKAN
// RUN: spirlow compile %s --target opencl2.2 -o - | spirv-val --target-env opencl2.2 | spirv-dis | check OPENCL
// RUN: not spirlow compile %s --target vulkan1.0 -o - | check OLD

// The loop's bounds and the branch's condition are the same for a whole subgroup, though the sum is not. So OpenCL's
// group functions, which all lanes must reach, are safe here.
// VULKAN: OpGroupNonUniformFAdd %float {{.*}} Reduce
// OPENCL: OpGroupFAdd %float {{.*}} Reduce
// OLD: GroupNonUniformArithmetic
gpu.module @m {
  gpu.func @k(%trips: index, %data: memref<64xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %t = gpu.thread_id x
    %subgroup = gpu.subgroup_id : index
    %first = arith.cmpi eq, %subgroup, %c0 : index
    scf.if %first {
      %own = memref.load %data[%t] : memref<64xf32>
      %total = scf.for %i = %c0 to %trips step %c1 iter_args(%x = %own) -> f32 {
        %sum = gpu.subgroup_reduce add %x : (f32) -> f32
        %next = arith.addf %sum, %own : f32
        scf.yield %next : f32
      }
      memref.store %total, %data[%t] : memref<64xf32>
    }
    gpu.return
  }
}
