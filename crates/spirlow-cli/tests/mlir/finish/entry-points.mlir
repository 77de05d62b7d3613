// Entry points: their modes, their call graphs and their interface lists.
// RUN: compile-cases %s
// TARGET: vulkan1.3

// -----
// Before SPIR-V 1.4, the list has the inputs of the whole call graph.
// EXPECT: valid
// HAS: "main" %id$
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @v : !spirv.ptr<i32, Private>
  spirv.GlobalVariable @id built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  spirv.GlobalVariable @unused : !spirv.ptr<i32, Private>
  spirv.func @leaf() "None" {
    %v = spirv.mlir.addressof @v : !spirv.ptr<i32, Private>
    %id = spirv.mlir.addressof @id : !spirv.ptr<i32, Input>
    spirv.Return
  }
  spirv.func @middle() "None" {
    spirv.FunctionCall @leaf() : () -> ()
    spirv.Return
  }
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.FunctionCall @middle() : () -> ()
    spirv.Return
  }
}

// -----
// From 1.4, it has every variable that is used.
// EXPECT: valid
// HAS: "main" %v %id$
spirv.module Logical GLSL450 requires #spirv.vce<v1.4, [Shader], []> {
  spirv.GlobalVariable @v : !spirv.ptr<i32, Private>
  spirv.GlobalVariable @id built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
  spirv.GlobalVariable @unused : !spirv.ptr<i32, Private>
  spirv.func @leaf() "None" {
    %v = spirv.mlir.addressof @v : !spirv.ptr<i32, Private>
    %id = spirv.mlir.addressof @id : !spirv.ptr<i32, Input>
    spirv.Return
  }
  spirv.func @middle() "None" {
    spirv.FunctionCall @leaf() : () -> ()
    spirv.Return
  }
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.FunctionCall @middle() : () -> ()
    spirv.Return
  }
}

// -----
// A written list is brought into line with the version.
// EXPECT: valid
// HAS: "main"$
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @v : !spirv.ptr<i32, Private>
  spirv.func @main() "None" {
    %v = spirv.mlir.addressof @v : !spirv.ptr<i32, Private>
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main, @v, @v
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// Recursion is refused with its cycle.
// EXPECT: error @ping -> @pong -> @ping
spirv.module Logical GLSL450 {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.FunctionCall @ping() : () -> ()
    spirv.Return
  }
  spirv.func @ping() "None" {
    spirv.FunctionCall @pong() : () -> ()
    spirv.Return
  }
  spirv.func @pong() "None" {
    spirv.FunctionCall @ping() : () -> ()
    spirv.Return
  }
}

// -----
// So is a function that calls itself.
// EXPECT: error @again -> @again
spirv.module Logical GLSL450 {
  spirv.func @again() "None" {
    spirv.FunctionCall @again() : () -> ()
    spirv.Return
  }
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.FunctionCall @again() : () -> ()
    spirv.Return
  }
}

// -----
// An entry point is not called.
// EXPECT: error cannot be called
spirv.module Logical GLSL450 {
  spirv.func @inner() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.FunctionCall @inner() : () -> ()
    spirv.Return
  }
}

// -----
// It is declared once.
// EXPECT: error repeats
spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// It has no arguments.
// EXPECT: error has arguments
spirv.module Logical GLSL450 {
  spirv.func @main(%x: i32) "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// It returns nothing.
// EXPECT: error cannot return
spirv.module Logical GLSL450 {
  spirv.func @main() -> i32 "None" {
    %x = spirv.Constant 0 : i32
    spirv.ReturnValue %x : i32
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// It is a compute shader.
// EXPECT: error must be GLCompute
spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "Kernel" @main
}

// -----
// It has a workgroup size.
// EXPECT: error no workgroup size
spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
}

// -----
// Which is not empty.
// EXPECT: error workgroup size
spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 0, 1, 1
}

// -----
// And has three dimensions.
// EXPECT: error number of values
spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32
}

// -----
// And is given once.
// EXPECT: error repeats or contradicts
spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
  spirv.ExecutionMode @main "LocalSize", 64, 1, 1
}

