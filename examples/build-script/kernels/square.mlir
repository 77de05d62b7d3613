gpu.module @kernels {
  gpu.func @square(%data: memref<256xf32>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %i = gpu.global_id x
    %x = memref.load %data[%i] : memref<256xf32>
    %square = arith.mulf %x, %x : f32
    memref.store %square, %data[%i] : memref<256xf32>
    gpu.return
  }
}
