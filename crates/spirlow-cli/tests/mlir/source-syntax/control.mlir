// The custom forms of builtin, func, cf, scf and affine.
// RUN: round-trip %s
// RUN: llvm-agrees %s

module @named attributes {sym_visibility = "private", a.b} {
func.func private @declared(i32 {a.b}) -> (f32 {a.c}) attributes {no_inline}
func.func @calls(%i: i32) -> f32 {
  %0 = call @declared(%i) {no_inline} : (i32) -> f32
  %1 = constant @declared : (i32) -> f32
  %2 = call_indirect %1(%i) : (i32) -> f32
  %3:2 = builtin.unrealized_conversion_cast %i, %0 : i32, f32 to i64, f64 {note}
  %4 = builtin.unrealized_conversion_cast to i64
  return {note} %0 : f32
}
}
func.func @branches(%c: i1, %i: i32) {
  cf.assert %c, "no" {note}
  cf.cond_br %c weights([1, 2]), ^a(%i : i32), ^b {note}
^a(%x: i32):
  cf.switch %i : i32, [
    default: ^b,
    1: ^a(%x : i32),
    -2: ^b
  ] {note}
^b:
  cf.switch %i : i32, [ default: ^c ]
^c:
  cf.br ^a(%i : i32) {note}
}
func.func @scf(%c: i1, %x: index, %i: i32, %f: f32) {
  scf.for %k = %x to %x step %x { } {note}
  %0 = scf.for unsigned %k = %i to %i step %i iter_args(%a = %f) -> (f32) : i32 { scf.yield %a : f32 }
  scf.if %c { } {note}
  %1 = scf.if %c -> f32 { scf.yield %f : f32 } else { scf.yield {note} %f : f32 }
  %2 = scf.while (%a = %f) : (f32) -> i32 { scf.condition(%c) {note} %i : i32 } do { ^bb0(%b: i32): scf.yield %f : f32 } attributes {note}
  scf.while : () -> () { scf.condition(%c) } do { scf.yield }
  %3 = scf.index_switch %x {note} -> f32 case 1 { scf.yield %f : f32 } case -4 { scf.yield %f : f32 } default { scf.yield %f : f32 }
  scf.index_switch %x default { scf.yield }
  %4 = scf.execute_region -> f32 no_inline { scf.yield %f : f32 } {note}
  scf.execute_region { scf.yield }
  %5 = scf.parallel (%a, %b) = (%x, %x) to (%x, %x) step (%x, %x) init (%f) -> f32 {
    scf.reduce(%f : f32) { ^bb0(%l: f32, %r: f32): scf.reduce.return %l : f32 } {note}
  } {note}
  scf.parallel (%a) = (%x) to (%x) step (%x) { }
  scf.forall (%a, %b) in (%x, 4) { } {mapping = [#gpu.thread<x>, #gpu.thread<y>]}
  scf.forall (%a) = (1) to (%x) step (2) { scf.forall.in_parallel { } }
  return
}
func.func @shared(%t: tensor<4xf32>) {
  %0 = scf.forall (%a) in (4) shared_outs(%o = %t) -> (tensor<4xf32>) { scf.forall.in_parallel { } }
  return
}
func.func @affine(%m: memref<8x8xf32>, %x: index, %f: f32, %t: memref<1xi32>) {
  %0 = affine.apply affine_map<(d0)[s0] -> (d0 + s0)>(%x)[%x] {note}
  %1 = affine.min affine_map<(d0)[s0] -> (d0, s0)>(%x)[%x]
  %2 = affine.max affine_map<()[s0] -> (4, s0)>()[%x]
  affine.for %i = 0 to %x step 2 {
    %3 = affine.load %m[%i + 1, symbol(%x) floordiv 2] {note} : memref<8x8xf32>
    affine.store %3, %m[%i, %i] : memref<8x8xf32>
    %4 = affine.vector_load %m[%i, 0] : memref<8x8xf32>, vector<4xf32>
    affine.vector_store %4, %m[%i, 0] : memref<8x8xf32>, vector<4xf32>
    affine.prefetch %m[%i, 1], read, locality<3>, data : memref<8x8xf32>
    affine.if affine_set<(d0)[s0] : (d0 - s0 >= 0)>(%i)[%x] { } {note}
    %5 = affine.if affine_set<(d0) : (d0 == 0)>(%i) -> f32 { affine.yield %f : f32 } else { affine.yield %f : f32 }
  } {note}
  %6 = affine.for %i = max affine_map<(d0) -> (d0, 0)>(%x) to min affine_map<()[s0] -> (s0, 8)>()[%x] iter_args(%a = %f) -> (f32) { affine.yield %a : f32 }
  %7 = affine.parallel (%i, %j) = (0, max(%x, 1)) to (min(symbol(%x), 8), 8) step (1, 2) reduce ("addf") -> f32 { affine.yield %f : f32 } {note}
  affine.parallel (%i) = (0) to (8) { }
  %8:2 = affine.delinearize_index %x into (%x, 4) : index, index
  %9:3 = affine.delinearize_index %x into (2, 4) {note} : index, index, index
  %10 = affine.linearize_index disjoint [%x, %x] by (%x, 4) {note} : index
  return
}
