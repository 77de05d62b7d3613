#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
// Specialization constants of each width, their operations, and what they size.
layout(local_size_x_id = 0, local_size_y = 2) in;
layout(constant_id = 1) const int count = 4;
layout(constant_id = 2) const bool enabled = true;
layout(constant_id = 3) const double scale = 0.1;
layout(constant_id = 4) const int16_t bias = -3s;
layout(constant_id = 5) const float16_t epsilon = 0.001hf;
shared float tile[count + 1][gl_WorkGroupSize.x];
layout(binding = 0) buffer Data { dvec2 wide; i8vec4 narrow; uint64_t total; float rest[count * 2]; };
struct Pair { float first; uint second[2]; };
const Pair origin = Pair(1.5, uint[](1u, 2u));

void main() {
  Pair pair = origin;
  uvec2 shape = uvec2(count * 2, enabled ? 1 : 3).yx;
  tile[count][gl_LocalInvocationID.x] = rest[pair.second[gl_LocalInvocationID.y]] + float(epsilon);
  barrier();
  uint carry;
  total = uint64_t(uaddCarry(shape.x, gl_WorkGroupSize.y, carry)) << 40 | 0x8000000000000001ul;
  if (enabled) wide *= scale * tile[0][carry];
  narrow = i8vec4(-128, 127, bias, 0);
}
