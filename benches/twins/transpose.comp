#version 460
layout(local_size_x = 32, local_size_y = 8) in;
layout(binding = 0) readonly buffer From { float from[]; };
layout(binding = 1) writeonly buffer To { float to[]; };
layout(push_constant) uniform Sizes { uint from_rows, from_columns, to_rows, to_columns; };
shared float tile[32][33];

void main() {
    uint x = gl_LocalInvocationID.x, y = gl_LocalInvocationID.y;
    uint left = gl_WorkGroupID.x * 32, top = gl_WorkGroupID.y * 32;
    for (uint j = 0; j < 32; j += 8) tile[y + j][x] = from[(top + y + j) * from_columns + left + x];
    barrier();
    for (uint j = 0; j < 32; j += 8) to[(left + y + j) * to_columns + top + x] = tile[x][y + j];
}
