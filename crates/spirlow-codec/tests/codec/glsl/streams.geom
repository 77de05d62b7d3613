#version 460
layout(triangles, invocations = 2) in;
layout(points, max_vertices = 6) out;
layout(location = 0, stream = 1, xfb_buffer = 0, xfb_offset = 0, xfb_stride = 16) out vec4 captured;

void main() {
  for (int i = 0; i < gl_in.length(); i++) {
    captured = gl_in[i].gl_Position;
    EmitStreamVertex(1);
  }
  EndStreamPrimitive(1);
}
