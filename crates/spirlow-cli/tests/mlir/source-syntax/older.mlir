// What LLVM 17 to 21 print is read as today's ops.
// RUN: spirlow opt %s | check
// RUN: spirlow opt %s | mlir-opt

// CHECK-LABEL: func.func @lanes
func.func @lanes(%v: vector<4xf32>, %w: vector<2x4xf32>, %z: vector<f32>, %f: f32, %i: i32, %x: index) {
  // CHECK-NEXT: vector.broadcast %arg3 : f32 to vector<4xf32>
  %0 = vector.splat %f : vector<4xf32>
  // CHECK-NEXT: %[[LANE:[0-9]+]] = arith.index_castui %arg4 : i32 to index
  // CHECK-NEXT: vector.extract %arg0[%[[LANE]]] : f32 from vector<4xf32>
  %1 = vector.extractelement %v[%i : i32] : vector<4xf32>
  // CHECK-NEXT: vector.insert %arg3, %arg0 [%arg5] : f32 into vector<4xf32>
  %2 = vector.insertelement %f, %v[%x : index] : vector<4xf32>
  // CHECK-NEXT: vector.extract %arg2[] : f32 from vector<f32>
  %3 = vector.extractelement %z[] : vector<f32>
  // CHECK-NEXT: vector.extract %arg1[1] : vector<4xf32> from vector<2x4xf32>
  %4 = vector.extract %w[1] : vector<2x4xf32>
  // CHECK-NEXT: vector.extract %arg1[1, 2] : f32 from vector<2x4xf32>
  %5 = "vector.extract"(%w) {position = [1, 2]} : (vector<2x4xf32>) -> f32
  // CHECK-NEXT: vector.transpose %arg1, [1, 0]
  %6 = "vector.transpose"(%w) {transp = [1, 0]} : (vector<2x4xf32>) -> vector<4x2xf32>
  // CHECK-NEXT: vector.interleave %arg0, %arg0 : vector<4xf32> -> vector<8xf32>
  %7 = vector.interleave %v, %v : vector<4xf32>
  // CHECK-NEXT: arith.maximumf
  %8 = arith.maxf %f, %f : f32
  // CHECK-NEXT: vector.reduction <minnumf>
  %9 = vector.reduction <minf>, %v : vector<4xf32> into f32
  return
}

// CHECK-LABEL: func.func @buffers
func.func @buffers(%m: memref<?xf32>, %x: index, %f: f32) {
  // CHECK: %[[WHOLE:[a-z_0-9]+]] = memref.dim %arg0
  // CHECK-NEXT: %[[ROWS:[0-9]+]] = arith.divui %[[WHOLE]], %c4
  // CHECK-NEXT: output_shape [%[[ROWS]], 4]
  %0 = memref.expand_shape %m [[0, 1]] : memref<?xf32> into memref<?x4xf32>
  // CHECK-NEXT: memref.atomic_rmw maximumf
  %1 = memref.atomic_rmw maxf %f, %m[%x] : (f32, memref<?xf32>) -> f32
  // CHECK-NEXT: = memref.assume_alignment %arg0, 16
  "memref.assume_alignment"(%m) {alignment = 16 : i32} : (memref<?xf32>) -> ()
  // CHECK-NEXT: affine.for %{{.*}} = 0 to %arg1 step 2
  "affine.for"(%x) ({
  ^bb0(%i: index):
    "affine.yield"() : () -> ()
  }) {lower_bound = affine_map<() -> (0)>, upper_bound = affine_map<()[n] -> (n)>, step = 2 : index} : (index) -> ()
  // CHECK: scf.parallel
  // CHECK-NEXT: arith.negf
  // CHECK-NEXT: scf.reduce(%arg2 : f32)
  %2 = scf.parallel (%i) = (%x) to (%x) step (%x) init (%f) -> f32 {
    scf.reduce(%f) : f32 {
    ^bb0(%a: f32, %b: f32):
      scf.reduce.return %a : f32
    }
    %3 = arith.negf %f : f32
    scf.yield
  }
  return
}

// CHECK-LABEL: gpu.module @device
"gpu.module"() ({
  // CHECK-NEXT: gpu.known_block_size = array<i32: 8, 1, 1>
  gpu.func @k(%i: i32, %f: f32) kernel attributes {gpu.known_block_size = array<i32: 8, 1, 1>} {
    // CHECK-NEXT: gpu.printf "%d %f", %arg0, %arg1 : i32, f32
    gpu.printf "%d %f" %i, %f : i32, f32
    // CHECK-NEXT: gpu.printf "alone"
    // CHECK-NEXT: gpu.all_reduce maxsi
    gpu.printf "alone"
    %0 = gpu.all_reduce max %i {} : (i32) -> i32
    // CHECK: gpu.subgroup_reduce minnumf
    %1 = gpu.subgroup_reduce min %f : (f32) -> f32
    gpu.return
  }
  // CHECK-NOT: module_end
  "gpu.module_end"() : () -> ()
}) {sym_name = "device"} : () -> ()
