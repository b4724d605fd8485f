// Reads a texture as an array.

const int WIDTH = 4096;

ivec2 placeOf(int i) { return ivec2(i & (WIDTH - 1), i >> 12); }

uvec4 texelAt(usampler2D array, int i) { return texelFetch(array, placeOf(i), 0); }
