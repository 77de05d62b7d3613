// A generic cast keeps the pointee, and goes between Generic and three storage classes.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

spirv.func @f(%a: !spirv.ptr<i8, Private>) "None" {
  // expected-error @+1 {{pointer must point to the Workgroup, CrossWorkgroup, or Function Storage Class}}
  %0 = spirv.PtrCastToGeneric %a : !spirv.ptr<i8, Private> to !spirv.ptr<i8, Generic>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Function>) "None" {
  // expected-error @+1 {{result type must be of storage class Generic}}
  %0 = spirv.PtrCastToGeneric %a : !spirv.ptr<i8, Function> to !spirv.ptr<i8, Workgroup>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Function>) "None" {
  // expected-error @+1 {{pointee type must have the same as the op result type}}
  %0 = spirv.PtrCastToGeneric %a : !spirv.ptr<i8, Function> to !spirv.ptr<i16, Generic>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Workgroup>) "None" {
  // expected-error @+1 {{pointer type must be of storage class Generic}}
  %0 = spirv.GenericCastToPtr %a : !spirv.ptr<i8, Workgroup> to !spirv.ptr<i8, Function>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Generic>) "None" {
  // expected-error @+1 {{result must point to the Workgroup, CrossWorkgroup, or Function Storage Class}}
  %0 = spirv.GenericCastToPtr %a : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, Private>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Generic>) "None" {
  // expected-error @+1 {{pointee type must have the same as the op result type}}
  %0 = spirv.GenericCastToPtr %a : !spirv.ptr<i8, Generic> to !spirv.ptr<f16, Function>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Workgroup>) "None" {
  // expected-error @+1 {{pointer type must be of storage class Generic}}
  %0 = spirv.GenericCastToPtrExplicit %a : !spirv.ptr<i8, Workgroup> to !spirv.ptr<i8, Function>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Generic>) "None" {
  // expected-error @+1 {{result must point to the Workgroup, CrossWorkgroup, or Function Storage Class}}
  %0 = spirv.GenericCastToPtrExplicit %a : !spirv.ptr<i8, Generic> to !spirv.ptr<i8, Private>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Generic>) "None" {
  // expected-error @+1 {{pointee type must have the same as the op result type}}
  %0 = spirv.GenericCastToPtrExplicit %a : !spirv.ptr<i8, Generic> to !spirv.ptr<f16, Function>
  spirv.Return
}
