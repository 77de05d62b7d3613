// RUN: compile-cases %s

// -----
// A global written after the function that uses it is emitted before it, because globals precede all functions in a binary (SPIR-V 2.4).
// TARGET: vulkan1.1
// EXPECT: valid
!out = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.func @main() "None" {
    %v = spirv.Constant 3 : i32
    %zero = spirv.Constant 0 : i32
    %base = spirv.mlir.addressof @out : !out
    %slot = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<i32, StorageBuffer>
    spirv.Store "StorageBuffer" %slot, %v : i32
    spirv.Return
  }
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// Each loop keeps its own control mask through writing and reading, since the mask is an operand of that loop's OpLoopMerge (SPIR-V, OpLoopMerge).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpLoopMerge %\S+ %\S+ DontUnroll
// HAS: OpLoopMerge %\S+ %\S+ Unroll
!out = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %base = spirv.mlir.addressof @out : !out
    %slot = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<i32, StorageBuffer>
    %n = spirv.Load "StorageBuffer" %slot : i32
    spirv.mlir.loop {
      spirv.Branch ^head(%zero : i32)
    ^head(%i: i32):
      %go = spirv.SLessThan %i, %n : i32
      spirv.BranchConditional %go, ^body, ^done
    ^body:
      spirv.mlir.loop control(DontUnroll) {
        spirv.Branch ^headj(%zero : i32)
      ^headj(%j: i32):
        %goj = spirv.SLessThan %j, %i : i32
        spirv.BranchConditional %goj, ^stepj, ^donej
      ^stepj:
        %oldj = spirv.AtomicIAdd <Device> <None> %slot, %j : !spirv.ptr<i32, StorageBuffer>
        %nextj = spirv.IAdd %j, %one : i32
        spirv.Branch ^headj(%nextj : i32)
      ^donej:
        spirv.mlir.merge
      }
      spirv.mlir.loop control(Unroll) {
        spirv.Branch ^headk(%zero : i32)
      ^headk(%k: i32):
        %gok = spirv.SLessThan %k, %i : i32
        spirv.BranchConditional %gok, ^stepk, ^donek
      ^stepk:
        %oldk = spirv.AtomicXor <Device> <None> %slot, %k : !spirv.ptr<i32, StorageBuffer>
        %nextk = spirv.IAdd %k, %one : i32
        spirv.Branch ^headk(%nextk : i32)
      ^donek:
        spirv.mlir.merge
      }
      spirv.Branch ^step
    ^step:
      %next = spirv.IAdd %i, %one : i32
      spirv.Branch ^head(%next : i32)
    ^done:
      spirv.mlir.merge
    }
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// Under OpenCL an si32 is written with signedness 0, which kernels require of every OpTypeInt (SPIR-V 2.16.3).
// TARGET: opencl2.2
// EXPECT: valid
// LACKS: OpTypeInt 32 1\b
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Kernel, Addresses], []> {
  spirv.func @main(%p: !spirv.ptr<si32, CrossWorkgroup>) "None" {
    %v = spirv.Load "CrossWorkgroup" %p : si32
    %n = spirv.SNegate %v : si32
    spirv.Store "CrossWorkgroup" %p, %n : si32
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @main
}

// -----
// Vectors of i32 and of ui32 share one OpTypeVector, because a non-aggregate type must not be declared twice (SPIR-V 2.8).
// TARGET: vulkan1.1
// EXPECT: valid
!out = !spirv.ptr<!spirv.struct<(vector<2xi32> [0], vector<2xui32> [8])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @out bind(0, 0) : !out
  spirv.func @main() "None" {
    %zero = spirv.Constant 0 : i32
    %one = spirv.Constant 1 : i32
    %base = spirv.mlir.addressof @out : !out
    %a = spirv.AccessChain %base[%zero] : !out, i32 -> !spirv.ptr<vector<2xi32>, StorageBuffer>
    %b = spirv.AccessChain %base[%one] : !out, i32 -> !spirv.ptr<vector<2xui32>, StorageBuffer>
    %x = spirv.Constant dense<[1, 2]> : vector<2xi32>
    %y = spirv.Constant dense<[3, 4]> : vector<2xui32>
    spirv.Store "StorageBuffer" %a, %x : vector<2xi32>
    spirv.Store "StorageBuffer" %b, %y : vector<2xui32>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// Volatile written on a buffer variable reaches the binary, since it forbids removing or merging accesses (SPIR-V, Decoration).
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: Decorate .*Volatile
!out = !spirv.ptr<!spirv.struct<(i32 [0])>, StorageBuffer>
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader], []> {
  spirv.GlobalVariable @out bind(0, 0) {volatile} : !out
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
