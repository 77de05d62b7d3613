// RUN: not spirlow compile %s -o - | check
// RUN: spirlow compile %s --index-width 64 -o - | spirv-val --target-env vulkan1.3 | spirv-dis | check WIDE

// CHECK: 2147483648 does not fit an index of 32 bits
// CHECK: --index-width 64
// WIDE: OpConstant %ulong 2147483648
gpu.module @m {
  gpu.func @main(%out: memref<1xi32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %i = gpu.thread_id x
    %large = arith.constant 2147483648 : index
    %less = arith.cmpi slt, %i, %large : index
    %flag = arith.extui %less : i1 to i32
    memref.store %flag, %out[%i] : memref<1xi32>
    gpu.return
  }
}
