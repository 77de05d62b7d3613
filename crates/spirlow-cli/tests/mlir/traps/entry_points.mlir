// RUN: compile-cases %s

// -----
// Names made up for lowered arguments must not collide with symbols of the input, since names carry no meaning in a binary (SPIR-V, OpName).
// TARGET: vulkan1.1
// EXPECT: valid
module attributes {gpu.container_module} {
  gpu.module @device {
    func.func @main_arg_0(%n: i32) -> i32 {
      %r = arith.addi %n, %n : i32
      return %r : i32
    }
    gpu.func @main(%io: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %n = memref.load %io[%i] : memref<32xi32>
      %r = func.call @main_arg_0(%n) : (i32) -> i32
      memref.store %r, %io[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// A Vulkan kernel that gives no workgroup size is refused, because a GLCompute entry point needs LocalSize, LocalSizeId or WorkgroupSize (VUID-StandaloneSpirv-None-10685).
// TARGET: vulkan1.1
// EXPECT: error (?i)work.?group.?size|local.?size
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xf32>,
      %dst: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32>
      memref.store %v, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}

// -----
// A subgroup size hint must not become the SubgroupSize execution mode under Vulkan, because that mode needs the SubgroupDispatch capability, which Vulkan does not have (Vulkan, SPIR-V Environment, Capabilities).
// TARGET: vulkan1.1
// EXPECT: valid
// LACKS: OpExecutionMode %\S+ SubgroupSize
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xf32>,
      %dst: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1], subgroup_size = 32>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32>
      memref.store %v, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}

// -----
// From SPIR-V 1.4 a Private or StorageBuffer variable touched two calls below the entry point belongs in its interface (SPIR-V, OpEntryPoint).
// TARGET: vulkan1.2
// EXPECT: valid
!out = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader], []> {
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.GlobalVariable @seed : !spirv.ptr<i32, Private>
  spirv.func @leaf() "None" {
    %p = spirv.mlir.addressof @seed : !spirv.ptr<i32, Private>
    %v = spirv.Load "Private" %p : i32
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @out : !out
    %slot = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %slot, %v : i32
    spirv.Return
  }
  spirv.func @middle() "None" {
    spirv.FunctionCall @leaf() : () -> ()
    spirv.Return
  }
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    %p = spirv.mlir.addressof @seed : !spirv.ptr<i32, Private>
    %v = spirv.Constant 11 : i32
    spirv.Store "Private" %p, %v : i32
    spirv.FunctionCall @middle() : () -> ()
    spirv.Return
  }
}

// -----
// A built-in read only by a callee is still listed on OpEntryPoint, because the interface covers the whole static call tree (SPIR-V, OpEntryPoint).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: BuiltIn LocalInvocation
// HAS: OpEntryPoint GLCompute %\S+ "main" %
module attributes {gpu.container_module} {
  gpu.module @device {
    func.func @lane() -> index {
      %t = gpu.thread_id x
      return %t : index
    }
    gpu.func @main(%dst: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = func.call @lane() : () -> index
      %v = arith.index_cast %i : index to i32
      memref.store %v, %dst[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// The interface list must agree with the version in the header: only Input and Output variables before SPIR-V 1.4, every global used from 1.4 on (SPIR-V, OpEntryPoint).
// TARGET: vulkan1.2
// EXPECT: valid
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xf32>,
      %dst: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32>
      memref.store %v, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}

// -----
// Two kernels that each allocate workgroup memory and call one function both list what they reach, and nothing twice (SPIR-V 1.4+, OpEntryPoint).
// TARGET: vulkan1.3
// EXPECT: valid
// HAS: OpEntryPoint GLCompute %\S+ "flip_f32"
// HAS: OpEntryPoint GLCompute %\S+ "flip_i32"
// HAS: OpVariable %\S+ Workgroup
module attributes {gpu.container_module} {
  gpu.module @device {
    func.func @mirror() -> index {
      %t = gpu.thread_id x
      %last = arith.constant 31 : index
      %m = arith.subi %last, %t : index
      return %m : index
    }
    gpu.func @flip_f32(%io: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %tile = memref.alloc() : memref<32xf32, 3>
      %i = gpu.thread_id x
      %v = memref.load %io[%i] : memref<32xf32>
      memref.store %v, %tile[%i] : memref<32xf32, 3>
      gpu.barrier
      %j = func.call @mirror() : () -> index
      %w = memref.load %tile[%j] : memref<32xf32, 3>
      memref.store %w, %io[%i] : memref<32xf32>
      gpu.return
    }
    gpu.func @flip_i32(%io: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %tile = memref.alloc() : memref<32xi32, 3>
      %i = gpu.thread_id x
      %v = memref.load %io[%i] : memref<32xi32>
      memref.store %v, %tile[%i] : memref<32xi32, 3>
      gpu.barrier
      %j = func.call @mirror() : () -> index
      %w = memref.load %tile[%j] : memref<32xi32, 3>
      memref.store %w, %io[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// A hand-written spirv.EntryPoint that omits a buffer it uses is completed, since SPIR-V 1.4 and later require every global in the call tree to be listed (SPIR-V, OpEntryPoint).
// TARGET: vulkan1.3
// EXPECT: valid
// HAS: OpEntryPoint GLCompute %\S+ "main" %
!out = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader], []> {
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
