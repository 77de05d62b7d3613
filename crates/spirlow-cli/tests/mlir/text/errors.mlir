// RUN: spirlow opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics
// LLVM finds each error on the same line, in the same words.
// RUN: mlir-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics=only-expected

// expected-error @+1 {{use of undeclared SSA value name}}
"t.a"(%x) : (i32) -> ()

// -----

%x = "t.a"() : () -> i32
// expected-error @+1 {{redefinition of SSA value '%x'}}
%x = "t.a"() : () -> i32

// -----

%x = "t.a"() : () -> i32
// expected-error @+1 {{use of value '%x' expects different type than prior uses: 'f32' vs 'i32'}}
"t.b"(%x) : (f32) -> ()

// -----

"t.b"(%x) : (f32) -> ()
// expected-error @+1 {{definition of SSA value '%x#0' has type 'i32'}}
%x = "t.a"() : () -> i32

// -----

%x:2 = "t.a"() : () -> (i32, i32)
// expected-error @+1 {{reference to invalid result number}}
"t.b"(%x#2) : (i32) -> ()

// -----

// expected-error @+1 {{operation defines 1 results but was provided 2 to bind}}
%x, %y = "t.a"() : () -> i32

// -----

// expected-error @+1 {{cannot name an operation with no results}}
%x = "t.a"() : () -> ()

// -----

// expected-error @+1 {{expected 0 operand types but had 1}}
"t.a"() : (i32) -> ()

// -----

// expected-error @+1 {{reference to an undefined block}}
"t.a"() ({ "t.b"()[^gone] : () -> () }) : () -> ()

// -----

// expected-error @+1 {{redefinition of block '^a'}}
"t.a"() ({ ^a: "t.b"() : () -> () ^a: }) : () -> ()

// -----

// expected-error @+1 {{custom op 'arith.add' is unknown}}
arith.add

// -----

// expected-error @+1 {{expected ','}}
%x = arith.addi %a %b : i32

// -----

// expected-error @+1 {{duplicate key 'a' in dictionary attribute}}
"t.a"() {a, a} : () -> ()

// -----

// expected-error @+1 {{undefined symbol alias id 'nothing'}}
"t.a"() {a = #nothing} : () -> ()

// -----

!t = i32
// expected-error @+1 {{redefinition of type alias id 't'}}
!t = f32

// -----

// expected-error @+1 {{integer constant out of range for attribute}}
"t.a"() {a = 256 : i8} : () -> ()

// -----

// expected-error @+1 {{integer constant out of range for attribute}}
"t.a"() {a = 128 : si8} : () -> ()

// -----

// expected-error @+1 {{negative integer literal not valid for unsigned integer type}}
"t.a"() {a = -1 : ui8} : () -> ()

// -----

// expected-error @+1 {{unexpected decimal integer literal for a floating point value}}
"t.a"() {a = 1 : f32} : () -> ()

// -----

// expected-error @+1 {{floating point value not valid for specified type}}
"t.a"() {a = 1.0 : i32} : () -> ()

// -----

// expected-error @+1 {{hexadecimal float constant out of range for type}}
"t.a"() {a = 0x10000 : f16} : () -> ()

// -----

// expected-error @+1 {{unknown escape in string literal}}
"t.a"() {a = "\q"} : () -> ()

// -----

// expected-error @+1 {{inferred shape of elements literal ([2]) does not match type ([3])}}
"t.a"() {a = dense<[1, 2]> : tensor<3xi32>} : () -> ()

// -----

// expected-error @+1 {{ranks are not consistent between elements}}
"t.a"() {a = dense<[[1], 2]> : tensor<2xi32>} : () -> ()

// -----

// expected-error @+1 {{elements literal type must have static shape}}
"t.a"() {a = dense<1> : tensor<?xi32>} : () -> ()

// -----

// expected-error @+1 {{elements hex data size is invalid for provided type}}
"t.a"() {a = dense<"0x010203"> : tensor<2xi16>} : () -> ()

// -----

// expected-error @+1 {{non-affine expression}}
"t.a"() {a = affine_map<(i, j) -> (i * j)>} : () -> ()

// -----

// expected-error @+1 {{use of undeclared identifier}}
"t.a"() {a = affine_map<(i) -> (k)>} : () -> ()

// -----

// expected-error @+1 {{vector types must have positive constant sizes}}
"t.a"() : () -> vector<0xf32>

// -----

// expected-error @+1 {{expected non-function type}}
"t.a"() : () -> vector<?xf32>

// -----

// expected-error @+1 {{expected the number of strides to match the rank}}
"t.a"() : () -> memref<4x4xf32, strided<[1]>>

// -----

// expected-error @+1 {{multiple memory spaces specified in memref type}}
"t.a"() : () -> memref<4xf32, 1, 2>

// -----

// expected-error @+1 {{integer bitwidth is limited to 16777215 bits}}
"t.a"() : () -> i16777216

// -----

// expected-error @+1 {{unbalanced}}
"t.a"() : () -> !acme.tile<(4>

// -----

func.func @no_type(%x: i32) -> i32 {
  // expected-error @+1 {{expected non-function type}}
  return %x :
}

// -----

// expected-error @+1 {{expected operation name}}
"t.a"() : () -> i32
  i32

// -----

// The second op is spelled like the first, and must still be checked.
func.func @familiar(%x: i32, %y: f32) {
  %0 = arith.addi %x, %x : i32
  // expected-error @+1 {{use of value '%y' expects different type than prior uses: 'i32' vs 'f32'}}
  %1 = arith.addi %x, %y : i32
  return
}
