// RUN: not spirlow opt %s --split-input-file | check ERROR
// RUN: spirlow opt %s --split-input-file --allow-unregistered-dialect | check
// RUN: not spirlow opt %s --allow-unregistered-dialect | check WHOLE

// CHECK: func.func private @same()
// CHECK: {{^//}} {{-+$}}
// CHECK: func.func private @same(i32)
func.func private @same()

// -----

// WHOLE: redefinition of symbol named 'same'
func.func private @same(i32)

// ERROR: split_input.mlir:18:1:
// ERROR-SAME: unregistered dialect 'acme'
// ERROR: --allow-unregistered-dialect
"acme.op"() : () -> ()
