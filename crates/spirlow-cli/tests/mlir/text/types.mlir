// RUN: round-trip %s --allow-unregistered-dialect | check
// RUN: llvm-agrees %s --allow-unregistered-dialect

!row = vector<4xf32>
#tiled = affine_map<(i, j) -> (i floordiv 4, j, i mod 4)>

// CHECK: () -> (i1, i7, si8, ui64, i128, index, none)
"t.integers"() : () -> (i1, i7, si8, ui64, i128, index, none)
// CHECK: (f16, bf16, tf32, f32, f64, f80, f128, f8E4M3FN, f4E2M1FN, complex<f16>)
"t.floats"() : () -> (f16, bf16, tf32, f32, f64, f80, f128, f8E4M3FN, f4E2M1FN, complex<f16>)
// CHECK: (vector<f32>, vector<2x[4]x3xi8>, vector<4xindex>, vector<4xf32>)
"t.vectors"() : () -> (vector<f32>, vector<2x[4]x3xi8>, vector< 4 x index >, !row)
// A size of zero is not the start of a hexadecimal number.
// CHECK: (tensor<0x4xf32>, tensor<0xf32>, tensor<*xi1>, tensor<?xf32, "enc">, tensor<f32>)
"t.tensors"() : () -> (tensor<0x4xf32>, tensor<0xf32>, tensor<*xi1>, tensor<?xf32, "enc">, tensor<f32>)
// CHECK: (memref<4x?xvector<4xf32>, 3>, memref<*xf32, #gpu.address_space<workgroup>>, memref<f32, 1 : i32>)
"t.spaces"() : () -> (memref<4x?x!row, 3>, memref<*xf32, #gpu.address_space<workgroup>>, memref<f32, 1 : i32>)
// CHECK: (memref<4x4xf32, strided<[?, 1], offset: 8>>, memref<8x8xf32, #map, "scratch">)
"t.layouts"() : () -> (memref<4x4xf32, strided<[?, 1], offset: 8>>, memref<8x8xf32, #tiled, "scratch">)
// CHECK: (memref<4xf32>, memref<4xf32>)
"t.defaults"() : () -> (memref<4xf32, affine_map<(d0) -> (d0 * 1 + 0)>>, memref<4xf32, 0>)
// CHECK: () -> ((i32) -> ((f32) -> ()))
"t.function"() : () -> ((i32) -> ((f32) -> ()))
// CHECK: (tuple<>, tuple<i32, tuple<f32>>, !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.async.token)
"t.others"() : () -> (tuple<>, tuple<i32, tuple<f32>>, !gpu.mma_matrix<16x8xf16, "AOp">, !gpu.async.token)
// CHECK: (!acme.bare, !acme.tile<4x4, (i32) -> f32, "a>b">, !acme<"quoted">)
"t.unknown"() : () -> (!acme.bare, !acme.tile<4x4, (i32) -> f32, "a>b">, !acme<"quoted">)
