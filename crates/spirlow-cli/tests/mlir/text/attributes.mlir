// RUN: round-trip %s --allow-unregistered-dialect | check
// RUN: llvm-agrees %s --allow-unregistered-dialect

#pair = [1, 2.0]

// CHECK: {a = -1 : i8, b = 255 : ui8, c = true, d = 31 : i64, e = -9223372036854775808 : index}
"t.integers"() {a = 255 : i8, b = 255 : ui8, c = 1 : i1, d = 0x1F, e = -9223372036854775808 : index} : () -> ()
// CHECK: {a = 18446744073709551615 : ui64, b = -1 : i128, c = 18446744073709551616 : i128}
"t.wide"() {a = 18446744073709551615 : ui64, b = -1 : i128, c = 18446744073709551616 : i128} : () -> ()
// CHECK: {a = 1.000000e-01 : f32, b = 0.333333343 : f32, c = 0x7FC00001 : f32, d = -0.000000e+00 : f16}
"t.floats"() {a = 0.1 : f32, b = 0.33333333333 : f32, c = 0x7FC00001 : f32, d = -0.0 : f16} : () -> ()
// CHECK: {a = 4.940660e-324 : f64, b = 1.7976931348623157E+308 : f64, c = 4.480000e+02 : f8E4M3FN}
"t.extremes"() {a = 5.0e-324, b = 1.7976931348623157e308, c = 448. : f8E4M3FN} : () -> ()
"t.formats"() {a = 1.5 : f80, b = 0.1 : f128, c = 1.5 : tf32, d = 3.14159 : bf16, e = 123456789.0 : f32} : () -> ()
// CHECK: {a = "q\22\\\0A\09", b = "\FF", c = "\C3\A9", d = "typed" : i32, "odd name" = ""}
"t.strings"() {a = "q\"\\\n\t", b = "\ff", c = "é", d = "typed" : i32, "odd name" = ""} : () -> ()
// CHECK: {a = @f, b = @m::@"x y"::@z, c = memref<4xf32>, flag}
"t.references"() {flag = unit, a = @f, b = @m::@"x y"::@z, c = memref<4xf32>} : () -> ()
// CHECK: {a = [{{\[}}1, 2.000000e+00], [], unit, 0x7FF0000000000000 : f64], b = {x = 1 : i32, y}}
"t.containers"() {a = [#pair, [], unit, 0x7FF0000000000000 : f64], b = {y, x = 1 : i32}} : () -> ()
// CHECK: {a = array<i32: 1, -2>, b = array<i1: true, false>, c = array<f32: 1.500000e+00>, d = array<i64>}
"t.arrays"() {a = array<i32: 1, -2>, b = array<i1: true, false>, c = array<f32: 1.5>, d = array<i64>} : () -> ()
// CHECK: {a = #arith.fastmath<nnan,ninf>, b = #arith.overflow<nsw, nuw>, c = #gpu<dim y>}
"t.enums"() {a = #arith.fastmath<ninf, nnan>, b = #arith.overflow<nuw, nsw>, c = #gpu<dim y>} : () -> ()
// CHECK: {a = #acme.space<tile>, b = #acme<"x"> : i32, c = distinct[0]<7 : i32>, d = strided<[-1]>}
"t.others"() {a = #acme.space<tile>, b = #acme<"x"> : i32, c = distinct[0]<7 : i32>, d = strided<[-1]>} : () -> ()
