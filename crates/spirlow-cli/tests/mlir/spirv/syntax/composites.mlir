// Composites and matrices.
// RUN: round-trip %s
// RUN: llvm-agrees %s

!pair = !spirv.struct<(i8, !spirv.array<2 x f16>)>
!wide = !spirv.matrix<4 x vector<2xf16>>
!tall = !spirv.matrix<2 x vector<4xf16>>
!a = !spirv.coopmatrix<4x16xi8, Subgroup, MatrixA>
!b = !spirv.coopmatrix<16x8xi8, Subgroup, MatrixB>
!c = !spirv.coopmatrix<4x8xi32, Subgroup, MatrixAcc>
!bytes = !spirv.ptr<vector<4xi8>, Workgroup>

spirv.func @parts(%x: f16, %i: i8, %v: vector<2xf16>) "None" {
  %0 = spirv.CompositeConstruct %x, %x : (f16, f16) -> !spirv.array<2 x f16>
  %1 = spirv.CompositeConstruct %i, %0 : (i8, !spirv.array<2 x f16>) -> !pair
  %2 = spirv.CompositeConstruct %v, %x : (vector<2xf16>, f16) -> vector<3xf16>
  %3 = spirv.CompositeExtract %1[1 : i32, 0 : i32] : !pair
  %4 = spirv.CompositeInsert %3, %1[1 : i32, 1 : i32] : f16 into !pair
  %5 = spirv.VectorExtractDynamic %v[%i] : vector<2xf16>, i8
  %6 = spirv.VectorInsertDynamic %x, %v[%i] : vector<2xf16>, i8
  %7 = spirv.VectorShuffle [4 : i32, -1 : i32] %v, %2 : vector<2xf16>, vector<3xf16> -> vector<2xf16>
  // The custom form has no place for this attribute.
  %8 = "spirv.CompositeExtract"(%v) <{indices = [1 : i32]}> {relaxed_precision} : (vector<2xf16>) -> f16
  spirv.Return
}

spirv.func @matrices(%m: !wide, %x: f16, %two: vector<2xf16>, %four: vector<4xf16>) "None" {
  %0 = spirv.Transpose %m : !wide -> !tall
  %1 = spirv.MatrixTimesScalar %m, %x : !wide, f16
  %2 = spirv.MatrixTimesVector %m, %four : !wide, vector<4xf16> -> vector<2xf16>
  %3 = spirv.VectorTimesMatrix %two, %m : vector<2xf16>, !wide -> vector<4xf16>
  %4 = spirv.MatrixTimesMatrix %m, %0 : !wide, !tall -> !spirv.matrix<2 x vector<2xf16>>
  spirv.Return
}

spirv.func @cooperative(%p: !bytes, %stride: i16, %zero: i32) "None" {
  %0 = spirv.KHR.CooperativeMatrixLoad %p, %stride, <RowMajor> : !bytes, i16 -> !a
  %1 = spirv.KHR.CooperativeMatrixLoad %p, %stride, <ColumnMajor>, <Volatile|Aligned>, 8 : !bytes, i16 -> !b
  %2 = spirv.CompositeConstruct %zero : (i32) -> !c
  %3 = spirv.KHR.CooperativeMatrixMulAdd %0, %1, %2, <ASigned|AccSat> : !a, !b -> !c
  %4 = spirv.KHR.CooperativeMatrixLength : !c
  %5 = spirv.CompositeExtract %3[40 : i32] : !c
  spirv.KHR.CooperativeMatrixStore %p, %3, %stride, <RowMajor>, <Nontemporal> : !bytes, !c, i16
  spirv.Return
}
