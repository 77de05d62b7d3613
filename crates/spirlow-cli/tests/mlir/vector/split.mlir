// RUN: spirlow compile %s --emit mlir -o - | check
// RUN: spirlow compile %s -o - | spirv-val --target-env vulkan1.3

gpu.module @m {
  // Each row is a piece of four lanes and a piece of two.
  // CHECK-LABEL: spirv.func @rows
  // CHECK: spirv.FMul {{.*}} : vector<4xf32>
  // CHECK-NEXT: spirv.FMul {{.*}} : vector<2xf32>
  // CHECK-NEXT: spirv.FMul {{.*}} : vector<4xf32>
  // CHECK-NEXT: spirv.FMul {{.*}} : vector<2xf32>
  gpu.func @rows(%data: memref<2x6xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %v = vector.load %data[%c0, %c0] : memref<2x6xf32>, vector<2x6xf32>
    %square = arith.mulf %v, %v : vector<2x6xf32>
    vector.store %square, %data[%c0, %c0] : memref<2x6xf32>, vector<2x6xf32>
    gpu.return
  }

  // Transfers that are known to be in bounds have no guards, and a contraction works on whole rows.
  // CHECK-LABEL: spirv.func @tile
  // CHECK-NOT: spirv.mlir.selection
  // CHECK-COUNT-16: spirv.GL.Fma {{.*}} : vector<4xf32>
  // CHECK-NOT: spirv.GL.Fma
  // CHECK-NOT: spirv.mlir.selection
  gpu.func @tile(%data: memref<4x4xf32>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %c0 = arith.constant 0 : index
    %pad = arith.constant 0.0 : f32
    %v = vector.transfer_read %data[%c0, %c0], %pad : memref<4x4xf32>, vector<4x4xf32>
    %product = vector.contract {
      indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>],
      iterator_types = ["parallel", "parallel", "reduction"]
    } %v, %v, %v : vector<4x4xf32>, vector<4x4xf32> into vector<4x4xf32>
    vector.transfer_write %product, %data[%c0, %c0] : vector<4x4xf32>, memref<4x4xf32>
    gpu.return
  }
}
