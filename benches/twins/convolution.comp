#version 460
layout(local_size_x = 16, local_size_y = 16) in;
layout(binding = 0) readonly buffer Image { float pixels[]; };
layout(binding = 1) readonly buffer Taps { float taps[]; };
layout(binding = 2) writeonly buffer Result { float result[]; };
layout(push_constant) uniform Sizes { int image_rows, image_columns, rows, columns, result_rows, result_columns; };

void main() {
    int x = int(gl_GlobalInvocationID.x), y = int(gl_GlobalInvocationID.y);
    float sum = 0.0;
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++) sum += pixels[(y + i) * image_columns + x + j] * taps[i * columns + j];
    result[y * result_columns + x] = sum;
}
