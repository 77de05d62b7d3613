// RUN: compile-cases %s

// -----
// Loads and stores through a PhysicalStorageBuffer pointer get an Aligned operand even when the input gives none (VUID-StandaloneSpirv-PhysicalStorageBuffer64-04708).
// TARGET: vulkan1.2
// EXPECT: valid
// HAS: OpLoad .* Aligned 4\b
// HAS: OpStore .* Aligned 4\b
!addr = !spirv.ptr<!spirv.struct<(i64 [0])>, PushConstant>
!cell = !spirv.ptr<f32, PhysicalStorageBuffer>
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [Shader, Int64, PhysicalStorageBufferAddresses], [SPV_KHR_physical_storage_buffer]> {
  spirv.GlobalVariable @addr : !addr
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @addr : !addr
    %slot = spirv.AccessChain %base[%zero] : !addr, i32 -> !spirv.ptr<i64, PushConstant>
    %bits = spirv.Load "PushConstant" %slot : i64
    %p = spirv.ConvertUToPtr %bits : i64 to !cell
    %v = spirv.Load "PhysicalStorageBuffer" %p : f32
    %s = spirv.FMul %v, %v : f32
    spirv.Store "PhysicalStorageBuffer" %p, %s : f32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @addr
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// An Aligned operand of 6 is refused, because an alignment must be a power of two (SPIR-V, Memory Operands).
// TARGET: vulkan1.2
// EXPECT: error (?i)align
!addr = !spirv.ptr<!spirv.struct<(i64 [0])>, PushConstant>
!cell = !spirv.ptr<f32, PhysicalStorageBuffer>
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [Shader, Int64, PhysicalStorageBufferAddresses], [SPV_KHR_physical_storage_buffer]> {
  spirv.GlobalVariable @addr : !addr
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @addr : !addr
    %slot = spirv.AccessChain %base[%zero] : !addr, i32 -> !spirv.ptr<i64, PushConstant>
    %bits = spirv.Load "PushConstant" %slot : i64
    %p = spirv.ConvertUToPtr %bits : i64 to !cell
    %v = spirv.Load "PhysicalStorageBuffer" %p ["Aligned", 6] : f32
    %s = spirv.FMul %v, %v : f32
    spirv.Store "PhysicalStorageBuffer" %p, %s ["Aligned", 6] : f32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @addr
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A module that turns integers into buffer addresses declares PhysicalStorageBufferAddresses and never Addresses, which Vulkan lacks (SPIR-V, OpConvertUToPtr).
// TARGET: vulkan1.2
// EXPECT: valid
// HAS: OpCapability PhysicalStorageBufferAddresses
// LACKS: OpCapability Addresses
!addr = !spirv.ptr<!spirv.struct<(i64 [0])>, PushConstant>
!cell = !spirv.ptr<f32, PhysicalStorageBuffer>
spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.GlobalVariable @addr : !addr
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @addr : !addr
    %slot = spirv.AccessChain %base[%zero] : !addr, i32 -> !spirv.ptr<i64, PushConstant>
    %bits = spirv.Load "PushConstant" %slot : i64
    %p = spirv.ConvertUToPtr %bits : i64 to !cell
    %v = spirv.Load "PhysicalStorageBuffer" %p ["Aligned", 4] : f32
    %s = spirv.FMul %v, %v : f32
    spirv.Store "PhysicalStorageBuffer" %p, %s ["Aligned", 4] : f32
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @addr
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A PhysicalStorageBuffer memref argument is reached through an address, because no OpVariable may have that storage class, and the addressing model is PhysicalStorageBuffer64 (SPIR-V 2.16.1).
// TARGET: vulkan1.2
// EXPECT: valid
// HAS: OpMemoryModel PhysicalStorageBuffer64
// HAS: OpLoad .* Aligned
// HAS: OpStore .* Aligned
// LACKS: OpVariable %\S+ PhysicalStorageBuffer
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xf32, #spirv.storage_class<PhysicalStorageBuffer>>,
      %dst: memref<32xf32, #spirv.storage_class<PhysicalStorageBuffer>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32, #spirv.storage_class<PhysicalStorageBuffer>>
      memref.store %v, %dst[%i] : memref<32xf32, #spirv.storage_class<PhysicalStorageBuffer>>
      gpu.return
    }
  }
}

