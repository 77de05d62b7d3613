// With no target named, a module with no entry point is a library for a linker.
// RUN: spirlow compile %s -o - | spirv-val | spirv-dis | check
// RUN: not spirlow compile %s --target vulkan1.3 -o - | check VULKAN

// CHECK: OpCapability Linkage
// CHECK-NOT: OpEntryPoint
// VULKAN: a module with no entry point is a library, so it needs the capability Linkage
spirv.module Logical GLSL450 {
  spirv.func @twice(%x: i32) -> i32 "None" {
    %sum = spirv.IAdd %x, %x : i32
    spirv.ReturnValue %sum : i32
  }
}
