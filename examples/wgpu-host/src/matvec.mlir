// y = alpha * matrix * x, for a matrix of any size.
gpu.module @kernels {
  gpu.func @matvec(%alpha: f32, %matrix: memref<?x?xf32>, %x: memref<?xf32>, %y: memref<?xf32>)
      kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %rows = memref.dim %matrix, %c0 : memref<?x?xf32>
    %columns = memref.dim %matrix, %c1 : memref<?x?xf32>
    %row = gpu.global_id x
    %inside = arith.cmpi ult, %row, %rows : index
    scf.if %inside {
      %zero = arith.constant 0.0 : f32
      %sum = scf.for %column = %c0 to %columns step %c1 iter_args(%so_far = %zero) -> f32 {
        %m = memref.load %matrix[%row, %column] : memref<?x?xf32>
        %v = memref.load %x[%column] : memref<?xf32>
        %product = arith.mulf %m, %v : f32
        %next = arith.addf %so_far, %product : f32
        scf.yield %next : f32
      }
      %scaled = arith.mulf %alpha, %sum : f32
      memref.store %scaled, %y[%row] : memref<?xf32>
    }
    gpu.return
  }
}
