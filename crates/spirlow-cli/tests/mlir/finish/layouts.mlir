// Layouts are completed where they are missing, checked where they are written, and removed where they are banned.
// RUN: compile-cases %s
// TARGET: vulkan1.0 vulkan1.3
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
// A three-lane vector is aligned like one of four, and a scalar may follow it closely.
// EXPECT: valid
// HAS: 1 Offset 16$
// HAS: 2 Offset 28$
// HAS: 3 Offset 32$
// HAS: ArrayStride 16$
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(i32, vector<3xf32>, f32, !spirv.array<2 x vector<3xf32>>)>, StorageBuffer>

// -----
// In a uniform buffer, arrays and structs are aligned to 16 bytes.
// EXPECT: valid
// HAS: 1 Offset 16$
// HAS: 2 Offset 32$
// HAS: 3 Offset 64$
// HAS: ArrayStride 16$
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(f32, !spirv.struct<(f32)>, !spirv.array<2 x f32>, f32)>, Uniform>

// -----
// A matrix gets an order and a stride.
// EXPECT: valid
// HAS: 0 ColMajor
// HAS: 0 MatrixStride 8$
// HAS: 1 Offset 24$
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.matrix<3 x vector<2xf32>>, f32)>, StorageBuffer>

// -----
// The stride of a row-major matrix is that of a row.
// EXPECT: valid
// HAS: 0 RowMajor
// HAS: 0 MatrixStride 16$
// HAS: ArrayStride 32$
// HAS: 1 Offset 64$
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.array<2 x !spirv.matrix<3 x vector<2xf32>>> [RowMajor], f32)>, StorageBuffer>

// -----
// Written offsets may leave gaps and come in any order.
// EXPECT: valid
// HAS: 0 Offset 64$
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [64], i32 [8])>, StorageBuffer>

// -----
// From Vulkan 1.1, a vector need only be aligned as its lanes are.
// TARGET: vulkan1.1
// EXPECT: valid
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [0], vector<3xf32> [4])>, StorageBuffer>

// -----
// Vulkan 1.0 wants it aligned in full.
// TARGET: vulkan1.0
// EXPECT: error aligned to 16 bytes
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [0], vector<3xf32> [4])>, StorageBuffer>

// -----
// A vector cannot straddle 16 bytes.
// EXPECT: error offset 12
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [0], vector<2xf32> [12])>, StorageBuffer>

// -----
// A scalar is aligned to its size.
// EXPECT: error aligned to 8 bytes
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [0], f64 [4])>, StorageBuffer>

// -----
// Members cannot overlap.
// EXPECT: error member 1 at offset 8 overlaps member 0
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(vector<4xf32> [0], f32 [8])>, StorageBuffer>

// -----
// The padding at the end of a struct is its own.
// EXPECT: error overlaps
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.struct<(f64 [0], f32 [8])> [0], f32 [12])>, StorageBuffer>

// -----
// Nothing lies behind a runtime array.
// EXPECT: error overlaps
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(f32 [64], !spirv.rtarray<f32, stride=4> [0])>, StorageBuffer>

// -----
// A stride holds a whole element.
// EXPECT: error overlap
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.array<4 x !spirv.struct<(f32 [0], f32 [4])>, stride=4> [0])>, StorageBuffer>

// -----
// A stride keeps its elements aligned.
// EXPECT: error stride 12
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.array<4 x vector<3xf32>, stride=12> [0])>, StorageBuffer>

// -----
// A stride in a uniform buffer is a multiple of 16.
// EXPECT: error in a uniform buffer
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.array<4 x f32, stride=4> [0])>, Uniform>

// -----
// A boolean has no size.
// EXPECT: error boolean
spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(!spirv.array<2 x vector<2xi1>>)>, PushConstant>

// -----
// A runtime array comes last.
// EXPECT: error last member
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>, f32)>, StorageBuffer>

// -----
// A runtime array is in the outermost struct.
// EXPECT: error outermost
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.struct<(!spirv.rtarray<f32>)>)>, StorageBuffer>

// -----
// A uniform buffer has a static size.
// EXPECT: error static size
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.rtarray<vector<4xf32>>)>, Uniform>

// -----
// So has workgroup memory.
// EXPECT: error static size
spirv.GlobalVariable @v : !spirv.ptr<!spirv.rtarray<f32>, Workgroup>

// -----
// A buffer fits a 32-bit range.
// EXPECT: error too large
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.array<1073741824 x f32>)>, StorageBuffer>

// -----
// An offset is never wrapped.
// EXPECT: error too large
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.array<1073741824 x f32>, f32)>, StorageBuffer>

