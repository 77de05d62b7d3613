// c = a * b in f16 with f32 sums; one subgroup of 32 makes four 16 x 16 tiles
!input = memref<4096x4096xf16>
!output = memref<4096x4096xf32>
!a = !gpu.mma_matrix<16x16xf16, "AOp">
!b = !gpu.mma_matrix<16x16xf16, "BOp">
!c = !gpu.mma_matrix<16x16xf32, "COp">
gpu.module @twin {
  gpu.func @main(%a: !input, %b: !input, %c: !output) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c16 = arith.constant 16 : index
    %c32 = arith.constant 32 : index
    %depth = arith.constant 4096 : index
    %zero = arith.constant 0.0 : f32
    %block_x = gpu.block_id x
    %block_y = gpu.block_id y
    %left = arith.muli %block_x, %c32 : index
    %top = arith.muli %block_y, %c32 : index
    %right = arith.addi %left, %c16 : index
    %bottom = arith.addi %top, %c16 : index
    %none = gpu.subgroup_mma_constant_matrix %zero : !c
    %sums:4 = scf.for %k = %c0 to %depth step %c16
        iter_args(%s0 = %none, %s1 = %none, %s2 = %none, %s3 = %none) -> (!c, !c, !c, !c) {
      %a0 = gpu.subgroup_mma_load_matrix %a[%top, %k] {leadDimension = 4096 : index} : !input -> !a
      %a1 = gpu.subgroup_mma_load_matrix %a[%bottom, %k] {leadDimension = 4096 : index} : !input -> !a
      %b0 = gpu.subgroup_mma_load_matrix %b[%k, %left] {leadDimension = 4096 : index} : !input -> !b
      %b1 = gpu.subgroup_mma_load_matrix %b[%k, %right] {leadDimension = 4096 : index} : !input -> !b
      %t0 = gpu.subgroup_mma_compute %a0, %b0, %s0 : !a, !b -> !c
      %t1 = gpu.subgroup_mma_compute %a0, %b1, %s1 : !a, !b -> !c
      %t2 = gpu.subgroup_mma_compute %a1, %b0, %s2 : !a, !b -> !c
      %t3 = gpu.subgroup_mma_compute %a1, %b1, %s3 : !a, !b -> !c
      scf.yield %t0, %t1, %t2, %t3 : !c, !c, !c, !c
    }
    gpu.subgroup_mma_store_matrix %sums#0, %c[%top, %left] {leadDimension = 4096 : index} : !c, !output
    gpu.subgroup_mma_store_matrix %sums#1, %c[%top, %right] {leadDimension = 4096 : index} : !c, !output
    gpu.subgroup_mma_store_matrix %sums#2, %c[%bottom, %left] {leadDimension = 4096 : index} : !c, !output
    gpu.subgroup_mma_store_matrix %sums#3, %c[%bottom, %right] {leadDimension = 4096 : index} : !c, !output
    gpu.return
  }
}
