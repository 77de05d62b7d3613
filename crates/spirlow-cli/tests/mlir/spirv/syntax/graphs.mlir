// Arm's graphs. LLVM reads them only in custom form.
// RUN: round-trip %s
// RUN: spirlow opt %s | check
// RUN: spirlow opt %s | mlir-opt | check

!tensor = !spirv.arm.tensor<3xi8>

spirv.module Logical Vulkan {
  spirv.GlobalVariable @pixels bind(0, 0) : !spirv.ptr<!tensor, UniformConstant>
  // CHECK: spirv.ARM.GraphEntryPoint @pass, @pixels, @pixels
  spirv.ARM.GraphEntryPoint @pass, @pixels, @pixels
  // CHECK: spirv.ARM.Graph @pass(%arg0: !spirv.arm.tensor<3xi8>)
  // CHECK-SAME: -> (!spirv.arm.tensor<3xi8> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>})
  // CHECK-SAME: attributes {entry_point = true}
  spirv.ARM.Graph @pass(%input: !tensor) -> (!tensor {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>})
      attributes {entry_point = true} {
    // CHECK-NEXT: %0 = spirv.ARM.GraphConstant {graph_constant_id = 9 : i32} : !spirv.arm.tensor<3xi8>
    %weights = spirv.ARM.GraphConstant {graph_constant_id = 9 : i32} : !tensor
    // CHECK-NEXT: spirv.ARM.GraphOutputs %0 : !spirv.arm.tensor<3xi8>
    spirv.ARM.GraphOutputs %weights : !tensor
  }
}
