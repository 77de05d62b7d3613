// Through a padded 32 x 32 tile, four rows an invocation
!tile = memref<32x33xf32, #gpu.address_space<workgroup>>
gpu.module @twin {
  gpu.func @main(%from: memref<?x?xf32>, %to: memref<?x?xf32>) workgroup(%tile: !tile) kernel
      attributes {known_block_size = array<i32: 32, 8, 1>} {
    %c0 = arith.constant 0 : index
    %c8 = arith.constant 8 : index
    %c32 = arith.constant 32 : index
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %block_x = gpu.block_id x
    %block_y = gpu.block_id y
    %left = arith.muli %block_x, %c32 : index
    %top = arith.muli %block_y, %c32 : index
    scf.for %j = %c0 to %c32 step %c8 {
      %line = arith.addi %y, %j : index
      %row = arith.addi %top, %line : index
      %column = arith.addi %left, %x : index
      %v = memref.load %from[%row, %column] : memref<?x?xf32>
      memref.store %v, %tile[%line, %x] : !tile
    }
    gpu.barrier
    scf.for %j = %c0 to %c32 step %c8 {
      %line = arith.addi %y, %j : index
      %row = arith.addi %left, %line : index
      %column = arith.addi %top, %x : index
      %v = memref.load %tile[%x, %line] : !tile
      memref.store %v, %to[%row, %column] : memref<?x?xf32>
    }
    gpu.return
  }
}
