// The custom forms of gpu.
// RUN: round-trip %s
// RUN: llvm-agrees %s

module attributes {gpu.container_module} {
gpu.module @other <#gpu.select_object<0>> [#nvvm.target] attributes {note} { }
gpu.module @kernels {
  gpu.func @helper() -> (i32 {a.b}) { %0 = arith.constant 1 : i32  gpu.return %0 : i32 }
  gpu.func @empty() kernel { gpu.return }
  gpu.func @kernel(%m: memref<16x16xf16> {a.b}, %f: f32) workgroup(%w: memref<4xf32, #gpu.address_space<workgroup>> {a.c}) private(%p: memref<1xf32, 5> {a.d}) kernel attributes {known_block_size = array<i32: 1, 2, 3>, known_grid_size = array<i32: 1, 2, 3>, known_cluster_size = array<i32: 1, 2, 3>} {
    %x = gpu.thread_id x
    %1 = gpu.block_dim y upper_bound 32 {note}
    %2 = gpu.cluster_dim_blocks z
    %3 = gpu.lane_id upper_bound 4
    %4 = gpu.subgroup_id upper_bound 4 : index
    %5 = gpu.subgroup_size : index
    %6 = gpu.num_subgroups {note} : index
    %i = arith.constant 1 : i32
    gpu.barrier
    %7:2 = gpu.shuffle xor %f, %i, %i : f32
    %8:2 = gpu.rotate %f, 1, 16 : f32
    %9 = gpu.subgroup_reduce add %f uniform cluster(size = 4, stride = 2) {note} : (f32) -> f32
    %10 = gpu.subgroup_reduce maximumf %f cluster(size = 4) : (f32) -> f32
    %a10 = gpu.subgroup_reduce minsi %i : (i32) -> i32
    %11 = gpu.all_reduce add %f uniform {} {note} : (f32) -> f32
    %12 = gpu.all_reduce %f { ^bb0(%l: f32, %r: f32): gpu.yield %l : f32 } : (f32) -> f32
    %13 = gpu.subgroup_broadcast %f, first_active_lane : f32
    %14 = gpu.subgroup_broadcast %f, specific_lane %i : f32
    gpu.printf "a %d %f\n" {note}, %i, %f : i32, f32
    gpu.printf "plain"
    %15 = gpu.dynamic_shared_memory : memref<?xi8, #gpu.address_space<workgroup>>
    %a = gpu.subgroup_mma_load_matrix %m[%x, %x] {leadDimension = 16 : index, transpose} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "AOp">
    %b = gpu.subgroup_mma_load_matrix %m[%x, %x] {leadDimension = 16 : index} : memref<16x16xf16> -> !gpu.mma_matrix<16x16xf16, "BOp">
    %h = arith.constant 1.0 : f16
    %c = gpu.subgroup_mma_constant_matrix %h : !gpu.mma_matrix<16x16xf16, "COp">
    %d = gpu.subgroup_mma_compute %a, %b, %c {a_transpose, b_transpose} : !gpu.mma_matrix<16x16xf16, "AOp">, !gpu.mma_matrix<16x16xf16, "BOp"> -> !gpu.mma_matrix<16x16xf16, "COp">
    %e = gpu.subgroup_mma_elementwise addf %c, %d : (!gpu.mma_matrix<16x16xf16, "COp">, !gpu.mma_matrix<16x16xf16, "COp">) -> !gpu.mma_matrix<16x16xf16, "COp">
    %16 = gpu.subgroup_mma_extract_thread_local %e[%x] : !gpu.mma_matrix<16x16xf16, "COp"> -> f16
    %17 = gpu.subgroup_mma_insert_thread_local %h, %e[%x] : f16, !gpu.mma_matrix<16x16xf16, "COp"> -> !gpu.mma_matrix<16x16xf16, "COp">
    gpu.subgroup_mma_store_matrix %e, %m[%x, %x] {leadDimension = 16 : index} : !gpu.mma_matrix<16x16xf16, "COp">, memref<16x16xf16>
    %18 = gpu.warp_execute_on_lane_0(%x)[32] args(%f : f32) -> (f32) { ^bb0(%z: f32): gpu.yield %z : f32 } {note}
    gpu.warp_execute_on_lane_0(%x)[32] { }
    gpu.return
  }
}
gpu.binary @blob [#gpu.object<#nvvm.target, "x">]
func.func @host(%m: memref<16x16xf16>, %f: f32, %x: index, %i: i32, %u: memref<*xf32>, %l: i64) {
  gpu.launch_func @kernels::@kernel blocks in (%x, %x, %x) threads in (%x, %x, %x) args(%m : memref<16x16xf16>, %f : f32) {note}
  %t = gpu.wait async
  gpu.wait [%t]
  %0 = gpu.launch_func async [%t] @kernels::@empty clusters in (%i, %i, %i) blocks in (%i, %i, %i) threads in (%i, %i, %i) : i32 dynamic_shared_memory_size %i
  gpu.launch_func <%l : i64> @kernels::@empty blocks in (%x, %x, %x) threads in (%x, %x, %x)
  %1:2 = gpu.alloc async [%t] (%x) : memref<?xf32>
  %2 = gpu.alloc host_shared () : memref<4xf32>
  %3 = gpu.memcpy async [%t] %2, %2 : memref<4xf32>, memref<4xf32>
  gpu.memset %2, %f : memref<4xf32>, f32
  gpu.dealloc %2 : memref<4xf32>
  gpu.host_register %u : memref<*xf32>
  gpu.host_unregister %u : memref<*xf32>
  gpu.set_default_device %i
  gpu.launch blocks(%bx, %by, %bz) in (%gx = %x, %gy = %x, %gz = %x) threads(%tx, %ty, %tz) in (%sx = %x, %sy = %x, %sz = %x) { gpu.terminator }
  %4 = gpu.launch async [%t] clusters(%cx, %cy, %cz) in (%dx = %x, %dy = %x, %dz = %x) blocks(%bx, %by, %bz) in (%gx = %x, %gy = %x, %gz = %x) threads(%tx, %ty, %tz) in (%sx = %x, %sy = %x, %sz = %x) dynamic_shared_memory_size %i module(@m) function(@f) workgroup(%w: memref<4xf32, 3>) private(%p: memref<1xf32, 5>) {
   gpu.printf "", %cx, %dx, %bx, %gx, %tx, %sx : index, index, index, index, index, index
   gpu.terminator } {note}
  return
}
}
