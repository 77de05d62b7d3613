// The rules of the memref dialect.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f(%f: f32, %x: index, %m: memref<8x4xf32>) {
  // expected-error @+1 {{wrong number of indices}}
  memref.store %f, %m[%x] : memref<8x4xf32>
  return
}

// -----

func.func @f(%x: index, %d: memref<?xf32>) {
  // expected-error @+1 {{alignment must be a power of 2}}
  %0 = memref.load %d[%x] {alignment = 3} : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{wrong number of dynamic sizes}}
  %0 = memref.alloc() : memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{wrong number of symbol operands}}
  %0 = memref.alloca() : memref<4xf32, strided<[1], offset: ?>>
  return
}

// -----

func.func @f(%f: f32, %x: index, %d: memref<?xf32>) {
  // expected-error @+1 {{with kind 'addi' cannot combine}}
  %0 = memref.atomic_rmw addi %f, %d[%x] : (f32, memref<?xf32>) -> f32
  return
}

// -----

func.func @f(%x: index, %d: memref<?xf32>) {
  %0 = memref.generic_atomic_rmw %d[%x] : memref<?xf32> {
^body(%old: f32):
    // expected-error @+1 {{has side effects}}
    memref.store %old, %d[%x] : memref<?xf32>
    memref.atomic_yield %old : f32
  }
  return
}

// -----

func.func @f(%m: memref<8x4xf32>, %d: memref<?xf32>) {
  // expected-error @+1 {{requires the same shape}}
  memref.copy %m, %d : memref<8x4xf32> to memref<?xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{does not reference a valid global}}
  %0 = memref.get_global @absent : memref<f32>
  return
}

// -----

memref.global @g : memref<2xf32>
func.func @f() {
  // expected-error @+1 {{the result must be 'memref<2xf32>'}}
  %0 = memref.get_global @g : memref<4xf32>
  return
}

// -----

func.func @f(%s: memref<8x4xf32, strided<[16, 2]>>) {
  // expected-error @+1 {{are cast incompatible}}
  %0 = memref.cast %s : memref<8x4xf32, strided<[16, 2]>> to memref<8x4xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @+1 {{may only change the memory space}}
  %0 = memref.memory_space_cast %m : memref<8x4xf32> to memref<?x4xf32, 1>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @+1 {{must be 'memref<2x4xf32, strided<[4, 1], offset: 4>>'}}
  %0 = memref.subview %m[1, 0] [2, 4] [1, 1] : memref<8x4xf32> to memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @+1 {{must be 'memref<2x1xf32, strided<[4, 1]>>'}}
  %0 = memref.subview %m[0, 0] [2, 1] [1, 1] : memref<8x4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @+1 {{wrong number of offsets}}
  %0 = memref.subview %m[0] [2] [1] : memref<8x4xf32> to memref<2xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @+1 {{runs out of bounds: 9 >= 8}}
  %0 = memref.subview %m[0, 0] [4, 4] [3, 1] : memref<8x4xf32> to memref<4x4xf32, strided<[12, 1]>>
  return
}

// -----

func.func @f(%x: index, %d: memref<?xf32>) {
  // expected-error @+1 {{must be 'memref<4xf32, strided<[1], offset: ?>>'}}
  %0 = memref.reinterpret_cast %d to offset: [%x], sizes: [4], strides: [1] : memref<?xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @+1 {{must be as large as its group}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<8x4xf32> into memref<30xf32>
  return
}

// -----

func.func @f(%s: memref<8x4xf32, strided<[16, 2]>>) {
  // expected-error @+1 {{which are not contiguous}}
  %0 = memref.collapse_shape %s [[0, 1]] : memref<8x4xf32, strided<[16, 2]>> into memref<32xf32, strided<[2]>>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @+1 {{must list the 3 dimensions in order}}
  %0 = memref.expand_shape %m [[0, 2], [1]] output_shape [2, 4, 4] : memref<8x4xf32> into memref<2x4x4xf32>
  return
}

// -----

func.func @f(%s: memref<8x4xf32, strided<[16, 2]>>) {
  // expected-error @+1 {{strided<[64, 16, 2]>}}
  %0 = memref.expand_shape %s [[0, 1], [2]] output_shape [2, 4, 4] : memref<8x4xf32, strided<[16, 2]>> into memref<2x4x4xf32>
  return
}

// -----

func.func @f(%m: memref<8x4xf32>) {
  // expected-error @+1 {{needs a permutation of 2 dimensions}}
  %0 = memref.transpose %m (a, b) -> (a, a) : memref<8x4xf32> to memref<8x8xf32>
  return
}

// -----

func.func @f(%x: index, %d: memref<?xf32>) {
  // expected-error @+1 {{must be a memref of i8}}
  %0 = memref.view %d[%x][] : memref<?xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%d: memref<?xf32>) {
  // expected-error @+1 {{wrong number of results}}
  %0:2 = memref.extract_strided_metadata %d : memref<?xf32> -> memref<f32>, index
  return
}
