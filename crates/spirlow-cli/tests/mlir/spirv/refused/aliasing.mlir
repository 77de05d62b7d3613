// A physical buffer pointer must say whether it aliases.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-error @+1 {{must be decorated either 'Aliased' or 'Restrict'}}
spirv.func @f(%a: !spirv.ptr<i8, PhysicalStorageBuffer>) "None" {
  spirv.Return
}

// -----

// expected-error @+1 {{must be decorated either 'Aliased' or 'Restrict'}}
spirv.func @f(%a: !spirv.ptr<i8, PhysicalStorageBuffer> {spirv.decoration = #spirv.decoration<AliasedPointer>}) "None" {
  spirv.Return
}

// -----

// expected-error @+1 {{must be decorated either 'Aliased' or 'Restrict'}}
spirv.func @f(%a: !spirv.array<2 x !spirv.ptr<i8, PhysicalStorageBuffer>>) "None" {
  spirv.Return
}

// -----

// expected-error @+1 {{must be decorated either 'Aliased' or 'Restrict'}}
spirv.func @f(%a: !spirv.ptr<!spirv.array<2 x i8>, PhysicalStorageBuffer>) "None" {
  spirv.Return
}

// -----

// expected-error @+1 {{must be decorated either 'AliasedPointer' or 'RestrictPointer'}}
spirv.func @f(%a: !spirv.ptr<!spirv.ptr<i8, PhysicalStorageBuffer>, Function>) "None" {
  spirv.Return
}

// -----

!address = !spirv.ptr<i8, PhysicalStorageBuffer>
// expected-error @+1 {{must be decorated either 'AliasedPointer' or 'RestrictPointer'}}
spirv.func @f(%a: !spirv.ptr<!address, Function> {spirv.decoration = #spirv.decoration<Restrict>}) "None" {
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{must be decorated either 'AliasedPointer' or 'RestrictPointer'}}
  %0 = spirv.Variable : !spirv.ptr<!spirv.array<2 x !spirv.ptr<i8, PhysicalStorageBuffer>>, Function>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{must have exactly one aliasing decoration}}
  %0 = spirv.Variable {restrict_pointer, aliased_pointer} : !spirv.ptr<!spirv.ptr<i8, PhysicalStorageBuffer>, Function>
  spirv.Return
}
