// Modules, globals, constants, and the attributes of functions and their arguments.
// RUN: round-trip %s
// RUN: llvm-agrees %s

!address = !spirv.ptr<i8, PhysicalStorageBuffer>

spirv.module @"two words" PhysicalStorageBuffer64 Vulkan
    requires #spirv.vce<v1.5, [Shader, Linkage, StorageUniform16], [SPV_KHR_non_semantic_info]> attributes {note} {
  spirv.SpecConstant @width spec_id(12) = 640 : i16
  spirv.SpecConstant @height = 480 : i16
  spirv.SpecConstantComposite @size (@width, @height) : vector<2xi16>
  spirv.EXT.SpecConstantCompositeReplicate @widths (@width) : !spirv.array<9 x i16>
  spirv.GlobalVariable @window initializer(@size) : !spirv.ptr<vector<2xi16>, Private>
  spirv.GlobalVariable @lane built_in("SubgroupId") {flat} : !spirv.ptr<i32, Input>
  spirv.GlobalVariable @both bind(3, 4) {built_in = "Layer", location = 2 : i32} : !spirv.ptr<i32, Output>
  spirv.GlobalVariable @unset {binding = 4 : i32} : !spirv.ptr<i32, Uniform>

  spirv.func @sine(f32) -> f32 "Const" attributes {
    linkage_attributes = #spirv.linkage_attributes<linkage_type = <Import>, linkage_name = "sin\"f">
  }

  spirv.func @main() "None" attributes {spirv.entry_point_abi = #spirv.entry_point_abi<subgroup_size = 8>} {
    %lane = spirv.mlir.addressof @lane : !spirv.ptr<i32, Input>
    %width = spirv.mlir.referenceof @width : i16
    %twice = spirv.SpecConstantOperation wraps "spirv.IAdd"(%width, %width) : (i16, i16) -> i16
    %wide = spirv.SpecConstantOperation wraps "spirv.UConvert"(%twice) : (i16) -> i64
    spirv.Return
  }
  spirv.EntryPoint "Fragment" @main, @lane, @both
  spirv.ExecutionMode @main "OriginUpperLeft"
  spirv.ExecutionMode @main "DenormPreserve", 16
}

spirv.func @constants() "None" {
  %0 = spirv.Constant false
  %1 = spirv.Constant -7 : si8
  %2 = spirv.Constant 0x7FC00123 : f32
  %3 = spirv.Constant dense<[true, false]> : vector<2xi1>
  %4 = spirv.Constant dense<[1, 2, 3, 4]> : tensor<4xi8> : !spirv.array<2 x !spirv.array<2 x i8, stride=1>>
  %5 = spirv.Constant [[1.5 : f16], [2.5 : f16]] : !spirv.array<2 x !spirv.array<1 x f16>>
  %6 = spirv.Constant dense<0.25> : !spirv.coopmatrix<4x2xf16, Subgroup, MatrixB>
  %7 = spirv.Constant dense<[[1], [2]]> : !spirv.arm.tensor<2x1xi8>
  %8 = spirv.EXT.ConstantCompositeReplicate [3 : i8] : !spirv.array<7 x vector<2xi8>>
  %9 = spirv.EXT.ConstantCompositeReplicate [[1 : i8, 2 : i8]] : !spirv.array<7 x !spirv.array<2 x i8>>
  %10 = spirv.Undef : !spirv.struct<(i1, f64)>
  // The custom form would take the value's type for the constant's.
  %11 = "spirv.Constant"() <{value = dense<5> : vector<2xi8>}> : () -> !spirv.array<2 x i8>
  spirv.Return
}

spirv.func @aliasing(
    %a: !address {spirv.decoration = #spirv.decoration<Aliased>},
    %b: !spirv.array<2 x !address> {spirv.decoration = #spirv.decoration<Restrict>},
    %c: !spirv.ptr<!address, Function> {spirv.decoration = #spirv.decoration<AliasedPointer>},
    %d: !spirv.ptr<!address, Private> {spirv.decoration = #spirv.decoration<RestrictPointer>}) "None" {
  %0 = spirv.Variable {aliased_pointer} : !spirv.ptr<!address, Function>
  %1 = spirv.Variable {restrict_pointer} : !spirv.ptr<!spirv.array<2 x !address>, Function>
  spirv.Return
}

// Only a scalar names its storage class.
func.func private @interface(
    index {spirv.interface_var_abi = #spirv.interface_var_abi<(1, 4294967295), Uniform>},
    memref<2xi8> {spirv.interface_var_abi = #spirv.interface_var_abi<(1, 0)>})
