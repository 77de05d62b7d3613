// The rules of OpenCL's environment.
// RUN: compile-cases %s
// TARGET: opencl1.2 opencl2.2
!cell = !spirv.ptr<i32, CrossWorkgroup>
spirv.module Physical64 OpenCL {
  // DECLARATIONS
  spirv.func @main(%cell: !cell) "None" {
    %0 = spirv.Constant 0 : i32
    %n = spirv.Load "CrossWorkgroup" %cell : i32
    %c = spirv.IEqual %n, %0 : i32
    // BODY
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @main
}

// -----
// A kernel declares what it uses, and no more.
// EXPECT: valid
// HAS: OpCapability Kernel
// HAS: OpCapability Addresses
// LACKS: Linkage|Int64|Shader
// BODY
%x = spirv.IAdd %n, %n : i32

// -----
// Its control flow need not be structured.
// EXPECT: valid
// BODY
spirv.Branch ^again
^again:
spirv.BranchConditional %c, ^again, ^after
^after:

// -----
// A written layout that is OpenCL's own is dropped.
// EXPECT: valid
// LACKS: Offset|ArrayStride
spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(i8 [0], !spirv.array<2 x vector<3xf32>, stride=16> [16])>, Workgroup>

// -----
// Another cannot be had.
// EXPECT: error OpenCL gives it stride 4
spirv.GlobalVariable @v : !spirv.ptr<!spirv.array<2 x f32, stride=8>, Workgroup>

// -----
// Wide vectors declare Vector16.
// EXPECT: valid
// HAS: Vector16
// BODY
%x = spirv.Constant dense<1> : vector<16xi32>

// -----
// There is no runtime array.
// EXPECT: error runtime array
spirv.GlobalVariable @v : !spirv.ptr<!spirv.rtarray<f32>, Workgroup>

// -----
// There is no Private.
// EXPECT: error OpenCL does not have the storage class Private
spirv.GlobalVariable @v : !spirv.ptr<f32, Private>

// -----
// GLSL's instructions are not OpenCL's.
// EXPECT: error GLSL.std.450|Shader
// BODY
%x = spirv.GL.SAbs %n : i32

// -----
// A built-in is as wide as an address.
// EXPECT: error vector<3xi64>
spirv.GlobalVariable @v built_in("GlobalInvocationId") : !spirv.ptr<vector<3xi32>, Input>

// -----
// Generic pointers come with OpenCL 2.0.
// TARGET: opencl2.0
// EXPECT: valid
// HAS: GenericPointer
// BODY
%any = spirv.PtrCastToGeneric %cell : !cell to !spirv.ptr<i32, Generic>

// -----
// Not before.
// TARGET: opencl1.2
// EXPECT: error compile for opencl2.0
// BODY
%any = spirv.PtrCastToGeneric %cell : !cell to !spirv.ptr<i32, Generic>

// -----
// Constant memory is read-only.
// EXPECT: error read-only
spirv.func @write(%p: !spirv.ptr<i32, UniformConstant>, %x: i32) "None" {
  spirv.Store "UniformConstant" %p, %x : i32
  spirv.Return
}

// -----
// A host cannot pass a pointer into Function.
// EXPECT: error storage class Function
spirv.func @other(%a: !spirv.ptr<i32, Function>) "None" {
  spirv.Return
}
spirv.EntryPoint "Kernel" @other

// -----
// Nor a boolean.
// EXPECT: error boolean
spirv.func @other(%a: i1) "None" {
  spirv.Return
}
spirv.EntryPoint "Kernel" @other

// -----
// An exported function declares Linkage.
// EXPECT: valid
// HAS: OpCapability Linkage
spirv.func @f() "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <Export>>} {
  spirv.Return
}

// -----
// An imported one has no body.
// EXPECT: error Import
spirv.func @f() "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <Import>>} {
  spirv.Return
}

// -----
// An entry point is not linked.
// EXPECT: error cannot have linkage
spirv.func @f() "None" attributes {linkage_attributes = #spirv.linkage_attributes<linkage_name = "f", linkage_type = <Export>>} {
  spirv.Return
}
spirv.EntryPoint "Kernel" @f

// -----
// A cooperative matrix is no wider than a workgroup.
// EXPECT: error must be Subgroup or Workgroup
// BODY
%m = spirv.Undef : !spirv.coopmatrix<8x8xi32, QueueFamily, MatrixAcc>

// -----
// Only in a shader may it belong to a workgroup.
// EXPECT: error for OpenCL, the scope of .* must be Subgroup
// BODY
%m = spirv.Undef : !spirv.coopmatrix<8x8xi32, Workgroup, MatrixAcc>
