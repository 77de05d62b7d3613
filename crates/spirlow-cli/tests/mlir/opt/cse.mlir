// RUN: spirlow opt %s --cse | check
// RUN: mlir-opt %s --cse | check

// CHECK-LABEL: @commutative
// CHECK-NEXT: %0 = arith.addi %arg0, %arg1
// CHECK-NEXT: %1 = arith.subi %arg0, %arg1
// CHECK-NEXT: %2 = arith.subi %arg1, %arg0
// CHECK-NEXT: return %0, %0, %1, %2
func.func @commutative(%a: i32, %b: i32) -> (i32, i32, i32, i32) {
  %0 = arith.addi %a, %b : i32
  %1 = arith.addi %b, %a : i32
  %2 = arith.subi %a, %b : i32
  %3 = arith.subi %b, %a : i32
  %unused = arith.muli %a, %b : i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// CHECK-LABEL: @loads
// CHECK-NEXT: %0 = memref.load
// CHECK-NEXT: memref.store %arg1
// CHECK-NEXT: %1 = memref.load
// CHECK-NEXT: return %0, %0, %1
func.func @loads(%m: memref<f32>, %x: f32) -> (f32, f32, f32) {
  %0 = memref.load %m[] : memref<f32>
  %1 = memref.load %m[] : memref<f32>
  memref.store %x, %m[] : memref<f32>
  %2 = memref.load %m[] : memref<f32>
  return %0, %1, %2 : f32, f32, f32
}

// CHECK-LABEL: @regions
// CHECK-NEXT: %0 = arith.negf
// CHECK-NEXT: scf.if
// CHECK-NEXT: arith.mulf %0, %0
// CHECK: else
// CHECK-NEXT: arith.mulf %0, %0
func.func @regions(%c: i1, %x: f32) -> f32 {
  %0 = arith.negf %x : f32
  %1 = scf.if %c -> f32 {
    %2 = arith.negf %x : f32
    %3 = arith.mulf %2, %0 : f32
    scf.yield %3 : f32
  } else {
    %2 = arith.mulf %0, %0 : f32
    scf.yield %2 : f32
  }
  return %1 : f32
}

// CHECK-LABEL: @blocks
// CHECK-COUNT-2: arith.negf
func.func @blocks(%c: i1, %x: f32) -> f32 {
  cf.cond_br %c, ^left, ^right
^left:
  %0 = arith.negf %x : f32
  return %0 : f32
^right:
  %1 = arith.negf %x : f32
  return %1 : f32
}
