// The custom forms of views and vectors whose types follow from their attributes.
// RUN: round-trip %s
// RUN: llvm-agrees %s

func.func @shapes(%m: memref<8x4xf32>, %s: memref<8x1x4xf32, strided<[4, 4, 1], offset: 2>>, %x: index, %w: vector<2x4xf32>, %u: vector<4x3xf32>, %c: vector<2x3xf32>, %f: f32, %k: vector<4x2xi1>, %z: vector<f32>, %e: memref<4xvector<4xf32>>, %v: vector<4xf32>) {
  %0 = memref.subview %m[1, 0] [2, 4] [2, 1] : memref<8x4xf32> to memref<2x4xf32, strided<[8, 1], offset: 4>>
  %1 = memref.subview %s[1, 0, 0] [1, 1, 4] [1, 1, 1] : memref<8x1x4xf32, strided<[4, 4, 1], offset: 2>> to memref<1x4xf32, strided<[4, 1], offset: 6>>
  %2 = memref.collapse_shape %s [[0, 1], [2]] : memref<8x1x4xf32, strided<[4, 4, 1], offset: 2>> into memref<8x4xf32, strided<[4, 1], offset: 2>>
  %3 = memref.expand_shape %0 [[0], [1, 2]] output_shape [2, 2, 2] : memref<2x4xf32, strided<[8, 1], offset: 4>> into memref<2x2x2xf32, strided<[8, 2, 1], offset: 4>>
  %4 = memref.cast %s : memref<8x1x4xf32, strided<[4, 4, 1], offset: 2>> to memref<?x1x4xf32, strided<[?, 4, 1], offset: ?>>
  %5 = memref.reinterpret_cast %m to offset: [0], sizes: [4, 8], strides: [8, 1] : memref<8x4xf32> to memref<4x8xf32>
  %6 = vector.contract {indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>, affine_map<(i, j, k) -> (i, j)>], iterator_types = ["parallel", "parallel", "reduction"]} %w, %u, %c : vector<2x4xf32>, vector<4x3xf32> into vector<2x3xf32>
  %7 = vector.transfer_read %m[%x, %x], %f, %k {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<8x4xf32>, vector<2x4xf32>
  %8 = vector.transfer_read %m[%x, %x], %f {in_bounds = [true, false], permutation_map = affine_map<(i, j) -> (0, i)>} : memref<8x4xf32>, vector<2x4xf32>
  %9 = vector.extract %z[] : f32 from vector<f32>
  %10 = vector.extract %w[1] : vector<4xf32> from vector<2x4xf32>
  %11 = vector.broadcast %v : vector<4xf32> to vector<2x4xf32>
  %12 = vector.load %e[%x] : memref<4xvector<4xf32>>, vector<4xf32>
  %13 = vector.load %0[%x, %x] : memref<2x4xf32, strided<[8, 1], offset: 4>>, vector<2x4xf32>
  %14 = vector.transfer_read %e[%x], %v : memref<4xvector<4xf32>>, vector<2x4xf32>
  %15 = vector.insert_strided_slice %v, %w {offsets = [1, 0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
  %16 = vector.insert %f, %z[] : f32 into vector<f32>
  %17 = vector.multi_reduction <add>, %w, %f [0, 1] : vector<2x4xf32> to f32
  %18 = vector.constant_mask [1, 2] : vector<2x4xi1>
  %19 = arith.constant dense<1> : vector<4xi32>
  %20 = arith.extsi %19 : vector<4xi32> to vector<4xi64>
  %21 = arith.fptosi %v : vector<4xf32> to vector<4xi32>
  return
}
