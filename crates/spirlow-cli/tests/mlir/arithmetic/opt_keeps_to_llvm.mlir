// `opt` expands what LLVM has no op for, so that `mlir-translate` can encode its output.
// RUN: spirlow opt %s --convert-arith-to-spirv --convert-math-to-spirv | mlir-opt | check

// CHECK-LABEL: @vulkan
// CHECK-NOT: {{"spirv\.|math\.|arith\.}}
func.func @vulkan(%x: f32, %y: f32) -> f32 {
  %0 = arith.maxnumf %x, %y : f32
  %1 = math.trunc %0 : f32
  return %1 : f32
}

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel], []>, #spirv.resource_limits<>>} {
  func.func @opencl(%x: vector<2xf32>, %n: i32) -> (vector<2xf32>, i32) {
    %0 = math.log1p %x : vector<2xf32>
    %1 = math.expm1 %0 : vector<2xf32>
    %2 = math.erfc %1 : vector<2xf32>
    %3 = math.ctlz %n : i32
    %low, %high = arith.mului_extended %3, %n : i32
    return %2, %high : vector<2xf32>, i32
  }
}
