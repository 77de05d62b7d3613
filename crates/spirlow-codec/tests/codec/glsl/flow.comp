#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_EXT_control_flow_attributes2 : require
// Constructs that regions can hold, and exits from several at once that they cannot.
layout(local_size_x = 32) in;
layout(binding = 0) buffer Data { int values[]; };

int search(int wanted) {
  for (int i = 0; i < values.length(); i++) {
    [[dont_unroll]] for (int j = i; j < i + 4; j++) {
      if (values[j] < 0) continue;
      if (values[j] == 0) break;
      if (values[j] == wanted) return j;
    }
  }
  return -1;
}

int classify(int x) {
  switch (x) {
    case -1: x += 2;
    case 0: case 1: x *= 3; break;
    case 7: if (values[1] > 2) break; return 4;
    default: while (true) { if (x++ > 9) break; }
  }
  [[flatten]] if (x > 0) return 1; else return 2;
}

void main() {
  int x = search(int(gl_GlobalInvocationID.x));
  [[dependency_length(4), max_iterations(8)]] do { x += classify(x); } while (x < 40 && values[x] != 0);
  [[unroll]] for (int i = 0, j = 9; i < j; i += (x > 2 ? values[i] : 1), j--) { if (i > 3) x ^= i; else x -= j; }
  do { if (x > 100) break; x = -x; } while (false);
  for (;;) { values[0] = x; return; }
}
