// RUN: round-trip %s --allow-unregistered-dialect | check
// RUN: llvm-agrees %s --allow-unregistered-dialect

// CHECK: dense<7> : tensor<2x2xi8>
"t.splat"() {a = dense<[[7, 7], [7, 7]]> : tensor<2x2xi8>} : () -> ()
// CHECK: dense<{{\[\[\[}}1, 2]], {{\[\[}}3, -1]]]> : vector<2x1x2xi16>
"t.nested"() {a = dense<[[[1, 2]], // a comment > with a bracket
                         [[3, 65535]]]> : vector<2x1x2xi16>} : () -> ()
// CHECK: dense<[true, false]> : vector<2xi1>
"t.booleans"() {a = dense<[1, false]> : vector<2xi1>} : () -> ()
// CHECK: dense<[1.000000e+00, 0x7F800000]> : vector<2xf32>
"t.floats"() {a = dense<[1.0, 0x7F800000]> : vector<2xf32>} : () -> ()
// CHECK: dense<[(1.000000e+00,-2.000000e+00), (0.000000e+00,0.000000e+00)]>
"t.complex"() {a = dense<[(1.0, -2.0), (0.0, 0.0)]> : tensor<2xcomplex<f32>>} : () -> ()
// CHECK: {a = dense<[1, 258]> : tensor<2xi16>, b = dense<1.000000e+00> : tensor<3xf32>}
"t.hexadecimal"() {a = dense<"0x01000201"> : tensor<2xi16>, b = dense<"0x0000803F"> : tensor<3xf32>} : () -> ()
// CHECK: dense<[true, false, true]>
"t.packed"() {a = dense<"0x05"> : tensor<3xi1>} : () -> ()
// CHECK: {a = dense<> : tensor<0xf32>, b = dense<3> : tensor<index>}
"t.small"() {a = dense<> : tensor<0xf32>, b = dense<3> : tensor<index>} : () -> ()
// CHECK: dense<["a", "b"]> : tensor<2x!acme.string>
"t.strings"() {a = dense<["a", "b"]> : tensor<2x!acme.string>} : () -> ()
// CHECK: sparse<{{.*}}> : tensor<3x4xi32>
"t.sparse"() {a = sparse<[[0, 0], [1, 2]], [1, 5]> : tensor<3x4xi32>} : () -> ()
// CHECK: dense<"0x0100{{0+}}02"> : tensor<101xi8>
"t.long"() {a = dense<[1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0,
    0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2]> : tensor<101xi8>} : () -> ()
