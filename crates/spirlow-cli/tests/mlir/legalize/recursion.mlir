// RUN: not spirlow compile %s -o - | check

// CHECK: recursion is not allowed, and these calls form a cycle: @ping -> @pong -> @ping
gpu.module @m {
  func.func @ping(%buffer: memref<4xf32>) {
    call @pong(%buffer) : (memref<4xf32>) -> ()
    return
  }
  func.func @pong(%buffer: memref<4xf32>) {
    call @ping(%buffer) : (memref<4xf32>) -> ()
    return
  }
  gpu.func @k(%buffer: memref<4xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    func.call @ping(%buffer) : (memref<4xf32>) -> ()
    gpu.return
  }
}
