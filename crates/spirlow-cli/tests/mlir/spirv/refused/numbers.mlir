// Arithmetic, lanewise ops and conversions.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

spirv.func @f(%a: bf16) "None" {
  // expected-error @+1 {{must be a 16/32/64-bit float}}
  %0 = spirv.FSub %a, %a : bf16
  spirv.Return
}

// -----

spirv.func @f(%a: vector<5xi32>) "None" {
  // expected-error @+1 {{must be an 8/16/32/64-bit integer}}
  %0 = spirv.SRem %a, %a : vector<5xi32>
  spirv.Return
}

// -----

spirv.func @f(%a: f64) "None" {
  // expected-error @+1 {{must be a 16/32-bit float}}
  %0 = spirv.GL.Log %a : f64
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{the second member of the result}}
  %0 = spirv.ISubBorrow %a, %a : !spirv.struct<(i8, i1)>
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{result must be a struct of two members}}
  %0 = spirv.UMulExtended %a, %a : !spirv.struct<(i8)>
  spirv.Return
}

// -----

spirv.func @f(%a: i32) "None" {
  // expected-error @+1 {{only with a packed vector format}}
  %0 = spirv.SDot %a, %a : i32 -> i32
  spirv.Return
}

// -----

spirv.func @f(%a: i64) "None" {
  // expected-error @+1 {{takes packed operands of 32 bits}}
  %0 = spirv.UDot %a, %a, <PackedVectorFormat4x8Bit> : i64 -> i64
  spirv.Return
}

// -----

spirv.func @f(%a: vector<4xi8>) "None" {
  // expected-error @+1 {{takes no packed vector format}}
  %0 = spirv.SUDot %a, %a, <PackedVectorFormat4x8Bit> : vector<4xi8> -> i32
  spirv.Return
}

// -----

spirv.func @f(%a: vector<4xi8>) "None" {
  // expected-error @+1 {{result has 16 bits, too few}}
  %0 = spirv.SDot %a, %a : vector<4xi8> -> i16
  spirv.Return
}

// -----

spirv.func @f(%a: vector<2xi8>, %b: i8) "None" {
  // expected-error @+1 {{the operands must have the same shape}}
  %0 = spirv.ShiftRightLogical %a, %b : vector<2xi8>, i8
  spirv.Return
}

// -----

spirv.func @f(%c: vector<2xi1>, %a: vector<3xi8>) "None" {
  // expected-error @+1 {{a vector condition and the result must have the same shape}}
  %0 = spirv.Select %c, %a, %a : vector<2xi1>, vector<3xi8>
  spirv.Return
}

// -----

spirv.func @f(%a: f16) "None" {
  // expected-error @+1 {{must be made of 32-bit integers}}
  %0 = spirv.GL.FrexpStruct %a : f16 -> !spirv.struct<(f16, i16)>
  spirv.Return
}

// -----

spirv.func @f(%a: f32) "None" {
  // expected-error @+1 {{the members of the result must be (f32, f32)}}
  %0 = "spirv.GL.ModfStruct"(%a) : (f32) -> !spirv.struct<(f32, i32)>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.matrix<2 x vector<3xf32>>) "None" {
  // expected-error @+1 {{needs a square matrix}}
  %0 = "spirv.GL.Determinant"(%a) : (!spirv.matrix<2 x vector<3xf32>>) -> f32
  spirv.Return
}

// -----

spirv.func @f(%a: i16) "None" {
  // expected-error @+1 {{must change the width}}
  %0 = spirv.UConvert %a : i16 to ui16
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{the operand and the result must have the same shape}}
  %0 = spirv.ConvertSToF %a : i8 to vector<2xf16>
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{must change the type}}
  %0 = spirv.Bitcast %a : i8 to i8
  spirv.Return
}

// -----

spirv.func @f(%a: vector<3xf16>) "None" {
  // expected-error @+1 {{must keep the number of bits, but goes from 48 to 64}}
  %0 = spirv.Bitcast %a : vector<3xf16> to f64
  spirv.Return
}

// -----

spirv.func @f(%a: i64) "None" {
  // expected-error @+1 {{cannot go between a pointer}}
  %0 = spirv.Bitcast %a : i64 to !spirv.ptr<i8, Function>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Generic>) "None" {
  // expected-error @+1 {{holds an address in a signed integer}}
  %0 = spirv.ConvertPtrToU %a : !spirv.ptr<i8, Generic> to si64
  spirv.Return
}

// -----

spirv.module PhysicalStorageBuffer64 GLSL450 {
  spirv.func @f(%a: i64) "None" {
    // expected-error @+1 {{needs a physical pointer}}
    %0 = spirv.ConvertUToPtr %a : i64 to !spirv.ptr<i8, StorageBuffer>
    spirv.Return
  }
}
