// What LLVM lets pass and the specification does not, which `compile` refuses.
// RUN: compile-cases %s
// TARGET: vulkan1.3
!storage = !spirv.image<f32, Dim2D, NoDepth, NonArrayed, SingleSampled, NoSampler, Rg32f>
spirv.module Logical GLSL450 {
  spirv.GlobalVariable @image bind(0, 0) : !spirv.ptr<!storage, UniformConstant>
  // DECLARATIONS
  spirv.func @main() "None" {
    %true = spirv.Constant true
    %two = spirv.Constant 2 : i32
    %signed = spirv.Constant -2 : si32
    %x = spirv.Constant 0.5 : f32
    %v = spirv.Constant dense<0.5> : vector<2xf32>
    %at = spirv.Constant dense<1> : vector<2xi32>
    %handle = spirv.mlir.addressof @image : !spirv.ptr<!storage, UniformConstant>
    %image = spirv.Load "UniformConstant" %handle : !storage
    // BODY
    spirv.Return
  }
  spirv.EntryPoint "GLCompute" @main
  spirv.ExecutionMode @main "LocalSize", 8, 1, 1
}

// -----
// EXPECT: valid
// BODY
%0 = spirv.UDiv %two, %two : i32
%1 = spirv.ImageRead %image, %at : !storage, vector<2xi32> -> vector<4xf32>
spirv.ImageWrite %image, %at, %v : !storage, vector<2xi32>, vector<2xf32>
%2 = spirv.GroupNonUniformQuadSwap <Subgroup> %x %two : f32, i32
%3 = spirv.GroupNonUniformFAdd <Subgroup> <ClusteredReduce> %x cluster_size(%two) : f32, i32 -> f32

// -----
// EXPECT: error must be signless or unsigned
// BODY
%0 = spirv.UDiv %signed, %signed : si32

// -----
// EXPECT: error the result must be signless or unsigned
// BODY
%0 = spirv.ConvertFToU %x : f32 to si32

// -----
// EXPECT: error cannot cast booleans
// BODY
%mask = spirv.Constant dense<true> : vector<8xi1>
%0 = spirv.Bitcast %mask : vector<8xi1> to i8

// -----
// EXPECT: error lanes: expected 3, but found 2
// BODY
%0 = spirv.GL.Cross %v, %v : vector<2xf32>

// -----
// EXPECT: error at least two constituents
// BODY
%0 = spirv.CompositeConstruct %v : (vector<2xf32>) -> vector<2xf32>

// -----
// EXPECT: error values in a list: expected 2, but found 1
// BODY
%0 = spirv.Constant [1 : i32] : !spirv.array<2 x i32>

// -----
// EXPECT: error with copies of one value
// BODY
%0 = spirv.EXT.ConstantCompositeReplicate [1 : i32] : !spirv.struct<(i32, f32)>

// -----
// EXPECT: error has the case 3 twice
// BODY
spirv.Switch %two : i32, [default: ^next, 3: ^next, 3: ^next]
^next:

// -----
// EXPECT: error the initializer must be 'f32'
spirv.SpecConstant @one = 1 : i32
spirv.GlobalVariable @cell initializer(@one) : !spirv.ptr<f32, Private>

// -----
// EXPECT: error 'AliasedPointer' or 'RestrictPointer'
spirv.GlobalVariable @cell : !spirv.ptr<!spirv.ptr<f32, PhysicalStorageBuffer>, Private>

// -----
// EXPECT: error values: expected 1, but found 0
spirv.ExecutionMode @main "DenormPreserve"

// -----
// EXPECT: error index into a struct must have 32 bits
// BODY
%first = spirv.Constant 0 : i64
%0 = spirv.Variable : !spirv.ptr<!spirv.struct<(f32)>, Function>
%1 = spirv.AccessChain %0[%first] : !spirv.ptr<!spirv.struct<(f32)>, Function>, i64 -> !spirv.ptr<f32, Function>

// -----
// EXPECT: error cannot be 'MakePointerVisible'
// BODY
%0 = spirv.Variable : !spirv.ptr<f32, Function>
%1 = spirv.Load "Function" %0 ["MakePointerVisible"] : f32

// -----
// EXPECT: error which has no size
// BODY
%0 = spirv.Undef : !spirv.struct<(!spirv.rtarray<f32>)>

// -----
// EXPECT: error the type 'index', which SPIR-V does not have
// BODY
%0 = spirv.Undef : !spirv.struct<(index)>

// -----
// EXPECT: error holds itself, not a pointer to itself
// BODY
%0 = spirv.Undef : !spirv.struct<nest, (!spirv.array<2 x !spirv.struct<nest>>)>

// -----
// EXPECT: error a ballot is four 32-bit integers
// BODY
%0 = spirv.GroupNonUniformBallot <Subgroup> %true : vector<4xi16>

// -----
// EXPECT: error the result must be 'i32'
// BODY
%0 = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %two : i32 -> i64

// -----
// EXPECT: error a cluster size only with 'ClusteredReduce'
// BODY
%0 = spirv.GroupNonUniformIAdd <Subgroup> <Reduce> %two cluster_size(%two) : i32, i32 -> i32

// -----
// EXPECT: error direction must be a spirv.Constant of 0, 1 or 2
// BODY
%three = spirv.Constant 3 : i32
%0 = spirv.GroupNonUniformQuadSwap <Subgroup> %x %three : f32, i32

// -----
// EXPECT: error cannot work on bf16
// BODY
%0 = spirv.Constant 1.0 : bf16
%1 = spirv.GroupNonUniformShuffle <Subgroup> %0, %two : bf16, i32

// -----
// EXPECT: error coordinate needs at least 2 lanes
// BODY
%0 = spirv.ImageRead %image, %two : !storage, i32 -> vector<4xf32>

// -----
// EXPECT: error coordinate must be made of 32-bit integers
// BODY
%0 = spirv.ImageRead %image, %v : !storage, vector<2xf32> -> vector<4xf32>

// -----
// EXPECT: error texel needs 4 components
// BODY
%0 = spirv.ImageRead %image, %at : !storage, vector<2xi32> -> f32

// -----
// EXPECT: error texel needs 2 components
// BODY
spirv.ImageWrite %image, %at, %x : !storage, vector<2xi32>, f32

// -----
// EXPECT: error needs 'Sample' if, and only if
// BODY
%0 = spirv.ImageRead %image, %at ["Sample"], %two : !storage, vector<2xi32>, i32 -> vector<4xf32>
