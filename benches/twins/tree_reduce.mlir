// The sum of each 2048 floats
!partials = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @twin {
  gpu.func @main(%values: memref<?xf32>, %sums: memref<?xf32>) workgroup(%partials: !partials) kernel
      attributes {known_block_size = array<i32: 256, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c128 = arith.constant 128 : index
    %c256 = arith.constant 256 : index
    %c2048 = arith.constant 2048 : index
    %zero = arith.constant 0.0 : f32
    %t = gpu.thread_id x
    %block = gpu.block_id x
    %start = arith.muli %block, %c2048 : index
    %first = arith.addi %start, %t : index
    %own = scf.for %j = %c0 to %c2048 step %c256 iter_args(%sum = %zero) -> f32 {
      %i = arith.addi %first, %j : index
      %v = memref.load %values[%i] : memref<?xf32>
      %more = arith.addf %sum, %v : f32
      scf.yield %more : f32
    }
    memref.store %own, %partials[%t] : !partials
    gpu.barrier
    scf.for %level = %c0 to %c8 step %c1 {
      %width = arith.shrui %c128, %level : index
      %is_active = arith.cmpi ult, %t, %width : index
      scf.if %is_active {
        %other = arith.addi %t, %width : index
        %a = memref.load %partials[%t] : !partials
        %b = memref.load %partials[%other] : !partials
        %both = arith.addf %a, %b : f32
        memref.store %both, %partials[%t] : !partials
      }
      gpu.barrier
    }
    %is_first = arith.cmpi eq, %t, %c0 : index
    scf.if %is_first {
      %total = memref.load %partials[%c0] : !partials
      memref.store %total, %sums[%block] : memref<?xf32>
    }
    gpu.return
  }
}
