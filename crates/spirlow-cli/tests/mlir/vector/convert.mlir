// RUN: spirlow opt %s --convert-vector-to-spirv | check
// RUN: spirlow opt %s --convert-vector-to-spirv | mlir-opt | check

// CHECK-LABEL: @one_shuffle
// CHECK: spirv.VectorShuffle [0 : i32, 2 : i32, 1 : i32, 3 : i32] %arg0, %arg1
func.func @one_shuffle(%a: vector<2xf32>, %b: vector<2xf32>) -> vector<4xf32> {
  %0 = vector.interleave %a, %b : vector<2xf32> -> vector<4xf32>
  return %0 : vector<4xf32>
}

// CHECK-LABEL: @one_lane_is_a_scalar
// CHECK: spirv.CompositeConstruct {{.*}} : (f32, f32, f32) -> vector<3xf32>
func.func @one_lane_is_a_scalar(%a: vector<1xf32>, %b: vector<2xf32>) -> vector<3xf32> {
  %0 = vector.shuffle %a, %b [2, 0, 1] : vector<1xf32>, vector<2xf32>
  return %0 : vector<3xf32>
}

// CHECK-LABEL: @an_index_stays_inside
// CHECK: %[[INSIDE:.*]] = spirv.BitwiseAnd
// CHECK: spirv.VectorExtractDynamic %arg0[%[[INSIDE]]]
func.func @an_index_stays_inside(%v: vector<4xf32>, %i: index) -> f32 {
  %0 = vector.extract %v[%i] : f32 from vector<4xf32>
  return %0 : f32
}

// CHECK-LABEL: @a_long_vector_stays
// CHECK: vector.reduction <add>
func.func @a_long_vector_stays(%v: vector<5xf32>) -> f32 {
  %0 = vector.reduction <add>, %v : vector<5xf32> into f32
  return %0 : f32
}
