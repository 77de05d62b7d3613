// RUN: compile-cases %s

// -----
// A struct that is one buffer and also a member of another needs two type ids, because a Block must not be nested in a Block (SPIR-V 2.16.2).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: ArrayStride 8\b
!item = !spirv.struct<(f32 [0], f32 [4])>
!one = !spirv.ptr<!item, StorageBuffer>
!many = !spirv.ptr<!spirv.struct<(!spirv.rtarray<!item, stride=8> [0])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @one bind(0, 0) : !one
  spirv.GlobalVariable @many bind(0, 1) : !many
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %a = spirv.mlir.addressof @one : !one
    %b = spirv.mlir.addressof @many : !many
    %from = spirv.AccessChain %a[%zero] : !one, i32 -> !spirv.ptr<f32, StorageBuffer>
    %to = spirv.AccessChain %b[%zero, %zero, %zero] : !many, i32, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %v = spirv.Load "StorageBuffer" %from : f32
    spirv.Store "StorageBuffer" %to, %v : f32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A written buffer struct with a boolean member is refused, because OpTypeBool has no size and cannot be in externally visible storage (SPIR-V, OpTypeBool).
// TARGET: vulkan1.1
// EXPECT: error (?i)bool|\bi1\b
!out = !spirv.ptr<!spirv.struct<(i32 [0], i1 [4])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.func @main() "None" {
    %v = spirv.Constant 3 : i32
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @out : !out
    %slot = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %slot, %v : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A buffer struct whose written offsets overlap is refused, because members must not share bytes (Vulkan, Offset and Stride Assignment).
// TARGET: vulkan1.1
// EXPECT: error (?i)overlap|offset
!out = !spirv.ptr<!spirv.struct<(i32 [0], vector<4xf32> [16], f32 [24])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.func @main() "None" {
    %v = spirv.Constant 3 : i32
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @out : !out
    %slot = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %slot, %v : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A buffer struct written without offsets is given a layout, because composites in StorageBuffer must be explicitly laid out (SPIR-V 2.16.2).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpMemberDecorate %\S+ 2 Offset
// HAS: ArrayStride
// LACKS: ArrayStride 12\b
!out = !spirv.ptr<!spirv.struct<(i32, vector<3xf32>, !spirv.array<2 x vector<3xf32>>)>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.func @main() "None" {
    %v = spirv.Constant 3 : i32
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @out : !out
    %slot = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %slot, %v : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A runtime array followed by another member is refused, because it may only be the last member of a block (VUID-StandaloneSpirv-OpTypeRuntimeArray-04680).
// TARGET: vulkan1.1
// EXPECT: error (?i)runtime.?array|rtarray|last
!out = !spirv.ptr<!spirv.struct<(i32 [0], !spirv.rtarray<f32, stride=4> [4], f32 [64])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.func @main() "None" {
    %v = spirv.Constant 3 : i32
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @out : !out
    %slot = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %slot, %v : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A uniform buffer and a storage buffer of the same shape may share a struct type, but it is decorated Block only once (SPIR-V, Decoration).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpVariable %\S+ Uniform\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xvector<4xf32>, 4>,
      %dst: memref<32xvector<4xf32>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xvector<4xf32>, 4>
      memref.store %v, %dst[%i] : memref<32xvector<4xf32>>
      gpu.return
    }
  }
}

// -----
// A storage buffer of more than 2^32 elements is refused and never wrapped, because maxStorageBufferRange is a 32-bit byte count (Vulkan, Limits).
// TARGET: vulkan1.1
// EXPECT: error (?i)too (large|big|many)|overflow|exceed|32.?bit|4 ?Gi?B|not fit
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<4294967328xf32>,
      %dst: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<4294967328xf32>
      memref.store %v, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}

// -----
// With 64-bit addressing a buffer of more than 2^32 elements is legal and its length is not cut to 32 bits, since an array length may be any integer constant (SPIR-V, OpTypeArray).
// TARGET: opencl2.2
// EXPECT: valid
// HAS: OpMemoryModel Physical64 OpenCL
// LACKS: OpConstant %\S+ 12345\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%dst: memref<4294979641xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.global_id x
      %v = arith.constant 1.0 : f32
      memref.store %v, %dst[%i] : memref<4294979641xf32>
      gpu.return
    }
  }
}

