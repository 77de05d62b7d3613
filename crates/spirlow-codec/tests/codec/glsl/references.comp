#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
// Structs that point to themselves and to each other.
// LLVM REFUSES: a pointer parameter with no aliasing decoration
layout(local_size_x = 1) in;
layout(buffer_reference) buffer List;
layout(buffer_reference) buffer Tree;
layout(buffer_reference, buffer_reference_align = 16) buffer List { List next; Tree owner; vec4 value; };
layout(buffer_reference) buffer Tree { Tree children[2]; List items; };
layout(push_constant) uniform Roots { Tree root; uint64_t address; };

vec4 total(restrict List list) {
  vec4 sum = vec4(0);
  for (; uint64_t(list) != 0; list = list.next) sum += list.value;
  return sum;
}

void main() { (List(address) + 1).value = total(root.children[1].items); }
