// The rules of arith, math, index, complex and tensor.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f(%j: i64) {
  // expected-error @+1 {{must be wider than}}
  %0 = arith.extsi %j : i64 to i32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{must be narrower than}}
  %0 = arith.truncf %f : f32 to f32
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{must be as wide as}}
  %0 = arith.bitcast %f : f32 to i64
  return
}

// -----

func.func @f(%n: vector<4xi32>) {
  // expected-error @+1 {{needs the same shape}}
  %0 = arith.sitofp %n : vector<4xi32> to vector<2xf32>
  return
}

// -----

func.func @f(%f: f32, %k: vector<4xi1>) {
  // expected-error @+1 {{needs the same shape}}
  %0 = arith.select %k, %f, %f : vector<4xi1>, f32
  return
}

// -----

func.func @f(%i: i32, %v: vector<4xf32>) {
  // expected-error @+1 {{needs the same shape}}
  %0 = math.fpowi %v, %i : vector<4xf32>, i32
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{casts between index and an integer}}
  %0 = arith.index_cast %i : i32 to i64
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @+1 {{casts between index and an integer}}
  %0 = index.casts %x : index to index
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{must be signless}}
  %0 = arith.constant 1 : si32
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{value must be two 'f32'}}
  %0 = complex.constant [1.0 : f32] : complex<f32>
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{casts between a complex number}}
  %0 = complex.bitcast %i : i32 to complex<f32>
  return
}

// -----

func.func @f(%x: index, %t: tensor<4xf32>) {
  // expected-error @+1 {{wrong number of indices}}
  %0 = tensor.extract %t[%x, %x] : tensor<4xf32>
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{one operand for each element}}
  %0 = tensor.from_elements %f : tensor<2xf32>
  return
}

// -----

func.func @f(%t: tensor<4xf32>) {
  // expected-error @+1 {{cannot cast}}
  %0 = tensor.cast %t : tensor<4xf32> to tensor<5xf32>
  return
}
