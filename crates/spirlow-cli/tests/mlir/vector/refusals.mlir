// RUN: not spirlow compile %s --module scalable -o - | check SCALABLE
// RUN: not spirlow compile %s --module huge -o - | check HUGE
// RUN: not spirlow compile %s --module tensor -o - | check TENSOR
// RUN: not spirlow compile %s --module index_bits -o - | check INDEXBITS
// RUN: not spirlow compile %s --module cast_view -o - | check CASTVIEW

// Vectors that have no form in SPIR-V.

gpu.module @scalable {
  gpu.func @k(%x: f32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    // SCALABLE: 'vector<[4]xf32>' is scalable
    %v = vector.broadcast %x : f32 to vector<[4]xf32>
    gpu.return
  }
}

gpu.module @huge {
  gpu.func @k(%m: memref<?x?xf32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    // HUGE: more than the limit of 16384 lanes
    %v = vector.load %m[%c0, %c0] : memref<?x?xf32>, vector<4294967296x4294967296xf32>
    gpu.return
  }
}

gpu.module @tensor {
  gpu.func @k(%pad: f32) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %c0 = arith.constant 0 : index
    %t = arith.constant dense<1.0> : tensor<8xf32>
    // TENSOR: bufferize the kernel first
    %v = vector.transfer_read %t[%c0], %pad : tensor<8xf32>, vector<4xf32>
    gpu.return
  }
}

gpu.module @index_bits {
  gpu.func @k(%i: index) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %v = vector.broadcast %i : index to vector<8xindex>
    // INDEXBITS: the bits of an 'index' depend on the target
    %bits = vector.bitcast %v : vector<8xindex> to vector<16xi32>
    gpu.return
  }
}

gpu.module @cast_view {
  gpu.func @k(%m: memref<8xf32>) kernel attributes {known_block_size = array<i32: 32, 1, 1>} {
    %whole = vector.type_cast %m : memref<8xf32> to memref<vector<8xf32>>
    // CASTVIEW: 'memref.copy' cannot take the result of a 'vector.type_cast'
    memref.copy %whole, %whole : memref<vector<8xf32>> to memref<vector<8xf32>>
    gpu.return
  }
}
