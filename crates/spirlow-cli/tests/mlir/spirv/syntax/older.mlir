// What older versions of LLVM print, and what LLVM 22 prints but cannot read.
// RUN: spirlow opt %s | check
// RUN: spirlow opt %s | mlir-opt | check

!record = !spirv.ptr<!spirv.struct<(i8, vector<2xf16>)>, Private>
!counter = !spirv.ptr<i32, CrossWorkgroup>

spirv.func @f(%record: !record, %p: !counter, %n: i32, %v: vector<2xf16>, %text: !spirv.ptr<i8, UniformConstant>) "None" {
  %one = spirv.Constant 1 : i32
  // CHECK: spirv.AccessChain %arg0[%cst1_i32, %arg2] : {{.*}}, i32, i32 -> !spirv.ptr<f16, Private>
  %0 = spirv.AccessChain %record[%one, %n] : !record, i32, i32
  // CHECK: spirv.PtrAccessChain %arg0[%arg2 %cst1_i32] : {{.*}} -> !spirv.ptr<vector<2xf16>, Private>
  %1 = spirv.PtrAccessChain %record[%n, %one] : !record, i32, i32
  // CHECK: spirv.AtomicCompareExchange <Device> <Acquire|WorkgroupMemory> <None> %arg1, %arg2, %arg2 :
  %2 = spirv.AtomicCompareExchange "Device" "Acquire|WorkgroupMemory" "None" %p, %n, %n : !counter
  // CHECK: spirv.GroupNonUniformSMax <Subgroup> <ClusteredReduce> %arg2 cluster_size(%cst1_i32) : i32, i32 -> i32
  %3 = spirv.GroupNonUniformSMax "Subgroup" "ClusteredReduce" %n cluster_size(%one) : i32
  // CHECK: spirv.VectorShuffle [3 : i32, 0 : i32] %arg3, %arg3 : vector<2xf16>, vector<2xf16> -> vector<2xf16>
  %4 = spirv.VectorShuffle [3 : i32, 0 : i32] %v : vector<2xf16>, %v : vector<2xf16> -> vector<2xf16>
  // CHECK: spirv.CL.printf %arg4 %arg2, %arg3 : !spirv.ptr<i8, UniformConstant>, i32, vector<2xf16> -> i32
  %5 = spirv.CL.printf %text, %n, %v : (!spirv.ptr<i8, UniformConstant>, (i32, vector<2xf16>)) -> i32
  // CHECK: spirv.INTEL.SubgroupBlockRead %arg1 : !spirv.ptr<i32, CrossWorkgroup> -> vector<2xi32>
  %6 = spirv.INTEL.SubgroupBlockRead "CrossWorkgroup" %p : vector<2xi32>
  // CHECK: spirv.INTEL.SubgroupBlockWrite {{.*}}%arg1, %6 : vector<2xi32>
  spirv.INTEL.SubgroupBlockWrite %p, %6 : vector<2xi32>
  // CHECK: spirv.SUDotAccSat %arg2, %arg2, %arg2, <PackedVectorFormat4x8Bit> : i32 -> i32
  %7 = spirv.SUDotAccSat %n, %n, %n {format = #spirv.packed_vector_format<PackedVectorFormat4x8Bit>}
      : (i32, i32, i32) -> i32
  // CHECK: {note}
  spirv.Store "CrossWorkgroup" %p, %n : i32 {note}
  spirv.Return
}

!shadow = !spirv.sampled_image<!spirv.image<f32, Cube, IsDepth, NonArrayed, SingleSampled, NeedSampler, Unknown>>

spirv.func @gather(%image: !shadow, %at: vector<3xf32>, %depth: f32) "None" {
  // CHECK: spirv.ImageDrefGather %arg0, %arg1, %arg2 ["Nontemporal"] : {{.*}}, vector<3xf32>, f32 -> vector<4xf32>
  %0 = spirv.ImageDrefGather %image : !shadow, %at : vector<3xf32>, %depth : f32 ["Nontemporal"] -> vector<4xf32>
  spirv.Return
}
