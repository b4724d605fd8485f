// A whole texture, stretched over the viewport.

uniform sampler2D image;
uniform vec4 viewport;
uniform vec4 tint;

out vec4 fragment;

void main() {
    fragment = tint * textureLod(image, (gl_FragCoord.xy - viewport.xy) / viewport.zw, 0.0);
}
