#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_ARB_sparse_texture2 : require
#extension GL_EXT_demote_to_helper_invocation : require
// Every kind of image and sampler, with image operands.
layout(binding = 0) uniform sampler2D combined[];
layout(binding = 1) uniform texture2DArray layers;
layout(binding = 2) uniform sampler linear;
layout(binding = 3) uniform samplerCubeShadow shadow;
layout(binding = 4, r32ui) uniform coherent uimage2D counts;
layout(binding = 5, input_attachment_index = 0) uniform subpassInputMS previous;
layout(binding = 6) uniform isamplerBuffer table;
layout(location = 0) in vec4 at;
layout(location = 1) flat in int material;
layout(location = 0, index = 1) out vec4 color;

vec4 tap(sampler2D image, vec2 uv) { return textureGradOffset(image, uv, dFdx(uv), dFdyFine(uv), ivec2(1, -1)); }

void main() {
  color = texture(combined[nonuniformEXT(material)], at.xy, 0.5) + tap(combined[0], at.zw);
  color += textureLod(sampler2DArray(layers, linear), at.xyz, textureQueryLod(combined[1], at.xy).x);
  color += textureGatherOffsets(combined[2], at.xy, ivec2[](ivec2(0), ivec2(1), ivec2(2), ivec2(3)), 1);
  color *= texture(shadow, at) + subpassLoad(previous, gl_SampleID) + texelFetch(table, material);
  vec4 texel;
  if (!sparseTexelsResidentARB(sparseTextureARB(combined[3], interpolateAtCentroid(at).xy, texel))) discard;
  if (texel.a < 0.5) demote;
  imageAtomicAdd(counts, ivec2(gl_FragCoord.xy) % imageSize(counts), 1u);
  imageStore(counts, ivec2(0), imageLoad(counts, ivec2(1)));
  gl_FragDepth = modf(texel.r, color.a);
}
