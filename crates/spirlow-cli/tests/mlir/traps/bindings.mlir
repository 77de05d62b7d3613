// RUN: compile-cases %s

// -----
// For an array of storage buffers the element struct gets Block and the outer array gets no stride (VUID-StandaloneSpirv-Uniform-06807, SPIR-V 2.16.2).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpDecorate %\S+ Block
// LACKS: ArrayStride
!bufs = !spirv.ptr<!spirv.array<3 x !spirv.struct<(i32 [0])>>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @bufs bind(0, 0) : !bufs
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %two = spirv.Constant 2 : i32
    %base = spirv.mlir.addressof @bufs : !bufs
    %slot = spirv.AccessChain %base[%two, %zero] : !bufs, i32, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %slot, %two : i32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A uniform buffer and a storage buffer used by one kernel on the same binding are refused, because a binding has one descriptor type (Vulkan, DescriptorSet and Binding Assignment).
// TARGET: vulkan1.1
// EXPECT: error (?i)binding
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xvector<4xf32>, 4> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 3)>},
      %dst: memref<64xvector<4xf32>> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 3)>}) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xvector<4xf32>, 4>
      memref.store %v, %dst[%i] : memref<64xvector<4xf32>>
      gpu.return
    }
  }
}

// -----
// Two arguments on one binding are the same memory, so they are decorated Aliased or merged into one variable, because distinct declarations are otherwise assumed not to alias (SPIR-V 2.18.2).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpDecorate %\S+ Aliased|OpBitcast
// LACKS: Binding 2\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %as_float: memref<32xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>},
      %as_int: memref<32xi32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0)>},
      %dst: memref<32xi32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %old = memref.load %as_float[%i] : memref<32xf32>
      %new = arith.addf %old, %old : f32
      memref.store %new, %as_float[%i] : memref<32xf32>
      %bits = memref.load %as_int[%i] : memref<32xi32>
      memref.store %bits, %dst[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// A used StorageBuffer variable with no set and binding is refused, because Vulkan requires both decorations (VUID-StandaloneSpirv-UniformConstant-06677).
// TARGET: vulkan1.1
// EXPECT: error (?i)bind|descriptor
!out = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @out : !out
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
