// Bitwise ops, comparisons and selection.
// RUN: round-trip %s
// RUN: llvm-agrees %s

spirv.func @bits(%a: vector<2xi64>, %b: vector<2xi64>, %by: vector<2xi8>, %at: i8, %count: ui32) "None" {
  %0 = spirv.BitwiseAnd %a, %b : vector<2xi64>
  %1 = spirv.BitwiseOr %a, %b : vector<2xi64>
  %2 = spirv.BitwiseXor %a, %b : vector<2xi64>
  %3 = spirv.Not %a : vector<2xi64>
  %4 = spirv.BitCount %a : vector<2xi64>
  %5 = spirv.BitReverse %a : vector<2xi64>
  %6 = spirv.ShiftLeftLogical %a, %by : vector<2xi64>, vector<2xi8>
  %7 = spirv.ShiftRightLogical %a, %by : vector<2xi64>, vector<2xi8>
  %8 = spirv.ShiftRightArithmetic %a, %by : vector<2xi64>, vector<2xi8>
  %9 = spirv.BitFieldSExtract %a, %at, %count : vector<2xi64>, i8, ui32
  %10 = spirv.BitFieldUExtract %a, %at, %count : vector<2xi64>, i8, ui32
  %11 = spirv.BitFieldInsert %a, %b, %at, %count : vector<2xi64>, i8, ui32
  spirv.Return
}

spirv.func @integer_comparisons(%a: si8, %b: si8) "None" {
  %0 = spirv.IEqual %a, %b : si8
  %1 = spirv.INotEqual %a, %b : si8
  %2 = spirv.SGreaterThan %a, %b : si8
  %3 = spirv.SGreaterThanEqual %a, %b : si8
  %4 = spirv.SLessThan %a, %b : si8
  %5 = spirv.SLessThanEqual %a, %b : si8
  %6 = spirv.UGreaterThan %a, %b : si8
  %7 = spirv.UGreaterThanEqual %a, %b : si8
  %8 = spirv.ULessThan %a, %b : si8
  %9 = spirv.ULessThanEqual %a, %b : si8
  spirv.Return
}

spirv.func @float_comparisons(%a: vector<8xf16>, %b: vector<8xf16>) "None" {
  %0 = spirv.FOrdEqual %a, %b : vector<8xf16>
  %1 = spirv.FOrdNotEqual %a, %b : vector<8xf16>
  %2 = spirv.FOrdGreaterThan %a, %b : vector<8xf16>
  %3 = spirv.FOrdGreaterThanEqual %a, %b : vector<8xf16>
  %4 = spirv.FOrdLessThan %a, %b : vector<8xf16>
  %5 = spirv.FOrdLessThanEqual %a, %b : vector<8xf16>
  %6 = spirv.FUnordEqual %a, %b : vector<8xf16>
  %7 = spirv.FUnordNotEqual %a, %b : vector<8xf16>
  %8 = spirv.FUnordGreaterThan %a, %b : vector<8xf16>
  %9 = spirv.FUnordGreaterThanEqual %a, %b : vector<8xf16>
  %10 = spirv.FUnordLessThan %a, %b : vector<8xf16>
  %11 = spirv.FUnordLessThanEqual %a, %b : vector<8xf16>
  %12 = spirv.Ordered %a, %b : vector<8xf16>
  %13 = spirv.Unordered %a, %b : vector<8xf16>
  %14 = spirv.IsNan %a : vector<8xf16> {note}
  %15 = spirv.IsInf %a : vector<8xf16> {note}
  %16 = spirv.IsFinite %a : vector<8xf16> {note}
  spirv.Return
}

spirv.func @logic(%c: i1, %mask: vector<3xi1>, %v: vector<3xf64>, %p: !spirv.ptr<i8, Workgroup>) "None" {
  %0 = spirv.LogicalAnd %mask, %mask : vector<3xi1>
  %1 = spirv.LogicalOr %mask, %mask : vector<3xi1>
  %2 = spirv.LogicalEqual %mask, %mask : vector<3xi1>
  %3 = spirv.LogicalNotEqual %mask, %mask : vector<3xi1>
  %4 = spirv.LogicalNot %c : i1
  %5 = spirv.Select %mask, %v, %v : vector<3xi1>, vector<3xf64>
  %6 = spirv.Select %c, %p, %p : i1, !spirv.ptr<i8, Workgroup>
  spirv.KHR.AssumeTrue %c
  spirv.Return
}
