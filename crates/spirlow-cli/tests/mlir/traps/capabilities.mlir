// RUN: compile-cases %s

// -----
// Half floats read from a buffer and multiplied need both a 16-bit storage capability and Float16 (SPV_KHR_16bit_storage).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpCapability StorageBuffer16BitAccess
module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader, Float16, StorageBuffer16BitAccess], [SPV_KHR_16bit_storage, SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xf16>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %io[%i] : memref<32xf16>
      %s = arith.mulf %v, %v : f16
      memref.store %s, %io[%i] : memref<32xf16>
      gpu.return
    }
  }
}

// -----
// A subgroup xor reduction is expressible with GroupNonUniformArithmetic (SPIR-V, OpGroupNonUniformBitwiseXor).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpCapability GroupNonUniform
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %io[%i] : memref<32xi32>
      %r = gpu.subgroup_reduce xor %v : (i32) -> i32
      memref.store %r, %io[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// A module whose written requirements omit Float64 but which uses doubles is refused, because a capability must be declared before it is used (SPIR-V 2.16.1).
// TARGET: vulkan1.1
// EXPECT: error (?i)float64|capabilit
!out = !spirv.ptr<!spirv.struct<(f64 [0])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>
} {
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.func @main() "None" {
    %v = spirv.Constant 0.1 : f64
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @out : !out
    %slot = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<f64, StorageBuffer>
    spirv.Store "StorageBuffer" %slot, %v : f64
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A 64-bit atomic declares Int64Atomics, which Int64 alone does not give (SPIR-V, Capability).
// TARGET: vulkan1.2
// EXPECT: valid
// HAS: OpCapability Int64Atomics
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%total: memref<1xi64>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %v = arith.constant 4 : i64
      %old = memref.atomic_rmw addi %v, %total[%c0] : (i64, memref<1xi64>) -> i64
      gpu.return
    }
  }
}

// -----
// An imported function makes the module declare Linkage, which the LinkageAttributes decoration needs (SPIR-V, Decoration).
// TARGET: opencl2.2
// EXPECT: valid
// HAS: OpCapability Linkage
// HAS: LinkageAttributes "noise" Import
spirv.module Physical64 OpenCL {
  spirv.func @noise(%seed: i32) -> i32 "None" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_name = "noise", linkage_type = <Import>>
  }
  spirv.func @main(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %v = spirv.Load "CrossWorkgroup" %p : i32
    %r = spirv.FunctionCall @noise(%v) : (i32) -> i32
    spirv.Store "CrossWorkgroup" %p, %r : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @main
}

// -----
// Choosing between two buffers at run time declares the full VariablePointers capability or selects the loaded values, because VariablePointersStorageBuffer only allows pointers into one structure (SPIR-V 2.16.1).
// TARGET: vulkan1.1
// EXPECT: valid
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %even: memref<32xf32>,
      %odd: memref<32xf32>,
      %dst: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %g = gpu.block_id x
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %low = arith.andi %g, %c1 : index
      %pick = arith.cmpi eq, %low, %c0 : index
      %src = arith.select %pick, %even, %odd : memref<32xf32>
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32>
      memref.store %v, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}

// -----
// Device scope under the Vulkan memory model declares VulkanMemoryModelDeviceScope as well as VulkanMemoryModel (SPV_KHR_vulkan_memory_model).
// TARGET: vulkan1.2
// EXPECT: valid
// HAS: OpCapability VulkanMemoryModelDeviceScope
!out = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
spirv.module Logical Vulkan {
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @out : !out
    %slot = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<i32, StorageBuffer>
    %old = spirv.AtomicIIncrement <Device> <None> %slot : !spirv.ptr<i32, StorageBuffer>
    spirv.Return
  }
}

// -----
// A reduction over the workgroup goes through shared memory and barriers, because Vulkan limits non-uniform group operations to Subgroup scope (VUID-StandaloneSpirv-None-04642).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpControlBarrier
// LACKS: OpCapability Kernel
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %io[%i] : memref<32xf32>
      %r = gpu.all_reduce add %v {} : (f32) -> f32
      memref.store %r, %io[%i] : memref<32xf32>
      gpu.return
    }
  }
}
