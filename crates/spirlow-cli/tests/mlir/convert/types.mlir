// RUN: spirlow opt %s --split-input-file --convert-func-to-spirv | check
// RUN: spirlow opt %s --split-input-file --convert-func-to-spirv | mlir-opt --split-input-file | check

!buffer = memref<4xvector<2xf32>, #spirv.storage_class<StorageBuffer>>

// CHECK-LABEL: spirv.func @vectors
// CHECK-SAME: !spirv.ptr<!spirv.struct<(!spirv.array<4 x vector<2xf32>, stride=8> [0])>, StorageBuffer>
// CHECK-SAME: !spirv.array<2 x vector<3xf32>, stride=16>
func.func @vectors(%a: !buffer, %b: memref<2xvector<3xf32>, #spirv.storage_class<StorageBuffer>>) { return }

// CHECK-LABEL: spirv.func @dynamic
// CHECK-SAME: !spirv.ptr<!spirv.struct<(!spirv.rtarray<f32, stride=4> [0])>, StorageBuffer>
func.func @dynamic(%a: memref<8x?xf32, #spirv.storage_class<StorageBuffer>>) { return }

// CHECK-LABEL: spirv.func @not_laid_out
// CHECK-SAME: !spirv.ptr<!spirv.struct<(!spirv.array<6 x f32>)>, Workgroup>
func.func @not_laid_out(%a: memref<2x3xf32, #spirv.storage_class<Workgroup>>) { return }

// The array reaches the last element, also past an offset.
// CHECK-LABEL: spirv.func @strided
// CHECK-SAME: !spirv.array<23 x f32, stride=4>
func.func @strided(%a: memref<2x3xf32, strided<[10, 1], offset: 3>, #spirv.storage_class<StorageBuffer>>) { return }

// CHECK-LABEL: spirv.func @emulated(%{{.*}}: i32, %{{.*}}: f32, %{{.*}}: i32, %{{.*}}: f32,
// CHECK-SAME: !spirv.array<2 x i32, stride=4>
func.func @emulated(%a: i8, %b: f16, %c: index, %d: vector<1xf32>, %e: memref<5xi8, #spirv.storage_class<StorageBuffer>>) {
  return
}

// CHECK-LABEL: func.func @five_lanes
func.func @five_lanes(%a: memref<4xvector<5xf32>, #spirv.storage_class<StorageBuffer>>) { return }

// CHECK-LABEL: func.func @never_narrowed
func.func @never_narrowed(%a: f64) { return }

// CHECK-LABEL: func.func @never_wrapped
func.func @never_wrapped(%a: memref<65536x65537xf32, #spirv.storage_class<StorageBuffer>>) { return }

// -----

module attributes {spirv.target_env = #spirv.target_env<#spirv.vce<v1.0, [Kernel, Addresses], []>, #spirv.resource_limits<>>} {
  // CHECK-LABEL: spirv.func @opencl
  // CHECK-SAME: !spirv.ptr<!spirv.array<4 x f32>, CrossWorkgroup>
  // CHECK-SAME: !spirv.ptr<f32, CrossWorkgroup>
  func.func @opencl(%a: memref<4xf32, #spirv.storage_class<CrossWorkgroup>>, %b: memref<?xf32, #spirv.storage_class<CrossWorkgroup>>) {
    return
  }
}
