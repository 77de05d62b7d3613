// RUN: compile-cases %s

// -----
// Passing a buffer to a function needs either inlining or VariablePointersStorageBuffer, and the parameter type must equal the type of the variable (SPIR-V 2.16.1, logical pointer operands of OpFunctionCall).
// TARGET: vulkan1.1
// EXPECT: valid
module attributes {gpu.container_module} {
  gpu.module @device {
    func.func @square(%m: memref<32xf32>, %i: index) {
      %v = memref.load %m[%i] : memref<32xf32>
      %s = arith.mulf %v, %v : f32
      memref.store %s, %m[%i] : memref<32xf32>
      return
    }
    gpu.func @main(%io: memref<32xf32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      func.call @square(%io, %i) : (memref<32xf32>, index) -> ()
      gpu.return
    }
  }
}

// -----
// Calling an entry point is refused, because no function may be the target of both OpEntryPoint and OpFunctionCall (SPIR-V 2.16.1).
// TARGET: vulkan1.1
// EXPECT: error (?i)entry.?point|kernel
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @inner() "None" {
    spirv.Return
  }
  spirv.func @main() "None" {
    spirv.FunctionCall @inner() : () -> ()
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @inner
  spirv.ExecutionMode @inner "LocalSize", 1, 1, 1
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// Two functions that call each other are refused, because OpenCL also forbids cycles in the call graph of an entry point (OpenCL SPIR-V Environment, Validation Rules).
// TARGET: opencl2.2
// EXPECT: error (?i)recurs|cycl|calls itself
module attributes {gpu.container_module} {
  gpu.module @device {
    func.func @ping(%n: i32) -> i32 {
      %one = arith.constant 1 : i32
      %more = arith.cmpi sgt, %n, %one : i32
      %r = scf.if %more -> i32 {
        %m = arith.subi %n, %one : i32
        %a = func.call @pong(%m) : (i32) -> i32
        %p = arith.muli %a, %n : i32
        scf.yield %p : i32
      } else {
        scf.yield %one : i32
      }
      return %r : i32
    }
    func.func @pong(%n: i32) -> i32 {
      %one = arith.constant 1 : i32
      %more = arith.cmpi sgt, %n, %one : i32
      %r = scf.if %more -> i32 {
        %m = arith.subi %n, %one : i32
        %a = func.call @ping(%m) : (i32) -> i32
        %p = arith.muli %a, %n : i32
        scf.yield %p : i32
      } else {
        scf.yield %one : i32
      }
      return %r : i32
    }
    gpu.func @main(%io: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %n = memref.load %io[%i] : memref<32xi32>
      %r = func.call @ping(%n) : (i32) -> i32
      memref.store %r, %io[%i] : memref<32xi32>
      gpu.return
    }
  }
}

// -----
// A function with two results is packed or inlined, because OpTypeFunction has a single return type (SPIR-V, OpTypeFunction).
// TARGET: vulkan1.1
// EXPECT: valid
module attributes {gpu.container_module} {
  gpu.module @device {
    func.func @by_seven(%n: i32) -> (i32, i32) {
      %d = arith.constant 7 : i32
      %q = arith.divui %n, %d : i32
      %r = arith.remui %n, %d : i32
      return %q, %r : i32, i32
    }
    gpu.func @main(%io: memref<32xi32>) kernel
        attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
      %i = gpu.thread_id x
      %n = memref.load %io[%i] : memref<32xi32>
      %q, %r = func.call @by_seven(%n) : (i32) -> (i32, i32)
      %s = arith.xori %q, %r : i32
      memref.store %s, %io[%i] : memref<32xi32>
      gpu.return
    }
  }
}
