// RUN: spirlow compile %s -o - | spirv-val --target-env vulkan1.3 | spirv-dis | check
// RUN: spirlow compile %s --target opencl2.2 -o - | spirv-val --target-env opencl2.2 | spirv-dis | check

// CHECK: OpUndef %float
// CHECK: OpStore
gpu.module @m {
  gpu.func @main(%flag: i32, %out: memref<1xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %i = gpu.thread_id x
    %anything = ub.poison : f32
    %is_set = arith.trunci %flag : i32 to i1
    cf.cond_br %is_set, ^store, ^never
  ^never:
    ub.unreachable
  ^store:
    memref.store %anything, %out[%i] : memref<1xf32>
    gpu.return
  }
}
