// A Vulkan kernel's arguments become variables.
// RUN: compile-cases %s
// TARGET: vulkan1.0 vulkan1.3

// -----
// Argument N is at set 0, binding N, unless it says otherwise. A scalar is wrapped in a struct.
// EXPECT: valid
// HAS: %main_arg_0 Binding 0
// HAS: %main_arg_1 Binding 1
// HAS: %main_arg_1 = OpVariable %\S+ StorageBuffer
// HAS: %main_arg_2 DescriptorSet 2
// HAS: %main_arg_2 Binding 5
// HAS: %main_arg_3 = OpVariable %\S+ Uniform
spirv.module Logical GLSL450 {
  spirv.func @main(
      %a: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>,
      %b: f32,
      %c: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer> {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 5)>},
      %d: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 3), Uniform>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
}

// -----
// Push constants and addresses share one block, in the order of the arguments.
// EXPECT: valid
// HAS: 1 Offset 8$
// HAS: 2 Offset 16$
// HAS: 3 Offset 20$
// HAS: OpMemoryModel PhysicalStorageBuffer64
// LACKS: Binding
spirv.module Logical GLSL450 {
  spirv.func @main(
      %a: i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), PushConstant>},
      %b: !spirv.ptr<f32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Restrict>},
      %c: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 2), PushConstant>},
      %d: !spirv.ptr<!spirv.struct<(!spirv.array<2 x f32>)>, PushConstant>) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
}

// -----
// Workgroup and Private arguments have no binding.
// EXPECT: valid
// HAS: %main_arg_0 = OpVariable %\S+ Workgroup
// LACKS: Binding
spirv.module Logical GLSL450 {
  spirv.func @main(
      %a: !spirv.ptr<!spirv.array<4 x f32>, Workgroup>,
      %b: !spirv.ptr<f32, Private>) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
}

// -----
// A boolean travels as an integer.
// EXPECT: valid
// HAS: OpINotEqual
spirv.module Logical GLSL450 {
  spirv.func @main(
      %flag: i1) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    %not = spirv.LogicalNot %flag : i1
    spirv.Return
  }
}

// -----
// A pointer to a scalar is wrapped too.
// EXPECT: valid
// HAS: Block
spirv.module Logical GLSL450 {
  spirv.func @main(
      %p: !spirv.ptr<f32, StorageBuffer>) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    %x = spirv.Load "StorageBuffer" %p : f32
    spirv.Return
  }
}

// -----
// A name that is taken gets a number.
// EXPECT: valid
// HAS: %main_arg_0_1 Binding 0
spirv.module Logical GLSL450 {
  spirv.func @main_arg_0() "None" {
    spirv.Return
  }
  spirv.func @main(
      %a: f32) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
}

// -----
// A buffer is NonWritable unless some callee writes it.
// EXPECT: valid
// HAS: %main_arg_0 NonWritable
// HAS: %main_arg_2 NonWritable
// LACKS: %main_arg_1 NonWritable
// LACKS: Restrict|Coherent
spirv.module Logical GLSL450 {
  spirv.func @fill(%to: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, %x: f32) "None" {
    %0 = spirv.Constant 0 : i32
    %p = spirv.AccessChain %to[%0, %0] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    spirv.Store "StorageBuffer" %p, %x : f32
    spirv.Return
  }
  spirv.func @main(
      %a: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>,
      %b: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>,
      %c: f32) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.FunctionCall @fill(%b, %c) : (!spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, f32) -> ()
    spirv.Return
  }
}

// -----
// A read-only buffer does not share its struct with a written one, as NVIDIA's driver would take both for read-only.
// EXPECT: valid
// HAS: %main_arg_0 NonWritable
// HAS: OpMemberDecorate %\S+ 0 NonWritable
// HAS: (?s) Block$.* Block$
// LACKS: %main_arg_1 NonWritable
spirv.module Logical GLSL450 {
  spirv.func @main(
      %a: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>,
      %b: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    %0 = spirv.Constant 0 : i32
    %a0 = spirv.AccessChain %a[%0, %0] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %b0 = spirv.AccessChain %b[%0, %0] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    %x = spirv.Load "StorageBuffer" %a0 : f32
    spirv.Store "StorageBuffer" %b0, %x : f32
    spirv.Return
  }
}

// -----
// One that is passed on must keep its type, so it is not marked.
// EXPECT: valid
// LACKS: NonWritable
spirv.module Logical GLSL450 {
  spirv.func @look(%from: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>) "None" {
    spirv.Return
  }
  spirv.func @main(
      %a: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.FunctionCall @look(%a) : (!spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>) -> ()
    spirv.Return
  }
}

// -----
// A written buffer is Coherent when a barrier orders buffers.
// EXPECT: valid
// HAS: %main_arg_1 Coherent
// LACKS: %main_arg_0 Coherent
spirv.module Logical GLSL450 {
  spirv.func @fill(%to: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, %x: f32) "None" {
    %0 = spirv.Constant 0 : i32
    %p = spirv.AccessChain %to[%0, %0] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    spirv.Store "StorageBuffer" %p, %x : f32
    spirv.Return
  }
  spirv.func @main(
      %a: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>,
      %b: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>,
      %c: f32) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.FunctionCall @fill(%b, %c) : (!spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, f32) -> ()
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory>
    spirv.Return
  }
}

// -----
// Arguments on one binding are Aliased, and so not NonWritable.
// EXPECT: valid
// HAS: %main_arg_0 Aliased
// HAS: %main_arg_1 Aliased
// LACKS: %main_arg_0 NonWritable
spirv.module Logical GLSL450 {
  spirv.func @fill(%to: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, %x: f32) "None" {
    %0 = spirv.Constant 0 : i32
    %p = spirv.AccessChain %to[%0, %0] : !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, i32, i32 -> !spirv.ptr<f32, StorageBuffer>
    spirv.Store "StorageBuffer" %p, %x : f32
    spirv.Return
  }
  spirv.func @main(
      %a: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>},
      %b: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>,
      %c: f32) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.FunctionCall @fill(%b, %c) : (!spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, StorageBuffer>, f32) -> ()
    spirv.Return
  }
}

// -----
// A scalar is in a buffer or in the push constants.
// EXPECT: error storage class Workgroup
spirv.module Logical GLSL450 {
  spirv.func @main(
      %a: f32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), Workgroup>}) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
}

// -----
// A host cannot pass a pointer into Function.
// EXPECT: error storage class Function
spirv.module Logical GLSL450 {
  spirv.func @main(
      %a: !spirv.ptr<f32, Function>) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
}

// -----
// Push constants have a static size.
// EXPECT: error static size
spirv.module Logical GLSL450 {
  spirv.func @main(
      %a: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32>)>, PushConstant>) "None"
      attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [32, 1, 1]>} {
    spirv.Return
  }
}
