// RUN: round-trip %s | check
// RUN: llvm-agrees %s
// RUN: spirlow opt %s --cse | check READ

// CHECK: dense_resource<weights> : vector<2xi32>
// CHECK: weights: "0x040000000100000002000000"
// READ: dense<[1, 2]> : vector<2xi32>
// READ-NOT: dialect_resources
func.func @table() -> vector<2xi32> {
  %table = arith.constant dense_resource<weights> : vector<2xi32>
  return %table : vector<2xi32>
}

{-#
  dialect_resources: {
    builtin: {
      weights: "0x040000000100000002000000"
    }
  }
#-}
