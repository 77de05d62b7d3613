// Only a callee with a memref in its signature is inlined, and what no kernel reaches is dropped.
// RUN: spirlow compile %s --emit mlir -o - | check
// RUN: spirlow compile %s -o - | spirv-val --target-env vulkan1.3

// CHECK-NOT: @unused
// CHECK-NOT: @update
// CHECK: spirv.func @square
// CHECK-NOT: @update
// CHECK: spirv.func @k
// CHECK-COUNT-2: spirv.FunctionCall @square
// CHECK-NOT: spirv.FunctionCall
gpu.module @m {
  func.func private @unused() {
    return
  }
  func.func @update(%cell: memref<f32>) {
    %old = memref.load %cell[] : memref<f32>
    %new = call @square(%old) : (f32) -> f32
    memref.store %new, %cell[] : memref<f32>
    return
  }
  func.func @square(%x: f32) -> f32 {
    %0 = arith.mulf %x, %x : f32
    return %0 : f32
  }
  gpu.func @k(%a: memref<f32>, %b: memref<f32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    func.call @update(%a) : (memref<f32>) -> ()
    func.call @update(%b) : (memref<f32>) -> ()
    gpu.return
  }
}
