// The custom forms of memref.
// RUN: round-trip %s
// RUN: llvm-agrees %s

memref.global "private" constant @table : memref<2xf32> = dense<[1.0, 2.0]> {alignment = 16 : i64}
memref.global @open : memref<2xf32, 3> = uninitialized
memref.global "private" @outside : memref<2xf32>
func.func @memref(%m: memref<8x?xf32>, %x: index, %f: f32, %b: memref<64xi8>, %s: memref<1xindex>, %t: memref<1xi32>) {
  %0 = memref.alloc(%x) {alignment = 8} : memref<?xf32>
  %1 = memref.alloca()[%x] : memref<4xf32, strided<[1], offset: ?>>
  %2 = memref.realloc %0(%x) : memref<?xf32> to memref<?xf32>
  memref.dealloc %2 : memref<?xf32>
  %3 = memref.load %m[%x, %x] {nontemporal = true, alignment = 4} : memref<8x?xf32>
  memref.store %f, %m[%x, %x] : memref<8x?xf32>
  %4 = memref.atomic_rmw addf %f, %m[%x, %x] : (f32, memref<8x?xf32>) -> f32
  %5 = memref.generic_atomic_rmw %m[%x, %x] : memref<8x?xf32> { ^bb0(%old: f32): memref.atomic_yield %old : f32 } {note}
  %6 = memref.cast %m : memref<8x?xf32> to memref<*xf32>
  %7 = memref.memory_space_cast %m : memref<8x?xf32> to memref<8x?xf32, 1>
  memref.copy %m, %m : memref<8x?xf32> to memref<8x?xf32>
  %8 = memref.dim {note} %m, %x : memref<8x?xf32>
  %9 = memref.rank %m : memref<8x?xf32>
  %10 = memref.get_global @table : memref<2xf32> {note}
  %11 = memref.subview %m[1, %x] [1, 4] [1, 2] {note} : memref<8x?xf32> to memref<4xf32, strided<[2], offset: ?>>
  %12 = memref.reinterpret_cast %m to offset: [%x], sizes: [4, %x], strides: [%x, 1] {note} : memref<8x?xf32> to memref<4x?xf32, strided<[?, 1], offset: ?>>
  %13 = memref.expand_shape %m [[0, 1], [2]] output_shape [2, 4, %x] {note} : memref<8x?xf32> into memref<2x4x?xf32>
  %14 = memref.collapse_shape %m [[0, 1]] : memref<8x?xf32> into memref<?xf32>
  %15:6 = memref.extract_strided_metadata %m : memref<8x?xf32> -> memref<f32>, index, index, index, index, index {note}
  %16 = memref.extract_aligned_pointer_as_index %m : memref<8x?xf32> -> index {note}
  %17 = memref.assume_alignment %m, 16 : memref<8x?xf32>
  %18:2 = memref.distinct_objects %m, %0 : memref<8x?xf32>, memref<?xf32>
  %19 = memref.transpose %m (i, j) -> (j, i) {note} : memref<8x?xf32> to memref<?x8xf32, strided<[1, ?]>>
  %20 = memref.view %b[%x][%x] {note} : memref<64xi8> to memref<?xf32>
  %21 = memref.reshape %m(%s) : (memref<8x?xf32>, memref<1xindex>) -> memref<?xf32>
  %22 = memref.alloca_scope -> (f32) { memref.alloca_scope.return %f : f32 } {note}
  memref.alloca_scope { }
  memref.prefetch %m[%x, %x], write, locality<1>, instr : memref<8x?xf32>
  return
}
