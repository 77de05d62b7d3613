// RUN: spirlow opt %s --convert-scf-to-spirv --convert-cf-to-spirv | check
// RUN: spirlow opt %s --convert-scf-to-spirv --convert-cf-to-spirv | mlir-opt | check

// A loop of no trips yields its initial value, since the result is the header's own argument.
// CHECK-LABEL: spirv.func @counted
// CHECK: spirv.mlir.loop -> f32
// CHECK: ^bb1(%{{.*}}: i32, [[SUM:%.*]]: f32):
// CHECK: spirv.mlir.merge [[SUM]] : f32
func.func @counted(%n: index, %x: f32) -> f32 {
  %c1 = arith.constant 1 : index
  %0 = scf.for %i = %c1 to %n step %c1 iter_args(%sum = %x) -> f32 {
    %more = arith.addf %sum, %x : f32
    scf.yield %more : f32
  }
  return %0 : f32
}

// CHECK-LABEL: spirv.func @chosen
// CHECK: spirv.mlir.selection -> i32
// CHECK: spirv.Switch
func.func @chosen(%n: index, %x: i32, %y: i32) -> i32 {
  %0 = scf.index_switch %n -> i32
  case 3 { scf.yield %x : i32 }
  default { scf.yield %y : i32 }
  return %0 : i32
}

// CHECK-LABEL: spirv.func @branches
// CHECK: spirv.BranchConditional %{{.*}}, ^bb1(%{{.*}} : i32), ^bb1(%{{.*}} : i32)
func.func @branches(%c: i1, %x: index, %y: index) -> index {
  cf.cond_br %c, ^end(%x : index), ^end(%y : index)
^end(%z: index):
  return %z : index
}
