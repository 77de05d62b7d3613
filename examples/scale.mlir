// Multiplies each element of a buffer of any length by a factor.
gpu.module @kernels {
  gpu.func @scale(%factor: f32, %data: memref<?xf32>) kernel attributes {known_block_size = array<i32: 4, 1, 1>} {
    %i = gpu.global_id x
    %old = memref.load %data[%i] : memref<?xf32>
    %new = arith.mulf %old, %factor : f32
    memref.store %new, %data[%i] : memref<?xf32>
    gpu.return
  }
}
