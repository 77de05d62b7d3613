// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module dynamic_workgroup -o - | check DYNAMIC_WORKGROUP
// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module heap -o - | check HEAP
// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module tiled -o - | check TILED
// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module unranked -o - | check UNRANKED
// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module many_bytes -o - | check MANY_BYTES
// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module wide_vector -o - | check WIDE_VECTOR
// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module constant_store -o - | check CONSTANT_STORE
// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module written_global -o - | check WRITTEN_GLOBAL
// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module carried_allocation -o - | check CARRIED_ALLOCATION
// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module no_address -o - | check NO_ADDRESS
// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module no_rule -o - | check NO_RULE
// RUN: not spirlow compile %s --workgroup-size 1,1,1 --module wide_case -o - | check WIDE_CASE

// DYNAMIC_WORKGROUP: unhandled allocation type: {{.*}} has a dynamic size
gpu.module @dynamic_workgroup {
  gpu.func @k(%n: index) kernel {
    %0 = memref.alloc(%n) : memref<?xf32, 3>
    gpu.return
  }
}

// HEAP: unhandled allocation type: {{.*}} is not memory that a kernel can allocate
gpu.module @heap {
  gpu.func @k() kernel {
    %0 = memref.alloc() : memref<4xf32>
    gpu.return
  }
}

// TILED: is not strided
gpu.module @tiled {
  gpu.func @k(%m: memref<4xf32, affine_map<(d0) -> (d0 floordiv 2, d0 mod 2)>>) kernel {
    gpu.return
  }
}

// UNRANKED: has no rank
gpu.module @unranked {
  gpu.func @k(%m: memref<*xf32>) kernel {
    gpu.return
  }
}

// MANY_BYTES: its elements do not fit an index of 32 bits
gpu.module @many_bytes {
  gpu.func @k(%m: memref<3000000000xi8>) kernel {
    gpu.return
  }
}

// WIDE_VECTOR: a kernel cannot take 'vector<8xf32>' by value
gpu.module @wide_vector {
  gpu.func @k(%v: vector<8xf32>) kernel {
    gpu.return
  }
}

// CONSTANT_STORE: this writes to a constant global
gpu.module @constant_store {
  memref.global constant @g : memref<f32> = dense<1.0>
  gpu.func @k(%x: f32) kernel {
    %g = memref.get_global @g : memref<f32>
    memref.store %x, %g[] : memref<f32>
    gpu.return
  }
}

// WRITTEN_GLOBAL: a global that is written cannot be in the StorageBuffer storage class
gpu.module @written_global {
  memref.global @g : memref<f32> = dense<1.0>
  gpu.func @k() kernel {
    %g = memref.get_global @g : memref<f32>
    gpu.return
  }
}

// CARRIED_ALLOCATION: cannot be carried into its next trip
gpu.module @carried_allocation {
  gpu.func @k(%n: index, %m: memref<4xf32>) kernel {
    %0 = scf.for %i = %n to %n step %n iter_args(%last = %m) -> memref<4xf32> {
      %fresh = memref.alloca() : memref<4xf32>
      scf.yield %fresh : memref<4xf32>
    }
    gpu.return
  }
}

// NO_ADDRESS: memory in the StorageBuffer storage class has no address
gpu.module @no_address {
  gpu.func @k(%m: memref<4xf32>) kernel {
    %0 = memref.extract_aligned_pointer_as_index %m : memref<4xf32> -> index
    gpu.return
  }
}

// NO_RULE: cannot lower 'memref.realloc'
gpu.module @no_rule {
  gpu.func @k(%m: memref<4xf32>) kernel {
    %0 = memref.realloc %m : memref<4xf32> to memref<8xf32>
    gpu.return
  }
}

// WIDE_CASE: the case 4294967297 does not fit an index of 32 bits
gpu.module @wide_case {
  gpu.func @k(%n: index) kernel {
    scf.index_switch %n case 4294967297 { scf.yield } default { scf.yield }
    gpu.return
  }
}
