#version 460
layout(triangles, fractional_odd_spacing, cw) in;
layout(location = 0) patch in vec3 centre;

void main() { gl_Position = mix(gl_in[0].gl_Position, vec4(centre, 1), gl_TessCoord.x); }
