// Composites, matrices and cooperative matrices.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{wrong number of constituents: expected 2, but found 1}}
  %0 = spirv.CompositeConstruct %a : (i8) -> !spirv.array<2 x i8>
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{constituent #1 must be 'f16'}}
  %0 = spirv.CompositeConstruct %a, %a : (i8, i8) -> !spirv.struct<(i8, f16)>
  spirv.Return
}

// -----

spirv.func @f(%a: vector<2xi8>) "None" {
  // expected-error @+1 {{lanes in its constituents: expected 3, but found 4}}
  %0 = spirv.CompositeConstruct %a, %a : (vector<2xi8>, vector<2xi8>) -> vector<3xi8>
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{cannot list the parts}}
  %0 = spirv.CompositeConstruct %a : (i8) -> !spirv.rtarray<i8>
  spirv.Return
}

// -----

spirv.func @f(%a: vector<2xi8>) "None" {
  // expected-error @+1 {{index -1 is out of bounds}}
  %0 = spirv.CompositeExtract %a[-1 : i32] : vector<2xi8>
  spirv.Return
}

// -----

spirv.func @f(%a: vector<2xi8>) "None" {
  // expected-error @+1 {{index 0 names no part of 'i8'}}
  %0 = spirv.CompositeExtract %a[1 : i32, 0 : i32] : vector<2xi8>
  spirv.Return
}

// -----

spirv.func @f(%a: vector<2xi8>) "None" {
  // expected-error @+1 {{needs at least one index}}
  %0 = spirv.CompositeExtract %a[] : vector<2xi8>
  spirv.Return
}

// -----

spirv.func @f(%a: vector<2xi8>, %b: i16) "None" {
  // expected-error @+1 {{the object must be 'i8'}}
  %0 = spirv.CompositeInsert %b, %a[0 : i32] : i16 into vector<2xi8>
  spirv.Return
}

// -----

spirv.func @f(%a: vector<2xi8>) "None" {
  // expected-error @+1 {{component 4 must be below 4}}
  %0 = spirv.VectorShuffle [0 : i32, 4 : i32] %a, %a : vector<2xi8>, vector<2xi8> -> vector<2xi8>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.array<2 x i8>) "None" {
  // expected-error @+1 {{differ only in layout}}
  %0 = "spirv.CopyLogical"(%a) : (!spirv.array<2 x i8>) -> !spirv.array<3 x i8, stride=1>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.matrix<2 x vector<3xf32>>) "None" {
  // expected-error @+1 {{rows and columns swapped}}
  %0 = spirv.Transpose %a : !spirv.matrix<2 x vector<3xf32>> -> !spirv.matrix<2 x vector<3xf32>>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.matrix<2 x vector<3xf32>>, %b: vector<3xf32>) "None" {
  // expected-error @+1 {{multiplies 2 columns by 3 rows}}
  %0 = spirv.MatrixTimesVector %a, %b : !spirv.matrix<2 x vector<3xf32>>, vector<3xf32> -> vector<3xf32>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.matrix<2 x vector<3xf32>>, %b: vector<3xf32>) "None" {
  // expected-error @+1 {{gives 1 x 2 elements, but its result has 1 x 3}}
  %0 = spirv.VectorTimesMatrix %b, %a : vector<3xf32>, !spirv.matrix<2 x vector<3xf32>> -> vector<3xf32>
  spirv.Return
}

// -----

spirv.func @f(
    %a: !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, %b: !spirv.coopmatrix<8x2xi8, Subgroup, MatrixB>,
    %c: !spirv.coopmatrix<2x2xi8, Subgroup, MatrixAcc>) "None" {
  // expected-error @+1 {{disagree on dimension 'K': 4 and 8}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c
        : !spirv.coopmatrix<2x4xi8, Subgroup, MatrixA>, !spirv.coopmatrix<8x2xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<2x2xi8, Subgroup, MatrixAcc>
  spirv.Return
}

// -----

spirv.func @f(
    %a: !spirv.coopmatrix<2x2xi8, Subgroup, MatrixB>, %b: !spirv.coopmatrix<2x2xi8, Subgroup, MatrixA>,
    %c: !spirv.coopmatrix<2x2xi8, Subgroup, MatrixAcc>) "None" {
  // expected-error @+1 {{must be of use 'MatrixA', 'MatrixB' and 'MatrixAcc'}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c
        : !spirv.coopmatrix<2x2xi8, Subgroup, MatrixB>, !spirv.coopmatrix<2x2xi8, Subgroup, MatrixA> -> !spirv.coopmatrix<2x2xi8, Subgroup, MatrixAcc>
  spirv.Return
}

// -----

spirv.func @f(
    %a: !spirv.coopmatrix<2x2xi8, Device, MatrixA>, %b: !spirv.coopmatrix<2x2xi8, Subgroup, MatrixB>,
    %c: !spirv.coopmatrix<2x2xi8, Subgroup, MatrixAcc>) "None" {
  // expected-error @+1 {{must all have one scope}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c
        : !spirv.coopmatrix<2x2xi8, Device, MatrixA>, !spirv.coopmatrix<2x2xi8, Subgroup, MatrixB> -> !spirv.coopmatrix<2x2xi8, Subgroup, MatrixAcc>
  spirv.Return
}

// -----

spirv.func @f(
    %a: !spirv.coopmatrix<2x2xf16, Subgroup, MatrixA>, %b: !spirv.coopmatrix<2x2xf16, Subgroup, MatrixB>,
    %c: !spirv.coopmatrix<2x2xf16, Subgroup, MatrixAcc>) "None" {
  // expected-error @+1 {{only on matrices of integers}}
  %0 = spirv.KHR.CooperativeMatrixMulAdd %a, %b, %c, <AccSat>
        : !spirv.coopmatrix<2x2xf16, Subgroup, MatrixA>, !spirv.coopmatrix<2x2xf16, Subgroup, MatrixB> -> !spirv.coopmatrix<2x2xf16, Subgroup, MatrixAcc>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Workgroup>, %b: i32) "None" {
  // expected-error @+1 {{cannot be 'MakePointerAvailable'}}
  %0 = spirv.KHR.CooperativeMatrixLoad %a, %b, <RowMajor>, <MakePointerAvailable>
        : !spirv.ptr<i8, Workgroup>, i32 -> !spirv.coopmatrix<2x2xi8, Subgroup, MatrixA>
  spirv.Return
}
