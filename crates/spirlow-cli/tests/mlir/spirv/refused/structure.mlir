// Modules, functions, globals, constants and graphs.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

spirv.module Logical Vulkan {
  // expected-error @+1 {{can only contain spirv.* ops}}
  %0 = arith.constant 1 : i8
}

// -----

spirv.module Logical Vulkan {
  spirv.func @main() "None" {
    // expected-error @+1 {{functions in 'spirv.module' can only contain spirv.* ops}}
    "acme.stop"() : () -> ()
  }
}

// -----

spirv.module Logical Vulkan {
  // expected-error @+1 {{needs 'Import' linkage_attributes}}
  spirv.func @sine(f32) -> f32 "Const"
}

// -----

// expected-error @+1 {{cannot have more than one result}}
spirv.func @f() -> (i8, i8) "None"

// -----

spirv.module Logical Vulkan {
  // expected-error @+1 {{names @main, which is not a spirv.func}}
  spirv.EntryPoint "Kernel" @main
}

// -----

spirv.module Logical Vulkan {
  spirv.func @main() "None" { spirv.Return }
  // expected-error @+1 {{lists @main, which is not a spirv.GlobalVariable}}
  spirv.EntryPoint "Kernel" @main, @main
}

// -----

spirv.module Logical Vulkan {
  spirv.func @main() "None" { spirv.Return }
  spirv.EntryPoint "Kernel" @main
  // expected-error @+1 {{repeats an earlier entry point}}
  spirv.EntryPoint "Kernel" @main
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{must appear directly in a module}}
  spirv.ExecutionMode @f "OriginUpperLeft"
  spirv.Return
}

// -----

spirv.module Logical Vulkan {
  // expected-error @+1 {{storage class cannot be 'Function'}}
  spirv.GlobalVariable @v : !spirv.ptr<i8, Function>
}

// -----

spirv.module Logical Vulkan {
  spirv.func @main() "None" { spirv.Return }
  // expected-error @+1 {{names @main, which is not a specialization constant}}
  spirv.GlobalVariable @v initializer(@main) : !spirv.ptr<i8, Private>
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{names @f, which is not a spirv.GlobalVariable}}
  %0 = spirv.mlir.addressof @f : !spirv.ptr<i8, Private>
  spirv.Return
}

// -----

spirv.module Logical Vulkan {
  // expected-error @+1 {{spec_id must be an integer from 0}}
  spirv.SpecConstant @one spec_id(4294967296) = 1 : i8
}

// -----

spirv.module Logical Vulkan {
  // expected-error @+1 {{must be i1, an 8/16/32/64-bit integer or a float}}
  spirv.SpecConstant @one = 1 : index
}

// -----

spirv.module Logical Vulkan {
  spirv.SpecConstant @one = 1 : i8
  // expected-error @+1 {{wrong number of constituents: expected 2, but found 1}}
  spirv.SpecConstantComposite @both (@one) : vector<2xi8>
}

// -----

spirv.module Logical Vulkan {
  spirv.SpecConstant @one = 1 : i8
  // expected-error @+1 {{the constituent must be 'i16'}}
  spirv.EXT.SpecConstantCompositeReplicate @all (@one) : vector<2xi16>
}

// -----

spirv.module Logical Vulkan {
  spirv.SpecConstant @one = 1 : i8
  spirv.func @main() "None" {
    // expected-error @+1 {{the result must be 'i8'}}
    %0 = spirv.mlir.referenceof @one : ui8
    spirv.Return
  }
}

// -----

spirv.func @f() "None" {
  %one = spirv.Constant 1 : i8
  // expected-error @+1 {{cannot wrap this op}}
  %0 = spirv.SpecConstantOperation wraps "spirv.BitCount"(%one) : (i8) -> i8
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{must take all its operands from constants}}
  %0 = spirv.SpecConstantOperation wraps "spirv.Not"(%a) : (i8) -> i8
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{cannot have the value "text"}}
  %0 = "spirv.Constant"() <{value = "text"}> : () -> i8
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{the value must be 'i8', but is 'i64'}}
  %0 = spirv.Constant [1] : !spirv.array<1 x i8>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{its type must be a !spirv.array}}
  %0 = spirv.Constant [1 : i8] : !spirv.struct<(i8)>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{elements in its value: expected 6, but found 5}}
  %0 = spirv.Constant dense<1> : tensor<5xi8> : !spirv.array<2 x !spirv.array<3 x i8>>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{one value}}
  %0 = spirv.Constant dense<[[1, 2]]> : !spirv.coopmatrix<1x2xi8, Subgroup, MatrixA>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{cannot fill 'vector<2xi8>' with copies of true}}
  %0 = spirv.EXT.ConstantCompositeReplicate [true] : vector<2xi8>
  spirv.Return
}

// -----

// expected-error @+1 {{takes and gives only !spirv.arm.tensor}}
spirv.ARM.Graph @g(i8) -> !spirv.arm.tensor<2xi8>

// -----

// expected-error @+1 {{must have at least one result}}
spirv.ARM.Graph @g(!spirv.arm.tensor<2xi8>)

// -----

spirv.ARM.Graph @g(%a: !spirv.arm.tensor<2xi8>) -> !spirv.arm.tensor<*xi8> {
  // expected-error @+1 {{the outputs of this graph must be}}
  spirv.ARM.GraphOutputs %a : !spirv.arm.tensor<2xi8>
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{must appear in a 'spirv.ARM.Graph'}}
  %0 = spirv.ARM.GraphConstant {graph_constant_id = 0 : i32} : !spirv.arm.tensor<2xi8>
  spirv.Return
}
