#version 460
layout(vertices = 3) out;
layout(location = 0) patch out vec3 centre;

void main() {
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  barrier();
  centre = gl_out[0].gl_Position.xyz;
  gl_TessLevelOuter = float[](1, 2, 3, 4);
}
