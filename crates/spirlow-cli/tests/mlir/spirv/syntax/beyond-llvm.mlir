// Instructions that LLVM lacks keep the generic form, so that it still reads them.
// RUN: round-trip %s
// RUN: spirlow opt %s | mlir-opt | check

!buffer = !spirv.ptr<!spirv.struct<(i32, !spirv.rtarray<f32>)>, StorageBuffer>

spirv.func @f(%x: f32, %mask: vector<2xi1>, %buffer: !buffer, %cell: !spirv.ptr<f32, Workgroup>) "None" {
  // CHECK: "spirv.GL.Trunc"(%arg0) : (f32) -> f32
  %0 = "spirv.GL.Trunc"(%x) : (f32) -> f32
  // CHECK: "spirv.CL.copysign"(%arg0, %0) : (f32, f32) -> f32
  %1 = "spirv.CL.copysign"(%x, %0) : (f32, f32) -> f32
  // CHECK: "spirv.Any"(%arg1) : (vector<2xi1>) -> i1
  %2 = "spirv.Any"(%mask) : (vector<2xi1>) -> i1
  // CHECK: "spirv.ArrayLength"(%arg2) <{member = 1 : i32}>
  %3 = "spirv.ArrayLength"(%buffer) <{member = 1 : i32}> : (!buffer) -> i32
  // CHECK: "spirv.AtomicLoad"(%arg3) <{memory_scope = #spirv.scope<Device>,
  %4 = "spirv.AtomicLoad"(%cell) <{memory_scope = #spirv.scope<Device>, semantics = #spirv.memory_semantics<None>}>
      : (!spirv.ptr<f32, Workgroup>) -> f32
  spirv.Return
}
