// y = a * x + y, four floats at a time from buffers of scalars
gpu.module @twin {
  gpu.func @main(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) kernel
      attributes {known_block_size = array<i32: 256, 1, 1>} {
    %c4 = arith.constant 4 : index
    %id = gpu.global_id x
    %i = arith.muli %id, %c4 : index
    %xi = vector.load %x[%i] : memref<?xf32>, vector<4xf32>
    %yi = vector.load %y[%i] : memref<?xf32>, vector<4xf32>
    %wide = vector.broadcast %a : f32 to vector<4xf32>
    %scaled = arith.mulf %wide, %xi : vector<4xf32>
    %sum = arith.addf %scaled, %yi : vector<4xf32>
    vector.store %sum, %y[%i] : memref<?xf32>, vector<4xf32>
    gpu.return
  }
}
