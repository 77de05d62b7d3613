// A two-dimensional convolution whose sizes are all dynamic
gpu.module @twin {
  gpu.func @main(%image: memref<?x?xf32>, %taps: memref<?x?xf32>, %result: memref<?x?xf32>) kernel
      attributes {known_block_size = array<i32: 16, 16, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %zero = arith.constant 0.0 : f32
    %x = gpu.global_id x
    %y = gpu.global_id y
    %rows = memref.dim %taps, %c0 : memref<?x?xf32>
    %total = scf.for %i = %c0 to %rows step %c1 iter_args(%outer = %zero) -> f32 {
      %columns = memref.dim %taps, %c1 : memref<?x?xf32>
      %line = scf.for %j = %c0 to %columns step %c1 iter_args(%sum = %outer) -> f32 {
        %row = arith.addi %y, %i : index
        %column = arith.addi %x, %j : index
        %pixel = memref.load %image[%row, %column] : memref<?x?xf32>
        %tap = memref.load %taps[%i, %j] : memref<?x?xf32>
        %term = arith.mulf %pixel, %tap : f32
        %more = arith.addf %sum, %term : f32
        scf.yield %more : f32
      }
      scf.yield %line : f32
    }
    memref.store %total, %result[%y, %x] : memref<?x?xf32>
    gpu.return
  }
}
