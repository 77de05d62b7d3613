// What logical pointers and device addresses may do.
// RUN: compile-cases %s
// TARGET: vulkan1.1 vulkan1.3
!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32>)>, StorageBuffer>
!cell = !spirv.ptr<i32, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @buffer bind(0, 0) : !buffer
  // DECLARATIONS
  spirv.func @main() "None" {
    %0 = spirv.Constant 0 : i32
    %1 = spirv.Constant 1 : i32
    %buffer = spirv.mlir.addressof @buffer : !buffer
    %cell = spirv.AccessChain %buffer[%0, %0] : !buffer, i32, i32 -> !cell
    %n = spirv.Load "StorageBuffer" %cell : i32
    %c = spirv.IEqual %n, %0 : i32
    // BODY
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// Choosing within one buffer needs the lesser capability.
// EXPECT: valid
// HAS: VariablePointersStorageBuffer$
// LACKS: VariablePointers$
// BODY
%other = spirv.AccessChain %buffer[%0, %1] : !buffer, i32, i32 -> !cell
%picked = spirv.Select %c, %cell, %other : i1, !cell
spirv.Store "StorageBuffer" %picked, %n : i32

// -----
// Choosing between two needs the full one.
// EXPECT: valid
// HAS: VariablePointers$
spirv.GlobalVariable @second bind(0, 1) : !buffer
// BODY
%second = spirv.mlir.addressof @second : !buffer
%other = spirv.AccessChain %second[%0, %0] : !buffer, i32, i32 -> !cell
%picked = spirv.Select %c, %cell, %other : i1, !cell
spirv.Store "StorageBuffer" %picked, %n : i32

// -----
// A block argument is a choice too.
// EXPECT: valid
// HAS: VariablePointersStorageBuffer$
// BODY
spirv.Branch ^next(%cell : !cell)
^next(%passed: !cell):
spirv.Store "StorageBuffer" %passed, %n : i32

// -----
// A function's variables cannot be chosen between.
// EXPECT: error storage class Function cannot be chosen
// BODY
%a = spirv.Variable : !spirv.ptr<i32, Function>
%b = spirv.Variable : !spirv.ptr<i32, Function>
%picked = spirv.Select %c, %a, %b : i1, !spirv.ptr<i32, Function>

// -----
// A whole variable can be passed.
// EXPECT: valid
// LACKS: VariablePointers
spirv.func @take(%p: !spirv.ptr<i32, Function>) "None" {
  spirv.Return
}
// BODY
%a = spirv.Variable : !spirv.ptr<i32, Function>
spirv.FunctionCall @take(%a) : (!spirv.ptr<i32, Function>) -> ()

// -----
// A part of one cannot.
// EXPECT: error whole variable
spirv.func @take(%p: !spirv.ptr<i32, Function>) "None" {
  spirv.Return
}
// BODY
%a = spirv.Variable : !spirv.ptr<!spirv.array<2 x i32>, Function>
%part = spirv.AccessChain %a[%0] : !spirv.ptr<!spirv.array<2 x i32>, Function>, i32 -> !spirv.ptr<i32, Function>
spirv.FunctionCall @take(%part) : (!spirv.ptr<i32, Function>) -> ()

// -----
// A buffer can be passed, and stays a block.
// EXPECT: valid
// HAS: VariablePointersStorageBuffer$
spirv.func @take(%p: !buffer) "None" {
  spirv.Return
}
// BODY
spirv.FunctionCall @take(%buffer) : (!buffer) -> ()

// -----
// A part of workgroup memory is a variable pointer.
// EXPECT: valid
// HAS: VariablePointers$
spirv.GlobalVariable @v : !spirv.ptr<!spirv.array<2 x i32>, Workgroup>
spirv.func @take(%p: !spirv.ptr<i32, Workgroup>) "None" {
  spirv.Return
}
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.array<2 x i32>, Workgroup>
%part = spirv.AccessChain %v[%0] : !spirv.ptr<!spirv.array<2 x i32>, Workgroup>, i32 -> !spirv.ptr<i32, Workgroup>
spirv.FunctionCall @take(%part) : (!spirv.ptr<i32, Workgroup>) -> ()

// -----
// A uniform buffer cannot be passed.
// EXPECT: error Uniform cannot be passed
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(i32)>, Uniform>
spirv.func @take(%p: !spirv.ptr<!spirv.struct<(i32)>, Uniform>) "None" {
  spirv.Return
}
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(i32)>, Uniform>
spirv.FunctionCall @take(%v) : (!spirv.ptr<!spirv.struct<(i32)>, Uniform>) -> ()

// -----
// A variable can keep a pointer into a buffer.
// EXPECT: valid
// HAS: VariablePointers
// BODY
%kept = spirv.Variable : !spirv.ptr<!cell, Function>
spirv.Store "Function" %kept, %cell : !cell
%back = spirv.Load "Function" %kept : !cell

// -----
// But not one to another variable.
// EXPECT: error logical pointer
// BODY
%kept = spirv.Variable : !spirv.ptr<!spirv.ptr<i32, Function>, Function>

// -----
// Nor is one a part of a composite.
// EXPECT: error part of a composite
// BODY
%x = spirv.Undef : !spirv.struct<(!cell)>

// -----
// A logical pointer has no bits.
// EXPECT: error not data|pointer
// BODY
%floats = spirv.Bitcast %cell : !cell to !spirv.ptr<f32, StorageBuffer>

// -----
// A pointer into a buffer gets the stride by which it is offset.
// EXPECT: valid
// HAS: OpDecorate %_ptr_StorageBuffer_u?int ArrayStride 4
// BODY
%next = spirv.PtrAccessChain %cell[%1] : !cell, i32 -> !cell

// -----
// A runtime array cannot be loaded.
// EXPECT: error has no size
// BODY
%all = spirv.Load "StorageBuffer" %buffer : !spirv.struct<(!spirv.rtarray<i32>)>

// -----
// A signed index is not negative.
// EXPECT: error negative
// BODY
%minus = spirv.Constant -1 : si32
%p = spirv.AccessChain %buffer[%0, %minus] : !buffer, i32, si32 -> !cell

// -----
// A member's index has 32 bits.
// EXPECT: error 32 bits
// BODY
%wide = spirv.Constant 0 : i64
%p = spirv.AccessChain %buffer[%wide, %0] : !buffer, i64, i32 -> !cell

// -----
// A cooperative matrix comes from shared memory.
// EXPECT: error not Function
// BODY
%a = spirv.Variable : !spirv.ptr<i32, Function>
%m = spirv.KHR.CooperativeMatrixLoad %a, %n, <RowMajor> : !spirv.ptr<i32, Function>, i32 -> !spirv.coopmatrix<16x16xi32, Subgroup, MatrixAcc>

// -----
// A memory operand that takes a scope cannot be written.
// EXPECT: error MakePointerVisible
// BODY
%x = spirv.Load "StorageBuffer" %cell ["MakePointerVisible|NonPrivatePointer"] : i32
