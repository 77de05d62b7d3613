// Atomics, barriers and group ops.
// RUN: spirlow opt %s --split-input-file --verify-diagnostics --allow-unregistered-dialect

spirv.func @f(%a: !spirv.ptr<i32, Workgroup>) "None" {
  // expected-error @+1 {{can hold at most one of Acquire, Release}}
  %0 = spirv.AtomicIIncrement <Device> <Release|AcquireRelease> %a : !spirv.ptr<i32, Workgroup>
  spirv.Return
}

// -----

spirv.func @f() "None" {
  // expected-error @+1 {{can hold at most one of Acquire, Release}}
  spirv.MemoryBarrier <Device>, <Acquire|SequentiallyConsistent>
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i32, Workgroup>, %b: i32) "None" {
  // expected-error @+1 {{must be a pointer to a float}}
  %0 = spirv.EXT.AtomicFAdd <Device> <None> %a, %b : !spirv.ptr<i32, Workgroup>
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{execution scope must be 'Workgroup' or 'Subgroup'}}
  %0 = spirv.GroupIAdd <Invocation> <Reduce> %a : i8
  spirv.Return
}

// -----

spirv.func @f(%a: i1) "None" {
  // expected-error @+1 {{execution scope must be 'Subgroup'}}
  %0 = spirv.GroupNonUniformAny <Workgroup> %a : i1
  spirv.Return
}

// -----

spirv.func @f(%a: i8, %b: vector<4xi8>) "None" {
  // expected-error @+1 {{local id must be a scalar, or a vector of 2 or 3}}
  %0 = spirv.GroupBroadcast <Workgroup> %a, %b : i8, vector<4xi8>
  spirv.Return
}

// -----

spirv.func @f(%a: si8) "None" {
  // expected-error @+1 {{second operand must be a signless or unsigned}}
  %0 = spirv.GroupNonUniformShuffleUp <Subgroup> %a, %a : si8, si8
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{needs a cluster size}}
  %0 = spirv.GroupNonUniformUMax <Subgroup> <ClusteredReduce> %a : i8 -> i8
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{cluster size must be an integer spirv.Constant}}
  %0 = spirv.GroupNonUniformUMax <Subgroup> <ClusteredReduce> %a cluster_size(%a) : i8, i8 -> i8
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  %six = spirv.Constant 6 : i8
  // expected-error @+1 {{cluster size must be a power of two, but is 6}}
  %0 = spirv.GroupNonUniformRotateKHR <Subgroup> %a, %a, cluster_size(%six) : i8, i8, i8 -> i8
  spirv.Return
}

// -----

spirv.func @f(%a: i8) "None" {
  // expected-error @+1 {{id must be a constant, unless}}
  %0 = spirv.GroupNonUniformBroadcast <Subgroup> %a, %a : i8, i8
  spirv.Return
}

// -----

spirv.func @f(%a: !spirv.ptr<i32, Generic>) "None" {
  // expected-error @+1 {{each lane of the value must be 'i32'}}
  %0 = spirv.INTEL.SubgroupBlockRead %a : !spirv.ptr<i32, Generic> -> vector<2xi16>
  spirv.Return
}

// -----

spirv.func @f(%a: i32, %b: !spirv.ptr<i8, Function>) "None" {
  // expected-error @+1 {{of storage class TaskPayloadWorkgroupEXT}}
  spirv.EXT.EmitMeshTasks %a, %a, %a, %b : i32, i32, i32, !spirv.ptr<i8, Function>
  spirv.Return
}
