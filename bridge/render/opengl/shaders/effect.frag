// What comes before a user's effect. The prefix keeps clear of the user's names.

uniform sampler2D tandemSource;
uniform vec4 tandemViewport;
uniform vec2 resolution;

out vec4 tandemFragment;

// Textures hold their top row first, and effects count from the bottom.
vec4 source(vec2 uv) { return textureLod(tandemSource, vec2(uv.x, 1.0 - uv.y), 0.0); }

vec4 effect(vec2 uv);

void main() {
    vec2 uv = (gl_FragCoord.xy - tandemViewport.xy) / tandemViewport.zw;
    tandemFragment = effect(vec2(uv.x, 1.0 - uv.y));
}
