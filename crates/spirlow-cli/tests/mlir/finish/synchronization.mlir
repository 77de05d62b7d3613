// Scopes and memory semantics under Vulkan.
// RUN: compile-cases %s
// TARGET: vulkan1.1 vulkan1.3
!buffer = !spirv.ptr<!spirv.struct<(!spirv.rtarray<i32>)>, StorageBuffer>
!cell = !spirv.ptr<i32, StorageBuffer>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @buffer bind(0, 0) : !buffer
  // DECLARATIONS
  spirv.func @main() "None" {
    %0 = spirv.Constant 0 : i32
    %1 = spirv.Constant 1 : i32
    %buffer = spirv.mlir.addressof @buffer : !buffer
    %cell = spirv.AccessChain %buffer[%0, %0] : !buffer, i32, i32 -> !cell
    %n = spirv.Load "StorageBuffer" %cell : i32
    %c = spirv.IEqual %n, %0 : i32
    // BODY
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 32, 1, 1
}

// -----
// An atomic with an order gets its buffer's storage class.
// EXPECT: valid
// HAS: OpAtomicIAdd .* %u?int_72 
// BODY
%old = spirv.AtomicIAdd <Device> <AcquireRelease> %cell, %n : !cell

// -----
// In workgroup memory it gets that class.
// EXPECT: valid
// HAS: OpAtomicIAdd .* %u?int_258 
spirv.GlobalVariable @v : !spirv.ptr<i32, Workgroup>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<i32, Workgroup>
%old = spirv.AtomicIAdd <Workgroup> <Acquire> %v, %n : !spirv.ptr<i32, Workgroup>

// -----
// A relaxed atomic orders no memory.
// EXPECT: valid
// HAS: OpAtomicIAdd .* %u?int_0 
// BODY
%old = spirv.AtomicIAdd <Device> <UniformMemory> %cell, %n : !cell

// -----
// Vulkan has no sequential consistency.
// EXPECT: error SequentiallyConsistent
// BODY
%old = spirv.AtomicIAdd <Device> <SequentiallyConsistent> %cell, %n : !cell

// -----
// Nor a scope wider than the device.
// EXPECT: error CrossDevice
// BODY
%old = spirv.AtomicIAdd <CrossDevice> <None> %cell, %n : !cell

// -----
// One invocation has nothing to order.
// EXPECT: error Invocation
// BODY
%old = spirv.AtomicIAdd <Invocation> <Acquire> %cell, %n : !cell

// -----
// A queue family is a scope of the Vulkan memory model.
// EXPECT: error needs the Vulkan memory model
// BODY
%old = spirv.AtomicIAdd <QueueFamily> <None> %cell, %n : !cell

// -----
// Subgroup scope declares that there are subgroups.
// EXPECT: valid
// HAS: OpCapability GroupNonUniform$
// BODY
%old = spirv.AtomicIAdd <Subgroup> <None> %cell, %n : !cell

// -----
// A failed comparison may acquire.
// EXPECT: valid
// BODY
%old = spirv.AtomicCompareExchange <Device> <AcquireRelease> <Acquire> %cell, %n, %0 : !cell

// -----
// It does not release.
// EXPECT: error cannot release
// BODY
%old = spirv.AtomicCompareExchange <Device> <AcquireRelease> <Release> %cell, %n, %0 : !cell

// -----
// It is no stronger than a successful one.
// EXPECT: error failed comparison
// BODY
%old = spirv.AtomicCompareExchange <Device> <None> <Acquire> %cell, %n, %0 : !cell

// -----
// A function's own memory has no atomics.
// EXPECT: error no atomics on the storage class Function
// BODY
%own = spirv.Variable : !spirv.ptr<i32, Function>
%old = spirv.AtomicIIncrement <Device> <None> %own : !spirv.ptr<i32, Function>

// -----
// A 64-bit atomic has its own capability.
// EXPECT: valid
// HAS: Int64Atomics
spirv.GlobalVariable @v : !spirv.ptr<i64, Workgroup>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<i64, Workgroup>
%x = spirv.Load "Workgroup" %v : i64
%old = spirv.AtomicUMax <Workgroup> <None> %v, %x : !spirv.ptr<i64, Workgroup>

