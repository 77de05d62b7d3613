// RUN: spirlow opt %s --split-input-file --convert-memref-to-spirv | check
// RUN: spirlow opt %s --split-input-file --convert-memref-to-spirv | mlir-opt --split-input-file | check

!shared = memref<4x5xf32, #spirv.storage_class<Workgroup>>
!bytes = memref<16xi8, #spirv.storage_class<StorageBuffer>>

// CHECK: spirv.GlobalVariable @__workgroup_mem__0 : !spirv.ptr<!spirv.struct<(!spirv.array<20 x f32>)>, Workgroup>
// CHECK: spirv.GlobalVariable @__workgroup_mem__1 : !spirv.ptr<!spirv.struct<(!spirv.array<2 x vector<4xi32>>)>, Workgroup>
// CHECK-LABEL: func.func @allocations
// CHECK-NOT: memref.dealloc
// CHECK: memref.alloc(%{{.*}}) : memref<?xf32
func.func @allocations(%n: index) {
  %0 = memref.alloc() : !shared
  %1 = memref.alloc() : memref<2xvector<4xi32>, #spirv.storage_class<Workgroup>>
  memref.dealloc %0 : !shared
  %2 = memref.alloc(%n) : memref<?xf32, #spirv.storage_class<Workgroup>>
  return
}

// The atomic goes to the word that holds the byte.
// CHECK-LABEL: func.func @byte_in_a_word
// CHECK: [[WORD:%.*]] = spirv.ShiftRightLogical
// CHECK: spirv.AccessChain %{{.*}}, [[WORD]]]
// CHECK: spirv.AtomicAnd <Device> <None>
// CHECK: spirv.AtomicOr <Device> <None>
func.func @byte_in_a_word(%buffer: !bytes, %i: index, %byte: i8) {
  memref.store %byte, %buffer[%i] : !bytes
  return
}

// -----

!global = memref<4xf32, #spirv.storage_class<CrossWorkgroup>>
!local = memref<4xf32, #spirv.storage_class<Workgroup>>

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses, GenericPointer], []>, #spirv.resource_limits<>>} {
  // CHECK-LABEL: func.func @through_generic
  // CHECK: [[GENERIC:%.*]] = spirv.PtrCastToGeneric
  // CHECK: spirv.GenericCastToPtr [[GENERIC]] {{.*}} to !spirv.ptr<!spirv.array<4 x f32>, Workgroup>
  func.func @through_generic(%buffer: !global) -> !local {
    %0 = memref.memory_space_cast %buffer : !global to !local
    return %0 : !local
  }
}
