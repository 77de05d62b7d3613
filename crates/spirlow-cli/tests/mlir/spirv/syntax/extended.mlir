// The extended instruction sets.
// RUN: round-trip %s
// RUN: llvm-agrees %s

spirv.func @glsl(%x: f16, %v: vector<3xf64>, %n: i32, %two: vector<2xf32>, %four: vector<4xf32>) "None" {
  %0 = spirv.GL.Sin %x : f16
  %1 = spirv.GL.Cos %x : f16
  %2 = spirv.GL.Tan %x : f16
  %3 = spirv.GL.Asin %x : f16
  %4 = spirv.GL.Acos %x : f16
  %5 = spirv.GL.Atan %x : f16
  %6 = spirv.GL.Sinh %x : f16
  %7 = spirv.GL.Cosh %x : f16
  %8 = spirv.GL.Tanh %x : f16
  %9 = spirv.GL.Asinh %x : f16
  %10 = spirv.GL.Acosh %x : f16
  %11 = spirv.GL.Atanh %x : f16
  %12 = spirv.GL.Exp %x : f16
  %13 = spirv.GL.Log %x : f16
  %14 = spirv.GL.Exp2 %x : f16
  %15 = spirv.GL.Log2 %x : f16
  %16 = spirv.GL.Round %v : vector<3xf64>
  %17 = spirv.GL.RoundEven %v : vector<3xf64>
  %18 = spirv.GL.Floor %v : vector<3xf64>
  %19 = spirv.GL.Ceil %v : vector<3xf64>
  %20 = spirv.GL.Fract %v : vector<3xf64>
  %21 = spirv.GL.FAbs %v : vector<3xf64>
  %22 = spirv.GL.FSign %v : vector<3xf64>
  %23 = spirv.GL.Sqrt %v : vector<3xf64>
  %24 = spirv.GL.InverseSqrt %v : vector<3xf64>
  %25 = spirv.GL.Normalize %v : vector<3xf64>
  %26 = spirv.GL.SAbs %n : i32
  %27 = spirv.GL.SSign %n : i32
  %28 = spirv.GL.FindILsb %n : i32
  %29 = spirv.GL.FindSMsb %n : i32
  %30 = spirv.GL.FindUMsb %n : i32
  %31 = spirv.GL.SMin %n, %n : i32
  %32 = spirv.GL.UMin %n, %n : i32
  %33 = spirv.GL.SMax %n, %n : i32
  %34 = spirv.GL.UMax %n, %n : i32
  %35 = spirv.GL.SClamp %n, %n, %n : i32
  %36 = spirv.GL.UClamp %n, %n, %n : i32
  %37 = spirv.GL.FMin %v, %v : vector<3xf64>
  %38 = spirv.GL.FMax %v, %v : vector<3xf64>
  %39 = spirv.GL.Cross %v, %v : vector<3xf64>
  %40 = spirv.GL.Reflect %v, %v : vector<3xf64>
  %41 = spirv.GL.FClamp %x, %x, %x : f16
  %42 = spirv.GL.Fma %x, %x, %x : f16
  %43 = spirv.GL.Pow %x, %x : f16
  %44 = spirv.GL.FMix %x : f16, %x : f16, %x : f16 -> f16
  %45 = spirv.GL.Ldexp %x : f16, %n : i32 -> f16
  %46 = spirv.GL.FrexpStruct %v : vector<3xf64> -> !spirv.struct<(vector<3xf64>, vector<3xi32>)>
  %47 = spirv.GL.Length %v : vector<3xf64> -> f64
  %48 = spirv.GL.Distance %two, %two : vector<2xf32>, vector<2xf32> -> f32
  %49 = spirv.GL.PackHalf2x16 %two : vector<2xf32> -> i32
  %50 = spirv.GL.PackSnorm4x8 %four : vector<4xf32> -> i32
  %51 = spirv.GL.UnpackHalf2x16 %n : i32 -> vector<2xf32>
  %52 = spirv.GL.UnpackSnorm4x8 %n : i32 -> vector<4xf32>
  spirv.Return
}

spirv.func @opencl(%x: f64, %n: vector<16xi8>, %format: !spirv.ptr<i8, UniformConstant>) "None" {
  %0 = spirv.CL.acos %x : f64
  %1 = spirv.CL.acosh %x : f64
  %2 = spirv.CL.asin %x : f64
  %3 = spirv.CL.asinh %x : f64
  %4 = spirv.CL.atan %x : f64
  %5 = spirv.CL.atanh %x : f64
  %6 = spirv.CL.ceil %x : f64
  %7 = spirv.CL.cos %x : f64
  %8 = spirv.CL.cosh %x : f64
  %9 = spirv.CL.erf %x : f64
  %10 = spirv.CL.exp %x : f64
  %11 = spirv.CL.fabs %x : f64
  %12 = spirv.CL.floor %x : f64
  %13 = spirv.CL.log %x : f64
  %14 = spirv.CL.rint %x : f64
  %15 = spirv.CL.round %x : f64
  %16 = spirv.CL.rsqrt %x : f64
  %17 = spirv.CL.sin %x : f64
  %18 = spirv.CL.sinh %x : f64
  %19 = spirv.CL.sqrt %x : f64
  %20 = spirv.CL.tan %x : f64
  %21 = spirv.CL.tanh %x : f64
  %22 = spirv.CL.atan2 %x, %x : f64
  %23 = spirv.CL.fmax %x, %x : f64
  %24 = spirv.CL.fmin %x, %x : f64
  %25 = spirv.CL.pow %x, %x : f64
  %26 = spirv.CL.fma %x, %x, %x : f64
  %27 = spirv.CL.mix %x, %x, %x : f64
  %28 = spirv.CL.s_abs %n : vector<16xi8>
  %29 = spirv.CL.s_max %n, %n : vector<16xi8>
  %30 = spirv.CL.s_min %n, %n : vector<16xi8>
  %31 = spirv.CL.u_max %n, %n : vector<16xi8>
  %32 = spirv.CL.u_min %n, %n : vector<16xi8>
  %33 = spirv.CL.printf %format : !spirv.ptr<i8, UniformConstant> -> i32
  %34 = spirv.CL.printf %format %x, %n : !spirv.ptr<i8, UniformConstant>, f64, vector<16xi8> -> i32
  spirv.Return
}
