#version 460
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) writeonly buffer Sums { float sums[]; };
shared float partials[256];

void main() {
    uint t = gl_LocalInvocationID.x, first = gl_WorkGroupID.x * 2048 + t;
    float own = 0.0;
    for (uint j = 0; j < 2048; j += 256) own += values[first + j];
    partials[t] = own;
    barrier();
    for (uint level = 0; level < 8; level++) {
        uint width = 128u >> level;
        if (t < width) partials[t] += partials[t + width];
        barrier();
    }
    if (t == 0) sums[gl_WorkGroupID.x] = partials[0];
}
