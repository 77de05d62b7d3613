// RUN: compile-cases %s

// -----
// A stack buffer made inside a loop, in the default memory space, becomes a Function variable at the top of the first block (SPIR-V 2.4, Logical Layout of a Module).
// TARGET: vulkan1.1
// EXPECT: valid
// LACKS: Binding 1\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %c4 = arith.constant 4 : index
      %i = gpu.thread_id x
      scf.for %k = %c0 to %c4 step %c1 {
        %own = memref.alloca() : memref<4xi32>
        %v = memref.load %io[%i] : memref<32xi32>
        memref.store %v, %own[%k] : memref<4xi32>
        %w = memref.load %own[%k] : memref<4xi32>
        %d = arith.addi %w, %w : i32
        memref.store %d, %io[%i] : memref<32xi32>
      }
      gpu.return
    }
  }
}

// -----
// A constant memref.global is compiled into the module as an initialized variable and takes no binding (VUID-StandaloneSpirv-OpVariable-04651).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpConstant %\S+ 107\b
// LACKS: Binding 1\b
module attributes {gpu.container_module} {
  gpu.module @device {
    memref.global "private" constant @primes : memref<4xi32> = dense<[101, 103, 107, 109]>
    gpu.func @main(%dst: memref<4xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [4, 1, 1]>} {
      %i = gpu.thread_id x
      %t = memref.get_global @primes : memref<4xi32>
      %v = memref.load %t[%i] : memref<4xi32>
      memref.store %v, %dst[%i] : memref<4xi32>
      gpu.return
    }
  }
}

// -----
// A CrossWorkgroup memref is refused under Vulkan, which does not allow that storage class (VUID-StandaloneSpirv-None-04643).
// TARGET: vulkan1.1
// EXPECT: error (?i)cross.?workgroup|(memory|address).?space|storage.?class
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xf32, #spirv.storage_class<CrossWorkgroup>>,
      %dst: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32, #spirv.storage_class<CrossWorkgroup>>
      memref.store %v, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}

// -----
// The global and workgroup spaces of the gpu dialect map to a storage buffer and to Workgroup, the storage classes with the same visibility (SPIR-V, Storage Class).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpVariable %\S+ Workgroup
// HAS: OpControlBarrier
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xi32, #gpu.address_space<global>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %tile = memref.alloc() : memref<32xi32, #gpu.address_space<workgroup>>
      %i = gpu.thread_id x
      %last = arith.constant 31 : index
      %j = arith.subi %last, %i : index
      %v = memref.load %io[%i] : memref<32xi32, #gpu.address_space<global>>
      memref.store %v, %tile[%i] : memref<32xi32, #gpu.address_space<workgroup>>
      gpu.barrier
      %w = memref.load %tile[%j] : memref<32xi32, #gpu.address_space<workgroup>>
      memref.store %w, %io[%i] : memref<32xi32, #gpu.address_space<global>>
      gpu.return
    }
  }
}

// -----
// A memory space with no storage class is refused by name, because every pointer type needs a storage class (SPIR-V, OpTypePointer).
// TARGET: vulkan1.1
// EXPECT: error (?i)(memory|address).?space|storage.?class
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %src: memref<32xf32, 42>,
      %dst: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %v = memref.load %src[%i] : memref<32xf32, 42>
      memref.store %v, %dst[%i] : memref<32xf32>
      gpu.return
    }
  }
}

// -----
// A Workgroup memref passed as a kernel argument becomes a variable with no binding and no layout (VUID-StandaloneSpirv-DescriptorSet-06491, VUID-StandaloneSpirv-None-10684).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpVariable %\S+ Workgroup
// LACKS: Binding 1\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %io: memref<32xi32>,
      %tile: memref<32xi32, 3>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %last = arith.constant 31 : index
      %j = arith.subi %last, %i : index
      %v = memref.load %io[%i] : memref<32xi32>
      memref.store %v, %tile[%i] : memref<32xi32, 3>
      gpu.barrier
      %w = memref.load %tile[%j] : memref<32xi32, 3>
      memref.store %w, %io[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// A workgroup attribution becomes a module-scope Workgroup variable with no binding (SPIR-V 2.4; VUID-StandaloneSpirv-DescriptorSet-06491).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpVariable %\S+ Workgroup
// LACKS: Binding 1\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xi32>)
        workgroup(%tile: memref<32xi32, #gpu.address_space<workgroup>>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %last = arith.constant 31 : index
      %j = arith.subi %last, %i : index
      %v = memref.load %io[%i] : memref<32xi32>
      memref.store %v, %tile[%i] : memref<32xi32, #gpu.address_space<workgroup>>
      gpu.barrier
      %w = memref.load %tile[%j] : memref<32xi32, #gpu.address_space<workgroup>>
      memref.store %w, %io[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// Workgroup memory sized by a run-time value is refused, because an array length must be a constant instruction (SPIR-V, OpTypeArray).
// TARGET: vulkan1.1
// EXPECT: error (?i)dynamic|static|constant|run.?time
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %io: memref<32xi32>,
      %n: index) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %tile = memref.alloc(%n) : memref<?xi32, 3>
      %i = gpu.thread_id x
      %last = arith.constant 31 : index
      %j = arith.subi %last, %i : index
      %v = memref.load %io[%i] : memref<32xi32>
      memref.store %v, %tile[%i] : memref<?xi32, 3>
      gpu.barrier
      %w = memref.load %tile[%j] : memref<?xi32, 3>
      memref.store %w, %io[%i] : memref<32xi32>
      gpu.return
    }
  }
}
