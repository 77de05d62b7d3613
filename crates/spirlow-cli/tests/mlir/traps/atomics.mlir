// RUN: compile-cases %s

// -----
// A float atomic add uses OpAtomicFAddEXT with its capability and extension, or a compare-and-swap loop (SPV_EXT_shader_atomic_float_add).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpAtomicFAddEXT|OpAtomicCompareExchange
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%total: memref<1xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %v = arith.constant 0.25 : f32
      %old = memref.atomic_rmw addf %v, %total[%c0] : (f32, memref<1xf32>) -> f32
      gpu.return
    }
  }
}

// -----
// An atomic add is either relaxed or names a storage class together with its ordering, as Vulkan requires of memory semantics (VUID-StandaloneSpirv-MemorySemantics-10870).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpAtomicIAdd
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%total: memref<1xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %v = arith.constant 4 : i32
      %old = memref.atomic_rmw addi %v, %total[%c0] : (i32, memref<1xi32>) -> i32
      gpu.return
    }
  }
}
