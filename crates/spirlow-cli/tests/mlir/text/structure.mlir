// RUN: round-trip %s --allow-unregistered-dialect | check
// RUN: llvm-agrees %s --allow-unregistered-dialect

#early = loc("kernel.py":1:2)

// CHECK-LABEL: @results
// CHECK-NEXT: %0:3 = "t.three"()
// CHECK-NEXT: "t.use"(%0#2, %0#0, %0#1)
func.func @results() {
  %one, %rest:2 = "t.three"() : () -> (i32, i64, f32) loc(#early)
  "t.use"(%rest#1, %one, %rest) : (f32, i32, i64) -> () loc(callsite("f" at fused[#early, unknown]))
  return
} loc(#late)

// CHECK-LABEL: @use_before_definition
// CHECK: ^bb1: // pred: ^bb2
// CHECK-NEXT: return %1 : i32
// CHECK-NEXT: ^bb2(%0: i32): // pred: ^bb0
func.func @use_before_definition(%x: i32 loc("x")) -> i32 {
  cf.br ^define(%x : i32)
^use:
  return %a-rather.long$name : i32
^define(%y: i32 loc(unknown)):
  %a-rather.long$name = arith.addi %y, %y : i32
  cf.br ^use
}

// CHECK-LABEL: @generic
// CHECK-NEXT: "t.regions"() <{mode = 1 : i64}> ({
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0:
// CHECK-NEXT: }, {
// CHECK-NEXT: ^bb0(%arg0: i32):
// CHECK-NEXT: "t.jump"(%arg0)[^bb1, ^bb1]
// CHECK: }) {note} : () -> ()
func.func @generic() {
  "t.regions"() <{mode = 1}> ({}, { ^empty: }, {
  ^entry(%x: i32):
    "t.jump"(%x)[^exit, ^exit] : (i32) -> ()
  ^exit:
    "t.end"() : () -> ()
  }) {note} : () -> ()
  return
}

// Sibling regions have names of their own, and the printer gives them the same ones.
// CHECK-LABEL: @names
// CHECK-NEXT: %c0 = arith.constant 0 : index
// CHECK-NEXT: %c0_0 = arith.constant 0 : index
// CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
// CHECK-NEXT: %true = arith.constant true
// CHECK-COUNT-2: %cst = arith.constant
// CHECK: func.call @generic()
// CHECK: {{^ *}}call @generic()
func.func @names() {
  %0 = arith.constant 0 : index
  %1 = arith.constant 0 : index
  %2 = arith.constant 255 : i8
  %3 = arith.constant true
  scf.if %3 {
    %inner = arith.constant 1.0 : f32
  } else {
    %inner = arith.constant 2.0 : f32
    func.call @generic() : () -> ()
  }
  call @generic() : () -> ()
  return
}

#late = loc("name"("kernel.py":3:4 to :9))
