// The version, the capabilities and the extensions follow from use.
// RUN: compile-cases %s
// TARGET: vulkan1.3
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
// An extension keeps the version low.
// TARGET: vulkan1.0 vulkan1.3
// EXPECT: valid
// HAS: Version: 1.0
// HAS: SPV_KHR_storage_buffer_storage_class
// HAS: "main"$
// BODY
%x = spirv.IAdd %n, %n : i32

// -----
// When the version rises anyway, the extension goes and the interface lists every variable.
// EXPECT: valid
// HAS: Version: 1.4
// HAS: "main" %buffer$
// LACKS: OpExtension
// BODY
%pair = spirv.Constant dense<1> : vector<2xi32>
%x = spirv.Select %c, %pair, %pair : i1, vector<2xi32>

// -----
// What the target lacks is refused, with the target that has it.
// TARGET: vulkan1.1
// EXPECT: error SPIR-V 1.4, which vulkan1.1 does not have[^$]*vulkan1.2
// BODY
%pair = spirv.Constant dense<1> : vector<2xi32>
%x = spirv.Select %c, %pair, %pair : i1, vector<2xi32>

// -----
// A half that is only loaded and widened needs no arithmetic.
// EXPECT: valid
// HAS: StorageBuffer16BitAccess
// LACKS: Float16$
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>
%p = spirv.AccessChain %v[%0] : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>, i32 -> !spirv.ptr<f16, StorageBuffer>
%x = spirv.Load "StorageBuffer" %p : f16
%wide = spirv.FConvert %x : f16 to f32

// -----
// One that is computed with does.
// EXPECT: valid
// HAS: StorageBuffer16BitAccess
// HAS: Float16$
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>
%p = spirv.AccessChain %v[%0] : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>, i32 -> !spirv.ptr<f16, StorageBuffer>
%x = spirv.Load "StorageBuffer" %p : f16
%sum = spirv.FAdd %x, %x : f16

// -----
// So does a constant.
// EXPECT: valid
// HAS: Float16$
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>
%p = spirv.AccessChain %v[%0] : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>, i32 -> !spirv.ptr<f16, StorageBuffer>
%x = spirv.Load "StorageBuffer" %p : f16
%one = spirv.Constant 1.0 : f16
spirv.Store "StorageBuffer" %p, %one : f16

// -----
// And a struct that is loaded whole.
// EXPECT: valid
// HAS: Float16$
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>
%p = spirv.AccessChain %v[%0] : !spirv.ptr<!spirv.struct<(f16)>, StorageBuffer>, i32 -> !spirv.ptr<f16, StorageBuffer>
%x = spirv.Load "StorageBuffer" %p : f16
%all = spirv.Load "StorageBuffer" %v : !spirv.struct<(f16)>

// -----
// Push constants have their own capability.
// EXPECT: valid
// HAS: StoragePushConstant8
// HAS: SPV_KHR_8bit_storage
// LACKS: Int8$
spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(i8)>, PushConstant>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(i8)>, PushConstant>
%p = spirv.AccessChain %v[%0] : !spirv.ptr<!spirv.struct<(i8)>, PushConstant>, i32 -> !spirv.ptr<i8, PushConstant>
%x = spirv.Load "PushConstant" %p : i8

// -----
// So have uniform buffers.
// EXPECT: valid
// HAS: UniformAndStorageBuffer16BitAccess|StorageUniform16
spirv.GlobalVariable @v bind(0, 1) : !spirv.ptr<!spirv.struct<(i16)>, Uniform>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(i16)>, Uniform>
%p = spirv.AccessChain %v[%0] : !spirv.ptr<!spirv.struct<(i16)>, Uniform>, i32 -> !spirv.ptr<i16, Uniform>
%x = spirv.Load "Uniform" %p : i16

// -----
// Workgroup memory has none, so it needs arithmetic.
// EXPECT: valid
// HAS: Int16$
spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(i16)>, Workgroup>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<!spirv.struct<(i16)>, Workgroup>
%p = spirv.AccessChain %v[%0] : !spirv.ptr<!spirv.struct<(i16)>, Workgroup>, i32 -> !spirv.ptr<i16, Workgroup>
%x = spirv.Load "Workgroup" %p : i16

// -----
// A narrow value that is in no memory needs arithmetic.
// EXPECT: valid
// HAS: Int8$
// BODY
%x = spirv.SConvert %n : i32 to i8

// -----
// A packed dot product declares its input.
// EXPECT: valid
// HAS: DotProduct$
// HAS: DotProductInput4x8BitPacked
// BODY
%x = spirv.SDot %n, %n, <PackedVectorFormat4x8Bit> : i32 -> i32

// -----
// Vulkan's vectors have at most four lanes.
// EXPECT: error Vector16
// BODY
%x = spirv.Constant dense<1> : vector<8xi32>

// -----
// Its bit counts are 32 bits wide.
// EXPECT: error 32-bit integers only
// BODY
%wide = spirv.SConvert %n : i32 to i64
%x = spirv.BitCount %wide : i64

// -----
// OpenCL's instructions are not Vulkan's.
// EXPECT: error OpenCL.std|Kernel
// BODY
%x = spirv.CL.s_abs %n : i32

// -----
// Fast-math flags need an extension.
// EXPECT: valid
// HAS: SPV_KHR_float_controls2
// BODY
%f = spirv.Constant 1.0 : f32
%x = spirv.FAdd %f, %f {fp_fast_math_mode = #spirv.fastmath_mode<NotNaN>} : f32

// -----
// No-wrap flags need SPIR-V 1.4.
// EXPECT: valid
// HAS: Version: 1.4
// BODY
%x = spirv.IAdd %n, %n {no_signed_wrap} : i32

// -----
// They are for arithmetic that can wrap.
// EXPECT: error decoration NoSignedWrap
// BODY
%x = spirv.SDiv %n, %n {no_signed_wrap} : i32

// -----
// A shader cannot compute floats from specialization constants.
// EXPECT: error Kernel
spirv.SpecConstant @scale = 2.0 : f32
// BODY
%s = spirv.mlir.referenceof @scale : f32
%x = spirv.SpecConstantOperation wraps "spirv.FAdd"(%s, %s) : (f32, f32) -> f32

// -----
// A fragment shader's ops are not a kernel's.
// EXPECT: error Fragment
spirv.func @discard() "None" {
  spirv.Kill
}

// -----
// Vulkan links nothing.
// EXPECT: error Linkage
spirv.func @noise() "None" attributes {
  linkage_attributes = #spirv.linkage_attributes<linkage_name = "noise", linkage_type = <Import>>
}