// -----
// A written entry point and an ABI that agree give one.
// EXPECT: valid
// HAS: LocalSize 32 1 1
spirv.module Logical GLSL450 {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// They must agree.
// EXPECT: error conflicts
spirv.module Logical GLSL450 {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 64, 1, 1
}

// -----
// A mode belongs to an entry point.
// EXPECT: error must name a function that is an entry point
spirv.module Logical GLSL450 {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
  spirv.func @other() "None" {
    spirv.Return
  }
  spirv.ExecutionMode @other "LocalSize", 32, 1, 1
}

// -----
// And to compute shaders.
// EXPECT: error OriginUpperLeft
spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
  spirv.ExecutionMode @main "OriginUpperLeft"
}

// -----
// A float control declares its capability.
// EXPECT: valid
// HAS: OpCapability DenormPreserve
spirv.module Logical GLSL450 {
  spirv.func @main() "None" {
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
  spirv.ExecutionMode @main "DenormPreserve", 32
}

// -----
// A kernel keeps special floats where the environment lists the capability.
// EXPECT: valid
// HAS: %main SignedZeroInfNanPreserve 32
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.4, [Shader, SignedZeroInfNanPreserve], []>, #spirv.resource_limits<>>} {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    %x = spirv.Constant 1.0 : f32
    spirv.Return
  }
}

// -----
// A broadcast from a computed lane raises the version.
// EXPECT: valid
// HAS: Version: 1.5
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.6, [Shader, GroupNonUniformBallot], []>, #spirv.resource_limits<>>} {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    %n = spirv.Undef : i32
    %x = spirv.GroupNonUniformBroadcast <Subgroup> %n, %n : i32, i32
    spirv.Return
  }
}

// -----
// SPIR-V 1.6 has no fork with one target.
// EXPECT: error removed after SPIR-V 1.5
spirv.module Logical GLSL450 requires #spirv.vce<v1.6, [Shader], []> {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    %c = spirv.Undef : i1
    spirv.mlir.selection {
      spirv.BranchConditional %c, ^merge, ^merge
    ^merge:
      spirv.mlir.merge
    }
    spirv.Return
  }
}

// -----
// A written limit on invocations holds.
// EXPECT: error limit of 16 invocations
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<max_compute_workgroup_invocations = 16>>} {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
}

// -----
// So does one on workgroup memory.
// EXPECT: error 256 bytes of workgroup memory
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<max_compute_shared_memory_size = 128>>} {
  spirv.GlobalVariable @v : !spirv.ptr<!spirv.array<64 x f32>, Workgroup>
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    %v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.array<64 x f32>, Workgroup>
    spirv.Return
  }
}

// -----
// What 'requires' writes is kept, and what is used is added.
// EXPECT: valid
// HAS: Version: 1.3
// HAS: Int64
// HAS: Float64
spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Int64], []> {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    %x = spirv.Constant 1.0 : f64
    spirv.Return
  }
}

// -----
// The target must have all of it.
// TARGET: vulkan1.1
// EXPECT: error 'requires' needs SPIR-V 1.5
spirv.module Logical GLSL450 requires #spirv.vce<v1.5, [Shader], []> {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
}

// -----
// A target environment narrows the target.
// EXPECT: error Float64, which the 'spirv.target_env'
spirv.module Logical GLSL450 attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.3, [Shader], []>, #spirv.resource_limits<>>} {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    %x = spirv.Constant 1.0 : f64
    spirv.Return
  }
}

// -----
// Vulkan has no physical addressing.
// EXPECT: error addressing model Physical64
spirv.module Physical64 GLSL450 {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
}

// -----
// Coherent is banned under the Vulkan memory model.
// EXPECT: error banned
spirv.module Logical Vulkan {
  spirv.GlobalVariable @v bind(0, 1) {coherent} : !spirv.ptr<!spirv.struct<(i32)>, StorageBuffer>
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
}

// -----
// A module with no entry point is a library.
// TARGET: opencl1.2
// EXPECT: valid
// HAS: OpCapability Linkage
spirv.module Physical64 OpenCL {
  spirv.func @helper() "None" {
    spirv.Return
  }
}

// -----
// Which Vulkan cannot load.
// EXPECT: error no entry point
spirv.module Logical GLSL450 {
  spirv.func @helper() "None" {
    spirv.Return
  }
}

// -----
// OpenCL 2.2 has a mode for the subgroup size.
// TARGET: opencl2.2
// EXPECT: valid
// HAS: %main SubgroupSize 16
// HAS: %main LocalSize 32 1 1
spirv.module Physical64 OpenCL {
  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1], subgroup_size = 16>} {
    spirv.Return
  }
}
