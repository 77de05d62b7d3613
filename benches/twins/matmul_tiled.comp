#version 460
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer A { float a[]; };
layout(binding = 1) readonly buffer B { float b[]; };
layout(binding = 2) writeonly buffer C { float c[]; };
layout(push_constant) uniform Sizes { uint a_rows, depth, b_rows, b_columns, c_rows, c_columns; };
shared float a_tile[16][16], b_tile[16][16];

void main() {
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    uint column = gl_GlobalInvocationID.x, row = gl_GlobalInvocationID.y;
    float sum = 0.0;
    for (uint start = 0; start < depth; start += 16) {
        a_tile[y][x] = a[row * depth + start + x];
        b_tile[y][x] = b[(start + y) * b_columns + column];
        barrier();
        for (uint k = 0; k < 16; k++) sum += a_tile[y][k] * b_tile[k][x];
        barrier();
    }
    c[row * c_columns + column] = sum;
}
