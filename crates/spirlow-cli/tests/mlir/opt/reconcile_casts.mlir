// RUN: spirlow opt %s --reconcile-unrealized-casts | check
// RUN: mlir-opt %s --reconcile-unrealized-casts | check

// CHECK-LABEL: @chain
// CHECK-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : index to i32
// CHECK-NEXT: arith.addi
// CHECK-NEXT: return %arg0, %0
func.func @chain(%x: index) -> (index, i32) {
  %0 = builtin.unrealized_conversion_cast %x : index to i32
  %1 = builtin.unrealized_conversion_cast %0 : i32 to i64
  %2 = builtin.unrealized_conversion_cast %1 : i64 to index
  %unused = arith.addi %x, %x : index
  return %2, %0 : index, i32
}
