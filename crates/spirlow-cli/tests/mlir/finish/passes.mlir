// Each step of finishing is a pass of its own.
// RUN: spirlow opt %s --decorate-spirv-composite-type-layout | check LAYOUT
// RUN: spirlow opt %s --spirv-lower-abi-attrs | mlir-opt | check ABI
// RUN: spirlow opt %s --spirv-lower-abi-attrs --spirv-update-vce | check VCE
// RUN: spirlow opt %s --spirv-lower-abi-attrs --spirv-update-vce \
// RUN:   | spirlow compile - -o - | spirv-val --target-env vulkan1.2

// LAYOUT: @table bind(1, 0) : !spirv.ptr<!spirv.struct<(i32 [0], !spirv.array<2 x f32, stride=16> [16])>, Uniform>
// LAYOUT: spirv.entry_point_abi

// The list is for the version of the environment, until the module has one of its own.
// ABI: spirv.GlobalVariable @scale_arg_0 bind(0, 0) : !spirv.ptr<!spirv.struct<(f64 [0])>, StorageBuffer>
// ABI-NEXT: spirv.func @scale() "None" {
// ABI: spirv.EntryPoint "GLCompute" @scale, @table, @id, @scale_arg_0
// ABI-NEXT: spirv.ExecutionMode @scale "LocalSize", 8, 4, 1

// VCE: requires #spirv.vce<v1.3, [{{.*}}Float64{{.*}}GroupNonUniform], []>
// VCE: spirv.EntryPoint "GLCompute" @scale, @id{{$}}
!table = !spirv.ptr<!spirv.struct<(i32, !spirv.array<2 x f32>)>, Uniform>
spirv.module Logical GLSL450 attributes {
  spirv.target_env = #spirv.target_env<#spirv.vce<v1.5, [Shader, Float64, Int64, GroupNonUniform], []>, #spirv.resource_limits<>>
} {
  spirv.GlobalVariable @table bind(1, 0) : !table
  spirv.GlobalVariable @id built_in("SubgroupId") : !spirv.ptr<i32, Input>
  spirv.func @look_up() "None" {
    %table = spirv.mlir.addressof @table : !table
    %id = spirv.mlir.addressof @id : !spirv.ptr<i32, Input>
    spirv.Return
  }
  spirv.func @scale(%factor: f64 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), StorageBuffer>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [8, 4, 1]>} {
    spirv.FunctionCall @look_up() : () -> ()
    spirv.Return
  }
}
