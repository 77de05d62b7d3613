// The rules of scf, cf and affine.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @f(%i: i32, %c: i1) {
  // expected-error @+1 {{must have an else block}}
  %0 = scf.if %c -> i32 {
    scf.yield %i : i32
  }
  return
}

// -----

func.func @f(%i: i32, %f: f32, %x: index) {
  // expected-error @+1 {{region yields must be (i32), but are (f32)}}
  %0 = scf.for %a = %x to %x step %x iter_args(%b = %i) -> i32 {
    scf.yield %f : f32
  }
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @+1 {{arguments of its region must be (index)}}
  "scf.for"(%x, %x, %x) ({
    scf.yield
  }) : (index, index, index) -> ()
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{to end with 'scf.condition'}}
  scf.while : () -> () {
    scf.yield
  } do {
    scf.yield
  }
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{values of 'scf.condition' must be (i32)}}
  %0 = scf.while : () -> i32 {
    scf.condition(%c)
  } do {
^body(%a: i32):
    scf.yield
  }
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @+1 {{duplicate case value: 1}}
  scf.index_switch %x case 1 { scf.yield } case 1 { scf.yield } default { scf.yield }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{expects parent op}}
  scf.yield
}

// -----

func.func @f(%x: index) {
  %0 = arith.constant 0 : index
  // expected-error @+1 {{step operand must be positive}}
  scf.parallel (%a) = (%x) to (%x) step (%0) {
  }
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @+1 {{wrong number of upper bounds}}
  scf.parallel (%a) = (%x) to (%x, %x) step (%x) {
  }
  return
}

// -----

func.func @f(%f: f32, %x: index) {
  // expected-error @+1 {{region yields must be (f32)}}
  %0 = scf.parallel (%a) = (%x) to (%x) step (%x) init (%f) -> f32 {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{arguments of its region must be (index)}}
  scf.forall (%a, %b) = (0) to (4) step (1) {
  }
  return
}

// -----

func.func @f(%i: i32) {
  // expected-error @+1 {{wrong number of case values}}
  "cf.switch"(%i)[^a, ^a] <{case_operand_segments = array<i32: 0>, operandSegmentSizes = array<i32: 1, 0, 0>}> : (i32) -> ()
^a:
  return
}

// -----

func.func @f(%c: i1) {
  // expected-error @+1 {{two branch weights}}
  cf.cond_br %c weights([1]), ^a, ^a
^a:
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @+1 {{gives 2 operands to 'map', which takes 1}}
  %0 = "affine.apply"(%x, %x) <{map = affine_map<(a) -> (a)>}> : (index, index) -> index
  return
}

// -----

func.func @f(%x: index, %m: memref<8x4xf32>) {
  // expected-error @+1 {{wrong number of indices}}
  %0 = affine.load %m[%x] : memref<8x4xf32>
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{step must be positive}}
  affine.for %a = 0 to 4 step 0 {
  }
  return
}

// -----

func.func @f() {
  // expected-error @+1 {{needs 'min' before a bound}}
  affine.for %a = 0 to affine_map<() -> (1, 2)>() {
  }
  return
}

// -----

func.func @f(%f: f32) {
  %0 = affine.for %a = 0 to 4 iter_args(%b = %f) -> f32 {
    // expected-error @+1 {{yielded values must be (f32)}}
    affine.yield
  }
  return
}

// -----

func.func @f(%f: f32) {
  // expected-error @+1 {{with kind 'addi' cannot combine}}
  %0 = affine.parallel (%a) = (0) to (4) reduce ("addi") -> f32 {
    affine.yield %f : f32
  }
  return
}

// -----

func.func @f(%x: index) {
  // expected-error @+1 {{its basis needs as many sizes or one fewer}}
  %0:3 = affine.delinearize_index %x into (4) : index, index, index
  return
}
