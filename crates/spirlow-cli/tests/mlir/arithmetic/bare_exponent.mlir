// RUN: not spirlow compile %s -o - | check

// CHECK: cannot lower 'arith.truncf': nothing can be rounded to 'f8E8M0FNU'
gpu.module @m {
  gpu.func @main(%x: f32, %out: memref<1xi8>) kernel attributes {known_block_size = array<i32: 1, 1, 1>} {
    %i = gpu.thread_id x
    %scale = arith.truncf %x : f32 to f8E8M0FNU
    %bits = arith.bitcast %scale : f8E8M0FNU to i8
    memref.store %bits, %out[%i] : memref<1xi8>
    gpu.return
  }
}
