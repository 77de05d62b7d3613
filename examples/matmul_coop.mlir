// C += A * B on cooperative matrices, with f16 factors and f32 sums. A workgroup is one subgroup of 32 lanes, and
// computes one 16x16 tile of C. Launch it on a grid of 16,16,1.
module attributes {gpu.container_module} {
  gpu.module @m {
    gpu.func @matmul_coop(%a: memref<256x256xf16>, %b: memref<256x256xf16>, %c: memref<256x256xf32>)
        kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
      %c0 = arith.constant 0 : index
      %tile = arith.constant 16 : index
      %depth = arith.constant 256 : index
      %x = gpu.block_id x
      %y = gpu.block_id y
      %column = arith.muli %x, %tile : index
      %row = arith.muli %y, %tile : index
      %start = gpu.subgroup_mma_load_matrix %c[%row, %column] {leadDimension = 256 : index}
        : memref<256x256xf32> -> !gpu.mma_matrix<16x16xf32, "COp">
      %sum = scf.for %k = %c0 to %depth step %tile iter_args(%partial = %start) -> !gpu.mma_matrix<16x16xf32, "COp"> {
        %lhs = gpu.subgroup_mma_load_matrix %a[%row, %k] {leadDimension = 256 : index}
          : memref<256x256xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
        %rhs = gpu.subgroup_mma_load_matrix %b[%k, %column] {leadDimension = 256 : index}
          : memref<256x256xf16> -> !gpu.mma_matrix<16x16xf16, "BOp">
        %next = gpu.subgroup_mma_compute %lhs, %rhs, %partial
          : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf32, "COp">
        scf.yield %next : !gpu.mma_matrix<16x16xf32, "COp">
      }
      gpu.subgroup_mma_store_matrix %sum, %c[%row, %column] {leadDimension = 256 : index}
        : !gpu.mma_matrix<16x16xf32, "COp">, memref<256x256xf32>
      gpu.return
    }
  }
}
