// c = a * b through 16 x 16 tiles in workgroup memory
!tile = memref<16x16xf32, #gpu.address_space<workgroup>>
gpu.module @twin {
  gpu.func @main(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>)
      workgroup(%a_tile: !tile, %b_tile: !tile) kernel attributes {known_block_size = array<i32: 16, 16, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c16 = arith.constant 16 : index
    %zero = arith.constant 0.0 : f32
    %x = gpu.thread_id x
    %y = gpu.thread_id y
    %column = gpu.global_id x
    %row = gpu.global_id y
    %depth = memref.dim %a, %c1 : memref<?x?xf32>
    %total = scf.for %start = %c0 to %depth step %c16 iter_args(%outer = %zero) -> f32 {
      %a_column = arith.addi %start, %x : index
      %b_row = arith.addi %start, %y : index
      %from_a = memref.load %a[%row, %a_column] : memref<?x?xf32>
      %from_b = memref.load %b[%b_row, %column] : memref<?x?xf32>
      memref.store %from_a, %a_tile[%y, %x] : !tile
      memref.store %from_b, %b_tile[%y, %x] : !tile
      gpu.barrier
      %inner = scf.for %k = %c0 to %c16 step %c1 iter_args(%sum = %outer) -> f32 {
        %left = memref.load %a_tile[%y, %k] : !tile
        %right = memref.load %b_tile[%k, %x] : !tile
        %term = arith.mulf %left, %right : f32
        %more = arith.addf %sum, %term : f32
        scf.yield %more : f32
      }
      gpu.barrier
      scf.yield %inner : f32
    }
    memref.store %total, %c[%row, %column] : memref<?x?xf32>
    gpu.return
  }
}