// -----
// A buffer is a struct.
// EXPECT: error must be a struct
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.array<4 x f32>, StorageBuffer>

// -----
// Workgroup memory has no layout, and is no block.
// EXPECT: valid
// LACKS: ArrayStride 8
// LACKS: Offset 16
spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(!spirv.array<4 x f32, stride=8> [16]), Block>, Workgroup>

// -----
// A block inside a block loses the decoration.
// EXPECT: valid
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.struct<(f32 [0]), Block> [0])>, StorageBuffer>
spirv.GlobalVariable @w bind(0, 2) : !spirv.ptr<!spirv.struct<(f32 [0]), Block>, StorageBuffer>

// -----
// An array of buffers has no stride, and may be open.
// EXPECT: valid
// HAS: RuntimeDescriptorArray
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.rtarray<!spirv.struct<(!spirv.rtarray<f32>)>, stride=4>, StorageBuffer>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.rtarray<!spirv.struct<(!spirv.rtarray<f32>)>, stride=4>, StorageBuffer>

// -----
// A value is converted between three layouts.
// EXPECT: valid
// HAS: OpCompositeConstruct
// LACKS: OpCopyMemory
spirv.GlobalVariable @u bind(0, 1) : !spirv.ptr<!spirv.struct<(f32, !spirv.array<2 x !spirv.struct<(i32, vector<2xf32>)>>)>, Uniform>
spirv.GlobalVariable @v bind(0, 2) : !spirv.ptr<!spirv.struct<(f32, !spirv.array<2 x !spirv.struct<(i32, vector<2xf32>)>>)>, StorageBuffer>
spirv.GlobalVariable @p : !spirv.ptr<!spirv.struct<(f32, !spirv.array<2 x !spirv.struct<(i32, vector<2xf32>)>>)>, Private>
// BODY
%u = spirv.mlir.addressof @u : !spirv.ptr<!spirv.struct<(f32, !spirv.array<2 x !spirv.struct<(i32, vector<2xf32>)>>)>, Uniform>
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(f32, !spirv.array<2 x !spirv.struct<(i32, vector<2xf32>)>>)>, StorageBuffer>
%p = spirv.mlir.addressof @p : !spirv.ptr<!spirv.struct<(f32, !spirv.array<2 x !spirv.struct<(i32, vector<2xf32>)>>)>, Private>
%whole = spirv.Load "Uniform" %u : !spirv.struct<(f32, !spirv.array<2 x !spirv.struct<(i32, vector<2xf32>)>>)>
spirv.Store "StorageBuffer" %v, %whole : !spirv.struct<(f32, !spirv.array<2 x !spirv.struct<(i32, vector<2xf32>)>>)>
spirv.CopyMemory "Private" %p, "StorageBuffer" %v : !spirv.struct<(f32, !spirv.array<2 x !spirv.struct<(i32, vector<2xf32>)>>)>

// -----
// A constant, an argument and a result have no layout, so they are converted too.
// EXPECT: valid
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.array<2 x i32, stride=4> [0])>, StorageBuffer>
spirv.func @same(%a: !spirv.array<2 x i32, stride=4>) -> !spirv.array<2 x i32, stride=4> "None" {
  spirv.ReturnValue %a : !spirv.array<2 x i32, stride=4>
}
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(!spirv.array<2 x i32, stride=4> [0])>, StorageBuffer>
%part = spirv.AccessChain %v[%0] : !spirv.ptr<!spirv.struct<(!spirv.array<2 x i32, stride=4> [0])>, StorageBuffer>, i32 -> !spirv.ptr<!spirv.array<2 x i32, stride=4>, StorageBuffer>
%constant = spirv.Constant [3 : i32, 4 : i32] : !spirv.array<2 x i32, stride=4>
spirv.Store "StorageBuffer" %part, %constant : !spirv.array<2 x i32, stride=4>
%loaded = spirv.Load "StorageBuffer" %part : !spirv.array<2 x i32, stride=4>
%same = spirv.FunctionCall @same(%loaded) : (!spirv.array<2 x i32, stride=4>) -> !spirv.array<2 x i32, stride=4>
spirv.Store "StorageBuffer" %part, %same : !spirv.array<2 x i32, stride=4>

// -----
// A BufferBlock is a storage buffer.
// EXPECT: valid
// HAS: BufferBlock
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>), BufferBlock>, Uniform>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>), BufferBlock>, Uniform>
%p = spirv.AccessChain %v[%0, %0] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>), BufferBlock>, Uniform>, i32, i32 -> !spirv.ptr<f32, Uniform>
%x = spirv.Constant 1.0 : f32
spirv.Store "Uniform" %p, %x : f32