// -----
// The stride written on an array in Function storage is dropped, because that storage class must not be explicitly laid out (VUID-StandaloneSpirv-None-10684).
// TARGET: vulkan1.2
// EXPECT: valid
// LACKS: ArrayStride
!out = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
!tmp = !spirv.ptr<!spirv.array<8 x i32, stride=4>, Function>
spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader], []> {
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.func @main() "None" {
    %tmp = spirv.Variable : !tmp
    %two = spirv.Constant 2 : i32
    %cell = spirv.AccessChain %tmp[%two] : !tmp, i32 -> !spirv.ptr<i32, Function>
    spirv.Store "Function" %cell, %two : i32
    %v = spirv.Load "Function" %cell : i32
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @out : !out
    %slot = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %slot, %v : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @out
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// The stride written on an array in Private storage is dropped, because that storage class must not be explicitly laid out (VUID-StandaloneSpirv-None-10684).
// TARGET: vulkan1.2
// EXPECT: valid
// LACKS: ArrayStride
!out = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
!tmp = !spirv.ptr<!spirv.array<8 x i32, stride=4>, Private>
spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader], []> {
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.GlobalVariable @tmp : !tmp
  spirv.func @main() "None" {
    %tmp = spirv.mlir.addressof @tmp : !tmp
    %two = spirv.Constant 2 : i32
    %cell = spirv.AccessChain %tmp[%two] : !tmp, i32 -> !spirv.ptr<i32, Private>
    spirv.Store "Private" %cell, %two : i32
    %v = spirv.Load "Private" %cell : i32
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @out : !out
    %slot = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %slot, %v : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @out, @tmp
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// One struct used for a buffer and for a Workgroup variable becomes two types, with and without Block and Offset, and the copy between them is converted (VUID-StandaloneSpirv-None-10684).
// TARGET: vulkan1.2
// EXPECT: valid
// HAS: OpMemberDecorate %\S+ 1 Offset 4\b
!pair = !spirv.struct<(f32 [0], i32 [4])>
spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader], []> {
  spirv.GlobalVariable @buf bind(0, 0) : !spirv.ptr<!pair, StorageBuffer>
  spirv.GlobalVariable @tile : !spirv.ptr<!pair, Workgroup>
  spirv.func @main() "None" {
    %b = spirv.mlir.addressof @buf : !spirv.ptr<!pair, StorageBuffer>
    %t = spirv.mlir.addressof @tile : !spirv.ptr<!pair, Workgroup>
    %v = spirv.Load "StorageBuffer" %b : !pair
    spirv.Store "Workgroup" %t, %v : !pair
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @buf, @tile
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// An array in a uniform buffer has a stride that is a multiple of 16, by the extended alignment rule (Vulkan, Standard Buffer Layout).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpVariable %\S+ Uniform\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xf32, 4>,
      %dst: memref<64xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32, 4>
      memref.store %v, %dst[%i] : memref<64xf32>
      gpu.return
    }
  }
}

// -----
// A store into a uniform buffer is refused, because a Block in the Uniform storage class is read-only (VUID-StandaloneSpirv-Uniform-06925).
// TARGET: vulkan1.1
// EXPECT: error (?i)read.?only|uniform
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<64xvector<4xf32>>,
      %dst: memref<32xvector<4xf32>, 4>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<64xvector<4xf32>>
      memref.store %v, %dst[%i] : memref<32xvector<4xf32>, 4>
      gpu.return
    }
  }
}

// -----
// An array of three-float vectors in a storage buffer cannot have stride 12, because such a vector is aligned to 16 bytes (Vulkan, Offset and Stride Assignment).
// TARGET: vulkan1.1
// EXPECT: valid
// LACKS: ArrayStride 12\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xvector<3xf32>>,
      %dst: memref<32xvector<3xf32>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xvector<3xf32>>
      memref.store %v, %dst[%i] : memref<32xvector<3xf32>>
      gpu.return
    }
  }
}
