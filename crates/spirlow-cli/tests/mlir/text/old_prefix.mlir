// RUN: spirlow opt %s | check

// CHECK: spirv.func @load(%arg0: !spirv.ptr<f32, Function>, %arg1: memref<4xf32, #spirv.storage_class<Uniform>>)
// CHECK-NEXT: spirv.Load "Function" %arg0
// CHECK-NEXT: spirv.Return
spv.func @load(%p: !spv.ptr<f32, Function>, %m: memref<4xf32, #spv.storage_class<Uniform>>) "None" {
  %0 = spv.Load "Function" %p : f32
  "spv.Return"() : () -> ()
}
