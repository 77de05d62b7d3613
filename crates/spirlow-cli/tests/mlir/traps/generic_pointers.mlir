// RUN: compile-cases %s

// -----
// A cast of a storage buffer to Generic is refused under Vulkan, which has neither that storage class nor GenericPointer (VUID-StandaloneSpirv-None-04643).
// TARGET: vulkan1.1
// EXPECT: error (?i)generic|memory.?space|storage.?class
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %buf: memref<32xf32>,
      %dst: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %src = memref.memory_space_cast %buf : memref<32xf32> to memref<32xf32, #spirv.storage_class<Generic>>
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32, #spirv.storage_class<Generic>>
      memref.store %v, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}

// -----
// A checked cast from Generic carries its target storage class as an operand, and the module declares GenericPointer (SPIR-V, OpGenericCastToPtrExplicit).
// TARGET: opencl2.2
// EXPECT: valid
// HAS: OpGenericCastToPtrExplicit %\S+ %\S+ CrossWorkgroup
// HAS: OpCapability GenericPointer
spirv.module Physical64 OpenCL {
  spirv.func @main(%p: !spirv.ptr<i32, CrossWorkgroup>) "None" {
    %any = spirv.PtrCastToGeneric %p : !spirv.ptr<i32, CrossWorkgroup> to !spirv.ptr<i32, Generic>
    %back = spirv.GenericCastToPtrExplicit %any : !spirv.ptr<i32, Generic> to !spirv.ptr<i32, CrossWorkgroup>
    %v = spirv.Constant 9 : i32
    spirv.Store "CrossWorkgroup" %back, %v : i32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @main
}

// -----
// A cast from constant memory to Generic is refused, because the source must be Workgroup, CrossWorkgroup or Function (SPIR-V, OpPtrCastToGeneric).
// TARGET: opencl2.0
// EXPECT: error (?i)generic|constant|storage.?class
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %table: memref<32xf32, #spirv.storage_class<UniformConstant>>,
      %dst: memref<32xf32, #spirv.storage_class<CrossWorkgroup>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %src = memref.memory_space_cast %table : memref<32xf32, #spirv.storage_class<UniformConstant>> to memref<32xf32, #spirv.storage_class<Generic>>
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32, #spirv.storage_class<Generic>>
      memref.store %v, %dst[%i] : memref<32xf32, #spirv.storage_class<CrossWorkgroup>>
      gpu.return
    }
  }
}

// -----
// A Generic pointer as a kernel argument is refused, because kernel pointer arguments must be CrossWorkgroup, Workgroup or UniformConstant (OpenCL SPIR-V Environment, Kernel Arguments).
// TARGET: opencl2.0
// EXPECT: error (?i)generic|(memory|address).?space|storage.?class
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xf32, #spirv.storage_class<Generic>>,
      %dst: memref<32xf32, #spirv.storage_class<CrossWorkgroup>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32, #spirv.storage_class<Generic>>
      memref.store %v, %dst[%i] : memref<32xf32, #spirv.storage_class<CrossWorkgroup>>
      gpu.return
    }
  }
}

// -----
// A global buffer may be cast to Generic and back, and any Generic pointer left in the binary declares GenericPointer (SPIR-V, OpPtrCastToGeneric and OpGenericCastToPtr).
// TARGET: opencl2.0
// EXPECT: valid
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xf32, #spirv.storage_class<CrossWorkgroup>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %any = memref.memory_space_cast %io : memref<32xf32, #spirv.storage_class<CrossWorkgroup>> to memref<32xf32, #spirv.storage_class<Generic>>
      %v = memref.load %any[%i] : memref<32xf32, #spirv.storage_class<Generic>>
      %back = memref.memory_space_cast %any : memref<32xf32, #spirv.storage_class<Generic>> to memref<32xf32, #spirv.storage_class<CrossWorkgroup>>
      %s = arith.addf %v, %v : f32
      memref.store %s, %back[%i] : memref<32xf32, #spirv.storage_class<CrossWorkgroup>>
      gpu.return
    }
  }
}