// -----
// Vector elements behind a PhysicalStorageBuffer memref are accessed with an Aligned operand like scalars (VUID-StandaloneSpirv-PhysicalStorageBuffer64-04708).
// TARGET: vulkan1.2
// EXPECT: valid
// HAS: OpMemoryModel PhysicalStorageBuffer64
// HAS: OpLoad .* Aligned
// HAS: OpStore .* Aligned
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xvector<4xf32>, #spirv.storage_class<PhysicalStorageBuffer>>,
      %dst: memref<32xvector<4xf32>, #spirv.storage_class<PhysicalStorageBuffer>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xvector<4xf32>, #spirv.storage_class<PhysicalStorageBuffer>>
      memref.store %v, %dst[%i] : memref<32xvector<4xf32>, #spirv.storage_class<PhysicalStorageBuffer>>
      gpu.return
    }
  }
}

// -----
// Restrict written on a PhysicalStorageBuffer parameter decorates that OpFunctionParameter and is not joined by Aliased (SPIR-V 2.18.2).
// TARGET: vulkan1.2
// EXPECT: valid
// HAS: OpDecorate %\S+ Restrict\b
// LACKS: OpDecorate %\S+ Aliased\b
!addr = !spirv.ptr<!spirv.struct<(i64 [0])>, PushConstant>
!cell = !spirv.ptr<f32, PhysicalStorageBuffer>
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [Shader, Int64, PhysicalStorageBufferAddresses], [SPV_KHR_physical_storage_buffer]> {
  spirv.GlobalVariable @addr : !addr
  spirv.func @square(%p: !cell {spirv.decoration = #spirv.decoration<Restrict>}) "DontInline" {
    %v = spirv.Load "PhysicalStorageBuffer" %p ["Aligned", 4] : f32
    %s = spirv.FMul %v, %v : f32
    spirv.Store "PhysicalStorageBuffer" %p, %s ["Aligned", 4] : f32
    spirv.Return
  }
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @addr : !addr
    %slot = spirv.AccessChain %base[%zero] : !addr, i32 -> !spirv.ptr<i64, PushConstant>
    %bits = spirv.Load "PushConstant" %slot : i64
    %p = spirv.ConvertUToPtr %bits : i64 to !cell
    spirv.FunctionCall @square(%p) : (!cell) -> ()
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @addr
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A PhysicalStorageBuffer parameter must say whether it aliases: exactly one of Aliased and Restrict (SPV_KHR_physical_storage_buffer; LLVM enforces the same).
// TARGET: vulkan1.2
// EXPECT: error (?i)alias|restrict
!addr = !spirv.ptr<!spirv.struct<(i64 [0])>, PushConstant>
!cell = !spirv.ptr<f32, PhysicalStorageBuffer>
spirv.module PhysicalStorageBuffer64 GLSL450 requires #spirv.vce<v1.5, [Shader, Int64, PhysicalStorageBufferAddresses], [SPV_KHR_physical_storage_buffer]> {
  spirv.GlobalVariable @addr : !addr
  spirv.func @square(%p: !cell) "None" {
    %v = spirv.Load "PhysicalStorageBuffer" %p ["Aligned", 4] : f32
    %s = spirv.FMul %v, %v : f32
    spirv.Store "PhysicalStorageBuffer" %p, %s ["Aligned", 4] : f32
    spirv.Return
  }
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @addr : !addr
    %slot = spirv.AccessChain %base[%zero] : !addr, i32 -> !spirv.ptr<i64, PushConstant>
    %bits = spirv.Load "PushConstant" %slot : i64
    %p = spirv.ConvertUToPtr %bits : i64 to !cell
    spirv.FunctionCall @square(%p) : (!cell) -> ()
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @addr
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}
