#version 460
layout(local_size_x = 256) in;
layout(binding = 1) readonly buffer X { vec4 x[]; };
layout(binding = 2) buffer Y { vec4 y[]; };
layout(push_constant) uniform Sizes { float a; };

void main() {
    uint i = gl_GlobalInvocationID.x;
    y[i] = a * x[i] + y[i];
}
