#version 320 es
// RelaxedPrecision on variables, members, parameters, calls and, once optimised, phis.
precision mediump float;
layout(binding = 0) uniform Light { vec3 direction; lowp float level; } light;
layout(location = 0) in vec3 normal;
layout(location = 0) out vec4 color;

float shade(vec3 n, inout float level) { level *= 0.5; return max(dot(n, light.direction), level); }

void main() {
  float level = light.level, sum = 0.0;
  for (int i = 0; i < 4; i++) sum += normal.z > 0.0 && shade(normal, level) > 0.2 ? level : -level;
  color = vec4(normal.zyx * sum, 1.0);
}
