// Reverses 64 numbers through a tile of workgroup memory, and scales them.
gpu.module @kernels {
  gpu.func @reverse(%scale: memref<f32, #acme.space<table>>, %data: memref<64xf32>)
      kernel attributes {known_block_size = array<i32: 64, 1, 1>} {
    %tile = memref.alloc() : memref<64xf32, #acme.space<tile, 2>>
    %i = gpu.thread_id x
    %mine = memref.load %data[%i] : memref<64xf32>
    memref.store %mine, %tile[%i] : memref<64xf32, #acme.space<tile, 2>>
    gpu.barrier
    %last = arith.constant 63 : index
    %mirror = arith.subi %last, %i : index
    %theirs = memref.load %tile[%mirror] : memref<64xf32, #acme.space<tile, 2>>
    %factor = memref.load %scale[] : memref<f32, #acme.space<table>>
    %scaled = arith.mulf %theirs, %factor : f32
    memref.store %scaled, %data[%i] : memref<64xf32>
    gpu.return
  }
}
