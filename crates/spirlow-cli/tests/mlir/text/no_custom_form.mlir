// What an op's own syntax cannot hold goes into its dictionary, or else into the generic form.
// RUN: llvm-agrees %s | check

// CHECK: math.isnan %arg0 {fastmath = #arith.fastmath<fast>} : f32
// CHECK-NEXT: "spirv.AccessChain"(%arg1)
// CHECK-NEXT: "spirv.CompositeExtract"(%arg2) <{indices = [0 : i32]}> {relaxed_precision}
func.func @f(%x: f32, %p: !spirv.ptr<f32, Function>, %v: vector<2xf32>) {
  %0 = "math.isnan"(%x) <{fastmath = #arith.fastmath<fast>}> : (f32) -> i1
  %1 = "spirv.AccessChain"(%p) : (!spirv.ptr<f32, Function>) -> !spirv.ptr<f32, Function>
  %2 = "spirv.CompositeExtract"(%v) <{indices = [0 : i32]}> {relaxed_precision} : (vector<2xf32>) -> f32
  return
}
