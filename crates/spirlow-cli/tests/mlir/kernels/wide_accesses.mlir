// RUN: spirlow compile %s --emit mlir -o - | check

// Only the buffer whose every access is an aligned vector becomes an array of vectors.
// CHECK: @k_arg_0 {{.*}}!spirv.array<16 x vector<4xf32>, stride=16>
// CHECK: @k_arg_1 {{.*}}!spirv.array<64 x f32, stride=4>
// CHECK: @k_arg_2 {{.*}}!spirv.rtarray<f32, stride=4>
gpu.module @m {
  gpu.func @k(%aligned: memref<64xf32>, %shifted: memref<64xf32>, %mixed: memref<?xf32>) kernel
      attributes {known_block_size = array<i32: 8, 1, 1>} {
    %c2 = arith.constant 2 : index
    %c4 = arith.constant 4 : index
    %id = gpu.thread_id x
    %i = arith.muli %id, %c4 : index
    %j = arith.addi %i, %c2 : index
    %v = vector.load %aligned[%i] : memref<64xf32>, vector<4xf32>
    vector.store %v, %shifted[%j] : memref<64xf32>, vector<4xf32>
    %x = memref.load %mixed[%id] : memref<?xf32>
    vector.store %v, %mixed[%i] : memref<?xf32>, vector<4xf32>
    gpu.return
  }
}
