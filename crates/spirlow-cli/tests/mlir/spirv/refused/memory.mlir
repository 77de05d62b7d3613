// Variables, access chains and the flags of accesses.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

spirv.func @f() "None" {
  // expected-error @+1 {{must be of storage class Function}}
  %0 = spirv.Variable : !spirv.ptr<i8, Private>
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{initializer must be a constant}}
  %0 = spirv.Variable init(%a) : !spirv.ptr<i8, Function>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{cannot have attribute 'descriptor_set'}}
  %0 = spirv.Variable bind(0, 3) : !spirv.ptr<i8, Function>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{a variable has a !spirv.ptr type}}
  %0 = spirv.Variable : i8
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<!spirv.struct<(i8)>, Function>, %i: i32) "None" {
  // expected-error @+1 {{index into a struct must be an integer spirv.Constant}}
  %0 = spirv.AccessChain %a[%i] : !spirv.ptr<!spirv.struct<(i8)>, Function>, i32 -> !spirv.ptr<i8, Function>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<!spirv.struct<(i8)>, Function>) "None" {
  %i = spirv.Constant 1 : i32
  // expected-error @+1 {{index 1 is out of bounds}}
  %0 = spirv.AccessChain %a[%i] : !spirv.ptr<!spirv.struct<(i8)>, Function>, i32 -> !spirv.ptr<i8, Function>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Function>, %i: i32) "None" {
  // expected-error @+1 {{cannot index into 'i8'}}
  %0 = spirv.PtrAccessChain %a[%i %i] : !spirv.ptr<i8, Function>, i32, i32 -> !spirv.ptr<i8, Function>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Function>, %i: i32) "None" {
  // expected-error @+1 {{the result must be '!spirv.ptr<i8, Function>'}}
  %0 = spirv.PtrAccessChain %a[%i] : !spirv.ptr<i8, Function>, i32 -> !spirv.ptr<i8, Private>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Function>) "None" {
  // expected-error @+1 {{must be a power of two, but is 12}}
  %0 = spirv.Load "Function" %a ["Aligned", 12] : i8
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Function>) "None" {
  // expected-error @+1 {{so it needs attribute 'alignment'}}
  %0 = "spirv.Load"(%a) <{memory_access = #spirv.memory_access<Aligned>}> : (!spirv.ptr<i8, Function>) -> i8
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Function>, %b: i8) "None" {
  // expected-error @+1 {{so 'memory_access' must hold 'Aligned'}}
  "spirv.Store"(%a, %b) <{alignment = 2 : i32}> : (!spirv.ptr<i8, Function>, i8) -> ()
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i8, Function>, %b: !spirv.ptr<i16, Function>) "None" {
  // expected-error @+1 {{the source's pointee must be 'i8'}}
  "spirv.CopyMemory"(%a, %b) : (!spirv.ptr<i8, Function>, !spirv.ptr<i16, Function>) -> ()
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<!spirv.struct<(i8)>, Function>) "None" {
  // expected-error @+1 {{must name the runtime array}}
  %0 = "spirv.ArrayLength"(%a) <{member = 0 : i32}> : (!spirv.ptr<!spirv.struct<(i8)>, Function>) -> i32
  spirv.Return
}
