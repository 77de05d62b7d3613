// Decorations on parameters, and alignments.
// COUNT: 1 Restrict
// COUNT: 1 AliasedPointer
// COUNT: 1 Volatile|Aligned 4
// COUNT: 1 NoContraction
!address = !spirv.ptr<f32, PhysicalStorageBuffer>
spirv.module PhysicalStorageBuffer64 GLSL450
    requires #spirv.vce<v1.5, [Shader, Linkage, PhysicalStorageBufferAddresses], []> {
  spirv.func @f(%n: i32, %a: !address {spirv.decoration = #spirv.decoration<Restrict>},
                %b: !spirv.ptr<!address, Function> {spirv.decoration = #spirv.decoration<AliasedPointer>}) "None" {
    %0 = spirv.Load "PhysicalStorageBuffer" %a ["Volatile|Aligned", 4] : f32
    %1 = spirv.FMul %0, %0 {no_contraction} : f32
    %2 = spirv.GL.Sqrt %1 : f32
    spirv.Store "PhysicalStorageBuffer" %a, %2 ["Aligned", 16] : f32
    spirv.Return
  }
}

// -----

// The explicit cast takes its storage class from its result.
// COUNT: 1 OpPtrCastToGeneric
// COUNT: 2 OpGenericCastToPtr
// COUNT: 3 Workgroup
// COUNT: 1 "OpenCL.std"
spirv.module Physical64 OpenCL requires #spirv.vce<v1.0, [Addresses, Kernel, GenericPointer, Linkage], []> {
  spirv.func @f(%p: !spirv.ptr<f32, CrossWorkgroup>, %x: f32) "None" {
    %0 = spirv.PtrCastToGeneric %p : !spirv.ptr<f32, CrossWorkgroup> to !spirv.ptr<f32, Generic>
    %1 = spirv.GenericCastToPtr %0 : !spirv.ptr<f32, Generic> to !spirv.ptr<f32, CrossWorkgroup>
    %2 = spirv.GenericCastToPtrExplicit %0 : !spirv.ptr<f32, Generic> to !spirv.ptr<f32, Workgroup>
    %3 = spirv.CL.exp %x : f32
    %4 = spirv.CL.fma %3, %x, %x : f32
    spirv.Return
  }
}

// -----

// Scopes and semantics become constants. Raw ops stand beside LLVM's.
// COUNT: 1 OpAtomicIAdd
// COUNT: 1 OpAtomicLoad
// COUNT: 1 OpControlBarrier
// COUNT: 1 ClusteredReduce
// COUNT: 1 OpString "n = %d"
// COUNT: 1 Modf
spirv.module Logical GLSL450
    requires #spirv.vce<v1.3, [Shader, Linkage, GroupNonUniformClustered], [SPV_KHR_non_semantic_info]> {
  spirv.GlobalVariable @count : !spirv.ptr<i32, Workgroup>
  spirv.func @f(%x: f32, %whole: !spirv.ptr<f32, Function>) "None" {
    %count = spirv.mlir.addressof @count : !spirv.ptr<i32, Workgroup>
    %four = spirv.Constant 4 : i32
    %0 = spirv.AtomicIAdd <Workgroup> <None> %count, %four : !spirv.ptr<i32, Workgroup>
    spirv.ControlBarrier <Workgroup>, <Workgroup>, <AcquireRelease|WorkgroupMemory>
    %1 = "spirv.raw"(%count) <{opcode = "OpAtomicLoad", arguments = [unit, 2 : i32, 0 : i32]}>
      : (!spirv.ptr<i32, Workgroup>) -> i32
    %2 = spirv.GroupNonUniformIAdd <Subgroup> <ClusteredReduce> %1 cluster_size(%four) : i32, i32 -> i32
    "spirv.raw"(%2) <{opcode = "OpExtInst", arguments = ["NonSemantic.DebugPrintf", "DebugPrintf", "n = %d"]}>
      : (i32) -> ()
    %3 = "spirv.raw"(%x, %whole) <{opcode = "OpExtInst", arguments = ["GLSL.std.450", "Modf"]}>
      : (f32, !spirv.ptr<f32, Function>) -> f32
    spirv.Return
  }
}
