// The custom forms of arith, math, index, ub, complex and tensor.
// RUN: round-trip %s
// RUN: llvm-agrees %s

func.func @arith(%i: i32, %f: f32, %v: vector<4xf32>, %c: i1, %m: vector<4xi1>, %x: index, %h: f16, %s: f8E8M0FNU, %q: f4E2M1FN) {
  %0 = arith.constant 1 : i32
  %1 = arith.constant {note} dense<1.0> : vector<4xf32>
  %2 = arith.addi %i, %i overflow<nsw, nuw> : i32
  %3 = arith.subi %i, %i : i32
  %4 = arith.shli %i, %i overflow<nuw> {note} : i32
  %5 = arith.divsi %i, %i exact : i32
  %6 = arith.shrui %i, %i exact : i32
  %7 = arith.divui %i, %i : i32
  %8:2 = arith.addui_extended %i, %i : i32, i1
  %9:2 = arith.mulsi_extended %i, %i : i32
  %10 = arith.addf %f, %f fastmath<nnan, ninf> : f32
  %11 = arith.negf %v fastmath<fast> : vector<4xf32>
  %12 = arith.cmpi slt, %i, %i : i32
  %13 = arith.cmpf uno, %v, %v fastmath<reassoc,nsz,arcp,contract,afn> : vector<4xf32>
  %14 = arith.select %c, %v, %v : vector<4xf32>
  %15 = arith.select %m, %v, %v {note} : vector<4xi1>, vector<4xf32>
  %16 = arith.extf %h fastmath<contract> : f16 to f32
  %17 = arith.extf %h : f16 to f32
  %18 = arith.truncf %f toward_zero fastmath<contract> : f32 to f16
  %19 = arith.truncf %f : f32 to f16
  %20 = arith.trunci %i overflow<nsw> : i32 to i8
  %21 = arith.extui %i : i32 to i64
  %22 = arith.index_cast %i : i32 to index
  %23 = arith.index_castui %x : index to i32
  %24 = arith.bitcast %i : i32 to f32
  %25 = arith.uitofp %i : i32 to f32
  %26 = arith.scaling_extf %q, %s fastmath<fast> : f4E2M1FN, f8E8M0FNU to f32
  %27 = arith.scaling_truncf %f, %s to_nearest_away : f32, f8E8M0FNU to f4E2M1FN
  %28 = arith.maximumf %f, %f : f32
  %29 = arith.remsi %i, %i : i32
  return
}
func.func @math(%i: i32, %f: f32, %v: vector<4xf32>) {
  %0 = math.absi %i : i32
  %1 = math.sin %f fastmath<afn> : f32
  %2:2 = math.sincos %f : f32
  %3 = math.clampf %f to [%f, %f] fastmath<nnan> : f32
  %4 = math.fma %v, %v, %v : vector<4xf32>
  %5 = math.fpowi %f, %i : f32, i32
  %6 = math.ipowi %i, %i : i32
  %7 = math.isnan %v : vector<4xf32>
  return
}
func.func @index(%i: i32, %x: index) {
  %0 = index.constant 4
  %1 = index.bool.constant true
  %2 = index.add %x, %x
  %3 = index.cmp ult(%x, %x)
  %4 = index.casts %x : index to i32
  %5 = index.sizeof
  %6 = ub.poison : i32
  %7 = ub.poison <#ub.poison> : vector<2xf32>
  ub.unreachable
}
func.func @complex(%f: f32, %i: i32) {
  %0 = complex.constant [1.0 : f32, 2.0 : f32] : complex<f32>
  %1 = complex.create %f, %f : complex<f32>
  %2 = complex.add %0, %1 fastmath<nnan> : complex<f32>
  %3 = complex.abs %0 : complex<f32>
  %4 = complex.re %0 : complex<f32>
  %5 = complex.eq %0, %1 : complex<f32>
  %6 = complex.bitcast %0 : complex<f32> to i64
  %7 = complex.powi %0, %i : complex<f32>, i32
  %8 = complex.conj %0 : complex<f32>
  return
}
func.func @tensor(%t: tensor<?x4xf32>, %x: index, %f: f32) {
  %0 = tensor.extract %t[%x, %x] : tensor<?x4xf32>
  %1 = tensor.insert %f into %t[%x, %x] : tensor<?x4xf32>
  %2 = tensor.dim %t, %x : tensor<?x4xf32>
  %3 = tensor.empty(%x) : tensor<?xf32>
  %4 = tensor.from_elements %f, %f : tensor<2xf32>
  %5 = tensor.cast %4 : tensor<2xf32> to tensor<?xf32>
  %6 = tensor.splat %f[%x] : tensor<?xf32>
  %7 = tensor.rank %t : tensor<?x4xf32>
  return
}
