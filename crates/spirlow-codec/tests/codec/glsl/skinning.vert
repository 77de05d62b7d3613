#version 460
// Matrices, blocks of built-ins, arrays of structs, and a constant table.
struct Bone { mat4 pose; vec3 scale; };
layout(set = 0, binding = 0, row_major) uniform Scene { mat4 view; Bone bones[8]; float weights[4]; } scene;
layout(push_constant) uniform Push { int count; } push;
layout(location = 0) in vec3 position;
layout(location = 1) in uvec4 joints;
layout(location = 0) out Varyings { flat int instance; noperspective vec2 uv; } varyings;
invariant gl_Position;
const vec2 corners[3] = vec2[](vec2(0, 0), vec2(2, 0), vec2(0, 2));
const mat2 flip = mat2(0, 1, 1, 0);

void main() {
  precise vec4 sum = vec4(0);
  for (int i = 0; i < push.count; i++) {
    Bone bone = scene.bones[joints[i]];
    sum += scene.weights[i] * (bone.pose * vec4(position * bone.scale, 1));
  }
  gl_Position = transpose(inverse(scene.view)) * sum;
  gl_ClipDistance[0] = sum.z;
  varyings.instance = gl_InstanceIndex + gl_BaseInstance;
  varyings.uv = flip * corners[gl_VertexIndex % 3];
}
