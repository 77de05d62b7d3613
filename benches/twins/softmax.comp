#version 460
layout(local_size_x = 256) in;
layout(binding = 0) readonly buffer Scores { float scores[]; };
layout(binding = 1) writeonly buffer Shares { float shares[]; };
layout(push_constant) uniform Sizes { uint rows, n; };
shared float partials[256];

float reduce(float own, bool is_sum) {
    uint t = gl_LocalInvocationID.x;
    partials[t] = own;
    barrier();
    for (uint level = 0; level < 8; level++) {
        uint width = 128u >> level;
        if (t < width) {
            float a = partials[t], b = partials[t + width];
            partials[t] = is_sum ? a + b : max(a, b);
        }
        barrier();
    }
    float whole = partials[0];
    barrier();
    return whole;
}

void main() {
    uint t = gl_LocalInvocationID.x, start = gl_WorkGroupID.x * n;
    float peak = -3.0e38, sum = 0.0;
    for (uint j = t; j < n; j += 256) peak = max(peak, scores[start + j]);
    peak = reduce(peak, false);
    for (uint j = t; j < n; j += 256) sum += exp(scores[start + j] - peak);
    sum = reduce(sum, true);
    for (uint j = t; j < n; j += 256) shares[start + j] = exp(scores[start + j] - peak) / sum;
}
