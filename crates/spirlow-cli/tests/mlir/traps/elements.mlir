// RUN: compile-cases %s

// -----
// A bf16 element takes two bytes in its buffer and is multiplied in a wider type, because core SPIR-V has no bfloat16 and SPV_KHR_bfloat16 gives it no OpFMul (SPV_KHR_bfloat16, validation rules).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: ArrayStride 2\b|OpShift|OpBitField
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xbf16>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %k = arith.constant 1.5 : bf16
      %v = memref.load %io[%i] : memref<32xbf16>
      %s = arith.mulf %v, %k : bf16
      memref.store %s, %io[%i] : memref<32xbf16>
      gpu.return
    }
  }
}

// -----
// A buffer of boolean vectors is stored as integers, because OpTypeBool cannot live in externally visible storage (SPIR-V, OpTypeBool).
// TARGET: vulkan1.1
// EXPECT: valid
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xvector<4xi1>>,
      %dst: memref<32xvector<4xi1>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xvector<4xi1>>
      memref.store %v, %dst[%i] : memref<32xvector<4xi1>>
      gpu.return
    }
  }
}

// -----
// Double arithmetic on a device without Float64 is refused and never narrowed, because a 64-bit OpTypeFloat needs that capability (SPIR-V, Capability).
// TARGET: vulkan1.1
// EXPECT: error (?i)f64|float64|64.?bit|double
module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xf64>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %io[%i] : memref<32xf64>
      %s = arith.mulf %v, %v : f64
      memref.store %s, %io[%i] : memref<32xf64>
      gpu.return
    }
  }
}

// -----
// Shorts in a private array on a device without Int16 are written without atomics, which Vulkan forbids on Function storage (VUID-StandaloneSpirv-None-04686).
// TARGET: vulkan1.1
// EXPECT: valid
// LACKS: OpTypeInt 16\b
// LACKS: OpAtomic
module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %own = memref.alloca() : memref<32xi16, 6>
      %i = gpu.thread_id x
      %v = memref.load %io[%i] : memref<32xi32>
      %n = arith.trunci %v : i32 to i16
      memref.store %n, %own[%i] : memref<32xi16, 6>
      %m = memref.load %own[%i] : memref<32xi16, 6>
      %w = arith.extsi %m : i16 to i32
      memref.store %w, %io[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// A buffer of i1 is stored as integers, because OpTypeBool cannot live in externally visible storage (SPIR-V, OpTypeBool).
// TARGET: vulkan1.1
// EXPECT: valid
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xi1>,
      %dst: memref<32xi1>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xi1>
      memref.store %v, %dst[%i] : memref<32xi1>
      gpu.return
    }
  }
}

// -----
// A buffer of i1 on a device without 8-bit storage is packed into 32-bit words with atomics whose semantics Vulkan accepts (SPIR-V, OpTypeBool; VUID-StandaloneSpirv-MemorySemantics-10870).
// TARGET: vulkan1.1
// EXPECT: valid
// LACKS: OpTypeInt 8\b
module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xi1>,
      %dst: memref<32xi1>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xi1>
      memref.store %v, %dst[%i] : memref<32xi1>
      gpu.return
    }
  }
}

// -----
// A byte of 0xF0 converts to 240.0 even when bytes are emulated in 32-bit words, because OpConvertUToF reads all the bits of its operand (SPIR-V, OpConvertUToF).
// TARGET: vulkan1.1
// EXPECT: valid
// LACKS: OpTypeInt 8\b
module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xi8>,
      %dst: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %b = memref.load %src[%i] : memref<32xi8>
      %f = arith.uitofp %b : i8 to f32
      memref.store %f, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}

// -----
// An unsigned comparison of emulated bytes looks only at their low 8 bits, because OpULessThan compares whole 32-bit operands (SPIR-V, OpULessThan).
// TARGET: vulkan1.1
// EXPECT: valid
// LACKS: OpTypeInt 8\b
module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xi8>,
      %dst: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %b = memref.load %src[%i] : memref<32xi8>
      %limit = arith.constant 200 : i8
      %low = arith.cmpi ult, %b, %limit : i8
      %r = arith.extui %low : i1 to i32
      memref.store %r, %dst[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// Bytes in workgroup memory on a device without Int8 are kept in 32-bit words without races, and any atomic used names a storage class with its ordering (VUID-StandaloneSpirv-MemorySemantics-10870).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpVariable %\S+ Workgroup
// LACKS: OpTypeInt 8\b
module attributes {
  gpu.container_module,
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], [SPV_KHR_storage_buffer_storage_class]>, #spirv.resource_limits<>>
} {
  gpu.module @device {
    gpu.func @main(
      %io: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %tile = memref.alloc() : memref<32xi8, 3>
      %i = gpu.thread_id x
      %last = arith.constant 31 : index
      %j = arith.subi %last, %i : index
      %v = memref.load %io[%i] : memref<32xi32>
      %n = arith.trunci %v : i32 to i8
      memref.store %n, %tile[%i] : memref<32xi8, 3>
      gpu.barrier
      %m = memref.load %tile[%j] : memref<32xi8, 3>
      %w = arith.extui %m : i8 to i32
      memref.store %w, %io[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// A one-lane vector becomes a scalar, because OpTypeVector needs at least two components (SPIR-V, OpTypeVector).
// TARGET: vulkan1.1
// EXPECT: valid
// LACKS: OpTypeVector %\S+ 1\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xvector<1xf32>>,
      %dst: memref<32xvector<2xi16>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xvector<1xf32>>
      %h = vector.bitcast %v : vector<1xf32> to vector<2xi16>
      memref.store %h, %dst[%i] : memref<32xvector<2xi16>>
      gpu.return
    }
  }
}

// -----
// Eight-lane vectors are split under Vulkan, because they need the Vector16 capability, which only kernels have (SPIR-V 2.16.1, vector types).
// TARGET: vulkan1.1
// EXPECT: valid
// LACKS: OpTypeVector %\S+ 8\b
// LACKS: OpCapability Vector16
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xvector<8xf32>>,
      %dst: memref<32xvector<8xf32>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xvector<8xf32>>
      memref.store %v, %dst[%i] : memref<32xvector<8xf32>>
      gpu.return
    }
  }
}

// -----
// An integer power is expanded into multiplications, because the OpenCL extended instruction set has only floating-point powers (OpenCL.std, math instructions).
// TARGET: opencl2.2
// EXPECT: valid
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %three = arith.constant 3 : i32
      %v = memref.load %io[%i] : memref<32xi32>
      %p = math.ipowi %three, %v : i32
      memref.store %p, %io[%i] : memref<32xi32>
      gpu.return
    }
  }
}
