// Loops that never end, blocks that nothing reaches, and assertions.
// RUN: spirlow compile %s --module ends -o - | spirv-val --target-env vulkan1.3
// RUN: spirlow compile %s --module ends --target opencl2.2 -o - | spirv-val --target-env opencl2.2
// RUN: not spirlow compile %s --module asserts -o - | check

gpu.module @ends {
  func.func @spin(%x: i32) -> i32 {
    cf.br ^again(%x : i32)
  ^again(%y: i32):
    cf.br ^again(%y : i32)
  }
  func.func @never(%cell: memref<i32>) -> i32 {
    ub.unreachable
  }
  gpu.func @k(%c: i1, %cell: memref<i32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %true = arith.constant true
    cf.assert %true, "always holds"
    cf.cond_br %c, ^stuck, ^end
  ^orphan(%value: i32):
    memref.store %value, %cell[] : memref<i32>
    cf.br ^end
  ^stuck:
    %0 = func.call @never(%cell) : (memref<i32>) -> i32
    %1 = func.call @spin(%0) : (i32) -> i32
    cf.br ^stuck
  ^end:
    gpu.return
  }
}

// CHECK: 'cf.assert' cannot be lowered: a kernel has no way to abort
gpu.module @asserts {
  gpu.func @k(%c: i1) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    cf.assert %c, "may fail"
    gpu.return
  }
}
