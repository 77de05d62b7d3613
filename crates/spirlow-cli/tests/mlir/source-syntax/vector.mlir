// The custom forms of vector.
// RUN: round-trip %s
// RUN: llvm-agrees %s

func.func @vector(%v: vector<4xf32>, %w: vector<4x4xf32>, %f: f32, %x: index, %m: memref<?x?xf32>, %k: vector<4xi1>, %n: vector<4xi32>, %s: vector<[4]xf32>, %b: memref<4x4xf32>) {
  %0 = vector.broadcast %f : f32 to vector<4xf32>
  %1 = vector.bitcast %v : vector<4xf32> to vector<8xf16>
  %2 = vector.shape_cast %w : vector<4x4xf32> to vector<16xf32>
  %3 = vector.extract %w[1, %x] {note} : f32 from vector<4x4xf32>
  %4 = vector.insert %v, %w [%x] {note} : vector<4xf32> into vector<4x4xf32>
  %5 = vector.extract_strided_slice %v {offsets = [1], sizes = [2], strides = [1]} : vector<4xf32> to vector<2xf32>
  %6 = vector.insert_strided_slice %5, %v {offsets = [1], strides = [1]} : vector<2xf32> into vector<4xf32>
  %7 = vector.fma %v, %v, %v : vector<4xf32>
  %8 = vector.from_elements %f, %f : vector<2xf32>
  %9:2 = vector.to_elements %8 : vector<2xf32>
  %10 = vector.interleave %v, %v : vector<4xf32> -> vector<8xf32>
  %11:2 = vector.deinterleave %10 : vector<8xf32> -> vector<4xf32>
  %12 = vector.shuffle %v, %8 [0, -1, 5] {note} : vector<4xf32>, vector<2xf32>
  %13 = vector.step : vector<4xindex>
  %14 = vector.transpose %w, [1, 0] : vector<4x4xf32> to vector<4x4xf32>
  %15 = vector.reduction <maxnumf>, %v, %f fastmath<nnan> : vector<4xf32> into f32
  %16 = vector.multi_reduction <add>, %w, %v {note} [1] : vector<4x4xf32> to vector<4xf32>
  %17:2 = vector.scan <mul>, %w, %v {inclusive = true, reduction_dim = 1 : i64} : vector<4x4xf32>, vector<4xf32>
  %18 = vector.outerproduct %v, %v : vector<4xf32>, vector<4xf32>
  %19 = vector.outerproduct %v, %f, %v {kind = #vector.kind<mul>} : vector<4xf32>, f32
  %20 = vector.contract {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} %v, %v, %f {note} : vector<4xf32>, vector<4xf32> into f32
  %21 = vector.load %m[%x, %x] {alignment = 16} : memref<?x?xf32>, vector<4xf32>
  vector.store %v, %m[%x, %x] {nontemporal = true} : memref<?x?xf32>, vector<4xf32>
  %22 = vector.maskedload %m[%x, %x], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.maskedstore %m[%x, %x], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
  %23 = vector.gather %m[%x, %x] [%n], %k, %v : memref<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.scatter %m[%x, %x] [%n], %k, %v : memref<?x?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32>
  %24 = vector.expandload %m[%x, %x], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.compressstore %m[%x, %x], %k, %v : memref<?x?xf32>, vector<4xi1>, vector<4xf32>
  %25 = vector.transfer_read %m[%x, %x], %f : memref<?x?xf32>, vector<4xf32>
  %26 = vector.transfer_read %m[%x, %x], %f, %k {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>} : memref<?x?xf32>, vector<4xf32>
  vector.transfer_write %v, %m[%x, %x], %k {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32>
  %27 = vector.create_mask %x : vector<4xi1>
  %28 = vector.constant_mask [2] : vector<4xi1>
  %29 = vector.mask %k { vector.reduction <add>, %v : vector<4xf32> into f32 } {note} : vector<4xi1> -> f32
  %30 = vector.mask %k, %v { vector.transfer_read %m[%x, %x], %f : memref<?x?xf32>, vector<4xf32> } : vector<4xi1> -> vector<4xf32>
  vector.mask %k { vector.transfer_write %v, %m[%x, %x] : vector<4xf32>, memref<?x?xf32> } : vector<4xi1>
  vector.print %v : vector<4xf32>
  vector.print %f : f32 punctuation <comma>
  vector.print str "text"
  vector.print punctuation <open>
  %31 = vector.vscale
  %32 = vector.scalable.extract %s[0] : vector<4xf32> from vector<[4]xf32>
  %33 = vector.scalable.insert %v, %s[0] : vector<4xf32> into vector<[4]xf32>
  %34 = vector.type_cast %b : memref<4x4xf32> to memref<vector<4x4xf32>>
  return
}
