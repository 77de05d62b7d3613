// PhysicalStorageBuffer pointers: alignment, aliasing and the addressing model.
// RUN: compile-cases %s
// TARGET: vulkan1.1 vulkan1.3
!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32>)>, StorageBuffer>
!cell = !spirv.ptr<i32, StorageBuffer>
spirv.module PhysicalStorageBuffer64 GLSL450 {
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
// An access is aligned to its largest scalar.
// EXPECT: valid
// HAS: OpLoad .* Aligned 8$
// HAS: OpStore .* Volatile\|Aligned 8$
// LACKS: OpCapability Addresses
// BODY
%bits = spirv.UConvert %n : i32 to i64
%p = spirv.ConvertUToPtr %bits : i64 to !spirv.ptr<!spirv.struct<(f32, f64)>, PhysicalStorageBuffer>
%x = spirv.Load "PhysicalStorageBuffer" %p : !spirv.struct<(f32, f64)>
spirv.Store "PhysicalStorageBuffer" %p, %x ["Volatile"] : !spirv.struct<(f32, f64)>

// -----
// A written alignment is kept.
// EXPECT: valid
// HAS: Aligned 16$
// BODY
%bits = spirv.UConvert %n : i32 to i64
%p = spirv.ConvertUToPtr %bits : i64 to !spirv.ptr<vector<4xf32>, PhysicalStorageBuffer>
%x = spirv.Load "PhysicalStorageBuffer" %p ["Aligned", 16] : vector<4xf32>

// -----
// It is no less than the largest scalar.
// EXPECT: error alignment 2 is less
// BODY
%bits = spirv.UConvert %n : i32 to i64
%p = spirv.ConvertUToPtr %bits : i64 to !spirv.ptr<f32, PhysicalStorageBuffer>
%x = spirv.Load "PhysicalStorageBuffer" %p ["Aligned", 2] : f32

// -----
// It is a power of two.
// EXPECT: error power of two
// BODY
%bits = spirv.UConvert %n : i32 to i64
%p = spirv.ConvertUToPtr %bits : i64 to !spirv.ptr<f32, PhysicalStorageBuffer>
%x = spirv.Load "PhysicalStorageBuffer" %p ["Aligned", 12] : f32

// -----
// A copy is aligned too.
// EXPECT: valid
// HAS: OpCopyMemory .* Aligned 4$
// BODY
%bits = spirv.UConvert %n : i32 to i64
%p = spirv.ConvertUToPtr %bits : i64 to !spirv.ptr<i32, PhysicalStorageBuffer>
spirv.CopyMemory "StorageBuffer" %cell, "PhysicalStorageBuffer" %p : i32

// -----
// An address can be offset.
// EXPECT: valid
// HAS: ArrayStride 16$
// BODY
%bits = spirv.UConvert %n : i32 to i64
%p = spirv.ConvertUToPtr %bits : i64 to !spirv.ptr<vector<3xf32>, PhysicalStorageBuffer>
%next = spirv.PtrAccessChain %p[%n] : !spirv.ptr<vector<3xf32>, PhysicalStorageBuffer>, i32 -> !spirv.ptr<vector<3xf32>, PhysicalStorageBuffer>

// -----
// A struct that points to itself is laid out.
// EXPECT: valid
// HAS: OpTypeForwardPointer
// HAS: 1 Offset 8$
// BODY
%bits = spirv.UConvert %n : i32 to i64
%p = spirv.ConvertUToPtr %bits : i64 to !spirv.ptr<!spirv.struct<node, (f32, !spirv.ptr<!spirv.struct<node>, PhysicalStorageBuffer>)>, PhysicalStorageBuffer>
%link = spirv.AccessChain %p[%1] : !spirv.ptr<!spirv.struct<node, (f32, !spirv.ptr<!spirv.struct<node>, PhysicalStorageBuffer>)>, PhysicalStorageBuffer>, i32 -> !spirv.ptr<!spirv.ptr<!spirv.struct<node, (f32, !spirv.ptr<!spirv.struct<node>, PhysicalStorageBuffer>)>, PhysicalStorageBuffer>, PhysicalStorageBuffer>
%next = spirv.Load "PhysicalStorageBuffer" %link : !spirv.ptr<!spirv.struct<node, (f32, !spirv.ptr<!spirv.struct<node>, PhysicalStorageBuffer>)>, PhysicalStorageBuffer>

// -----
// An address has 64 bits.
// EXPECT: error 64-bit
// BODY
%p = spirv.ConvertUToPtr %n : i32 to !spirv.ptr<f32, PhysicalStorageBuffer>

// -----
// Bytes behind an address count as part of the block that holds the address.
// EXPECT: valid
// HAS: Int8$
// LACKS: StoragePushConstant8
spirv.GlobalVariable @v : !spirv.ptr<!spirv.struct<(!spirv.ptr<i8, PhysicalStorageBuffer>)>, PushConstant>

// -----
// A boolean cannot be behind an address.
// EXPECT: error boolean
// BODY
%bits = spirv.UConvert %n : i32 to i64
%p = spirv.ConvertUToPtr %bits : i64 to !spirv.ptr<i1, PhysicalStorageBuffer>

// -----
// A variable that holds an address says whether it aliases.
// EXPECT: valid
// HAS: %v RestrictPointer
spirv.GlobalVariable @v {restrict_pointer} : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Private>

// -----
// It must.
// EXPECT: error either 'AliasedPointer' or 'RestrictPointer'
spirv.GlobalVariable @v : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Private>

// -----
// And only one thing.
// EXPECT: error exactly one
spirv.GlobalVariable @v {aliased_pointer, restrict_pointer} : !spirv.ptr<!spirv.array<2 x !spirv.ptr<f32, PhysicalStorageBuffer>>, Private>

// -----
// A parameter's decoration reaches the binary.
// EXPECT: valid
// HAS: OpDecorate %\S+ Aliased$
spirv.func @take(%p: !spirv.ptr<f32, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<Aliased>}) "None" {
  spirv.Return
}
