// What the common ops cost on Vulkan, and that LLVM reads the result.
// RUN: spirlow opt %s --convert-arith-to-spirv --convert-math-to-spirv --convert-index-to-spirv | check
// RUN: spirlow opt %s --convert-arith-to-spirv --convert-math-to-spirv --convert-index-to-spirv | mlir-opt | check

// CHECK-LABEL: @one_each
// CHECK-NEXT: spirv.GL.Exp
// CHECK-NEXT: spirv.GL.Sqrt
// CHECK-NEXT: spirv.GL.InverseSqrt
// CHECK-NEXT: spirv.GL.Fma
// CHECK-NEXT: spirv.GL.FMax
// CHECK-NEXT: spirv.GL.Sin
// CHECK-NEXT: return
func.func @one_each(%x: f32) -> f32 {
  %0 = math.exp %x : f32
  %1 = math.sqrt %0 : f32
  %2 = math.rsqrt %1 : f32
  %3 = math.fma %0, %1, %2 : f32
  %4 = arith.maximumf %3, %x fastmath<nnan,nsz> : f32
  %5 = math.sin %4 fastmath<afn> : f32
  return %5 : f32
}

// CHECK-LABEL: @rectifier
// CHECK-NEXT: spirv.Constant 0.0
// CHECK-NEXT: spirv.Constant 0x7FC00000
// CHECK-NEXT: spirv.FOrdGreaterThanEqual
// CHECK-NEXT: spirv.Select
// CHECK-NEXT: spirv.IsNan
// CHECK-NEXT: spirv.Select
// CHECK-NEXT: return
func.func @rectifier(%x: f32) -> f32 {
  %zero = arith.constant 0.0 : f32
  %0 = arith.maximumf %zero, %x : f32
  return %0 : f32
}

// CHECK-LABEL: @sums
// CHECK-NEXT: spirv.FAdd %arg0, %arg1 : f32
// CHECK-NEXT: spirv.FSub {{.*}} {no_contraction} : f32
// CHECK-NEXT: spirv.FMul
// CHECK-NOT: no_contraction
// CHECK: return
func.func @sums(%x: f32, %y: f32) -> f32 {
  %sum = arith.addf %x, %y : f32
  %kept = arith.subf %sum, %x : f32
  %product = arith.mulf %x, %y : f32
  %fused = arith.addf %product, %kept : f32
  %free = arith.addf %fused, %x fastmath<reassoc> : f32
  return %free : f32
}

// CHECK-LABEL: @remainder
// CHECK-NOT: spirv.SRem
// CHECK: spirv.UMod
func.func @remainder(%x: index, %y: index) -> index {
  %0 = index.rems %x, %y
  return %0 : index
}

// CHECK-LABEL: @emulated
// CHECK: %[[MASK:.+]] = spirv.Constant 255 : i32
// CHECK: %[[SUM:.+]] = spirv.IAdd
// CHECK-NEXT: %[[BYTE:.+]] = spirv.BitwiseAnd %[[SUM]], %[[MASK]]
// CHECK-NEXT: spirv.ConvertUToF %[[BYTE]]
func.func @emulated(%x: i8) -> f32 {
  %0 = arith.addi %x, %x : i8
  %1 = arith.uitofp %0 : i8 to f32
  return %1 : f32
}

// CHECK-LABEL: @table
// CHECK: spirv.Constant dense<[1, 2, 3, 4]> : tensor<4xi32> : !spirv.array<4 x i32>
func.func @table() -> tensor<2x2xi8> {
  %0 = arith.constant dense<[[1, 2], [3, 4]]> : tensor<2x2xi8>
  return %0 : tensor<2x2xi8>
}
