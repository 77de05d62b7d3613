// RUN: compile-cases %s

// -----
// A guard written as a plain conditional branch gets an OpSelectionMerge, because shaders need structured control flow (SPIR-V 2.11).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpSelectionMerge
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%io: memref<20xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %n = arith.constant 20 : index
      %outside = arith.cmpi sge, %i, %n : index
      cf.cond_br %outside, ^leave, ^work
    ^leave:
      gpu.return
    ^work:
      %v = memref.load %io[%i] : memref<20xf32>
      %s = arith.addf %v, %v : f32
      memref.store %s, %io[%i] : memref<20xf32>
      gpu.return
    }
  }
}

// -----
// A loop that runs zero times yields its initial value 77, which must not come from a variable that was never stored, since its contents are undefined (SPIR-V, OpVariable).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpConstant %\S+ 77\b
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(
      %counts: memref<32xi32>,
      %dst: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %lo = arith.constant 0 : i32
      %by = arith.constant 1 : i32
      %start = arith.constant 77 : i32
      %hi = memref.load %counts[%i] : memref<32xi32>
      %hash = scf.for %k = %lo to %hi step %by iter_args(%h = %start) -> (i32) : i32 {
        %sq = arith.muli %h, %h : i32
        %mix = arith.xori %sq, %k : i32
        scf.yield %mix : i32
      }
      memref.store %hash, %dst[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// An unsigned scf.for compares its bounds as unsigned, because the opcode and not the type decides signedness (SPIR-V, OpULessThan).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpU(Less|Greater)Than
module attributes {gpu.container_module} {
  gpu.module @device {
    gpu.func @main(%io: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %lo = arith.constant 0 : i32
      %by = arith.constant 268435456 : i32
      %hi = memref.load %io[%i] : memref<32xi32>
      scf.for unsigned %k = %lo to %hi step %by : i32 {
        memref.store %k, %io[%i] : memref<32xi32>
      }
      gpu.return
    }
  }
}
