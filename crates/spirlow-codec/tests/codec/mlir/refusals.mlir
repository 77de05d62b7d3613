// ERROR: must have 'vce_triple'
spirv.module Logical GLSL450 {
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%x: f32) "None" {
    // ERROR: 'no_contractoin' is not a SPIR-V decoration
    %0 = spirv.FMul %x, %x {no_contractoin} : f32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  // ERROR: a case of BuiltIn
  spirv.GlobalVariable @v built_in("Nowhere") : !spirv.ptr<f32, Input>
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  // ERROR: NUL character
  spirv.GlobalVariable @"a\00b" : !spirv.ptr<f32, Input>
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  // ERROR: does not fit its type
  spirv.GlobalVariable @v {spirlow.initializer = dense<[1, 2]> : tensor<2xi32>} : !spirv.ptr<vector<3xi32>, Private>
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%x: f32) "None" {
    // ERROR: the name of a SPIR-V instruction
    "spirv.raw"() <{opcode = "OpNothing"}> : () -> ()
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%x: f32) "None" {
    // ERROR: OpFAdd: an operand of kind IdRef is missing
    %0 = "spirv.raw"(%x) <{opcode = "OpFAdd"}> : (f32) -> f32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%x: f32) "None" {
    // ERROR: too many operands
    %0 = "spirv.raw"(%x, %x) <{opcode = "OpFNegate"}> : (f32, f32) -> f32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  spirv.func @f(%x: f32) "None" {
    // ERROR: does not define '@gone'
    %0 = "spirv.raw.ref"() <{variable = @gone}> : () -> f32
    spirv.Return
  }
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  // ERROR: needs a symbol
  "spirv.raw.global"() <{opcode = "OpTypeSampler"}> : () -> ()
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  // ERROR: defined in terms of itself
  "spirv.raw.global"() <{opcode = "OpTypeRuntimeArray", sym_name = "t", arguments = [!spirlow.type<@t>]}> : () -> ()
}

// -----

spirv.module Logical GLSL450 requires #spirv.vce<v1.3, [Shader, Linkage], []> {
  // ERROR: names the label 4
  spirv.func @f() "None" {
    "spirv.Branch"()[^next] {spirlow.merge = ["OpSelectionMerge", 4, "None"]} : () -> ()
  ^next:
    spirv.Return
  }
}