// -----
// So has each width of float.
// EXPECT: valid
// HAS: AtomicFloat64AddEXT
// HAS: SPV_EXT_shader_atomic_float_add
// LACKS: AtomicFloat32
spirv.GlobalVariable @v : !spirv.ptr<f64, Workgroup>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<f64, Workgroup>
%x = spirv.Load "Workgroup" %v : f64
%old = spirv.EXT.AtomicFAdd <Workgroup> <None> %v, %x : !spirv.ptr<f64, Workgroup>

// -----
// There are no atomics on bytes.
// EXPECT: error 32 or 64
spirv.GlobalVariable @v : !spirv.ptr<i8, Workgroup>
// BODY
%v = spirv.mlir.addressof @v : !spirv.ptr<i8, Workgroup>
%x = spirv.Load "Workgroup" %v : i8
%old = spirv.AtomicIAdd <Workgroup> <None> %v, %x : !spirv.ptr<i8, Workgroup>

// -----
// A barrier may order no memory.
// EXPECT: valid
// BODY
spirv.ControlBarrier <Workgroup>, <Workgroup>, <None>

// -----
// With an order, it names the memory.
// EXPECT: error an order and no storage class
// BODY
spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease>

// -----
// With memory, it names the order.
// EXPECT: error a storage class and no order
// BODY
spirv.ControlBarrier <Workgroup>, <Workgroup>, <WorkgroupMemory>

// -----
// It waits for no more than a workgroup.
// EXPECT: error execution scope
// BODY
spirv.ControlBarrier <Device>, <Device>, <None>

// -----
// A memory barrier orders something.
// EXPECT: error relaxed
// BODY
spirv.MemoryBarrier <Device>, <None>

// -----
// A reduction declares arithmetic.
// EXPECT: valid
// HAS: GroupNonUniformArithmetic
// LACKS: Ballot|Kernel
// BODY
%sum = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %n : i32 -> i32

// -----
// A clustered one declares clusters.
// EXPECT: valid
// HAS: GroupNonUniformClustered
// BODY
%four = spirv.Constant 4 : i32
%sum = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %n cluster_size(%four) : i32, i32 -> i32

// -----
// Its scope is the subgroup.
// EXPECT: error must be Subgroup
// BODY
%sum = spirv.GroupNonUniformIAdd <Workgroup> <Reduce> %n : i32 -> i32

// -----
// Vulkan 1.0 has no such ops.
// TARGET: vulkan1.0
// EXPECT: error compile for vulkan1.1
// BODY
%sum = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %n : i32 -> i32

// -----
// OpenCL's group ops are not Vulkan's.
// EXPECT: error Groups
// BODY
%sum = spirv.GroupIAdd <Workgroup> <Reduce> %n : i32

// -----
// No lane can be sent a bf16.
// EXPECT: error bf16
// BODY
%x = spirv.Undef : bf16
%y = spirv.GroupNonUniformShuffle <Subgroup> %x, %n : bf16, i32

// -----
// A cooperative matrix is not selected.
// EXPECT: error cannot be selected
// BODY
%m = spirv.Undef : !spirv.coopmatrix<16x16xf32, Subgroup, MatrixAcc>
%x = spirv.Select %c, %m, %m : i1, !spirv.coopmatrix<16x16xf32, Subgroup, MatrixAcc>

// -----
// Cooperative matrices bring the Vulkan memory model, under which a barrier must make writes visible.
// EXPECT: valid
// HAS: OpMemoryModel Logical Vulkan
// HAS: OpLoad .* NonPrivatePointer
// HAS: OpControlBarrier .* %u?int_24648$
// BODY
%m = spirv.KHR.CooperativeMatrixLoad %cell, %n, <RowMajor> : !cell, i32 -> !spirv.coopmatrix<16x16xi32, Subgroup, MatrixAcc>
spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|UniformMemory>

// -----
// Under that model, a copy is not between shared and private memory.
// EXPECT: error cannot be copied
// BODY
%m = spirv.Undef : !spirv.coopmatrix<16x16xf32, Subgroup, MatrixAcc>
%own = spirv.Variable : !spirv.ptr<i32, Function>
spirv.CopyMemory "Function" %own, "StorageBuffer" %cell : i32
