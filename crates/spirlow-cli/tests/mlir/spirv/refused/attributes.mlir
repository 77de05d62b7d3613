// The dialect's attributes, and where they may stand.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

// expected-error @+1 {{found unsupported 'spirv.colour' attribute on operation}}
module attributes {spirv.colour = "red"} {}

// -----

// expected-error @+1 {{found unsupported 'spirv.interface_var_abi' attribute on operation}}
"acme.op"() {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 3), Uniform>} : () -> ()

// -----

// expected-error @+1 {{found unsupported 'spirv.colour' attribute on region argument}}
spirv.func @f(%a: i8 {spirv.colour}) "None" {
  spirv.Return
}

// -----

// expected-error @+1 {{cannot attach SPIR-V attributes to region result}}
func.func private @f() -> (i8 {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 3), Uniform>})

// -----

// expected-error @+1 {{attribute cannot specify storage class when attaching to a non-scalar value}}
func.func private @f(memref<2xi8> {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 3), Uniform>})

// -----

// expected-error @+1 {{attribute cannot specify storage class when attaching to a non-scalar value}}
spirv.func @f(%a: vector<2xi8> {spirv.interface_var_abi = #spirv.interface_var_abi<(2, 3), Uniform>}) "None" {
  spirv.Return
}

// -----

// expected-error @+1 {{'spirv.target_env' attribute must be a #spirv.target_env}}
module attributes {spirv.target_env = #spirv.vce<v1.1, [], []>} {}

// -----

// expected-error @+1 {{'spirv.decoration' attribute must be a #spirv.decoration}}
spirv.func @f(%a: i8 {spirv.decoration = "Aliased"}) "None" {
  spirv.Return
}

// -----

// expected-error @+1 {{unknown SPIR-V attribute: colour}}
#bad = #spirv.colour<red>

// -----

// expected-error @+1 {{has no field 'size'; its fields are workgroup_size,}}
#bad = #spirv.entry_point_abi<size = [1]>

// -----

// expected-error @+1 {{the field 'subgroup_size' is given twice}}
#bad = #spirv.resource_limits<subgroup_size = 8, subgroup_size = 16>

// -----

// expected-error @+1 {{needs the field 'linkage_type'}}
#bad = #spirv.linkage_attributes<linkage_name = "f">

// -----

// expected-error @+1 {{expected an array}}
#bad = #spirv.resource_limits<max_compute_workgroup_size = 4>

// -----

// expected-error @+1 {{unknown extension: SPV_KHR_8bit_storag}}
#bad = #spirv.vce<v1.2, [], [SPV_KHR_8bit_storag]>

// -----

// expected-error @+1 {{v1.7}}
#bad = #spirv.vce<v1.7, [], []>

// -----

// expected-error @+1 {{expected a #spirv.resource_limits}}
#bad = #spirv.target_env<#spirv.vce<v1.2, [], []>, {}>

// -----

// expected-error @+1 {{missing binding}}
#bad = #spirv.interface_var_abi<(7, )>
