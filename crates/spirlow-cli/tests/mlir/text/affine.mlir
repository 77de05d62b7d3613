// RUN: spirlow opt %s --allow-unregistered-dialect | check
// RUN: spirlow opt %s --allow-unregistered-dialect --mlir-print-local-scope | check LOCAL
// RUN: round-trip %s --allow-unregistered-dialect
// RUN: llvm-agrees %s --allow-unregistered-dialect

// CHECK: #map = affine_map<(d0, d1)[s0] -> (d0 * 2 + d1 - s0, -d0, d0 - d1 * 3 - 1)>
// CHECK-NEXT: #map1 = affine_map<(d0)[s0] -> (((d0 + 1) floordiv 4) mod s0, d0 ceildiv 2, d0 - (s0 + 1))>
// CHECK-NEXT: #map2 = affine_map<() -> (-2, 14)>
// CHECK-NEXT: #set = affine_set<(d0)[s0] : (d0 >= 0, -d0 + s0 >= 0, d0 - 4 == 0)>
// CHECK: "t.maps"() {a = #map, b = #map1, c = #map2, d = #map}
// LOCAL-NOT: #map
// LOCAL: c = affine_map<() -> (-2, 14)>
#sum = affine_map<(i, j)[n] -> (2 * i + j - n, -i, i - j * 3 - 1)>
"t.maps"() {
  a = #sum,
  b = affine_map<(i)[n] -> ((i + 1) floordiv 4 mod n, i ceildiv 2, i - (n + 1))>,
  c = affine_map<() -> (-7 floordiv 4, 2 + 3 * 4)>,
  d = #sum
} : () -> ()
"t.set"() {a = affine_set<(i)[n] : (i >= 0, i <= n, i == 4)>} : () -> ()
