// Signless and unsigned integers are one type, and so is all that is made of them.
// COUNT: 1 OpTypeInt 32 0
// COUNT: 1 OpTypeInt 32 1
// COUNT: 1 OpTypeVector
// COUNT: 1 OpTypeStruct
// COUNT: 2 OpTypeArray
// COUNT: 1 OpConstantComposite
// COUNT: 1 ArrayStride 8
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%a: !spirv.struct<(i32, si32)>, %b: !spirv.struct<(ui32, si32)>, %c: !spirv.array<2 x i32>,
                %d: !spirv.array<2 x ui32>, %e: !spirv.array<2 x i32, stride=8>) "None" {
    %0 = spirv.Constant dense<[2, -1]> : vector<2xi32>
    %1 = spirv.Constant dense<[2, 4294967295]> : vector<2xui32>
    spirv.Return
  }
}

// -----

// A kernel's integers have no signedness, so a narrow constant is not sign-extended either.
// COUNT: 1 OpTypeInt
// COUNT: 1 OpConstant
// COUNT: 1 255
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Addresses, Vector16, Int8, Linkage], []> {
  spirv.func @f() -> i8 "None" {
    %0 = spirv.Constant -1 : si8
    %1 = spirv.Constant -1 : i8
    spirv.ReturnValue %1 : i8
  }
}

// -----

// Block is inferred once for a struct, and never on top of one that is written.
// COUNT: 2 Block
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.GlobalVariable @a bind(0, 0) : !spirv.ptr<!spirv.struct<(f32 [0])>, StorageBuffer>
  spirv.GlobalVariable @b bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [0])>, Uniform>
  spirv.GlobalVariable @c bind(0, 2) : !spirv.ptr<!spirv.struct<(i32 [0]), Block>, StorageBuffer>
}

// -----

// A pointer to a nested struct makes no Block of it where blocks are explicit.
// COUNT: 1 Block
!inner = !spirv.struct<(f32 [0])>
!buffer = !spirv.ptr<!spirv.struct<(!inner [0]), Block>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> attributes {spirlow.explicit_blocks} {
  spirv.GlobalVariable @a bind(0, 0) : !buffer
  spirv.func @f() "None" {
    %a = spirv.mlir.addressof @a : !buffer
    %0 = spirv.Constant 0 : i32
    %1 = spirv.AccessChain %a[%0] : !buffer, i32 -> !spirv.ptr<!inner, StorageBuffer>
    spirv.Return
  }
}

// -----

// Uses come before definitions, and a declaration after a function with a body.
// COUNT: 1 SpecId 3
// COUNT: 1 OpSpecConstantOp
// COUNT: 1 OpConstantNull
// COUNT: 1 LinkageAttributes "outside" Import
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader, Linkage], []> {
  spirv.EntryPoint "GLCompute" @main, @pair
  spirv.ExecutionMode @main "LocalSize", 1, 1, 1
  spirv.func @main() "None" {
    %pair = spirv.mlir.addressof @pair : !spirv.ptr<vector<2xi32>, Private>
    %both = spirv.Load "Private" %pair : vector<2xi32>
    %n = spirv.mlir.referenceof @n : i32
    %square = spirv.SpecConstantOperation wraps "spirv.IMul"(%n, %n) : (i32, i32) -> i32
    spirv.FunctionCall @outside(%square) : (i32) -> ()
    spirv.Return
  }
  spirv.func @outside(i32) "None" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_name = "outside", linkage_type = <Import>>
  }
  spirv.GlobalVariable @pair initializer(@twice) : !spirv.ptr<vector<2xi32>, Private>
  spirv.GlobalVariable @zeros {spirlow.initializer} : !spirv.ptr<!spirv.array<9 x f32>, Private>
  spirv.GlobalVariable @table {spirlow.initializer = [dense<[1, 2, 3, 4]> : tensor<4xi32>]}
    : !spirv.ptr<!spirv.struct<(!spirv.array<2 x vector<2xi32>>)>, Private>
  spirv.SpecConstantComposite @twice (@n, @n) : vector<2xi32>
  spirv.SpecConstant @n spec_id(3) = 5 : i32
}

// -----

// The inner struct holds the outer one by value, so it is the pointer to the inner one that is announced.
// COUNT: 1 OpTypeForwardPointer
// COUNT: 2 OpTypeStruct
!outer = !spirv.struct<outer, (!spirv.ptr<!spirv.struct<inner, (!spirv.struct<outer>)>, CrossWorkgroup>)>
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Addresses, Kernel, Linkage], []> {
  spirv.func @f(%node: !spirv.ptr<!outer, CrossWorkgroup>) "None" {
    spirv.Return
  }
}
