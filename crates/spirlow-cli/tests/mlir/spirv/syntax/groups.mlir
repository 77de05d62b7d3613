// Ops of workgroups and subgroups, and of the geometry, task and mesh stages.
// RUN: round-trip %s
// RUN: llvm-agrees %s

spirv.func @uniform(
    %n: i64, %x: vector<2xf16>, %id: vector<2xi32>, %c: i1, %p: !spirv.ptr<i64, CrossWorkgroup>) "None" {
  %0 = spirv.GroupIAdd <Subgroup> <InclusiveScan> %n : i64
  %1 = spirv.GroupSMin <Subgroup> <InclusiveScan> %n : i64
  %2 = spirv.GroupUMin <Subgroup> <InclusiveScan> %n : i64
  %3 = spirv.GroupSMax <Subgroup> <InclusiveScan> %n : i64
  %4 = spirv.GroupUMax <Subgroup> <InclusiveScan> %n : i64
  %5 = spirv.KHR.GroupIMul <Subgroup> <InclusiveScan> %n : i64
  %6 = spirv.GroupFAdd <Workgroup> <ExclusiveScan> %x : vector<2xf16>
  %7 = spirv.GroupFMin <Workgroup> <ExclusiveScan> %x : vector<2xf16>
  %8 = spirv.GroupFMax <Workgroup> <ExclusiveScan> %x : vector<2xf16>
  %9 = spirv.KHR.GroupFMul <Workgroup> <ExclusiveScan> %x : vector<2xf16>
  %10 = spirv.GroupBroadcast <Workgroup> %n, %id : i64, vector<2xi32>
  %11 = spirv.KHR.SubgroupBallot %c : vector<4xui32>
  %block = spirv.INTEL.SubgroupBlockRead %p : !spirv.ptr<i64, CrossWorkgroup> -> vector<2xi64>
  spirv.INTEL.SubgroupBlockWrite "CrossWorkgroup" %p, %block : vector<2xi64>
  spirv.Return
}

spirv.func @reductions(%n: i8, %x: f64, %c: i1) "None" {
  %eight = spirv.Constant 8 : i16
  %0 = spirv.GroupNonUniformIAdd <Subgroup> <ExclusiveScan> %n : i8 -> i8
  %1 = spirv.GroupNonUniformIMul <Subgroup> <ExclusiveScan> %n : i8 -> i8
  %2 = spirv.GroupNonUniformSMin <Subgroup> <ExclusiveScan> %n : i8 -> i8
  %3 = spirv.GroupNonUniformUMin <Subgroup> <ExclusiveScan> %n : i8 -> i8
  %4 = spirv.GroupNonUniformSMax <Subgroup> <ExclusiveScan> %n : i8 -> i8
  %5 = spirv.GroupNonUniformUMax <Subgroup> <ExclusiveScan> %n : i8 -> i8
  %6 = spirv.GroupNonUniformBitwiseAnd <Subgroup> <ExclusiveScan> %n : i8 -> i8
  %7 = spirv.GroupNonUniformBitwiseOr <Subgroup> <ExclusiveScan> %n : i8 -> i8
  %8 = spirv.GroupNonUniformBitwiseXor <Subgroup> <ExclusiveScan> %n : i8 -> i8
  %9 = spirv.GroupNonUniformFAdd <Subgroup> <ClusteredReduce> %x cluster_size(%eight) : f64, i16 -> f64
  %10 = spirv.GroupNonUniformFMul <Subgroup> <ClusteredReduce> %x cluster_size(%eight) : f64, i16 -> f64
  %11 = spirv.GroupNonUniformFMin <Subgroup> <ClusteredReduce> %x cluster_size(%eight) : f64, i16 -> f64
  %12 = spirv.GroupNonUniformFMax <Subgroup> <ClusteredReduce> %x cluster_size(%eight) : f64, i16 -> f64
  %13 = spirv.GroupNonUniformLogicalAnd <Subgroup> <Reduce> %c : i1 -> i1
  %14 = spirv.GroupNonUniformLogicalOr <Subgroup> <Reduce> %c : i1 -> i1
  %15 = spirv.GroupNonUniformLogicalXor <Subgroup> <Reduce> %c : i1 -> i1
  spirv.Return
}

spirv.func @votes_and_shuffles(%c: i1, %x: f64, %lane: ui32) "None" {
  %two = spirv.Constant 2 : i32
  %ballot = spirv.GroupNonUniformBallot <Subgroup> %c : vector<4xi32>
  %0 = spirv.GroupNonUniformElect <Subgroup> : i1
  %1 = spirv.GroupNonUniformAll <Subgroup> %c : i1
  %2 = spirv.GroupNonUniformAny <Subgroup> %c : i1
  %3 = spirv.GroupNonUniformAllEqual <Subgroup> %x : f64, i1
  %4 = spirv.GroupNonUniformBallotFindLSB <Subgroup> %ballot : vector<4xi32>, ui16
  %5 = spirv.GroupNonUniformBallotFindMSB <Subgroup> %ballot : vector<4xi32>, ui16
  %6 = spirv.GroupNonUniformBallotBitCount <Subgroup> <InclusiveScan> %ballot : vector<4xi32> -> i32
  %7 = spirv.GroupNonUniformBroadcast <Subgroup> %x, %two : f64, i32
  %8 = spirv.GroupNonUniformShuffle <Subgroup> %x, %lane : f64, ui32
  %9 = spirv.GroupNonUniformShuffleXor <Subgroup> %x, %lane : f64, ui32
  %10 = spirv.GroupNonUniformShuffleUp <Subgroup> %x, %lane : f64, ui32
  %11 = spirv.GroupNonUniformShuffleDown <Subgroup> %x, %lane : f64, ui32
  %12 = spirv.GroupNonUniformQuadSwap <Subgroup> %x %two : f64, i32
  %13 = spirv.GroupNonUniformRotateKHR <Subgroup> %x, %lane : f64, ui32 -> f64
  %14 = spirv.GroupNonUniformRotateKHR <Workgroup> %x, %lane, cluster_size(%two) : f64, ui32, i32 -> f64
  spirv.Return
}

spirv.func @stages(%n: i32, %m: ui32, %payload: !spirv.ptr<f32, TaskPayloadWorkgroupEXT>) "None" {
  spirv.EmitVertex
  spirv.EndPrimitive
  spirv.EXT.SetMeshOutputs %n, %m : i32, ui32
  spirv.EXT.EmitMeshTasks %n, %n, %m, %payload : i32, i32, ui32, !spirv.ptr<f32, TaskPayloadWorkgroupEXT>
}
