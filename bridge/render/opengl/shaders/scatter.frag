// Copies one texel of a span.

uniform usampler2D image;

flat in int shift;

out uvec4 fragment;

void main() { fragment = texelAt(image, int(gl_FragCoord.x) + shift); }
