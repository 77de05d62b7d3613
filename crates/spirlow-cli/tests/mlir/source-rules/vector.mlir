// The rules of the vector dialect.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{position 4 is outside a dimension of size 4}}
  %0 = vector.extract %v[4] : f32 from vector<4xf32>
  return
}

// -----

func.func @f(%f: f32, %w: vector<2x4xf32>) {
  // expected-error @+1 {{the part must be 'vector<4xf32>'}}
  %0 = vector.insert %f, %w[0] : f32 into vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{cannot stretch}}
  %0 = vector.broadcast %v : vector<4xf32> to vector<4x2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{the number of bits in the last}}
  %0 = vector.bitcast %v : vector<4xf32> to vector<4xf16>
  return
}

// -----

func.func @f(%w: vector<2x4xf32>) {
  // expected-error @+1 {{source has 8 elements}}
  %0 = vector.shape_cast %w : vector<2x4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%w: vector<2x4xf32>) {
  // expected-error @+1 {{the result must be 'vector<4x2xf32>'}}
  %0 = vector.transpose %w, [1, 0] : vector<2x4xf32> to vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{slice of 2 from 3 is outside dimension 0}}
  %0 = vector.extract_strided_slice %v {offsets = [3], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>) {
  // expected-error @+1 {{wrong number of offsets}}
  %0 = vector.insert_strided_slice %v, %w {offsets = [0], strides = [1]} : vector<4xf32> into vector<2x4xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{wrong number of elements}}
  %0 = vector.from_elements %f : vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{mask index 8 is out of range}}
  %0 = vector.shuffle %v, %v [8] : vector<4xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>) {
  // expected-error @+1 {{with kind 'xor' cannot combine}}
  %0 = vector.reduction <xor>, %v : vector<4xf32> into f32
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>) {
  // expected-error @+1 {{the accumulator must be 'vector<2xf32>'}}
  %0 = vector.multi_reduction <add>, %w, %v [1] : vector<2x4xf32> to vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>) {
  // expected-error @+1 {{disagree on the size of loop 0}}
  %0 = vector.contract {indexing_maps = [affine_map<(a, b) -> (a, b)>, affine_map<(a, b) -> (a)>, affine_map<(a, b) -> (b)>], iterator_types = ["reduction", "parallel"]}
    %w, %v, %v : vector<2x4xf32>, vector<4xf32> into vector<4xf32>
  return
}

// -----

func.func @f(%f: f32, %v: vector<4xf32>, %w: vector<2x4xf32>) {
  // expected-error @+1 {{indexed by the parallel loops}}
  %0 = vector.contract {indexing_maps = [affine_map<(a, b) -> (a, b)>, affine_map<(a, b) -> (b)>, affine_map<(a, b) -> ()>], iterator_types = ["parallel", "reduction"]}
    %w, %v, %f : vector<2x4xf32>, vector<4xf32> into f32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{size 5 is outside dimension 0}}
  %0 = vector.constant_mask [5] : vector<4xi1>
  return
}

// -----

func.func @f(%x: index, %s: memref<8x4xf32, strided<[16, 2]>>) {
  // expected-error @+1 {{must have unit stride}}
  %0 = vector.load %s[%x, %x] : memref<8x4xf32, strided<[16, 2]>>, vector<4xf32>
  return
}

// -----

func.func @f(%x: index, %w: vector<2x4xf32>, %k: vector<4xi1>, %m: memref<8x4xf32>) {
  // expected-error @+1 {{must have the shape of}}
  vector.maskedstore %m[%x, %x], %k, %w : memref<8x4xf32>, vector<4xi1>, vector<2x4xf32>
  return
}

// -----

func.func @f(%x: index, %v: vector<4xf32>, %d: memref<?xf32>) {
  // expected-error @+1 {{must be a new dimension}}
  vector.transfer_write %v, %d[%x] {permutation_map = affine_map<(a) -> (0)>} : vector<4xf32>, memref<?xf32>
  return
}

// -----

func.func @f(%f: f32, %x: index, %m: memref<8x4xf32>) {
  // expected-error @+1 {{wrong number of entries in 'in_bounds'}}
  %0 = vector.transfer_read %m[%x, %x], %f {in_bounds = [true]} : memref<8x4xf32>, vector<2x4xf32>
  return
}

// -----

func.func @f(%f: f32, %x: index, %d: memref<?xf32>) {
  // expected-error @+1 {{needs a 'permutation_map'}}
  %0 = vector.transfer_read %d[%x], %f : memref<?xf32>, vector<2x4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %w: vector<2x4xf32>, %k: vector<4xi1>) {
  // expected-error @+1 {{expects a 'vector<2x4xi1>' mask}}
  %0 = vector.mask %k { vector.multi_reduction <add>, %w, %v [0] : vector<2x4xf32> to vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}

// -----

func.func @f(%v: vector<4xf32>, %k: vector<4xi1>) {
  // expected-error @+1 {{cannot be masked}}
  %0 = vector.mask %k { arith.negf %v : vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  return
}
