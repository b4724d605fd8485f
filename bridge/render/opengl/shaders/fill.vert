// Gives a quad to each rectangle of cells inside a large polygon.

uniform vec2 targetSize;

flat out vec4 tint;

void main() {
    Entry entry = pullEntry();
    tint = premultiplied(entry.head);
    gl_Position = vec4(entry.corner / targetSize * 2.0 - 1.0, 0, 1);
}
