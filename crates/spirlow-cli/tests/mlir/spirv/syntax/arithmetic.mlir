// Arithmetic on integers and floats, and dot products.
// RUN: round-trip %s
// RUN: llvm-agrees %s

!tile = !spirv.coopmatrix<4x8xf16, Subgroup, MatrixAcc>

spirv.func @integers(%a: i16, %b: i16, %v: vector<3xui64>) "None" {
  %0 = spirv.IAdd %a, %b : i16
  %1 = spirv.ISub %a, %b : i16
  %2 = spirv.IMul %a, %b : i16
  %3 = spirv.SDiv %a, %b : i16
  %4 = spirv.UDiv %a, %b : i16
  %5 = spirv.SMod %a, %b : i16
  %6 = spirv.SRem %a, %b : i16
  %7 = spirv.UMod %a, %b : i16
  %8 = spirv.SNegate %v {no_signed_wrap} : vector<3xui64>
  %9 = spirv.IAddCarry %a, %b : !spirv.struct<(i16, i16)>
  %10 = spirv.ISubBorrow %a, %b : !spirv.struct<(i16, i16)>
  %11 = spirv.SMulExtended %a, %b : !spirv.struct<(i16, i16)>
  %12 = spirv.UMulExtended %v, %v : !spirv.struct<(vector<3xui64>, vector<3xui64>)>
  spirv.Return
}

spirv.func @floats(%a: f64, %b: f64, %v: vector<2xf64>, %t: !tile) "None" {
  %0 = spirv.FAdd %a, %b : f64
  %1 = spirv.FSub %a, %b : f64
  %2 = spirv.FMul %a, %b : f64
  %3 = spirv.FDiv %a, %b : f64
  %4 = spirv.FMod %a, %b : f64
  %5 = spirv.FRem %a, %b : f64
  %6 = spirv.FNegate %t : !tile
  %7 = spirv.FAdd %t, %t {fp_fast_math_mode = #spirv.fastmath_mode<NotNaN|NSZ>} : !tile
  %8 = spirv.VectorTimesScalar %v, %a : (vector<2xf64>, f64) -> vector<2xf64>
  spirv.Return
}

spirv.func @dots(%v: vector<2xbf16>, %bytes: vector<4xi8>, %packed: i32, %sum: i64) "None" {
  %0 = spirv.Dot %v, %v : vector<2xbf16> -> bf16
  %1 = spirv.SDot %bytes, %bytes : vector<4xi8> -> i32
  %2 = spirv.UDot %bytes, %bytes : vector<4xi8> -> i32
  %3 = spirv.SUDot %bytes, %bytes : vector<4xi8> -> i32
  %4 = spirv.SDotAccSat %packed, %packed, %sum, <PackedVectorFormat4x8Bit> : i32 -> i64
  %5 = spirv.UDotAccSat %packed, %packed, %sum, <PackedVectorFormat4x8Bit> : i32 -> i64
  %6 = spirv.SUDotAccSat %packed, %packed, %sum, <PackedVectorFormat4x8Bit> : i32 -> i64
  spirv.Return
}
