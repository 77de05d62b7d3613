// RUN: spirlow opt %s --canonicalize | check
// RUN: mlir-opt %s --canonicalize | check

// CHECK-LABEL: @folds
// CHECK-NEXT: %c20_i32 = arith.constant 20 : i32
// CHECK-NEXT: %0 = arith.muli %arg0, %c20_i32
// CHECK-NEXT: return %0
func.func @folds(%x: i32) -> i32 {
  %c0 = arith.constant 0 : i32
  %c4 = arith.constant 4 : i32
  %c5 = arith.constant 5 : i32
  %c20 = arith.muli %c4, %c5 : i32
  %same = arith.addi %x, %c0 : i32
  %product = arith.muli %c20, %same : i32
  return %product : i32
}

// CHECK-LABEL: @known_condition
// CHECK-NEXT: %c8 = arith.constant 8 : index
// CHECK-NEXT: return %c8
func.func @known_condition(%m: memref<8xf32>, %n: index) -> index {
  %false = arith.constant false
  %size = scf.if %false -> index {
    scf.yield %n : index
  } else {
    %c0 = arith.constant 0 : index
    %dim = memref.dim %m, %c0 : memref<8xf32>
    scf.yield %dim : index
  }
  return %size : index
}

// CHECK-LABEL: @known_branch
// CHECK-NOT: arith.negf
// CHECK: return %arg0
// CHECK-NOT: arith.negf
func.func @known_branch(%x: f32) -> f32 {
  %true = arith.constant true
  cf.cond_br %true, ^taken, ^never
^taken:
  return %x : f32
^never:
  %negated = arith.negf %x : f32
  return %negated : f32
}

// CHECK-LABEL: @only_effects_stay
// CHECK-NEXT: %cst = arith.constant
// CHECK-NEXT: scf.for
// CHECK-NEXT: memref.store %cst
// CHECK-NEXT: }
// CHECK-NEXT: return
func.func @only_effects_stay(%m: memref<?xf32>, %from: index, %to: index, %step: index) {
  %scratch = memref.alloca() : memref<4xf32>
  scf.for %i = %from to %to step %step {
    %read = memref.load %m[%i] : memref<?xf32>
  }
  scf.for %i = %from to %to step %step {
    %one = arith.constant 1.0 : f32
    memref.store %one, %m[%i] : memref<?xf32>
  }
  return
}
