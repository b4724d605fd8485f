// Reads the vertex's entry of the draw's list: an index, or a word and a rectangle of cells.

uniform usampler2D lists;
uniform int firstWord, wordsPerQuad;

// The vertex's corner of its quad, each coordinate -1 or 1.
vec2 quadCorner() { return vec2(gl_VertexID & 1, gl_VertexID >> 1 & 1) * 2.0 - 1.0; }

struct Entry {
    uint head;
    vec2 corner; // the vertex's corner of the cells, in pixels
};

Entry pullEntry() {
    int word = firstWord + (gl_VertexID >> 2) * wordsPerQuad;
    uvec4 texel = texelAt(lists, word >> 2);
    return Entry(texel[word & 3], vec2(((gl_VertexID & 1) == 0 ? texel.y : texel.z) & 0xffffu, ((gl_VertexID & 2) == 0 ? texel.y : texel.z) >> 16));
}

vec4 premultiplied(uint rgba) {
    vec4 color = vec4(uvec4(rgba) >> uvec4(0, 8, 16, 24) & 0xffu) / 255.0;
    return vec4(color.rgb * color.a, color.a);
}
