// No map gives memory space 2 a storage class.
gpu.module @kernels {
  gpu.func @square(%data: memref<256xf32, 2>) kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    gpu.return
  }
}
