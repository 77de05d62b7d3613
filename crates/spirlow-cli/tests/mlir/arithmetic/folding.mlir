// RUN: spirlow opt %s --canonicalize | check

// CHECK-LABEL: @integers
// CHECK-DAG: arith.constant -4 : i8
// CHECK-DAG: arith.constant dense<[7, 5]> : vector<2xi8>
// CHECK-DAG: arith.constant true
func.func @integers() -> (i8, vector<2xi8>, i1) {
  %x = arith.constant -7 : i8
  %two = arith.constant 2 : i8
  %lanes = arith.constant dense<[1, 4]> : vector<2xi8>
  %0 = arith.floordivsi %x, %two : i8
  %1 = math.ctlz %lanes : vector<2xi8>
  %2 = arith.cmpi ugt, %x, %two : i8
  return %0, %1, %2 : i8, vector<2xi8>, i1
}

// CHECK-LABEL: @floats
// CHECK-DAG: arith.constant 2.048000e+03 : f16
// CHECK-DAG: arith.constant -0.000000e+00 : f32
// CHECK-DAG: arith.constant 3 : i32
func.func @floats() -> (f16, f32, i32) {
  %large = arith.constant 2048.0 : f16
  %one = arith.constant 1.0 : f16
  %zero = arith.constant 0.0 : f32
  %tie = arith.constant 2.5 : f32
  %0 = arith.addf %large, %one : f16
  %negative = arith.negf %zero : f32
  %1 = arith.minimumf %zero, %negative : f32
  %away = math.round %tie : f32
  %2 = arith.fptosi %away : f32 to i32
  return %0, %1, %2 : f16, f32, i32
}

// CHECK-LABEL: @the_same_on_every_host
// CHECK-DAG: [[NAN:%.*]] = arith.constant 0x7FC00000 : f32
// CHECK-DAG: [[ZERO:%.*]] = arith.constant 0.000000e+00 : f32
// CHECK-DAG: [[NEGATIVE:%.*]] = arith.constant -0.000000e+00 : f32
// CHECK-DAG: [[TRUE:%.*]] = arith.constant true
// CHECK-DAG: [[FALSE:%.*]] = arith.constant false
// CHECK: return [[NAN]], [[ZERO]], [[NEGATIVE]], [[TRUE]], [[FALSE]]
func.func @the_same_on_every_host() -> (f32, f32, f32, i1, i1) {
  %zero = arith.constant 0.0 : f32
  %negative = arith.constant -0.0 : f32
  %nan = arith.divf %zero, %zero : f32
  %greater = arith.maxnumf %negative, %zero : f32
  %number = arith.minnumf %nan, %zero : f32
  %lesser = arith.minnumf %number, %negative : f32
  %unordered = arith.cmpf ult, %nan, %zero : f32
  %ordered = arith.cmpf olt, %negative, %zero : f32
  return %nan, %greater, %lesser, %unordered, %ordered : f32, f32, f32, i1, i1
}

// CHECK-LABEL: @identities
// CHECK-NOT: index.
// CHECK: return %arg0, %arg1
func.func @identities(%i: index, %x: f32) -> (index, f32) {
  %one = index.constant 1
  %unit = arith.constant 1.0 : f32
  %0 = index.mul %one, %i
  %same = index.cmp sle(%0, %i)
  %1 = arith.mulf %x, %unit : f32
  %2 = arith.select %same, %1, %unit : f32
  return %0, %2 : index, f32
}

// CHECK-LABEL: @left_alone
// CHECK: arith.divsi
// CHECK: arith.addf
// CHECK: arith.fptosi
func.func @left_alone(%x: f32) -> (i32, f32, i8) {
  %none = arith.constant 0 : i32
  %zero = arith.constant 0.0 : f32
  %large = arith.constant 128.0 : f32
  %0 = arith.divsi %none, %none : i32
  %1 = arith.addf %x, %zero : f32
  %2 = arith.fptosi %large : f32 to i8
  return %0, %1, %2 : i32, f32, i8
}
