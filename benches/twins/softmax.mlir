// One row a workgroup: its maximum, its sum of exponentials, then the quotients
!partials = memref<256xf32, #gpu.address_space<workgroup>>
gpu.module @twin {
  func.func private @reduce(%own: f32, %is_sum: i1, %partials: !partials) -> f32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c8 = arith.constant 8 : index
    %c128 = arith.constant 128 : index
    %t = gpu.thread_id x
    memref.store %own, %partials[%t] : !partials
    gpu.barrier
    scf.for %level = %c0 to %c8 step %c1 {
      %width = arith.shrui %c128, %level : index
      %is_active = arith.cmpi ult, %t, %width : index
      scf.if %is_active {
        %other = arith.addi %t, %width : index
        %a = memref.load %partials[%t] : !partials
        %b = memref.load %partials[%other] : !partials
        %sum = arith.addf %a, %b : f32
        %larger = arith.maxnumf %a, %b : f32
        %both = arith.select %is_sum, %sum, %larger : f32
        memref.store %both, %partials[%t] : !partials
      }
      gpu.barrier
    }
    %all = memref.load %partials[%c0] : !partials
    gpu.barrier
    return %all : f32
  }

  gpu.func @main(%scores: memref<?x?xf32>, %shares: memref<?x?xf32>) workgroup(%partials: !partials) kernel
      attributes {known_block_size = array<i32: 256, 1, 1>} {
    %c1 = arith.constant 1 : index
    %c256 = arith.constant 256 : index
    %false = arith.constant false
    %true = arith.constant true
    %zero = arith.constant 0.0 : f32
    %lowest = arith.constant -3.0e38 : f32
    %t = gpu.thread_id x
    %row = gpu.block_id x
    %n = memref.dim %scores, %c1 : memref<?x?xf32>
    %own_peak = scf.for %j = %t to %n step %c256 iter_args(%peak = %lowest) -> f32 {
      %v = memref.load %scores[%row, %j] : memref<?x?xf32>
      %larger = arith.maxnumf %peak, %v : f32
      scf.yield %larger : f32
    }
    %peak = func.call @reduce(%own_peak, %false, %partials) : (f32, i1, !partials) -> f32
    %own_sum = scf.for %j = %t to %n step %c256 iter_args(%sum = %zero) -> f32 {
      %v = memref.load %scores[%row, %j] : memref<?x?xf32>
      %below = arith.subf %v, %peak : f32
      %e = math.exp %below : f32
      %more = arith.addf %sum, %e : f32
      scf.yield %more : f32
    }
    %sum = func.call @reduce(%own_sum, %true, %partials) : (f32, i1, !partials) -> f32
    scf.for %j = %t to %n step %c256 {
      %v = memref.load %scores[%row, %j] : memref<?x?xf32>
      %below = arith.subf %v, %peak : f32
      %e = math.exp %below : f32
      %share = arith.divf %e, %sum : f32
      memref.store %share, %shares[%row, %j] : memref<?x?xf32>
    }
    gpu.return
  }
}
