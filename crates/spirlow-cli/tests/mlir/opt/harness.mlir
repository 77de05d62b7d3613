// The harness's own checks can fail: `refute` passes only when those of its prefix do.
// RUN: spirlow opt %s | check | refute ABSENT | refute ORDER | refute NEXT | refute SAME | refute NOT | refute TWICE
// RUN: spirlow opt %s | refute COUNT | refute VARIABLE | refute LABEL

// CHECK-LABEL: @first
// CHECK-DAG: [[PRODUCT:%.+]] = arith.muli [[SUM:%[0-9]+]], [[SUM]]
// CHECK-DAG: arith.addi
// CHECK-NOT: arith
// CHECK: return [[PRODUCT]]
// ABSENT: arith.subi
// ORDER: arith.muli
// ORDER: arith.addi
// NEXT: arith.addi
// NEXT-NEXT: return
// SAME: arith.addi
// SAME-SAME: arith.muli
// NOT-NOT: arith.muli
// NOT: return
// TWICE-DAG: arith.addi
// TWICE-DAG: arith.addi
// COUNT-COUNT-3: arith
// VARIABLE: [[SUM:%.+]] = arith.addi
// VARIABLE: return [[SUM]]
// LABEL-LABEL: @first
// LABEL: (f32)
// LABEL-LABEL: @second
func.func @first(%x: i32) -> i32 {
  %sum = arith.addi %x, %x : i32
  %product = arith.muli %sum, %sum : i32
  return %product : i32
}

func.func private @second(f32)
