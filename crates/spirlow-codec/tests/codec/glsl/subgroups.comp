#version 460
#pragma use_vulkan_memory_model
#extension GL_KHR_memory_scope_semantics : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_cooperative_matrix : require
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_debug_printf : require
// Scopes and semantics, memory operands that take ids, and cooperative matrices.
layout(local_size_x = 64) in;
layout(binding = 0) devicecoherent buffer Data { uint flag; float sum; float16_t cells[]; };
shared int lowest;
#define MATRIX(use) coopmat<float16_t, gl_ScopeSubgroup, 16, 16, use>

void main() {
  float x = subgroupInclusiveAdd(sum) + subgroupClusteredMax(sum, 4) + subgroupQuadSwapDiagonal(sum);
  uvec4 votes = subgroupBallot(x > 0);
  atomicMin(lowest, int(subgroupBallotBitCount(votes) + subgroupShuffleXor(flag, 1)));
  controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, gl_StorageSemanticsShared, gl_SemanticsAcquireRelease);
  if (subgroupElect()) atomicAdd(sum, x);
  atomicStore(flag, atomicCompSwap(flag, 0u, 1u), gl_ScopeDevice, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
  MATRIX(gl_MatrixUseA) a;
  coopMatLoad(a, cells, 0, 16, gl_CooperativeMatrixLayoutRowMajor);
  MATRIX(gl_MatrixUseAccumulator) c = coopMatMulAdd(a, MATRIX(gl_MatrixUseB)(2.0), MATRIX(gl_MatrixUseAccumulator)(0.0));
  coopMatStore(c * float16_t(c.length()), cells, 256, 16, gl_CooperativeMatrixLayoutColumnMajor);
  debugPrintfEXT("lowest \"%d\"\n", lowest);
}
