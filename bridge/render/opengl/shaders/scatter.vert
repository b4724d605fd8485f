// Gives each span a quad over its texels in the table.

uniform usampler2D image; // the packed texels, and then the spans
uniform int firstSpan;
uniform vec2 targetSize;

flat out int shift; // from a column to its packed texel

void main() {
    ivec3 span = ivec3(texelAt(image, firstSpan + (gl_VertexID >> 2))); // to, from, count
    ivec2 start = placeOf(span.x);
    shift = span.y - start.x;
    gl_Position = vec4(vec2(start + ivec2(span.z * (gl_VertexID & 1), gl_VertexID >> 1 & 1)) / targetSize * 2.0 - 1.0, 0, 1);
}
