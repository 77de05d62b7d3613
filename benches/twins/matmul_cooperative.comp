#version 460
#extension GL_KHR_cooperative_matrix : require
#extension GL_KHR_memory_scope_semantics : require
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#extension GL_EXT_shader_16bit_storage : require
layout(local_size_x = 32) in;
layout(binding = 0) readonly buffer A { float16_t a[]; };
layout(binding = 1) readonly buffer B { float16_t b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };

#define TILE(T, USE) coopmat<T, gl_ScopeSubgroup, 16, 16, USE>
#define SUMS TILE(float, gl_MatrixUseAccumulator)
const uint N = 4096;
const int ROWS = gl_CooperativeMatrixLayoutRowMajor;

void main() {
    uint left = gl_WorkGroupID.x * 32, top = gl_WorkGroupID.y * 32;
    SUMS s0 = SUMS(0.0), s1 = s0, s2 = s0, s3 = s0;
    for (uint k = 0; k < N; k += 16) {
        TILE(float16_t, gl_MatrixUseA) a0, a1;
        TILE(float16_t, gl_MatrixUseB) b0, b1;
        coopMatLoad(a0, a, top * N + k, N, ROWS);
        coopMatLoad(a1, a, (top + 16) * N + k, N, ROWS);
        coopMatLoad(b0, b, k * N + left, N, ROWS);
        coopMatLoad(b1, b, k * N + left + 16, N, ROWS);
        s0 = coopMatMulAdd(a0, b0, s0);
        s1 = coopMatMulAdd(a0, b1, s1);
        s2 = coopMatMulAdd(a1, b0, s2);
        s3 = coopMatMulAdd(a1, b1, s3);
    }
    coopMatStore(s0, c, top * N + left, N, ROWS);
    coopMatStore(s1, c, top * N + left + 16, N, ROWS);
    coopMatStore(s2, c, (top + 16) * N + left, N, ROWS);
    coopMatStore(s3, c, (top + 16) * N + left + 16, N, ROWS);
}
