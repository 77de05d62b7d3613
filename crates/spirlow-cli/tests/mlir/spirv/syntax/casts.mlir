// Conversions of numbers and of pointers.
// RUN: round-trip %s
// RUN: llvm-agrees %s

spirv.func @numbers(%f: vector<2xf32>, %i: i16, %t: !spirv.coopmatrix<4x4xbf16, Subgroup, MatrixB>) "None" {
  %0 = spirv.ConvertFToS %f : vector<2xf32> to vector<2xi8>
  %1 = spirv.ConvertFToU %f : vector<2xf32> to vector<2xi8>
  %2 = spirv.ConvertSToF %i : i16 to bf16
  %3 = spirv.ConvertUToF %i : i16 to bf16
  %4 = spirv.SConvert %i : i16 to i64
  %5 = spirv.UConvert %i : i16 to i64
  %6 = spirv.FConvert %f {fp_rounding_mode = #spirv.fp_rounding_mode<RTZ>} : vector<2xf32> to vector<2xf16>
  %7 = spirv.FConvert %t : !spirv.coopmatrix<4x4xbf16, Subgroup, MatrixB> to !spirv.coopmatrix<4x4xf32, Subgroup, MatrixB>
  %8 = spirv.Bitcast %f : vector<2xf32> to vector<8xi8>
  %9 = spirv.INTEL.ConvertFToBF16 %f : vector<2xf32> to vector<2xi16>
  %10 = spirv.INTEL.ConvertBF16ToF %i : i16 to f32
  %11 = spirv.INTEL.RoundFToTF32 %f : vector<2xf32> to vector<2xf32>
  spirv.Return
}

spirv.func @addresses(%p: !spirv.ptr<f64, CrossWorkgroup>) "None" {
  %0 = spirv.ConvertPtrToU %p : !spirv.ptr<f64, CrossWorkgroup> to i64
  %1 = spirv.ConvertUToPtr %0 : i64 to !spirv.ptr<i8, CrossWorkgroup>
  %2 = spirv.Bitcast %p : !spirv.ptr<f64, CrossWorkgroup> to !spirv.ptr<i16, CrossWorkgroup>
  spirv.Return
}

spirv.func @generic(
    %a: !spirv.ptr<i8, Workgroup>, %b: !spirv.ptr<i8, CrossWorkgroup>, %c: !spirv.ptr<i8, Function>) "None" {
  %0 = spirv.PtrCastToGeneric %a : !spirv.ptr<i8, Workgroup> to !spirv.ptr<i8, Generic>
  %1 = spirv.PtrCastToGeneric %b : !spirv.ptr<i8, CrossWorkgroup> to !spirv.ptr<i8, Generic>
  %2 = spirv.PtrCastToGeneric %c : !spirv.ptr<i8, Function> to !spirv.ptr<i8, Generic>
  %3 = spirv.GenericCastToPtr %0 : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, Workgroup>
  %4 = spirv.GenericCastToPtr %0 : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, CrossWorkgroup>
  %5 = spirv.GenericCastToPtr %0 : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, Function>
  %6 = spirv.GenericCastToPtrExplicit %0 : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, Workgroup>
  %7 = spirv.GenericCastToPtrExplicit %0 : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, CrossWorkgroup>
  %8 = spirv.GenericCastToPtrExplicit %0 : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, Function>
  spirv.Return
}
