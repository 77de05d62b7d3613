// With no kernel, the public functions stay, and the private ones that they call.
// RUN: spirlow compile %s --target opencl2.2 -o - | spirv-val --target-env opencl2.2 | spirv-dis | check

// CHECK-NOT: unused
// CHECK-DAG: LinkageAttributes "offered" Export
// CHECK-DAG: OpFunctionCall
gpu.module @m {
  func.func private @unused() {
    return
  }
  func.func private @helper(%x: f32) -> f32 {
    return %x : f32
  }
  func.func @offered(%x: f32) -> f32 {
    %0 = call @helper(%x) : (f32) -> f32
    return %0 : f32
  }
}
