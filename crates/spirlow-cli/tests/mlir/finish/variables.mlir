// Which variables a shader may have, and how they are bound.
// RUN: compile-cases %s
// TARGET: vulkan1.0 vulkan1.3
!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32>)>, StorageBuffer>
!cell = !spirv.ptr<i32, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @buffer bind(0, 0) : !buffer
  // DECLARATIONS
  spirv.func @main() "None" {
    %0 = spirv.Constant 0 : i32
    %1 = spirv.Constant 1 : i32
    %buffer = spirv.mlir.addressof @buffer : !buffer
    %cell = spirv.AccessChain %buffer[%0, %0] : !buffer, i32, i32 -> !cell
    %n = spirv.Load "StorageBuffer" %cell : i32
    %c = spirv.IEqual %n, %0 : i32
    // BODY
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// A buffer needs a binding.
// EXPECT: error needs a descriptor set and a binding
spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(i32)>, Uniform>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(i32)>, Uniform>

// -----
// Even if nothing uses it.
// EXPECT: error needs a descriptor set and a binding
spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(i32)>, Uniform>

// -----
// Two buffers on one binding are Aliased.
// EXPECT: valid
// HAS: %v Aliased
// HAS: %buffer Aliased
spirv.GlobalVariable @v bind(0, 0) : !spirv.ptr<!spirv.struct<(f32)>, StorageBuffer>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(f32)>, StorageBuffer>

// -----
// One of them cannot be Restrict.
// EXPECT: error one is Restrict
spirv.GlobalVariable @v bind(0, 0) {restrict} : !spirv.ptr<!spirv.struct<(f32)>, StorageBuffer>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(f32)>, StorageBuffer>

// -----
// A binding has one type of descriptor.
// EXPECT: error a storage buffer and @v is a uniform buffer
spirv.GlobalVariable @v bind(0, 0) : !spirv.ptr<!spirv.struct<(f32)>, Uniform>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(f32)>, Uniform>

// -----
// Push constants and workgroup memory lose their bindings.
// EXPECT: valid
// LACKS: Binding 7
spirv.GlobalVariable @v bind(0, 7) : !spirv.ptr<!spirv.struct<(f32)>, PushConstant>
spirv.GlobalVariable @w bind(0, 7) : !spirv.ptr<f32, Workgroup>

// -----
// An entry point has one block of push constants.
// EXPECT: error one push constant block
spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(f32)>, PushConstant>
spirv.GlobalVariable @w : !spirv.ptr<!spirv.struct<(f32)>, PushConstant>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(f32)>, PushConstant>
%w = spirv.mlir.addressof @w : !spirv.ptr<!spirv.struct<(f32)>, PushConstant>

// -----
// Push constants are a struct.
// EXPECT: error must be a struct
spirv.GlobalVariable @v : !spirv.ptr<f32, PushConstant>

// -----
// UniformConstant is for images.
// EXPECT: error only images and samplers
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<f32, UniformConstant>

// -----
// No variable is in PhysicalStorageBuffer.
// EXPECT: error no variable can be
spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(f32)>, PhysicalStorageBuffer>

// -----
// Vulkan has no CrossWorkgroup.
// EXPECT: error Vulkan does not have the storage class CrossWorkgroup
spirv.GlobalVariable @v : !spirv.ptr<f32, CrossWorkgroup>

// -----
// A kernel has no outputs.
// EXPECT: error Output
spirv.GlobalVariable @v {location = 0 : i32} : !spirv.ptr<f32, Output>

// -----
// Its inputs are built-ins.
// EXPECT: error built-ins
spirv.GlobalVariable @v {location = 0 : i32} : !spirv.ptr<f32, Input>

// -----
// A private variable may have an initializer.
// EXPECT: valid
// HAS: OpVariable %\S+ Private %
spirv.SpecConstant @start = 3 : i32
spirv.GlobalVariable @v initializer(@start) : !spirv.ptr<i32, Private>

// -----
// It has the variable's type.
// EXPECT: error initializer must be
spirv.SpecConstant @start = 3 : i32
spirv.GlobalVariable @v initializer(@start) : !spirv.ptr<f32, Private>

// -----
// Workgroup memory has none.
// EXPECT: error cannot have an initializer
spirv.SpecConstant @start = 3 : i32
spirv.GlobalVariable @v initializer(@start) : !spirv.ptr<i32, Workgroup>

// -----
// A cooperative matrix is not shared.
// EXPECT: error cooperative matrix
spirv.GlobalVariable @v : !spirv.ptr<!spirv.coopmatrix<16x16xf32, Subgroup, MatrixAcc>, Workgroup>

// -----
// A subgroup built-in declares its capability.
// TARGET: vulkan1.1
// EXPECT: valid
// HAS: OpCapability GroupNonUniform$
// HAS: "main" %v$
spirv.GlobalVariable @v built_in("SubgroupId") : !spirv.ptr<i32, Input>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<i32, Input>

// -----
// Vulkan 1.0 has the subgroup size through an extension.
// TARGET: vulkan1.0
// EXPECT: valid
// HAS: SPV_KHR_shader_ballot
spirv.GlobalVariable @v built_in("SubgroupSize") : !spirv.ptr<i32, Input>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<i32, Input>

// -----
// A built-in has its own type.
// EXPECT: error has the type 'vector<3xi32>'
spirv.GlobalVariable @v built_in("WorkgroupId") : !spirv.ptr<vector<3xi64>, Input>

// -----
// It is an input.
// EXPECT: error storage class Input
spirv.GlobalVariable @v built_in("LocalInvocationIndex") : !spirv.ptr<i32, Private>

// -----
// It belongs to compute shaders.
// EXPECT: error does not have the built-in FragCoord
spirv.GlobalVariable @v built_in("FragCoord") : !spirv.ptr<vector<4xf32>, Input>

// -----
// And to Vulkan.
// EXPECT: error does not have the built-in GlobalSize
spirv.GlobalVariable @v built_in("GlobalSize") : !spirv.ptr<vector<3xi32>, Input>

// -----
// WorkgroupSize is no variable.
// EXPECT: error is a constant
spirv.GlobalVariable @v built_in("WorkgroupSize") : !spirv.ptr<vector<3xi32>, Input>

// -----
// An entry point has each built-in once.
// EXPECT: error two variables for the built-in
spirv.GlobalVariable @v built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
spirv.GlobalVariable @w built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<i32, Input>
%w = spirv.mlir.addressof @w : !spirv.ptr<i32, Input>

// -----
// A built-in is read-only.
// EXPECT: error read-only
spirv.GlobalVariable @v built_in("LocalInvocationIndex") : !spirv.ptr<i32, Input>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<i32, Input>
spirv.Store "Input" %v, %n : i32

// -----
// So is a uniform buffer, for atomics too.
// EXPECT: error read-only
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(i32)>, Uniform>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(i32)>, Uniform>
%p = spirv.AccessChain %v[%0] : !spirv.ptr<!spirv.struct<(i32)>, Uniform>, i32 -> !spirv.ptr<i32, Uniform>
%old = spirv.AtomicIAdd <Device> <None> %p, %n : !spirv.ptr<i32, Uniform>

// -----
// So is a NonWritable buffer.
// EXPECT: error NonWritable
spirv.GlobalVariable @v bind(0, 1) {non_writable} : !spirv.ptr<!spirv.struct<(i32)>, StorageBuffer>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(i32)>, StorageBuffer>
%p = spirv.AccessChain %v[%0] : !spirv.ptr<!spirv.struct<(i32)>, StorageBuffer>, i32 -> !spirv.ptr<i32, StorageBuffer>
spirv.Store "StorageBuffer" %p, %n : i32

// -----
// NonWritable on private memory needs SPIR-V 1.4.
// TARGET: vulkan1.1
// EXPECT: error SPIR-V 1.4
spirv.GlobalVariable @v {non_writable} : !spirv.ptr<i32, Private>

// -----
// Workgroup memory cannot be NonWritable.
// EXPECT: error decoration NonWritable
spirv.GlobalVariable @v {non_writable} : !spirv.ptr<i32, Workgroup>

// -----
// NonReadable is for buffers and storage images.
// EXPECT: error decoration NonReadable
spirv.GlobalVariable @v {non_readable} : !spirv.ptr<i32, Private>

// -----
// Memory is not both Aliased and Restrict.
// EXPECT: error both Aliased and Restrict
spirv.GlobalVariable @v bind(0, 1) {aliased, restrict} : !spirv.ptr<!spirv.struct<(i32)>, StorageBuffer>

// -----
// A location is for the inputs and outputs of other stages.
// EXPECT: error decoration Location
spirv.GlobalVariable @v bind(0, 1) {location = 0 : i32} : !spirv.ptr<!spirv.struct<(i32)>, StorageBuffer>

// -----
// A storage image with no format declares that it is read so.
// EXPECT: valid
// HAS: StorageImageReadWithoutFormat
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown>, UniformConstant>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown>, UniformConstant>
%image = spirv.Load "UniformConstant" %v : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown>
%at = spirv.Constant dense<0> : vector<2xi32>
%texel = spirv.ImageRead %image, %at : !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Unknown>, vector<2xi32> -> vector<4xf32>

// -----
// An image's format holds its texels.
// EXPECT: error format R32ui
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, R32ui>, UniformConstant>

// -----
// An image says whether it is sampled.
// EXPECT: error whether it is sampled
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, SamplerUnknown, R32f>, UniformConstant>
